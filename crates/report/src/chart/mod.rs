//! Charts for a paper: drawn for the width asked for, with no text below 7 points, and readable in grey.
//!
//! Each kind of [`Plot`] has a file. Plotters draws axes, grids and series, through a `Frame`. What depends on
//! the size of text (margins, legends, wrapped names) is laid out here, since plotters neither wraps text nor
//! grows to fit it. Lengths are in points.

mod across;
mod axis;
mod canvas;
mod export;
mod forest;
mod frame;
mod grid;
mod histogram;
mod legend;
mod lines;
mod matrix;
mod panel;
mod series;
mod strips;
mod style;
mod text;

use std::sync::Arc;

pub(crate) use across::Across;
pub(crate) use axis::Axis;
pub use export::ChartFormat;
pub(crate) use forest::{Dot, Forest, ForestRow};
pub(crate) use histogram::{Bar, Histogram, Histograms};
pub(crate) use lines::Lines;
pub(crate) use matrix::{Matrices, Matrix};
pub(crate) use panel::Panel;
pub(crate) use series::{Point, Series};
pub(crate) use strips::{StripPanel, Strips};

use crate::Figures;
use crate::figures::POINTS_PER_INCH;
use canvas::{Align, Canvas, Drawing, MARGIN};
use text::Font;

/// Charts have no data that can make drawing fail; this is for faults in the libraries.
#[derive(Clone, Debug, thiserror::Error)]
#[error("the report cannot be drawn: {0}")]
pub struct RenderError(String);

impl RenderError {
    pub(crate) fn new(error: impl std::fmt::Display) -> Self {
        Self(error.to_string())
    }
}

type Result<T = ()> = std::result::Result<T, RenderError>;

/// What every kind of plot does.
trait Draw {
    fn is_empty(&self) -> bool;

    /// Draws from the top of the canvas, and returns the height used.
    fn draw(&self, canvas: &Canvas) -> Result<f64>;
}

#[derive(Clone, Debug)]
pub(crate) enum Plot {
    Forest(Forest),
    Lines(Lines),
    Histograms(Histograms),
    Strips(Strips),
    Matrices(Matrices),
}

#[derive(Clone, Debug)]
pub struct Chart {
    /// The stem of its files' names. Never a user's text.
    pub name: String,
    pub caption: String,
    pub is_simulated: bool,
    /// A row, series or panel that bears a group's name takes its label and colour from these.
    pub(crate) figures: Arc<Figures>,
    plot: Plot,
    /// Small print under the plot, such as what the whiskers are.
    footnote: String,
}

impl Chart {
    pub(crate) fn new(name: &str, caption: impl Into<String>, plot: Plot, footnote: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            caption: caption.into(),
            is_simulated: false,
            figures: Arc::default(),
            plot,
            footnote: footnote.into(),
        }
    }

    fn plot(&self) -> &dyn Draw {
        match &self.plot {
            Plot::Forest(plot) => plot,
            Plot::Lines(plot) => plot,
            Plot::Histograms(plot) => plot,
            Plot::Strips(plot) => plot,
            Plot::Matrices(plot) => plot,
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.plot().is_empty()
    }

    fn draw(&self, inches: f64) -> Result<Drawing> {
        Drawing::new(inches * POINTS_PER_INCH, &self.figures, |canvas| {
            let bottom = self.plot().draw(canvas)?;
            let mut footnote = self.footnote.clone();
            if self.is_simulated {
                footnote.insert_str(0, "Simulated data. ");
            }
            for remark in canvas.remarks.take() {
                footnote = format!("{footnote} {remark}");
            }
            let lines = Font::NOTE.wrap(&footnote, canvas.width - 2.0 * MARGIN, 12);
            Ok(bottom + 6.0 + canvas.paragraph(&lines, (MARGIN, bottom + 3.0), Font::NOTE, Align::Left)?)
        })
    }

    /// At the study's width.
    pub fn svg(&self) -> Result<String> {
        self.svg_at(self.inches())
    }

    pub(crate) fn svg_at(&self, inches: f64) -> Result<String> {
        Ok(self.draw(inches)?.svg())
    }

    fn inches(&self) -> f64 {
        self.figures.width.unwrap_or(Figures::DEFAULT_WIDTH)
    }
}
