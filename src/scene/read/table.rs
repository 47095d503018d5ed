//! Points in a table, as a spreadsheet or a script saves it.

use std::cmp::Reverse;

use csv::StringRecord;
use glam::{DVec3, Vec3};

use super::decimal::{self, Decimals};
use super::draft::Draft;
use super::quoted;
use crate::error::{Error, Result};
use crate::scene::mesh::Mesh;

/// In order of trust: commas also turn up inside numbers, and spaces anywhere. Trying each makes a `sep=;` row just
/// one more title.
const DELIMITERS: [u8; 5] = *b"\t;|, ";
/// How far down the header may be.
const TITLE_ROWS: usize = 100;
const NAMES: [&str; 5] = ["x", "y", "z", "size", "color"];

pub fn read(text: &str) -> Result<Mesh> {
    let locate = |error: Error, offset| error.at(format_args!("line {}", line_at(text, offset)));
    let Some(layout) = Layout::headed(text).or_else(|| Layout::bare(text)) else {
        return match text.trim() {
            "" => Draft::default().finish(),
            _ => Err(Error::usage("no row names the columns `x` and `y`; add one such as `x,y,z`, and save as UTF-8")),
        };
    };
    let decimals = Decimals::new(layout.delimiter != b';');
    let mut table = Table { layout: &layout, decimals, draft: Draft::default(), sizes: Vec::new() };
    for row in rows(text, layout.delimiter).skip_while(|row| row.offset < layout.start) {
        table.row(&row).map_err(|error| locate(error, row.offset))?;
    }
    if let Some((error, offset)) = table.decimals.doubt() {
        return Err(locate(error, offset));
    }
    Ok(Mesh { sizes: table.sizes, ..table.draft.finish()? })
}

/// A row that has something in it.
struct Row {
    cells: StringRecord,
    /// In bytes from the start of the text.
    offset: usize,
}

impl Row {
    fn cells(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(str::trim)
    }

    /// The number of cells, up to the last that is filled.
    fn width(&self) -> usize {
        self.cells.len() - self.cells.iter().rev().take_while(|cell| cell.trim().is_empty()).count()
    }
}

fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let reader =
        csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    // Reading valid text from memory into rows of any width cannot fail.
    let rows = reader.into_records().map_while(Result::ok).map(move |mut cells| {
        let offset = cells.position().map_or(0, |position| position.byte() as usize);
        if delimiter == b' ' {
            cells = cells.iter().filter(|cell| !matches!(*cell, "" | "#")).collect();
        }
        Row { cells, offset }
    });
    rows.filter(|row| row.width() > 0)
}

/// The line of the row at an offset. `csv` places a row before the line ends that lead up to it.
fn line_at(text: &str, offset: usize) -> usize {
    let before = &text[..text.len() - text[offset..].trim_start_matches(['\r', '\n']).len()];
    1 + before.matches('\n').count().max(before.matches('\r').count())
}

/// Where the values are.
struct Layout {
    delimiter: u8,
    /// The offset of the header, or of the first row if there is none.
    start: usize,
    /// The column of each of [`NAMES`].
    columns: [Option<usize>; 5],
    width: usize,
    header: Option<StringRecord>,
}

impl Layout {
    /// From the row that names the most columns, since a title may mention `x` and `y` too.
    fn headed(text: &str) -> Option<Self> {
        let layouts = DELIMITERS.into_iter().flat_map(|delimiter| {
            rows(text, delimiter).take(TITLE_ROWS).map(move |row| {
                let columns = NAMES.map(|name| row.cells().position(|cell| column_name(cell) == name));
                Self { delimiter, start: row.offset, columns, width: row.cells.len(), header: Some(row.cells) }
            })
        });
        layouts
            .filter(|layout| matches!(layout.columns, [Some(_), Some(_), ..]))
            .min_by_key(|layout| (layout.delimiter == b' ', Reverse(layout.columns.iter().flatten().count())))
    }

    /// From a first row of two or three numbers. Of more, it could not be told which are the coordinates.
    fn bare(text: &str) -> Option<Self> {
        DELIMITERS.into_iter().find_map(|delimiter| {
            let row =
                rows(text, delimiter).find(|row| !["#", "sep="].iter().any(|note| row.cells[0].starts_with(note)))?;
            let width = row.width();
            let columns = [Some(0), Some(1), (width == 3).then_some(2), None, None];
            (matches!(width, 2 | 3) && row.cells().take(width).all(|cell| decimal::parse(cell).is_some()))
                .then_some(Self { delimiter, start: row.offset, columns, width, header: None })
        })
    }
}

/// A heading without its unit, as in `X (mm)`, or the comment sign that NumPy and CloudCompare put first.
fn column_name(heading: &str) -> String {
    let name = heading.split_once(['(', '[']).map_or(heading, |(name, _)| name);
    name.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase().replace("colour", "color")
}

struct Table<'a> {
    layout: &'a Layout,
    decimals: Decimals,
    draft: Draft,
    sizes: Vec<f32>,
}

impl Table<'_> {
    fn row(&mut self, row: &Row) -> Result<()> {
        let Layout { columns, width, header, .. } = self.layout;
        // It comes again where files were joined.
        if header.as_ref() == Some(&row.cells) {
            let twice = |name: &&str| row.cells().filter(|cell| column_name(cell) == *name).count() > 1;
            let twice = NAMES.into_iter().find(twice);
            return twice.map_or(Ok(()), |name| Err(Error::usage(format!("two columns are `{name}`; rename one"))));
        }
        if row.width() > *width || columns[..3].iter().flatten().any(|&column| column >= row.cells.len()) {
            let cells = row.cells.len();
            let hint = if cells > *width {
                "put quotes round any value with a separator in it"
            } else {
                "complete it or delete it"
            };
            return Err(Error::usage(format!("the table has {width} columns, but this row has {cells}; {hint}")));
        }
        if ["total", "subtotal", "grand total"].iter().any(|label| row.cells[0].trim().eq_ignore_ascii_case(label)) {
            return Err(Error::usage("this looks like a row of totals; delete it, or rename it if it is a point"));
        }
        let [x, y, z, size, color] = columns.map(|column| column.and_then(|i| row.cells.get(i)).unwrap_or("").trim());
        let mut number = |name, cell: &str, default| match default {
            Some(default) if cell.is_empty() => Ok(default),
            _ => self.decimals.read(cell, row.offset).map_err(|error| error.at(format_args!("column {name}"))),
        };
        let position = DVec3::new(number("x", x, None)?, number("y", y, None)?, number("z", z, Some(0.0))?);
        if columns[3].is_some() {
            match number("size", size, Some(1.0))? as f32 {
                factor @ 0.0..=f32::MAX => self.sizes.push(factor),
                _ => return Err(Error::usage(format!("the size {} is negative or too large", quoted(size)))),
            }
        }
        self.draft.vertex(position, (!color.is_empty()).then(|| css(color)).transpose()?)
    }
}

fn css(cell: &str) -> Result<Vec3> {
    // The parser takes hex digits without `#`, and so would make a colour of a measurement such as 255.
    let measurement = cell.len() != 6 && decimal::parse(cell).is_some();
    match csscolorparser::parse(cell) {
        Ok(color) if !measurement => Ok(Vec3::new(color.r, color.g, color.b).clamp(Vec3::ZERO, Vec3::ONE)),
        _ => {
            Err(Error::usage(format!("{} is not a colour; write it as in CSS, like `gold` or `#ffd700`", quoted(cell))))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_dialect_gives_the_same_points() {
        for text in [
            "x,y,z\n1.5,2,3\n-4,5,0",
            "Z\tname\tY (m)\tX\r3\ta, b\t2\t1,5\r\r\t\t5\t-4\r",
            "sep=;\r\nx, y and z of stars\r\nx;y;z;\r\n1,5;2;3;\r\n;;;\r\n-4;5;0;\r\n",
            "x,y,z\n\"1,5\",2,3\nx,y,z\n-4,5,0\n",
            "# x y z\n 1.5  2 3\n-4    5 0\n",
            "1.5, 2, 3\n-4, 5, 0\n",
            "sep=;\n1,5;2;3\n-4;5;0\n",
        ] {
            let points = vec![DVec3::new(1.5, 2.0, 3.0), DVec3::new(-4.0, 5.0, 0.0)];
            assert_eq!(read(text), Ok(Mesh { vertices: points, ..Mesh::default() }), "{text:?}");
        }
    }

    #[test]
    fn sizes_and_colours_may_be_left_out() {
        let mesh = read("x,y,Size,Colour\n0,0,2.5,gold\n1,1,,\"rgb(1, 2, 3)\"\n2,2,0,\n").unwrap();
        assert_eq!(mesh.vertices[2], DVec3::new(2.0, 2.0, 0.0));
        assert_eq!(mesh.sizes, [2.5, 1.0, 0.0]);
        assert_eq!(mesh.colors, [[255, 215, 0], [1, 2, 3], [255; 3]]);
    }

    #[test]
    fn faults_name_their_line_and_value() {
        for (text, message) in [
            ("x,y\r\n\r\n1,2\r\n\r\n3,NaN", "line 5: column y: `NaN` is not a finite number"),
            ("x,y\n,2", "line 2: column x: the cell is empty"),
            ("x,y\n0.5,1\n\"1,250\",2", "line 3: `1,250` is ambiguous; write 1250 for thousands, or 1,2500 for"),
            ("x;y\n1.250,5;2", "line 2: column x: `1.250,5` is not a plain number; save it without thousands"),
            ("x,y\n1,5,2,5", "line 2: the table has 2 columns, but this row has 4"),
            ("x,y,z\n1,2", "line 2: the table has 3 columns, but this row has 2"),
            ("x,y,size\n1,2,-1", "line 2: the size `-1` is negative"),
            ("x,y,color\n1,2,255", "line 2: `255` is not a colour"),
            ("name,x,y\na,1,2\nTotal,1,2", "line 3: this looks like a row of totals"),
            ("x,y,X\n1,2,3", "line 1: two columns are `x`"),
            ("lon,lat\n1,2", "no row names the columns"),
            ("1,2,3,4", "no row names the columns"),
            ("x,y\n", "there are no points"),
        ] {
            let error = read(text).unwrap_err().to_string();
            assert!(error.starts_with(message), "{text:?}: {error}");
        }
    }
}
