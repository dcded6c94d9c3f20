//! Charts for a paper: one text width wide, readable in grey, and drawn with a font of their own.

mod axis;
mod canvas;
mod export;
mod forest;
mod lines;

pub(crate) use axis::Axis;
pub(crate) use forest::{Dot, Forest, ForestRow};
pub(crate) use lines::{Lines, Panel, Point, Series};

use canvas::{Align, Canvas, Ink, WIDTH};

/// Charts have no data that can make drawing fail; this is for faults in the libraries.
#[derive(Clone, Debug, thiserror::Error)]
#[error("the report cannot be drawn: {0}")]
pub struct RenderError(String);

impl RenderError {
    pub(crate) fn new(error: impl std::fmt::Display) -> Self {
        Self(error.to_string())
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Plot {
    Forest(Forest),
    Lines(Lines),
}

#[derive(Clone, Debug)]
pub struct Chart {
    /// The stem of its files' names. Never a user's text.
    pub name: String,
    pub caption: String,
    pub is_simulated: bool,
    plot: Plot,
    /// Small print under the plot, such as what the whiskers are.
    footnote: String,
}

impl Chart {
    pub(crate) fn new(name: &str, caption: impl Into<String>, plot: Plot, footnote: impl Into<String>) -> Self {
        Self { name: name.into(), caption: caption.into(), is_simulated: false, plot, footnote: footnote.into() }
    }

    pub(crate) fn is_empty(&self) -> bool {
        match &self.plot {
            Plot::Forest(forest) => forest.rows.iter().all(|row| row.dots.iter().all(Option::is_none)),
            Plot::Lines(lines) => {
                lines.panels.iter().flat_map(|panel| &panel.series).all(|series| series.points.is_empty())
            }
        }
    }

    fn draw(&self) -> Canvas {
        let mut canvas = Canvas::default();
        let bottom = match &self.plot {
            Plot::Forest(forest) => forest.draw(&mut canvas),
            Plot::Lines(lines) => lines.draw(&mut canvas),
        };
        let footnote = format!("{}{}", if self.is_simulated { "Simulated data. " } else { "" }, self.footnote);
        let lines = canvas::wrap(&footnote, Ink::NOTE, WIDTH - 8.0, 4);
        canvas.height = bottom + 6.0 + canvas.paragraph(&lines, (4.0, bottom + 2.0), Ink::NOTE, Align::Left);
        canvas
    }

    /// With its text as text, to be set in a page.
    pub fn svg(&self) -> Result<String, RenderError> {
        self.draw().svg()
    }
}
