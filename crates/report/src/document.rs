//! A report, before it is given a format.

use std::sync::Arc;

use critlab_analysis::Warning;
use rayon::prelude::*;

use crate::{Chart, ChartFormat, Figures, RenderError, Table, TableFormat};

#[derive(Clone, Debug)]
pub enum Block {
    Text(String),
    /// Results in words that can go into a paper as they are.
    Sentences(Vec<String>),
    Table(Table),
    /// A table that a page shows only on request, and in print.
    Detail(Table),
    Chart(Chart),
}

impl Block {
    /// A table that is folded away if it has more than `most_rows`.
    pub(crate) fn table_or_detail(table: Table, most_rows: usize) -> Self {
        if table.rows.len() > most_rows { Self::Detail(table) } else { Self::Table(table) }
    }

    pub(crate) fn simulated(mut self) -> Self {
        match &mut self {
            Self::Table(table) | Self::Detail(table) => table.is_simulated = true,
            Self::Chart(chart) => chart.is_simulated = true,
            Self::Text(_) | Self::Sentences(_) => {}
        }
        self
    }

    fn is_empty(&self) -> bool {
        match self {
            Self::Text(text) => text.is_empty(),
            Self::Sentences(sentences) => sentences.is_empty(),
            Self::Table(table) | Self::Detail(table) => table.rows.is_empty(),
            Self::Chart(chart) => chart.is_empty(),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Section {
    pub title: String,
    pub blocks: Vec<Block>,
}

#[derive(Clone, Debug, Default)]
pub struct Document {
    pub title: String,
    pub subtitle: String,
    pub is_simulated: bool,
    /// The answer in one line.
    pub headline: String,
    /// The answer in a few sentences.
    pub findings: Vec<String>,
    /// The one picture of the first screen.
    pub lead: Option<Block>,
    /// Findings that should worry the reader, shown before the warnings.
    pub alerts: Vec<String>,
    pub warnings: Vec<Warning>,
    pub sections: Vec<Section>,
    pub(crate) figures: Arc<Figures>,
}

/// One file of a report.
type File = (String, Vec<u8>);

impl Document {
    /// The blocks that have something to show, marked if the whole report is simulated.
    fn shown(&self, blocks: impl IntoIterator<Item = Block>) -> Vec<Block> {
        let blocks = blocks.into_iter().filter(|block| !block.is_empty());
        blocks.map(|block| if self.is_simulated { block.simulated() } else { block }).collect()
    }

    pub(crate) fn lead_with(&mut self, chart: Chart) {
        self.lead = self.shown([Block::Chart(chart)]).pop();
    }

    /// Adds the blocks that have something to show. Text that introduces nothing is dropped with them.
    pub(crate) fn section(&mut self, title: &str, blocks: impl IntoIterator<Item = Block>) {
        let is_prose = |blocks: &[Block]| blocks.iter().all(|block| matches!(block, Block::Text(_)));
        let offered: Vec<Block> = blocks.into_iter().collect();
        let was_prose = is_prose(&offered);
        let blocks = self.shown(offered);
        if !blocks.is_empty() && (was_prose || !is_prose(&blocks)) {
            self.sections.push(Section { title: title.into(), blocks });
        }
    }

    /// Gives every chart and table the study's width, labels and colours.
    pub fn styled(mut self, figures: Figures) -> Self {
        self.figures = Arc::new(figures);
        for block in self.lead.iter_mut().chain(self.sections.iter_mut().flat_map(|section| &mut section.blocks)) {
            match block {
                Block::Table(table) | Block::Detail(table) => table.label_groups(&self.figures),
                Block::Chart(chart) => chart.figures = self.figures.clone(),
                Block::Text(_) | Block::Sentences(_) => {}
            }
        }
        self
    }

    fn blocks(&self) -> impl Iterator<Item = &Block> {
        self.lead.iter().chain(self.sections.iter().flat_map(|section| &section.blocks))
    }

    pub fn tables(&self) -> impl Iterator<Item = &Table> {
        self.blocks().filter_map(|block| match block {
            Block::Table(table) | Block::Detail(table) => Some(table),
            _ => None,
        })
    }

    pub fn charts(&self) -> impl Iterator<Item = &Chart> {
        self.blocks().filter_map(|block| if let Block::Chart(chart) = block { Some(chart) } else { None })
    }

    fn chart_files(&self) -> Result<Vec<File>, RenderError> {
        let charts: Vec<&Chart> = self.charts().collect();
        let drawn = charts.par_iter().with_max_len(1).map(|chart| chart.files(&ChartFormat::ALL, None));
        let mut files = Vec::new();
        for (chart, contents) in charts.iter().zip(drawn.collect::<Result<Vec<_>, _>>()?) {
            files.extend(ChartFormat::ALL.map(|format| chart_path(chart, format)).into_iter().zip(contents));
        }
        Ok(files)
    }

    fn text_files(&self) -> Result<Vec<File>, RenderError> {
        let mut files = Vec::new();
        for table in self.tables() {
            for format in TableFormat::ALL {
                let text = match format {
                    TableFormat::Csv => table.csv(),
                    TableFormat::Markdown => table.markdown(),
                    TableFormat::Latex => table.latex(self.figures.width),
                };
                files.push((table_path(table, format), text.into_bytes()));
            }
        }
        files.push(("report.html".into(), self.html()?.into_bytes()));
        Ok(files)
    }

    /// The page, and every chart and table in each format, by their paths in a report folder.
    pub fn files(&self) -> Result<Vec<File>, RenderError> {
        let (charts, texts) = rayon::join(|| self.chart_files(), || self.text_files());
        let mut files = texts?;
        files.extend(charts?);
        Ok(files)
    }
}

pub(crate) fn chart_path(chart: &Chart, format: ChartFormat) -> String {
    format!("charts/{}.{}", chart.name, format.extension())
}

pub(crate) fn table_path(table: &Table, format: TableFormat) -> String {
    format!("tables/{}.{}", table.name, format.extension())
}
