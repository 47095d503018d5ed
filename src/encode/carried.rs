//! Finds the recipe that a file carries.

use std::io::{BufRead, Read, Seek};
use std::path::Path;

use quick_xml::escape::unescape;

use crate::error::{Error, Result};
use crate::limits;

/// The name under which a file's metadata holds its recipe.
pub(crate) const KEY: &str = "starcurve";
/// The label of a GIF's comment, and the number of the application segment that holds the recipe in a JPEG.
pub(crate) const GIF_COMMENT: u8 = 0xfe;
pub(crate) const JPEG_SEGMENT: u8 = 15;
/// The bytes before a WebP's first chunk.
pub(crate) const RIFF: usize = 12;

/// Nothing, unless the path's extension is that of a format which is read here.
pub(crate) fn in_file(path: &Path, file: impl BufRead + Seek) -> Option<Result<Option<String>>> {
    Some(match path.extension()?.to_ascii_lowercase().to_str()? {
        "png" | "apng" => in_png(file),
        "gif" => in_gif(file),
        "jpg" | "jpeg" => in_jpeg(file),
        "webp" => in_webp(file),
        "svg" | "html" | "htm" => in_markup(file),
        _ => return None,
    })
}

pub(crate) fn in_png(file: impl BufRead + Seek) -> Result<Option<String>> {
    let reader = png::Decoder::new(file).read_info().map_err(damaged)?;
    let Some(mut chunk) = reader.info().utf8_text.iter().find(|chunk| chunk.keyword == KEY).cloned() else {
        return Ok(None);
    };
    chunk.decompress_text_with_limit(limits::RECIPE_BYTES).and_then(|()| chunk.get_text()).map(Some).map_err(damaged)
}

/// Our comment comes before the first frame.
fn in_gif(file: impl Read) -> Result<Option<String>> {
    let mut start = Vec::new();
    file.take(2 * limits::RECIPE_BYTES as u64).read_to_end(&mut start).map_err(damaged)?;
    let label = format!("{KEY}\n");
    let is_ours = |bytes: &[u8]| bytes[..2] == [b'!', GIF_COMMENT] && bytes[3..] == *label.as_bytes();
    let Some(found) = start.windows(3 + label.len()).position(is_ours) else { return Ok(None) };

    // It is in blocks that each begin with their length.
    let (mut rest, mut text) = (&start[found + 2..], Vec::new());
    while let [length @ 1..=255, tail @ ..] = rest {
        let (block, tail) =
            tail.split_at_checked(usize::from(*length)).ok_or_else(|| damaged("the file is cut short"))?;
        text.extend_from_slice(block);
        rest = tail;
    }
    String::from_utf8(text.into_iter().skip(label.len()).collect()).map(Some).map_err(damaged)
}

fn in_jpeg(file: impl Read) -> Result<Option<String>> {
    let (mut start, mut recipe) = (Vec::new(), Vec::new());
    file.take(2 * limits::RECIPE_BYTES as u64).read_to_end(&mut start).map_err(damaged)?;
    let mut rest = start.strip_prefix(b"\xff\xd8").ok_or_else(|| damaged("it is not a JPEG"))?;
    // Each application segment is its marker, its length and its data.
    while let [0xff, marker @ 0xe0..=0xef, high, low, tail @ ..] = rest {
        let length = usize::from(u16::from_be_bytes([*high, *low])).saturating_sub(2);
        let (data, tail) = tail.split_at_checked(length).ok_or_else(|| damaged("the file is cut short"))?;
        let part = data.strip_prefix(KEY.as_bytes()).and_then(|part| part.strip_prefix(b"\0"));
        recipe.extend(part.filter(|_| *marker == 0xe0 + JPEG_SEGMENT).unwrap_or_default());
        rest = tail;
    }
    (!recipe.is_empty()).then(|| String::from_utf8(recipe).map_err(damaged)).transpose()
}

fn in_webp(mut file: impl Read + Seek) -> Result<Option<String>> {
    let (mut riff, mut header) = ([0; RIFF], [[0; 4]; 2]);
    file.read_exact(&mut riff).ok().filter(|()| riff.ends_with(b"WEBP")).ok_or_else(|| damaged("it is not a WebP"))?;
    while file.read_exact(header.as_flattened_mut()).is_ok() {
        let length = u64::from(u32::from_le_bytes(header[1]));
        if header[0] == *b"XMP " {
            let packet = std::io::read_to_string(file.take(length.min(6 * limits::RECIPE_BYTES as u64)));
            return after(&format!("<{KEY}:recipe>"), &packet.map_err(damaged)?);
        }
        file.seek_relative(length.next_multiple_of(2) as i64).map_err(damaged)?;
    }
    Ok(None)
}

/// In an SVG or a web page.
fn in_markup(file: impl Read) -> Result<Option<String>> {
    let mut start = Vec::new();
    file.take(limits::RECIPE_BYTES as u64).read_to_end(&mut start).map_err(damaged)?;
    let start = String::from_utf8_lossy(&start);
    // An editor may have put other attributes first, and a drawing's own element may have that name too.
    let recipe = after(&format!(r#"id="{KEY}">"#), &start)?;
    Ok(recipe.filter(|text| !text.trim().is_empty()))
}

/// The text between a tag and the next.
fn after(tag: &str, markup: &str) -> Result<Option<String>> {
    let found = markup.split_once(tag).and_then(|(_, rest)| rest.split_once('<'));
    found.map(|(text, _)| unescape(text).map(Into::into).map_err(damaged)).transpose()
}

/// The error for a file that should be of some format and is not.
pub(crate) fn damaged(error: impl std::fmt::Display) -> Error {
    Error::usage(format!("cannot read its recipe: {error}"))
}

/// The error for a file that is of its format, and has no recipe.
pub(crate) fn missing() -> Error {
    Error::usage("it holds no recipe: it is not starcurve's, or another program has saved it since")
}
