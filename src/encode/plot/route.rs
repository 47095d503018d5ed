//! Joins figures into long lines, in an order that keeps the pen's travel short.

use std::collections::HashMap;

use glam::{IVec2, Vec2};
use rstar::RTree;
use rstar::primitives::GeomWithData;

use super::ink::Ink;
use super::simplify::simplified;
use super::trace::Figure;
use crate::error::Result;
use crate::progress::Progress;

type PenPath = Vec<Vec2>;

/// The lines of each of some pens, from figures that each have the number of a pen.
pub(super) fn plan(
    figures: impl Iterator<Item = (Figure, u8)>,
    pens: usize,
    width: f32,
    progress: &Progress,
) -> Result<Vec<Vec<PenPath>>> {
    let mut chains: Vec<(Figure, u8)> = Vec::new();
    for (figure, pen) in figures {
        match chains.last_mut() {
            Some((last, last_pen)) if *last_pen == pen && figure.continues(last) => {
                last.points.extend(&figure.points[1..])
            }
            _ => chains.push((figure, pen)),
        }
    }
    // Where there is no room for all, the nearer is drawn.
    chains.sort_by(|a, b| a.0.z.total_cmp(&b.0.z));

    let (mut ink, mut lines) = (Ink::new(width), vec![Vec::new(); pens]);
    for (Figure { points, is_dot, .. }, pen) in chains {
        progress.check()?;
        match is_dot {
            true => lines[usize::from(pen)].extend(ink.dot(points[0]).then_some(points)),
            false => lines[usize::from(pen)].extend(ink.line(&points)),
        }
    }
    lines.into_iter().map(|lines| order(join(lines).iter().map(|line| simplified(line)).collect(), progress)).collect()
}

/// Ends are the same if they agree to a thousandth of a millimetre.
fn place(point: Vec2) -> IVec2 {
    (point * 1000.0).round().as_ivec2()
}

fn ends(line: &PenPath) -> [Vec2; 2] {
    [line[0], line[line.len() - 1]]
}

/// Walks from line to line wherever their ends meet.
fn join(mut lines: Vec<PenPath>) -> Vec<PenPath> {
    let mut meeting: HashMap<IVec2, Vec<usize>> = HashMap::new();
    for (index, line) in lines.iter().enumerate().rev() {
        ends(line).into_iter().for_each(|end| meeting.entry(place(end)).or_default().push(index));
    }
    // A walk has to end where an odd number of lines meet, so the fewest walks start there too.
    let all = lines.iter().flat_map(ends);
    let (odd, even): (Vec<_>, Vec<_>) = all.partition(|&end| meeting[&place(end)].len() % 2 == 1);

    let mut walks = Vec::new();
    for start in odd.into_iter().chain(even) {
        let mut walk = vec![start];
        while let Some(index) = meeting.get_mut(&place(walk[walk.len() - 1])).and_then(Vec::pop) {
            let mut line = std::mem::take(&mut lines[index]);
            if line.first().is_some_and(|&first| place(first) != place(walk[walk.len() - 1])) {
                line.reverse();
            }
            walk.extend(line.into_iter().skip(1));
        }
        walks.extend((walk.len() > 1).then_some(walk));
    }
    walks
}

/// Always goes on to the nearest end of a line that is left.
fn order(mut lines: Vec<PenPath>, progress: &Progress) -> Result<Vec<PenPath>> {
    let entries = lines.iter().enumerate().flat_map(|(index, line)| {
        ends(line)
            .into_iter()
            .zip([false, true])
            .map(move |(end, is_last)| GeomWithData::new(end.to_array(), (index, is_last)))
    });
    let (mut tree, mut ordered, mut pen) = (RTree::bulk_load(entries.collect()), Vec::new(), Vec2::ZERO);
    while let Some(GeomWithData { data: (index, is_last), .. }) = tree.pop_nearest_neighbor(pen.to_array()) {
        progress.check()?;
        let mut line = std::mem::take(&mut lines[index]);
        if is_last {
            line.reverse();
        }
        if let Some(&last) = line.last() {
            pen = last;
            ordered.push(line);
        }
    }
    Ok(ordered)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ordering_can_be_cancelled() {
        let (lines, progress) = (vec![vec![Vec2::ZERO, Vec2::ONE]], Progress::default());
        assert_eq!(order(lines.clone(), &progress), Ok(lines.clone()));
        progress.cancel();
        assert!(order(lines, &progress).is_err());
    }
}
