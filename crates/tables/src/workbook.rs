//! Excel workbooks (xlsx).

use std::collections::HashMap;
use std::io::Cursor;

use bytes::Bytes;
use calamine::{DataRef, DataType, Reader, Xlsx};

use crate::header::{HEAD_ROWS, Header, find_header, named_header};
use crate::rows::Pages;
use crate::source::{EXPANSION_ALLOWANCE, MAX_EXPANSION, too_expansive};
use crate::{Error, Problem, ReadOptions, Result, Source, quoted_list};

pub(crate) struct Sheet {
    pub name: String,
    pub header: Header,
    pub header_line: u64,
    pub pages: Pages,
}

type Book = Xlsx<Cursor<Bytes>>;

fn text(cell: &DataRef) -> String {
    match cell {
        DataRef::DateTime(_) => cell.as_datetime().map(|time| time.format("%FT%T%.f").to_string()).unwrap_or_default(),
        DataRef::Bool(flag) => flag.to_string(),
        DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.clone(),
        DataRef::Error(error) => error.to_string(),
        _ => cell.as_string().unwrap_or_default(),
    }
}

/// Calls `visit` with the line and cells of each filled row until it returns false.
fn each_row(
    book: &mut Book,
    sheet: &str,
    budget: u64,
    mut visit: impl FnMut(u64, &mut Vec<String>) -> bool,
) -> Result<()> {
    let mut reader = book.worksheet_cells_reader(sheet).map_err(Error::unreadable)?;
    let (mut line, mut cells, mut spent) = (0, Vec::new(), 0);
    loop {
        let cell = reader.next_cell().map_err(Error::unreadable)?;
        let next_line = cell.as_ref().map(|cell| u64::from(cell.get_position().0) + 1);
        if next_line != Some(line) {
            if !cells.is_empty() && !visit(line, &mut cells) {
                return Ok(());
            }
            cells.clear();
        }
        let (Some(cell), Some(next_line)) = (cell, next_line) else { return Ok(()) };
        let (column, text) = (cell.get_position().1 as usize, text(cell.get_value()));
        spent += (text.len() + 8 * column.saturating_sub(cells.len()) + 8) as u64;
        if spent > budget {
            return Err(too_expansive().into());
        } else if !text.is_empty() {
            cells.resize(cells.len().max(column + 1), String::new());
            cells[column] = text;
        }
        line = next_line;
    }
}

/// Refuses a workbook that would fill memory as it is opened, since its shared texts are read whole.
fn check_expansion(bytes: &Bytes, budget: u64) -> Result<()> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(Error::unreadable)?;
    let mut left = budget;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(Error::unreadable)?;
        let size = std::io::copy(&mut std::io::Read::take(part, left + 1), &mut std::io::sink())?;
        left = left.checked_sub(size).ok_or_else(too_expansive)?;
    }
    Ok(())
}

pub(crate) fn read(source: &Source, options: &ReadOptions) -> Result<Sheet> {
    let bytes = source.read_all()?;
    let budget = EXPANSION_ALLOWANCE + MAX_EXPANSION * bytes.len() as u64;
    check_expansion(&bytes, budget)?;
    let not_xlsx =
        |error| Problem::new(format!("this zip file is not an xlsx workbook: {error}")).remedy("Unpack it first.");
    let mut book = Xlsx::new(Cursor::new(bytes)).map_err(not_xlsx)?;
    let is_worksheet = |sheet: &&calamine::Sheet| sheet.typ == calamine::SheetType::WorkSheet;
    let names: Vec<String> =
        book.sheets_metadata().iter().filter(is_worksheet).map(|sheet| sheet.name.clone()).collect();
    let mut heads = Vec::new();
    for name in &names {
        let (mut rows, mut lines) = (Vec::new(), Vec::new());
        each_row(&mut book, name, budget, |line, cells| {
            rows.push(cells.clone());
            lines.push(line);
            rows.len() < HEAD_ROWS
        })?;
        heads.extend((!rows.is_empty()).then_some((name, rows, lines)));
    }
    let is_named = |rows: &[Vec<String>]| named_header(rows, &options.header_names).is_some();
    if let Some(wanted) = options.sheet.as_ref().filter(|_| heads.len() > 1) {
        heads.retain(|(name, ..)| name.eq_ignore_ascii_case(wanted));
    } else if heads.iter().any(|(_, rows, _)| is_named(rows)) {
        heads.retain(|(_, rows, _)| is_named(rows));
    } else if heads.iter().any(|(_, rows, _)| rows.iter().any(|row| row.len() > 2)) {
        heads.retain(|(_, rows, _)| rows.iter().any(|row| row.len() > 2));
    }
    let [(name, rows, lines)] = heads.as_slice() else {
        let problem =
            Problem::new(format!("it is not clear which of the sheets {} holds the table", quoted_list(&names)));
        return Err(problem.remedy("Name one that has rows with --sheet.").into());
    };
    let index = find_header(rows, &options.header_names).ok_or(Problem::new("the sheet is empty"))?;
    let (header, header_line) = (Header::new(&rows[index]), lines[index]);
    let (width, mut pages) = (header.names.len(), Pages::default());
    let needed = vec![true; width];
    // A cell merged down a column has its text in the top row only.
    let merged = book.merge_cells_by_sheet_name(name).map_err(Error::unreadable)?;
    let last_lines: HashMap<(u64, usize), u64> = merged
        .iter()
        .map(|own| ((u64::from(own.start.0) + 1, own.start.1 as usize), u64::from(own.end.0) + 1))
        .collect();
    let mut carried = vec![(0, String::new()); width];
    each_row(&mut book, name, budget, |line, cells| {
        // A sheet has no short rows, and a cell to the right of the header is a note in the margin.
        cells.resize(width, String::new());
        if line > header_line {
            for (column, (cell, (last_line, text))) in cells.iter_mut().zip(&mut carried).enumerate() {
                match last_lines.get(&(line, column)) {
                    Some(&last) => (*last_line, *text) = (last, cell.clone()),
                    None if line <= *last_line => cell.clone_from(text),
                    None => {}
                }
            }
            header.admit(&cells.iter().map(String::as_str).collect::<Vec<_>>(), line, &needed, pages.current(width));
        }
        true
    })?;
    Ok(Sheet { name: name.to_string(), header, header_line, pages: pages.finish() })
}
