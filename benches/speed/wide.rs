//! Frames that nothing was tuned for.

use starcurve::{Renderer, Size};

use crate::bench::{PLAIN, frame_time, ours, play, recipe, show, time};

pub fn frames() {
    println!("Awkward frames at 1920×1080");
    for line in [
        "starfield count=1e6 yaw=35 pitch=20",
        "starfield count=1e6 loop=7",
        "starfield count=1e6 style=squares",
        "starfield count=1e6 glow='wave(0.5, 2)'",
        "starfield count=1e5 speed=3000 shutter=0.016",
        "starfield count=2000 radius=120 fade=0",
        "galaxy count=1e6 scale=0.02 center_x=-900 center_y=500",
        "lace style=lines",
        "heart style=lines radius=20",
        "lace background=white",
        "heart background=transparent",
        "butterfly",
        "formula r='e^cos(t) - 2cos(4t) - sin(t/12)^5' to=24pi rings=5",
        "formula r='e^cos(t) - a cos(4t) - sin(t/12)^5' to=24pi rings=5 a='wave(1, 2)'",
        "supershape n1='wave(0.3, 2)'",
        "terrain style=solid",
        "solid style=solid scale=4",
        "heart aperture=300",
        "heart spin=2 shutter=0.05",
        "heart trail=0.3",
        "starfield projection=fisheye",
        "orchid aperture=40 shutter=0.05",
        "urchin aperture=30",
        "sky yaw='360 phase'",
        "sky + heart",
        "text fill=true rings=0 disperse=phase",
        "heart end=phase head=1",
    ] {
        show(line, ours(&line.replace("starfield", PLAIN)));
    }
    let skybox = "sky + starfield projection=equirectangular";
    show("a skybox at 3840×1920", frame_time(skybox, Size::new(3840, 1920).unwrap(), &mut Renderer::default()));

    println!("From a recipe to its first frame");
    for line in ["heart", "lace", "sky", "nebula", "galaxy", "metamorphosis", "starfield count=1e7"] {
        let mut pixels = Vec::<[u8; 4]>::new();
        let first = |_| {
            Renderer::default().render(&play(&recipe(line)).frame(0.0).unwrap(), Size::default(), &mut pixels).unwrap()
        };
        show(line, time(first));
    }
}
