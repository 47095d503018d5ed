//! Numbered frames, and what to do about those that are there already.
//!
//! A sequence is one recipe's, whole. An export that would leave it mixed is refused, and none deletes a frame.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::sync::OnceLock;

use super::atomic::{AtomicFile, drafts_in};
use super::context::{ExportContext, Still};
use super::drafts::{self, DraftFolder};
use super::format::Format;
use super::format::opened;
use super::pattern::Pattern;
use super::png;
use super::schedule::Schedule;
use super::target::check_is_no_input;
use crate::encode::carried;
use crate::error::{Error, Result};
use crate::recipe::Recipe;

const OTHER: &str = "another recipe, size, rate, option or device";
/// The file in which a running export tells the others what it is writing.
const CLAIM: &str = "claim";

pub(super) struct Sequence<'a> {
    pub context: &'a ExportContext<'a>,
    pub pattern: &'a Pattern,
    pub format: &'static Format,
    pub write: fn(&Still, &mut AtomicFile) -> Result<()>,
    pub schedule: &'a Schedule,
    /// What the frames carry.
    pub recipe: &'a Recipe,
    /// The same, with the real paths of its files.
    pub given: &'a Recipe,
    pub old_frames_match: OnceLock<bool>,
}

/// What has a frame's name.
#[derive(Clone, Copy, PartialEq)]
enum Found {
    Ours,
    /// The start of what this export would write.
    CutShort,
    Foreign,
}

impl Sequence<'_> {
    pub fn run(&self) -> Result<()> {
        let ExportContext { export, progress, .. } = self.context;
        let _claim = self.claim()?;
        let (inside, outside): (Vec<_>, Vec<_>) =
            self.pattern.present().into_iter().partition(|frame| self.schedule.frames.contains(frame));
        inside.iter().try_for_each(|&frame| check_is_no_input(&self.pattern.path(frame), self.given))?;
        if let Some(&frame) = inside.first().filter(|_| !export.force && !export.resume) {
            return Err(self.pattern.taken(frame));
        }
        self.check_neighbours(&outside)?;
        let kept = if export.resume { self.finished(&inside)? } else { BTreeSet::new() };

        let frames = self.schedule.frames.clone().filter(|frame| !kept.contains(frame));
        progress.expect(frames.clone().count() as u64);
        let write = |frame| {
            let replace = export.force || inside.binary_search(&frame).is_ok();
            match self.draft(frame, replace).and_then(AtomicFile::finish) {
                // Another run of the same export got there first.
                Err(Error::Usage(_)) if export.resume && self.examine(frame)? == Found::Ours => {}
                written => written?,
            }
            progress.advance(1);
            Ok(())
        };
        self.context.pipeline(frames, write, Ok).map_err(|error| match error {
            Error::Failure(cause) if progress.share() > 0.0 || !kept.is_empty() => Error::failure(format!(
                "{cause}; the finished frames are kept, and adding the option `resume` does the rest"
            )),
            other => other,
        })
    }

    /// Exports that start together find no frames to compare. Each says what it writes and only then looks at the
    /// others, so of two that differ, at least one sees that.
    fn claim(&self) -> Result<DraftFolder> {
        let (claim, heading) = (drafts_in(&self.pattern.folder)?, format!("{:?}\n", self.pattern.name(0)));
        let (draft, text) = (claim.path().join("draft"), heading.clone() + &self.recipe.to_toml());
        fs::write(&draft, text).and_then(|()| fs::rename(&draft, claim.path().join(CLAIM))).map_err(|error| {
            Error::failure(format!("cannot write in the folder {}: {error}", self.pattern.folder.display()))
        })?;
        let claims = drafts::clear_dead(&self.pattern.folder).into_iter();
        let texts = claims.filter_map(|folder| fs::read_to_string(folder.join(CLAIM)).ok());
        let mut recipes = texts.filter_map(|text| Recipe::from_toml(text.strip_prefix(&heading)?).ok());
        match recipes.all(|recipe| self.recipe.draws_like(&recipe)) {
            true => Ok(claim),
            false => Err(Error::usage(format!(
                "an export of {OTHER} is writing these frames in {}: use another folder",
                self.pattern.folder.display()
            ))),
        }
    }

    /// Refuses if any of the frames that this export leaves alone is not its own.
    fn check_neighbours(&self, frames: &[u64]) -> Result<()> {
        let mut foreign = Vec::new();
        for (place, &frame) in frames.iter().enumerate() {
            let is_end = place == 0 || place + 1 == frames.len();
            let is_foreign = match self.carries_our_recipe(frame) {
                Some(is_ours) => !is_ours,
                // It takes drawing a frame to tell. Once one is foreign, the others need not be drawn.
                None if !foreign.is_empty() => true,
                None => (is_end || self.format.read.is_some()) && self.compare(frame)? == Found::Foreign,
            };
            foreign.extend(is_foreign.then(|| self.pattern.path(frame)));
        }
        let which = match &foreign[..] {
            [] => return Ok(()),
            [only] => only.display().to_string(),
            [first, .., last] => format!("{} files, from {} to {},", foreign.len(), first.display(), last.display()),
        };
        Err(Error::usage(format!(
            "{which} came from {OTHER}, and would be left among this export's frames: use another folder, or remove \
             the old frames first"
        )))
    }

    /// Those of some frames that need not be written again.
    fn finished(&self, frames: &[u64]) -> Result<BTreeSet<u64>> {
        let mut finished = BTreeSet::new();
        for &frame in frames {
            self.context.progress.check()?;
            match self.examine(frame)? {
                Found::Ours => drop(finished.insert(frame)),
                Found::Foreign if !self.context.export.force => {
                    return Err(Error::usage(format!(
                        "{} came from {OTHER}: use another folder, or add the option `force` to replace such frames",
                        self.pattern.path(frame).display()
                    )));
                }
                Found::Foreign | Found::CutShort => {}
            }
        }
        Ok(finished)
    }

    fn examine(&self, frame: u64) -> Result<Found> {
        match self.carries_our_recipe(frame) {
            Some(true) if (self.format.is_complete)(&self.pattern.path(frame)) => Ok(Found::Ours),
            Some(true) => Ok(Found::CutShort),
            Some(false) => Ok(Found::Foreign),
            None => self.compare(frame),
        }
    }

    /// Nothing, if no recipe can be read from it.
    fn carries_our_recipe(&self, frame: u64) -> Option<bool> {
        let recipe = Recipe::from_toml(&self.format.read?(&self.pattern.path(frame)).ok()??).ok()?;
        let is_on_time = recipe.time.is_some_and(|time| (time - self.schedule.time(frame)).abs() < 1e-6);
        // A frame with no record is of format 1, and may show a fault that has been fixed since.
        let looks_right =
            || recipe.record.is_some() || *self.old_frames_match.get_or_init(|| self.last_old_frame_matches());
        Some(is_on_time && self.recipe.draws_like(&recipe) && looks_right())
    }

    /// Whether the last whole PNG of format 1 shows what this export would. Any change of motion shows most in that.
    fn last_old_frame_matches(&self) -> bool {
        let is_old = |path: &Path| {
            let text = opened(path).and_then(carried::in_png).ok().flatten();
            text.is_some_and(|text| Recipe::from_toml(&text).is_ok_and(|recipe| recipe.record.is_none()))
        };
        let mut old = self.pattern.present().into_iter().rev().filter(|&frame| is_old(&self.pattern.path(frame)));
        let pair = old.find_map(|frame| {
            Some((png::levels(&self.pattern.path(frame))?, png::levels(&self.draft(frame, true).ok()?.draft_path())?))
        });
        pair.is_some_and(|(old, new)| old.len() == new.len() && old.iter().zip(new).all(|(a, b)| a.abs_diff(b) <= 2))
    }

    /// Draws a frame again, to see whether that is what the file holds.
    fn compare(&self, frame: u64) -> Result<Found> {
        let Ok(found) = fs::read(self.pattern.path(frame)) else { return Ok(Found::Foreign) };
        let draft = self.draft(frame, true)?;
        Ok(match fs::read(draft.draft_path()).map_err(draft.failed())?.strip_prefix(&found[..]) {
            Some([]) => Found::Ours,
            Some(_) => Found::CutShort,
            None => Found::Foreign,
        })
    }

    fn draft(&self, frame: u64, replace: bool) -> Result<AtomicFile> {
        let mut file = AtomicFile::create(&self.pattern.path(frame), replace)?;
        (self.write)(
            &self.context.still(
                self.schedule.time(frame),
                self.recipe,
                self.format.quality_with(&self.context.options),
            )?,
            &mut file,
        )?;
        Ok(file)
    }
}
