//! From a column and its settings to a feature.

use std::collections::HashMap;

use critlab_recommender_core::{Feature, Kind};

use super::column::{Cell, Column, is_missing, is_missing_text};
use super::guess::{is_named_as_id, likeliest_separator, members, set_separator};
use super::settings::{FeatureSettings, Scale};
use crate::number::{self, Decimal};
use crate::{DeclaredType, Problem, quoted_list, usual_spellings};

const BAD_CELLS_NAMED: usize = 10;

pub(super) struct ReadFeature {
    /// Its bad cells are missing.
    pub feature: Feature,
    /// A sentence that names the cells which are no values of the feature, if any is.
    pub bad_cells: Option<String>,
    pub note: Option<String>,
}

pub(super) fn read_feature(
    column: &Column,
    settings: &FeatureSettings,
    decimal: Option<Decimal>,
) -> Result<ReadFeature, Problem> {
    let is_logarithmic = settings.scale == Some(Scale::Log);
    let mut read = match kind(column, settings) {
        Kind::Numeric => numeric(column, decimal, is_logarithmic)?,
        Kind::Ordered => ordered(column, settings.levels.as_deref())?,
        Kind::Nominal => nominal(column),
        Kind::Set => set(column, settings.separator.as_deref()),
    };
    let feature = &mut read.feature;
    feature.weight = settings.weight.unwrap_or(1.0);
    feature.better = settings.better;
    feature.is_logarithmic = is_logarithmic;
    feature.label.clone_from(&settings.label);
    if settings.unit.is_some() {
        feature.unit.clone_from(&settings.unit);
    }
    feature.wording = if feature.kind().is_ordered() {
        [settings.less.clone(), settings.more.clone()]
    } else {
        [settings.same.clone(), settings.different.clone()]
    };
    feature.check().map_err(Problem::new)?;
    Ok(read)
}

fn kind(column: &Column, settings: &FeatureSettings) -> Kind {
    let is_code = column.declared_type == Some(DeclaredType::Token) || is_named_as_id(column.name);
    match settings.kind {
        _ if settings.levels.is_some() => Kind::Ordered,
        Some(kind) => kind,
        None if settings.separator.is_some() || set_separator(column).is_some() => Kind::Set,
        None if column.is_numeric() && !is_code => Kind::Numeric,
        None => Kind::Nominal,
    }
}

/// `column `a` holds numbers, except for `x` (line 2), ...`, if any cell is bad.
fn name_bad_cells<'a>(column: &Column, holds: &str, mut bad: impl Iterator<Item = Cell<'a>>) -> Option<String> {
    let named = |cell: Cell| format!("{} (line {})", quoted_list([cell.text]), cell.line);
    let first: Vec<String> = bad.by_ref().take(BAD_CELLS_NAMED).map(named).collect();
    let more = match bad.count() {
        0 => String::new(),
        count => format!(" and {count} more"),
    };
    (!first.is_empty())
        .then(|| format!("column `{}` holds {holds}, except for {}{more}", column.name, first.join(", ")))
}

fn numeric(column: &Column, decimal: Option<Decimal>, is_logarithmic: bool) -> Result<ReadFeature, Problem> {
    let values = column.numbers.values(decimal).map_err(|text| number::ambiguous(column.name, text))?;
    let value = |cell: Cell| values[cell.code].filter(|&value| value > 0.0 || !is_logarithmic);
    let mut feature = Feature::numeric(column.name, column.cells().map(value));
    feature.unit = column.numbers.unit.map(String::from);
    let holds = if is_logarithmic { "numbers above 0, as its log scale needs" } else { "numbers" };
    let bad = column.cells().filter(|&cell| value(cell).is_none() && !is_missing(cell.text));
    Ok(ReadFeature { feature, bad_cells: name_bad_cells(column, holds, bad), note: None })
}

fn ordered(column: &Column, levels: Option<&[String]>) -> Result<ReadFeature, Problem> {
    let levels = levels.ok_or_else(|| Problem::new(format!("the ordered feature `{}` needs `levels`", column.name)))?;
    let spellings = column.spellings(levels);
    let level = |cell: Cell| Some(spellings[cell.code]).filter(|spelling| levels.iter().any(|level| level == spelling));
    let feature = Feature::ordered(column.name, levels, column.cells().map(level)).map_err(Problem::new)?;
    let bad = column.cells().filter(|&cell| level(cell).is_none() && !is_missing_text(cell.text));
    let bad_cells = name_bad_cells(column, "its `levels`", bad);
    Ok(ReadFeature { feature, bad_cells, note: note_on_spellings(column, &spellings) })
}

fn nominal(column: &Column) -> ReadFeature {
    let spellings = column.spellings(&[]);
    let level = |cell: Cell| Some(spellings[cell.code]).filter(|level| !is_missing_text(level));
    let feature = Feature::nominal(column.name, column.cells().map(level));
    ReadFeature { feature, bad_cells: None, note: note_on_spellings(column, &spellings) }
}

fn set(column: &Column, separator: Option<&str>) -> ReadFeature {
    let separator = separator.filter(|separator| !separator.is_empty()).unwrap_or_else(|| likeliest_separator(column));
    let counted = |(text, count): (_, usize)| members(text, separator).map(move |member| (member, count as u64));
    let mut counts: HashMap<&str, u64> = HashMap::new();
    for (member, count) in column.filled_texts().flat_map(counted) {
        *counts.entry(member).or_default() += count;
    }
    let usual = usual_spellings(counts.iter().map(|(&member, &count)| (member, count)));
    let spellings: HashMap<&str, &str> = counts.keys().copied().zip(usual).collect();
    let filled = column.cells().map(|cell| if is_missing_text(cell.text) { "" } else { cell.text });
    let sets = filled.map(|text| members(text, separator).map(|member| spellings[member]));
    ReadFeature { feature: Feature::set(column.name, sets), bad_cells: None, note: None }
}

/// A note on the texts that differ from a commoner one only in letter case or Unicode form.
fn note_on_spellings(column: &Column, spellings: &[&str]) -> Option<String> {
    let texts = column.texts().map(|(text, _)| text).zip(spellings);
    let respelt = texts.filter(|&(text, &usual)| text != usual && !is_missing_text(text));
    let mut others: Vec<&str> = respelt.map(|(text, _)| text).collect();
    others.sort_unstable();
    let name = column.name;
    (!others.is_empty()).then(|| {
        format!("In column `{name}`, {} count as the same letters in their commonest case.", quoted_list(others))
    })
}
