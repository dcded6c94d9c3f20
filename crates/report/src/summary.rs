//! What a command prints in the terminal.

use critlab_analysis::Warning;
use critlab_analysis::words::count;

use crate::{Table, printable};

#[derive(Clone, Debug)]
enum Part {
    Heading(String),
    /// With what stands before its first line.
    Text(&'static str, String),
    Table(Table),
    Gap,
}

#[derive(Clone, Debug, Default)]
pub struct Summary(Vec<Part>);

impl Summary {
    /// The width to render at where no terminal gives one.
    pub const WIDTH: usize = 110;

    pub fn heading(&mut self, text: impl Into<String>) {
        self.gap();
        self.0.push(Part::Heading(text.into()));
    }

    pub fn gap(&mut self) {
        self.0.extend((!self.0.is_empty()).then_some(Part::Gap));
    }

    pub fn text(&mut self, text: impl Into<String>) {
        self.0.push(Part::Text("", text.into()));
    }

    pub(crate) fn item(&mut self, mark: &'static str, text: impl Into<String>) {
        self.0.push(Part::Text(mark, text.into()));
    }

    /// Adds a table under its caption, cut to `most` rows.
    pub fn table(&mut self, mut table: Table, most: usize) {
        if table.rows.is_empty() {
            return;
        }
        let more = table.rows.len().saturating_sub(most);
        table.rows.truncate(most);
        if table.caption.is_empty() {
            self.gap()
        } else {
            self.heading(&table.caption)
        }
        self.0.push(Part::Table(table.trimmed()));
        if more > 0 {
            self.text(format!("... and {} more; --json and --out have them all.", count(more)));
        }
    }

    pub(crate) fn warnings<'a>(&mut self, warnings: impl IntoIterator<Item = &'a Warning>) {
        for (position, warning) in warnings.into_iter().enumerate() {
            self.0.extend((position == 0).then_some(Part::Gap));
            self.item("! ", warning.to_string());
        }
    }

    /// With `is_styled`, headings are bold.
    pub fn render(&self, width: usize, is_styled: bool) -> String {
        let styled = |code: u8, line: &str| if is_styled { format!("\x1b[{code}m{line}\x1b[0m") } else { line.into() };
        let wrap = |mark: &str, text: &str| {
            let indent = " ".repeat(mark.chars().count());
            let options =
                textwrap::Options::new(width).break_words(false).word_splitter(textwrap::WordSplitter::NoHyphenation);
            let options = options
                .word_separator(textwrap::WordSeparator::AsciiSpace)
                .initial_indent(mark)
                .subsequent_indent(&indent);
            textwrap::wrap(&printable(text), options).into_iter().map(String::from).collect::<Vec<_>>()
        };
        let lines = |part: &Part| match part {
            Part::Heading(text) => wrap("", text).iter().map(|line| styled(1, line)).collect(),
            Part::Text(mark, text) => wrap(mark, text),
            Part::Gap => vec![String::new()],
            Part::Table(table) => {
                let (header, rows) = table.terminal(width);
                header.iter().map(|line| styled(2, line)).chain(rows).collect()
            }
        };
        self.0.iter().flat_map(lines).map(|line| line + "\n").collect()
    }
}

/// Shares from 0 to 1 as a row of bars.
pub(crate) fn sparkline(shares: impl Iterator<Item = f64>) -> String {
    const BARS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    shares.map(|share| BARS[((share * 8.0) as usize).min(7)]).collect()
}
