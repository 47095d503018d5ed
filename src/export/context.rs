//! What a format's writer draws with.

use std::any::Any;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::mpsc::sync_channel;
use std::thread;

use super::request::Export;
use super::schedule::Schedule;
use crate::error::Result;
use crate::frame::Frame;
use crate::parameter::Background;
use crate::parameter::shared::Projection;
use crate::player::Player;
use crate::progress::Progress;
use crate::recipe::{ExportOptions, Recipe, Size};
use crate::render::{Device, Pixel, Renderer};
use crate::sync::lock;

/// The most pixels in all the frames that are being encoded at once. A larger frame comes in strips.
const IN_FLIGHT: usize = 40_000_000;

/// One player and one renderer, which use every core, shared by threads that each encode a frame.
pub(super) struct ExportContext<'a> {
    pub export: &'a Export,
    /// Those of `export`, over those that the recipe stored.
    pub options: ExportOptions,
    pub size: Size,
    pub progress: &'a Progress,
    player: Mutex<Player>,
    renderer: Mutex<Renderer>,
    /// Lists of pixels that are done with. New ones would have to be cleared, by the system and then again.
    spare: Mutex<Vec<Box<dyn Any + Send>>>,
}

/// One picture to write.
pub(super) struct Still<'a> {
    pub context: &'a ExportContext<'a>,
    pub frame: Frame,
    /// What the file carries, in TOML.
    pub recipe: String,
    pub quality: u8,
}

/// An animation to write.
pub(super) struct Movie<'a> {
    pub context: &'a ExportContext<'a>,
    pub schedule: &'a Schedule,
    /// What the file carries, in TOML.
    pub recipe: String,
    pub quality: u8,
}

impl<'a> ExportContext<'a> {
    pub fn new(
        export: &'a Export,
        options: ExportOptions,
        mut player: Player,
        size: Size,
        progress: &'a Progress,
    ) -> Result<Self> {
        let mut renderer = Renderer::on(export.device)?;
        let device =
            if export.device == Device::Auto { renderer.settle(&player.frame(0.0)?, size) } else { export.device };
        let options = ExportOptions { is_from_gpu: device == Device::Gpu, ..options };
        Ok(Self {
            export,
            options,
            size,
            progress,
            player: player.into(),
            renderer: renderer.into(),
            spare: Mutex::default(),
        })
    }

    pub fn background(&self) -> Background {
        lock(&self.player).background()
    }

    pub fn is_ink(&self) -> bool {
        lock(&self.player).is_ink()
    }

    /// Its size, if the picture is equirectangular.
    pub fn sphere(&self) -> Option<Size> {
        (lock(&self.player).projection() == Projection::Equirectangular).then_some(self.size)
    }

    pub fn sound(&self) -> Option<PathBuf> {
        lock(&self.player).sound().map(|(path, _)| path.to_owned())
    }

    fn frame(&self, time: f64) -> Result<Frame> {
        self.progress.check()?;
        lock(&self.player).frame(time)
    }

    pub fn still(&'a self, time: f64, recipe: &Recipe, quality: u8) -> Result<Still<'a>> {
        let mut recipe = recipe.clone();
        recipe.time = Some(time);
        Ok(Still { context: self, frame: self.frame(time)?, recipe: recipe.to_toml(), quality })
    }

    /// Makes something of a frame's pixels, which may be taken.
    fn render<P: Pixel, T>(&self, frame: &Frame, make: impl FnOnce(&mut Vec<P>) -> Result<T>) -> Result<T> {
        let spare = lock(&self.spare).pop().and_then(|pixels| pixels.downcast::<Vec<P>>().ok());
        let mut pixels = spare.unwrap_or_else(|| Box::new(bytemuck::zeroed_vec(self.size.pixels())));
        lock(&self.renderer).render(frame, self.size, &mut pixels)?;
        let made = make(&mut pixels);
        if !pixels.is_empty() {
            lock(&self.spare).push(pixels);
        }
        made
    }

    /// Makes something of each frame on all cores, and takes the results in order.
    ///
    /// Each thread waits until its result is taken, so memory stays flat however slow the taker is.
    pub fn pipeline<T: Send>(
        &self,
        frames: impl Iterator<Item = u64> + Clone + Send,
        make: impl Fn(u64) -> Result<T> + Sync,
        mut take: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        // Two more than the cores, to fill the time that the others spend waiting for the disk.
        let threads = (rayon::current_num_threads() + 2).min(IN_FLIGHT / self.size.pixels()).max(1);
        thread::scope(|scope| {
            let start = |first| {
                let ((sender, receiver), make) = (sync_channel(0), &make);
                let share = frames.clone().skip(first).step_by(threads);
                scope.spawn(move || share.map(make).try_for_each(|made| sender.send(made)).is_ok());
                receiver
            };
            let receivers: Vec<_> = (0..threads).map(start).collect();
            receivers.iter().cycle().map_while(|receiver| receiver.recv().ok()).try_for_each(|made| take(made?))
        })
    }
}

impl Still<'_> {
    /// Hands over the picture in strips of whole rows from the top.
    pub fn strips<P: Pixel>(&self, mut take: impl FnMut(&[P]) -> Result<()>) -> Result<()> {
        let ExportContext { size, progress, renderer, .. } = self.context;
        if size.pixels() * 4 <= IN_FLIGHT {
            return self.context.render(&self.frame, |pixels| take(pixels));
        }
        progress.expect(size.height().into());
        lock(renderer).render_strips(&self.frame, *size, |strip| {
            progress.check()?;
            progress.advance(strip.len() as u64 / u64::from(size.width()));
            take(strip)
        })
    }
}

impl Movie<'_> {
    /// Draws and encodes the frames on all cores, and takes the results in order.
    pub fn each<P: Pixel, T: Send>(
        &self,
        encode: impl Fn(&mut Vec<P>) -> Result<T> + Sync,
        mut take: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        let Self { context, schedule, .. } = self;
        let make = |frame| context.render(&context.frame(schedule.time(frame))?, &encode);
        context.pipeline(schedule.frames.clone(), make, |made| take(made).inspect(|()| context.progress.advance(1)))
    }

    /// The same for frames that need no encoding, as their bytes of RGBA.
    pub fn each_raw(&self, mut take: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
        self.each(|pixels: &mut Vec<[u8; 4]>| Ok(std::mem::take(pixels)), |pixels| take(pixels.as_flattened()))
    }
}
