//! From units to pixels.

use glam::{UVec2, Vec2, Vec3};

use super::sphere::SphereMap;
use crate::frame::Viewpoint;
use crate::lanes::Real;
use crate::parameter::shared::Projection;
use crate::recipe::Size;

/// Units along a frame's shorter side, whatever its size.
const SHORT_SIDE: f32 = 1080.0;

/// A grid of pixels laid over the picture.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Viewport {
    pub size: UVec2,
    /// Pixels to a unit.
    pub unit: f32,
    /// The vanishing point.
    pub centre: Vec2,
    /// Edges are drawn as one stroke while it stays within this many pixels of them all.
    pub tolerance: f32,
    /// Pixels beyond each edge in which marks are kept too.
    pub margin: f32,
    /// If the picture is all round.
    pub map: Option<SphereMap>,
    /// Pixels to a radian, at the vanishing point.
    pub focal: f32,
}

impl Viewport {
    pub fn new(size: Size, Viewpoint { lens, center, .. }: &Viewpoint) -> Self {
        let size = UVec2::new(size.width(), size.height());
        let round = lens.projection.is_all_round();
        let round = round.then(|| SphereMap::filling(size.as_vec2(), lens.projection == Projection::Fisheye));
        let unit = round.map_or(size.min_element() as f32 / SHORT_SIDE, |(_, focal)| focal / lens.fov);
        let centre = size.as_vec2() / 2.0 + center * Vec2::new(unit, -unit);
        Self { size, unit, centre, tolerance: 0.1, margin: 0.0, map: round.map(|(map, _)| map), focal: unit * lens.fov }
    }

    /// The same picture at another resolution, with a margin of pixels on every side.
    pub fn rescaled(&self, factor: f32, margin: u32) -> Self {
        let size = (self.size.as_vec2() * factor).ceil().as_uvec2() + 2 * margin;
        Self {
            size,
            unit: self.unit * factor,
            centre: self.centre * factor + margin as f32,
            focal: self.focal * factor,
            ..*self
        }
    }

    /// The lowest and the highest corner, in units from the vanishing point.
    pub fn corners(&self) -> [Vec2; 2] {
        let beyond = self.size.as_vec2() - self.centre;
        [Vec2::new(-self.centre.x, -beyond.y) / self.unit, Vec2::new(beyond.x, self.centre.y) / self.unit]
    }

    /// Whether a box reaches into the frame.
    #[inline(always)]
    pub fn touches(&self, low: Vec2, high: Vec2) -> bool {
        (high + self.margin).cmpgt(Vec2::ZERO).all() && (low - self.margin).cmplt(self.size.as_vec2()).all()
    }

    /// The unit vector at a pixel of a map.
    pub fn direction(&self, map: SphereMap, pixel: Vec2) -> Vec3 {
        map.direction((pixel - self.centre) * Vec2::new(1.0, -1.0) / self.focal)
    }

    /// The same the other way round.
    #[inline(always)]
    pub fn pixel(&self, map: SphereMap, direction: Vec3) -> Vec2 {
        self.pixel_at(map.place(direction).0.into()).into()
    }

    /// From a place on a map, in focal lengths.
    #[inline(always)]
    pub fn pixel_at<T: Real>(&self, [x, y]: [T; 2]) -> [T; 2] {
        [x.times_plus(x.constant(self.focal), self.centre.x), y.times_plus(y.constant(-self.focal), self.centre.y)]
    }

    /// The way that is to the right at a pixel, for someone who stands upright.
    pub fn level(&self, pixel: Vec2) -> Vec2 {
        let Some(map @ SphereMap::Stereographic { up }) = self.map else { return Vec2::X };
        let direction = self.direction(map, pixel);
        let beside = direction + 0.01 * up.cross(direction).normalize_or_zero();
        (self.pixel(map, beside.normalize()) - pixel).normalize_or(Vec2::X)
    }
}
