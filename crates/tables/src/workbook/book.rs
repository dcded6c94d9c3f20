//! A workbook's sheets, row by row, within the limit on expansion.

use std::collections::HashMap;
use std::io::{self, Cursor, Read};

use bytes::Bytes;
use calamine::{Reader, SheetType, Xlsx};
use zip::ZipArchive;

use super::cells::{Formula, SheetCell};
use crate::source::{expansion_limit, too_expansive};
use crate::{Error, Problem, Result};

pub(super) struct Book {
    xlsx: Xlsx<Cursor<Bytes>>,
    /// The most bytes that a sheet may expand to.
    limit: u64,
    /// It asks to be recalculated when it is opened, as those written by a program do.
    is_uncalculated: bool,
}

impl Book {
    pub fn open(bytes: Bytes) -> Result<Self> {
        let limit = expansion_limit(bytes.len() as u64);
        let mut archive = ZipArchive::new(Cursor::new(bytes.clone())).map_err(Error::unreadable)?;
        check_expansion(&mut archive, limit)?;
        let settings = archive.by_name("xl/workbook.xml").map_err(io::Error::other).and_then(io::read_to_string);
        let is_uncalculated = settings.is_ok_and(|xml| xml.contains("fullCalcOnLoad=\"1\""));
        let not_xlsx =
            |error| Problem::new(format!("this zip file is not an xlsx workbook: {error}")).remedy("Unpack it first.");
        Ok(Self { xlsx: Xlsx::new(Cursor::new(bytes)).map_err(not_xlsx)?, limit, is_uncalculated })
    }

    pub fn sheet_names(&self) -> Vec<String> {
        let sheets = self.xlsx.sheets_metadata().iter().filter(|sheet| sheet.typ == SheetType::WorkSheet);
        sheets.map(|sheet| sheet.name.clone()).collect()
    }

    /// The last line of each merged cell, by its first line and its column.
    pub fn merged_cells(&mut self, sheet: &str) -> Result<HashMap<(u64, usize), u64>> {
        let mut last_lines = HashMap::new();
        for area in self.xlsx.merge_cells_by_sheet_name(sheet).map_err(Error::unreadable)? {
            let ((first_row, column), (last_row, _)) = (area.start, area.end);
            last_lines.insert((u64::from(first_row) + 1, column as usize), u64::from(last_row) + 1);
        }
        Ok(last_lines)
    }

    /// Calls `visit` with the line and cells of each filled row until it returns false.
    pub fn each_row(&mut self, sheet: &str, mut visit: impl FnMut(u64, &mut Vec<SheetCell>) -> bool) -> Result<()> {
        let mut reader = self.xlsx.worksheet_cells_reader(sheet).map_err(Error::unreadable)?;
        let mut cells = Vec::new();
        let mut line = 0;
        let mut expanded = 0;
        while let Some(record) = reader.next_cell_with_formula_metadata().map_err(Error::unreadable)? {
            let (row, column) = (u64::from(record.pos.0), record.pos.1 as usize);
            if row + 1 != line {
                if !cells.is_empty() && !visit(line, &mut cells) {
                    return Ok(());
                }
                cells.clear();
                line = row + 1;
            }
            let cell = SheetCell::new(&record.value, record.formula.is_some(), self.is_uncalculated);
            expanded += (cell.text.len() + 8 * column.saturating_sub(cells.len()) + 8) as u64;
            if expanded > self.limit {
                return Err(too_expansive().into());
            } else if !cell.text.is_empty() || cell.formula == Formula::NeverRun {
                cells.resize(cells.len().max(column + 1), SheetCell::default());
                cells[column] = cell;
            }
        }
        if !cells.is_empty() {
            visit(line, &mut cells);
        }
        Ok(())
    }
}

/// Refuses a workbook that would fill memory as it is opened, since its shared texts are read whole.
fn check_expansion(archive: &mut ZipArchive<Cursor<Bytes>>, limit: u64) -> Result<()> {
    let mut left = limit;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(Error::unreadable)?;
        let size = io::copy(&mut part.take(left + 1), &mut io::sink())?;
        left = left.checked_sub(size).ok_or_else(too_expansive)?;
    }
    Ok(())
}
