//! The thread that runs the sketch and draws the picture, so that neither can hold up the panel.

use std::sync::mpsc::{Sender, channel};
use std::thread;
use std::time::{Duration, Instant};

use super::panics::guarded;
use super::renderer::{Pixels, WindowRenderer};
use crate::editing::matching_time;
use crate::error::{Error, Result};
use crate::library::Library;
use crate::player::Player;
use crate::recipe::{Recipe, Size};
use crate::render::Device;

/// A picture to draw. Of those that are waiting, only the last is drawn.
pub(super) struct Request {
    pub change: Option<Change>,
    pub view: PictureView,
}

#[derive(Clone, Copy)]
pub(super) struct PictureView {
    pub time: f64,
    pub size: Size,
    /// Of its sides. With any, it is a preview.
    pub halvings: usize,
}

/// Another recipe to play. No request may follow one that has a change until it is answered.
pub(super) enum Change {
    /// Keeps the caches, and the field where it is.
    Revise(Recipe),
    /// Reads its files afresh.
    Open(Recipe),
}

/// The answer to a request.
pub(super) struct Response {
    /// What came of the change. After an error, the picture is of the last recipe that worked.
    pub change: Option<Result<Changed>>,
    /// There is none until some recipe has worked.
    pub picture: Option<Result<Rendering>>,
    /// Why the CPU has just taken over.
    pub gpu_failure: Option<Error>,
}

pub(super) struct Changed {
    pub player: Player,
    /// Seconds by which the playhead must move to keep the field where it was.
    pub shift: f64,
}

pub(super) struct Rendering {
    pub pixels: Pixels,
    pub size: Size,
    pub halvings: usize,
    /// With the time that a change took.
    pub took: Duration,
}

struct RenderThread {
    library: Library,
    player: Option<Player>,
    renderer: WindowRenderer,
}

/// Starts the thread, which ends when the sender is dropped.
pub(super) fn start(
    library: Library,
    player: Option<Player>,
    device: Device,
    respond: impl Fn(Response) + Send + 'static,
) -> Sender<Request> {
    let (sender, requests) = channel::<Request>();
    thread::spawn(move || {
        let mut worker = RenderThread { library, player, renderer: WindowRenderer::on(device) };
        while let Ok(request) = requests.recv() {
            respond(worker.answer(requests.try_iter().last().unwrap_or(request)));
        }
    });
    sender
}

impl RenderThread {
    fn answer(&mut self, Request { change, view }: Request) -> Response {
        let (PictureView { mut time, size, halvings }, start) = (view, Instant::now());
        let change = change.map(|change| guarded(|| self.load(change, time)));
        if let Some(Ok(Changed { player, shift })) = &change {
            self.player = Some(player.clone());
            time += shift;
        }
        let picture = self.player.as_mut().map(|player| {
            guarded(|| {
                let size = Size::new(size.width().div_ceil(1 << halvings), size.height().div_ceil(1 << halvings))?;
                let pixels = self.renderer.draw(&player.frame(time)?, size, halvings > 0)?;
                Ok(Rendering { pixels, size, halvings, took: start.elapsed() })
            })
        });
        Response { change, picture, gpu_failure: self.renderer.failure.take() }
    }

    fn load(&mut self, change: Change, time: f64) -> Result<Changed> {
        let (mut player, shift) = match (change, &mut self.player) {
            (Change::Revise(recipe), Some(before)) => {
                let mut after = before.replaced(&recipe)?;
                let shift = matching_time(before, &mut after, time).map_or(0.0, |matching| matching - time);
                (after, shift)
            }
            (Change::Revise(recipe) | Change::Open(recipe), _) => (self.library.play(&recipe)?, 0.0),
        };
        // Some mistakes show only when the scene is built.
        player.frame(time + shift)?;
        Ok(Changed { player, shift })
    }
}
