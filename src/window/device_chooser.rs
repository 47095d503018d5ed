//! Finds by the clock whether the CPU or the GPU is the quicker with the picture on show.

use std::time::Duration;

/// Both are timed again once a frame's cost has changed by this factor, which takes another scene or another size.
const CHANGE: u32 = 2;
/// A GPU that needs less keeps up with any screen, so there is nothing to gain by trying the CPU.
const QUICK: Duration = Duration::from_millis(4);

#[derive(Default)]
pub(super) struct DeviceChooser {
    pub is_on_gpu: bool,
    /// The last frame's time, if that was on the same device.
    last: Option<Duration>,
    /// That of the device which was the quicker so far.
    best: Duration,
    is_a_trial: bool,
}

impl DeviceChooser {
    /// Notes a frame's time, and chooses the device for the next.
    pub fn note(&mut self, took: Duration) {
        // The lesser of two leaves out the frame that compiles shaders and fills caches.
        let Some(cost) = self.last.replace(took).map(|last| last.min(took)) else { return };
        let has_changed = cost > self.best * CHANGE || cost * CHANGE < self.best;
        if self.is_a_trial {
            if cost >= self.best {
                self.swap();
            }
            (self.best, self.is_a_trial) = (cost.min(self.best), false);
        } else if has_changed && !(self.is_on_gpu && cost < QUICK) {
            self.swap();
            (self.best, self.is_a_trial) = (cost, true);
        }
    }

    fn swap(&mut self) {
        (self.is_on_gpu, self.last) = (!self.is_on_gpu, None);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The device of each frame, from their milliseconds on the CPU and on the GPU.
    fn devices(chooser: &mut DeviceChooser, frames: &[[u64; 2]]) -> String {
        let draw = |times: &[u64; 2]| {
            let device = usize::from(chooser.is_on_gpu);
            chooser.note(Duration::from_millis(times[device]));
            ['c', 'G'][device]
        };
        frames.iter().map(draw).collect()
    }

    #[test]
    fn the_quicker_device_keeps_the_work_until_the_scene_changes() {
        let chooser = &mut DeviceChooser::default();
        assert_eq!(devices(chooser, &[[20, 0], [20, 0], [20, 900], [20, 8], [20, 8], [20, 200], [20, 9]]), "ccGGGGG");
        assert_eq!(devices(chooser, &[[30, 60]; 7]), "GGccccc");
        assert_eq!(devices(chooser, &[[100, 150]; 7]), "ccGGccc");
        assert_eq!(devices(chooser, &[[10, 5]; 5]), "cGGGG");
        assert_eq!(devices(chooser, &[[3, 1]; 5]), "GGGGG");
    }
}
