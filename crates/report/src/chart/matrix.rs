//! Shares in a table of shaded cells: a panel for each group.

use plotters::style::Color;

use super::canvas::{Align, Canvas, MARGIN, Rect};
use super::grid::Grid;
use super::style::{BLUE, FAINT, PAPER};
use super::text::Font;
use super::{Draw, Result};

const ROW_HEIGHT: f64 = 10.0;
/// More rows of panels would not fit on a page.
const MOST_ROWS: usize = 4;
/// Two digits fit in it.
const NARROWEST_CELL: f64 = 10.5;

#[derive(Clone, Debug)]
pub(crate) struct Matrix {
    pub title: String,
    /// By row, then by column.
    pub shares: Vec<Vec<f64>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Matrices {
    pub rows: Vec<String>,
    pub columns: Vec<String>,
    pub panels: Vec<Matrix>,
}

fn one_line_each(names: &[String], width: f64) -> Vec<String> {
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    Font::TICK.wrap_names(&names, width, 1).iter().map(|lines| lines.concat()).collect()
}

fn draw_cell(canvas: &Canvas, cell: Rect, share: f64) -> Result {
    if share == 0.0 {
        return Ok(());
    }
    // The power spreads out the small shares, which are most.
    let shade = (share.powf(0.7) * 100.0).round() / 100.0;
    canvas.fill(cell, BLUE.mix(shade))?;
    let font = if shade > 0.72 { Font { colour: PAPER, ..Font::TICK } } else { Font::TICK };
    let percent = format!("{:.0}", 100.0 * share);
    if percent != "0" {
        canvas.text(&percent, (cell.centre(), cell.top + cell.height / 2.0), font, Align::Centre)?;
    }
    Ok(())
}

impl Draw for Matrices {
    fn is_empty(&self) -> bool {
        self.panels.iter().flat_map(|panel| &panel.shares).flatten().all(|&share| share == 0.0)
    }

    fn draw(&self, canvas: &Canvas) -> Result<f64> {
        let longest_name = (0.27 * canvas.width).min(90.0);
        let rows = one_line_each(&self.rows, longest_name);
        let columns = one_line_each(&self.columns, longest_name);
        let left = MARGIN + Font::TICK.widest(&rows) + 4.0;
        let grid = Grid::new(canvas, self.panels.len(), left, NARROWEST_CELL * columns.len() as f64);
        let cell_width = grid.panel_width / columns.len() as f64;
        let is_level = Font::TICK.widest(&columns) + 3.0 < cell_width;
        if grid.rows > MOST_ROWS {
            canvas.remark("The table has the groups for which there is no room.");
        }
        let titles: Vec<&str> =
            self.panels.iter().take(MOST_ROWS * grid.columns).map(|panel| panel.title.as_str()).collect();
        grid.draw(canvas, &titles, 0.0, |slot| {
            let right = slot.left + grid.panel_width;
            let mut top = slot.top;
            for (name, shares) in rows.iter().zip(&self.panels[slot.index].shares) {
                canvas.line([(slot.left, top), (right, top)], FAINT, 0.4)?;
                if slot.is_first_column {
                    canvas.text(name, (slot.left - 4.0, top + ROW_HEIGHT / 2.0), Font::TICK, Align::Right)?;
                }
                for (column, &share) in shares.iter().enumerate() {
                    let left = slot.left + column as f64 * cell_width;
                    draw_cell(canvas, Rect { left, top, width: cell_width, height: ROW_HEIGHT }, share)?;
                }
                top += ROW_HEIGHT;
            }
            canvas.line([(slot.left, top), (right, top)], FAINT, 0.4)?;
            if !slot.is_lowest {
                return Ok(top);
            }
            for (column, name) in columns.iter().enumerate() {
                let x = slot.left + (column as f64 + 0.5) * cell_width;
                if is_level {
                    canvas.text(name, (x, top + 7.0), Font::TICK, Align::Centre)?;
                } else {
                    canvas.upward_text(name, (x, top + 3.0), Font::TICK, Align::Right)?;
                }
            }
            Ok(top + 4.0 + if is_level { Font::TICK.line_height() } else { Font::TICK.widest(&columns) })
        })
    }
}
