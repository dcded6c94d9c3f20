//! Cuts a text file into runs of whole rows, in UTF-8, for threads to parse apart.

use std::io::Read;

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::{memchr_iter, memrchr};

use crate::encoding::guess_encoding;
use crate::source::Reader;
use crate::{MAX_ROW_BYTES, Problem, Result, Source};

/// Small enough to stay in a core's cache while it is parsed.
pub(crate) const CHUNK_BYTES: usize = 256 << 10;

pub(crate) struct Chunks {
    reader: Reader,
    /// Set for delimited text, whose quoted cells can hold line ends.
    delimiter: Option<u8>,
    carried: Vec<u8>,
    line: u64,
    /// Unknown while every byte has been ASCII.
    encoding: Option<&'static Encoding>,
    ended: bool,
    size: usize,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Chunk {
    pub first_line: u64,
    pub encoding: Option<&'static Encoding>,
}

/// The start of a text file, decoded.
pub(crate) struct FirstChunk {
    pub text: Vec<u8>,
    pub encoding: Option<&'static Encoding>,
    pub is_whole_file: bool,
}

impl FirstChunk {
    pub fn read(source: &Source, encoding: Option<&'static Encoding>) -> Result<Self> {
        let mut chunks = Chunks::new(source, encoding, None)?;
        let mut text = Vec::new();
        let chunk = chunks.next(&mut text)?.expect("every file has a first chunk");
        chunk.decode(&mut text)?;
        Ok(Self { text, encoding: chunk.encoding, is_whole_file: chunks.ended })
    }
}

pub(crate) fn row_too_long(row: &[u8], line: u64) -> Problem {
    let remedy = if row.starts_with(b"{") {
        "Leave the longest fields out of this line, or write the documents as one array in a .json file."
    } else {
        "Look for a quote that opens on this line and never closes."
    };
    Problem::new("the row is past the limit of 1 MiB").line(line).remedy(remedy)
}

impl Chunks {
    pub fn new(source: &Source, encoding: Option<&'static Encoding>, delimiter: Option<u8>) -> Result<Self> {
        let mut builder = DecodeReaderBytesBuilder::new();
        let reader = Box::new(builder.encoding(encoding).utf8_passthru(true).strip_bom(true).build(source.open()?));
        let encoding = encoding.map(|_| UTF_8);
        Ok(Self { reader, delimiter, carried: Vec::new(), line: 1, encoding, ended: false, size: CHUNK_BYTES })
    }

    /// Replaces `buffer` with the next rows, still to be [decoded](Chunk::decode).
    pub fn next(&mut self, buffer: &mut Vec<u8>) -> Result<Option<Chunk>> {
        if self.ended {
            return Ok(None);
        }
        let mut filled = self.carried.len();
        buffer.resize((filled + self.size).min(MAX_ROW_BYTES + 1), 0);
        buffer[..filled].copy_from_slice(&self.carried);
        let end = loop {
            let count = self.reader.read(&mut buffer[filled..])?;
            filled += count;
            if count == 0 {
                self.ended = true;
                break filled;
            } else if filled < buffer.len() {
                continue;
            } else if let Some(end) = last_row_end(buffer, self.delimiter) {
                break end;
            } else if filled > MAX_ROW_BYTES {
                return Err(row_too_long(buffer, self.line).into());
            }
            buffer.resize(MAX_ROW_BYTES + 1, 0);
        };
        self.carried.clear();
        self.carried.extend_from_slice(&buffer[end..filled]);
        buffer.truncate(end);
        if self.encoding.is_none() && !buffer.is_ascii() {
            self.encoding = Some(guess_encoding(buffer));
        }
        let chunk = Chunk { first_line: self.line, encoding: self.encoding };
        self.line += memchr_iter(line_end(buffer), buffer).count() as u64;
        Ok(Some(chunk))
    }

    /// A whole file, decoded, for formats that have no rows to cut at.
    pub fn whole(source: &Source, encoding: Option<&'static Encoding>) -> Result<Vec<u8>> {
        let mut chunks = Self::new(source, encoding, None)?;
        let mut bytes = Vec::new();
        chunks.reader.read_to_end(&mut bytes)?;
        let encoding = chunks.encoding.or_else(|| (!bytes.is_ascii()).then(|| guess_encoding(&bytes)));
        Chunk { first_line: 1, encoding }.decode(&mut bytes)?;
        Ok(bytes)
    }

    /// The first bytes of a file, decoded only if it has a byte-order mark.
    pub fn peek(source: &Source, encoding: Option<&'static Encoding>) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        Self::new(source, encoding, None)?.reader.take(1024).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    #[cfg(test)]
    pub fn with_size(self, size: usize) -> Self {
        Self { size, ..self }
    }
}

impl Chunk {
    pub fn decode(self, buffer: &mut Vec<u8>) -> Result<()> {
        match self.encoding {
            None => {}
            Some(encoding) if encoding == UTF_8 => {
                simdutf8::compat::from_utf8(buffer).map_err(|error| {
                    let line =
                        self.first_line + memchr_iter(line_end(buffer), &buffer[..error.valid_up_to()]).count() as u64;
                    let problem = Problem::new("this line is not UTF-8, though the text before it is").line(line);
                    problem.remedy("Save the whole file in one encoding, or name it with --encoding.")
                })?;
            }
            Some(encoding) => *buffer = encoding.decode_without_bom_handling(buffer).0.into_owned().into_bytes(),
        }
        Ok(())
    }
}

/// The byte that ends lines: CR only in text that has no LF.
pub(crate) fn line_end(bytes: &[u8]) -> u8 {
    if memchr::memchr(b'\n', bytes).is_some() { b'\n' } else { b'\r' }
}

/// Where the last whole row ends. `bytes` starts at the start of a row.
fn last_row_end(bytes: &[u8], delimiter: Option<u8>) -> Option<usize> {
    // A CR at the very end may be half of a CRLF.
    let bytes = bytes.strip_suffix(b"\r").unwrap_or(bytes);
    let ending = line_end(bytes);
    let mut end = bytes.len();
    loop {
        let candidate = memrchr(ending, &bytes[..end])?;
        match delimiter.and_then(|delimiter| open_quote(&bytes[..candidate], delimiter)) {
            Some(opening) => end = opening,
            None => return Some(candidate + 1),
        }
    }
}

/// Where the quoted cell starts that `bytes` ends inside, if it does.
///
/// An even run of quotes changes nothing. An odd run that starts a cell opens or closes one. Any other
/// odd run closes a cell or is an inch mark: either way no cell is open after it, so the search stops.
fn open_quote(bytes: &[u8], delimiter: u8) -> Option<usize> {
    let mut end = bytes.len();
    let mut toggles = 0;
    let mut latest = None;
    while let Some(last) = memrchr(b'"', &bytes[..end]) {
        end = bytes[..last].iter().rposition(|&byte| byte != b'"').map_or(0, |before| before + 1);
        if (last - end).is_multiple_of(2) {
            if end > 0 && ![delimiter, b'\n', b'\r'].contains(&bytes[end - 1]) {
                break;
            }
            toggles += 1;
            latest = latest.or(Some(end));
        }
    }
    latest.filter(|_| toggles % 2 == 1)
}
