//! What other threads tell the editor.

use std::sync::mpsc::{Receiver, Sender, channel};

use crate::error::Error;
use crate::window::rebuild::Build;
use crate::window::render_thread::Response;

pub(super) enum Event {
    Rendered(Box<Response>),
    PresetSaved,
    /// A model, a table or a song.
    InputSaved,
    /// Why the song cannot be heard.
    Silence(Error),
    Build(Build),
}

/// Sends events, and wakes a window that sleeps.
#[derive(Clone)]
pub(super) struct EventSender {
    sender: Sender<Event>,
    wake: fn(),
}

impl EventSender {
    pub fn new(wake: fn()) -> (Self, Receiver<Event>) {
        let (sender, receiver) = channel();
        (Self { sender, wake }, receiver)
    }

    /// A function for another thread, which posts what it is given.
    pub fn callback<T>(&self, wrap: fn(T) -> Event) -> impl Fn(T) + Send + use<T> {
        let Self { sender, wake } = self.clone();
        move |value| {
            if sender.send(wrap(value)).is_ok() {
                wake();
            }
        }
    }
}
