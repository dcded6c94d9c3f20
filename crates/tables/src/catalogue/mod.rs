//! Reads a catalogue: one row for each case.

mod columns;

use std::collections::BTreeMap;

use critlab_recommender_core::{Catalogue, Feature, Kind, MAX_CASES, MAX_FEATURES};
use rayon::prelude::*;

use crate::number::Decimal;
use crate::{
    Held, Problem, ReadOptions, Reading, Result, Source, Tables, Want, Watch, is_total, name_key, quoted_list,
};
use columns::Cells;

/// What a study says of one feature.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FeatureSettings {
    #[serde(rename = "type")]
    pub kind: Option<Kind>,
    /// From lowest to highest, which makes `<` and `>` apply.
    pub levels: Option<Vec<String>>,
    pub weight: Option<f64>,
    pub label: Option<String>,
    pub unit: Option<String>,
    /// The wording of its unit critiques.
    pub less: Option<String>,
    pub more: Option<String>,
    pub same: Option<String>,
    pub different: Option<String>,
    pub ignore: bool,
}

#[derive(Clone, Debug, Default)]
pub struct CatalogueOptions {
    pub read: ReadOptions,
    pub id: Option<String>,
    pub decimal: Option<Decimal>,
    pub features: BTreeMap<String, FeatureSettings>,
}

/// How a catalogue was read.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct CatalogueReading {
    #[serde(flatten)]
    pub reading: Reading,
    /// `None` if cases go by their row numbers.
    pub id: Option<String>,
    /// Rows and columns that were left out.
    pub notes: Vec<String>,
}

const DISPLAY_COLUMNS: [&str; 3] = ["name", "title", "image"];
const TYPE_WORDS: [&str; 16] = [
    "string",
    "text",
    "cat",
    "categorical",
    "nominal",
    "double",
    "float",
    "real",
    "number",
    "numeric",
    "int",
    "integer",
    "bool",
    "boolean",
    "date",
    "ordinal",
];

pub fn read_catalogue(
    source: &Source,
    options: &CatalogueOptions,
    watch: &Watch,
) -> Result<(Catalogue, CatalogueReading)> {
    read(source, options, watch).map_err(|error| error.in_file(&source.name))
}

fn read(source: &Source, options: &CatalogueOptions, watch: &Watch) -> Result<(Catalogue, CatalogueReading)> {
    let mut tables = Tables::open(std::slice::from_ref(source), &options.read)?;
    tables.find_all_columns(watch)?;
    let mut names = tables.columns();
    let settings =
        |name: &str| options.features.iter().find(|(own, _)| name_key(own) == name_key(name)).map(|found| found.1);
    for name in options.features.keys().chain(options.id.iter().filter(|name| !name.is_empty())) {
        if !names.iter().any(|known| name_key(known) == name_key(name)) {
            return Err(
                Problem::new(format!("it has no column `{name}`; its columns are {}", quoted_list(&names))).into()
            );
        }
    }
    names.retain(|name| !settings(name).is_some_and(|settings| settings.ignore));
    if names.len() > MAX_FEATURES + DISPLAY_COLUMNS.len() + 1 {
        return Err(
            Problem::new(format!("its {} columns are past the limit of {MAX_FEATURES} features", names.len())).into()
        );
    }
    // A first column with no name is a data frame's index: row numbers, or else the ids.
    let has_index = tables.each()[0].columns().first().is_some_and(String::is_empty);
    let wants: Vec<Want> = names.iter().chain(has_index.then_some(&"")).map(|name| Want::text(name)).collect();
    let held = tables.hold_whole(&wants, watch, MAX_CASES)?;
    let mut notes = Vec::new();
    let rows = case_rows(&held, names.len(), &mut notes);
    if rows.len() < 2 || names.is_empty() {
        return Err(Problem::new(critlab_recommender_core::Error::TooSmall).into());
    }
    let all = names.iter().chain(has_index.then_some(&"")).collect::<Vec<_>>().into_par_iter().enumerate();
    let mut columns: Vec<Cells> = all.map(|(column, name)| Cells::new(name, &held, column, &rows)).collect();
    let index = has_index.then(|| columns.pop()).flatten().filter(Cells::is_distinct);
    let named = |name: &str| columns.iter().position(|column| name_key(column.name) == name_key(name));
    let is_index_meant = options.id.as_deref() == Some("") || index.as_ref().is_some_and(|index| !index.is_numeric());
    let id_column =
        named(options.id.as_deref().unwrap_or("id")).or((!is_index_meant && columns[0].could_be_ids()).then_some(0));
    if index.is_some() && id_column.is_some() {
        notes
            .push("The unnamed first column is a data frame's index, and is left out; --id '' makes it the id.".into());
    }
    let id_cells = id_column.map(|column| &columns[column]).or(index.as_ref());
    let ids = match id_cells {
        Some(cells) => cells.ids()?,
        None => (1..=rows.len()).map(|row| row.to_string()).collect(),
    };
    let shown = |name: &str| named(name).map(|column| columns[column].each().map(String::from).collect::<Vec<_>>());
    let mut candidates = Vec::new();
    for (_, cells) in columns.iter().enumerate().filter(|&(column, _)| Some(column) != id_column) {
        if cells.each().all(str::is_empty) {
            notes.push(format!("Column `{}` is empty, and is left out.", cells.name));
        } else if !DISPLAY_COLUMNS.contains(&name_key(cells.name).as_str()) {
            notes.extend(cells.respelt());
            candidates.push(cells);
        }
    }
    let in_other_columns =
        candidates.iter().filter(|cells| cells.is_numeric()).find_map(|cells| cells.numbers.own_decimal());
    let decimal = options.decimal.or(in_other_columns).or(tables.implied_decimal());
    let features: Vec<Result<Feature>> =
        candidates.par_iter().map(|cells| cells.feature(settings(cells.name), decimal)).collect();
    let mut catalogue = Catalogue::new(ids, features.into_iter().collect::<Result<_>>()?).map_err(Problem::new)?;
    catalogue.names = shown("name").or_else(|| shown("title")).unwrap_or_default();
    catalogue.images = shown("image").unwrap_or_default();
    let id = id_cells.map(|cells| cells.name.to_owned());
    Ok((catalogue, CatalogueReading { reading: tables.each()[0].reading(), id, notes }))
}

/// The rows that are cases: not a row of types under the header, nor a total at the foot.
fn case_rows(held: &Held, width: usize, notes: &mut Vec<String>) -> Vec<usize> {
    let mut rows: Vec<usize> = (0..held.len()).filter(|&row| !held.is_blank(row)).collect();
    let cells = |row: usize| (0..width).map(move |column| held.cell(column, row));
    let is_types = |row: usize| cells(row).all(|cell| TYPE_WORDS.contains(&cell.to_lowercase().as_str()));
    if rows.first().is_some_and(|&first| is_types(first)) {
        notes.push(format!("Line {} names the columns' types, and is left out.", held.places[rows.remove(0)].line));
    }
    while let [above @ .., last] = rows.as_slice() {
        let first_cell = cells(*last).next().unwrap_or_default();
        let filled = cells(*last).filter(|cell| !cell.is_empty()).count();
        let lacks_id = first_cell.is_empty() && filled * 2 < width && above.iter().all(|&row| held.code(0, row) != 0);
        if !lacks_id && !is_total(first_cell) {
            break;
        }
        notes.push(format!("Line {} is a stray row or a total, not a case, and is left out.", held.places[*last].line));
        rows.pop();
    }
    rows
}
