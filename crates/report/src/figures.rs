//! How a study wants its charts and tables to look.

use std::collections::BTreeMap;

pub(crate) const POINTS_PER_INCH: f64 = 72.0;

/// Red, green and blue.
pub type Colour = [u8; 3];

/// As CSS writes one: `#0072b2` or `teal`.
pub fn parse_colour(text: &str) -> Option<Colour> {
    let colour: svgtypes::Color = text.trim().parse().ok()?;
    Some([colour.red, colour.green, colour.blue])
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Figures {
    /// In inches.
    pub width: Option<f64>,
    /// By a group's name.
    pub labels: BTreeMap<String, String>,
    /// By a group's name.
    pub colours: BTreeMap<String, Colour>,
    /// The groups' names, in the order in which they take the default colours.
    pub groups: Vec<String>,
    /// The user chose that order, so no chart may sort the groups by their results.
    pub is_ordered: bool,
}

impl Figures {
    /// The text width of a two-column paper, in inches.
    pub const DEFAULT_WIDTH: f64 = 7.0;

    /// Any narrower, and 7-point text leaves no room for the data.
    pub fn checked_width(inches: f64) -> Result<f64, &'static str> {
        if (2.5..=20.0).contains(&inches) {
            Ok(inches)
        } else {
            Err("a width is from 2.5 to 20 inches, and a paper's column is 3.3")
        }
    }

    /// What a group is called where people read it. Any other text is its own label.
    pub fn label<'a>(&'a self, name: &'a str) -> &'a str {
        self.labels.get(name).map_or(name, String::as_str)
    }
}
