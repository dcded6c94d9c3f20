//! Series over a shared axis, in one panel or a grid of them, with rows of figures under the axis.

use super::axis::{Extent, Scale};
use super::canvas::{Canvas, MARGIN, Rect};
use super::frame::{Frame, Values};
use super::grid::Grid;
use super::legend::{self, Entry, Key};
use super::style::Look;
use super::text::Font;
use super::{Across, Axis, Draw, Panel, Result, Series};

/// With more points than this on a numeric axis, intervals are drawn as a band.
const MOST_WHISKERS: usize = 8;
const NARROWEST_PANEL: f64 = 84.0;

#[derive(Clone, Debug)]
pub(crate) struct Lines {
    across: Across,
    up: Axis,
    panels: Vec<Panel>,
}

impl Lines {
    pub fn new(across: Across, up: Axis, panels: Vec<Panel>) -> Self {
        Self { across, up, panels }
    }

    fn series(&self) -> impl Iterator<Item = &Series> + Clone {
        self.panels.iter().flat_map(|panel| &panel.series)
    }

    fn draw_legend(&self, canvas: &Canvas) -> Result<f64> {
        let mut entries: Vec<Entry> = Vec::new();
        for panel in &self.panels {
            for (position, series) in panel.series.iter().enumerate() {
                if !series.name.is_empty() && entries.iter().all(|entry| entry.name != series.name) {
                    let look = panel.look(position, canvas.figures);
                    let key = if series.is_joined { Key::Line(look) } else { Key::Marker(look.marker, look.colour) };
                    entries.push(Entry { key, name: &series.name });
                }
            }
        }
        legend::draw(canvas, &entries)
    }

    fn scale_across(&self, width: f64) -> Scale {
        let xs = self.series().flat_map(|series| &series.points).map(|point| point.x);
        let ends = [xs.clone().fold(f64::MAX, f64::min), xs.fold(f64::MIN, f64::max)];
        let figures = self.series().flat_map(|series| &series.figure_rows).flat_map(|row| &row.figures);
        self.across.scale(ends, width, Font::NOTE.widest(figures.map(|figure| &figure.text)))
    }
}

impl Draw for Lines {
    fn is_empty(&self) -> bool {
        self.series().all(|series| series.points.is_empty())
    }

    fn draw(&self, canvas: &Canvas) -> Result<f64> {
        let points = self.series().flat_map(|series| &series.points);
        let extents: Vec<Extent> = points.map(|point| Extent { value: point.value, ci: point.ci }).collect();
        let y = self.up.scale(&extents, if self.panels.len() > 4 { 4 } else { 6 });
        let full_height = (0.34 * canvas.width).clamp(110.0, 165.0);
        let title = Font::LABEL.wrap(&self.up.title, full_height + 8.0, 3);
        let title_width = title.len() as f64 * Font::LABEL.line_height();
        let row_titles = self.series().flat_map(|series| &series.figure_rows).map(|row| row.title);
        let key_width = if self.panels.len() == 1 { 18.0 } else { 4.0 };
        let row_titles_width = Font::NOTE.widest(row_titles) + key_width;
        let left = MARGIN + (title_width + y.widest_label() + 8.0).max(row_titles_width);
        // A title that ran down past the first row of panels would cross the titles of its figures.
        let titles_cross = MARGIN + title_width + row_titles_width + 2.0 > left;

        let grid = Grid::new(canvas, self.panels.len(), left, NARROWEST_PANEL);
        let x = self.scale_across(grid.panel_width);
        let height = grid.panel_height(full_height.min(grid.panel_width));
        let has_bands =
            !self.across.is_categorical() && self.series().any(|series| series.points.len() > MOST_WHISKERS);
        let titles: Vec<&str> = self.panels.iter().map(|panel| panel.title.as_str()).collect();
        let mut span = [f64::MAX, 0.0];
        let bottom = grid.draw(canvas, &titles, self.draw_legend(canvas)?, |slot| {
            let panel = &self.panels[slot.index];
            let rect = Rect { left: slot.left, top: slot.top, width: grid.panel_width, height };
            if slot.index == 0 || !titles_cross {
                span = [span[0].min(rect.top), rect.bottom()];
            }
            let values = Values::Up { has_labels: slot.is_first_column };
            let mut frame = Frame::new(canvas, rect, x.clone(), y.clone(), values)?;
            if self.up.is_difference {
                frame.segment([(x.range.start, 0.0), (x.range.end, 0.0)], Look::REFERENCE.colour, 0.6)?;
            }
            panel.draw_series(&mut frame, has_bands)?;
            let top = self.across.draw(&frame, slot.is_last_row)? + 1.0;
            let top = panel.draw_figure_rows(&frame, top, slot.is_first_column)?;
            panel.draw_notes(&frame, top, grid.rows)
        })?;
        Grid::draw_title_up(canvas, &title, span)?;
        Ok(bottom)
    }
}
