//! How charts and tables look: their width, and each group's label, colour and place.

use std::collections::BTreeMap;

use critlab_analysis::Warning;
use critlab_analysis::words::list;
use critlab_logs::{CROSSED, Trial};
use critlab_report::{Colour, Figures, parse_colour};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::config::{items, text};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub(crate) struct FigureSettings {
    #[serde(deserialize_with = "width")]
    width: Option<f64>,
    #[serde(deserialize_with = "pairs")]
    label: Vec<String>,
    #[serde(deserialize_with = "colours")]
    colour: BTreeMap<String, Colour>,
    #[serde(deserialize_with = "names")]
    order: Vec<String>,
}

fn width<'de, D: Deserializer<'de>>(given: D) -> Result<Option<f64>, D::Error> {
    Figures::checked_width(f64::deserialize(given)?).map(Some).map_err(D::Error::custom)
}

/// A list, or names with commas between them.
fn names<'de, D: Deserializer<'de>>(given: D) -> Result<Vec<String>, D::Error> {
    Ok(match Value::deserialize(given)? {
        Value::String(names) => names.split(',').map(|name| name.trim().into()).collect(),
        other => items(other).into_iter().map(text).collect(),
    })
}

/// A table, or a list of `GROUP=VALUE`, as such a list.
fn pairs<'de, D: Deserializer<'de>>(given: D) -> Result<Vec<String>, D::Error> {
    let pairs: Vec<String> = match Value::deserialize(given)? {
        Value::Object(table) => table.into_iter().map(|(group, value)| format!("{group}={}", text(value))).collect(),
        pairs => items(pairs).into_iter().map(text).collect(),
    };
    match pairs.iter().find(|pair| !pair.contains('=')) {
        Some(pair) => Err(D::Error::custom(format!("write GROUP=VALUE, not `{pair}`"))),
        None => Ok(pairs),
    }
}

fn colours<'de, D: Deserializer<'de>>(given: D) -> Result<BTreeMap<String, Colour>, D::Error> {
    let mut colours = BTreeMap::new();
    for (group, colour) in pairs(given)?.iter().filter_map(|pair| pair.rsplit_once('=')) {
        let wrong = || D::Error::custom(format!("`{colour}` is not a colour such as #0072b2 or teal"));
        colours.insert(group.trim().into(), parse_colour(colour).ok_or_else(wrong)?);
    }
    Ok(colours)
}

/// The group that a `GROUP=LABEL` is about, and its label. Both may hold `=` themselves, as in `k=3`.
fn split_label<'a>(pair: &'a str, groups: &[String]) -> Option<(&'a str, &'a str)> {
    let mut splits = pair.rmatch_indices('=').map(|(at, _)| (pair[..at].trim(), pair[at + 1..].trim()));
    splits.find(|(name, _)| groups.iter().any(|group| group == name))
}

impl FigureSettings {
    /// Where a group comes. One that the order does not name goes by the parts of a crossed name, or else last.
    fn place(&self, name: &str) -> Vec<usize> {
        let position = |name: &str| self.order.iter().position(|listed| listed == name);
        match position(name) {
            Some(position) => vec![position],
            None => name.split(CROSSED).map(|part| position(part).unwrap_or(usize::MAX)).collect(),
        }
    }

    fn labels(&self, groups: &[String]) -> BTreeMap<String, String> {
        let labels = self.label.iter().filter_map(|pair| split_label(pair, groups));
        labels.map(|(name, label)| (name.into(), label.into())).collect()
    }

    /// Puts the groups in order before they are analysed, so that each is compared against those before it.
    /// Returns their labels, for the sentences.
    pub fn arrange(&self, trial: &mut Trial) -> BTreeMap<String, String> {
        if !self.order.is_empty() {
            trial.groups.sort_by_cached_key(|group| self.place(&group.name));
        }
        self.labels(&Vec::from_iter(trial.groups.iter().map(|group| group.name.clone())))
    }

    pub fn figures(&self, mut groups: Vec<String>) -> Figures {
        if !self.order.is_empty() {
            groups.sort_by_cached_key(|name| self.place(name));
        }
        Figures {
            width: self.width,
            labels: self.labels(&groups),
            colours: self.colour.clone(),
            groups,
            is_ordered: !self.order.is_empty(),
        }
    }

    /// A label or colour for a group that is not there is probably misspelt.
    pub fn unmatched(&self, groups: &[String]) -> Option<Warning> {
        let has_stray_label = self.label.iter().any(|pair| split_label(pair, groups).is_none());
        let has_stray_colour = self.colour.keys().any(|name| !groups.contains(name));
        if !has_stray_label && !has_stray_colour {
            return None;
        }
        // The name itself is not repeated, since it may be a person's id.
        let message = "A label or colour was given for a name that is not among the groups.";
        Some(Warning::new("no-such-group", message).next(format!("The groups are {}.", list(groups))))
    }
}
