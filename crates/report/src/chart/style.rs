//! Colours, markers and dashes. `report.css` names these colours to replace them in the dark theme.

use plotters::style::RGBColor;

use crate::Figures;

pub(super) const PAPER: RGBColor = RGBColor(255, 255, 255);
pub(super) const DARK: RGBColor = RGBColor(28, 33, 39);
pub(super) const GREY: RGBColor = RGBColor(92, 101, 110);
pub(super) const PALE: RGBColor = RGBColor(176, 184, 192);
pub(super) const FAINT: RGBColor = RGBColor(226, 230, 234);
pub(super) const BLUE: RGBColor = RGBColor(0, 114, 178);
pub(super) const RED: RGBColor = RGBColor(213, 94, 0);
pub(super) const GREEN: RGBColor = RGBColor(0, 140, 100);

/// After Okabe and Ito's colours, which colour-blind readers can tell apart.
const PALETTE: [RGBColor; 6] = [BLUE, RED, GREEN, DARK, RGBColor(190, 100, 150), RGBColor(200, 140, 0)];
const MARKERS: [Marker; 6] = [Marker::Disc, Marker::Square, Marker::Up, Marker::Diamond, Marker::Down, Marker::Right];
const DASHES: [Option<f64>; 6] = [None, Some(5.0), Some(1.5), Some(9.0), Some(3.0), None];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Marker {
    Disc,
    Square,
    Diamond,
    Up,
    Down,
    Left,
    Right,
    /// For a value that is there for reference.
    HollowDiamond,
}

/// How a series is drawn. Markers and dashes repeat what the colour says, for print in grey.
#[derive(Clone, Copy, Debug)]
pub(super) struct Look {
    pub colour: RGBColor,
    pub marker: Marker,
    /// The length of each stroke, if the line is dashed.
    pub dash: Option<f64>,
    pub line_width: f64,
}

impl Look {
    pub const REFERENCE: Self = Self { colour: GREY, marker: Marker::HollowDiamond, dash: Some(3.0), line_width: 0.8 };

    /// A group looks the same in every chart, as long as each group can have a look of its own.
    /// Any other series takes the look of its `position` in the panel.
    pub fn of(name: &str, position: usize, figures: &Figures) -> Self {
        let group = figures.groups.iter().position(|group| group == name);
        let index = group.filter(|_| figures.groups.len() <= PALETTE.len()).unwrap_or(position) % PALETTE.len();
        let chosen = figures.colours.get(name).map(|&[red, green, blue]| RGBColor(red, green, blue));
        Self { colour: chosen.unwrap_or(PALETTE[index]), marker: MARKERS[index], dash: DASHES[index], line_width: 1.2 }
    }
}
