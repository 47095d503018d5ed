//! The editor's side of the render thread: requests what is out of date, and keeps what comes back.

use std::sync::mpsc::Sender;

use super::preview::Preview;
use crate::error::Error;
use crate::library::Library;
use crate::player::Player;
use crate::recipe::{Recipe, Size};
use crate::render::Device;
use crate::window::playhead::Playhead;
use crate::window::render_thread::{self, Change, Changed, PictureView, Rendering, Request, Response};

pub(in crate::window) struct RenderClient {
    requests: Sender<Request>,
    /// The recipe that the render thread was last given; none if it must start afresh.
    recipe: Option<Recipe>,
    /// That of the last request.
    view: Option<PictureView>,
    pub(super) preview: Preview,
    /// Whether a change has yet to be answered. The answer may move the playhead, so requests wait for it.
    is_changing: bool,
    player: Option<Player>,
    notes: Vec<String>,
    gpu_failure: Option<Error>,
    picture: Option<Rendering>,
    bad_recipe: Option<Error>,
    bad_frame: Option<Error>,
}

impl RenderClient {
    pub(super) fn new(
        library: Library,
        player: Option<Player>,
        device: Device,
        deliver: impl Fn(Response) + Send + 'static,
    ) -> Self {
        Self {
            requests: render_thread::start(library, player.clone(), device, deliver),
            recipe: player.as_ref().map(|player| player.recipe().clone()),
            notes: player.iter().flat_map(Player::notes).collect(),
            gpu_failure: None,
            view: None,
            preview: Preview::default(),
            is_changing: false,
            picture: None,
            bad_recipe: None,
            bad_frame: None,
            player,
        }
    }

    /// The last player that worked.
    pub fn player(&self) -> Option<&Player> {
        self.player.as_ref()
    }

    pub(super) fn notes(&self) -> impl Iterator<Item = String> {
        let takeover = self.gpu_failure.iter().map(|reason| format!("the CPU has taken over, since {reason}"));
        takeover.chain(self.notes.iter().cloned())
    }

    pub(super) fn problem(&self) -> Option<&Error> {
        self.bad_recipe.as_ref().or(self.bad_frame.as_ref())
    }

    /// The newest picture, once.
    pub fn take_picture(&mut self) -> Option<Rendering> {
        self.picture.take()
    }

    pub(super) fn read_files_again(&mut self) {
        self.recipe = None;
    }

    /// Asks for a picture unless it is the one that was last asked for, and says whether it did.
    pub(super) fn request(&mut self, recipe: &Recipe, time: f64, size: Size) -> bool {
        let view = PictureView { time, size, halvings: self.preview.halvings() };
        let is_same_recipe = self.recipe.as_ref() == Some(recipe);
        let is_shown = |last: PictureView| (last.time, last.size) == (time, size) && last.halvings <= view.halvings;
        if self.is_changing || (is_same_recipe && self.view.is_some_and(is_shown)) {
            return false;
        }
        let change = (!is_same_recipe).then(|| match self.recipe.replace(recipe.clone()) {
            Some(_) => Change::Revise(recipe.clone()),
            None => Change::Open(recipe.clone()),
        });
        (self.view, self.is_changing) = (Some(view), change.is_some());
        self.requests.send(Request { change, view }).is_ok()
    }

    /// Whether the exact picture has yet to be asked for.
    pub(super) fn is_previewing(&self) -> bool {
        self.view.is_some_and(|view| view.halvings > 0)
    }

    pub(super) fn receive(&mut self, Response { change, picture, gpu_failure }: Response, playhead: &mut Playhead) {
        self.gpu_failure = gpu_failure.or(self.gpu_failure.take());
        if let Some(change) = change {
            self.is_changing = false;
            self.bad_recipe = change.map(|changed| self.adopt(changed, playhead)).err();
        }
        if let Some(picture) = picture {
            picture.iter().for_each(|picture| self.preview.note(picture.halvings, picture.took));
            self.bad_frame = picture.map(|picture| self.picture = Some(picture)).err();
        }
    }

    fn adopt(&mut self, Changed { player, shift }: Changed, playhead: &mut Playhead) {
        playhead.fit(&player);
        playhead.shift(shift);
        self.view.iter_mut().for_each(|view| view.time += shift);
        self.notes = player.notes();
        self.player = Some(player);
    }
}
