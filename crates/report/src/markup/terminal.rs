use unicode_width::UnicodeWidthStr;

use crate::{Cell, Table, printable};

const GAP: usize = 2;
/// Text columns wrap to fit, but not below this width.
const NARROWEST: usize = 14;

impl Table {
    /// Its header and its rows, as lines that fit `width` where text can wrap enough.
    pub(crate) fn terminal(&self, width: usize) -> (Vec<String>, Vec<String>) {
        let titles: Vec<String> = self.columns.iter().map(|title| printable(title).into()).collect();
        let parts: Vec<Vec<(String, Option<String>)>> =
            self.rows.iter().map(|row| row.iter().map(Cell::parts).collect()).collect();
        // Values line up, and so do the intervals after them.
        let ci_width =
            |column: usize| parts.iter().filter_map(|row| Some(row[column].1.as_ref()?.width() + 1)).max().unwrap_or(0);
        let ci_widths: Vec<usize> = (0..titles.len()).map(ci_width).collect();
        let joined = |((value, ci), &width): (&(String, Option<String>), &usize)| {
            format!("{value}{:width$}", ci.as_ref().map_or(String::new(), |ci| format!(" {ci}")))
        };
        let rows: Vec<Vec<String>> = parts.iter().map(|row| row.iter().zip(&ci_widths).map(joined).collect()).collect();
        let longest_word = |title: &str| title.split(' ').map(UnicodeWidthStr::width).max().unwrap_or(0);
        let needed =
            |column: usize| rows.iter().map(|row| row[column].width()).fold(longest_word(&titles[column]), usize::max);
        let mut widths: Vec<usize> =
            (0..titles.len()).map(|column| needed(column).max(titles[column].width())).collect();
        let is_numeric: Vec<bool> = (0..titles.len()).map(|column| self.is_numeric(column)).collect();
        let floors = [
            (0..titles.len()).map(needed).collect::<Vec<_>>(),
            (0..titles.len()).map(|column| if is_numeric[column] { usize::MAX } else { NARROWEST }).collect(),
        ];
        // First the titles wrap, and then the text.
        for floor in floors {
            while widths.iter().sum::<usize>() + GAP * (widths.len() - 1) > width
                && let Some(widest) = (0..widths.len())
                    .filter(|&column| widths[column] > floor[column])
                    .max_by_key(|&column| widths[column] - floor[column])
            {
                widths[widest] -= (widths[widest] / 200).clamp(1, widths[widest] - floor[widest]);
            }
        }
        let lines = |cells: &[String], from_bottom: bool| {
            let wrap = |(cell, &width): (&String, &usize)| {
                if cell.width() <= width {
                    vec![cell.clone()]
                } else {
                    textwrap::wrap(cell, width).into_iter().map(String::from).collect()
                }
            };
            let wrapped: Vec<Vec<String>> = cells.iter().zip(&widths).map(wrap).collect();
            let height = wrapped.iter().map(Vec::len).max().unwrap_or(0);
            let line = |at: usize| {
                let cell = |(column, lines): (usize, &Vec<String>)| {
                    let at = if from_bottom { (at + lines.len()).wrapping_sub(height) } else { at };
                    let text = lines.get(at).map_or("", String::as_str);
                    let padding = " ".repeat(widths[column].saturating_sub(text.width()));
                    if is_numeric[column] { padding + text } else { text.to_owned() + &padding }
                };
                wrapped.iter().enumerate().map(cell).collect::<Vec<_>>().join(&" ".repeat(GAP)).trim_end().to_owned()
            };
            (0..height).map(line).collect::<Vec<_>>()
        };
        (lines(&titles, true), rows.iter().flat_map(|row| lines(row, false)).collect())
    }
}
