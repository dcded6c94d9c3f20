//! Where bytes come from. A source can be read any number of times.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use arrow_array::{RecordBatch, RecordBatchReader};
use arrow_ipc::writer::StreamWriter;
use arrow_schema::SchemaRef;
use bytes::Bytes;

use crate::{Error, Problem, Result};

pub(crate) type Reader = Box<dyn Read + Send>;

/// Compressed input may expand to this many times its size, beyond an allowance for small files.
pub(crate) const MAX_EXPANSION: u64 = 250;
pub(crate) const EXPANSION_ALLOWANCE: u64 = 32 << 20;

#[derive(Clone)]
pub struct Source {
    /// What messages call it.
    pub name: String,
    pub(crate) content: Content,
}

#[derive(Clone)]
pub(crate) enum Content {
    /// With its size when it was opened, so that rows appended between two passes are in neither.
    File(PathBuf, u64),
    Bytes(Bytes),
    Stream(Arc<Mutex<Spool>>),
    Arrow(SchemaRef, Arc<[RecordBatch]>),
}

/// Keeps what has been read of a pipe in a temporary file.
pub(crate) struct Spool {
    pipe: Reader,
    copy: File,
    copied: u64,
}

struct SpoolReader(Arc<Mutex<Spool>>, u64);

impl Read for SpoolReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut spool = self.0.lock().unwrap();
        spool.copy.seek(SeekFrom::Start(self.1))?;
        let count = if self.1 < spool.copied {
            spool.copy.read(buffer)?
        } else {
            let count = spool.pipe.read(buffer)?;
            spool.copy.write_all(&buffer[..count])?;
            spool.copied += count as u64;
            count
        };
        self.1 += count as u64;
        Ok(count)
    }
}

impl Source {
    /// A file, or standard input for `-`.
    pub fn path(path: &Path) -> Result<Self> {
        if path == Path::new("-") {
            return Self::stream("standard input", io::stdin());
        }
        let name = path.display().to_string();
        let failed = |error| Error::unreadable(error).in_file(&name);
        match path.metadata().map_err(failed)? {
            found if found.is_file() => Ok(Self { content: Content::File(path.into(), found.len()), name }),
            found if found.is_dir() => Err(Problem::new("is a folder, where one file is needed").file(&name).into()),
            _ => Self::stream(&name, File::open(path).map_err(failed)?),
        }
    }

    pub fn bytes(name: &str, bytes: impl Into<Bytes>) -> Self {
        Self { name: name.into(), content: Content::Bytes(bytes.into()) }
    }

    pub fn stream(name: &str, pipe: impl Read + Send + 'static) -> Result<Self> {
        let spool = Spool { pipe: Box::new(pipe), copy: tempfile::tempfile()?, copied: 0 };
        Ok(Self { name: name.into(), content: Content::Stream(Arc::new(Mutex::new(spool))) })
    }

    pub fn arrow(name: &str, reader: impl RecordBatchReader) -> Result<Self> {
        let schema = reader.schema();
        let batches = reader.collect::<std::result::Result<_, _>>();
        let batches = batches.map_err(|error| Error::unreadable(error).in_file(name))?;
        Ok(Self { name: name.into(), content: Content::Arrow(schema, batches) })
    }

    pub fn file(&self) -> Option<&Path> {
        match &self.content {
            Content::File(path, _) => Some(path),
            _ => None,
        }
    }

    /// What [`Self::bytes`] needs to stand in for it on another machine.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let Content::Arrow(schema, batches) = &self.content else { return Ok(self.read_all()?.into()) };
        let mut writer = StreamWriter::try_new(Vec::new(), schema).map_err(Error::unreadable)?;
        batches.iter().try_for_each(|batch| writer.write(batch)).map_err(Error::unreadable)?;
        writer.into_inner().map_err(Error::unreadable)
    }

    fn raw(&self) -> io::Result<Reader> {
        Ok(match &self.content {
            Content::File(path, size) => Box::new(File::open(path)?.take(*size)),
            Content::Bytes(bytes) => Box::new(Cursor::new(bytes.clone())),
            Content::Stream(spool) => Box::new(SpoolReader(spool.clone(), 0)),
            Content::Arrow(..) => Box::new(io::empty()),
        })
    }

    pub(crate) fn compression(&self) -> io::Result<Option<&'static str>> {
        Ok(match first_bytes(self.raw()?)?.as_slice() {
            [0x1f, 0x8b, ..] => Some("gzip"),
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some("zstd"),
            _ => None,
        })
    }

    /// Its bytes, decompressed.
    pub(crate) fn open(&self) -> io::Result<Reader> {
        let Some(compression) = self.compression()? else { return self.raw() };
        let consumed = Arc::new(AtomicU64::new(0));
        let raw = Counted(self.raw()?, consumed.clone());
        let expanded: Reader = match compression {
            "gzip" => Box::new(flate2::read::MultiGzDecoder::new(raw)),
            _ => Box::new(zstd::Decoder::new(raw)?),
        };
        Ok(Box::new(Bounded { expanded, produced: 0, consumed }))
    }

    pub(crate) fn read_all(&self) -> io::Result<Bytes> {
        let mut bytes = Vec::new();
        self.open()?.read_to_end(&mut bytes)?;
        Ok(bytes.into())
    }
}

pub(crate) fn first_bytes(reader: Reader) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(16).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub(crate) fn too_expansive() -> io::Error {
    io::Error::other(format!(
        "it expands past the limit of {MAX_EXPANSION} times its compressed size; if that is intended, unpack it first"
    ))
}

struct Counted(Reader, Arc<AtomicU64>);

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        // Small reads keep the count close to what the decoder has really used.
        let most = buffer.len().min(32 << 10);
        self.0.read(&mut buffer[..most]).inspect(|&count| _ = self.1.fetch_add(count as u64, Relaxed))
    }
}

struct Bounded {
    expanded: Reader,
    produced: u64,
    consumed: Arc<AtomicU64>,
}

impl Read for Bounded {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.expanded.read(buffer)?;
        self.produced += count as u64;
        match self.produced > EXPANSION_ALLOWANCE + MAX_EXPANSION * self.consumed.load(Relaxed) {
            true => Err(too_expansive()),
            false => Ok(count),
        }
    }
}
