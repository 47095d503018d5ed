//! Numbered frames, and what to do about those that are there already.

use std::collections::{BTreeSet, HashSet};
use std::fs;

use super::Whole;
use super::format::Format;
use super::schedule::Schedule;
use super::studio::{Still, Studio};
use super::target::Pattern;
use super::whole::{draft_prefix, prefix_of_draft};
use crate::error::{Error, Result};
use crate::recipe::Recipe;

pub(super) struct Sequence<'a> {
    pub studio: &'a Studio<'a>,
    pub pattern: Pattern,
    pub format: &'static Format,
    pub write: fn(&Still, &mut Whole) -> Result<()>,
    pub schedule: &'a Schedule,
    pub recipe: &'a Recipe,
}

impl Sequence<'_> {
    pub fn run(&self) -> Result<Vec<String>> {
        let Studio { export, progress, .. } = self.studio;
        let names: Vec<_> =
            fs::read_dir(&self.pattern.folder).into_iter().flatten().flatten().map(|entry| entry.file_name()).collect();
        let present: BTreeSet<_> = names.iter().filter_map(|name| self.pattern.frame(name.to_str()?)).collect();
        let (kept, others) = if export.resume { self.sort_out(&present)? } else { (BTreeSet::new(), present) };
        match (export.force, export.resume, others.first(), others.range(self.schedule.frames.clone()).next()) {
            (false, true, Some(&frame), _) => {
                return Err(Error::usage(format!(
                    "{} came from another recipe, size, rate or device: use another folder, or add --force to replace \
                     such frames",
                    self.pattern.path(frame).display()
                )));
            }
            (false, false, _, Some(&frame)) => {
                return Err(Error::usage(format!(
                    "{} exists already: add --resume to write only the missing frames, or --force to replace them",
                    self.pattern.path(frame).display()
                )));
            }
            _ => {}
        }
        let frames = self.schedule.frames.clone().filter(|frame| !kept.contains(frame));

        // A run that was killed leaves its drafts. Those of other frames may be another shard's, still at work.
        if names.iter().any(|name| prefix_of_draft(name).is_some()) {
            let ours: HashSet<_> =
                self.schedule.frames.clone().map(|frame| draft_prefix(&self.pattern.path(frame))).collect();
            for name in names.iter().filter(|name| prefix_of_draft(name).is_some_and(|prefix| ours.contains(prefix))) {
                fs::remove_file(self.pattern.folder.join(name)).ok();
            }
        }

        progress.expect(frames.clone().count() as u64);
        let write = |frame| self.draft(frame, export.force)?.finish().inspect(|()| progress.advance(1));
        self.studio.pipeline(frames, write, Ok).map_err(|error| match error {
            Error::Failure(cause) if progress.share() > 0.0 || !kept.is_empty() => {
                Error::failure(format!("{cause}; the finished frames are kept, and adding --resume does the rest"))
            }
            other => other,
        })?;
        Ok(self.clear_tail(&others))
    }

    fn draft(&self, frame: u64, replace: bool) -> Result<Whole> {
        let still = self.studio.still(self.schedule.time(frame), self.recipe)?;
        let mut file = Whole::create(&self.pattern.path(frame), replace)?;
        (self.write)(&still, &mut file)?;
        Ok(file)
    }

    /// The frames that this export would have made, and the others.
    fn sort_out(&self, present: &BTreeSet<u64>) -> Result<(BTreeSet<u64>, BTreeSet<u64>)> {
        if self.format.read.is_some() {
            return Ok(present.iter().partition(|&&frame| self.is_ours(frame)));
        }
        // Where a format carries no recipe, the first and the last frame are made again and compared.
        for &frame in present.first().into_iter().chain(present.last()) {
            if fs::read(self.draft(frame, true)?.draft_path()).ok() != fs::read(self.pattern.path(frame)).ok() {
                return Ok((BTreeSet::new(), present.clone()));
            }
        }
        Ok((present.clone(), BTreeSet::new()))
    }

    fn carried_by(&self, frame: u64) -> Option<String> {
        self.format.read?(&self.pattern.path(frame)).ok()?
    }

    fn is_ours(&self, frame: u64) -> bool {
        self.carried_by(frame) == Some(self.studio.carried(self.recipe, self.schedule.time(frame)))
    }

    /// Deals with the frames that an earlier, longer export left beyond this one's end.
    fn clear_tail(&self, others: &BTreeSet<u64>) -> Vec<String> {
        let export = self.studio.export;
        let is_part = export.frames.is_some() || export.shard.is_some();
        let end = export.frames.as_ref().map_or(self.schedule.length, |frames| frames.end);
        // Only a sequence's frames carry a rate. A still whose name happens to fit the pattern has none.
        let is_a_frame = |frame| self.carried_by(frame).and_then(|text| Recipe::from_toml(&text).ok()?.fps).is_some();
        let (mut removed, mut kept) = (0, Vec::new());
        for &frame in others.range(end..).filter(|&&frame| !(is_part && self.is_ours(frame))) {
            let (path, follows_on) = (self.pattern.path(frame), frame == end + removed);
            if export.force && !is_part && follows_on && is_a_frame(frame) && fs::remove_file(&path).is_ok() {
                removed += 1;
            } else {
                kept.push(path);
            }
        }
        let removed =
            (removed > 0).then(|| format!("removed {removed} frames that an earlier export left past this one's end"));
        let kept = kept.first().map(|first| {
            format!(
                "{} older files follow this export's last frame, from {}; they were kept",
                kept.len(),
                first.display()
            )
        });
        removed.into_iter().chain(kept).collect()
    }
}
