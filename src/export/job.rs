//! Checks an export from end to end, and then runs it.

use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::atomic::{AtomicFile, folder_of, follow_links};
use super::budget;
use super::context::{ExportContext, Movie};
use super::destination::Destination;
use super::drafts;
use super::format::{Format, Writer};
use super::request::Export;
use super::schedule::Schedule;
use super::sequence::Sequence;
use super::target::Target;
use crate::error::{Error, Result};
use crate::parameter::Background;
use crate::parameter::shared::Projection;
use crate::player::Player;
use crate::progress::Progress;
use crate::recipe::{Codec, ExportOptions, Recipe, Size};

/// An export that has been checked, and has written nothing yet.
pub struct Job {
    destination: Destination,
    work: JobWork,
    notes: Vec<String>,
}

enum JobWork {
    /// With the recipe that the files carry.
    Frames(Box<(Player, Schedule, Recipe)>),
    /// A file that has no frames, and its whole text.
    Page(PathBuf, String),
}

impl Export {
    /// Works out what to write, and finds what would go wrong before any time is spent on it.
    ///
    /// # Errors
    /// If the options do not fit the format or each other, a file is in the way, ffmpeg is needed and cannot do the
    /// job, or an animated value leaves its range in some frame.
    pub fn plan(&self, player: Player) -> Result<Job> {
        self.destination(player.recipe())?.plan(player)
    }
}

impl Destination {
    /// The rest of [`Export::plan`].
    pub fn plan(mut self, mut player: Player) -> Result<Job> {
        let Self { export, target, format, options, size, is_still } = &mut self;
        if player.background() == Background::Transparent && !format.transparent {
            let others = Format::those(|format| format.transparent && format.read.is_some() && !format.is_plotted);
            return Err(Error::usage(format!(".{} cannot be transparent; these can: {others}", format.extension)));
        }

        if let (Writer::Page(write), Target::File(path)) = (format.writer, target) {
            let work = JobWork::Page(path.clone(), write(&player, export)?);
            return Ok(Job { work, notes: player.notes(), destination: self });
        }

        // What suits a pen is worked out again on reopening, so it is not stored.
        let (mut recipe, mut notes) = (player.carried_recipe(), Vec::new());
        if format.is_plotted {
            (player, notes) = player.for_a_pen()?;
        }
        notes.splice(..0, player.notes());

        if options.default_size.is_some() {
            *size = all_round(*size, player.projection())?;
            options.default_size = Some(*size);
        } else if player.projection() == Projection::Equirectangular
            && size.width() != 2 * size.height()
            && !format.is_plotted
        {
            let width = size.width();
            notes.push(format!(
                "viewers expect a panorama to be twice as wide as it is high, as in {width}x{}",
                width / 2
            ));
        }

        let given = player.recipe();
        recipe.size = Some(*size);
        let schedule = if *is_still {
            Schedule::still(export.time.or(given.time).unwrap_or(0.0))
        } else {
            let chosen = given.chosen_fps();
            options.default_fps = chosen.is_none().then_some(format.fps);
            let mut fps = chosen.unwrap_or(format.fps);
            if let Some(fastest) = format.fastest.filter(|fastest| fps.per_second() > fastest.per_second()) {
                notes.push(format!("using {fastest} frames a second, the most that .{} can play", format.extension));
                fps = fastest;
            }
            recipe.fps = Some(fps);
            let clip = Schedule::moving(export, options, &player, fps)?;
            recipe.time = options.frames.map(|(first, _)| clip.time(first));
            clip
        };
        player.check_times(schedule.frames.clone().map(|frame| schedule.time(frame)))?;

        notes.extend(schedule.note(options.seconds.is_some(), &player));
        Ok(Job { destination: self, work: JobWork::Frames((player, schedule, recipe).into()), notes })
    }

    /// Has `fill` write a file at some quality: the usual one, or the best that fits the budget.
    fn write_file(
        &self,
        path: &Path,
        progress: &Progress,
        fill: &dyn Fn(u8, &mut AtomicFile) -> Result<()>,
    ) -> Result<()> {
        let Self { export, format, options, .. } = self;
        drafts::clear_dead(folder_of(&follow_links(path)));
        let (usual, write) = (format.quality_with(options), |quality| {
            let mut file = AtomicFile::create(path, export.force)?;
            fill(quality, &mut file).map(|()| file)
        });
        let file = match options.max_bytes {
            None => write(usual)?,
            Some(budget) => budget::best_within(budget, qualities(format, options), usual, &smaller(format), write)?,
        };
        progress.check()?;
        file.finish()
    }
}

impl Job {
    /// What the user should know before it starts.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The file or the folder that it writes.
    pub fn destination(&self) -> Option<&Path> {
        match &self.destination.target {
            Target::Pipe => None,
            Target::File(path) => Some(path),
            Target::Sequence(pattern) => Some(&pattern.folder),
        }
    }

    /// Writes the files, and returns any further notes.
    ///
    /// # Errors
    /// If a file is in the way or cannot be written, or the export is cancelled. Finished frames stay.
    pub fn run(self, progress: &Progress) -> Result<Vec<String>> {
        let Self { destination, work, .. } = self;
        let (player, schedule, mut recipe) = match work {
            JobWork::Frames(frames) => *frames,
            JobWork::Page(path, text) => {
                destination.write_file(&path, progress, &|_, file| file.write(text.as_bytes()))?;
                return Ok(Vec::new());
            }
        };
        let Destination { ref export, ref target, format, options, size, .. } = destination;
        let given = &player.recipe().clone();
        let context = &ExportContext::new(export, options, player, size, progress)?;
        recipe.options = context.options;
        let (recipe, schedule) = (&recipe, &schedule);
        let (quality, movie) = (format.quality_with(&options), |quality| {
            progress.expect(schedule.count());
            Movie { context, schedule, recipe: recipe.to_toml(), quality }
        });
        match (target, format.writer) {
            (Target::Sequence(pattern), Writer::Still(write)) => {
                Sequence {
                    context,
                    pattern,
                    format,
                    write,
                    schedule,
                    recipe,
                    given,
                    old_frames_match: OnceLock::new(),
                }
                .run()?;
            }
            (Target::File(path), Writer::Still(write)) => {
                destination.write_file(path, progress, &|quality, file| {
                    write(&context.still(schedule.time(0), recipe, quality)?, file)
                })?;
            }
            (Target::File(path), Writer::Movie(write)) => {
                destination.write_file(path, progress, &|quality, file| write(&movie(quality), file))?
            }
            _ => {
                let failed =
                    |error: io::Error| Error::failure(format!("standard output stopped taking frames: {error}"));
                let mut pipe = io::stdout().lock();
                movie(quality).each_raw(|bytes| pipe.write_all(bytes).map_err(failed))?;
                pipe.flush().map_err(failed)?;
            }
        }
        Ok(Vec::new())
    }
}

/// Those that a file may have within a budget.
fn qualities(format: &Format, options: &ExportOptions) -> RangeInclusive<u8> {
    match format.quality {
        Some(_) if options.codec != Some(Codec::Hap) => 0..=options.quality.unwrap_or(100),
        only => only.unwrap_or(100)..=only.unwrap_or(100),
    }
}

/// What makes a format's files smaller.
fn smaller(format: &Format) -> String {
    let is_movie = |format: &Format| matches!(format.writer, Writer::Movie(_));
    let lossy = Format::those(|other| is_movie(other) == is_movie(format) && other.quality.is_some());
    let length = if is_movie(format) { ", the option `fps` or its length" } else { "" };
    let other = if format.quality.is_none() { format!(", or write one of {lossy}") } else { String::new() };
    format!("reduce the option `size`{length}{other}")
}

/// The size for a picture that is all round, in place of a format's usual one. Paper keeps its own.
fn all_round(usual: Size, projection: Projection) -> Result<Size> {
    // It shows far more than a flat picture, so it needs more pixels.
    let (height, side) = if usual.height() >= 1080 { (1920, 2048) } else { (usual.height(), usual.width()) };
    match projection {
        Projection::Equirectangular if usual.dpi().is_none() => Size::new(2 * height, height),
        Projection::Fisheye if usual.dpi().is_none() => Size::new(side, side),
        _ => Ok(usual),
    }
}
