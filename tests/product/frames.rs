//! Numbered frames, pipes, and the promise that no work is lost.

use std::io::Read;
use std::process::Stdio;
use std::time::Duration;

use crate::support::{Folder, refused, succeeded};

const HEART: &str = "export heart loop=1 --fps 12 --size 64x36";

#[track_caller]
fn assert_same_frames(folder: &Folder, a: &str, b: &str) {
    assert_eq!(folder.names(a), folder.names(b));
    assert!(!folder.names(a).is_empty());
    assert!(
        folder.names(a).iter().all(|name| folder.read(&format!("{a}/{name}")) == folder.read(&format!("{b}/{name}")))
    );
}

#[test]
fn frames_go_to_a_folder_a_pattern_or_somewhere_new() {
    let folder = Folder::new();
    assert_eq!(folder.notes(&format!("{HEART} -o frames/")), "");
    assert_eq!(folder.names("frames"), (0..12).map(|frame| format!("heart_{frame:05}.png")).collect::<Vec<_>>());
    folder.run(&format!("{HEART} --frames 11..13 -o 'a/100%/x%03d.csv'"));
    assert_eq!(folder.names("a/100%"), ["x011.csv", "x012.csv"]);
    folder.run(HEART);
    assert!(folder.notes(HEART).contains("heart-2"));
    assert_same_frames(&folder, "heart", "heart-2");
}

#[test]
fn nothing_is_replaced_without_force() {
    let folder = Folder::new();
    for name in ["a.png", "a.gif", "frames/heart_00007.png"] {
        folder.write(name, "mine");
        let line = format!("export heart loop=1 --size 8x8 -o {}", name.split('/').next().unwrap());
        folder.refuses(&line, 2, "--force");
        assert_eq!(folder.text(name), "mine");
        folder.run(&format!("{line} --force"));
        assert_ne!(folder.read(name), b"mine");
    }
}

#[test]
fn shards_together_are_the_single_run() {
    let folder = Folder::new();
    folder.run(&format!("{HEART} -o whole/"));
    for shard in [3, 1, 5, 2, 4] {
        assert_eq!(folder.notes(&format!("{HEART} --shard {shard}/5 -o parts/")), "");
    }
    assert_same_frames(&folder, "whole", "parts");
}

#[test]
#[ignore = "needs GNU parallel"]
fn gnu_parallel_runs_the_shards() {
    let folder = Folder::new();
    folder.run(&format!("{HEART} -o whole/"));
    succeeded(&mut folder.shell(&format!("parallel starcurve {HEART} --shard {{}}/4 --resume -o parts/ ::: 1 2 3 4")));
    assert_same_frames(&folder, "whole", "parts");
}

#[test]
fn resume_writes_only_what_is_missing_and_refuses_strangers() {
    let folder = Folder::new();
    for output in ["png/", "csv/%d.csv", "exr/%d.exr", "svg/%d.svg"] {
        let (name, line) = (&output[..3], format!("{HEART} -o {output}"));
        folder.run(&line);
        let [kept, lost] = [0, 5].map(|index| folder.path(name).join(&folder.names(name)[index]));
        let (modified, bytes) = (kept.metadata().unwrap().modified().unwrap(), std::fs::read(&lost).unwrap());
        std::fs::remove_file(&lost).unwrap();
        folder.refuses(&format!("{line} --resume fov=300"), 2, "another recipe");
        folder.run(&format!("{line} --resume"));
        assert!(kept.metadata().unwrap().modified().unwrap() == modified && std::fs::read(&lost).unwrap() == bytes);
        assert_eq!(folder.names(name).len(), 12);
    }
    folder.refuses(&format!("{HEART} -o png/ --resume --bits 16"), 2, "another recipe");

    // A run with --force that was stopped halfway.
    folder.run(&format!("{HEART} fov=300 -o png/ --force --frames 0..5"));
    folder.run(&format!("{HEART} fov=300 -o png/ --force --resume"));
    folder.run(&format!("{HEART} fov=300 -o fresh/"));
    assert_same_frames(&folder, "png", "fresh");
}

#[test]
fn force_with_a_shorter_sequence_deals_with_the_old_tail() {
    let folder = Folder::new();
    folder.run(&format!("{HEART} -o frames/"));
    folder.write("frames/heart_00099.png", "not ours");
    folder.run("export heart --size 8x8 -o frames/heart_00012.png");
    let notes = folder.notes(&format!("{HEART} loop=0.5 -o frames/ --force"));
    assert!(notes.contains("removed 6 frames") && notes.contains("heart_00012.png; they were kept"), "{notes}");
    assert_eq!(folder.names("frames").len(), 8);
}

#[test]
fn a_folder_that_cannot_be_written_is_a_failure() {
    let folder = Folder::new();
    folder.write("file", "");
    folder.refuses(&format!("{HEART} -o file/frames/"), 1, "cannot write in the folder");
}

#[test]
fn a_slow_pipe_gets_the_same_bytes_and_a_closed_one_a_message() {
    let folder = Folder::new();
    let line = "export heart loop=1 --fps 12 --size 256x256 -o -";
    let mut child = folder.command(line).stdout(Stdio::piped()).spawn().unwrap();
    let (mut pipe, mut bytes) = (child.stdout.take().unwrap(), Vec::new());
    while (&mut pipe).take(200_000).read_to_end(&mut bytes).unwrap() > 0 {
        std::thread::sleep(Duration::from_millis(10));
    }
    assert!(child.wait().unwrap().success() && bytes == folder.run(line).stdout);

    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    refused(folder.command(line).stdout(writer), 1, "stopped taking frames");
}

#[test]
#[cfg(unix)]
fn a_full_disk_leaves_no_half_written_file() {
    let folder = Folder::new();
    for output in ["a.png", "a.exr", "a.svg", "a.csv", "a.gif", "a.apng", "./", "deep.png --bits 16"] {
        // A cap on the size of files makes writes fail as a full disk does.
        let script = format!("trap '' XFSZ; ulimit -f 16; starcurve export heart loop=0.2 --size 320x180 -o {output}");
        refused(&mut folder.shell(&script), 1, "cannot write");
        assert_eq!(folder.names(""), [""; 0]);
    }
}

#[test]
#[cfg(unix)]
fn a_stopped_export_keeps_whole_frames_and_resumes() {
    let folder = Folder::new();
    let line = "export heart --size 320x180";
    folder.run(&format!("{line} -o whole/"));
    for signal in ["INT", "KILL"] {
        let child = folder.command(&format!("{line} -o {signal}/")).stderr(Stdio::piped()).spawn().unwrap();
        while folder.names(signal).len() < 20 {
            std::thread::yield_now();
        }
        succeeded(&mut folder.shell(&format!("kill -{signal} {}", child.id())));
        let output = child.wait_with_output().unwrap();
        assert!(!output.status.success() && folder.names(signal).len() < 480);
        if signal == "INT" {
            assert!(String::from_utf8_lossy(&output.stderr).contains("--resume"));
            assert!(folder.names(signal).iter().all(|name| name.ends_with(".png")));
        }
        folder.run(&format!("{line} -o {signal}/ --resume"));
        assert_same_frames(&folder, "whole", signal);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn memory_does_not_grow_with_the_frames() {
    let folder = Folder::new();
    let mut child =
        folder.command("export heart --size 640x360 --frames 0..4000 -o -").stdout(Stdio::piped()).spawn().unwrap();
    let (mut pipe, status) = (child.stdout.take().unwrap(), format!("/proc/{}/status", child.id()));
    let mut peak_after = |frames: u64| {
        std::io::copy(&mut (&mut pipe).take(frames * 640 * 360 * 4), &mut std::io::sink()).unwrap();
        let status = std::fs::read_to_string(&status).unwrap();
        status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB")?.trim().parse::<f64>().ok())
            .unwrap()
    };
    let [early, late] = [100, 2900].map(&mut peak_after);
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(late <= 1.1 * early, "{early} kB, then {late} kB");
}
