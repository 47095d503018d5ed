//! What sharp and blurred lines share: the cells that they cross, and colours that change from end to end.

use fearless_simd::{f32x4, f32x16, i32x4, prelude::*};
use glam::Vec2;

use super::cell::{CELL, Cell, cell_centres};
use super::dot::Brush;
use crate::camera::Dot;

/// A straight line, and where its light may fall.
pub(super) struct Line<'a> {
    pub ends: &'a [Dot; 2],
    /// The unit vector from its first end to its second.
    pub way: Vec2,
    /// To either side.
    pub reach: f32,
    pub bounds: [Vec2; 2],
}

impl<S: Simd> Brush<'_, S> {
    /// From the offsets of a cell's pixels from the first end, `profile` gives their weights and their shares of the way.
    #[inline(always)]
    pub fn line(&mut self, line: &Line, profile: impl Fn([f32x16<S>; 2]) -> [f32x16<S>; 2]) {
        let Line { ends: [from, to], way, reach, bounds } = *line;
        let [columns, rows] = self.band.clip(self.simd, bounds[0], bounds[1]);
        // Each row is drawn from where the line's light enters it, unless that would save nothing.
        let (whole, span) = ((columns.end - columns.start) as f32, 2.0 * reach / way.y.abs());
        let (span, slope) = if span < whole { (span, way.x / way.y) } else { (whole, 0.0) };
        let cells = ((span / CELL as f32 + 0.999) as i32).max(0);
        let [first, last] = [columns.start as f32, columns.start.max(columns.end - cells * CELL as i32) as f32];

        let (colors, [across, down]) = ([self.ink(from.color), self.ink(to.color)], cell_centres(self.simd));
        // A line that only fades needs one colour.
        let fading = to.color.max_element() / from.color.max_element();
        let is_one_hue = (to.color - from.color * fading).abs().max_element() < 1e-4 * from.color.max_element();
        let nearness = |end: &Dot| self.lens.nearness_of_mark(end.z, self.is_backdrop);
        let nearness = if self.band.has_faces() { [nearness(from), nearness(to)] } else { [0.0; 2] };
        for top in rows.step_by(CELL) {
            let y = down + (top as f32 - from.at.y);
            let entries = y.split().0.split().0.mul_add(slope, from.at.x - span / 2.0 + 0.5);
            let lefts: f32x4<S> = entries.floor().max(first).min(last);
            let mut x = across + f32x16::block_splat(lefts - from.at.x);
            let mut run =
                self.band.run(Cell { top, lefts: lefts.to_int::<i32x4<S>>().to_array().into() }, cells as usize);
            for cell in 0..cells as usize {
                let [weights, share] = profile([x, y]);
                let weights = run.unhidden(
                    cell,
                    weights,
                    #[inline(always)]
                    || share.mul_add(nearness[1] - nearness[0], nearness[0]),
                );
                if is_one_hue {
                    run.add(cell, [(weights * share.mul_add(fading - 1.0, 1.0), colors[0])]);
                } else {
                    let late = weights * share;
                    run.add(cell, [(weights - late, colors[0]), (late, colors[1])]);
                }
                x += CELL as f32;
            }
        }
    }
}
