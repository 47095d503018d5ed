//! Checks an export from end to end, and then runs it.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use super::format::{Format, Writer};
use super::schedule::Schedule;
use super::sequence::Sequence;
use super::studio::{Movie, Studio};
use super::target::Target;
use super::{Export, Progress, Whole};
use crate::error::{Error, Result};
use crate::limits;
use crate::player::Player;
use crate::recipe::{Background, Recipe, Size};

/// An export that has been checked, and has written nothing yet.
pub struct Job {
    export: Export,
    player: Player,
    target: Target,
    format: &'static Format,
    size: Size,
    schedule: Schedule,
    /// What the files carry.
    recipe: Recipe,
    notes: Vec<String>,
}

impl Export {
    /// Works out what to write, and finds what would go wrong before any time is spent on it.
    ///
    /// # Errors
    /// If the options do not fit the format or each other, or an animated value leaves its range in some frame.
    pub fn plan(&self, mut player: Player) -> Result<Job> {
        let given = &player.recipe().clone();
        let (target, format) = Target::of(self, self.name.as_deref().unwrap_or(&given.sketch))?;
        let is_still = match (&target, format.writer) {
            (Target::File(_), Writer::Still(_)) => true,
            (Target::Pipe, _) => self.time.is_some(),
            _ => false,
        };
        self.check_against(&target, is_still)?;
        format.check_options(self)?;
        if player.background() == Background::Transparent && !format.transparent {
            let others = Format::those(|format| format.transparent && format.read.is_some() && !format.is_plotted);
            return Err(Error::usage(format!(".{} cannot be transparent; these can: {others}", format.extension)));
        }
        let size = given.size.map_or_else(|| format.size.parse(), Ok)?;
        (format.check)(self, size)?;
        let is_whole = matches!((&target, format.writer), (Target::Pipe, _) | (_, Writer::Movie(_)));
        if is_whole && size.pixels() > limits::MOVING_PIXELS {
            return Err(Error::usage(format!(
                "a frame of an animation may have {} pixels at most; write numbered frames",
                limits::MOVING_PIXELS
            )));
        }

        let mut notes = player.notes();
        if let Some(style) = player.style_for_a_pen().filter(|_| format.is_plotted) {
            player = player.revised(&given.clone().with("style", style))?;
            notes.push(format!("using style={style}, which suits a pen; name a style to have another"));
        }
        let mut recipe = player.whole_recipe();
        recipe.size = Some(size);
        let schedule = if is_still {
            Schedule::still(self.time.or(given.time).unwrap_or(0.0))
        } else {
            let mut fps = given.fps.unwrap_or(format.fps);
            if let Some(fastest) = format.fastest.filter(|fastest| fps.per_second() > fastest.per_second()) {
                notes.push(format!("using {fastest} frames a second, the most that .{} can play", format.extension));
                fps = fastest;
            }
            recipe.fps = Some(fps);
            Schedule::moving(self, &player, fps)?
        };
        player.check_times(schedule.frames.clone().map(|frame| schedule.time(frame)))?;

        notes.extend(schedule.note(self, &player));
        Ok(Job { export: self.clone(), player, target, format, size, schedule, recipe, notes })
    }

    fn check_against(&self, target: &Target, is_still: bool) -> Result<()> {
        let is_sequence = matches!(target, Target::Sequence(_));
        let mistakes = [
            (
                self.time.is_some() && !is_still,
                "--time is for one frame, such as -o still.png; to start an animation later, use --frames A..B",
            ),
            (
                is_still && (self.seconds.is_some() || self.frames.is_some() || self.shard.is_some()),
                "--seconds, --frames and --shard are for many frames: use -o FOLDER/, a pattern such as %04d.png, or a video",
            ),
            (self.resume && !is_sequence, "--resume is for numbered frames"),
            (
                self.shard.is_some() && matches!(target, Target::File(_)),
                "--shard is for numbered frames; join them afterwards",
            ),
            (self.deep && matches!(target, Target::Pipe), "raw frames have 8 bits in each channel"),
            (
                matches!(target, Target::Pipe) && io::stdout().is_terminal(),
                "raw frames are not for a terminal: pipe them to a program or a file",
            ),
        ];
        mistakes.into_iter().find(|(is_made, _)| *is_made).map_or(Ok(()), |(_, message)| Err(Error::usage(message)))
    }
}

impl Job {
    /// What the user should know before it starts.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The file or the folder that it writes.
    pub fn destination(&self) -> Option<&Path> {
        match &self.target {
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
        let Self { export, player, target, format, size, schedule, recipe, .. } = self;
        let studio = &Studio::new(&export, player, size, progress)?;
        let movie = || {
            progress.expect(schedule.count());
            Movie { studio, schedule: &schedule, recipe: recipe.to_toml() }
        };
        match (target, format.writer) {
            (Target::Sequence(pattern), Writer::Still(write)) => {
                return Sequence { studio, pattern, format, write, schedule: &schedule, recipe: &recipe }.run();
            }
            (Target::File(path), writer) => {
                let mut file = Whole::create(&path, export.force)?;
                match writer {
                    Writer::Still(write) => write(&studio.still(schedule.time(0), &recipe)?, &mut file)?,
                    Writer::Movie(write) => write(&movie(), &mut file)?,
                }
                progress.check()?;
                file.finish()?;
            }
            _ => {
                let failed =
                    |error: io::Error| Error::failure(format!("standard output stopped taking frames: {error}"));
                let mut pipe = io::stdout().lock();
                movie().each(Ok, |pixels: Vec<[u8; 4]>| pipe.write_all(pixels.as_flattened()).map_err(failed))?;
                pipe.flush().map_err(failed)?;
            }
        }
        Ok(Vec::new())
    }
}
