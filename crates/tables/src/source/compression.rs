//! Expands gzip and zstd, up to a limit.

use std::fmt;
use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Reader;

/// Compressed input may expand to this many times its size, beyond an allowance for small files.
const MAX_EXPANSION: u64 = 250;
const EXPANSION_ALLOWANCE: u64 = 32 << 20;

pub(crate) fn expansion_limit(compressed_bytes: u64) -> u64 {
    EXPANSION_ALLOWANCE + MAX_EXPANSION * compressed_bytes
}

pub(crate) fn too_expansive() -> io::Error {
    io::Error::other(format!(
        "it expands past the limit of {MAX_EXPANSION} times its compressed size; if that is intended, unpack it first"
    ))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Compression {
    Gzip,
    Zstd,
}

impl fmt::Display for Compression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Gzip { "gzip" } else { "zstd" })
    }
}

impl Compression {
    pub(super) fn of(first_bytes: &[u8]) -> Option<Self> {
        match first_bytes {
            [0x1f, 0x8b, ..] => Some(Self::Gzip),
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Self::Zstd),
            _ => None,
        }
    }

    pub(super) fn expand(self, compressed: Reader) -> io::Result<Reader> {
        let consumed = Arc::new(AtomicU64::new(0));
        let counted = CountingReader { compressed, consumed: consumed.clone() };
        let expanded: Reader = match self {
            Self::Gzip => Box::new(flate2::read::MultiGzDecoder::new(counted)),
            Self::Zstd => Box::new(zstd::Decoder::new(counted)?),
        };
        Ok(Box::new(LimitedReader { expanded, produced: 0, consumed }))
    }
}

struct CountingReader {
    compressed: Reader,
    consumed: Arc<AtomicU64>,
}

impl Read for CountingReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // Small reads keep the count close to what the decoder has really used.
        let most = buffer.len().min(32 << 10);
        let count = self.compressed.read(&mut buffer[..most])?;
        self.consumed.fetch_add(count as u64, Relaxed);
        Ok(count)
    }
}

struct LimitedReader {
    expanded: Reader,
    produced: u64,
    consumed: Arc<AtomicU64>,
}

impl Read for LimitedReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.expanded.read(buffer)?;
        self.produced += count as u64;
        if self.produced > expansion_limit(self.consumed.load(Relaxed)) { Err(too_expansive()) } else { Ok(count) }
    }
}
