//! How many sessions had each length: a panel for each group, with its mean.

use critlab_analysis::words::Style;

use super::axis::Extent;
use super::canvas::{Align, Canvas, MARGIN, Rect};
use super::frame::{AXIS_HEIGHT, Frame, Values};
use super::grid::Grid;
use super::legend::{self, Entry, Key};
use super::style::{BLUE, DARK, Look, Marker, PALE};
use super::text::Font;
use super::{Across, Axis, Draw, Result};

const NARROWEST_PANEL: f64 = 84.0;

/// The sessions with a length from `first` to `last`, as shares of the group's.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bar {
    pub first: f64,
    pub last: f64,
    /// Those that count in the mean.
    pub counted: f64,
    pub others: f64,
}

#[derive(Clone, Debug)]
pub(crate) struct Histogram {
    pub title: String,
    pub bars: Vec<Bar>,
    pub mean: Option<f64>,
}

#[derive(Clone, Debug)]
pub(crate) struct Histograms {
    /// What the sessions that count in the mean are called.
    pub counted_name: &'static str,
    pub others_name: &'static str,
    pub panels: Vec<Histogram>,
}

impl Histogram {
    fn draw(&self, frame: &mut Frame) -> Result {
        for bar in &self.bars {
            let gap = 0.08 * (bar.last - bar.first + 1.0);
            let left = bar.first - 0.5 + gap;
            let right = bar.last + 0.5 - gap;
            if bar.counted > 0.0 {
                frame.bar([(left, 0.0), (right, bar.counted)], BLUE)?;
            }
            if bar.others > 0.0 {
                frame.bar([(left, bar.counted), (right, bar.counted + bar.others)], PALE)?;
            }
        }
        let Some(mean) = self.mean else { return Ok(()) };
        let top = frame.y.range.end;
        frame.curve(vec![(mean, 0.0), (mean, top)], Look { colour: DARK, ..Look::REFERENCE })?;
        frame.marker((mean, top), Marker::Down, 2.0, DARK)?;
        let (x, y) = frame.spot((mean, top));
        let text = Style::Decimals(1).write(mean);
        if x < frame.rect.centre() {
            frame.canvas.text(&text, (x + 5.0, y + 1.0), Font::TICK, Align::Left)
        } else {
            frame.canvas.text(&text, (x - 5.0, y + 1.0), Font::TICK, Align::Right)
        }
    }
}

impl Draw for Histograms {
    fn is_empty(&self) -> bool {
        self.panels.iter().all(|panel| panel.bars.is_empty())
    }

    fn draw(&self, canvas: &Canvas) -> Result<f64> {
        let bars = self.panels.iter().flat_map(|panel| &panel.bars);
        let mut entries = vec![Entry { key: Key::Swatch(BLUE), name: self.counted_name }];
        if bars.clone().any(|bar| bar.others > 0.0) {
            entries.push(Entry { key: Key::Swatch(PALE), name: self.others_name });
        }
        entries.push(Entry { key: Key::Marker(Marker::Down, DARK), name: "Mean" });

        // The mean's label needs room above the tallest bar.
        let tallest = 1.1 * bars.clone().map(|bar| bar.counted + bar.others).fold(0.0, f64::max);
        let y = Axis::of_values("", Style::Percent(0)).scale(&[Extent { value: tallest.min(1.0), ci: None }], 4);
        let left = MARGIN + Font::LABEL.line_height() + y.widest_label() + 8.0;
        let grid = Grid::new(canvas, self.panels.len(), left, NARROWEST_PANEL);
        let across = Across::whole_numbers("Length (cycles)");
        let x = across.scale([1.0, bars.map(|bar| bar.last).fold(1.0, f64::max)], grid.panel_width, 0.0);
        let height = grid.panel_height(if grid.rows > 1 { 60.0 } else { 90.0 });
        let titles: Vec<&str> = self.panels.iter().map(|panel| panel.title.as_str()).collect();
        let top = legend::draw(canvas, &entries)?;
        let bottom = grid.draw(canvas, &titles, top, |slot| {
            let rect = Rect { left: slot.left, top: slot.top + 2.0, width: grid.panel_width, height };
            let values = Values::Up { has_labels: slot.is_first_column };
            let mut frame = Frame::new(canvas, rect, x.clone(), y.clone(), values)?;
            self.panels[slot.index].draw(&mut frame)?;
            across.draw(&frame, slot.is_last_row)
        })?;
        Grid::draw_title_up(canvas, &["Sessions".into()], [top, bottom - AXIS_HEIGHT])?;
        Ok(bottom)
    }
}
