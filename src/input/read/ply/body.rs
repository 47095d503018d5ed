//! The values after a PLY header.

use super::header::{Encoding, Scalar};
use crate::error::{Error, Result};
use crate::input::read::text::number;

/// Nothing is set aside for values before they are read, so a header may claim any number.
pub struct Body<'a> {
    pub rest: &'a [u8],
    pub encoding: Encoding,
}

impl Body<'_> {
    pub fn next(&mut self, scalar: Scalar) -> Result<f64> {
        if self.encoding == Encoding::Ascii {
            let rest = self.rest.trim_ascii_start();
            let word;
            (word, self.rest) = rest.split_at(rest.iter().position(u8::is_ascii_whitespace).unwrap_or(rest.len()));
            return if word.is_empty() { Err(cut_short()) } else { number(&String::from_utf8_lossy(word)) };
        }
        Ok(match scalar {
            Scalar::I8 => i8::from_le_bytes(self.bytes()?).into(),
            Scalar::U8 => u8::from_le_bytes(self.bytes()?).into(),
            Scalar::I16 => i16::from_le_bytes(self.bytes()?).into(),
            Scalar::U16 => u16::from_le_bytes(self.bytes()?).into(),
            Scalar::I32 => i32::from_le_bytes(self.bytes()?).into(),
            Scalar::U32 => u32::from_le_bytes(self.bytes()?).into(),
            Scalar::I64 => i64::from_le_bytes(self.bytes()?) as f64,
            Scalar::U64 => u64::from_le_bytes(self.bytes()?) as f64,
            Scalar::F32 => f32::from_le_bytes(self.bytes()?).into(),
            Scalar::F64 => f64::from_le_bytes(self.bytes()?),
        })
    }

    /// The next bytes, least significant first.
    fn bytes<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (&(mut bytes), rest) = self.rest.split_first_chunk().ok_or_else(cut_short)?;
        self.rest = rest;
        if self.encoding == Encoding::BigEndian {
            bytes.reverse();
        }
        Ok(bytes)
    }

    /// In text, a value too many or too few would shift all those after it.
    pub fn end_row(&self) -> Result<()> {
        let mut line = self.rest.iter().take_while(|&&byte| byte != b'\n');
        if self.encoding == Encoding::Ascii && !line.all(u8::is_ascii_whitespace) {
            return Err(Error::usage("its line has more or fewer values than the header lists"));
        }
        Ok(())
    }
}

fn cut_short() -> Error {
    Error::usage("the file ends here, short of what its header promises")
}
