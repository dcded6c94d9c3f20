//! A table in 8-point type that fits its width, and goes on in further floats if it is longer than a page.

mod escape;
mod layout;

use crate::Table;
use crate::figures::POINTS_PER_INCH;
use crate::table::Shown;
use escape::{SCRIPT, SCRIPT_DEFINITION, escaped, width};
use layout::{Block, Column, GAP, words};

/// The text width of LaTeX's `article`, the narrowest of the usual classes, in points.
const DEFAULT_ROOM: f64 = 345.0;
/// A table any wider spans both columns of a two-column paper.
const COLUMN_WIDTH: f64 = 3.3 * POINTS_PER_INCH;
/// On one page, beside the caption.
const MOST_LINES: usize = 46;
/// What a block's titles and rules take.
const HEAD_LINES: usize = 5;
/// LaTeX keeps only so many floats waiting for a page.
const MOST_FLOATS_WAITING: usize = 8;
/// A longer text would not fit on a page.
const MOST_LETTERS: usize = 500;

/// Text that wraps if it is wider than its column. `anchor` is the line that it shares with its row: `t` or `b`.
fn wrapped(text: &str, column: Column, anchor: char) -> String {
    if width(text) <= column.width + 0.01 {
        return escaped(text);
    }
    let breakable = |word: &str| {
        if width(word.trim_end()) <= column.width + 0.01 {
            return escaped(word);
        }
        Vec::from_iter(word.chars().map(|letter| escaped(&letter.to_string()))).join(r"\allowbreak{}")
    };
    let text: String = words(text).map(breakable).collect::<String>().replace("--", "-{}-");
    let ragged = if column.is_numeric { r"\raggedleft" } else { r"\raggedright" };
    format!(r"\parbox[{anchor}]{{{:.0}pt}}{{{ragged}\strut {text}\strut}}", column.width.ceil())
}

fn cell(shown: &Shown, column: Column, is_stacked: bool) -> String {
    let value = if column.is_numeric { escaped(&shown.value) } else { wrapped(&shown.value, column, 't') };
    match shown.interval.as_deref().map(escaped) {
        Some(interval) if is_stacked => {
            format!(r"\begin{{tabular}}[t]{{@{{}}r@{{}}}}{value}\\{interval}\end{{tabular}}")
        }
        Some(interval) => format!("{value} {interval}"),
        None => value,
    }
}

/// At most how many lines a row takes in a block.
fn lines(row: &[Shown], block: &Block) -> usize {
    let of_cell = |column: &Column| {
        let Shown { value, interval } = &row[column.index];
        let full_lines = width(value) / (column.width + 0.01);
        // Wrapped lines are about two thirds full.
        let text_lines = if full_lines <= 1.0 { 1 } else { (1.5 * full_lines).ceil() as usize };
        text_lines + usize::from(block.is_stacked && interval.is_some())
    };
    block.columns.iter().map(of_cell).max().unwrap_or(1)
}

fn pages<'a>(rows: &'a [Vec<Shown>], blocks: &[Block]) -> Vec<&'a [Vec<Shown>]> {
    let mut pages = Vec::new();
    let mut start = 0;
    let mut used = 0;
    for (index, row) in rows.iter().enumerate() {
        let needed: usize = blocks.iter().map(|block| lines(row, block)).sum();
        if index > start && used + needed + HEAD_LINES * blocks.len() > MOST_LINES {
            pages.push(&rows[start..index]);
            start = index;
            used = 0;
        }
        used += needed;
    }
    pages.push(&rows[start..]);
    pages
}

fn shortened(mut shown: Shown) -> Shown {
    if let Some((end, _)) = shown.value.char_indices().nth(MOST_LETTERS) {
        shown.value.replace_range(end.., "…");
    }
    shown
}

impl Table {
    fn tabular(&self, block: &Block, rows: &[Vec<Shown>]) -> String {
        let line = |text: &dyn Fn(Column) -> String| {
            format!("    {} \\\\\n", Vec::from_iter(block.columns.iter().copied().map(text)).join(" & "))
        };
        let alignment: String = block.columns.iter().map(|column| if column.is_numeric { 'r' } else { 'l' }).collect();
        let titles = line(&|column| wrapped(&self.columns[column.index], column, 'b'));
        let body: String =
            rows.iter().map(|row| line(&|column| cell(&row[column.index], column, block.is_stacked))).collect();
        format!(
            r"  \begin{{tabular}}{{@{{}}{alignment}@{{}}}}
    \toprule
{titles}    \midrule
{body}    \bottomrule
  \end{{tabular}}
"
        )
    }

    /// Needs the `booktabs` package. It is at most `inches` wide, or else as wide as the text of an `article`.
    pub fn latex(&self, inches: Option<f64>) -> String {
        let rows: Vec<Vec<Shown>> =
            self.rows.iter().map(|row| row.iter().map(|cell| shortened(cell.parts())).collect()).collect();
        let blocks = layout::blocks(self, &rows, inches.map_or(DEFAULT_ROOM, |inches| inches * POINTS_PER_INCH) - 3.0);
        let float = if blocks.iter().any(|block| block.width() > COLUMN_WIDTH) { "table*" } else { "table" };
        let caption = escaped(&self.full_caption());
        let mut floats = String::new();
        for (page, rows) in pages(&rows, &blocks).into_iter().enumerate() {
            if page > 0 && page % MOST_FLOATS_WAITING == 0 {
                floats += "\\clearpage\n";
            }
            let heading = match page {
                0 => format!(r"\caption{{{caption}}}\label{{tab:{}}}", self.name),
                _ => r"\addtocounter{table}{-1}\caption{(continued)}".into(),
            };
            let tabulars =
                Vec::from_iter(blocks.iter().map(|block| self.tabular(block, rows))).join("  \\par\\medskip\n");
            floats += &format!(
                r"\begin{{{float}}}[tp]
  {heading}
  \centering\fontsize{{8}}{{9.5}}\selectfont\setlength{{\tabcolsep}}{{{}pt}}
{tabulars}\end{{{float}}}
",
                GAP / 2.0
            );
        }
        let definition = if floats.contains(SCRIPT) { format!("{SCRIPT_DEFINITION}\n") } else { String::new() };
        format!("% \\usepackage{{booktabs}}\n{definition}{floats}")
    }
}
