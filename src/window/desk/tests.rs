use std::fs;

use super::*;
use crate::prelude::{Params, Scene, Sketch, TAU, curve, polar};
use crate::render::Renderer;
use crate::window::edit::Edit;

fn size() -> Size {
    Size::new(64, 36).unwrap()
}

fn fragile(p: &mut Params) -> Scene {
    let radius = [1.0, 2.0][p.int("index", 0, 0..=9, "Which radius") as usize];
    curve(0.0..TAU, move |t| polar(radius, t))
}

/// A paused desk that has shown its first picture.
fn open(source: impl AsRef<Path>) -> Desk {
    let library = Library::default().with([Sketch::new("fragile", "", fragile)]);
    let start = Start::Checked(library.play(&library.open(&source).unwrap()).unwrap().into());
    let opening = Opening {
        source: source.as_ref().into(),
        start,
        browse: false,
        paused: true,
        watch: false,
        device: Device::Cpu,
    };
    let mut desk = Desk::open(library, opening, || {}).unwrap();
    next_picture(&mut desk);
    desk
}

fn next_picture(desk: &mut Desk) -> Vec<[u8; 4]> {
    loop {
        desk.tick(0.0, Some(size()));
        if let Some(picture) = desk.easel.take_picture() {
            return picture.pixels;
        }
        wait_for_news(desk);
    }
}

fn wait_for_news(desk: &mut Desk) {
    let news = desk.news.recv_timeout(Duration::from_secs(60)).expect("no news came");
    desk.hear(news);
}

fn set(desk: &mut Desk, name: &str, text: &str) {
    desk.act(Action::Edit(Edit::Set { name: name.into(), text: text.into() }));
    desk.act(Action::EndGesture);
}

fn exported(recipe: &Recipe, time: f64) -> Vec<[u8; 4]> {
    let (frame, mut pixels) = (Library::default().play(recipe).unwrap().frame(time).unwrap(), Vec::new());
    Renderer::default().render(&frame, size(), &mut pixels).unwrap();
    pixels
}

fn preset(text: &str) -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.toml");
    fs::write(&path, text).unwrap();
    (folder, path)
}

#[test]
fn after_a_new_speed_the_picture_is_the_export_at_the_shown_time() {
    let mut desk = open("rose");
    desk.act(Action::Seek(0.4));
    let before = desk.playhead.time();
    set(&mut desk, "speed", "1700");
    let picture = next_picture(&mut desk);
    assert_ne!(desk.playhead.time(), before);
    assert_eq!(picture, exported(&Recipe::new("rose").with("speed", 1700), desk.playhead.time()));
}

#[test]
fn a_transparent_picture_is_shown_on_black() {
    let mut desk = open("rose");
    set(&mut desk, "background", "transparent");
    let (shown, on_black) = (next_picture(&mut desk), exported(&Recipe::new("rose"), 0.0));
    assert!(shown.as_flattened().iter().zip(on_black.as_flattened()).all(|(a, b)| a.abs_diff(*b) <= 2));
}

#[test]
fn a_paused_desk_orders_nothing() {
    let mut desk = open("rose");
    desk.playhead.advance(1.0);
    assert!(!desk.easel.order(&Recipe::new("rose"), desk.playhead.time(), size()));
    desk.act(Action::Step(1));
    assert!(desk.easel.order(&Recipe::new("rose"), desk.playhead.time(), size()));
}

#[test]
fn a_half_typed_formula_leaves_the_last_good_picture() {
    let mut desk = open("rose");
    set(&mut desk, "fov", "wave(200,");
    assert_eq!(next_picture(&mut desk), exported(&Recipe::new("rose"), 0.0));
    assert!(desk.problem().is_some_and(|problem| problem.to_string().contains("fov")));
    set(&mut desk, "fov", "wave(200, 400)");
    assert_eq!(next_picture(&mut desk), exported(&Recipe::new("rose").with("fov", 200), 0.0));
    assert_eq!(desk.problem(), None);
}

#[test]
fn a_sketch_that_panics_is_only_a_problem() {
    let mut desk = open("fragile");
    set(&mut desk, "index", "7");
    next_picture(&mut desk);
    assert!(desk.problem().is_some_and(|problem| problem.to_string().contains("out of bounds")));
}

#[test]
fn undo_covers_seeds_and_browsing() {
    let mut desk = open("rose");
    desk.act(Action::Edit(Edit::Reseed));
    let reseeded = desk.document().clone();
    assert!(!desk.is_saved());
    desk.act(Action::Open("heart".into()));
    desk.act(Action::Undo);
    assert_eq!(*desk.document(), reseeded);
    desk.act(Action::Undo);
    assert_eq!(desk.document().recipe, Recipe::new("rose"));
}

#[test]
fn only_unsaved_changes_leave_a_command_line() {
    assert!(matches!(open("rose").close(Place::default()), Ending::Saved));
    let mut desk = open("rose");
    set(&mut desk, "petals", "7");
    assert!(
        matches!(desk.close(Place::default()), Ending::Unsaved(line) if line == "starcurve export rose petals=7 --time 0")
    );
}

#[test]
fn a_preset_is_replaced_only_when_asked() {
    let text = "# Mine\nsketch = \"rose\"\n";
    let (folder, path) = preset(text);
    let mut desk = open(&path);
    set(&mut desk, "petals", "7");
    desk.act(Action::SaveNewPreset);
    desk.act(Action::SaveNewPreset);
    assert!(desk.is_saved());
    assert_eq!(fs::read_to_string(&path).unwrap(), text);
    assert_eq!(desk.library.open(folder.path().join("mine-3.toml")), Ok(Recipe::new("rose").with("petals", 7)));

    desk.act(Action::Open(path.clone()));
    set(&mut desk, "petals", "9");
    desk.act(Action::SaveOverPreset);
    let saved = fs::read_to_string(&path).unwrap();
    assert!(saved.starts_with(text) && saved.contains("petals = 9"), "{saved}");
}

#[test]
fn a_preset_that_is_saved_while_paused_has_its_moment_and_its_options() {
    let (_folder, path) = preset("sketch = 'rose'\n[export]\npens = 3");
    let mut desk = open(&path);
    desk.act(Action::Step(30));
    desk.act(Action::SaveOverPreset);
    let saved = desk.library.open(&path).unwrap();
    assert_eq!((saved.time, saved.options.pens), (Some(0.5), 3.try_into().ok()));
    desk.act(Action::PlayOrPause);
    desk.act(Action::SaveOverPreset);
    assert_eq!(desk.library.open(&path).unwrap().time, None);
}

#[test]
fn a_preset_that_is_saved_elsewhere_is_read_again() {
    let (_folder, path) = preset("sketch = 'rose'");
    let mut desk = open(&path);
    fs::write(&path, "sketch = ").unwrap();
    wait_for_news(&mut desk);
    assert!(desk.problem().is_some());
    fs::write(&path, "sketch = 'heart'").unwrap();
    assert_eq!(next_picture(&mut desk), exported(&Recipe::new("heart"), 0.0));
    assert_eq!(desk.problem(), None);
}

#[test]
fn a_table_that_is_saved_elsewhere_is_read_again() {
    let (folder, path) = preset("sketch = 'points'\nfile = 'stars.csv'\nradius = 40");
    let table = folder.path().join("stars.csv");
    fs::write(&table, "x,y,z\n0,0,0\n1,1,1\n").unwrap();
    let mut desk = open(&path);
    let before = exported(&desk.document().recipe, 0.0);
    fs::write(&table, "x,y,z\n0,1,0\n1,0,1\n2,2,0\n").unwrap();
    let after = next_picture(&mut desk);
    assert!(after != before && after == exported(&desk.document().recipe, 0.0));
}

#[test]
fn closing_finishes_a_still_and_leaves_nothing_of_a_loop() {
    let (folder, path) = preset("sketch = 'rose'\nsize = '64x36'\nloop = 9000");
    let mut desk = open(&path);
    desk.act(Action::Step(30));
    desk.act(Action::ExportLoop("apng"));
    desk.act(Action::SaveStill);
    desk.close(Place::default());
    assert_eq!(Library::default().open(folder.path().join("mine.png")).unwrap().time, Some(0.5));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}
