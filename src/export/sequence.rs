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
        if export.resume {
            self.check_kinship(&present)?;
        } else if let Some(&frame) = present.range(self.schedule.frames.clone()).next().filter(|_| !export.force) {
            return Err(Error::usage(format!(
                "{} exists already: add --resume to write only the missing frames, or --force to replace them",
                self.pattern.path(frame).display()
            )));
        }
        let frames = self.schedule.frames.clone().filter(|frame| !(export.resume && present.contains(frame)));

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
            Error::Failure(cause) if self.pattern.path(self.schedule.frames.start).exists() => {
                Error::failure(format!("{cause}; the finished frames are kept, and --resume does the rest"))
            }
            other => other,
        })?;
        Ok(if export.resume { Vec::new() } else { self.clear_tail(&present) })
    }

    fn draft(&self, frame: u64, replace: bool) -> Result<Whole> {
        let still = self.studio.still(self.schedule.time(frame), self.recipe)?;
        let mut file = Whole::create(&self.pattern.path(frame), replace)?;
        (self.write)(&still, &mut file)?;
        Ok(file)
    }

    /// Refuses to go on with frames that this export would not have made.
    fn check_kinship(&self, present: &BTreeSet<u64>) -> Result<()> {
        let is_end = |frame: &&u64| [present.first(), present.last()].contains(&Some(*frame));
        // Where a format carries no recipe, the first and the last frame are made again and compared.
        for &frame in present.iter().filter(|frame| self.format.read.is_some() || is_end(frame)) {
            let path = self.pattern.path(frame);
            let is_ours = match self.format.read {
                Some(read) => read(&path) == Ok(Some(self.studio.carried(self.recipe, self.schedule.time(frame)))),
                None => fs::read(self.draft(frame, true)?.draft_path()).ok() == fs::read(&path).ok(),
            };
            if !is_ours {
                return Err(Error::usage(format!(
                    "{} came from another recipe, size, rate or device: use another folder, or --force to start again",
                    path.display()
                )));
            }
        }
        Ok(())
    }

    /// Deals with the frames that an earlier, longer export left beyond this one's end.
    fn clear_tail(&self, present: &BTreeSet<u64>) -> Vec<String> {
        let export = self.studio.export;
        let end = export.frames.as_ref().map_or(self.schedule.length, |frames| frames.end);
        let (mut removed, mut kept) = (0, Vec::new());
        for &frame in present.range(end..) {
            let path = self.pattern.path(frame);
            let carried = self.format.read.and_then(|read| read(&path).ok().flatten());
            let is_part = export.frames.is_some() || export.shard.is_some();
            if is_part && carried == Some(self.studio.carried(self.recipe, self.schedule.time(frame))) {
                continue;
            }
            // Only a whole export that was told to replace things may, and only what starcurve made.
            if export.force && !is_part && carried.is_some() && fs::remove_file(&path).is_ok() {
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
