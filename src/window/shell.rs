//! The nannou app: a window, a texture for the picture, and egui.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, OnceLock};
use std::time::{Duration, Instant};

use bevy::input::keyboard::KeyboardInput;
use bevy::math::UVec2;
use bevy::window::{PresentMode, WindowMode};
use bevy::winit::{EventLoopProxy, EventLoopProxyWrapper, WinitUserEvent};
use nannou::prelude::bevy_render::view::Msaa;
use nannou::prelude::{App, BLACK, Entity, MessageReader, MonitorSelection, UpdateMode, Window, With, World, camera};

use super::editor::{Editor, Ending, WindowOptions};
use super::keyboard::Keyboard;
use super::place::WindowGeometry;
use super::rebuild::Relaunch;
use super::render_thread::Rendering;
use super::startup;
use super::texture::{self, PictureTexture};
use super::ui::{Canvas, Screen};
use crate::error::{Error, Result};
use crate::library::Library;
use crate::sync::lock;

/// Updates that it takes for a change to get through Bevy's pipeline and on to the screen.
const SETTLING: u8 = 4;
/// How often a sleeping window looks at an export's progress, or at a remark's age.
const GLANCE: Duration = Duration::from_millis(200);
/// Where nannou's camera is. It sees only as deep as the window is wide, so a tiny one would miss z = 0.
const CAMERA_Z: f32 = 10.0;

/// nannou's callbacks are function pointers, and it hands nothing back, so the state is passed through here.
static STATE: Mutex<Option<State>> = Mutex::new(None);
static RELAUNCH: Mutex<Option<Relaunch>> = Mutex::new(None);
static IS_TOLD_TO_QUIT: AtomicBool = AtomicBool::new(false);
static EVENT_LOOP: OnceLock<EventLoopProxy<WinitUserEvent>> = OnceLock::new();

struct State {
    editor: Editor,
    screen: Screen,
    keyboard: Keyboard,
    place: WindowGeometry,
    on_unsaved: fn(&str),
}

struct Model {
    window: Entity,
    picture: PictureTexture,
    title: String,
    pixels: UVec2,
    /// When the last update was, if the picture was playing.
    played: Option<Instant>,
    /// Updates to go before the window may sleep.
    awake: u8,
}

/// Closes the editor when Bevy clears its world, which it does on every way out. After Cmd+Q on macOS, nothing else of
/// ours runs: the process ends without returning from the event loop.
struct Closer;

impl Drop for Closer {
    fn drop(&mut self) {
        close();
    }
}

/// Opens the window, and returns when it closes, with the program that is to take over if it was rebuilt.
///
/// `on_unsaved` is given the command line of the last picture, if that has changes which were not saved.
pub(crate) fn run(
    library: Library,
    options: WindowOptions,
    place: WindowGeometry,
    on_unsaved: fn(&str),
) -> Result<Option<Relaunch>> {
    if EVENT_LOOP.get().is_some() {
        return Err(Error::failure("a program can open only one window"));
    }
    let (screen, editor) = (Screen::new(options.browse), Editor::open(library, options, wake)?);
    *state() = Some(State { editor, screen, keyboard: Keyboard::default(), place, on_unsaved });
    #[cfg(unix)]
    quit_on_signals()?;
    let outcome = startup::guard(|| {
        nannou::app(model).add_plugin(listen_to_keys).add_plugin(texture::plugin).update(update).run()
    });
    close();
    outcome.map(|()| lock(&RELAUNCH).take())
}

fn close() {
    let Some(State { editor, place, on_unsaved, .. }) = state().take() else { return };
    match editor.close(place) {
        Ending::Saved => {}
        Ending::Unsaved(command) => on_unsaved(&command),
        Ending::Rebuilt(next) => *lock(&RELAUNCH) = Some(next),
    }
}

/// Elsewhere, Bevy sees to Ctrl-C.
#[cfg(unix)]
fn quit_on_signals() -> Result<()> {
    let mut signals =
        signal_hook::iterator::Signals::new(crate::system::signals::stop_signals()).map_err(Error::failure)?;
    std::thread::spawn(move || {
        for signal in signals.forever() {
            // A second Ctrl-C does not wait.
            if IS_TOLD_TO_QUIT.swap(true, Relaxed) && signal == signal_hook::consts::SIGINT {
                std::process::exit(130);
            }
            wake();
        }
    });
    Ok(())
}

fn state() -> MutexGuard<'static, Option<State>> {
    lock(&STATE)
}

fn wake() {
    if let Some(event_loop) = EVENT_LOOP.get() {
        event_loop.send_event(WinitUserEvent::WakeUp).ok();
    }
}

fn model(app: &App) -> Model {
    let place = state().as_ref().map(|state| state.place).unwrap_or_default();
    let window = app.new_window::<Model>().window(place.window()).primary().title("starcurve").hdr(false);
    // nannou would draw as fast as it can, and we would render pictures that no screen shows.
    let window = window.present_mode(PresentMode::AutoVsync).build();
    with_world(app, |world| {
        EVENT_LOOP.get_or_init(|| (**world.resource::<EventLoopProxyWrapper>()).clone());
        world.insert_non_send(Closer);
        texture::share_gpu(world);
        // The picture is finished, and egui smooths its own edges.
        let cameras: Vec<_> = world.query_filtered::<Entity, With<camera::Camera>>().iter(world).collect();
        for camera in cameras {
            world.entity_mut(camera).insert(Msaa::Off);
        }
    });
    Model {
        window,
        picture: PictureTexture::new(app),
        title: String::new(),
        pixels: UVec2::ZERO,
        played: None,
        awake: SETTLING,
    }
}

fn update(app: &App, model: &mut Model) {
    let mut state = state();
    let Some(State { editor, screen, keyboard, .. }) =
        state.as_mut().filter(|_| app.window_ids().contains(&model.window))
    else {
        return;
    };
    if app.elapsed_frames() + 1 >= SETTLING.into() {
        startup::opened();
    }

    let context = app.egui_for_window(model.window);
    let shown = screen.show(&context, editor, keyboard.take());
    let seconds = model.played.map_or(0.0, |played| played.elapsed().as_secs_f64());
    model.played = editor.playhead.is_playing().then(Instant::now);

    let has_events = editor.tick(seconds, shown.canvas.map(|canvas| canvas.size));
    if let Some(Rendering { pixels, size, took, .. }) = editor.render_client.take_picture() {
        screen.count_frame(took);
        model.picture.set(app, pixels, size);
    }
    draw(app, model, shown.canvas);

    let title = format!("{} – starcurve", editor.document().name());
    if title != model.title {
        app.window(model.window).set_title(&title);
        model.title = title;
    }
    if shown.toggles_fullscreen {
        toggle_fullscreen(app, model.window);
    }
    if shown.quits || editor.rebuilt().is_some() || IS_TOLD_TO_QUIT.load(Relaxed) {
        quit(app, model.window);
    }
    pace(app, model, editor, has_events || shown.has_changed);
}

/// Lets the window sleep while nothing happens.
fn pace(app: &App, model: &mut Model, editor: &Editor, has_changed: bool) {
    // egui learns of a new size one update late.
    let pixels = app.window(model.window).size_pixels();
    let is_resized = std::mem::replace(&mut model.pixels, pixels) != pixels;
    model.awake = if has_changed || is_resized || editor.playhead.is_playing() {
        SETTLING
    } else {
        model.awake.saturating_sub(1)
    };
    app.set_update_mode(match model.awake {
        0 if editor.exports.is_empty() && editor.remark().is_none() => UpdateMode::reactive_low_power(Duration::MAX),
        0 => UpdateMode::reactive_low_power(GLANCE),
        _ => UpdateMode::Continuous,
    });
}

fn draw(app: &App, model: &Model, canvas: Option<Canvas>) {
    let (draw, window) = (app.draw_for_window(model.window), app.window(model.window).size_points());
    draw.background().color(BLACK);
    if let Some(Canvas { rect, .. }) = canvas {
        let (x, y) = (rect.center().x - window.x / 2.0, window.y / 2.0 - rect.center().y);
        draw.rect().x_y_z(x, y, CAMERA_Z).w_h(rect.width(), rect.height()).texture(&model.picture.image);
    }
}

fn listen_to_keys(app: &mut bevy::app::App) {
    app.add_systems(bevy::app::PreUpdate, |mut inputs: MessageReader<KeyboardInput>| {
        if let Some(State { keyboard, .. }) = state().as_mut() {
            inputs.read().for_each(|input| keyboard.note(input));
        }
    });
}

fn toggle_fullscreen(app: &App, window: Entity) {
    with_world(app, move |world| {
        if let Some(mut window) = world.get_mut::<Window>(window) {
            window.mode = match window.mode {
                WindowMode::Windowed => WindowMode::BorderlessFullscreen(MonitorSelection::Current),
                _ => WindowMode::Windowed,
            };
        }
    });
}

fn quit(app: &App, window: Entity) {
    with_world(app, move |world| {
        if let (Some(state), Some(window)) = (state().as_mut(), world.get::<Window>(window)) {
            state.place = WindowGeometry::of(window);
        }
    });
    startup::quitting();
    app.quit();
}

fn with_world(app: &App, change: impl FnOnce(&mut World) + Send + 'static) {
    app.command_scope(|mut commands| commands.queue(change));
}
