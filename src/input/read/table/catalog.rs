//! A star catalogue: a table with a right ascension and a declination.

use glam::{DVec3, Vec3};

use super::is_missing;
use super::layout::first_rows;
use super::rows::{Row, line_at, rows};
use crate::error::{Error, Result};
use crate::input::read::builder::MeshBuilder;
use crate::input::read::decimal::{self, Decimals};
use crate::input::read::text::quoted;
use crate::scene::MeshData;

/// Headings, with only their letters and digits, and without a unit in brackets.
const RA: &[&str] =
    &["ra", "raj2000", "raicrs", "radeg", "radegrees", "rah", "rahours", "rahms", "rightascension", "ra2000", "rad"];
const DEC: &[&str] = &[
    "dec",
    "de",
    "dej2000",
    "decj2000",
    "deicrs",
    "dedeg",
    "decdeg",
    "decdegrees",
    "dedms",
    "declination",
    "dec2000",
    "decd",
];
const DISTANCE: &[&str] = &["dist", "distance", "distpc", "distly", "distancepc", "distancely", "sydist"];
const PARALLAX: &[&str] = &["parallax", "plx", "plxvalue"];
const MAGNITUDE: &[&str] = &[
    "mag",
    "magnitude",
    "vmag",
    "magv",
    "apparentmagnitude",
    "appmag",
    "photgmeanmag",
    "gmag",
    "hpmag",
    "syvmag",
    "vismag",
    "visualmagnitude",
    "fluxv",
    "v",
];
const B_V: &[&str] = &["ci", "bv", "colorindex", "colourindex", "bvcolor", "bvcolour"];
const BP_RP: &[&str] = &["bprp"];

/// A star's colour at some values of B − V, a little richer than the eye would find it.
const COLORS: [(f64, [f32; 3]); 6] = [
    (-0.35, [130.0, 165.0, 255.0]),
    (0.0, [190.0, 210.0, 255.0]),
    (0.4, [255.0, 250.0, 248.0]),
    (0.8, [255.0, 228.0, 180.0]),
    (1.4, [255.0, 185.0, 115.0]),
    (2.0, [255.0, 140.0, 80.0]),
];
/// The star of this rank has the usual radius, unless there are few.
const USUAL_RANK: usize = 30;

struct StarRow {
    /// In the file's unit, and in degrees.
    ra: f64,
    dec: f64,
    /// These are NaN where they are not known.
    distance: f64,
    magnitude: f64,
    color_index: f64,
}

/// Nothing, if it is no catalogue.
pub(super) fn read(text: &str, joins: bool) -> Option<Result<MeshData>> {
    let mut headers =
        first_rows(text).filter_map(|(delimiter, row)| Some((delimiter, [column(&row, RA)?, column(&row, DEC)?], row)));
    let (delimiter, position, header) = headers.next()?;
    Some(read_under(text, delimiter, &header, position).and_then(|mut stars| {
        if joins {
            stars.join()?;
        }
        let mut mesh = MeshData { is_catalog: true, ..stars.finish()? };
        if column(&header, MAGNITUDE).is_none() && header.width() > 3 && !joins {
            mesh.notes.push("no column is headed `mag`, so all its stars are equally bright".into());
        }
        Ok(mesh)
    }))
}

fn read_under(text: &str, delimiter: u8, header: &Row, [ra, dec]: [usize; 2]) -> Result<MeshBuilder> {
    if column(header, &["ram"]).is_some() {
        return Err(Error::usage("its angles are split over several columns; put each in one, such as `05 55 10.3`"));
    }
    let [distance, parallax, magnitude, b_v, bp_rp] =
        [DISTANCE, PARALLAX, MAGNITUDE, B_V, BP_RP].map(|names| column(header, names));
    let (mut unit, mut entries, mut decimals) = (header.cells[ra].to_lowercase(), Vec::new(), Decimals::new(true));
    let (mut is_in_hours, locate) =
        (false, |error: Error, offset| error.at(format_args!("line {}", line_at(text, offset))));
    for row in rows(text, delimiter).filter(|row| row.offset > header.offset && row.cells != header.cells) {
        let cell = |column: Option<usize>| column.and_then(|column| row.cells.get(column)).unwrap_or("").trim();
        // VizieR has a row of units and a row of dashes under its header.
        let has_digits = [ra, dec].iter().any(|angle| cell(Some(*angle)).contains(char::is_numeric));
        if entries.is_empty() && !has_digits && !is_missing(cell(Some(ra))) {
            unit = format!("{unit} {}", cell(Some(ra)).to_lowercase());
            continue;
        }
        if row.width() > header.cells.len() || row.cells.len() <= ra.max(dec) {
            let (width, cells) = (header.cells.len(), row.cells.len());
            return Err(locate(
                Error::usage(format!("the table has {width} columns, but this row has {cells}")),
                row.offset,
            ));
        }
        is_in_hours |= cell(Some(ra)).contains([':', ' ', 'h']) && !cell(Some(ra)).contains(['°', 'd']);
        [Some(ra), Some(dec), magnitude].into_iter().for_each(|column| decimals.learn_from(cell(column)));
        let mut entry = || {
            row.check_is_no_total()?;
            let number = |column| if is_missing(cell(column)) { Ok(f64::NAN) } else { angle(cell(column)) };
            let distance = match distance.filter(|_| !is_missing(cell(distance))) {
                Some(_) => decimals.read(cell(distance), row.offset)?,
                None => Some(1000.0 / number(parallax)?).filter(|parsecs| parsecs.is_finite()).unwrap_or(f64::NAN),
            };
            let (ra, dec, color_index) = (
                number(Some(ra))?,
                number(Some(dec))?,
                if b_v.is_some() { number(b_v)? } else { 0.8 * number(bp_rp)? },
            );
            if dec.abs() > 90.0 {
                return Err(Error::usage(format!("the declination {dec} is not from −90 to 90 degrees")));
            }
            Ok(StarRow { ra, dec, distance, magnitude: number(magnitude)?, color_index })
        };
        entries.push(entry().map_err(|error| locate(error, row.offset))?);
    }
    if let Some((error, offset)) = decimals.doubt() {
        return Err(locate(error, offset));
    }
    let is_gaia = column(header, &["photgmeanmag", "bprp", "sourceid"]).is_some();
    if unit.contains("rad)") || unit.contains("rad]") {
        return Err(Error::usage("`ra` is in radians; give it in degrees or in hours"));
    }
    let is_in_hours = match () {
        _ if is_in_hours || names_hours(&unit) => true,
        _ if unit.contains("deg") || unit.contains('°') || unit.ends_with("_d") || is_gaia => false,
        _ => guess_hours(&entries)?,
    };
    stars(&entries, if is_in_hours { 15.0 } else { 1.0 })
}

fn names_hours(unit: &str) -> bool {
    let mut words = unit.split(|c: char| !c.is_alphabetic()).map(|word| word.trim_start_matches("ra"));
    words.any(|word| ["h", "hh", "hr", "hrs", "hms", "hhmmss"].contains(&word) || word.contains("hour"))
}

/// Stars that reach far in declination and yet keep below 24 are counted in hours.
fn guess_hours(entries: &[StarRow]) -> Result<bool> {
    let range =
        |part: fn(&StarRow) -> f64| [f64::min, f64::max].map(|pick| entries.iter().map(part).fold(f64::NAN, pick));
    let ([first, last], [south, north]) = (range(|entry| entry.ra), range(|entry| entry.dec));
    match () {
        _ if entries.len() < 2 || last > 24.0 || first < 0.0 => Ok(false),
        _ if north - south > 2.5 * (last - first) => Ok(true),
        _ => Err(Error::usage("`ra` could be in hours or in degrees; head its column `ra (h)` or `ra (deg)`")),
    }
}

fn stars(entries: &[StarRow], degrees_in_ra: f64) -> Result<MeshBuilder> {
    let sorted = |part: fn(&StarRow) -> f64| {
        let mut values: Vec<_> =
            entries.iter().filter(|entry| entry.distance != 0.0).map(part).filter(|it| it.is_finite()).collect();
        values.sort_by(f64::total_cmp);
        values
    };
    let (distances, magnitudes) = (sorted(|entry| entry.distance), sorted(|entry| entry.magnitude));
    let far = distances.get(distances.len() * 9 / 10).copied().filter(|far| *far > 0.0).unwrap_or(1.0);
    let usual = magnitudes.get(USUAL_RANK.min(magnitudes.len() / 2)).copied().unwrap_or(0.0);
    let faintest = magnitudes.last().copied().unwrap_or(2.0);

    let mut builder = MeshBuilder::default();
    for StarRow { ra, dec, distance, magnitude, color_index } in entries {
        // North is up. From inside, east is then on the left, and right ascension grows to the east.
        let ((sin_ra, cos_ra), (sin_dec, cos_dec)) =
            ((ra * degrees_in_ra).to_radians().sin_cos(), dec.to_radians().sin_cos());
        let direction = DVec3::new(-cos_dec * sin_ra, sin_dec, cos_dec * cos_ra);
        // The Sun has no direction.
        let distance = if *distance == 0.0 {
            f64::NAN
        } else if *distance > 0.0 {
            *distance
        } else {
            far
        };
        builder.vertex(direction * distance, Some(color(*color_index)))?;
        let flux = 10_f64.powf(0.4 * (usual - if magnitude.is_nan() { faintest } else { *magnitude })).min(200.0);
        let size = flux.powf(0.2).max(0.3);
        builder.size(size as f32);
        builder.light((2.0 * flux / (size * size)) as f32);
    }
    Ok(builder)
}

fn color(index: f64) -> Vec3 {
    let index = if index.is_nan() { 0.4 } else { index };
    let next = COLORS.partition_point(|(known, _)| *known < index).clamp(1, COLORS.len() - 1);
    let [(start, from), (end, to)] = [COLORS[next - 1], COLORS[next]];
    Vec3::from(from).lerp(to.into(), ((index - start) / (end - start)).clamp(0.0, 1.0) as f32)
}

/// A plain number, or one with minutes and seconds such as `-08 12 06`, `5:14:32` or `5h14m32s`.
fn angle(cell: &str) -> Result<f64> {
    let parts = cell.split(|c: char| c.is_whitespace() || ":hdms°'\"′″ʰᵐˢ".contains(c)).filter(|part| !part.is_empty());
    let parts: Option<Vec<_>> = parts.map(decimal::parse).collect();
    let parts = parts.filter(|parts| (1..=3).contains(&parts.len()));
    let parts = parts.ok_or_else(|| Error::usage(format!("{} is not a number or an angle", quoted(cell))))?;
    Ok(parts.iter().rfold(0.0, |finer, part| part.abs() + finer / 60.0).copysign(parts[0]))
}

fn column(header: &Row, names: &[&str]) -> Option<usize> {
    let plain = |heading: &str| -> String {
        let name = heading.split(['(', '[']).next().unwrap_or_default();
        name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
    };
    names.iter().find_map(|name| header.cells().position(|heading| plain(heading) == *name))
}
