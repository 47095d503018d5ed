//! Diffraction spikes: the four rays that the vanes of a telescope give a bright point.

use glam::{Vec2, Vec3A};

use crate::camera::{Cut, Dot, LONGEST_RAY, Stroke, Viewport};
use crate::frame::Slice;

/// One ray's direction. They lean, so that they do not look ruled on.
const DIRECTION: Vec2 = Vec2::new(0.951_056_5, 0.309_017);
/// A dot has rays if its light is that of a white one of more than this radius, in units.
const FAINTEST: f32 = 2.0;
/// Their length, for each unit that it is above that.
const LENGTH: f32 = 13.0;
/// Each ray is two strokes that taper, each with a share of its length and some light.
const STROKES: [(f32, f32); 2] = [(1.0, 0.3), (0.3, 1.0)];

#[inline(always)]
pub(super) fn are_seen(dot: &Dot, unit: f32, spikes: f32, slice: Slice) -> bool {
    light(dot, unit, spikes, slice) > FAINTEST * FAINTEST
}

/// Adds a dot's rays. They are thin, so a `blur` of a few pixels washes them out.
pub(super) fn add(dot: &Dot, blur: f32, viewport: &Viewport, spikes: f32, slice: Slice, strokes: &mut Vec<Stroke>) {
    let (unit, first) = (viewport.unit, viewport.level(dot.at).rotate(DIRECTION));
    let excess = light(dot, unit, spikes, slice).sqrt() - FAINTEST;
    let length = (LENGTH * excess * unit).min(LONGEST_RAY * dot.radius);
    let sharpness = (1.0 - blur / (4.0 * unit + dot.radius)).max(0.0).powi(2);
    let strength = spikes.sqrt() * excess / (1.0 + excess / 8.0) * 0.3 * sharpness / slice.count as f32;
    if strength * length < 1e-3 {
        return;
    }
    let (radius, color) = (0.5 * unit + 0.06 * dot.radius, dot.color * (strength / dot.color.truncate().max_element()));
    for direction in [first, first.perp(), -first, -first.perp()] {
        strokes.extend(STROKES.map(|(share, light)| {
            let base = Dot { radius, color: color * light, ..*dot };
            let tip = Dot { at: dot.at + direction * length * share, radius: 0.0, color: color * 0.0, ..*dot };
            Stroke::still([base, tip], [Cut::square(direction), Cut::square(-direction)])
        }));
    }
}

/// That of all the slices of the shutter's time, as the square of a radius in units.
#[inline(always)]
fn light(dot: &Dot, unit: f32, spikes: f32, slice: Slice) -> f32 {
    dot.radius * dot.radius * Vec3A::from_vec4(dot.color).max_element() * (spikes * slice.count as f32 / (unit * unit))
}
