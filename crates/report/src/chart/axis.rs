//! What an axis shows, and the range and ticks that it gets.

use std::ops::Range;

use critlab_analysis::stats::Interval;
use critlab_analysis::words::{Style, number};
use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};
use plotters::coord::types::RangedCoordf64;

use super::text::Font;

/// An axis makes room for an interval up to this many times the largest value, so that one wild interval cannot
/// flatten the rest.
const FARTHEST_REACH: f64 = 2.5;

#[derive(Clone, Debug)]
pub(crate) struct Axis {
    pub title: String,
    pub style: Style,
    /// It shows differences, with a line at zero.
    pub is_difference: bool,
}

/// A value that an axis must hold, with its interval.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub value: f64,
    pub ci: Interval,
}

impl Axis {
    pub fn of_values(title: impl Into<String>, style: Style) -> Self {
        Self { title: title.into(), style, is_difference: false }
    }

    pub fn of_differences(title: impl Into<String>, style: Style) -> Self {
        Self { title: title.into(), style, is_difference: true }
    }

    fn is_share(&self) -> bool {
        matches!(self.style, Style::Percent(_)) && !self.is_difference
    }

    /// It holds zero, every value, and every interval that is not wild. Those of shares never are.
    fn range(&self, extents: &[Extent]) -> Range<f64> {
        let is_bounded = self.is_share() || self.style == Style::Points;
        let reach = if is_bounded { f64::INFINITY } else { FARTHEST_REACH * typical_size(extents) };
        let bounds = extents.iter().flat_map(|extent| extent.ci.into_iter().flatten().chain([extent.value]));
        let bounds = bounds.map(|bound| bound.clamp(-reach, reach));
        let low = bounds.clone().fold(0.0, f64::min);
        let high = bounds.fold(0.0, f64::max);
        let padding = if high - low > 1e-9 { 0.06 * (high - low) } else { 1.0 };
        let start = if low < 0.0 || self.is_difference { low - padding } else { 0.0 };
        let end = if self.is_share() && high + padding > 0.85 { high.max(1.0) } else { high + padding };
        start..end
    }

    /// For a vertical axis.
    pub(super) fn scale(&self, extents: &[Extent], most_ticks: usize) -> Scale {
        self.scale_over(self.range(extents), most_ticks)
    }

    /// For a horizontal axis of this width.
    pub(super) fn scale_across(&self, extents: &[Extent], width: f64) -> Scale {
        self.fitted(self.range(extents), width)
    }

    /// With as many ticks as have room for their labels.
    pub(super) fn fitted(&self, range: Range<f64>, width: f64) -> Scale {
        let mut scale = self.scale_over(range, (width / 32.0).clamp(3.0, 8.0) as usize);
        while let [first, second, ..] = &scale.ticks[..]
            && scale.share(second.value) - scale.share(first.value) < (scale.widest_label() + 3.0) / width
        {
            // Every other tick goes, and zero stays.
            let zero = scale.ticks.iter().position(|tick| tick.value.abs() < 1e-12).unwrap_or(0);
            scale.ticks = scale.ticks.into_iter().skip(zero % 2).step_by(2).collect();
        }
        scale
    }

    fn scale_over(&self, range: Range<f64>, most_ticks: usize) -> Scale {
        let round_values = |most: usize| RangedCoordf64::from(range.clone()).key_points(most);
        let enough = (most_ticks..most_ticks + 4).map(round_values).find(|values| values.len() >= 3);
        let values = enough.unwrap_or_else(|| round_values(most_ticks));
        let step = if let [first, second, ..] = values[..] { second - first } else { 1.0 };
        let ticks = values.into_iter().map(|value| Tick { value, label: self.tick_label(value, step) }).collect();
        Scale { range, ticks }
    }

    fn tick_label(&self, value: f64, step: f64) -> String {
        let factor = if matches!(self.style, Style::Percent(_) | Style::Points) { 100.0 } else { 1.0 };
        let decimals = (-(step * factor * 1.001).log10().floor()).clamp(0.0, 9.0) as usize;
        let sign = if self.is_difference && value > step / 2.0 { "+" } else { "" };
        let digits = if step >= 1e7 { format!("{value:.1e}") } else { number(value * factor, decimals) };
        let unit = if matches!(self.style, Style::Percent(_)) { "%" } else { "" };
        format!("{sign}{digits}{unit}")
    }
}

/// The largest value, or the median interval's shorter arm if that is more.
fn typical_size(extents: &[Extent]) -> f64 {
    let shorter_arm = |extent: &Extent| extent.ci.map(|[low, high]| (extent.value - low).min(high - extent.value));
    let mut arms: Vec<f64> = extents.iter().filter_map(shorter_arm).collect();
    arms.sort_by(f64::total_cmp);
    let median_arm = arms.get(arms.len() / 2).copied().unwrap_or(0.0);
    extents.iter().map(|extent| extent.value.abs()).fold(median_arm.max(0.0), f64::max)
}

#[derive(Clone, Debug)]
pub(super) struct Tick {
    pub value: f64,
    pub label: String,
}

/// A linear coordinate for plotters, with ticks and labels of our choosing.
#[derive(Clone, Debug)]
pub(super) struct Scale {
    pub range: Range<f64>,
    pub ticks: Vec<Tick>,
}

impl Scale {
    pub fn unmarked(range: Range<f64>) -> Self {
        Self { range, ticks: Vec::new() }
    }

    /// How far along the axis a value lies, from 0 to 1. One beyond the axis stops at its end.
    pub fn share(&self, value: f64) -> f64 {
        ((value - self.range.start) / (self.range.end - self.range.start)).clamp(0.0, 1.0)
    }

    pub fn widest_label(&self) -> f64 {
        Font::TICK.widest(self.ticks.iter().map(|tick| &tick.label))
    }
}

impl Ranged for Scale {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (start, end): (i32, i32)) -> i32 {
        start + (f64::from(end - start) * self.share(*value)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        let is_minor_grid = hint.weight().allow_light_points();
        if is_minor_grid { Vec::new() } else { self.ticks.iter().map(|tick| tick.value).collect() }
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

impl ValueFormatter<f64> for Scale {
    fn format_ext(&self, value: &f64) -> String {
        self.ticks.iter().find(|tick| tick.value == *value).map(|tick| tick.label.clone()).unwrap_or_default()
    }
}
