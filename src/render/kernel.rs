//! The soft edge that every mark shares.

use fearless_simd::{f32x16, prelude::*};

use crate::lanes::Bounded;

/// A mark is never drawn narrower than this half width. A thinner one gets dimmer instead.
pub(super) const THINNEST: f32 = 0.5;

/// An edge at 0 seen through a tent filter, less a half: it rises from −½ at −1 to ½ at 1.
#[inline(always)]
pub(super) fn edge<S: Simd>(distance: f32x16<S>) -> f32x16<S> {
    let distance = distance.between(-1.0, 1.0);
    distance * distance.abs().mul_add(-0.5, 1.0)
}

/// A bar from −`half` to `half` seen through a tent filter.
///
/// Its values one pixel apart add up to exactly 2 × `half` wherever they start, which is why nothing flickers. At
/// [`THINNEST`] it is the quadratic B-spline.
#[inline(always)]
pub(super) fn bar<S: Simd>(distance: f32x16<S>, half: f32x16<S>) -> f32x16<S> {
    edge(distance + half) - edge(distance - half)
}

/// For a [`bar`] at some place whose `half` is from [`THINNEST`] to 1: the first pixel that it lights, and its values
/// there and at the next three. Of their eight edges, most are known to be flat.
#[inline(always)]
pub(super) fn short_bar<S: Simd>(place: f32x16<S>, half: f32x16<S>) -> (f32x16<S>, [f32x16<S>; 4]) {
    let start = place - half - 0.5;
    let pixel = start.floor();
    // From the first pixel's centre to the bar's start, and from the third one's to its end.
    let (rise, fall) = (start - pixel, start - pixel + half + half - 2.0);
    let (first, last) = (-rise + 1.0, fall.at_least(0.0));
    let (first, third, last) = (first * first * 0.5, edge(fall) + 0.5, last * last * 0.5);
    (pixel, [first, (half + half - first - third - last).at_least(0.0), third, last])
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn a_short_bar_is_a_bar(place in 3.0_f32..12.0, half in THINNEST..=1.0) {
            let (whole, first, short) = dispatch!(Level::new(), simd => {
                let (centres, half) = (f32x16::from_fn(simd, |pixel| pixel as f32 + 0.5), f32x16::splat(simd, half));
                let (first, short) = short_bar(f32x16::splat(simd, place), half);
                (bar(centres - place, half).to_array(), first[0] as usize, short.map(|weights| weights[0]))
            });
            for (pixel, weight) in whole.into_iter().enumerate() {
                let found = short.get(pixel.wrapping_sub(first)).unwrap_or(&0.0);
                prop_assert!((found - weight).abs() < 1e-5, "{whole:?} and {short:?} from {first}");
            }
        }
    }
}
