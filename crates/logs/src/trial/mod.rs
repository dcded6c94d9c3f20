//! The sessions that are kept, in their groups, laid out for the statistics.

mod builder;
mod coded;
mod focus;
mod labels;
mod lay_out;
mod session;
mod usage;

use std::sync::OnceLock;

use critlab_tables::number::Decimal;
use critlab_tables::{Result, Source, Watch};

pub use builder::{PlayedCycle, PlayedSession, TrialBuilder};
pub use coded::Coded;
pub use session::{Group, Population, Session};
pub use usage::{OfferCount, TargetCount, Usage};

use crate::table::{Columns, column};
use crate::{CritiqueLabel, IngestReport, Log, LogOptions, Role, SessionTable, Step};
use focus::Focus;

pub struct Trial {
    /// In the order of their names.
    pub groups: Vec<Group>,
    pub users: usize,
    pub ingest: IngestReport,
    /// What [steps](Step::critique) refer to, in order. The first is empty, and none is a person's own words.
    pub critiques: Vec<CritiqueLabel>,
    /// The [words](Step::word) for feedback that is no critique. The first is `other`.
    pub words: Vec<String>,
    /// It was read with a row for each cycle. If not, sessions have no steps.
    pub has_cycles: bool,
    /// The log says what kind of feedback users gave.
    pub has_use: bool,
    /// The focus is a critique or a feature, and not an action.
    pub focus_is_critique: bool,
    /// `position` or `time` gave each user's sessions their [order](Session::ordinal).
    pub is_order_known: bool,
    /// Spellings that differ from a group's name only in letter case, and were counted with it.
    pub respelt: Vec<(String, String)>,
    /// Sessions that span two dates and have no duration, since day and month cannot be told apart.
    pub undated: u64,
    /// The decimal mark that the formats imply for all the columns that are kept.
    pub decimal: Option<Decimal>,
    pub(crate) table: SessionTable,
    /// By row, once any is needed.
    entries: OnceLock<Vec<u32>>,
}

impl Trial {
    pub fn read(sources: &[Source], options: LogOptions, watch: &Watch) -> Result<Self> {
        Self::new(Log::open(sources, options, watch)?.sessions(watch)?)
    }

    /// Refuses a log that has faults that may not be skipped.
    pub fn new(mut table: SessionTable) -> Result<Self> {
        table.ingest.judge(table.options.skip_invalid)?;
        if !table.options.keep_ids {
            table.derive_ids(false);
        }
        let groups = table.group()?;
        let kinds = labels::FeedbackKinds::of(&table.parts);
        let critiques = labels::Labels::settle(&table);
        let focus = Focus::choose(&table, kinds, &critiques.labels)?;
        critiques.apply(&mut table.parts, &focus);
        let laid_out = lay_out::lay_out(&table, groups.names, &critiques.labels);

        let has_actions = table.layout.has(Role::Action) || table.layout.has_critiques() || table.ingest.log_files == 0;
        let has_counts_of_use = table.slot(Role::Used.name()).is_some();
        let mut decimals =
            table.attributes.iter().filter(|attribute| attribute.is_present).map(|attribute| attribute.decimal);
        let decimal = decimals.next().unwrap_or(Some(Decimal::Point));
        Ok(Self {
            groups: laid_out.groups,
            users: laid_out.users,
            ingest: IngestReport { focus: focus.name.clone(), ..table.ingest.clone() },
            critiques: critiques.labels,
            words: focus.other_words.clone(),
            has_cycles: table.has_cycles,
            has_use: if table.has_cycles { has_actions && !kinds.are_all_alike } else { has_counts_of_use },
            focus_is_critique: focus.is_critique(),
            is_order_known: laid_out.is_order_known,
            respelt: groups.respelt,
            undated: table.parts.iter().map(|part| part.undated_sessions).sum(),
            decimal: decimal.filter(|_| decimals.all(|other| other == decimal)),
            table,
            entries: OnceLock::new(),
        })
    }

    /// Where every accepted session was filtered out, the others are still not complete.
    pub fn has_accepts(&self) -> bool {
        self.table.has_accepts
    }

    pub fn sessions(&self) -> impl Iterator<Item = &Session> {
        self.groups.iter().flat_map(Group::sessions)
    }

    /// More than any session's [row](Session::row).
    pub fn rows(&self) -> usize {
        self.table.frame.height()
    }

    /// A session's feedback cycles, in order.
    #[inline]
    pub fn steps(&self, session: &Session) -> &[Step] {
        if self.has_cycles { &self.table.parts[session.part as usize].steps.items[session.step_range()] } else { &[] }
    }

    /// What the log calls a step's action.
    pub fn word(&self, step: Step) -> &str {
        if step.action().is_critique() { step.action().word() } else { &self.words[step.word() as usize] }
    }

    /// A bit for each of 64 cycles, from the `64 * word`th, in which a session used the focus.
    #[inline(always)]
    pub fn uses(&self, session: &Session, word: usize) -> u64 {
        if word == 0 {
            session.first_uses
        } else {
            session::use_bits(self.steps(session).get(64 * word..).unwrap_or_default())
        }
    }

    /// As the log writes it. Results must not show it.
    pub fn id(&self, session: &Session) -> &str {
        self.table.parts[session.part as usize].ids.get(self.entry(session))
    }

    fn entry(&self, session: &Session) -> u32 {
        self.entries.get_or_init(|| self.table.frame.codes(column::ENTRY))[session.row()]
    }
}
