//! From rows to checked sessions.
//!
//! A log with cycle numbers is folded as it streams by (`fold`), so memory follows sessions. Sessions that
//! are not plainly sound, and logs of any other shape, are held as rows and judged by `check`.

mod action;
mod check;
mod clean;
mod fold;
mod gathered;
mod index;
mod intake;
mod join;
pub mod layout;
pub mod marks;
mod options;
mod role;
mod rows;
mod select;
mod sessions;
pub mod store;
mod survey;
pub mod usage;

use std::collections::HashMap;
use std::sync::Mutex;

use critlab_tables::number::Decimal;
use critlab_tables::{Batch, Problem, Reading, Result, Source, Tables, Texts, Want, Watch, name_key, quoted_list};

pub use action::{Action, Step};
pub use check::Cycle;
pub use clean::{CleanLog, CleanSession};
pub use gathered::{Gathered, Portable};
pub use intake::{Accounting, Intake, Invalid};
pub use join::JoinReport;
pub use layout::SIMULATED;
pub use options::{Condition, LogOptions};
pub use role::Role;
pub use select::yes_or_no;
pub use select::{ALL, BLANK, CROSSED, Fate};
pub use survey::Survey;
pub use usage::{OfferCount, TargetCount, Usage};

pub use action::Vocabulary;
use join::Join;
use layout::Layout;
use survey::Decisions;

/// Repeated and ignored rows may take a session past the limit on cycles, but not this far.
const MOST_ROWS: u32 = 10 * crate::MAX_CYCLES as u32;

/// A log's files, opened, with a role found for each column.
pub struct Log {
    tables: Tables,
    joins: Vec<Join>,
    layout: Layout,
    options: LogOptions,
    /// Every JSON key is known to be a column.
    knows_all_columns: bool,
}

impl Log {
    pub fn open(sources: &[Source], options: LogOptions, watch: &Watch) -> Result<Self> {
        let mut tables = Tables::open(sources, &options.read_options())?;
        let mut joins =
            options.joins.iter().map(|source| Join::read(source, &options, watch)).collect::<Result<Vec<_>>>()?;
        // Other tables may be keyed by the users that one of them names.
        joins.sort_by_key(|join| !join.names_users());
        let first_try = Layout::new(&tables, &joins, &options);
        let knows_all_columns = first_try.is_err();
        let layout = first_try
            .or_else(|_| tables.find_all_columns(watch).and_then(|()| Layout::new(&tables, &joins, &options)))?;
        Ok(Self { tables, joins, layout, options, knows_all_columns })
    }

    /// Summarises each session. `whole` is the survey of the whole log, if this is only part of it.
    pub fn gather(mut self, whole: Option<Survey>, watch: &Watch) -> Result<Gathered> {
        let mut assumed = whole.unwrap_or_default().decide(&self.options);
        while self.can_fold() {
            let folded = fold::fold(&self, &assumed, watch)?;
            let decided = whole.unwrap_or(folded.survey).decide(&self.options);
            let reads_alike = (&decided.focus, decided.convention) == (&assumed.focus, assumed.convention);
            assumed = decided;
            if !self.adopt_late_columns()? && reads_alike {
                return self.settle(folded, whole, &assumed, watch);
            }
        }
        self.find_all_columns(watch)?;
        let clean = self.hold(None, whole, false, watch)?;
        let mut gathered = Gathered::new(clean.intake.clone(), self.attribute_keys());
        gathered.add_clean(&clean, &self.options.syntax);
        Ok(gathered)
    }

    /// Holds every session's cycles. With `needs_critiques`, one that does not parse is a fault.
    pub fn clean(mut self, whole: Option<Survey>, needs_critiques: bool, watch: &Watch) -> Result<CleanLog> {
        self.find_all_columns(watch)?;
        // Whatever joined tables and dropped rows say of a session is part of a clean log.
        let drops_rows = !self.layout.row_filters.is_empty()
            || self.options.actions.values().any(|action| matches!(action, Action::Ignore | Action::Shown));
        for name in self
            .layout
            .others
            .clone()
            .into_iter()
            .filter(|name| drops_rows || self.joins.iter().any(|join| join.has(name)))
        {
            self.layout.keep(name_key(&name), name);
        }
        self.hold(None, whole, needs_critiques, watch)
    }

    /// How each file is read, the joined ones last. Rows are counted once a pass has been made.
    pub fn readings(&self) -> Vec<Reading> {
        self.tables
            .each()
            .iter()
            .map(|table| table.reading())
            .chain(self.joins.iter().map(|join| join.reading.clone()))
            .collect()
    }

    /// The names, as the first file writes them, of the user's column and the session's.
    pub fn key_columns(&self) -> [Option<String>; 2] {
        let table = &self.tables.each()[0];
        [Role::User, Role::Session]
            .map(|role| Some(table.columns()[table.find(self.layout.name(role)?).ok()??].clone()))
    }

    /// The decimal mark that the files' formats imply.
    pub fn implied_decimal(&self) -> Option<Decimal> {
        self.tables.implied_decimal().filter(|_| self.joins.iter().all(|join| join.has_points))
    }

    fn can_fold(&self) -> bool {
        let (layout, options) = (&self.layout, &self.options);
        let is_row_a_cycle = !options.parts
            && layout.row_filters.is_empty()
            && !options.actions.values().any(|&action| action == Action::Shown);
        let is_whole =
            self.joins.is_empty() && layout.slot(Role::Ending.name()).is_none() && !layout.has(Role::Feature);
        layout.has(Role::Cycle)
            && (layout.has(Role::Action) || layout.has(Role::Critique))
            && is_row_a_cycle
            && is_whole
    }

    fn has_usage(&self) -> bool {
        self.layout.has(Role::Critique) || self.layout.has(Role::Offered) || self.has_targets()
    }

    /// Whether a row says which item was shown and which was wanted.
    fn has_targets(&self) -> bool {
        self.layout.has(Role::Item) && self.layout.has(Role::Target)
    }

    fn attribute_keys(&self) -> Vec<String> {
        self.layout.attributes.iter().map(|attribute| attribute.key.clone()).collect()
    }

    /// Takes in the JSON keys that the last pass met. Returns whether it should have read any of them.
    fn adopt_late_columns(&mut self) -> Result<bool> {
        let read = |log: &Self| {
            let roles = Role::all().filter_map(|role| log.layout.name(role));
            let names = roles.chain(log.layout.attributes.iter().map(|attribute| attribute.column.as_str()));
            names
                .map(|name| log.tables.each().iter().filter(|table| matches!(table.find(name), Ok(Some(_)))).count())
                .sum::<usize>()
        };
        let before = read(self);
        self.tables.adopt_late_columns()?;
        (self.layout, self.knows_all_columns) = (Layout::new(&self.tables, &self.joins, &self.options)?, true);
        Ok(read(self) != before)
    }

    fn find_all_columns(&mut self, watch: &Watch) -> Result<()> {
        if !self.knows_all_columns {
            self.tables.find_all_columns(watch)?;
            self.adopt_late_columns()?;
        }
        Ok(())
    }

    /// Holds and checks the rows with one of the session `ids`, or all rows.
    fn hold(
        &self,
        ids: Option<&Texts>,
        whole: Option<Survey>,
        needs_critiques: bool,
        watch: &Watch,
    ) -> Result<CleanLog> {
        let mut wants = self.layout.wants(|_| true);
        wants.extend(self.layout.row_filters.iter().chain(&self.layout.others).map(|name| Want::text(name)));
        // A session that fills whole batches is counted as it comes, so that an endless one is refused in time.
        let lengths = Mutex::new(HashMap::<[Vec<u8>; 2], usize>::new());
        let select = |batch: &Batch| {
            let first = fold::key(batch, 0);
            if !first.id.is_empty() && (0..batch.len).rev().all(|row| fold::key(batch, row) == first) {
                let mut lengths = lengths.lock().unwrap();
                let rows = lengths.entry([first.user.into(), first.id.into()]).or_default();
                *rows += batch.len;
                if *rows > MOST_ROWS as usize {
                    return Err(too_long(&String::from_utf8_lossy(first.id)).into());
                }
            }
            Ok(ids.map(|ids| (0..batch.len).filter(|&row| ids.find(fold::key(batch, row).id).is_some()).collect()))
        };
        CleanLog::new(self, self.tables.hold(&wants, watch, select)?, whole, needs_critiques, watch)
    }

    /// Selects among the folded sessions, and reads the suspect ones again.
    fn settle(
        &self,
        folded: fold::Folded,
        whole: Option<Survey>,
        decisions: &Decisions,
        watch: &Watch,
    ) -> Result<Gathered> {
        folded.unknown.refuse(&self.tables)?;
        let intake = self.intake(folded.survey, decisions)?;
        let mut gathered = Gathered {
            shards: folded.shards,
            values: folded.values,
            first_cycle: decisions.first_cycle,
            ..Gathered::new(intake, self.attribute_keys())
        };
        let suspects = gathered.suspects();
        gathered.select(self, suspects.as_ref());
        let Accounting { read, kept, .. } = gathered.intake.accounting;
        gathered.usage = match folded.usage.filter(|_| suspects.is_none() && read == kept && self.options.by.is_empty())
        {
            None if self.has_usage() => fold::recount(self, &gathered.shards, &gathered.values, decisions, watch)?,
            usage => usage.unwrap_or_default(),
        };
        gathered.shards.iter_mut().for_each(|shard| shard.index = Default::default());
        if let Some(ids) = suspects {
            let mut clean = self.hold(Some(&ids), whole.or(Some(folded.survey)), false, watch)?;
            gathered.add_clean(&clean, &self.options.syntax);
            (clean.intake.files, clean.intake.survey) = Default::default();
            gathered.intake.merge(clean.intake);
        }
        (gathered.intake.ignored_rows, gathered.intake.unreadable_times) =
            (folded.ignored_rows, folded.unreadable_times);
        Ok(gathered)
    }

    /// An account with no sessions in it yet.
    fn intake(&self, survey: Survey, decisions: &Decisions) -> Result<Intake> {
        let layout = &self.layout;
        let lacks_actions = ![Role::Action, Role::Critique, Role::Feature].into_iter().any(|role| layout.has(role));
        let cause = || {
            format!(
                "the log has no column `action` or `critique`; its columns are {}",
                quoted_list(self.tables.columns())
            )
        };
        Ok(Intake {
            files: self.readings(),
            roles: Role::all().filter_map(|role| Some((role.name().into(), layout.name(role)?.into()))).collect(),
            suggestions: layout.suggestions.iter().map(|(role, option)| (role.name().into(), option.clone())).collect(),
            survey,
            focus: Vocabulary::new(&self.options.actions, &decisions.focus).focus()?.into(),
            is_entree: self.options.read.entree,
            has_users: layout.has(Role::User) || self.joins.iter().any(Join::names_users),
            dates_unsettled: decisions.dates_unsettled,
            lacks_actions: lacks_actions.then(|| Problem::new(cause()).remedy(layout.how_to_name(Role::Action))),
            ..Intake::default()
        })
    }
}

/// `2`, or `2.0` as a data frame or a spreadsheet writes it.
#[inline(always)]
fn read_cycle(cell: &[u8]) -> Option<u64> {
    match *cell {
        [ones @ b'0'..=b'9'] => Some(u64::from(ones - b'0')),
        [tens @ b'0'..=b'9', ones @ b'0'..=b'9'] => Some(u64::from((tens - b'0') * 10 + (ones - b'0'))),
        _ => read_longer_cycle(cell),
    }
}

fn read_longer_cycle(cell: &[u8]) -> Option<u64> {
    let text = str::from_utf8(cell).ok()?;
    let is_grouped = text.split_once(',').is_some_and(|(_, rest)| rest.len() == 3);
    let as_float = || text.replace(',', if is_grouped { "" } else { "." }).parse::<f64>().ok();
    let whole = |number: f64| (number >= 0.0 && number.fract() == 0.0).then_some(number.min(1e18) as u64);
    text.parse::<u32>().ok().map(u64::from).or_else(|| as_float().and_then(whole))
}

/// A data frame writes the id 7 as 7.0 once any cell of its column is missing.
fn same_id(a: &[u8], b: &[u8]) -> bool {
    !a.is_empty() && a.strip_suffix(b".0").unwrap_or(a) == b.strip_suffix(b".0").unwrap_or(b)
}

fn too_long(session: &str) -> Problem {
    Problem::new(format!("session `{session}` is past the limit of 10,000 cycles"))
        .remedy("If it is really several sessions, check which columns name the session and the user.")
}

/// Text as it must be typed at a shell, so that a suggested option can be pasted safely.
pub fn shell_word(text: &str) -> String {
    match text.chars().all(|character| character.is_alphanumeric() || "=_-.,/".contains(character)) {
        true => text.into(),
        false => format!("'{}'", text.replace('\'', r"'\''")),
    }
}
