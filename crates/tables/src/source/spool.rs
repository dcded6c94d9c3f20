//! Keeps what has been read of a pipe in a temporary file, so that it can be read again.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::{Arc, Mutex};

use super::Reader;

#[derive(Clone)]
pub(crate) struct Spool(Arc<Mutex<Pipe>>);

struct Pipe {
    unread: Reader,
    copy: File,
    copied: u64,
}

impl Spool {
    pub fn new(pipe: Reader) -> io::Result<Self> {
        Ok(Self(Arc::new(Mutex::new(Pipe { unread: pipe, copy: tempfile::tempfile()?, copied: 0 }))))
    }

    pub fn reader(&self) -> impl Read + Send + 'static {
        SpoolReader { spool: self.clone(), position: 0 }
    }

    /// Whether what has been read is the whole of the file at `path`.
    pub fn is_copy_of(&self, path: &Path) -> io::Result<bool> {
        let copied = self.0.lock().unwrap().copied;
        if copied == 0 || path.metadata()?.len() != copied {
            return Ok(false);
        }
        let mut file = BufReader::new(File::open(path)?);
        let mut copy = self.reader();
        loop {
            let expected = file.fill_buf()?;
            let mut found = vec![0; expected.len()];
            copy.read_exact(&mut found)?;
            if expected.is_empty() || found != expected {
                return Ok(expected.is_empty());
            }
            file.consume(found.len());
        }
    }
}

struct SpoolReader {
    spool: Spool,
    position: u64,
}

impl Read for SpoolReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut pipe = self.spool.0.lock().unwrap();
        pipe.copy.seek(SeekFrom::Start(self.position))?;
        let count = if self.position < pipe.copied {
            pipe.copy.read(buffer)?
        } else {
            let count = pipe.unread.read(buffer)?;
            pipe.copy.write_all(&buffer[..count])?;
            pipe.copied += count as u64;
            count
        };
        self.position += count as u64;
        Ok(count)
    }
}
