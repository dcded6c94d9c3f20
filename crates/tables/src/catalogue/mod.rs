//! Reads a catalogue: one row for each case.

mod column;
mod features;
mod guess;
mod ids;
mod rows;
mod settings;

use critlab_recommender_core::{Catalogue, Error as EngineError, Feature, MAX_CASES, MAX_FEATURES};
use rayon::prelude::*;

use crate::{ColumnRequest, Problem, Reading, Result, Source, Tables, Watch, name_key, quoted_list, same_name};
use column::{Column, is_missing_text};
use features::read_feature;
pub use settings::{BadCells, CatalogueOptions, FeatureSettings, Scale};

/// How a catalogue was read.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct CatalogueReading {
    #[serde(flatten)]
    pub reading: Reading,
    /// `None` if cases go by their row numbers.
    pub id: Option<String>,
    /// Rows, columns and cells that were left out.
    pub notes: Vec<String>,
    /// Those of the notes that every command should repeat: the columns and cells that were judged unfit.
    #[serde(skip)]
    pub cautions: Vec<String>,
}

const DISPLAY_COLUMNS: [&str; 3] = ["name", "title", "image"];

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
    let table = &tables.each()[0];
    let mut names = columns_to_read(&tables, options)?;
    let width = names.len();
    // A first column with no name is a data frame's index: row numbers, or else the ids.
    if table.columns().first().is_some_and(String::is_empty) {
        names.push("");
    }
    let requests: Vec<ColumnRequest> = names.iter().map(|name| ColumnRequest::text(name)).collect();
    let loaded = tables.load_all(&requests, watch, MAX_CASES)?;
    let mut reading = CatalogueReading { reading: table.reading(), id: None, notes: Vec::new(), cautions: Vec::new() };
    let rows = rows::case_rows(&loaded, width, &mut reading.notes);
    if rows.len() < 2 || width == 0 {
        return Err(Problem::new(EngineError::TooSmall).into());
    }

    let mut columns: Vec<Column> =
        names.par_iter().enumerate().map(|(position, name)| Column::new(name, &loaded, position, &rows)).collect();
    let index = columns.drain(width..).find(Column::is_distinct);
    for column in &mut columns {
        column.declared_type = table.declared_type(column.name);
    }
    let id_position = ids::id_column(&columns, options.id.as_deref(), table.index_column(), index.as_ref());
    if index.is_some() && id_position.is_some() && table.index_column().is_none() {
        let note = "The unnamed first column is a data frame's index, and is left out; --id '' makes it the id.";
        reading.notes.push(note.into());
    }
    let id_column = id_position.map(|position| &columns[position]).or(index.as_ref());
    reading.id = id_column.map(|column| column.name.to_owned());
    let ids = match id_column {
        Some(column) => ids::ids(column)?,
        None => (1..=rows.len()).map(|row| row.to_string()).collect(),
    };

    let others = columns.iter().enumerate().filter(|&(position, _)| Some(position) != id_position);
    let chosen = feature_columns(others.map(|(_, column)| column), options, &mut reading)?;
    let features = read_features(&chosen, &tables, options, &mut reading)?;
    let mut catalogue = Catalogue::new(ids, features).map_err(Problem::new)?;
    let shown = |name: &str| {
        let column = columns.iter().find(|column| same_name(column.name, name))?;
        Some(column.cells().map(|cell| if is_missing_text(cell.text) { "" } else { cell.text }.to_owned()).collect())
    };
    catalogue.names = shown("name").or_else(|| shown("title")).unwrap_or_default();
    catalogue.images = shown("image").unwrap_or_default();
    reading.notes.extend_from_slice(&reading.cautions);
    Ok((catalogue, reading))
}

/// The named columns that are not ignored. Fails if the options name one that is not there.
fn columns_to_read<'t>(tables: &'t Tables, options: &CatalogueOptions) -> Result<Vec<&'t str>> {
    let mut names = tables.columns();
    let asked = options.features.keys().chain(options.id.iter().filter(|name| !name.is_empty()));
    let absent: Vec<&String> = asked.filter(|name| !names.iter().any(|known| same_name(known, name))).collect();
    if !absent.is_empty() {
        let cause = format!("it has no column {}; its columns are {}", quoted_list(absent), quoted_list(&names));
        return Err(Problem::new(cause).into());
    }
    names.retain(|name| !options.settings_of(name).is_some_and(|settings| settings.ignore));
    if names.len() > MAX_FEATURES + DISPLAY_COLUMNS.len() + 1 {
        let cause = format!("its {} columns are past the limit of {MAX_FEATURES} features", names.len());
        return Err(Problem::new(cause).into());
    }
    Ok(names)
}

fn feature_columns<'c>(
    columns: impl Iterator<Item = &'c Column<'c>>,
    options: &CatalogueOptions,
    reading: &mut CatalogueReading,
) -> Result<Vec<&'c Column<'c>>> {
    let mut chosen = Vec::new();
    for column in columns {
        let name = column.name;
        if column.filled_texts().next().is_none() {
            reading.notes.push(format!("Column `{name}` is empty, and is left out."));
        } else if DISPLAY_COLUMNS.contains(&name_key(name).as_str()) {
            continue;
        } else if options.settings_of(name).is_none()
            && let Some(reason) = guess::reason_to_leave_out(column)
        {
            let caution =
                format!("Column `{name}` {reason}, so it is no feature unless it has a `type` under [features].");
            reading.cautions.push(caution);
        } else {
            if options.settings_of(name).is_none() && guess::is_mostly_numbers(column) {
                let caution =
                    format!("Column `{name}` mixes numbers and words, so it is nominal unless its `type` is numeric.");
                reading.cautions.push(caution);
            }
            chosen.push(column);
        }
    }
    if chosen.is_empty() && !reading.cautions.is_empty() {
        return Err(Problem::new(EngineError::TooSmall).remedy(reading.cautions.join("\n  ")).into());
    }
    Ok(chosen)
}

/// Fails with all that is wrong in every column, so that one run is enough to mend the file.
fn read_features(
    columns: &[&Column],
    tables: &Tables,
    options: &CatalogueOptions,
    reading: &mut CatalogueReading,
) -> Result<Vec<Feature>> {
    let mut numeric = columns.iter().filter(|column| column.is_numeric());
    let decimal = options.decimal.or_else(|| numeric.find_map(|column| column.numbers.own_decimal()));
    let nothing_said = FeatureSettings::default();
    let read_column = |column: &&Column| {
        let settings = options.settings_of(column.name).unwrap_or(&nothing_said);
        read_feature(column, settings, tables.decimal_for(column.name, decimal))
    };
    let mut features = Vec::new();
    let mut problems = Vec::new();
    for read in columns.par_iter().map(read_column).collect::<Vec<_>>() {
        match read {
            Ok(read) => {
                match (read.bad_cells, options.bad_cells) {
                    (None, _) => {}
                    (Some(bad), BadCells::Missing) => reading.cautions.push(format!("The {bad}, read as missing.")),
                    (Some(bad), BadCells::Refuse) => problems.push(Problem::new(bad).remedy(BAD_CELLS_REMEDY)),
                }
                reading.notes.extend(read.note);
                features.push(read.feature);
            }
            Err(problem) => problems.push(problem),
        }
    }
    if problems.is_empty() { Ok(features) } else { Err(as_one(&problems).into()) }
}

const BAD_CELLS_REMEDY: &str = "Correct those cells, read them as missing with --bad-cells missing, \
    or give the column type = \"nominal\" under [features] in critlab.toml.";

/// Every cause, and each remedy once.
fn as_one(problems: &[Problem]) -> Problem {
    let causes: Vec<&str> = problems.iter().map(|problem| problem.cause.as_str()).collect();
    let mut remedies: Vec<&str> = problems.iter().filter_map(|problem| problem.remedy.as_deref()).collect();
    remedies.sort_unstable();
    remedies.dedup();
    let problem = Problem::new(causes.join("; "));
    if remedies.is_empty() { problem } else { problem.remedy(remedies.join("\n  ")) }
}
