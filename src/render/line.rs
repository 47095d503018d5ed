//! What sharp and blurred lines share: the cells that they cross, and colours that change from end to end.

use fearless_simd::{f32x4, f32x16, i32x4, i32x16, prelude::*};

use super::brush::Brush;
use super::cell::{CELL, Cell, cell_centres};
use crate::camera::Dot;
use crate::lanes::{LANES, by_channel};

/// Sixteen straight lines, and where their light may fall.
pub(super) struct Lines<S: Simd> {
    /// The unit vector from each one's first end to its second.
    pub way: [f32x16<S>; 2],
    /// To either side.
    pub reach: f32x16<S>,
    /// Left, top, right and bottom.
    pub bounds: [f32x16<S>; 4],
}

/// The cells of a band that those cross. For a short line, finding them alone would be most of the work.
pub(super) struct Crossings {
    /// The first row, and the end of them.
    rows: [[i32; LANES]; 2],
    /// In each row: how many there are, the least and the greatest column at which they start, and where the light
    /// enters. That is some way from the first end, and moves on with each row.
    cells: [i32; LANES],
    lefts: [[f32; LANES]; 2],
    entry: [f32; LANES],
    slope: [f32; LANES],
    /// A bit for each line that only fades, and so needs one colour, and the share of that which is left at its end.
    one_hue: u64,
    fading: [f32; LANES],
}

impl<S: Simd> Brush<'_, S> {
    #[inline(always)]
    pub fn crossings<'a>(
        &self,
        Lines { way, reach, bounds }: &Lines<S>,
        ends: impl Fn(usize) -> &'a [Dot; 2],
    ) -> Crossings {
        let (simd, [first, end], mut bounds) = (self.simd, self.raster.area.corners, *bounds);
        for (side, bound) in bounds.iter_mut().enumerate() {
            *bound = (*bound + 0.5).max(first[side]).min(end[side]).floor();
        }
        let [left, top, right, bottom] = bounds;
        // Each row is drawn from where the line's light enters it, unless that would save nothing.
        let (whole, span) = (right - left, *reach * 2.0 / way[1].abs());
        let is_slanted = span.simd_lt(whole);
        let span = is_slanted.select(span, whole);
        let cells = span.mul_add(1.0 / CELL as f32, 0.999).floor().max(0.0);

        let (from, to) = (by_channel(simd, |lane| ends(lane)[0].color), by_channel(simd, |lane| ends(lane)[1].color));
        let brightest = from[0].max(from[1]).max(from[2].max(from[3]));
        let (fading, mut change) = (to[0].max(to[1]).max(to[2].max(to[3])) / brightest, f32x16::splat(simd, 0.0));
        for channel in 0..4 {
            change += (to[channel] - from[channel] * fading).abs();
        }
        Crossings {
            rows: [top.to_int::<i32x16<S>>().to_array(), bottom.to_int::<i32x16<S>>().to_array()],
            cells: cells.to_int::<i32x16<S>>().to_array(),
            lefts: [left.to_array(), left.max(cells.mul_add(-(CELL as f32), right)).to_array()],
            entry: span.mul_add(-0.5, 0.5).to_array(),
            slope: is_slanted.select(way[0] / way[1], f32x16::splat(simd, 0.0)).to_array(),
            one_hue: change.simd_lt(brightest * 1e-4).to_bitmask(),
            fading: fading.to_array(),
        }
    }

    /// Draws one of them. From the offsets of a cell's pixels from the first end, `profile` gives their weights and their
    /// shares of the way.
    #[inline(always)]
    pub fn line(
        &mut self,
        crossings: &Crossings,
        lane: usize,
        [from, to]: &[Dot; 2],
        profile: impl Fn([f32x16<S>; 2]) -> [f32x16<S>; 2],
    ) {
        let Crossings { rows, cells, lefts, entry, slope, one_hue, fading } = crossings;
        let (colors, [across, down]) = ([self.ink(from.color), self.ink(to.color)], cell_centres(self.simd));
        let nearness = |end: &Dot| self.lens.nearness_of_mark(end.z, self.is_backdrop);
        let nearness = if self.raster.has_faces() { [nearness(from), nearness(to)] } else { [0.0; 2] };
        let (mut top, cells) = (rows[0][lane], cells[lane] as u32 as usize);
        while top < rows[1][lane] {
            let y = down + (top as f32 - from.at.y);
            let entries = y.split().0.split().0.mul_add(slope[lane], from.at.x + entry[lane]);
            let lefts: f32x4<S> = entries.floor().max(lefts[0][lane]).min(lefts[1][lane]);
            let mut x = across + f32x16::block_splat(lefts - from.at.x);
            let mut run = self.raster.run(Cell { top, lefts: lefts.to_int::<i32x4<S>>().to_array().into() }, cells);
            for cell in 0..cells {
                let [weights, share] = profile([x, y]);
                let weights = run.unhidden(
                    cell,
                    weights,
                    #[inline(always)]
                    || share.mul_add(nearness[1] - nearness[0], nearness[0]),
                );
                if one_hue >> lane & 1 == 1 {
                    run.add(cell, [(weights * share.mul_add(fading[lane] - 1.0, 1.0), colors[0])]);
                } else {
                    let late = weights * share;
                    run.add(cell, [(weights - late, colors[0]), (late, colors[1])]);
                }
                x += CELL as f32;
            }
            top += CELL as i32;
        }
    }
}
