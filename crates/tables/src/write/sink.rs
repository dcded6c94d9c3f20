//! Where written bytes go, through a compressor if one is wanted.

use std::io::{self, Write};

use super::format::Compression;

type Out<'a> = &'a mut (dyn Write + Send);

pub(super) enum Sink<'a> {
    Plain(Out<'a>),
    Gzip(Box<flate2::write::GzEncoder<Out<'a>>>),
    Zstd(zstd::Encoder<'static, Out<'a>>),
}

impl<'a> Sink<'a> {
    pub fn new(compression: Compression, out: Out<'a>) -> io::Result<Self> {
        Ok(match compression {
            Compression::None => Self::Plain(out),
            Compression::Gzip => Self::Gzip(flate2::write::GzEncoder::new(out, flate2::Compression::default()).into()),
            Compression::Zstd => Self::Zstd(zstd::Encoder::new(out, 0)?),
        })
    }

    pub fn finish(self) -> io::Result<()> {
        match self {
            Self::Plain(out) => out.flush(),
            Self::Gzip(encoder) => encoder.finish()?.flush(),
            Self::Zstd(encoder) => encoder.finish()?.flush(),
        }
    }
}

impl Write for Sink<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Plain(out) => out.write(bytes),
            Self::Gzip(encoder) => encoder.write(bytes),
            Self::Zstd(encoder) => encoder.write(bytes),
        }
    }

    /// Left to [`Self::finish`]: flushing a compressor would make the bytes depend on how rows were batched.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
