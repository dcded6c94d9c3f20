//! One column of a catalogue, and what kind of feature it makes.

use std::cell::LazyCell;

use critlab_recommender_core::{Feature, Kind};

use super::FeatureSettings;
use crate::number::{self, Decimal, Numbers, is_missing};
use crate::{Held, Problem, Result, quoted_list, usual_spellings};

pub(super) struct Cells<'a> {
    pub name: &'a str,
    held: &'a Held,
    column: usize,
    rows: &'a [usize],
    /// For each distinct text, the number of cases that have it.
    counts: Vec<usize>,
    pub numbers: Numbers<'a>,
}

impl<'a> Cells<'a> {
    pub fn new(name: &'a str, held: &'a Held, column: usize, rows: &'a [usize]) -> Self {
        let mut counts = vec![0; held.texts[column].count()];
        rows.iter().for_each(|&row| counts[held.code(column, row) as usize] += 1);
        let texts =
            held.texts[column].iter().zip(&counts).map(|(text, &count)| (if count > 0 { text } else { "" }, count));
        Self { numbers: Numbers::new(texts), name, held, column, rows, counts }
    }

    fn codes(&self) -> impl Iterator<Item = usize> {
        self.rows.iter().map(|&row| self.held.code(self.column, row) as usize)
    }

    pub fn each(&self) -> impl Iterator<Item = &'a str> {
        self.rows.iter().map(|&row| self.held.cell(self.column, row))
    }

    pub fn is_distinct(&self) -> bool {
        self.counts[0] == 0 && self.counts.iter().all(|&count| count <= 1)
    }

    /// Whether at least 90% of its filled cells are numbers.
    pub fn is_numeric(&self) -> bool {
        let (mut filled, mut numbers) = (0, 0);
        for (code, (text, count)) in self.held.texts[self.column].iter().zip(&self.counts).enumerate() {
            filled += if is_missing(text) { 0 } else { *count };
            numbers += if self.numbers.is_number(code) { *count } else { 0 };
        }
        numbers > 0 && numbers * 10 >= filled * 9
    }

    pub fn could_be_ids(&self) -> bool {
        let whole = || self.each().map(|cell| cell.strip_suffix(".0").unwrap_or(cell).parse::<i128>().ok());
        self.is_distinct() && (!self.is_numeric() || (whole().all(|number| number.is_some()) && whole().is_sorted()))
    }

    pub fn ids(&self) -> Result<Vec<String>> {
        let mut first_lines = vec![None; self.counts.len()];
        for ((code, id), &row) in self.codes().zip(self.each()).zip(self.rows) {
            let line = self.held.places[row].line;
            let cause = match first_lines[code].replace(line) {
                _ if id.is_empty() => format!("the case has no `{}`", self.name),
                Some(first) => format!("the id `{id}` is that of line {first} too"),
                None => continue,
            };
            return Err(Problem::new(cause)
                .line(line.into())
                .remedy("Give each case its own id, or name another column with --id.")
                .into());
        }
        Ok(self.each().map(String::from).collect())
    }

    /// For each distinct text, the spelling that stands for it: one of `levels`, or else the commonest.
    fn spellings<'s>(&'s self, levels: &'s [String]) -> Vec<&'s str> {
        let texts = self.held.texts[self.column].iter().zip(self.counts.iter().map(|&count| count as u64));
        let usual = usual_spellings(texts.clone().chain(levels.iter().map(|level| (level.as_str(), u64::MAX))));
        texts
            .zip(usual)
            .map(|((text, _), usual)| if levels.iter().any(|level| level == text) { text } else { usual })
            .collect()
    }

    /// A note on the texts that differ from a commoner one only in letter case or Unicode form.
    pub fn respelt(&self) -> Option<String> {
        let usual = if self.is_numeric() { Vec::new() } else { self.spellings(&[]) };
        let others: Vec<&str> =
            self.held.texts[self.column].iter().zip(usual).filter(|own| own.0 != own.1).map(|own| own.0).collect();
        let note = format!(
            "In column `{}`, {} count as the same letters in their commonest case.",
            self.name,
            quoted_list(&others)
        );
        (!others.is_empty()).then_some(note)
    }

    pub fn feature(&self, settings: Option<&FeatureSettings>, decimal: Option<Decimal>) -> Result<Feature> {
        let settings = settings.cloned().unwrap_or_default();
        let spellings = LazyCell::new(|| self.spellings(settings.levels.as_deref().unwrap_or_default()));
        let filled = self.codes().map(|code| Some(spellings[code]).filter(|cell| !cell.is_empty()));
        let mut feature = match (&settings.levels, settings.kind) {
            (Some(levels), _) => Feature::ordered(self.name, levels, filled).map_err(Problem::new)?,
            (None, Some(Kind::Ordered)) => {
                return Err(Problem::new(format!("the ordered feature `{}` needs `levels`", self.name)).into());
            }
            (None, Some(Kind::Numeric)) => self.numeric(decimal)?,
            (None, None) if self.is_numeric() => self.numeric(decimal)?,
            (None, _) => Feature::nominal(self.name, filled),
        };
        feature.weight = settings.weight.unwrap_or(1.0);
        feature.label = settings.label.clone();
        feature.unit = settings.unit.clone().or(feature.unit);
        feature.wording = match feature.kind() {
            Kind::Nominal => [settings.same.clone(), settings.different.clone()],
            _ => [settings.less.clone(), settings.more.clone()],
        };
        Ok(feature)
    }

    fn numeric(&self, decimal: Option<Decimal>) -> Result<Feature> {
        let values = self.numbers.values(decimal).map_err(|text| number::ambiguous(self.name, text))?;
        let cells = self.codes().zip(self.each()).zip(self.rows);
        let mut others = cells.filter(|&((code, cell), _)| values[code].is_none() && !is_missing(cell));
        let named =
            |((_, cell), &row): ((usize, &str), &usize)| format!("`{cell}` (line {})", self.held.places[row].line);
        let first: Vec<String> = others.by_ref().take(10).map(named).collect();
        if !first.is_empty() {
            let more = match others.count() {
                0 => String::new(),
                count => format!(" and {count} more"),
            };
            let cause = format!("column `{}` holds numbers, except for {}{more}", self.name, first.join(", "));
            let remedy = format!(
                "Correct or empty those cells, or set type = \"nominal\" under [features.\"{}\"] in critlab.toml.",
                self.name
            );
            return Err(Problem::new(cause).remedy(remedy).into());
        }
        let mut feature = Feature::numeric(self.name, self.codes().map(|code| values[code]));
        feature.unit = self.numbers.unit.map(String::from);
        Ok(feature)
    }
}
