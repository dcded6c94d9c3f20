//! What a command prints in the terminal.

use critlab_analysis::Warning;
use critlab_analysis::words::count;

use crate::{Table, printable};

const BOLD: u8 = 1;
const DIM: u8 = 2;

#[derive(Clone, Debug)]
enum Part {
    Heading(String),
    Text {
        /// What stands before its first line.
        mark: &'static str,
        text: String,
    },
    Table(Table),
    Gap,
}

#[derive(Clone, Debug, Default)]
pub struct Summary {
    parts: Vec<Part>,
}

impl Summary {
    /// The width to render at where no terminal gives one.
    pub const WIDTH: usize = 110;

    pub fn heading(&mut self, text: impl Into<String>) {
        self.gap();
        self.parts.push(Part::Heading(text.into()));
    }

    pub fn gap(&mut self) {
        if !self.parts.is_empty() {
            self.parts.push(Part::Gap);
        }
    }

    pub fn text(&mut self, text: impl Into<String>) {
        self.item("", text);
    }

    pub(crate) fn item(&mut self, mark: &'static str, text: impl Into<String>) {
        self.parts.push(Part::Text { mark, text: text.into() });
    }

    /// Adds a table under its caption, cut to `most_rows`.
    pub fn table(&mut self, mut table: Table, most_rows: usize) {
        if table.rows.is_empty() {
            return;
        }
        let more = table.rows.len().saturating_sub(most_rows);
        table.rows.truncate(most_rows);
        if table.caption.is_empty() {
            self.gap();
        } else {
            self.heading(&table.caption);
        }
        self.parts.push(Part::Table(table.trimmed()));
        if more > 0 {
            self.text(format!("... and {} more; --json and --out have them all.", count(more)));
        }
    }

    pub(crate) fn warnings<'a>(&mut self, warnings: impl IntoIterator<Item = &'a Warning>) {
        for (position, warning) in warnings.into_iter().enumerate() {
            if position == 0 {
                self.parts.push(Part::Gap);
            }
            self.item("! ", warning.to_string());
        }
    }

    /// With `is_styled`, headings are bold.
    pub fn render(&self, width: usize, is_styled: bool) -> String {
        let styled = |code: u8, line: String| if is_styled { format!("\x1b[{code}m{line}\x1b[0m") } else { line };
        let mut lines = Vec::new();
        for part in &self.parts {
            match part {
                Part::Heading(text) => lines.extend(wrap("", text, width).into_iter().map(|line| styled(BOLD, line))),
                Part::Text { mark, text } => lines.extend(wrap(mark, text, width)),
                Part::Gap => lines.push(String::new()),
                Part::Table(table) => {
                    let table = table.terminal(width);
                    lines.extend(table.header.into_iter().map(|line| styled(DIM, line)));
                    lines.extend(table.rows);
                }
            }
        }
        lines.into_iter().map(|line| line + "\n").collect()
    }
}

/// Breaks lines at spaces only, so that an option or a path can be copied whole.
fn wrap(mark: &str, text: &str, width: usize) -> Vec<String> {
    let indent = " ".repeat(mark.chars().count());
    let options = textwrap::Options::new(width)
        .break_words(false)
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .initial_indent(mark)
        .subsequent_indent(&indent);
    textwrap::wrap(&printable(text), options).into_iter().map(String::from).collect()
}

/// Shares from 0 to 1 as a row of bars.
pub(crate) fn sparkline(shares: impl Iterator<Item = f64>) -> String {
    const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    shares.map(|share| BARS[((share * 8.0) as usize).min(7)]).collect()
}
