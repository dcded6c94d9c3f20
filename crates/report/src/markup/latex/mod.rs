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
/// In inches. A width up to the second means a paper of two columns.
const USUAL_COLUMN: f64 = 3.3;
const WIDEST_COLUMN: f64 = 3.6;
/// Allows for the error in estimating widths, in points.
const SLACK: f64 = 3.0;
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

/// Some rows of a block, which make one `tabular`.
struct Piece<'a> {
    block: &'a Block,
    rows: &'a [Vec<Shown>],
}

/// Each block in turn, cut into pages. A block that fits on one page is not cut.
fn pages<'a>(rows: &'a [Vec<Shown>], blocks: &'a [Block]) -> Vec<Vec<Piece<'a>>> {
    let mut pages = Vec::new();
    let mut page = Vec::new();
    let mut used = 0;
    for block in blocks {
        let whole = HEAD_LINES + rows.iter().map(|row| lines(row, block)).sum::<usize>();
        if used > 0 && used + whole > MOST_LINES {
            pages.push(std::mem::take(&mut page));
            used = 0;
        }
        used += HEAD_LINES;
        let mut start = 0;
        for (index, row) in rows.iter().enumerate() {
            if index > start && used + lines(row, block) > MOST_LINES {
                pages.push(vec![Piece { block, rows: &rows[start..index] }]);
                start = index;
                used = HEAD_LINES;
            }
            used += lines(row, block);
        }
        page.push(Piece { block, rows: &rows[start..] });
    }
    pages.push(page);
    pages
}

fn shortened(mut shown: Shown) -> Shown {
    if let Some((end, _)) = shown.value.char_indices().nth(MOST_LETTERS) {
        shown.value.replace_range(end.., "…");
    }
    shown
}

impl Table {
    fn tabular(&self, &Piece { block, rows }: &Piece) -> String {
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
    /// In a paper of two columns, a table that does not fit in one spans both.
    pub fn latex(&self, inches: Option<f64>) -> String {
        let rows: Vec<Vec<Shown>> =
            self.rows.iter().map(|row| row.iter().map(|cell| shortened(cell.parts())).collect()).collect();
        let column = inches.filter(|&inches| inches <= WIDEST_COLUMN);
        let column_room = column.unwrap_or(USUAL_COLUMN) * POINTS_PER_INCH - SLACK;
        let page_room =
            column.map(|inches| 2.0 * inches).or(inches).map_or(DEFAULT_ROOM, |inches| inches * POINTS_PER_INCH);
        let mut blocks = layout::blocks(self, &rows, if column.is_some() { column_room } else { page_room - SLACK });
        if blocks.len() > 1 {
            blocks = layout::blocks(self, &rows, page_room - SLACK);
        }
        let fits_column = blocks.iter().all(|block| block.width() <= column_room);
        let float = if fits_column { "table" } else { "table*" };
        let caption = escaped(&self.full_caption());
        let mut floats = String::new();
        for (page, pieces) in pages(&rows, &blocks).into_iter().enumerate() {
            if page > 0 && page % MOST_FLOATS_WAITING == 0 {
                floats += "\\clearpage\n";
            }
            let heading = match page {
                0 => format!(r"\caption{{{caption}}}\label{{tab:{}}}", self.name),
                _ => r"\addtocounter{table}{-1}\caption{(continued)}".into(),
            };
            let tabulars = Vec::from_iter(pieces.iter().map(|piece| self.tabular(piece))).join("  \\par\\medskip\n");
            floats += &format!(
                r"\begin{{{float}}}[tp]
  {heading}\smallskip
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
