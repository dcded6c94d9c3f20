use critlab_analysis::words::{Style, number};
use plotters::coord::ranged1d::Ranged;
use plotters::coord::types::RangedCoordf64;

#[derive(Clone, Debug)]
pub(crate) struct Axis {
    pub title: String,
    pub style: Style,
    /// It shows differences, with a line at zero.
    pub is_difference: bool,
}

impl Axis {
    pub fn of_values(title: impl Into<String>, style: Style) -> Self {
        Self { title: title.into(), style, is_difference: false }
    }

    pub fn of_differences(title: impl Into<String>, style: Style) -> Self {
        Self { title: title.into(), style, is_difference: true }
    }

    /// A scale that holds zero and all of `values`, with at most `ticks` ticks.
    pub(super) fn scale(&self, values: impl Iterator<Item = f64>, ticks: usize) -> Scale {
        let (low, high) = values.fold((0.0f64, 0.0f64), |(low, high), value| (low.min(value), high.max(value)));
        let is_share = matches!(self.style, Style::Percent(_)) && !self.is_difference;
        let pad = if high - low > 1e-9 { 0.06 * (high - low) } else { 1.0 };
        let low = if low < 0.0 || self.is_difference { low - pad } else { 0.0 };
        let high = if is_share && high + pad > 0.85 { 1.0 } else { high + pad };
        let points = |most: usize| RangedCoordf64::from(low..high).key_points(most);
        let ticks = (ticks..ticks + 4).map(points).find(|points| points.len() >= 3).unwrap_or_else(|| points(ticks));
        let factor = if matches!(self.style, Style::Percent(_) | Style::Points) { 100.0 } else { 1.0 };
        let step = if let [first, second, ..] = ticks[..] { (second - first) * factor } else { 1.0 };
        let decimals = (-(step * 1.001).log10().floor()).clamp(0.0, 9.0) as usize;
        let label = |tick: f64| {
            let sign = if self.is_difference && tick * factor > step / 2.0 { "+" } else { "" };
            let digits = if step >= 1e7 { format!("{:.1e}", tick) } else { number(tick * factor, decimals) };
            (tick, format!("{sign}{digits}{}", if matches!(self.style, Style::Percent(_)) { "%" } else { "" }))
        };
        Scale { low, high, ticks: ticks.into_iter().map(label).collect() }
    }
}

pub(super) struct Scale {
    low: f64,
    high: f64,
    pub ticks: Vec<(f64, String)>,
}

impl Scale {
    /// Where a value falls between the ends of the axis. One beyond them stops at the end.
    pub fn place(&self, value: f64, [start, end]: [f64; 2]) -> f64 {
        start + (end - start) * ((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }
}

/// The part of an interval that the axis makes room for, so that one wild interval cannot flatten the rest.
pub(super) fn reach(points: impl Iterator<Item = (f64, Option<[f64; 2]>)> + Clone) -> impl Iterator<Item = f64> {
    let mut widths: Vec<f64> =
        points.clone().filter_map(|(value, ci)| ci.map(|[low, high]| (value - low).min(high - value))).collect();
    widths.sort_by(f64::total_cmp);
    let largest = points
        .clone()
        .fold(widths.get(widths.len() / 2).copied().unwrap_or(0.0), |largest, (value, _)| value.abs().max(largest));
    points
        .flat_map(move |(value, ci)| ci.into_iter().flatten().chain([value]))
        .map(move |value| value.clamp(-2.5 * largest, 2.5 * largest))
}
