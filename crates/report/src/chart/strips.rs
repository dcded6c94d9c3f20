//! Sessions as strips, one under another, with a patch of colour for each cycle.

use critlab_analysis::why::{Deed, Strip};
use plotters::style::RGBColor;

use super::axis::Scale;
use super::canvas::{Canvas, MARGIN, Rect};
use super::frame::{Frame, Values};
use super::grid::Grid;
use super::legend::{self, Entry, Key};
use super::style::{BLUE, DARK, GREEN, Marker, PALE, RED};
use super::{Across, Draw, Result};

const NARROWEST_PANEL: f64 = 100.0;

#[derive(Clone, Debug)]
pub(crate) struct StripPanel {
    pub title: String,
    pub strips: Vec<Strip>,
}

#[derive(Clone, Debug)]
pub(crate) struct Strips {
    pub panels: Vec<StripPanel>,
    /// The last cycle shown.
    pub cycles: usize,
}

/// They differ in lightness too, for print in grey.
fn colour(deed: Deed) -> RGBColor {
    match deed {
        Deed::Unit => RGBColor(160, 205, 235),
        Deed::Compound => BLUE,
        Deed::Other => RGBColor(232, 215, 160),
        Deed::Accept => GREEN,
        Deed::Abandon => RED,
        Deed::Nothing => PALE,
    }
}

fn name(deed: Deed) -> &'static str {
    match deed {
        Deed::Unit => "Unit",
        Deed::Compound => "Compound",
        Deed::Other => "Other feedback",
        Deed::Accept => "Accept",
        Deed::Abandon => "Abandon",
        Deed::Nothing => "No action",
    }
}

impl Strips {
    fn legend(&self) -> Vec<Entry<'static>> {
        let strips = self.panels.iter().flat_map(|panel| &panel.strips);
        let is_shown = |deed: &Deed| strips.clone().any(|strip| strip.deeds.contains(deed));
        let entry = |deed: Deed| Entry { key: Key::Swatch(colour(deed)), name: name(deed) };
        let mut entries: Vec<Entry> = Deed::ALL.into_iter().filter(is_shown).map(entry).collect();
        if strips.clone().any(|strip| strip.length > self.cycles) {
            entries.push(Entry { key: Key::Marker(Marker::Right, DARK), name: "Goes on" });
        }
        entries
    }

    /// `level` counts strips from the axis.
    fn draw_strip(&self, frame: &mut Frame, strip: &Strip, level: f64) -> Result {
        let mut start = 0.5;
        for run in strip.deeds[..strip.deeds.len().min(self.cycles)].chunk_by(|a, b| a == b) {
            let end = start + run.len() as f64;
            frame.bar([(start, level + 0.12), (end, level + 0.88)], colour(run[0]))?;
            start = end;
        }
        if strip.length > self.cycles {
            let (x, y) = frame.spot((start, level + 0.5));
            frame.canvas.marker((x + 1.8, y), Marker::Right, 1.2, DARK)?;
        }
        Ok(())
    }
}

impl Draw for Strips {
    fn is_empty(&self) -> bool {
        self.panels.iter().all(|panel| panel.strips.is_empty())
    }

    fn draw(&self, canvas: &Canvas) -> Result<f64> {
        let grid = Grid::new(canvas, self.panels.len(), MARGIN + 2.0, NARROWEST_PANEL);
        let across = Across::whole_numbers("Cycle");
        let x = across.scale([1.0, self.cycles as f64], grid.panel_width, 0.0);
        let most_strips = self.panels.iter().map(|panel| panel.strips.len()).max().unwrap_or(0) as f64;
        let height = (7.0 * most_strips).min((400.0 / grid.rows as f64).clamp(75.0, 150.0));
        let titles: Vec<&str> = self.panels.iter().map(|panel| panel.title.as_str()).collect();
        grid.draw(canvas, &titles, legend::draw(canvas, &self.legend())?, |slot| {
            let rect = Rect { left: slot.left, top: slot.top, width: grid.panel_width, height };
            let y = Scale::unmarked(-0.4..most_strips);
            let mut frame = Frame::new(canvas, rect, x.clone(), y, Values::Up { has_labels: false })?;
            for (level, strip) in self.panels[slot.index].strips.iter().rev().enumerate() {
                self.draw_strip(&mut frame, strip, level as f64)?;
            }
            across.draw(&frame, slot.is_last_row)
        })
    }
}
