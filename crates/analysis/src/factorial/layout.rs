//! Which factors a trial has, and which level of each its groups are at.

use std::collections::{BTreeMap, BTreeSet};

use critlab_logs::{BLANK, Role, Trial};

use crate::{AnalysisOptions, Column, Factor, Level};

/// Why the groups are not the cells of a full factorial design.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Flaw {
    UnknownGroup(String),
    OneLevel { factor: String },
    EmptyCells { filled: usize, needed: usize },
}

/// For each group, its level of each factor, or `None` if it is outside the design.
pub(super) type Cells = Vec<Option<Vec<usize>>>;

/// The design of the user study, if the groups are its four strategies.
fn of_user_study(trial: &Trial) -> Vec<Factor> {
    let [standard, standard_diverse, incremental, incremental_diverse] =
        ["standard", "standard-diversity", "incremental", "incremental-diversity"];
    let is_present = |name: &&str| trial.groups.iter().any(|group| group.name == *name);
    if ![standard, standard_diverse, incremental, incremental_diverse].iter().all(is_present) {
        return Vec::new();
    }
    let level = |name: &str, groups: [&str; 2]| Level { name: name.into(), groups: groups.map(String::from).into() };
    let ranking =
        [level("standard", [standard, standard_diverse]), level("incremental", [incremental, incremental_diverse])];
    let offers =
        [level("low-support", [standard, incremental]), level("diverse", [standard_diverse, incremental_diverse])];
    vec![
        Factor { name: "ranking".into(), levels: ranking.into() },
        Factor { name: "offers".into(), levels: offers.into() },
    ]
}

fn of_column(trial: &Trial, column: &Column) -> Option<Factor> {
    let slot = trial.slot(&column.key)?;
    let mut levels = BTreeMap::<String, Level>::new();
    for group in &trial.groups {
        let value = trial.value(group.first(), slot);
        let name = if value.is_empty() { BLANK } else { value };
        let level = levels.entry(name.to_lowercase()).or_insert(Level { name: name.into(), groups: Vec::new() });
        level.groups.push(group.name.clone());
    }
    Some(Factor { name: column.name.clone(), levels: levels.into_values().collect() })
}

pub(super) fn factors(trial: &Trial, options: &AnalysisOptions) -> Vec<Factor> {
    match options.by.as_slice() {
        columns if columns.iter().any(|column| column.key == Role::User.name()) => Vec::new(),
        columns @ [_, _, ..] => columns.iter().filter_map(|column| of_column(trial, column)).collect(),
        [column] if column.key != Role::Strategy.name() => Vec::new(),
        _ if options.factors.is_empty() => of_user_study(trial),
        _ => options.factors.clone(),
    }
}

pub(super) fn cells(trial: &Trial, factors: &[Factor]) -> Result<Cells, Flaw> {
    let groups: BTreeSet<&String> = trial.groups.iter().map(|group| &group.name).collect();
    let mut named = factors.iter().flat_map(|factor| &factor.levels).flat_map(|level| &level.groups);
    if let Some(unknown) = named.find(|name| !groups.contains(name)) {
        return Err(Flaw::UnknownGroup(unknown.clone()));
    }
    if let Some(single) = factors.iter().find(|factor| factor.levels.len() < 2) {
        return Err(Flaw::OneLevel { factor: single.name.clone() });
    }
    let levels_of = |group: &String| {
        factors.iter().map(|factor| factor.levels.iter().position(|level| level.groups.contains(group))).collect()
    };
    let cells: Cells = trial.groups.iter().map(|group| levels_of(&group.name)).collect();
    let filled = cells.iter().flatten().collect::<BTreeSet<_>>().len();
    let needed = factors.iter().fold(1, |cells: usize, factor| cells.saturating_mul(factor.levels.len()));
    if filled < needed {
        return Err(Flaw::EmptyCells { filled, needed });
    }
    Ok(cells)
}
