//! Titled panels, in as many columns as the width allows.

use super::Result;
use super::canvas::{Align, Canvas, MARGIN};
use super::text::Font;

const GAP: f64 = 12.0;
const MOST_COLUMNS: usize = 3;

pub(super) struct Grid {
    /// Where the first column starts.
    left: f64,
    pub columns: usize,
    pub rows: usize,
    pub panel_width: f64,
}

/// Where one panel goes, under its title.
pub(super) struct Slot {
    pub index: usize,
    pub left: f64,
    pub top: f64,
    pub is_first_column: bool,
    pub is_last_row: bool,
    /// No panel stands under it.
    pub is_lowest: bool,
}

impl Grid {
    pub fn new(canvas: &Canvas, panels: usize, left: f64, narrowest: f64) -> Self {
        let room = canvas.width - MARGIN - 3.0 - left + GAP;
        let most_columns = ((room / (narrowest + GAP)) as usize).clamp(1, MOST_COLUMNS);
        let rows = panels.div_ceil(most_columns).max(1);
        // Four panels stand two by two, not three and one.
        let columns = panels.div_ceil(rows).max(1);
        Self { left, columns, rows, panel_width: room / columns as f64 - GAP }
    }

    /// The height of a plotting area: `most` in one row, and lower in more, so that they fit on a page.
    pub fn panel_height(&self, most: f64) -> f64 {
        most.min(match self.rows {
            1 => most,
            2 => 0.6 * most.max(130.0),
            3 => 66.0,
            _ => 48.0,
        })
    }

    /// Sets the title of the vertical axes once, at the left, between two heights.
    pub fn draw_title_up(canvas: &Canvas, lines: &[String], [top, bottom]: [f64; 2]) -> Result {
        for (row, line) in lines.iter().enumerate() {
            let spot = (MARGIN + (row as f64 + 0.5) * Font::LABEL.line_height(), top.midpoint(bottom));
            canvas.upward_text(line, spot, Font::LABEL, Align::Centre)?;
        }
        Ok(())
    }

    /// `draw_panel` returns where its panel ends, and this where the last row does.
    pub fn draw(
        &self,
        canvas: &Canvas,
        titles: &[&str],
        mut top: f64,
        mut draw_panel: impl FnMut(Slot) -> Result<f64>,
    ) -> Result<f64> {
        let labels: Vec<&str> = titles.iter().map(|title| canvas.figures.label(title)).collect();
        let panels = titles.len();
        let titles = Font::TITLE.wrap_names(&labels, self.panel_width, 4);
        for (row, titles) in titles.chunks(self.columns).enumerate() {
            let height = |lines: &Vec<String>| lines.len() as f64 * Font::TITLE.line_height();
            let titles_end = top + 3.0 + titles.iter().map(height).fold(0.0, f64::max);
            for (column, title) in titles.iter().enumerate() {
                let left = self.left + column as f64 * (self.panel_width + GAP);
                canvas.paragraph(title, (left, titles_end - height(title)), Font::TITLE, Align::Left)?;
                let index = row * self.columns + column;
                let is_lowest = index + self.columns >= panels;
                let is_last_row = row + 1 == panels.div_ceil(self.columns);
                let slot =
                    Slot { index, left, top: titles_end + 5.0, is_first_column: column == 0, is_last_row, is_lowest };
                top = top.max(draw_panel(slot)?);
            }
            top += 3.0;
        }
        Ok(top)
    }
}
