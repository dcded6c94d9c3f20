//! A document as one page that needs nothing else.

use minijinja::{Environment, Value, context};

use crate::{Block, Document, RenderError, Table, printable};

/// A page shows this many rows of a table; its files have them all.
const MOST_ROWS: usize = 400;

fn table(table: &Table, is_detail: bool) -> Value {
    let numeric: Vec<bool> = (0..table.columns.len()).map(|column| table.is_numeric(column)).collect();
    let rows: Vec<Vec<_>> =
        table.rows.iter().take(MOST_ROWS).map(|row| row.iter().map(crate::Cell::parts).collect()).collect();
    let (columns, more): (Vec<_>, _) =
        (table.columns.iter().map(|title| printable(title)).collect(), table.rows.len() - rows.len());
    context! { table => table.name, caption => printable(&table.caption), columns, numeric, rows, more, is_detail }
}

fn block(block: &Block) -> Result<Value, RenderError> {
    Ok(match block {
        Block::Text(text) => context! { text => printable(text) },
        Block::Table(own) => table(own, false),
        Block::Detail(own) => table(own, true),
        Block::Chart(chart) => {
            context! { chart => chart.name, caption => printable(&chart.caption), svg => Value::from_safe_string(chart.svg()?) }
        }
    })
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
        let section = |section: &crate::Section| {
            section
                .blocks
                .iter()
                .map(block)
                .collect::<Result<Vec<_>, _>>()
                .map(|blocks| context! { title => printable(&section.title), blocks })
        };
        let leading = self.warnings.iter().filter(|warning| !warning.is_aside && warning.code != "simulated");
        let values = context! {
            is_page,
            title => self.title,
            subtitle => printable(&self.subtitle),
            is_simulated => self.is_simulated,
            findings => self.findings.iter().map(|finding| printable(finding)).collect::<Vec<_>>(),
            warnings => leading.map(|warning| (printable(&warning.message), warning.next_step.as_deref().map(printable))).collect::<Vec<_>>(),
            sections => self.sections.iter().map(section).collect::<Result<Vec<_>, _>>()?,
            style => Value::from_safe_string(include_str!("../templates/report.css").into()),
        };
        Environment::new()
            .render_named_str("report.html", include_str!("../templates/report.html"), values)
            .map_err(RenderError::new)
    }
}
