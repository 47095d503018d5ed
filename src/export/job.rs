//! Checks an export from end to end, and then runs it.

use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::Path;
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
    /// The whole text of a file that has no frames.
    Page(String),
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
        let Self { export, format, options, size, is_still, .. } = &mut self;
        if player.background() == Background::Transparent && !format.transparent {
            let others = Format::those(|format| format.transparent && format.read.is_some() && !format.is_plotted);
            return Err(Error::usage(format!(".{} cannot be transparent; these can: {others}", format.extension)));
        }

        if let Writer::Page(write) = format.writer {
            return Ok(Job { work: JobWork::Page(write(&player, export)?), notes: player.notes(), destination: self });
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
        let Destination { export, target, format, options, size, .. } = self.destination;
        let write_file = |path: &Path, fill: &dyn Fn(u8, &mut AtomicFile) -> Result<()>| {
            drafts::clear_dead(folder_of(&follow_links(path)));
            let (usual, write) = (format.quality_with(&options), |quality| {
                let mut file = AtomicFile::create(path, export.force)?;
                fill(quality, &mut file).map(|()| file)
            });
            let file = match options.max_bytes {
                None => write(usual)?,
                Some(budget) => {
                    budget::best_within(budget, qualities(format, &options), usual, &smaller(format), write)?
                }
            };
            progress.check()?;
            file.finish()
        };
        let (player, schedule, mut recipe) = match (self.work, &target) {
            (JobWork::Frames(frames), _) => *frames,
            (JobWork::Page(text), Target::File(path)) => {
                return write_file(path, &|_, file| file.write(text.as_bytes())).map(|()| Vec::new());
            }
            (JobWork::Page(_), _) => unreachable!("a page's target is a file"),
        };
        let given = &player.recipe().clone();
        let context = &ExportContext::new(&export, options, player, size, progress)?;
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
                write_file(&path, &|quality, file| write(&context.still(schedule.time(0), recipe, quality)?, file))?;
            }
            (Target::File(path), Writer::Movie(write)) => {
                write_file(&path, &|quality, file| write(&movie(quality), file))?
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
