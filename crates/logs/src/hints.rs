//! Suggestions in messages. Each is a [proposal](crate::propose) that has read a sample of the log.

use std::collections::BTreeMap;

use critlab_tables::{Error, Problem, Source, Watch};

use crate::layout::Layout;
use crate::propose::{Certainty, Change, Extent, Proposal, is_named_for, propose, read_sample};
use crate::rows::Detail;
use crate::{LogOptions, Role};

pub(crate) const TRY_INIT: &str =
    "`critlab init LOG` writes its best reading to critlab.toml, and shows what that gives.";

fn working_proposal(sources: &[Source], options: &LogOptions, watch: &Watch) -> Option<Proposal> {
    if sources.is_empty() {
        return None;
    }
    let tried = propose(sources, options, None, Extent::Sample, watch).ok()?;
    tried.works().then_some(tried.proposal)
}

fn changes(proposal: &Proposal) -> impl Iterator<Item = &Change> {
    proposal.settings.iter().filter(|setting| setting.certainty != Certainty::Offer).map(|setting| &setting.change)
}

fn as_options<'c>(changes: impl Iterator<Item = &'c Change>) -> String {
    changes.map(Change::option).collect::<Vec<_>>().join(" ")
}

/// An error as `init` itself should word it.
pub(crate) fn without_init(error: Error) -> Error {
    let Error::Input(problem) = error else { return error };
    let remedy = problem.remedy.as_ref().map(|remedy| remedy.replace(TRY_INIT, "").trim_end().into());
    Problem { remedy, ..problem }.into()
}

/// Adds the options that would cure an error, if the first rows of the log show both the error and its cure.
pub(crate) fn with_guess(error: Error, sources: &[Source], options: &LogOptions, watch: &Watch) -> Error {
    let Error::Input(problem) = error else { return error };
    let proposal = working_proposal(sources, options, watch).filter(|proposal| changes(proposal).next().is_some());
    let Some(proposal) = proposal.filter(|_| read_sample(sources, options, watch).is_err()) else {
        return problem.into();
    };
    let remedy = problem.remedy.as_deref().unwrap_or_default().replace(TRY_INIT, "");
    let guess = format!("As a guess, these options read its first rows: {}", as_options(changes(&proposal)));
    let lines = [remedy.trim_end(), &guess, TRY_INIT].into_iter().filter(|line| !line.is_empty());
    Problem { remedy: Some(lines.collect::<Vec<_>>().join("\n  ")), ..problem }.into()
}

/// The missing roles that a message would speak of, and for which some column has a likely name.
pub(crate) fn roles_worth_seeking(
    layout: &Layout,
    options: &LogOptions,
    has_speaker: bool,
    detail: Detail,
) -> Vec<Role> {
    let matters = |role: &Role| match role {
        Role::User => true,
        Role::Strategy => options.by.is_empty(),
        Role::Cycle | Role::Time => !layout.has(Role::Cycle) && !layout.has(Role::Time),
        Role::Action => !layout.has_critiques(),
        Role::Speaker => !has_speaker && options.only_rows.is_empty(),
        Role::Item | Role::Critique | Role::Offered | Role::Target => detail == Detail::Cycles,
        _ => false,
    };
    let is_open = |role: &Role| layout.lacks(*role) && !options.columns.contains_key(role);
    let has_candidate = |role: &Role| layout.others.iter().any(|name| is_named_for(*role, name));
    Role::all().filter(matters).filter(is_open).filter(has_candidate).collect()
}

/// For each of `roles` that a proposal finds a column for, the options that say so.
/// These go into reports, so they quote no cell.
pub(crate) fn for_roles(
    roles: &[Role],
    sources: &[Source],
    options: &LogOptions,
    watch: &Watch,
) -> BTreeMap<Role, String> {
    // Most logs have no such column, and are spared the sample.
    let proposal = if roles.is_empty() { None } else { working_proposal(sources, options, watch) };
    let Some(proposal) = proposal else { return BTreeMap::new() };
    let mut suggestions = BTreeMap::new();
    for &role in roles {
        let names_column =
            |change: &Change| matches!(change, Change::Column(of, name) if *of == role && !name.is_empty());
        let belongs = |change: &&Change| match change {
            Change::TimeFormat(_) | Change::TimeUnit(_) | Change::Dates(_) => role == Role::Time,
            Change::Parts => role == Role::Cycle,
            other => names_column(other),
        };
        let has_words = role == Role::Action && changes(&proposal).any(|change| matches!(change, Change::Action(..)));
        if changes(&proposal).any(names_column) {
            let rest = if has_words { " and the meanings of its words, or run `critlab init`." } else { "" };
            suggestions.insert(role, as_options(changes(&proposal).filter(belongs)) + rest);
        } else if role == Role::Speaker
            && let Some(column) = &proposal.sides
        {
            suggestions.insert(role, format!("--only-rows {}", shell_word(&format!("{column}=VALUE"))));
        }
    }
    suggestions
}

/// Text as it must be typed at a shell, so that a suggested option can be pasted safely.
pub fn shell_word(text: &str) -> String {
    match text.chars().all(|character| character.is_alphanumeric() || "=_-.,/".contains(character)) {
        true => text.into(),
        false => format!("'{}'", text.replace('\'', r"'\''")),
    }
}
