//! Decides which sessions are kept, and in which group.

use std::borrow::Cow;

use super::layout::{Layout, SIMULATED};
use super::{Accounting, Condition, Intake, LogOptions, Role};

/// The name of the group of a log with no `strategy`, and of sessions with no value to group by.
pub const ALL: &str = "all";
pub const BLANK: &str = "(blank)";
/// Stands between the values of several columns in a group's name.
pub const CROSSED: &str = " / ";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Fate {
    #[default]
    Kept,
    NoCycles,
    Training,
    ExcludedById,
    ExcludedByWhere,
    Invalid,
    /// Its rows are being read again.
    Suspect,
}

impl Accounting {
    pub(super) fn count(&mut self, fate: Fate) {
        self.read += u64::from(fate != Fate::Suspect);
        match fate {
            Fate::Kept => self.kept += 1,
            Fate::NoCycles => self.no_cycles += 1,
            Fate::Training => self.training += 1,
            Fate::ExcludedById => self.excluded_by_id += 1,
            Fate::ExcludedByWhere => self.excluded_by_where += 1,
            Fate::Invalid => self.invalid += 1,
            Fate::Suspect => {}
        }
    }
}

/// Reads `true`, `yes` or `1`, and their opposites.
pub fn yes_or_no(text: &str) -> Option<bool> {
    let is_among = |words: &[&str]| words.iter().any(|word| text.eq_ignore_ascii_case(word));
    let yes = is_among(&["true", "t", "yes", "y", "1", "1.0"]);
    (yes || is_among(&["false", "f", "no", "n", "0", "0.0"])).then_some(yes)
}

pub(super) struct Selector<'a> {
    options: &'a LogOptions,
    phase: Option<usize>,
    simulated: Option<usize>,
    /// For each condition, its attribute, and whether that is an id.
    conditions: Vec<(usize, bool)>,
    pub group_by: Vec<usize>,
    /// Which conditions named a value that a session has.
    named: Vec<bool>,
    excluded: Vec<String>,
    is_simulated: bool,
}

fn exclusion(kind: Role, id: &str) -> String {
    format!("--exclude-{} {id}", kind.name())
}

impl<'a> Selector<'a> {
    pub fn new(layout: &Layout, options: &'a LogOptions) -> Self {
        let slot = |name: &str| layout.slot(&options.attribute_key(name));
        let is_id = |slot: usize| {
            [Role::Session, Role::User, Role::Target].iter().any(|role| role.name() == layout.attributes[slot].key)
        };
        Self {
            options,
            phase: layout.slot(Role::Phase.name()),
            simulated: layout.slot(SIMULATED),
            conditions: options
                .conditions
                .iter()
                .filter_map(|own| slot(&own.column))
                .map(|slot| (slot, is_id(slot)))
                .collect(),
            group_by: match options.by.is_empty() {
                true => layout.slot(Role::Strategy.name()).into_iter().collect(),
                false => options.by.iter().filter_map(|name| slot(name)).collect(),
            },
            named: vec![false; options.conditions.len()],
            excluded: Vec::new(),
            is_simulated: false,
        }
    }

    /// Whether [`Self::fate`] has anything to look at.
    pub fn is_idle(&self) -> bool {
        let no_ids = self.options.exclude_users.is_empty() && self.options.exclude_sessions.is_empty();
        no_ids && self.conditions.is_empty() && self.phase.is_none() && self.simulated.is_none()
    }

    pub fn fate<'v>(&mut self, user: &str, id: &str, value: impl Fn(usize) -> &'v str) -> Fate {
        let options = self.options;
        self.is_simulated |= self.simulated.is_some_and(|slot| yes_or_no(value(slot)) == Some(true));
        let names = |at: usize| options.conditions[at].names(value(self.conditions[at].0), self.conditions[at].1);
        self.named.iter_mut().enumerate().for_each(|(at, named)| *named = *named || names(at));
        let before = self.excluded.len();
        self.excluded.extend(options.exclude_users.contains(user).then(|| exclusion(Role::User, user)));
        self.excluded.extend(options.exclude_sessions.contains(id).then(|| exclusion(Role::Session, id)));
        if self.phase.is_some_and(|slot| value(slot).eq_ignore_ascii_case("training")) {
            Fate::Training
        } else if self.excluded.len() > before {
            Fate::ExcludedById
        } else if !Condition::all_hold(&options.conditions, names) {
            Fate::ExcludedByWhere
        } else {
            Fate::Kept
        }
    }

    pub fn group<'v>(&self, value: impl Fn(usize) -> &'v str) -> Cow<'v, str> {
        let filled = |&slot: &usize| Some(value(slot)).filter(|text| !text.is_empty()).unwrap_or(BLANK);
        match self.group_by.as_slice() {
            [] => ALL.into(),
            [only] => filled(only).into(),
            several => several.iter().map(filled).collect::<Vec<_>>().join(CROSSED).into(),
        }
    }

    pub fn finish(self, intake: &mut Intake) {
        intake.is_simulated |= self.is_simulated;
        let users = self.options.exclude_users.iter().map(|id| exclusion(Role::User, id));
        let asked = users.chain(self.options.exclude_sessions.iter().map(|id| exclusion(Role::Session, id)));
        let conditions = self.options.conditions.iter().map(|condition| format!("--where {condition}")).zip(self.named);
        let found = self.excluded.into_iter().map(|name| (name, true));
        for (name, is_found) in asked.map(|name| (name, false)).chain(found).chain(conditions) {
            *intake.named.entry(name).or_default() |= is_found;
        }
    }
}
