//! Video, as ffmpeg's own decoders see it.

use serde_json::Value;

use crate::support::{Folder, levels, refused};

fn probe(folder: &Folder, name: &str) -> Value {
    let report: Value =
        serde_json::from_slice(&folder.tool(&format!("ffprobe -count_frames -show_streams -of json {name}"))).unwrap();
    report["streams"][0].clone()
}

#[test]
#[ignore = "needs ffmpeg"]
fn an_mp4_is_what_players_expect() {
    let folder = Folder::new();
    folder.run("export heart loop=2.5 --fps 29.97 --size 160x90 -o a.mp4");
    let stream = probe(&folder, "a.mp4");
    let keys = [
        "codec_name",
        "profile",
        "pix_fmt",
        "color_space",
        "color_primaries",
        "color_transfer",
        "r_frame_rate",
        "nb_read_frames",
    ];
    assert_eq!(
        keys.map(|key| &stream[key]),
        ["h264", "High", "yuv420p", "bt709", "bt709", "iec61966-2-1", "30000/1001", "75"]
    );
    let bytes = folder.read("a.mp4");
    let place = |name: &[u8]| bytes.windows(4).position(|window| window == name);
    assert!(place(b"moov") < place(b"mdat"));
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_flat_colour_comes_back_within_three_levels() {
    let folder = Folder::new();
    for output in ["a.mp4", "a.webm", "a.mov"] {
        for color in [[200, 30, 60], [20, 180, 90], [40, 60, 220], [8, 8, 12]] {
            let [r, g, b] = color;
            folder.run(&format!(
                "export classic count=0 background='rgb({r},{g},{b})' --frames 0..2 --size 64x64 -o {output} --force"
            ));
            let frames = folder.tool(&format!(
                "ffmpeg -i {output} -sws_flags accurate_rnd+full_chroma_int -f rawvideo -pix_fmt rgb24 -"
            ));
            assert!(levels(&frames[3 * (32 * 64 + 32)..][..3], &color) <= 3, "{output}: {:?}", &frames[..3]);
        }
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn faint_stars_survive_h264() {
    let folder = Folder::new();
    let line = "starfield glow=0 --size 640x360 --frames 0..20";
    folder.run(&format!("export {line} -o a.mp4"));
    let (decoded, exact) = (folder.tool("ffmpeg -i a.mp4 -f rawvideo -pix_fmt rgba -"), folder.raw(line));
    let faint = exact.chunks(4).zip(decoded.chunks(4)).filter(|(exact, _)| (20..50).contains(&exact[1]));
    let (all, kept) = faint.fold((0, 0), |(all, kept), (_, decoded)| (all + 1, kept + u32::from(decoded[1] >= 10)));
    assert!(all > 10_000 && kept * 100 > all * 97, "{kept} of {all}");
}

#[test]
#[ignore = "needs ffmpeg"]
fn alpha_survives_where_the_format_has_it() {
    let folder = Folder::new();
    let line = "classic count=30 radius=60 background=transparent --size 96x64 --frames 0..3";
    let alpha = |frames: Vec<u8>| frames.into_iter().skip(3).step_by(4).collect::<Vec<_>>();
    for (output, decoder, codec) in
        [("a.webm", "-c:v libvpx-vp9", "vp9"), ("a.mov", "", "prores"), ("b.mov --codec hap", "", "hap")]
    {
        folder.run(&format!("export {line} -o {output}"));
        let name = output.split(' ').next().unwrap();
        assert_eq!(probe(&folder, name)["codec_name"], codec);
        let decoded = alpha(folder.tool(&format!("ffmpeg {decoder} -i {name} -f rawvideo -pix_fmt rgba -")));
        assert!(
            levels(&decoded, &alpha(folder.raw(line))) <= 32 && decoded.contains(&0) && decoded.contains(&255),
            "{name}"
        );
    }
    assert_eq!(probe(&folder, "a.mov")["profile"], "4444");
}

#[test]
#[ignore = "needs ffmpeg"]
fn every_video_reopens_whatever_its_name_and_text() {
    let folder = Folder::new();
    folder.write("a;b=#\\ 'π'.csv", "x,y\n1,2\n3,5\n");
    let line = r#"points "file=a;b=#\\ 'π'.csv" palette=#ff3d81,gold fov='2 \cdot 150;' loop=0.2 --size 32x32"#;
    for name in ["-y.mp4", "concat:a|b %03d.webm", "pipe:1.mov"] {
        folder.run(&format!("export {line} '--output={name}'"));
        assert!(folder.raw(&format!("'./{name}'")) == folder.raw(line), "{name}");
    }
    assert_eq!(folder.names("").len(), 4);
}

#[test]
fn a_missing_ffmpeg_says_how_to_get_it() {
    let folder = Folder::new();
    refused(folder.command("export heart -o a.mp4").env("PATH", ""), 1, "apt install ffmpeg");
    assert_eq!(folder.names(""), [""; 0]);
}

#[test]
#[cfg(unix)]
fn what_ffmpeg_cannot_do_is_refused_before_any_work() {
    let folder = Folder::new();
    folder.write("bin/ffmpeg", "#!/bin/sh\necho \"$*\" >> calls; echo ' V..... prores_ks   Apple ProRes'\n");
    let run = "chmod +x bin/ffmpeg; PATH=$PWD/bin:$PATH starcurve export heart audio=bin/ffmpeg --codec hap -o a.mov";
    refused(&mut folder.shell(run), 1, "no `hap` encoder");
    assert_eq!(folder.text("calls"), "-v error -encoders\n");
    folder.refuses("export heart --size 16384x16384 -o a.mp4", 2, "256000000 pixels");
}

#[test]
#[cfg(unix)]
fn an_ffmpeg_that_fails_leaves_no_file() {
    const LIST: &str = "[ \"$3\" = -encoders ] && echo ' V..... libx264' && exit";
    let folder = Folder::new();
    for (script, says) in
        [("echo \"Unknown encoder 'libx264'\" >&2; exit 1", "no `libx264` encoder"), ("kill -9 $$", "was stopped")]
    {
        folder.write(
            "script",
            format!("#!/bin/sh\n{LIST}\nfor last; do :; done; echo half > \"${{last#file:}}\"\n{script}\n"),
        );
        let run = "mkdir -p bin; cp script bin/ffmpeg; chmod +x bin/ffmpeg; PATH=$PWD/bin:$PATH starcurve export heart -o out/a.mp4";
        refused(&mut folder.shell(run), 1, says);
        assert_eq!(folder.names("out"), [""; 0]);
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_stored_quality_does_not_stand_in_the_way_of_hap() {
    let folder = Folder::new();
    folder.run("export rose --size 16x16 --quality 50 -o a.jpg");
    folder.run("export a.jpg --codec hap --seconds 0.1 -o a.mov");
    assert!(folder.read("a.mov").windows(4).any(|tag| tag == b"HapY"));
}
