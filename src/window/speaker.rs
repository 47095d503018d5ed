//! Plays the song in step with the playhead.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::sync::{Arc, Mutex};
use std::thread;

use maudio::MaResult;
use maudio::audio::sample_rate::SampleRate;
use maudio::backend::Backend;
use maudio::context::ContextBuilder;
use maudio::device::Device;
use maudio::device::device_builder::{DeviceBuilder, DeviceBuilderOps};

use crate::error::{Error, Result};
use crate::sync::lock;
use crate::system::ffmpeg;

const RATE: f64 = 48_000.0;
/// Bytes in a pair of samples.
const PAIR: u64 = 4;
/// Seconds that the sound may be off before it skips. A device takes it in bursts, so it is never exact.
const SLACK: f64 = 0.06;
/// Seconds that are heard after a scrub or a step.
const GRAIN: f64 = 0.08;

/// Sounds until it is dropped.
pub(super) struct Speaker {
    pcm: Arc<Mutex<PcmFile>>,
    _alive: Sender<()>,
}

/// The decoded song and a place in it. It is in a file, since an hour takes 700 MB.
struct PcmFile {
    file: File,
    /// The next pair of samples to play, and the pair to stop at.
    head: u64,
    stop: u64,
    /// The time that it was last cued to.
    cued: Option<f64>,
}

impl Speaker {
    /// `failed` is told if the song cannot be heard.
    pub fn start(song: PathBuf, failed: impl FnOnce(Error) + Send + 'static) -> Result<Self> {
        let pcm = Arc::new(Mutex::new(PcmFile::new().map_err(no_room)?));
        let ((alive, dropped), shared) = (channel(), pcm.clone());
        thread::spawn(move || play(&song, &shared, &dropped).unwrap_or_else(failed));
        Ok(Self { pcm, _alive: alive })
    }

    pub fn follow(&self, time: f64, is_playing: bool) {
        lock(&self.pcm).cue(time, is_playing);
    }
}

fn play(song: &Path, pcm: &Arc<Mutex<PcmFile>>, dropped: &Receiver<()>) -> Result<()> {
    let _device = open_device(pcm.clone()).map_err(|_| Error::failure("there is no sound device"))?;
    let format = if cfg!(target_endian = "big") { "s16be" } else { "s16le" };
    let mut decoder = ffmpeg::decode_sound(song, RATE as usize, format)?;
    let mut bytes = vec![0; 1 << 16];
    while let count @ 1.. = decoder.output().read(&mut bytes).map_err(Error::failure)? {
        if dropped.try_recv() == Err(TryRecvError::Disconnected) {
            return Ok(());
        }
        lock(pcm).record(&bytes[..count]).map_err(no_room)?;
    }
    decoder.finish()?;
    dropped.recv().ok();
    Ok(())
}

fn open_device(pcm: Arc<Mutex<PcmFile>>) -> MaResult<Device<i16>> {
    use Backend::{Alsa, CoreAudio, DSound, Jack, Oss, PulseAudio, Sndio, Wasapi};
    // Left to itself, the library would settle for a device that plays to nobody.
    let backends = [Wasapi, DSound, CoreAudio, Sndio, Oss, PulseAudio, Alsa, Jack];
    let context = ContextBuilder::new().preferred_backends(backends).build()?;
    let mut device = DeviceBuilder::playback()
        .i16()
        .context(&context)
        .playback_channels(2)
        .sample_rate(SampleRate::Sr48000)
        .with_callback(move |_, samples| lock(&pcm).play(samples))?;
    device.device_start()?;
    Ok(device)
}

fn no_room(error: io::Error) -> Error {
    Error::failure(format!("the decoded song cannot be kept in the temporary folder ({error})"))
}

impl PcmFile {
    fn new() -> io::Result<Self> {
        Ok(Self { file: tempfile::tempfile()?, head: 0, stop: 0, cued: None })
    }

    fn record(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.file.seek(SeekFrom::End(0))?;
        self.file.write_all(bytes)
    }

    fn cue(&mut self, time: f64, is_playing: bool) {
        let pairs = |seconds: f64| (seconds * RATE).round() as u64;
        let has_moved = self.cued.replace(time).is_some_and(|before| before != time);
        let was_playing = self.stop == u64::MAX;
        match (is_playing, was_playing) {
            (true, true) if self.head.abs_diff(pairs(time)) <= pairs(SLACK) => {}
            (true, _) => (self.head, self.stop) = (pairs(time), u64::MAX),
            (false, true) => self.stop = self.head,
            (false, false) if has_moved => (self.head, self.stop) = (pairs(time), pairs(time + GRAIN)),
            (false, false) => {}
        }
    }

    /// What has not been recorded yet is silence.
    fn play(&mut self, samples: &mut [i16]) {
        samples.fill(0);
        let pairs = (self.stop - self.head).min(samples.len() as u64 / 2);
        if self.file.seek(SeekFrom::Start(self.head * PAIR)).is_ok() {
            io::copy(&mut (&self.file).take(pairs * PAIR), &mut bytemuck::cast_slice_mut::<_, u8>(samples)).ok();
        }
        self.head += pairs;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Two seconds in which each sample is its own hundredth of a second.
    fn pcm() -> PcmFile {
        let (mut pcm, samples) = (PcmFile::new().unwrap(), (0..192_000).map(|sample| (sample / 960) as i16));
        pcm.record(bytemuck::cast_slice(&samples.collect::<Vec<_>>())).unwrap();
        pcm
    }

    /// What is heard in each of the next hundredths of a second.
    fn heard<const N: usize>(pcm: &mut PcmFile) -> [i16; N] {
        std::array::from_fn(|_| {
            let mut samples = [-1; 960];
            pcm.play(&mut samples);
            samples[0]
        })
    }

    #[test]
    fn the_sound_follows_the_playhead_without_stuttering() {
        let mut pcm = pcm();
        pcm.cue(0.5, true);
        assert_eq!(heard(&mut pcm), [50, 51]);
        pcm.cue(0.51, true);
        assert_eq!(heard(&mut pcm), [52, 53]);
        pcm.cue(1.99, true);
        assert_eq!(heard(&mut pcm), [199, 0]);
    }

    #[test]
    fn a_pause_is_silent_and_a_scrub_is_a_grain() {
        let mut pcm = pcm();
        pcm.cue(0.5, true);
        pcm.cue(0.51, false);
        assert_eq!(heard(&mut pcm), [0]);
        pcm.cue(1.0, false);
        assert_eq!(heard(&mut pcm), [100, 101, 102, 103, 104, 105, 106, 107, 0]);
    }
}
