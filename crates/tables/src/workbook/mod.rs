//! Excel workbooks (xlsx).

mod book;
mod cells;
mod columns;

use std::collections::HashMap;

use crate::header::{HEAD_ROWS, Header, find_header, named_header};
use crate::rows::Pages;
use crate::{Problem, ReadOptions, Result, Source, quoted_list};
use book::Book;
use cells::SheetCell;
use columns::ColumnNotes;

/// The sheet that holds the table, in memory.
pub(crate) struct Sheet {
    name: String,
    pub header: Header,
    header_line: u64,
    pub pages: Pages,
    notes: Vec<ColumnNotes>,
}

/// The first filled rows of a sheet.
struct SheetHead {
    name: String,
    rows: Vec<Vec<String>>,
    lines: Vec<u64>,
}

/// A cell merged down a column, which has its text in the top row only.
#[derive(Clone, Default)]
struct MergedCell {
    last_line: u64,
    cell: SheetCell,
}

impl Sheet {
    pub fn read(source: &Source, options: &ReadOptions) -> Result<Self> {
        let mut book = Book::open(source.read_all()?)?;
        let head = choose_sheet(&mut book, options)?;
        let position = find_header(&head.rows, &options.header_names).ok_or(Problem::new("the sheet is empty"))?;
        let header = Header::new(&head.rows[position]);
        let notes = vec![ColumnNotes::default(); header.names.len()];
        let mut sheet =
            Self { name: head.name, header, header_line: head.lines[position], pages: Pages::default(), notes };
        sheet.read_rows(&mut book)?;
        Ok(sheet)
    }

    fn read_rows(&mut self, book: &mut Book) -> Result<()> {
        let width = self.header.names.len();
        let needed = vec![true; width];
        let last_lines: HashMap<(u64, usize), u64> = book.merged_cells(&self.name)?;
        let mut merged = vec![MergedCell::default(); width];
        book.each_row(&self.name, |line, cells| {
            if line <= self.header_line {
                return true;
            }
            // A sheet has no short rows, and a cell to the right of the header is a note in the margin.
            cells.resize(width, SheetCell::default());
            for (column, (cell, merged)) in cells.iter_mut().zip(&mut merged).enumerate() {
                if let Some(&last_line) = last_lines.get(&(line, column)) {
                    *merged = MergedCell { last_line, cell: cell.clone() };
                } else if line <= merged.last_line {
                    cell.clone_from(&merged.cell);
                }
            }
            let texts: Vec<&str> = cells.iter().map(|cell| cell.text.as_str()).collect();
            self.header.admit(&texts, line, &needed, self.pages.current(width));
            for (cell, notes) in cells.iter().zip(&mut self.notes) {
                notes.add(cell, line);
            }
            true
        })?;
        self.pages = std::mem::take(&mut self.pages).finish();
        for (column, notes) in self.notes.iter().enumerate() {
            notes.respell(&mut self.pages, column);
        }
        Ok(())
    }

    pub fn describe(&self) -> String {
        format!("xlsx, sheet `{}`, header in row {}", self.name, self.header_line)
    }

    pub fn has_numbers_as_text(&self, column: usize) -> bool {
        self.notes[column].has_numbers_as_text
    }

    /// Fails if the column has formulas whose values were never worked out.
    pub fn check_column(&self, column: usize) -> std::result::Result<(), Problem> {
        let Some(line) = self.notes[column].first_formula_never_run() else { return Ok(()) };
        let name = &self.header.names[column];
        let problem = Problem::new(format!("the formulas in column `{name}` have no values: they were never run"));
        Err(problem.line(line).remedy("Open the workbook in Excel or LibreOffice, recalculate it, and save it."))
    }
}

fn choose_sheet(book: &mut Book, options: &ReadOptions) -> Result<SheetHead> {
    let names = book.sheet_names();
    let mut heads = Vec::new();
    for name in &names {
        let mut head = SheetHead { name: name.clone(), rows: Vec::new(), lines: Vec::new() };
        book.each_row(name, |line, cells| {
            head.rows.push(cells.iter().map(|cell| cell.text.clone()).collect());
            head.lines.push(line);
            head.rows.len() < HEAD_ROWS
        })?;
        if !head.rows.is_empty() {
            heads.push(head);
        }
    }
    let has_named_header = |head: &SheetHead| named_header(&head.rows, &options.header_names).is_some();
    let is_wide = |head: &SheetHead| head.rows.iter().any(|row| row.len() > 2);
    if let Some(wanted) = options.sheet.as_ref().filter(|_| heads.len() > 1) {
        heads.retain(|head| head.name.eq_ignore_ascii_case(wanted));
    } else if heads.iter().any(has_named_header) {
        heads.retain(has_named_header);
    } else if heads.iter().any(is_wide) {
        heads.retain(is_wide);
    }
    if heads.len() != 1 {
        let cause = format!("it is not clear which of the sheets {} holds the table", quoted_list(&names));
        return Err(Problem::new(cause).remedy("Name one that has rows with --sheet.").into());
    }
    Ok(heads.remove(0))
}
