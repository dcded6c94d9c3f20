//! Named rows of estimates with their intervals, in panels side by side.

mod layout;

use critlab_analysis::stats::Interval;

use super::axis::{Extent, Scale};
use super::canvas::{Align, Canvas, MARGIN, Rect};
use super::frame::{AXIS_HEIGHT, Frame, Values};
use super::style::{GREY, Look, Marker};
use super::text::Font;
use super::{Axis, Draw, Result};
use layout::Layout;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Dot {
    pub value: f64,
    pub ci: Interval,
    /// Drawn as a hollow marker.
    pub reference: Option<f64>,
}

impl Dot {
    pub fn new(value: impl Into<Option<f64>>, ci: Interval) -> Option<Self> {
        value.into().map(|value| Self { value, ci, reference: None })
    }
}

/// A row with no dots is a heading.
#[derive(Clone, Debug, Default)]
pub(crate) struct ForestRow {
    pub label: String,
    /// One for each panel.
    pub dots: Vec<Option<Dot>>,
    /// One for each column of notes.
    pub notes: Vec<String>,
}

impl ForestRow {
    pub fn heading(label: impl Into<String>) -> Self {
        Self { label: label.into(), ..Self::default() }
    }

    fn is_heading(&self) -> bool {
        self.dots.is_empty()
    }

    fn dot(&self, panel: usize) -> Option<Dot> {
        self.dots.get(panel).copied().flatten()
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Forest {
    pub panels: Vec<Axis>,
    /// The titles of the columns on the right, such as n.
    pub notes: Vec<&'static str>,
    pub rows: Vec<ForestRow>,
}

impl Forest {
    /// More than a page can hold are left to the table.
    const MOST_ROWS: usize = 60;

    /// Returns the height used below the rows.
    fn draw_panel(&self, canvas: &Canvas, layout: &Layout, panel: usize, rect: Rect) -> Result<f64> {
        let axis = &self.panels[panel];
        let mut extents = Vec::new();
        for dot in layout.rows.iter().filter_map(|placed| placed.row.dot(panel)) {
            extents.push(Extent { value: dot.value, ci: dot.ci });
            extents.extend(dot.reference.map(|value| Extent { value, ci: None }));
        }
        let x = axis.scale_across(&extents, rect.width);
        let mut frame = Frame::new(canvas, rect, x, Scale::unmarked(0.0..rect.height), Values::Across)?;
        if axis.is_difference {
            frame.segment([(0.0, 0.0), (0.0, rect.height)], GREY, 0.6)?;
        }
        for placed in &layout.rows {
            let Some(dot) = placed.row.dot(panel) else { continue };
            let y = rect.bottom() - placed.dot_level;
            let colour = Look::of(&placed.row.label, 0, canvas.figures).colour;
            if let Some(reference) = dot.reference {
                frame.marker((reference, y), Look::REFERENCE.marker, 2.2, Look::REFERENCE.colour)?;
            }
            if let Some(ci) = dot.ci {
                frame.whisker(ci.map(|bound| (bound, y)), colour, 1.3)?;
            }
            frame.marker((dot.value, y), Marker::Disc, 2.5, colour)?;
        }
        let title = Font::LABEL.wrap(&axis.title, rect.width + 14.0, 4);
        let top = rect.bottom() + AXIS_HEIGHT;
        Ok(AXIS_HEIGHT + 2.0 + canvas.paragraph(&title, (rect.centre(), top), Font::LABEL, Align::Centre)?)
    }
}

impl Draw for Forest {
    fn is_empty(&self) -> bool {
        self.rows.iter().all(|row| row.dots.iter().all(Option::is_none))
    }

    fn draw(&self, canvas: &Canvas) -> Result<f64> {
        let rows = &self.rows[..self.rows.len().min(Self::MOST_ROWS)];
        let has_dots = |panel: &usize| rows.iter().any(|row| row.dot(*panel).is_some());
        let panels: Vec<usize> = (0..self.panels.len()).filter(has_dots).collect();
        let layout = Layout::new(canvas, rows, &self.notes, panels.len());
        let mut bottom = layout.bottom;
        for (&panel, &rect) in panels.iter().zip(&layout.panels) {
            bottom = bottom.max(layout.bottom + self.draw_panel(canvas, &layout, panel, rect)?);
        }
        layout.draw_text(canvas)?;
        if self.rows.len() > rows.len() {
            let more = format!("The first {} of {} rows; the table has them all.", rows.len(), self.rows.len());
            bottom += canvas.paragraph(&[more], (MARGIN, bottom), Font::NOTE, Align::Left)?;
        }
        Ok(bottom)
    }
}
