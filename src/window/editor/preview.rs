//! Lowers the resolution while something is dragged, as far as that keeps a heavy picture moving.

use std::time::{Duration, Instant};

/// What the picture's sides may be divided by.
const DIVISORS: [u32; 3] = [1, 2, 4];
/// A picture that takes no longer follows the pointer well enough.
const STEADY: Duration = Duration::from_millis(40);
/// A pointer that has been still for so long is at rest.
const REST: Duration = Duration::from_millis(250);

#[derive(Default)]
pub(in crate::window) struct Preview {
    dragged: Option<Instant>,
    /// The last picture's time with each divisor. It is zero for one that this drag has not tried.
    costs: [Duration; DIVISORS.len()],
}

impl Preview {
    pub fn drag(&mut self) {
        self.dragged = Some(Instant::now());
    }

    pub fn release(&mut self) {
        self.dragged = None;
        self.costs[1..].fill(Duration::ZERO);
    }

    pub fn note(&mut self, divisor: u32, took: Duration) {
        self.costs[divisor.ilog2() as usize] = took;
    }

    /// For the next picture. Where the time goes into the points, fewer pixels gain little, and it stays sharp.
    pub fn divisor(&self) -> u32 {
        let gains = self.costs.array_windows().take_while(|&&[fine, coarse]| fine > STEADY && coarse < fine * 3 / 4);
        if self.dragged.is_some_and(|then| then.elapsed() < REST) { DIVISORS[gains.count()] } else { 1 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Those of a drag's first pictures, from their milliseconds with each.
    fn divisors(costs: [u64; 3]) -> [u32; 5] {
        let mut preview = Preview::default();
        std::array::from_fn(|_| {
            preview.drag();
            let divisor = preview.divisor();
            preview.note(divisor, Duration::from_millis(costs[divisor.ilog2() as usize]));
            divisor
        })
    }

    #[test]
    fn a_picture_is_only_as_coarse_as_helps() {
        assert_eq!(divisors([30, 10, 5]), [1, 1, 1, 1, 1]);
        assert_eq!(divisors([100, 30, 10]), [1, 2, 2, 2, 2]);
        assert_eq!(divisors([400, 120, 50]), [1, 2, 4, 4, 4]);
        assert_eq!(divisors([400, 120, 110]), [1, 2, 4, 2, 2]);
        assert_eq!(divisors([400, 380, 370]), [1, 2, 1, 1, 1]);
    }
}
