//! What other threads tell the desk.

use std::sync::mpsc::{Receiver, Sender, channel};

use crate::error::Error;
use crate::window::painter::Delivery;
use crate::window::rebuild::Build;

pub(super) enum News {
    Painted(Box<Delivery>),
    PresetSaved,
    /// A model, a table or a song.
    InputSaved,
    /// Why the song cannot be heard.
    Silence(Error),
    Build(Build),
}

/// Sends news, and wakes a window that sleeps.
#[derive(Clone)]
pub(super) struct Post {
    sender: Sender<News>,
    wake: fn(),
}

impl Post {
    pub fn new(wake: fn()) -> (Self, Receiver<News>) {
        let (sender, receiver) = channel();
        (Self { sender, wake }, receiver)
    }

    /// A function for another thread, which posts what it is given.
    pub fn carrier<T>(&self, wrap: fn(T) -> News) -> impl Fn(T) + Send + use<T> {
        let Self { sender, wake } = self.clone();
        move |value| {
            if sender.send(wrap(value)).is_ok() {
                wake();
            }
        }
    }
}
