//! The horizontal axis of curves, bars and strips.

use critlab_analysis::words::{Style, number};

use super::Result;
use super::axis::{Axis, Scale, Tick};
use super::canvas::Align;
use super::frame::{AXIS_HEIGHT, Frame};
use super::text::Font;

const LONGEST_UPWARD_LABEL: f64 = 70.0;

#[derive(Clone, Debug)]
enum Kind {
    WholeNumbers,
    Numbers,
    /// The first is at 0, the next at 1, and so on. Every one is labelled.
    Categories(Vec<String>),
}

#[derive(Clone, Debug)]
pub(crate) struct Across {
    title: String,
    kind: Kind,
}

impl Across {
    pub fn whole_numbers(title: impl Into<String>) -> Self {
        Self { title: title.into(), kind: Kind::WholeNumbers }
    }

    pub fn numbers(title: impl Into<String>) -> Self {
        Self { title: title.into(), kind: Kind::Numbers }
    }

    pub fn categories<T: Into<String>>(title: impl Into<String>, labels: impl IntoIterator<Item = T>) -> Self {
        Self { title: title.into(), kind: Kind::Categories(labels.into_iter().map(Into::into).collect()) }
    }

    pub(super) fn is_categorical(&self) -> bool {
        matches!(self.kind, Kind::Categories(_))
    }

    /// A scale from `first` to `last`, whose ticks leave room for a text of `widest_figure` under each.
    pub(super) fn scale(&self, [first, last]: [f64; 2], width: f64, widest_figure: f64) -> Scale {
        match &self.kind {
            Kind::WholeNumbers => whole_number_scale(first, last, width, widest_figure),
            Kind::Numbers => {
                let padding = if last > first { 0.05 * (last - first) } else { 1.0 };
                Axis::of_values("", Style::Significant).fitted(first - padding..last + padding, width)
            }
            Kind::Categories(labels) => {
                let ticks = (0..labels.len()).map(|index| Tick { value: index as f64, label: String::new() });
                Scale { range: -0.5..labels.len() as f64 - 0.5, ticks: ticks.collect() }
            }
        }
    }

    /// Draws the names of any categories, and the title if it `has_title`. Returns where they end.
    pub(super) fn draw(&self, frame: &Frame, has_title: bool) -> Result<f64> {
        let top = match &self.kind {
            Kind::Categories(labels) => draw_categories(frame, labels)?,
            Kind::WholeNumbers | Kind::Numbers => frame.rect.bottom() + AXIS_HEIGHT,
        };
        if !has_title {
            return Ok(top);
        }
        let title = Font::LABEL.wrap(&self.title, frame.rect.width + 8.0, 3);
        Ok(top + frame.canvas.paragraph(&title, (frame.rect.centre(), top), Font::LABEL, Align::Centre)?)
    }
}

fn whole_number_scale(first: f64, last: f64, width: f64, widest_figure: f64) -> Scale {
    let unit = width / (last - first + 1.0);
    let room = Font::TICK.width(&number(last, 0)).max(widest_figure) + 5.0;
    let mut round_steps = (0..12).flat_map(|power| [1.0, 2.0, 5.0].map(|step| step * 10f64.powi(power)));
    let step = round_steps.find(|step| step * unit >= room).unwrap_or(last.max(1.0));
    // In small steps, 1, 3, 5 reads better than 1, 4, 6.
    let origin = if step <= 2.0 { first } else { 0.0 };
    let multiples = (((first - origin) / step).ceil() as i64..).map(|times| origin + times as f64 * step);
    let multiples = multiples.take_while(|&value| value <= last);
    // The first always has a tick, and one too near it gives way.
    let values = [first].into_iter().chain(multiples.filter(|value| (value - first) * unit >= room));
    let ticks = values.map(|value| Tick { value, label: number(value, 0) }).collect();
    Scale { range: first - 0.5..last + 0.5, ticks }
}

/// Side by side if their words fit, else in two staggered rows, else reading upward. Returns where they end.
fn draw_categories(frame: &Frame, labels: &[String]) -> Result<f64> {
    let Frame { canvas, rect, .. } = frame;
    let room = rect.width / labels.len() as f64 - 2.0;
    let labels: Vec<&str> = labels.iter().map(|label| canvas.figures.label(label)).collect();
    let words_fit = Font::TICK.widest(labels.iter().flat_map(|label| label.split(' '))) <= room;
    let last_fits = Font::TICK.widest(labels.last()) <= room + 12.0;
    let is_staggered = !words_fit && last_fits && Font::TICK.widest(&labels) <= 2.0 * room;
    let wrapped = if words_fit {
        Font::TICK.wrap_names(&labels, room, 3)
    } else {
        Font::TICK.wrap_names(&labels, LONGEST_UPWARD_LABEL.max(2.0 * room), 1)
    };
    let mut bottom = rect.bottom();
    for (index, lines) in wrapped.iter().enumerate() {
        let (x, _) = frame.spot((index as f64, 0.0));
        let mut top = rect.bottom() + 4.0;
        if is_staggered && index % 2 == 1 {
            top += Font::TICK.line_height();
        }
        let height = if words_fit || is_staggered {
            canvas.paragraph(lines, (x, top), Font::TICK, Align::Centre)?
        } else {
            canvas.upward_text(&lines.concat(), (x, top), Font::TICK, Align::Right)?;
            Font::TICK.widest(lines)
        };
        bottom = bottom.max(top + height + 2.0);
    }
    Ok(bottom)
}
