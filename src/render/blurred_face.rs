//! Samples faces that are out of focus or moving.
//!
//! Each sample looks through its own point of the lens, at its own moment, so each sees a triangle of its own. That is
//! scan-converted on the grid of the pixels that have such a sample, which is one in each cell.

use fearless_simd::{f32x16, prelude::*};
use glam::Vec2;

use super::cell::{ROWS, cell_centres};
use super::lens_samples::{BY_PIXEL, BY_STRIP, STEP, SampleGroup};
use super::samples::Samples;
use super::spans::{Hits, Spans, least};
use crate::camera::Face;
use crate::frame::{Lens, Slice};
use crate::lanes::{Bounded, LANES, Positions, set_bits};

#[derive(Clone, Copy, Default)]
pub(super) struct BlurredFace {
    pub face: Face,
    /// For each corner, in pixels. The blur is negative beyond the focus.
    pub blur: [f32; 3],
    pub motion: [Vec2; 3],
    pub slice: Slice,
}

/// One side of sixteen triangles: the x, y and nearness of its upper end, and what those gain on the way to the other.
#[derive(Clone, Copy)]
struct Side<S: Simd> {
    start: Positions<S>,
    across: f32x16<S>,
    nearer: f32x16<S>,
    per_height: f32x16<S>,
}

impl BlurredFace {
    #[inline(always)]
    pub fn bounds(&self) -> [Vec2; 2] {
        let [mut low, mut high] = [Vec2::MAX, Vec2::MIN];
        for corner in 0..3 {
            let (now, reach) = (self.face.corners[corner], self.blur[corner].abs() + 0.5);
            let earlier = now + self.motion[corner];
            (low, high) = (low.min(now.min(earlier) - reach), high.max(now.max(earlier) + reach));
        }
        [low, high]
    }

    /// The same from a tile's corner, with its nearness in the place of its z. What follows needs that form.
    #[inline(always)]
    pub fn in_tile(&self, corner: Vec2, lens: &Lens) -> Self {
        let Face { corners: [a, b, c], z: [x, y, z], color } = self.face;
        let z = [lens.nearness(x), lens.nearness(y), lens.nearness(z)];
        Self { face: Face { corners: [a - corner, b - corner, c - corner], z, color }, ..*self }
    }

    /// Puts it in the samples of a tile of some width, where it is the nearest so far.
    #[inline(always)]
    pub fn sample<S: Simd>(&self, simd: S, samples: &mut [Samples], width: i32, hits: &mut Hits, number: u32) {
        let (by_pixel, [low, high], last) = (self.fills_pixels(), self.bounds(), [width - 1, ROWS as i32 - 1]);
        let (groups, chosen) =
            if by_pixel { (&*BY_PIXEL, pixels_in(simd, low, high)) } else { (&BY_STRIP.0, self.strips(simd)) };
        for group in set_bits(chosen) {
            let group = &groups[group];
            self.scan(
                simd,
                group,
                last,
                by_pixel,
                #[inline(always)]
                |spans| match by_pixel {
                    true => spans.cover(samples, number),
                    false => spans.list(group, hits),
                },
            );
            if hits.is_full() {
                hits.drain(samples, number);
            }
        }
        hits.drain(samples, number);
    }

    /// Whether its blur is small beside its size. A pixel's samples are then best taken together.
    #[inline(always)]
    fn fills_pixels(&self) -> bool {
        let area = |[low, high]: [Vec2; 2]| (high - low + STEP).element_product();
        area(self.bounds()) < 4.0 * area(self.face.bounds())
    }

    /// A bit for each strip of the lens through which the band may see it.
    #[inline(always)]
    fn strips<S: Simd>(&self, simd: S) -> u64 {
        let (mut top, mut bottom) = (f32x16::splat(simd, f32::MAX), f32x16::splat(simd, f32::MIN));
        for corner in 0..3 {
            let (now, earlier) = (self.face.corners[corner].y, self.face.corners[corner].y + self.motion[corner].y);
            for end in &BY_STRIP.1 {
                let shift = f32x16::load_array_ref(simd, end) * self.blur[corner];
                (top, bottom) =
                    (top.at_most(shift + now.at_most(earlier)), bottom.at_least(shift + now.at_least(earlier)));
            }
        }
        (top.simd_le(ROWS as f32) & bottom.simd_ge(0.0)).to_bitmask()
    }

    /// Hands over what a group sees of it, up to a last column and row. If the group is one pixel's, the spans that come
    /// together are in one row.
    #[inline(always)]
    fn scan<S: Simd>(
        &self,
        simd: S,
        group: &SampleGroup,
        last: [i32; 2],
        by_pixel: bool,
        mut take: impl FnMut(Spans<S>),
    ) {
        let load = |values: &[f32; LANES]| f32x16::load_array_ref(simd, values);
        let time = load(&group.times).mul_add(self.slice.count as f32, -(self.slice.index as f32));
        // The corners as each sample sees them, moved so that the sample is at a whole number of pixels.
        let (mut corners, mut firsts, mut lasts) = ([[time; 3]; 3], [time; 2], [time; 2]);
        let mut is_live = time.simd_ge(0.0) & time.simd_lt(1.0);
        for axis in 0..2 {
            for (corner, seen) in corners.iter_mut().enumerate() {
                let still = -load(&group.within[axis]) + self.face.corners[corner][axis];
                seen[axis] = load(&group.on_lens[axis])
                    .mul_add(self.blur[corner], time.mul_add(self.motion[corner][axis], still));
                seen[2] = f32x16::splat(simd, self.face.z[corner]);
            }
            let [a, b, c] = [corners[0][axis], corners[1][axis], corners[2][axis]];
            firsts[axis] = first_from(a.at_most(b).at_most(c).at_least(0.0), load(&group.pixels[axis]));
            lasts[axis] = a.at_least(b).at_least(c).at_most(last[axis] as f32);
            is_live &= firsts[axis].simd_le(lasts[axis]);
        }
        if is_live.all_false() {
            return;
        }

        for [upper, lower] in [[0, 1], [1, 2], [0, 1]] {
            let (is_in_order, a, b) = (corners[upper][1].simd_le(corners[lower][1]), corners[upper], corners[lower]);
            for axis in 0..3 {
                (corners[upper][axis], corners[lower][axis]) =
                    (is_in_order.select(a[axis], b[axis]), is_in_order.select(b[axis], a[axis]));
            }
        }
        let ([top, middle, bottom], mut y) = (corners, firsts[1]);
        let (long, upper, lower) = (Side::new(top, bottom), Side::new(top, middle), Side::new(middle, bottom));
        if by_pixel {
            y = least(is_live, y);
        }
        while let is_left = is_live & y.simd_le(lasts[1])
            && is_left.any_true()
        {
            let (is_upper, above, below) = (y.simd_lt(middle[1]), upper.at(y), lower.at(y));
            let (from, to) = (long.at(y), [is_upper.select(above[0], below[0]), is_upper.select(above[1], below[1])]);
            let left = first_from(from[0].at_most(to[0]).at_least(0.0), load(&group.pixels[0]));
            let (right, span) = (from[0].at_least(to[0]).at_most(lasts[0]), to[0] - from[0]);
            let slope = (to[1] - from[1]) / span.abs().at_least(1e-12).copysign(span);
            let is_live = is_left & y.simd_ge(firsts[1]) & left.simd_le(right);
            take(Spans { is_live, y, left, right, from, slope });
            y += STEP;
        }
    }
}

impl<S: Simd> Side<S> {
    #[inline(always)]
    fn new(start: Positions<S>, end: Positions<S>) -> Self {
        let per_height = (end[1] - start[1]).at_least(1e-12).recip();
        Self { start, across: end[0] - start[0], nearer: end[2] - start[2], per_height }
    }

    /// Its x and its nearness. The face on its other side gets exactly the same, so no sample can fall between the two.
    #[inline(always)]
    fn at(&self, y: f32x16<S>) -> [f32x16<S>; 2] {
        let share = (y - self.start[1]) * self.per_height;
        [share.mul_add(self.across, self.start[0]), share.mul_add(self.nearer, self.start[2])]
    }
}

/// The first place, from some place on, that has an offset in its cell.
#[inline(always)]
fn first_from<S: Simd>(place: f32x16<S>, offset: f32x16<S>) -> f32x16<S> {
    ((place - offset) * (1.0 / STEP)).ceil().mul_add(STEP, offset)
}

/// A bit for each pixel of a cell that has the centre of such a pixel in a box.
#[inline(always)]
fn pixels_in<S: Simd>(simd: S, low: Vec2, high: Vec2) -> u64 {
    // Its groups run along each row in turn, where a cell's lanes run down each column.
    let [down, across] = cell_centres(simd);
    let first = |low: f32, centres| first_from(f32x16::splat(simd, low), centres);
    (first(low.x, across).simd_le(high.x) & first(low.y, down).simd_le(high.y)).to_bitmask()
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};
    use glam::{DVec2, DVec3};
    use proptest::prelude::*;

    use super::*;
    use crate::render::cell::CELL;
    use crate::render::samples::{EMPTY, TILE};

    /// How many pixels inside the face a sample is, and the nearness there.
    fn seen_by(it: &BlurredFace, [column, row]: [usize; 2], lane: usize) -> (f64, f64) {
        let group = &BY_PIXEL[row % CELL * CELL + column % CELL];
        let [on_lens, within] = [group.on_lens, group.within].map(|[x, y]| Vec2::new(x[lane], y[lane]));
        let corners: [DVec2; 3] = std::array::from_fn(|corner| {
            let seen = it.face.corners[corner] + it.motion[corner] * group.times[lane] + on_lens * it.blur[corner];
            (seen - within).as_dvec2() - DVec2::new(column as f64, row as f64)
        });
        let sides = [[1, 2], [2, 0], [0, 1]].map(|ends| ends.map(|corner| corners[corner]));
        let (areas, lengths) = (DVec3::from(sides.map(|[a, b]| a.perp_dot(b))), sides.map(|[a, b]| a.distance(b)));
        let inside = (areas * areas.element_sum().signum() / DVec3::from(lengths)).min_element();
        (inside, areas.dot(it.face.z.map(f64::from).into()) / areas.element_sum())
    }

    proptest! {
        #![proptest_config(crate::seeded(128))]

        #[test]
        fn a_sample_has_the_face_if_its_own_triangle_covers_it(
            corners in prop::array::uniform3(prop::array::uniform6(-1.0_f32..1.0)),
            (size, blur, speed) in (prop_oneof![1.0_f32..5.0, 5.0_f32..90.0], 0.0_f32..1.0, 0.0_f32..1.0),
        ) {
            let face = Face {
                corners: corners.map(|it| Vec2::new(it[0], it[1]) * size + Vec2::new(30.0, 8.0)),
                z: corners.map(|it| it[2]),
                ..Face::default()
            };
            let motion = corners.map(|it| Vec2::new(it[3], it[4]) * 20.0 * speed.powi(4));
            let blur = corners.map(|it| it[5] * 40.0 * blur.powi(3));
            let (blurred, width) = (BlurredFace { face, blur, motion, slice: Slice::default() }, 50);
            let mut samples = vec![EMPTY; TILE as usize * ROWS];
            dispatch!(Level::new(), simd => blurred.sample(simd, &mut samples, width, &mut Hits::default(), 7));

            for (index, lane) in (0..samples.len()).flat_map(|index| (0..LANES).map(move |lane| (index, lane))) {
                let pixel = [index % TILE as usize, index / TILE as usize];
                let (inside, nearness) = seen_by(&blurred, pixel, lane);
                if inside < -1e-3 || pixel[0] >= width as usize {
                    prop_assert_ne!(samples[index].face[lane], 7);
                } else if inside > 0.01 {
                    prop_assert_eq!(samples[index].face[lane], 7);
                    prop_assert!((f64::from(samples[index].nearness[lane]) - nearness).abs() < 0.01);
                }
            }
        }
    }
}
