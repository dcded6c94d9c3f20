//! A report, before it is given a format.

use critlab_analysis::Warning;
use rayon::prelude::*;

use crate::{Chart, RenderError, Table};

#[derive(Clone, Debug)]
pub enum Block {
    Text(String),
    Table(Table),
    /// A table that a page shows only on request.
    Detail(Table),
    Chart(Chart),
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
    pub findings: Vec<String>,
    pub warnings: Vec<Warning>,
    pub sections: Vec<Section>,
}

impl Document {
    /// Adds the blocks that have something to show. Text that introduces nothing is dropped with them.
    pub(crate) fn section(&mut self, title: &str, blocks: impl IntoIterator<Item = Block>) {
        let mut blocks: Vec<Block> = blocks.into_iter().collect();
        let is_prose = blocks.iter().all(|block| matches!(block, Block::Text(_)));
        blocks.retain_mut(|block| match block {
            Block::Text(_) => true,
            Block::Table(table) | Block::Detail(table) => {
                table.is_simulated |= self.is_simulated;
                !table.rows.is_empty()
            }
            Block::Chart(chart) => {
                chart.is_simulated |= self.is_simulated;
                !chart.is_empty()
            }
        });
        if blocks.iter().any(|block| is_prose || !matches!(block, Block::Text(_))) {
            self.sections.push(Section { title: title.into(), blocks });
        }
    }

    fn blocks(&self) -> impl Iterator<Item = &Block> {
        self.sections.iter().flat_map(|section| &section.blocks)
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

    /// The page, and every chart and table in each format, by their paths in a report folder.
    pub fn files(&self) -> Result<Vec<(String, Vec<u8>)>, RenderError> {
        let charts = || {
            self.charts()
                .collect::<Vec<_>>()
                .into_par_iter()
                .with_max_len(1)
                .map(Chart::files)
                .collect::<Result<Vec<_>, _>>()
        };
        let texts = || {
            let table = |table: &Table| {
                [("csv", table.csv()), ("md", table.markdown()), ("tex", table.latex())]
                    .map(|(ending, text)| (format!("tables/{}.{ending}", table.name), text))
            };
            self.html()
                .map(|page| self.tables().flat_map(table).chain([("report.html".into(), page)]).collect::<Vec<_>>())
        };
        let (charts, texts) = rayon::join(charts, texts);
        Ok(texts?
            .into_iter()
            .map(|(path, text)| (path, text.into_bytes()))
            .chain(charts?.into_iter().flatten())
            .collect())
    }
}
