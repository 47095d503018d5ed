//! Sound that drives the picture.

use crate::support::{Folder, assert_near};

/// A grey frame whose light is a formula.
fn lamp(folder: &Folder, formula: &str) -> String {
    format!("{} radius=3000 exposure='{formula}' --size 16x16", folder.points(&[[0.0; 3]]))
}

fn make(folder: &Folder, name: &str, wave: &str, seconds: u32) {
    folder.tool(&format!("ffmpeg -f lavfi -i \"aevalsrc='{wave}':s=44100:d={seconds}\" {name}"));
}

#[test]
fn sound_with_no_file_is_an_error_but_a_preset_plays_on() {
    let folder = Folder::new();
    folder.refuses("export warp speed='200 + 1500 bass'", 2, "add audio=");
    folder.refuses("export warp audio=missing.mp3", 2, "no such file");
    assert!(folder.notes("export bass-drive --size 8x8 -o a.png").contains("add audio="));
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_low_tone_moves_bass_and_not_treble() {
    let folder = Folder::new();
    make(&folder, "hum.wav", "0.2*sin(2*PI*60*t)", 2);
    let level = |band: &str| folder.raw(&format!("{} audio=hum.wav --time 1", lamp(&folder, band)))[0];
    assert!(level("bass") > 200 && level("treble") < 20, "{} and {}", level("bass"), level("treble"));
    assert!(folder.notes("export heart audio=hum.wav --time 1:30 --size 8x8 -o -").contains("ends at 2.0 s"));
    folder.run("export heart --frames 0..2 --size 16x16 -o mute.mp4");
    folder.refuses("export heart audio=mute.mp4", 2, "no sound in the file");
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_click_three_minutes_in_flashes_with_its_sound() {
    let folder = Folder::new();
    make(&folder, "click.mp3", "if(between(t,180,180.004),sin(2*PI*3000*t),0)", 182);
    folder.run(&format!("export {} audio=click.mp3 --fps 29.97 -o a.mp4", lamp(&folder, "onset")));

    let frames = folder.tool("ffmpeg -i a.mp4 -vf scale=1:1 -f rawvideo -pix_fmt gray -");
    let samples = folder.tool("ffmpeg -i a.mp4 -ac 1 -ar 48000 -f f32le -");
    let flash = frames.iter().position(|level| *level > 128).unwrap() as f64 * 1.001 / 30.0;
    let click =
        samples.as_chunks().0.iter().position(|bytes| f32::from_le_bytes(*bytes).abs() > 0.3).unwrap() as f64 / 48e3;
    assert_near(click, 180.0, 0.01);
    assert_near(flash, click, 1.001 / 30.0);
    assert_near(frames.len() as f64 * 1.001 / 30.0, 182.0, 0.1);
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_part_of_a_video_has_that_part_of_the_sound() {
    let folder = Folder::new();
    make(&folder, "late.wav", "if(gt(t,2),0.5*sin(2*PI*440*t),0)", 4);
    for name in ["a.mov", "a.webm"] {
        folder.run(&format!("export bass-drive audio=late.wav --fps 10 --frames 15..25 --size 16x16 -o {name}"));
        let samples = folder.tool(&format!("ffmpeg -i {name} -ac 1 -ar 8000 -f f32le -"));
        let start = samples.as_chunks().0.iter().position(|bytes| f32::from_le_bytes(*bytes).abs() > 0.1).unwrap();
        assert_near(start as f64 / 8000.0, 0.5, 0.02);
        assert_near(samples.len() as f64 / 4.0 / 8000.0, 1.0, 0.03);
    }
}
