use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Action, Editor, Ending, Start, WindowOptions};
use crate::editing::Edit;
use crate::prelude::{Params, Scene, Sketch, TAU, curve, polar};
use crate::window::exporting::ExportKind;
use crate::window::layers::LayerEdit;
use crate::window::place::WindowGeometry;
use crate::window::renderer::Pixels;
use crate::{Device, Library, Recipe, Size, draw};

fn size() -> Size {
    Size::new(64, 36).unwrap()
}

fn fragile(p: &mut Params) -> Scene {
    let radius = [1.0, 2.0][p.int("index", 0, 0..=9, "Which radius") as usize];
    curve(0.0..TAU, move |t| polar(radius, t))
}

/// A paused editor that has shown its first picture.
fn open(source: impl AsRef<Path>) -> Editor {
    let library = Library::default().with([Sketch::new("fragile", "", fragile)]);
    let start = Start::Checked(library.play(&library.open(&source).unwrap()).unwrap().into());
    let options = WindowOptions {
        source: source.as_ref().into(),
        start,
        browse: false,
        paused: true,
        watch: false,
        device: Device::Cpu,
    };
    let mut editor = Editor::open(library, options, || {}).unwrap();
    next_picture(&mut editor);
    editor
}

/// The one that is shown once nothing is being dragged.
fn next_picture(editor: &mut Editor) -> Vec<[u8; 4]> {
    editor.act(Action::EndGesture);
    next_picture_or_preview(editor)
}

fn next_picture_or_preview(editor: &mut Editor) -> Vec<[u8; 4]> {
    loop {
        editor.tick(0.0, Some(size()));
        if let Some(picture) = editor.render_client.take_picture() {
            let Pixels::InMemory(pixels) = picture.pixels else { panic!("it was drawn on a GPU") };
            return pixels;
        }
        wait_for_event(editor);
    }
}

fn wait_for_event(editor: &mut Editor) {
    let event = editor.events.recv_timeout(Duration::from_secs(60)).expect("no event came");
    editor.handle(event);
}

fn set(editor: &mut Editor, name: &str, text: &str) {
    editor.act(Action::Edit(Edit::Set { name: name.into(), text: text.into() }));
    editor.act(Action::EndGesture);
}

fn exported(recipe: &Recipe, time: f64) -> Vec<[u8; 4]> {
    draw(&Library::default(), recipe, time, size()).unwrap()
}

fn preset(text: &str) -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.toml");
    fs::write(&path, text).unwrap();
    (folder, path)
}

#[test]
fn after_a_new_speed_the_picture_is_the_export_at_the_shown_time() {
    let mut editor = open("rose");
    editor.act(Action::Seek(0.4));
    let before = editor.playhead.time();
    set(&mut editor, "speed", "1500");
    let picture = next_picture(&mut editor);
    assert_ne!(editor.playhead.time(), before);
    assert_eq!(picture, exported(&Recipe::new("rose").with("speed", 1500), editor.playhead.time()));
}

#[test]
fn a_heavy_picture_is_coarse_during_a_drag_and_exact_when_the_pointer_rests() {
    let petals = || Action::Edit(Edit::Set { name: "petals".into(), text: "7".into() });
    let drags: [(fn() -> Action, _); 2] =
        [(petals, Recipe::new("rose").with("petals", 7)), (|| Action::Seek(0.5), Recipe::new("rose"))];
    for (action, recipe) in drags {
        let mut editor = open("rose");
        editor.render_client.preview.note(0, Duration::from_secs(1));
        editor.act(action());
        let (coarse, time) = (next_picture_or_preview(&mut editor), editor.playhead.time());
        assert_eq!(coarse, draw(&Library::default(), &recipe, time, Size::new(32, 18).unwrap()).unwrap());

        // A slider repeats its action for as long as it is held, and the window stays awake for as long as `tick` says.
        let has_rested = (0..1000).any(|_| {
            std::thread::sleep(Duration::from_millis(10));
            editor.act(action());
            !editor.tick(0.0, Some(size())) || !editor.render_client.is_previewing()
        });
        assert!(has_rested);
        assert_eq!(next_picture_or_preview(&mut editor), exported(&recipe, time));
    }
}

#[test]
fn a_transparent_picture_is_shown_on_black() {
    let mut editor = open("rose");
    set(&mut editor, "background", "transparent");
    let (shown, on_black) = (next_picture(&mut editor), exported(&Recipe::new("rose"), 0.0));
    assert!(shown.as_flattened().iter().zip(on_black.as_flattened()).all(|(a, b)| a.abs_diff(*b) <= 2));
}

#[test]
fn a_paused_editor_requests_nothing() {
    let mut editor = open("rose");
    editor.playhead.advance(1.0);
    assert!(!editor.render_client.request(&Recipe::new("rose"), editor.playhead.time(), size()));
    editor.act(Action::Step(1));
    assert!(editor.render_client.request(&Recipe::new("rose"), editor.playhead.time(), size()));
}

#[test]
fn a_half_typed_formula_leaves_the_last_good_picture() {
    let mut editor = open("rose");
    set(&mut editor, "fov", "wave(200,");
    assert_eq!(next_picture(&mut editor), exported(&Recipe::new("rose"), 0.0));
    assert!(editor.problem().is_some_and(|problem| problem.to_string().contains("fov")));
    set(&mut editor, "fov", "wave(200, 400)");
    assert_eq!(next_picture(&mut editor), exported(&Recipe::new("rose").with("fov", 200), 0.0));
    assert_eq!(editor.problem(), None);
}

#[test]
fn a_sketch_that_panics_is_only_a_problem() {
    let mut editor = open("fragile");
    set(&mut editor, "index", "7");
    next_picture(&mut editor);
    assert!(editor.problem().is_some_and(|problem| problem.to_string().contains("out of bounds")));
}

#[test]
fn undo_covers_seeds_and_browsing() {
    let mut editor = open("rose");
    editor.act(Action::Edit(Edit::Reseed));
    let reseeded = editor.document().clone();
    assert!(!editor.is_saved());
    editor.act(Action::Open("heart".into()));
    editor.act(Action::Undo);
    assert_eq!(*editor.document(), reseeded);
    editor.act(Action::Undo);
    assert_eq!(editor.document().recipe, Recipe::new("rose"));
}

#[test]
fn only_unsaved_changes_leave_a_command_line() {
    assert!(matches!(open("rose").close(WindowGeometry::default()), Ending::Saved));
    let mut editor = open("rose");
    set(&mut editor, "petals", "7");
    assert!(
        matches!(editor.close(WindowGeometry::default()), Ending::Unsaved(line) if line == "starcurve export rose petals=7 --time 0")
    );
}

#[test]
fn a_preset_is_replaced_only_when_asked() {
    let text = "# Mine\nsketch = \"rose\"\n";
    let (folder, path) = preset(text);
    let mut editor = open(&path);
    set(&mut editor, "petals", "7");
    editor.act(Action::SaveNewPreset(String::new()));
    editor.act(Action::SaveNewPreset(String::new()));
    assert!(editor.is_saved());
    assert_eq!(fs::read_to_string(&path).unwrap(), text);
    assert_eq!(editor.library.open(folder.path().join("mine-3.toml")), Ok(Recipe::new("rose").with("petals", 7)));

    editor.act(Action::Open(path.clone()));
    set(&mut editor, "petals", "9");
    editor.act(Action::SaveOverPreset);
    let saved = fs::read_to_string(&path).unwrap();
    assert!(saved.starts_with(text) && saved.contains("petals = 9"), "{saved}");
}

#[test]
fn a_preset_that_is_saved_while_paused_has_its_moment_and_its_options() {
    let (_folder, path) = preset("sketch = 'rose'\n[export]\npens = 3");
    let mut editor = open(&path);
    editor.act(Action::Step(30));
    editor.act(Action::SaveOverPreset);
    let saved = editor.library.open(&path).unwrap();
    assert_eq!((saved.time, saved.options.pens), (Some(0.5), 3.try_into().ok()));
    editor.act(Action::PlayOrPause);
    editor.act(Action::SaveOverPreset);
    assert_eq!(editor.library.open(&path).unwrap().time, None);
}

#[test]
fn a_preset_that_is_saved_elsewhere_is_read_again() {
    let (_folder, path) = preset("sketch = 'rose'");
    let mut editor = open(&path);
    fs::write(&path, "sketch = ").unwrap();
    wait_for_event(&mut editor);
    assert!(editor.problem().is_some());
    fs::write(&path, "sketch = 'heart'").unwrap();
    assert_eq!(next_picture(&mut editor), exported(&Recipe::new("heart"), 0.0));
    assert_eq!(editor.problem(), None);
}

#[test]
fn saving_keeps_what_was_typed_into_the_file_meanwhile() {
    let (_folder, path) = preset("sketch = 'rose'");
    let mut editor = open(&path);
    let mistyped = "# An hour's work\nsketch = 'rose'\ntwist = 90 +";
    fs::write(&path, mistyped).unwrap();
    editor.act(Action::SaveOverPreset);
    assert!(editor.remark().is_some_and(Result::is_err));
    assert_eq!(fs::read_to_string(&path).unwrap(), mistyped);

    fs::write(&path, "sketch = 'rose'\n[export]\npens = 3").unwrap();
    editor.handle(super::event::Event::PresetSaved);
    editor.act(Action::SaveOverPreset);
    assert_eq!(editor.library.open(&path).unwrap().options.pens, 3.try_into().ok());
}

#[test]
fn a_table_that_is_saved_elsewhere_is_read_again() {
    let (folder, path) = preset("sketch = 'points'\nfile = 'stars.csv'\nradius = 40");
    let table = folder.path().join("stars.csv");
    fs::write(&table, "x,y,z\n0,0,0\n1,1,1\n").unwrap();
    let mut editor = open(&path);
    let before = exported(&editor.document().recipe, 0.0);
    fs::write(&table, "x,y,z\n0,1,0\n1,0,1\n2,2,0\n").unwrap();
    let after = next_picture(&mut editor);
    assert!(after != before && after == exported(&editor.document().recipe, 0.0));
}

#[test]
fn a_clip_is_exported_as_its_whole_loop() {
    let (folder, path) = preset("sketch = 'rose'\nsize = '8x8'\nfps = 5\nloop = 1\n[export]\nframes = '1..3'");
    let mut editor = open(&path);
    editor.act(Action::Export(ExportKind::Loop("apng")));
    editor.exports.remove(0).finish().unwrap();
    let file = std::io::Cursor::new(fs::read(folder.path().join("mine.apng")).unwrap());
    assert_eq!(png::Decoder::new(file).read_info().unwrap().info().animation_control.unwrap().num_frames, 5);
}

#[test]
fn an_export_says_what_it_had_to_change() {
    let (_folder, path) = preset("sketch = 'rose'\nsize = '8x8'\nfps = 60\nloop = 0.1");
    let mut editor = open(&path);
    editor.act(Action::Export(ExportKind::Loop("gif")));
    let remark = editor.exports.remove(0).finish().unwrap();
    assert!(remark.contains("mine.gif; using 50 frames a second"), "{remark}");
}

#[test]
fn closing_finishes_a_still_and_leaves_nothing_of_a_loop() {
    let (folder, path) = preset("sketch = 'rose'\nsize = '64x36'\nloop = 9000");
    let mut editor = open(&path);
    editor.act(Action::Step(30));
    editor.act(Action::Export(ExportKind::Loop("apng")));
    editor.act(Action::Export(ExportKind::PNG));
    editor.close(WindowGeometry::default());
    assert_eq!(Library::default().open(folder.path().join("mine.png")).unwrap().time, Some(0.5));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn layers_are_added_changed_hidden_and_removed_with_undo() {
    let mut editor = open("rose");
    let shows = |editor: &mut Editor, recipe: &Recipe| {
        let picture = next_picture(editor);
        assert_eq!(picture, exported(recipe, editor.playhead.time()), "{}", editor.document().recipe.to_toml());
    };
    set(&mut editor, "fov", "400");
    editor.act(Action::AddLayer("heart".into()));
    let both = Recipe::new("rose").with("fov", 400).and(Recipe::new("heart"));
    shows(&mut editor, &both);
    assert_eq!((editor.selected(), editor.document().recipe.get("fov")), (1, Some("400")));

    editor.act(Action::Edit(Edit::Zoom(0.5)));
    editor.act(Action::Layers(LayerEdit::Duplicate(1)));
    let small = editor.document().recipe.get("heart.scale").unwrap().to_owned();
    let three = both.clone().and(Recipe::new("heart")).with("heart.scale", &small).with("heart2.scale", &small);
    shows(&mut editor, &three);
    editor.act(Action::Layers(LayerEdit::ToggleSolo(0)));
    shows(&mut editor, &Recipe::new("rose").with("fov", 400));
    editor.act(Action::Layers(LayerEdit::ToggleSolo(0)));
    shows(&mut editor, &three);
    editor.act(Action::Layers(LayerEdit::ToggleVisible(1)));
    shows(&mut editor, &both.with("heart.scale", &small));
    let hidden = editor.document().clone();
    for place in [0, 2, 2] {
        editor.act(Action::Layers(LayerEdit::ToggleSolo(place)));
    }
    assert_eq!(*editor.document(), hidden);

    for _ in 0..3 {
        editor.act(Action::Layers(LayerEdit::Remove(0)));
    }
    assert_eq!(editor.command_line().unwrap(), format!("starcurve export heart fov=400 scale={small} --time 0"));
    for _ in 0..6 {
        editor.act(Action::Undo);
    }
    shows(&mut editor, &three);
}

#[test]
fn a_preset_takes_the_name_that_it_is_given_but_never_anothers() {
    let (folder, path) = preset("[[layer]]\nsketch = 'rose'\nfov = 300\n[[layer]]\nsketch = 'warp'");
    let mut editor = open(&path);
    set(&mut editor, "rose.petals", "7");
    editor.act(Action::SaveNewPreset("night v1.2".into()));
    let saved = editor.library.open(folder.path().join("night v1.2.toml")).unwrap();
    assert_eq!(exported(&saved, 1.0), exported(&editor.document().recipe, 1.0));
    assert_eq!((saved.get("rose.petals"), saved.get("fov")), (Some("7"), Some("300")));
    for refused in ["mine", "mine.toml", "../up"] {
        editor.act(Action::SaveNewPreset(refused.into()));
        assert!(editor.remark().is_some_and(Result::is_err), "{refused}");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}
