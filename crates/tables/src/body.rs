//! Tells a source's format from its content, and opens it.

use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_schema::Schema;
use encoding_rs::Encoding;

use crate::arrow::{Layout, Parquet, read_ipc};
use crate::chunks::{Chunks, FirstChunk};
use crate::delimited::Delimited;
use crate::json::Json;
use crate::nesting::{Nesting, Siblings};
use crate::rows::Pages;
use crate::source::{Content, first_bytes};
use crate::workbook::Sheet;
use crate::{Problem, ReadOptions, Result, Source, database, entree};

/// What is needed to read a table's rows.
pub(crate) enum Body {
    Delimited(Delimited),
    Json(Json),
    Parquet(Parquet),
    Arrow { batches: Arc<[RecordBatch]>, layout: Layout },
    Sheet(Sheet),
    Memory(Pages),
}

pub(crate) struct OpenedBody {
    pub body: Body,
    /// In words, for `check` and the report.
    pub format: String,
    pub columns: Vec<String>,
    /// The positions of the columns whose cells might be JSON.
    pub may_hold_json: Vec<usize>,
}

impl Body {
    pub fn open(source: &Source, options: &ReadOptions, siblings: Siblings) -> Result<OpenedBody> {
        if let Content::Arrow(schema, batches) = &source.content {
            return open_arrow(schema, batches, options, siblings);
        }
        let magic = first_bytes(source.open()?)?;
        match magic.as_slice() {
            [b'P', b'A', b'R', b'1', ..] => open_parquet(source, options, siblings),
            [b'A', b'R', b'R', b'O', b'W', b'1', ..] | [0xff, 0xff, 0xff, 0xff, ..] => {
                Self::open(&read_ipc(source)?, options, siblings)
            }
            [b'P', b'K', 3, 4, ..] => {
                let sheet = Sheet::read(source, options)?;
                let columns = sheet.header.names.clone();
                let may_hold_json = columns_if_braces(sheet.pages.first_text(), &columns);
                Ok(OpenedBody { format: sheet.describe(), body: Self::Sheet(sheet), columns, may_hold_json })
            }
            b"SQLite format 3\0" => {
                let (columns, pages) = database::read(source)?;
                let may_hold_json = columns_if_braces(pages.first_text(), &columns);
                Ok(OpenedBody { body: Self::Memory(pages), format: "SQLite".into(), columns, may_hold_json })
            }
            [0xd0, 0xcf, 0x11, 0xe0, ..] => {
                let problem = Problem::new("this is an old (.xls) or password-protected workbook");
                Err(problem.remedy("Save it as .xlsx without a password, or as CSV.").into())
            }
            _ if options.entree => {
                let body = Self::Memory(entree::read(source, options, siblings.stem)?);
                let columns = entree::COLUMNS.map(String::from).into();
                Ok(OpenedBody { body, format: "Entree sessions".into(), columns, may_hold_json: Vec::new() })
            }
            _ => open_text(source, &magic, options, siblings),
        }
    }

    pub fn arrow_layout(&self) -> Option<&Layout> {
        match self {
            Self::Parquet(Parquet { layout, .. }) | Self::Arrow { layout, .. } => Some(layout),
            _ => None,
        }
    }

    pub fn nesting(&self) -> Option<&Nesting> {
        match self {
            Self::Json(json) => Some(&json.shape.nesting),
            _ => self.arrow_layout().map(|layout| &layout.nesting),
        }
    }

    pub fn has_no_rows(&self) -> bool {
        match self {
            Self::Delimited(delimited) => delimited.has_no_rows,
            Self::Json(json) => json.is_empty(),
            Self::Parquet(parquet) => parquet.group_sizes().all(|rows| rows == 0),
            Self::Arrow { batches, .. } => batches.iter().all(|batch| batch.num_rows() == 0),
            Self::Sheet(Sheet { pages, .. }) | Self::Memory(pages) => pages.0.iter().all(|page| page.len == 0),
        }
    }
}

fn columns_if_braces(first_text: &[u8], columns: &[String]) -> Vec<usize> {
    if memchr::memchr(b'{', first_text).is_some() { (0..columns.len()).collect() } else { Vec::new() }
}

fn open_arrow(
    schema: &Schema,
    batches: &Arc<[RecordBatch]>,
    options: &ReadOptions,
    siblings: Siblings,
) -> Result<OpenedBody> {
    let rows = batches.iter().map(RecordBatch::num_rows).sum();
    let layout = Layout::new(schema, schema.metadata().get("pandas").map(String::as_str), rows, options, siblings)?;
    Ok(OpenedBody {
        format: format!("Arrow{}", layout.nesting.describe()),
        columns: layout.column_names(),
        may_hold_json: (0..layout.leaves.len()).filter(|&column| layout.leaves[column].may_hold_json()).collect(),
        body: Body::Arrow { batches: batches.clone(), layout },
    })
}

fn open_parquet(source: &Source, options: &ReadOptions, siblings: Siblings) -> Result<OpenedBody> {
    let parquet = Parquet::open(source, options, siblings)?;
    let leaves = &parquet.layout.leaves;
    Ok(OpenedBody {
        format: format!("Parquet{}", parquet.layout.nesting.describe()),
        columns: parquet.layout.column_names(),
        may_hold_json: (0..leaves.len()).filter(|&column| parquet.may_hold_json(&leaves[column])).collect(),
        body: Body::Parquet(parquet),
    })
}

fn open_text(source: &Source, magic: &[u8], options: &ReadOptions, siblings: Siblings) -> Result<OpenedBody> {
    let start = Chunks::peek(source, options.encoding()?)?;
    // A stray NUL below the header is only part of a cell.
    let first_line = start.split(|&byte| byte == b'\n').next().unwrap_or_default();
    if first_line.contains(&0) || memchr::memchr_iter(0, &start).count() > 3 {
        let problem = Problem::new("this is not text in a known encoding, nor Parquet, Arrow or xlsx");
        return Err(problem.remedy("If it is UTF-16 with no byte-order mark, add --encoding utf-16le.").into());
    }
    let head = FirstChunk::read(source, options.encoding()?);
    if Json::recognises_file(head.as_ref().map_or(&start, |head| &head.text)) {
        // Only JSON Lines has a limit on a line: any other JSON may be written on one.
        let head = if source.is_named_as_lines() { Some(head?) } else { head.ok() };
        let (json, columns) = Json::open(source, head.as_ref(), options, siblings)?;
        return Ok(OpenedBody { format: json.describe(), body: Body::Json(json), columns, may_hold_json: Vec::new() });
    }
    let head = head?;
    let marked = Encoding::for_bom(magic).map(|(encoding, _)| encoding);
    let delimited = Delimited::open(&head.text, head.is_whole_file, options)?;
    Ok(OpenedBody {
        format: delimited.describe(marked.or(options.encoding()?).or(head.encoding)),
        columns: delimited.header.names.clone(),
        may_hold_json: columns_if_braces(&head.text, &delimited.header.names),
        body: Body::Delimited(delimited),
    })
}
