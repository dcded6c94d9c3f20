//! A document as one page that needs nothing else, and runs no script.

use minijinja::{Environment, Value, context};

use crate::document::{chart_path, table_path};
use crate::{Block, Cell, Chart, ChartFormat, Document, Figures, RenderError, Section, Table, TableFormat, printable};

/// A page shows this many rows of a table; its files have them all.
const MOST_ROWS: usize = 400;
/// Each chart is drawn a second time for phones, at this width in inches.
const PHONE_WIDTH: f64 = 3.3;
/// On a phone, a table whose rows need more characters than this becomes a list of cards.
const PHONE_CHARACTERS: usize = 46;

fn link(extension: &str, path: String) -> Value {
    // The stems of files are critlab's own.
    context! { format => extension.to_uppercase(), path => Value::from_safe_string(path) }
}

/// About how many characters a row takes, with every text wrapped as far as it can be.
fn narrowest_row(table: &Table) -> usize {
    let longest_word = |text: &str| text.split([' ', '-']).map(|word| word.chars().count()).max().unwrap_or(0);
    let cell_width = |cell: &Cell| {
        let shown = cell.parts();
        longest_word(&shown.value).max(shown.interval.map_or(0, |interval| interval.chars().count() - 3))
    };
    let column_width = |column: usize| {
        let cells = table.rows.iter().take(MOST_ROWS).map(|row| cell_width(&row[column]));
        2 + cells.fold(longest_word(&table.columns[column]), usize::max)
    };
    (0..table.columns.len()).map(column_width).sum()
}

fn table(table: &Table, is_detail: bool) -> Value {
    let column = |index: usize| {
        context! { title => printable(&table.columns[index]), is_numeric => table.is_numeric(index) }
    };
    let rows: Vec<Vec<_>> =
        table.rows.iter().take(MOST_ROWS).map(|row| row.iter().map(Cell::parts).collect()).collect();
    context! {
        table => table.name,
        caption => printable(&table.caption),
        columns => Vec::from_iter((0..table.columns.len()).map(column)),
        more => table.rows.len() - rows.len(),
        rows,
        is_detail,
        // In print, such a table runs in two columns.
        is_long => table.rows.len() > 30 && (2..=5).contains(&table.columns.len()),
        is_wide => narrowest_row(table) > PHONE_CHARACTERS,
        links => TableFormat::ALL.map(|format| link(format.extension(), table_path(table, format))),
    }
}

fn chart(chart: &Chart) -> Result<Value, RenderError> {
    Ok(context! {
        chart => chart.name,
        caption => printable(&chart.caption),
        wide => Value::from_safe_string(chart.svg_at(Figures::DEFAULT_WIDTH)?),
        narrow => Value::from_safe_string(chart.svg_at(PHONE_WIDTH)?),
        links => ChartFormat::ALL.map(|format| link(format.extension(), chart_path(chart, format))),
    })
}

fn texts(texts: &[String]) -> Value {
    texts.iter().map(|text| printable(text).into_owned()).collect()
}

fn block(block: &Block) -> Result<Value, RenderError> {
    match block {
        Block::Text(text) => Ok(context! { text => printable(text) }),
        Block::Sentences(sentences) => Ok(context! { sentences => texts(sentences) }),
        Block::Table(shown) => Ok(table(shown, false)),
        Block::Detail(folded) => Ok(table(folded, true)),
        Block::Chart(drawn) => chart(drawn),
    }
}

fn section(section: &Section) -> Result<Value, RenderError> {
    let blocks = section.blocks.iter().map(block).collect::<Result<Vec<_>, _>>()?;
    Ok(context! { title => printable(&section.title), blocks })
}

impl Document {
    pub fn html(&self) -> Result<String, RenderError> {
        self.render(true)
    }

    /// The same to stand inside another page, as in a notebook.
    pub fn html_fragment(&self) -> Result<String, RenderError> {
        self.render(false)
    }

    fn render(&self, is_page: bool) -> Result<String, RenderError> {
        let leading = self.warnings.iter().filter(|warning| !warning.is_aside && warning.code != "simulated");
        let warnings = leading.map(|warning| {
            context! { message => printable(&warning.message), step => warning.next_step.as_deref().map(printable) }
        });
        let values = context! {
            is_page,
            title => self.title,
            subtitle => printable(&self.subtitle),
            is_simulated => self.is_simulated,
            headline => printable(&self.headline),
            findings => texts(&self.findings),
            lead => self.lead.as_ref().map(block).transpose()?,
            alerts => texts(&self.alerts),
            warnings => Vec::from_iter(warnings),
            sections => self.sections.iter().map(section).collect::<Result<Vec<_>, _>>()?,
            style => Value::from_safe_string(include_str!("../templates/report.css").into()),
        };
        Environment::new()
            .render_named_str("report.html", include_str!("../templates/report.html"), values)
            .map_err(RenderError::new)
    }
}
