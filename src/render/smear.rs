//! Draws lines that are soft, out of focus or moving.
//!
//! A piece of line seen through a disc lights a pixel by the length of it that lies in the disc around that pixel. So
//! its ends are ramps, and pieces that meet simply add up.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{f32x16, prelude::*};
use glam::{Vec2, Vec4, Vec4Swizzles};

use super::brush::Brush;
use super::kernel::THINNEST;
use super::line::{Crossings, Lines};
use crate::camera::Dot;
use crate::lanes::{Bounded, LANES, by_channel};

/// One end of a line, halfway through its motion. All is in pixels.
#[derive(Clone, Copy)]
pub(super) struct SmearEnd {
    pub dot: Dot,
    pub motion: Vec2,
    pub blur: f32,
    /// A further blur, which takes the place of some of its width.
    pub softening: f32,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Smear {
    pub ends: [Dot; 2],
    pub kernels: [Kernel; 2],
    pub bounds: [Vec2; 2],
}

/// The light around one end. Across the line it is a bar, seen through a disc.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Kernel {
    /// Half the bar's width, and the disc's radius.
    bar: f32,
    disc: f32,
    /// Half the width that the motion sweeps, and how far it goes along the line for each pixel across.
    sweep: f32,
    shear: f32,
    /// The square of the radius that rounds the end, and half the length of its ramp.
    rounding: f32,
    ramp: f32,
}

impl Smear {
    /// Nothing, if it has no length.
    pub fn new(ends: [SmearEnd; 2]) -> Option<Self> {
        let way = (ends[1].dot.at - ends[0].dot.at).try_normalize()?;
        let kernels = [Kernel::new(&ends[0], way), Kernel::new(&ends[1], way)];
        let bounds = |end: usize| {
            let Kernel { bar, disc, shear, ramp, .. } = kernels[end];
            let reach = (way.perp() + way * shear).abs() * (bar + disc) + way.abs() * ramp;
            [ends[end].dot.at - reach, ends[end].dot.at + reach]
        };
        let (first, last) = (bounds(0), bounds(1));
        Some(Self { ends: [ends[0].dot, ends[1].dot], kernels, bounds: [first[0].min(last[0]), first[1].max(last[1])] })
    }

    /// To either side of its line.
    #[inline(always)]
    pub fn reach(&self) -> f32 {
        let [first, last] = &self.kernels;
        (first.bar + first.disc).max(last.bar + last.disc)
    }
}

impl Kernel {
    fn new(&SmearEnd { dot, motion, blur, softening }: &SmearEnd, way: Vec2) -> Self {
        let (radius, [along, across]) =
            (dot.radius - 0.6 * softening, [way, way.perp()].map(|it| it.dot(motion) / 2.0));
        let (radius, sweep) = (radius.max(THINNEST), across.abs());
        // A disc has a variance of a quarter of its radius squared, a bar of a third, and a pixel's tent of a sixth.
        let blurred = blur * blur + softening * softening + 4.0 / 6.0;
        let at_rest = blurred / 4.0 + radius * radius / 3.0;
        let swept = at_rest + sweep * sweep / 3.0;
        // Where a pixel is across the line tells when the line passed it, and so how far along the line had come.
        let rounding = blurred + radius * radius;
        Self {
            bar: radius.max(sweep),
            disc: (blurred + radius.min(sweep).powi(2) * 4.0 / 3.0).sqrt(),
            sweep,
            shear: along * across / (3.0 * swept),
            rounding,
            ramp: (rounding + along * along * at_rest / swept).sqrt(),
        }
    }

    /// It rises from −1 to 1 across the end.
    #[inline(always)]
    fn ramp<S: Simd>(&self, along: f32x16<S>, across: f32x16<S>) -> f32x16<S> {
        let (beside, per_ramp) = ((across.abs() - self.sweep).at_least(0.0), self.ramp.recip());
        let share = (beside * beside).at_most(self.rounding) * (per_ramp * per_ramp);
        // Nearly 1/√(1 − share), since the disc's chord is shorter towards its rim.
        let steepness = (share * share * share).mul_add(2.0, 0.55).mul_add(share, 1.0) * per_ramp;
        (across.mul_add(-self.shear, along) * steepness).between(-1.0, 1.0)
    }
}

/// An edge at 0 seen through a disc of radius 1. It rises from −1 to 1, and its slope is nearly a semicircle.
#[inline(always)]
fn edge<S: Simd>(distance: f32x16<S>) -> f32x16<S> {
    const AREA: f32 = 1.0 - 0.55 / 3.0 - 0.45 / 11.0;
    let distance = distance.between(-1.0, 1.0);
    let square = distance * distance;
    let fourth = square * square;
    (fourth * fourth).mul_add(-0.45 / 11.0 / AREA, -0.55 / 3.0 / AREA).mul_add(square, 1.0 / AREA) * distance
}

impl<S: Simd> Brush<'_, S> {
    /// Draws the first few.
    #[inline(always)]
    pub fn smears(&mut self, smears: &[&Smear; LANES], count: usize) {
        let (simd, mut numbers) = (self.simd, [[Vec4::ZERO; LANES]; 2]);
        for (lane, smear @ Smear { ends: [from, to], bounds, .. }) in smears.iter().enumerate().take(count) {
            let (way, length) = (to.at - from.at).normalize_and_length();
            (numbers[0][lane], numbers[1][lane]) =
                (Vec4::from((bounds[0], bounds[1])), Vec4::from((way, smear.reach(), length)));
        }
        let [x, y, reach, _] = by_channel(simd, |lane| numbers[1][lane]);
        let lines = Lines { way: [x, y], reach, bounds: by_channel(simd, |lane| numbers[0][lane]) };
        let crossings = self.crossings(&lines, |lane| &smears[lane].ends);
        for (lane, smear) in smears.iter().enumerate().take(count) {
            self.smear(&crossings, lane, smear, numbers[1][lane].xy(), numbers[1][lane].w);
        }
    }

    #[inline(always)]
    fn smear(&mut self, crossings: &Crossings, lane: usize, smear: &Smear, way: Vec2, length: f32) {
        let Smear { ends: ends @ [from, to], kernels: [first, last], .. } = smear;
        let (per_length, shear) = (1.0 / length, (first.shear + last.shear) / 2.0);
        self.line(
            crossings,
            lane,
            ends,
            #[inline(always)]
            |[x, y]| {
                let (along, across) = (x.mul_add(way.x, y * way.y), y.mul_add(way.x, x * -way.y));
                let share = (across.mul_add(-shear, along) * per_length).between(0.0, 1.0);
                let (bar, disc) =
                    (share.mul_add(last.bar - first.bar, first.bar), share.mul_add(last.disc - first.disc, first.disc));

                let inverse = (bar * disc).recip();
                let (per_disc, per_bar) = (inverse * bar, inverse * disc);
                let profile = (edge((across + bar) * per_disc) - edge((across - bar) * per_disc)) * per_bar;
                let lengthwise = (first.ramp(along, across) - last.ramp(along - length, across)).at_least(0.0);
                let quarter = share.mul_add((to.radius - from.radius) / 4.0, from.radius / 4.0);
                [profile.at_least(0.0) * lengthwise * quarter, share]
            },
        );
    }
}
