//! One source, opened: its format and its columns.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use arrow_array::RecordBatch;
use encoding_rs::Encoding;

use crate::chunks::Chunks;
use crate::columnar::{self, Parquet};
use crate::delimited::Delimited;
use crate::json::Json;
use crate::rows::Pages;
use crate::source::{Content, first_bytes};
use crate::{Problem, Result, Source, database, entree, name_key, workbook};

pub(crate) const MAX_COLUMNS: usize = 4096;

/// How to read files. Column names here are [keys](name_key).
#[derive(Clone, Debug, Default)]
pub struct ReadOptions {
    /// The files are in the Entree session format.
    pub entree: bool,
    pub delimiter: Option<u8>,
    /// A label such as `windows-1250`.
    pub encoding: Option<String>,
    pub sheet: Option<String>,
    /// The dotted path to the array that holds a JSON document's rows.
    pub turns: Option<String>,
    /// The first row with one of these is the header.
    pub header_names: Vec<String>,
    /// An array of JSON objects with one of these holds the rows.
    pub turn_names: Vec<String>,
    /// The column that is filled from the file's name if JSON documents lack it.
    pub session_name: Option<String>,
    /// The column whose JSON lists are offers, not the parts of one critique.
    pub offered_name: Option<String>,
}

impl ReadOptions {
    pub(crate) fn encoding(&self) -> Result<Option<&'static Encoding>> {
        let find = |label: &String| {
            let unknown = Problem::new(format!("`{label}` is not an encoding"));
            Encoding::for_label(label.as_bytes()).ok_or(unknown.remedy("Try utf-8, utf-16le or windows-1252.").into())
        };
        self.encoding.as_ref().map(find).transpose()
    }
}

/// A file's name without its folder, and without the endings of formats.
pub(crate) fn stem(path: &str) -> &str {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    [".gz", ".zst", ".jsonl", ".ndjson", ".json"]
        .iter()
        .fold(name, |name, ending| name.strip_suffix(ending).unwrap_or(name))
}

pub(crate) enum Body {
    Delimited(Delimited),
    Json(Json),
    Parquet(Parquet),
    Arrow(Arc<[RecordBatch]>),
    Memory(Pages),
}

pub struct Table {
    pub(crate) source: Source,
    pub(crate) body: Body,
    pub(crate) encoding: Option<&'static Encoding>,
    names: Vec<String>,
    pub(crate) keys: Vec<String>,
    /// The key of the column whose lists are offers.
    pub(crate) offered: Option<String>,
    format: String,
    pub(crate) rows: AtomicU64,
    pub(crate) repeated_headers: AtomicU64,
}

/// How a file was read.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Reading {
    pub file: String,
    pub format: String,
    pub columns: Vec<String>,
    pub rows: u64,
    pub repeated_headers: u64,
}

impl Table {
    /// `stem` is what to call the file's sessions, if it is one of several.
    pub(crate) fn open(source: &Source, options: &ReadOptions, stem: Option<&str>) -> Result<Self> {
        let magic = first_bytes(source.open()?)?;
        let in_memory = |source: &Source| match &source.content {
            Content::Arrow(schema, batches) => {
                Some(("Arrow".into(), columnar::column_names(schema), Body::Arrow(batches.clone())))
            }
            _ => None,
        };
        let (mut format, names, body) = match (in_memory(source), magic.as_slice()) {
            (Some(opened), _) => opened,
            (_, [b'P', b'A', b'R', b'1', ..]) => {
                let parquet = Parquet::open(source)?;
                ("Parquet".into(), parquet.column_names(), Body::Parquet(parquet))
            }
            (_, [b'A', b'R', b'R', b'O', b'W', b'1', ..] | [0xff, 0xff, 0xff, 0xff, ..]) => {
                in_memory(&columnar::read_ipc(source)?).expect("the source was just made from Arrow data")
            }
            (_, [b'P', b'K', 3, 4, ..]) => {
                let sheet = workbook::read(source, options)?;
                let format = format!("xlsx, sheet `{}`, header in row {}", sheet.name, sheet.header_line);
                (format, sheet.header.names, Body::Memory(sheet.pages))
            }
            (_, b"SQLite format 3\0") => {
                let (names, pages) = database::read(source)?;
                ("SQLite".into(), names, Body::Memory(pages))
            }
            (_, [0xd0, 0xcf, 0x11, 0xe0, ..]) => {
                let problem = Problem::new("this is an old (.xls) or password-protected workbook");
                return Err(problem.remedy("Save it as .xlsx without a password, or as CSV.").into());
            }
            _ if options.entree => {
                let pages = entree::read(source, options, stem.unwrap_or_else(|| self::stem(&source.name)))?;
                ("Entree sessions".into(), entree::COLUMNS.map(String::from).into(), Body::Memory(pages))
            }
            _ => open_text(source, &magic, options, stem)?,
        };
        format.extend(source.compression()?.map(|compression| format!(", {compression}")));
        let mut table = Self {
            source: source.clone(),
            body,
            encoding: options.encoding()?,
            offered: options.offered_name.clone(),
            keys: names.iter().map(|name| name_key(name)).collect(),
            names,
            format,
            rows: AtomicU64::new(0),
            repeated_headers: AtomicU64::new(0),
        };
        table.adopt_late_columns()?;
        Ok(table)
    }

    pub(crate) fn adopt_late_columns(&mut self) -> Result<()> {
        if let Body::Json(json) = &mut self.body {
            let mut late: Vec<_> = json.late.get_mut().unwrap().drain().map(|(name, place)| (place, name)).collect();
            late.sort();
            for (_, name) in late.into_iter().take(2 * MAX_COLUMNS) {
                if !self.keys.contains(&name_key(&name)) {
                    self.keys.push(name_key(&name));
                    self.names.push(name);
                }
            }
        }
        match self.keys.len() > MAX_COLUMNS {
            true => {
                Err(Problem::new(format!("it is past the limit of {MAX_COLUMNS} columns")).file(self.name()).into())
            }
            false => Ok(()),
        }
    }

    pub fn name(&self) -> &str {
        &self.source.name
    }

    /// The names in its header, as written.
    pub fn columns(&self) -> &[String] {
        &self.names
    }

    /// The position of the column with this name. Fails if two have it.
    pub fn find(&self, name: &str) -> Result<Option<usize>> {
        let positions = |key: &str| (0..self.keys.len()).filter(|&column| self.keys[column] == key).collect::<Vec<_>>();
        let key = name_key(name);
        let mut found = positions(&key);
        if let (Body::Json(json), []) = (&self.body, found.as_slice()) {
            found = positions(json.local_name(&key));
        }
        if found.len() > 1 && !key.is_empty() {
            let problem = Problem::new(format!("two columns are named `{name}`")).file(self.name());
            return Err(problem.remedy("Rename or remove one of them.").into());
        }
        Ok(found.first().copied())
    }

    /// Whether its rows are the turns of JSON documents.
    pub fn is_nested(&self) -> bool {
        matches!(&self.body, Body::Json(json) if json.is_nested())
    }

    pub(crate) fn delimiter(&self) -> Option<u8> {
        match &self.body {
            Body::Delimited(format) => Some(format.delimiter),
            _ => None,
        }
    }

    /// Its counts are those of the latest scan.
    pub fn reading(&self) -> Reading {
        Reading {
            file: self.name().into(),
            format: self.format.clone(),
            columns: self.names.clone(),
            rows: self.rows.load(Relaxed),
            repeated_headers: self.repeated_headers.load(Relaxed),
        }
    }
}

fn open_text(
    source: &Source,
    magic: &[u8],
    options: &ReadOptions,
    stem: Option<&str>,
) -> Result<(String, Vec<String>, Body)> {
    let start = Chunks::peek(source, options.encoding()?)?;
    if start.contains(&0) {
        let problem = Problem::new("this is not text in a known encoding, nor Parquet, Arrow or xlsx");
        return Err(problem.remedy("If it is UTF-16 with no byte-order mark, add --encoding utf-16le.").into());
    }
    let mut head = Vec::new();
    let first = Chunks::new(source, options.encoding()?, None)?.next(&mut head).and_then(|chunk| {
        let chunk = chunk.expect("every file has a first chunk");
        chunk.decode(&mut head).map(|()| chunk)
    });
    if Json::recognises(&start) {
        let json = Json::open(source, first.ok().map(|chunk| (head.as_slice(), chunk.is_last)), options, stem)?;
        return Ok((json.describe(), Vec::new(), Body::Json(json)));
    }
    let encoding = Encoding::for_bom(magic).map(|(encoding, _)| encoding).or(options.encoding()?).or(first?.encoding);
    let format = Delimited::open(&head, options)?;
    let separator = match format.delimiter {
        b',' => "commas".into(),
        b';' => "semicolons".into(),
        b'\t' => "tabs".into(),
        other => format!("`{}`", char::from(other)),
    };
    let encoding = encoding.map_or(String::new(), |encoding| format!(", {}", encoding.name()));
    let described = format!("text separated by {separator}{encoding}, header on line {}", format.header_line);
    Ok((described, format.header.names.clone(), Body::Delimited(format)))
}
