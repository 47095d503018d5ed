//! Identifies a file by what is in it, whatever its name.

use std::{fmt, io};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ContentHash(blake3::Hash);

impl ContentHash {
    pub fn of(bytes: &[u8]) -> Self {
        Self(blake3::hash(bytes))
    }

    pub fn of_stream(stream: impl io::Read) -> io::Result<Self> {
        Ok(Self(blake3::Hasher::new().update_reader(stream)?.finalize()))
    }
}

impl fmt::Display for ContentHash {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "blake3:{}", self.0)
    }
}
