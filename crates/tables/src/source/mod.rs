//! Where bytes come from. A source can be read any number of times.

mod compression;
mod partitions;
mod spool;

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arrow_array::{RecordBatch, RecordBatchReader};
use arrow_ipc::writer::StreamWriter;
use arrow_schema::SchemaRef;
use bytes::Bytes;

use crate::{Error, Problem, Result};
use compression::Compression;
pub(crate) use compression::{expansion_limit, too_expansive};
use partitions::Partition;
use spool::Spool;

pub(crate) type Reader = Box<dyn Read + Send>;

#[derive(Clone)]
pub struct Source {
    /// What messages call it.
    pub name: String,
    pub(crate) content: Content,
    /// The columns that its folders' names give it.
    pub(crate) partitions: Vec<Partition>,
    /// It is one of the files of a data set, and so may be empty.
    pub(crate) is_part: bool,
}

#[derive(Clone)]
pub(crate) enum Content {
    /// With its size when it was opened, so that rows appended between two passes are in neither.
    File {
        path: PathBuf,
        size: u64,
    },
    Bytes(Bytes),
    Stream(Spool),
    Arrow(SchemaRef, Arc<[RecordBatch]>),
}

impl Source {
    fn new(name: &str, content: Content) -> Self {
        Self { name: name.into(), content, partitions: Vec::new(), is_part: false }
    }

    /// A file, or standard input for `-`.
    pub fn path(path: &Path) -> Result<Self> {
        if path == Path::new("-") {
            return Self::stream("standard input", io::stdin());
        }
        let name = path.display().to_string();
        let failed = |error| Error::unreadable(error).in_file(&name);
        let metadata = path.metadata().map_err(failed)?;
        if metadata.is_dir() {
            return Err(Problem::new("is a folder, where one file is needed").file(&name).into());
        } else if !metadata.is_file() {
            return Self::stream(&name, File::open(path).map_err(failed)?);
        }
        let mut source = Self::new(&name, Content::File { path: path.into(), size: metadata.len() });
        source.partitions = partitions::of_file(path, 0);
        // A shell's `data/*` names the parts one by one.
        source.is_part = ["part-", "part.", "data_"].iter().any(|start| source.stem().starts_with(start));
        Ok(source)
    }

    /// A file that lies `folders` folders deep inside one that the user named.
    pub(crate) fn in_folder(path: &Path, folders: usize) -> Result<Self> {
        Ok(Self { partitions: partitions::of_file(path, folders), is_part: true, ..Self::path(path)? })
    }

    pub fn bytes(name: &str, bytes: impl Into<Bytes>) -> Self {
        Self::new(name, Content::Bytes(bytes.into()))
    }

    pub fn stream(name: &str, pipe: impl Read + Send + 'static) -> Result<Self> {
        Ok(Self::new(name, Content::Stream(Spool::new(Box::new(pipe))?)))
    }

    pub fn arrow(name: &str, reader: impl RecordBatchReader) -> Result<Self> {
        let schema = reader.schema();
        let batches = reader.collect::<std::result::Result<_, _>>();
        let batches = batches.map_err(|error| Error::unreadable(error).in_file(name))?;
        Ok(Self::new(name, Content::Arrow(schema, batches)))
    }

    pub fn file(&self) -> Option<&Path> {
        if let Content::File { path, .. } = &self.content { Some(path) } else { None }
    }

    pub fn is_pipe(&self) -> bool {
        matches!(self.content, Content::Stream(_))
    }

    /// Whether it is a pipe, all read, that carried the very bytes of the file at `path`.
    pub fn was_piped_from(&self, path: &Path) -> bool {
        matches!(&self.content, Content::Stream(spool) if spool.is_copy_of(path).unwrap_or(false))
    }

    /// What [`Self::bytes`] needs to stand in for it on another machine.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let Content::Arrow(schema, batches) = &self.content else { return Ok(self.read_all()?.into()) };
        let mut writer = StreamWriter::try_new(Vec::new(), schema).map_err(Error::unreadable)?;
        for batch in batches.iter() {
            writer.write(batch).map_err(Error::unreadable)?;
        }
        writer.into_inner().map_err(Error::unreadable)
    }

    /// Its name without its folder, and without the endings of compression and of JSON.
    pub(crate) fn stem(&self) -> &str {
        without_endings(self.uncompressed_name(), &[".jsonl", ".ndjson", ".json"])
    }

    pub(crate) fn is_named_as_lines(&self) -> bool {
        [".jsonl", ".ndjson"].iter().any(|ending| self.uncompressed_name().ends_with(ending))
    }

    fn uncompressed_name(&self) -> &str {
        without_endings(self.name.rsplit(['/', '\\']).next().unwrap_or(&self.name), &[".gz", ".zst"])
    }

    fn raw(&self) -> io::Result<Reader> {
        Ok(match &self.content {
            Content::File { path, size } => Box::new(File::open(path)?.take(*size)),
            Content::Bytes(bytes) => Box::new(Cursor::new(bytes.clone())),
            Content::Stream(spool) => Box::new(spool.reader()),
            Content::Arrow(..) => Box::new(io::empty()),
        })
    }

    pub(crate) fn compression(&self) -> io::Result<Option<Compression>> {
        Ok(Compression::of(&first_bytes(self.raw()?)?))
    }

    /// Its bytes, decompressed.
    pub(crate) fn open(&self) -> io::Result<Reader> {
        match self.compression()? {
            Some(compression) => compression.expand(self.raw()?),
            None => self.raw(),
        }
    }

    pub(crate) fn read_all(&self) -> io::Result<Bytes> {
        let mut bytes = Vec::new();
        self.open()?.read_to_end(&mut bytes)?;
        Ok(bytes.into())
    }
}

fn without_endings<'n>(name: &'n str, endings: &[&str]) -> &'n str {
    endings.iter().fold(name, |name, ending| name.strip_suffix(ending).unwrap_or(name))
}

pub(crate) fn first_bytes(reader: Reader) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(16).read_to_end(&mut bytes)?;
    Ok(bytes)
}
