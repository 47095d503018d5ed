//! Sorts marks by the bands that they touch.

use std::ops::Range;

use super::band::ROWS;
use super::{dot, face, stroke};
use crate::camera::{Dot, Face, Marks, Stroke};

/// A mark that touches more bands than this is kept once and offered to them all, so memory cannot run away.
const TALL: u16 = 6;

/// One piece's marks.
#[derive(Default)]
pub(super) struct Bins {
    pub dots: Sorted<Dot>,
    pub squares: Sorted<Dot>,
    pub strokes: Sorted<Stroke>,
    pub faces: Sorted<Face>,
}

/// Marks of one kind, band after band, each band's in their first order.
#[derive(Default)]
pub(super) struct Sorted<T> {
    marks: Vec<T>,
    /// Where each band's marks start, and then where the last one's end.
    starts: Vec<u32>,
    tall: Vec<(T, Range<u16>)>,
}

impl Bins {
    /// Takes the marks that touch some rows of the film, which start at a band's top.
    #[inline(always)]
    pub fn fill(&mut self, marks: &mut Marks, rows: &Range<usize>, spans: &mut Vec<[u16; 2]>) {
        stroke::spread_streaks(marks);
        let of_dot = |dot: &Dot| [dot.at.y - dot::reach(dot), dot.at.y + dot::reach(dot)];
        self.dots.fill(&marks.dots, rows, spans, of_dot);
        self.squares.fill(&marks.squares, rows, spans, of_dot);
        self.strokes.fill(&marks.strokes, rows, spans, |stroke| stroke::bounds(stroke).map(|corner| corner.y));
        self.faces.fill(&marks.faces, rows, spans, |face| face::bounds(face).map(|corner| corner.y));
        marks.clear();
    }
}

impl<T: Copy + Default> Sorted<T> {
    /// A counting sort, in which a mark is copied to each of its bands.
    #[inline(always)]
    fn fill(&mut self, marks: &[T], rows: &Range<usize>, spans: &mut Vec<[u16; 2]>, extent: impl Fn(&T) -> [f32; 2]) {
        self.starts.clear();
        self.tall.clear();
        if marks.is_empty() {
            return;
        }
        let (top, height) = (rows.start as f32, rows.len() as f32);
        // The number of pixel centres above a height. Adding 2²³ leaves that in the low bits, with no slow cast.
        let above = |y: f32| ((y - top).max(0.0).min(height) + 8_388_608.0).to_bits() & 0x3f_ffff;
        spans.clear();
        spans.extend(marks.iter().map(|mark| {
            let [first, end] = extent(mark).map(above);
            if first < end { [(first / ROWS as u32) as u16, end.div_ceil(ROWS as u32) as u16] } else { [0, 0] }
        }));

        self.starts.resize(rows.len().div_ceil(ROWS) + 2, 0);
        for (mark, span) in marks.iter().zip(spans.iter_mut()) {
            let [first, end] = *span;
            if end - first > TALL {
                self.tall.push((*mark, first..end));
                *span = [0, 0];
            } else {
                self.starts[usize::from(first) + 1] = self.starts[usize::from(first) + 1].wrapping_add(1);
                self.starts[usize::from(end) + 1] = self.starts[usize::from(end) + 1].wrapping_sub(1);
            }
        }
        // Those were the changes in the count from band to band. Each entry becomes the start of the band before
        // it, and moves on to its own as that band fills.
        let (mut count, mut total) = (0_u32, 0);
        for start in &mut self.starts {
            count = count.wrapping_add(*start);
            (*start, total) = (total, total + count);
        }
        if self.marks.len() < total as usize {
            self.marks.resize(total as usize, T::default());
        }
        for (mark, &[first, end]) in marks.iter().zip(spans.iter()) {
            for next in &mut self.starts[usize::from(first) + 1..usize::from(end) + 1] {
                self.marks[*next as usize] = *mark;
                *next += 1;
            }
        }
    }

    #[inline(always)]
    pub fn of_band(&self, band: usize) -> impl Iterator<Item = &T> {
        let short =
            self.starts.get(band..band + 2).map_or(&[][..], |ends| &self.marks[ends[0] as usize..ends[1] as usize]);
        let tall = self.tall.iter().filter(move |(_, bands)| bands.contains(&(band as u16)));
        short.iter().chain(tall.map(|(mark, _)| mark))
    }
}
