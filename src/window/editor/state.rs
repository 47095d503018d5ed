//! The document, its playhead and the threads that work on it.

use std::path::{Path, PathBuf};
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use super::event::{Event, EventSender};
use super::render_client::RenderClient;
use super::watchers::Watchers;
use crate::editing::command_line;
use crate::error::{Error, Result};
use crate::formula::Moment;
use crate::library::Library;
use crate::parameter::Origin;
use crate::parameter::shared::Projection;
use crate::player::Player;
use crate::recipe::{Recipe, Size};
use crate::render::Device;
use crate::window::document::Document;
use crate::window::exporting::Exporting;
use crate::window::history::History;
use crate::window::panics::guarded;
use crate::window::place::WindowGeometry;
use crate::window::playhead::Playhead;
use crate::window::rebuild::{self, Build, Relaunch};
use crate::window::watch::Watch;

/// How long a remark stays.
const REMARK: Duration = Duration::from_secs(5);

/// How the window starts.
pub(crate) struct WindowOptions {
    /// The name or the file that was asked for.
    pub source: PathBuf,
    pub start: Start,
    /// Whether to show the gallery first.
    pub browse: bool,
    pub paused: bool,
    /// Whether to rebuild when Rust files are saved.
    pub watch: bool,
    pub device: Device,
}

pub(crate) enum Start {
    Checked(Box<Player>),
    /// The new code may not like the old values. That is shown in the window, which goes on watching.
    Rebuilt(Box<Recipe>),
}

/// How the window closed.
pub(crate) enum Ending {
    Saved,
    /// With the command line of the last picture.
    Unsaved(String),
    Rebuilt(Relaunch),
}

pub(in crate::window) struct Editor {
    pub library: Library,
    pub history: History<Document>,
    pub playhead: Playhead,
    pub render_client: RenderClient,
    pub exports: Vec<Exporting>,
    pub build: Option<Build>,
    /// The recipe as it was last opened or saved.
    pub(super) kept: Recipe,
    /// The place of the layer that the panel shows. An undo may have taken it away.
    pub(super) selected: usize,
    /// The names of the layers that were hidden before one was shown alone.
    pub(super) hidden_before_solo: Vec<String>,
    /// Why the preset cannot be read just now.
    pub(super) unreadable: Option<Error>,
    remark: Option<(Result<String>, Instant)>,
    device: Device,
    watchers: Watchers,
    pub(super) events: Receiver<Event>,
    _sources: Vec<Watch>,
}

impl Editor {
    /// Other threads call `wake` when there is a reason to [`tick`](Self::tick).
    pub fn open(
        library: Library,
        WindowOptions { source, start, paused, watch, device, .. }: WindowOptions,
        wake: fn(),
    ) -> Result<Self> {
        let (sender, events) = EventSender::new(wake);
        let stored = library.open(&source).unwrap_or_default();
        let (recipe, kept, player) = match start {
            Start::Checked(player) => (player.recipe().clone(), player.recipe().clone(), Some(*player)),
            Start::Rebuilt(mut recipe) => {
                recipe.demote(Origin::Stored);
                (*recipe, stored.clone(), None)
            }
        };
        let mut playhead = Playhead::new(recipe.time.unwrap_or(0.0), !paused);
        player.iter().for_each(|player| playhead.fit(player));
        Ok(Self {
            _sources: if watch { rebuild::on_save(sender.callback(Event::Build))? } else { Vec::new() },
            render_client: RenderClient::new(
                library.clone(),
                player,
                device,
                sender.callback(|response| Event::Rendered(Box::new(response))),
            ),
            history: History::new(Document { source, stored, recipe }),
            watchers: Watchers::new(sender),
            exports: Vec::new(),
            build: None,
            unreadable: None,
            remark: None,
            library,
            playhead,
            kept,
            device,
            selected: 0,
            hidden_before_solo: Vec::new(),
            events,
        })
    }

    /// Moves on by some seconds, and asks for a picture if there is a `size`. Says whether there is more to show.
    pub fn tick(&mut self, seconds: f64, size: Option<Size>) -> bool {
        self.playhead.advance(seconds);
        let events: Vec<_> = self.events.try_iter().collect();
        let finished: Vec<_> = self.exports.extract_if(.., |export| export.is_finished()).collect();
        let faded = self.remark.take_if(|(_, since)| since.elapsed() > REMARK);
        let has_events = !events.is_empty() || !finished.is_empty() || faded.is_some();
        events.into_iter().for_each(|event| self.handle(event));
        for export in finished {
            self.say(export.finish());
        }

        let document = self.history.present();
        if let Some(size) = size {
            self.render_client.request(&document.recipe, self.playhead.time(), size);
        }
        if let Err(error) = self.watchers.follow(document, self.render_client.player(), &self.playhead) {
            self.say(Err(error));
        }
        has_events || (size.is_some() && self.render_client.is_previewing())
    }

    pub fn document(&self) -> &Document {
        self.history.present()
    }

    pub fn selected(&self) -> usize {
        self.selected.min(self.document().recipe.layers().count() - 1)
    }

    /// The name and the sketch of that layer.
    pub fn selected_layer(&self) -> (&str, &str) {
        self.document().recipe.layer_names().nth(self.selected()).unwrap_or_default()
    }

    /// The playhead's.
    pub fn moment(&self) -> Moment {
        self.render_client.player().map(|player| player.moment(self.playhead.time())).unwrap_or_default()
    }

    /// The times of all keys, in seconds.
    pub fn key_times(&self) -> Vec<f64> {
        let (parameters, beat) = (self.render_client.player().map(Player::parameters), self.moment().beat_seconds);
        let times = parameters.into_iter().flatten().flat_map(|parameter| parameter.term().value.key_times().concat());
        times.map(|time| time.seconds(beat)).collect()
    }

    /// A size with the picture's shape, if it has one.
    pub fn shape(&self) -> Option<Size> {
        let round = self.render_client.player().and_then(|player| match player.projection() {
            Projection::Equirectangular => Size::new(2, 1).ok(),
            Projection::Fisheye => Size::new(1, 1).ok(),
            _ => None,
        });
        self.document().recipe.size.or(round)
    }

    pub fn is_saved(&self) -> bool {
        self.document().recipe.is_like(&self.kept)
    }

    /// What keeps the picture from being the one that was asked for.
    pub fn problem(&self) -> Option<&Error> {
        match &self.build {
            Some(Build::Failed(error)) => Some(error),
            _ => self.unreadable.as_ref().or(self.render_client.problem()),
        }
    }

    /// What came of the last thing that was done, for a few seconds.
    pub fn remark(&self) -> Option<&Result<String>> {
        self.remark.as_ref().map(|(remark, _)| remark)
    }

    pub fn say(&mut self, remark: Result<String>) {
        self.remark = Some((remark, Instant::now()));
    }

    /// The player's notes, and why its song cannot be heard.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        let silence = self.watchers.silence.iter().map(|reason| format!("playing silently, since {reason}"));
        silence.chain(self.render_client.notes())
    }

    /// The command that exports the picture on show.
    pub fn command_line(&self) -> Option<String> {
        let player = self.player_now().ok().or_else(|| self.render_client.player().cloned())?;
        Some(command_line(&player, self.playhead.time()))
    }

    /// The rebuilt program, once no export needs this one.
    pub fn rebuilt(&self) -> Option<&Path> {
        match &self.build {
            Some(Build::Finished(program)) if self.exports.is_empty() => Some(program),
            _ => None,
        }
    }

    /// `place` is where the window was.
    pub fn close(mut self, place: WindowGeometry) -> Ending {
        let ending = match self.rebuilt() {
            Some(program) => {
                Ending::Rebuilt(Relaunch::new(program, self.document(), &self.playhead, place, self.device))
            }
            None if self.is_saved() => Ending::Saved,
            None => self.command_line().map_or(Ending::Saved, Ending::Unsaved),
        };
        self.exports.drain(..).for_each(Exporting::wind_up);
        ending
    }

    /// A player of the document as it is now, which the picture may not have caught up with.
    pub(super) fn player_now(&self) -> Result<Player> {
        let recipe = &self.document().recipe;
        guarded(|| match self.render_client.player() {
            Some(player) if player.recipe() == recipe => Ok(player.clone()),
            Some(player) => player.replaced(recipe),
            None => self.library.play(recipe),
        })
    }

    pub(super) fn handle(&mut self, event: Event) {
        match event {
            Event::Rendered(response) => self.render_client.receive(*response, &mut self.playhead),
            Event::PresetSaved => self.unreadable = self.reload().err(),
            Event::InputSaved => self.render_client.read_files_again(),
            Event::Silence(reason) => self.watchers.silence = Some(reason),
            Event::Build(build) => self.build = Some(build),
        }
    }

    fn reload(&mut self) -> Result<()> {
        let Some(preset) = self.document().preset() else { return Ok(()) };
        let stored = self.library.open(preset)?;
        if !stored.is_like(&self.document().stored) {
            let was_saved = self.is_saved();
            let document = self.document().updated(stored);
            let place = document.recipe.layer_names().position(|layer| layer == self.selected_layer());
            self.selected = place.unwrap_or(self.selected);
            self.kept = if was_saved { &document.recipe } else { &document.stored }.clone();
            self.history.change(document, None);
        }
        Ok(())
    }
}
