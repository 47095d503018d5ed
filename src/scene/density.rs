//! How closely a mesh's points lie, and which of a cloud's lie far from the rest.

use glam::DVec3;

use super::point::bounds;

/// The points of a large shape that are looked at.
const SAMPLES: usize = 1 << 17;
/// The most cells along each side of the grid in which they are counted.
const CELLS: usize = 64;
/// The fewest points to a cell, on average. With fewer, two corners that happen to line up would look like a crowd.
const IN_CELL: usize = 16;
/// An outlier is this many times as far from the middle as seven eighths of the points are. No bell curve of a
/// billion points reaches that.
const FAR: f64 = 4.0;
/// Outliers are left out only if one is so many times as far that the rest would be a spot.
pub(super) const VERY_FAR: f64 = 16.0;

/// How much of the picture a shape's marks cover around a typical point, in the shape's own coordinates.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Density {
    /// The other points in a unit of area, each counted by the square of its size.
    pub points: f64,
    /// The length of the edges in a unit of area.
    pub edges: f64,
}

impl Density {
    /// It is taken along the axis from which the points look thinnest, so a flat patch is measured face on.
    pub fn of(points: &[DVec3], sizes: &[f32], edge_per_point: f64) -> Self {
        let samples = sample(points);
        let [low, high] = bounds(samples.iter().copied()).unwrap_or_default();
        let cells = (samples.len() / IN_CELL).isqrt().clamp(1, CELLS);
        let side = (high - low).max_element() / cells as f64;
        let neighbours = [[0, 1], [1, 2], [2, 0]].map(|axes| {
            let cell = |point: &DVec3| axes.map(|axis| (((point[axis] - low[axis]) / side) as usize).min(cells - 1));
            let mut counts = vec![[0_u32; CELLS]; CELLS];
            samples.iter().map(cell).for_each(|[column, row]| counts[row][column] += 1);
            // A heap of points in a few cells, such as a scan's holes at 0,0,0, must not darken all the rest.
            let mut counts: Vec<_> = counts.into_iter().flatten().filter(|count| *count > 0).map(f64::from).collect();
            counts.sort_unstable_by(f64::total_cmp);
            let most = counts.get(counts.len().saturating_sub(1) * 15 / 16).copied().unwrap_or(0.0);
            let mut left = counts.iter().map(|count| count.min(most)).sum::<f64>() / 2.0;
            let median = counts.iter().find(|count| {
                left -= count.min(most);
                left < 0.0
            });
            median.map_or(0.0, |count| count - 1.0)
        });
        let fewest = neighbours.into_iter().fold(f64::MAX, f64::min);
        let per_area = fewest * (points.len() as f64 / samples.len() as f64) / (side * side);
        let per_area = if per_area.is_finite() { per_area } else { 0.0 };
        let squares: f64 = sizes.iter().map(|size| f64::from(*size).powi(2)).sum();
        let size = if sizes.is_empty() { 1.0 } else { squares / sizes.len() as f64 };
        Self { points: per_area * size, edges: per_area * edge_per_point }
    }
}

/// A catalogue puts a star of unknown distance very far off, and a scan has stray echoes. Fitted whole, either would
/// be one spot.
pub(super) fn without_outliers(points: &[DVec3]) -> Vec<DVec3> {
    let (middle, bulk) = bulk_of(points);
    // A path, such as a spiral, gets far in small steps, and is all one shape.
    let leaps = |[before, point]: [&DVec3; 2]| {
        let farther = before.distance(middle).max(point.distance(middle));
        farther > VERY_FAR * bulk && before.distance(*point) > farther / 2.0
    };
    let has_outliers = bulk > 0.0 && points.array_windows().map(<[_; 2]>::each_ref).any(leaps);
    points.iter().copied().filter(|point| !has_outliers || point.distance(middle) <= FAR * bulk).collect()
}

/// The median of some finite points, and the distance from it within which seven eighths of them lie.
pub(super) fn bulk_of(points: &[DVec3]) -> (DVec3, f64) {
    let samples = sample(points);
    let middle = DVec3::from([0, 1, 2].map(|axis| quantile(samples.iter().map(|point| point[axis]).collect(), 0.5)));
    (middle, quantile(samples.iter().map(|point| point.distance(middle)).collect(), 0.875))
}

/// Picked at steps of the golden ratio, which no order in a file keeps in step with.
fn sample(points: &[DVec3]) -> Vec<DVec3> {
    let pick = |index| points[((index as f64 * 0.618_033_988_749_895).fract() * points.len() as f64) as usize];
    // A few more than the samples would be picked twice, and be their own neighbours.
    if points.len() <= 3 * SAMPLES { points.to_vec() } else { (0..SAMPLES).map(pick).collect() }
}

/// The least value that this share of the others do not pass, or 0 if there is none.
pub(super) fn quantile(mut values: Vec<f64>, share: f64) -> f64 {
    let Some(last) = values.len().checked_sub(1) else { return 0.0 };
    *values.select_nth_unstable_by((last as f64 * share).ceil() as usize, f64::total_cmp).1
}
