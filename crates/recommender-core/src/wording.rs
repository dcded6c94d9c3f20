//! A feature's values and critiques as text.

use crate::{Feature, Kind, Operator};

/// The value of a level that no case has. It equals nothing.
const UNKNOWN_LEVEL: f64 = -1.0;

impl Feature {
    /// The value that some text stands for.
    pub fn parse(&self, text: &str) -> Option<f64> {
        match self.kind() {
            Kind::Numeric => {
                let unit = self.unit.as_deref().unwrap_or("");
                text.trim_start_matches(unit).trim_end_matches(unit).trim().parse().ok()
            }
            Kind::Ordered => self.find_level(text).map(f64::from),
            Kind::Set if text.contains('|') => {
                let members = text.split('|').map(|member| self.find_level(member.trim())).collect::<Option<_>>()?;
                self.sets.as_ref()?.find(members).map(f64::from)
            }
            Kind::Nominal | Kind::Set => Some(self.find_level(text).map_or(UNKNOWN_LEVEL, f64::from)),
        }
    }

    fn find_level(&self, text: &str) -> Option<u32> {
        let exactly = self.levels().iter().position(|level| level == text);
        let in_any_case = || self.levels().iter().position(|level| level.to_lowercase() == text.to_lowercase());
        exactly.or_else(in_any_case).map(|level| level as u32)
    }

    /// A value as a critique writes it.
    pub(crate) fn text(&self, value: f64) -> String {
        match self.kind() {
            Kind::Numeric => value.to_string(),
            Kind::Set if value >= 0.0 => self.members(value).collect::<Vec<_>>().join("|"),
            _ => self.display(value),
        }
    }

    /// A value as people read it, with its unit.
    pub fn display(&self, value: f64) -> String {
        match self.kind() {
            _ if value.is_nan() => "unknown".into(),
            Kind::Numeric => with_unit(value, self.unit.as_deref()),
            _ if value == UNKNOWN_LEVEL => "unknown".into(),
            Kind::Set => self.members(value).collect::<Vec<_>>().join(", "),
            Kind::Nominal | Kind::Ordered => self.levels()[value as usize].clone(),
        }
    }

    pub fn title(&self) -> &str {
        self.label.as_deref().unwrap_or(&self.name)
    }

    /// One of its two unit critiques in plain words.
    pub fn words(&self, side: usize) -> String {
        self.wording[side].clone().unwrap_or_else(|| {
            let adjective = match self.operators()[side] {
                Operator::Less => "Lower",
                Operator::More => "Higher",
                Operator::Same => "Same",
                Operator::Different => "Different",
            };
            format!("{adjective} {}", self.title())
        })
    }
}

fn with_unit(value: f64, unit: Option<&str>) -> String {
    let number = value.to_string();
    match unit {
        None => number,
        Some(sign @ ("$" | "€" | "£" | "¥" | "₹")) => {
            let has_one_decimal = number.split_once('.').is_some_and(|(_, decimals)| decimals.len() == 1);
            format!("{sign}{number}{}", if has_one_decimal { "0" } else { "" })
        }
        Some(sign @ ("%" | "×" | "\"")) => format!("{number}{sign}"),
        Some(unit) => format!("{number} {unit}"),
    }
}
