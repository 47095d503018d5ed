//! Sounds made here, whose readings are known.

use std::f64::consts::TAU;
use std::ffi::OsString;
use std::fs;
use std::path::Path;

use super::*;
use crate::input::Inputs;
use crate::system::Disk;
use crate::system::ffmpeg::{self, Process};

const LEVEL: usize = 0;
const BASS: usize = 1;
const TREBLE: usize = 3;
const ONSET: usize = 4;

fn samples(seconds: f64, rate: usize, wave: impl Fn(f64) -> f64) -> Vec<u8> {
    (0..(seconds * rate as f64) as usize).flat_map(|i| (wave(i as f64 / rate as f64) as f32).to_le_bytes()).collect()
}

fn hear(seconds: f64, wave: impl Fn(f64) -> f64) -> Sound {
    hear_in_stereo(seconds, wave, |_| 0.0)
}

fn hear_in_stereo(seconds: f64, left: impl Fn(f64) -> f64, right: impl Fn(f64) -> f64) -> Sound {
    let (left, right) = (samples(seconds, SAMPLE_RATE, left), samples(seconds, SAMPLE_RATE, right));
    let pairs: Vec<_> = left.chunks(4).zip(right.chunks(4)).flat_map(|(left, right)| [left, right].concat()).collect();
    Sound::analyse(&pairs[..], 60.0).unwrap()
}

fn analyse(path: &Path) -> Result<Sound> {
    Ok(Sound::clone(&Inputs::new(&Disk).song(path)?.value))
}

fn sine(hertz: f64, time: f64) -> f64 {
    (TAU * hertz * time).sin()
}

fn saw(time: f64) -> f64 {
    (55.0 * time).fract() - 0.5
}

fn hiss(time: f64) -> f64 {
    ((time * 1e6).powi(2).sin() * 1e4).fract()
}

/// A kick drum every half second, and a high ping between.
fn beat(time: f64) -> f64 {
    let decay = |time: f64| (-30.0 * (time % 0.5)).exp();
    0.6 * decay(time) * sine(60.0, time) + 0.2 * decay(time + 0.25) * sine(8_000.0, time)
}

fn click(at: f64) -> impl Fn(f64) -> f64 {
    move |time| f64::from((at..at + 0.0002).contains(&time))
}

/// The time, to the millisecond, at which a value first comes near to full scale.
fn flash(sound: &Sound, place: usize) -> f64 {
    (0..(sound.seconds() * 1000.0) as u32).map(|ms| f64::from(ms) / 1000.0).find(|&t| sound.at(t)[place] > 0.9).unwrap()
}

fn difference(a: &Sound, b: &Sound) -> f32 {
    a.readings.as_flattened().iter().zip(b.readings.as_flattened()).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
}

#[test]
fn a_low_tone_moves_bass_and_not_treble() {
    let [level, bass, mid, treble, onset] = hear(2.0, |time| 0.5 * sine(60.0, time)).at(1.0);
    assert!(level > 0.95 && bass > 0.95, "{level} {bass}");
    assert!(mid < 0.05 && treble < 0.01 && onset < 0.01, "{mid} {treble} {onset}");
}

#[test]
fn channels_in_opposite_phase_move_as_much_as_those_in_step() {
    let (opposed, in_step) = (hear_in_stereo(2.0, beat, |time| -beat(time)), hear_in_stereo(2.0, beat, beat));
    assert!(opposed == in_step && opposed.at(1.015)[BASS] > 0.9);
}

#[test]
fn silence_dither_and_nonsense_give_zeros() {
    for sample in [0.0, 3e-5, f64::NAN, f64::INFINITY] {
        let sound = hear(0.5, |time| sample * sine(440.0, time));
        assert!(sound.readings.iter().all(|reading| *reading == [0.0; 5]), "{sample}");
    }
}

#[test]
fn quiet_and_loud_recordings_move_alike() {
    let (loud, quiet) = (hear(2.0, beat), hear(2.0, |time| beat(time) / 100.0));
    assert!(difference(&loud, &quiet) < 0.02);
    assert!(quiet.at(1.015)[BASS] > 0.9 && quiet.at(1.49)[BASS] < 0.1);
    assert!(quiet.at(1.265)[TREBLE] > 0.9 && quiet.at(1.24)[TREBLE] < 0.5);
}

#[test]
fn a_click_flashes_on_time_and_is_seen_at_24_fps() {
    for at in (0..30).map(|step| 1.0 + f64::from(step) * 0.0014) {
        let sound = hear(2.0, click(at));
        for place in [LEVEL, ONSET] {
            assert!((flash(&sound, place) - at).abs() < 0.005, "{at} flashes at {}", flash(&sound, place));
        }
        assert!((24..27).any(|frame| sound.at(f64::from(frame) / 24.0)[ONSET] > 0.99), "{at}");
    }
}

#[test]
fn the_level_falls_to_one_over_e_in_150_ms() {
    let level = hear(2.0, click(1.0)).at(1.15)[LEVEL];
    assert!((level - (-1.0_f32).exp()).abs() < 0.02, "{level}");
}

#[test]
fn held_notes_and_hiss_have_no_onsets() {
    for wave in [saw, hiss] {
        let highest = hear(3.0, wave).readings[RATE..2 * RATE].iter().map(|reading| reading[ONSET]).fold(0.0, f32::max);
        assert!(highest < 0.05, "{highest}");
    }
}

#[test]
fn drums_stand_out_from_held_notes_and_hiss() {
    let sound = hear(30.0, |time| beat(time) + time.min(1.0) * (0.2 * saw(time) + 0.02 * hiss(time)));
    for kick in (4..60).map(|i| f64::from(i) / 2.0) {
        let [before, after] = [-0.03, 0.02].map(|offset| sound.at(kick + offset)[ONSET]);
        assert!(before < 0.15 && after > 0.5, "{kick}: {before} {after}");
    }
}

#[test]
fn outside_the_track_there_is_nothing() {
    let sound = hear(0.25, |time| sine(440.0, time));
    assert_eq!(sound.seconds(), 0.25);
    assert!(sound.at(0.25_f64.next_down())[LEVEL] > 0.9);
    for time in [-0.001, 0.25, f64::INFINITY, f64::NAN] {
        assert_eq!(sound.at(time), [0.0; 5]);
    }
}

#[test]
fn an_endless_sound_and_a_missing_file_are_refused() {
    assert_eq!(Sound::analyse(io::repeat(0), 36.0), Err(Error::usage("the sound is over 0.01 hours long; cut it")));
    let error = analyse(Path::new("missing.mp3"));
    assert_eq!(error, Err(Error::usage("missing.mp3: there is no such file; give a song with `audio=PATH`")));
}

/// Has ffmpeg save some bytes in a file, and analyses that.
fn through_file(name: &str, options: &str, bytes: &[u8]) -> Result<Sound> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    let mut encoder = Process::encoder(options.split(' ').map(OsString::from).chain([ffmpeg::file(&path)])).unwrap();
    encoder.send(bytes).and_then(|()| encoder.finish()).unwrap();
    analyse(&path)
}

#[test]
#[ignore = "needs ffmpeg"]
fn mono_stereo_and_sample_rates_agree() {
    let [first, others @ ..] = [(44_100, 1), (44_100, 2), (48_000, 1), (48_000, 2)].map(|(rate, channels)| {
        let options = format!("-f f32le -ar {rate} -i pipe:0 -ac {channels}");
        through_file("beat.wav", &options, &samples(2.0, rate, beat)).unwrap()
    });
    for other in others {
        assert!((other.seconds() - 2.0).abs() < 0.001);
        assert!(difference(&first, &other) < 0.03, "{}", difference(&first, &other));
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn compression_does_not_move_a_click() {
    for name in ["click.mp3", "click.m4a", "click.ogg", "click.opus", "click.flac"] {
        let sound = through_file(name, "-f f32le -ar 44100 -i pipe:0", &samples(2.0, 44_100, click(1.5))).unwrap();
        assert!((flash(&sound, ONSET) - 1.5).abs() < 0.005, "{name}: {}", flash(&sound, ONSET));
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn files_without_sound_are_the_users_to_put_right() {
    for (name, options, bytes) in [
        ("picture.mp4", "-f rawvideo -pix_fmt gray -s 16x16 -i pipe:0", &[0; 256][..]),
        ("empty.wav", "-f f32le -i pipe:0", &[]),
    ] {
        let error = through_file(name, options, bytes).unwrap_err();
        assert!(matches!(&error, Error::Usage(text) if text.ends_with("there is no sound in the file")), "{error}");
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_playlist_is_not_followed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("list.mp3");
    fs::write(&path, "ffconcat version 1.0\nfile song.wav\n").unwrap();
    let error = analyse(&path).unwrap_err();
    assert!(matches!(&error, Error::Usage(text) if text.contains("not on whitelist")), "{error}");
}
