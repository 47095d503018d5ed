//! Copies bytes for the GPU, on all cores.

use std::num::NonZero;

use wgpu::{Buffer, Queue, WriteOnly};

use crate::parallel::*;

/// Only memory of a fixed size can be sent to another thread.
const BLOCK: usize = 1 << 15;
/// The fewest blocks that are worth waking another thread for.
const TASK: usize = 4;

/// Has each buffer filled with some parts, end to end, before the next submission runs.
pub(super) fn upload<'a>(queue: &Queue, contents: impl IntoIterator<Item = (&'a Buffer, &'a [&'a [u8]])>) {
    let open = |(buffer, parts): (_, &'a [&[u8]])| {
        let bytes = NonZero::new(parts.iter().map(|part| part.len() as u64).sum())?;
        Some((queue.write_buffer_with(buffer, 0, bytes)?, parts))
    };
    let (mut views, mut blocks) = (Vec::from_iter(contents.into_iter().filter_map(open)), Vec::new());
    for (view, parts) in &mut views {
        let ((whole, last), mut source) = (view.slice(..).into_chunks::<BLOCK>(), Source { parts, skipped: 0 });
        for block in whole {
            blocks.push((block, source));
            source = source.after(BLOCK);
        }
        source.copy_to(last);
    }
    blocks.into_par_iter().with_min_len(TASK).for_each(|(block, source)| source.copy_to(block.into()));
}

/// Some parts, from some way into the first.
#[derive(Clone, Copy)]
struct Source<'a> {
    parts: &'a [&'a [u8]],
    skipped: usize,
}

impl Source<'_> {
    fn after(mut self, bytes: usize) -> Self {
        self.skipped += bytes;
        while let [first, rest @ ..] = self.parts
            && first.len() <= self.skipped
        {
            self = Self { parts: rest, skipped: self.skipped - first.len() };
        }
        self
    }

    fn copy_to(mut self, mut target: WriteOnly<[u8]>) {
        while !target.is_empty() {
            let bytes = &self.parts[0][self.skipped..];
            let length = bytes.len().min(target.len());
            let (mut now, later) = target.split_at(length);
            now.copy_from_slice(&bytes[..length]);
            (self, target) = (self.after(length), later);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(256))]

        #[test]
        fn any_piece_of_the_parts_is_copied(
            parts in prop::collection::vec(prop::collection::vec(any::<u8>(), 0..9), 0..9),
            ends in [0..40_usize, 0..40],
        ) {
            let (all, parts) = (parts.concat(), Vec::from_iter(parts.iter().map(Vec::as_slice)));
            let [start, end] = [ends[0].min(ends[1]), ends[0].max(ends[1])].map(|end| end.min(all.len()));
            let mut copy = vec![0; end - start];
            Source { parts: &parts, skipped: 0 }.after(start).copy_to(WriteOnly::from_mut(&mut copy[..]));
            prop_assert_eq!(copy, &all[start..end]);
        }
    }
}
