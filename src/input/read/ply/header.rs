//! A PLY header, as programs really write it: with any names, 64-bit numbers, and remarks that lack `comment`.

use crate::error::{Error, Result};
use crate::input::read::text::{quoted, text};

pub struct Header {
    pub encoding: Encoding,
    pub elements: Vec<Element>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Encoding {
    Ascii,
    LittleEndian,
    BigEndian,
}

/// A table of so many rows. Its name and those of its properties are in small letters.
pub struct Element {
    pub name: String,
    pub count: usize,
    pub properties: Vec<Property>,
}

pub struct Property {
    pub name: String,
    /// The type of its value or, for a list, of its length.
    pub first: Scalar,
    /// The type of a list's items.
    pub item: Option<Scalar>,
}

#[derive(Clone, Copy)]
pub enum Scalar {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
}

impl Header {
    /// The header, and the bytes that follow it.
    pub fn split_from(bytes: &[u8]) -> Result<(Self, &[u8])> {
        let (mut encoding, mut elements, mut length) = (None, Vec::<Element>::new(), 0);
        for (line, number) in bytes.split_inclusive(|&byte| byte == b'\n').zip(1_usize..) {
            length += line.len();
            let line = text(line);
            let wrong = || Error::usage(format!("line {number}: {} is wrong in a PLY header", quoted(line.trim())));
            match line.to_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
                ["end_header"] => {
                    let missing = || Error::usage("the header needs a line such as `format ascii 1.0`");
                    return Ok((Self { encoding: encoding.ok_or_else(missing)?, elements }, &bytes[length..]));
                }
                ["format", "ascii", ..] => encoding = Some(Encoding::Ascii),
                ["format", "binary_little_endian", ..] => encoding = Some(Encoding::LittleEndian),
                ["format", "binary_big_endian", ..] => encoding = Some(Encoding::BigEndian),
                ["element", name, count] => {
                    let count = count.parse().map_err(|_| wrong())?;
                    elements.push(Element { name: name.into(), count, properties: Vec::new() });
                }
                ["property", ref words @ ..] => {
                    let (element, property) = elements.last_mut().zip(Property::parse(words)).ok_or_else(wrong)?;
                    element.properties.push(property);
                }
                ["format" | "element", ..] => return Err(wrong()),
                _ => {}
            }
        }
        Err(Error::usage("there is no `end_header`: the file is cut short, or is not PLY"))
    }
}

impl Element {
    /// The column of a property.
    pub fn find(&self, name: &str) -> Option<usize> {
        self.properties.iter().position(|property| property.name == name)
    }
}

impl Property {
    fn parse(words: &[&str]) -> Option<Self> {
        let (first, item, name) = match *words {
            ["list", length, item, ref name @ ..] => (length, Some(Scalar::parse(item)?), name),
            [scalar, ref name @ ..] => (scalar, None, name),
            [] => return None,
        };
        Some(Self { name: name.join(" "), first: Scalar::parse(first)?, item })
    }
}

impl Scalar {
    fn parse(word: &str) -> Option<Self> {
        Some(match word {
            "char" | "int8" => Self::I8,
            "uchar" | "uint8" => Self::U8,
            "short" | "int16" => Self::I16,
            "ushort" | "uint16" => Self::U16,
            "int" | "int32" => Self::I32,
            "uint" | "uint32" => Self::U32,
            "int64" => Self::I64,
            "uint64" => Self::U64,
            "float" | "float32" => Self::F32,
            "double" | "float64" => Self::F64,
            _ => return None,
        })
    }
}
