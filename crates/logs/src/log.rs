//! A log's files, opened, with a role found for each column.

use critlab_tables::{Reading, Result, Source, Tables, Texts, Watch, name_key};

use crate::clean::CycleTexts;
use crate::critiques::Critiques;
use crate::layout::{Layout, Purpose, is_in_log};
use crate::rows::{Detail, Dictionaries, Rows, Wanted};
use crate::sessions::{AttributeTexts, Context, summarise_shards};
use crate::table::JoinedTable;
use crate::text_list::Dictionary;
use crate::{CleanLog, IngestReport, LogEvidence, LogOptions, Role, SessionSummaries, SessionTable, hints, speakers};

pub struct Log {
    tables: Tables,
    joins: Vec<JoinedTable>,
    layout: Layout,
    options: LogOptions,
    /// Its files again, to try hints on. A log that is itself such a trial has none.
    hint_sources: Option<Vec<Source>>,
}

impl Log {
    pub fn open(sources: &[Source], options: LogOptions, watch: &Watch) -> Result<Self> {
        let log = Self::open_without_hints(sources, options.clone(), watch)
            .map_err(|error| hints::with_guess(error, sources, &options, watch))?;
        Ok(Self { hint_sources: Some(sources.to_vec()), ..log })
    }

    pub(crate) fn open_without_hints(sources: &[Source], options: LogOptions, watch: &Watch) -> Result<Self> {
        let mut tables = Tables::open(sources, &options.read_options())?;
        let joins = JoinedTable::read_all(&options, watch)?;
        let layout = match Layout::new(&tables, &joins, &options) {
            Ok(layout) => layout,
            // In JSON, a column that is needed may first appear far down.
            Err(_) => {
                tables.find_all_columns(watch)?;
                Layout::new(&tables, &joins, &options)?
            }
        };
        Ok(Self { tables, joins, layout, options, hint_sources: None })
    }

    /// The table of its sessions.
    pub fn sessions(mut self, watch: &Watch) -> Result<SessionTable> {
        let summaries = self.summarise(None, watch)?;
        self.table_of(summaries)
    }

    /// What its rows say of the decisions that hold for a whole log, if this is only part of one.
    pub fn survey(&self, watch: &Watch) -> Result<LogEvidence> {
        let speaker = self.find_speaker(watch)?;
        let mut rows = self.read_rows(speaker.as_deref(), Detail::Summary, watch)?;
        rows.survey_users()?;
        Ok(rows.survey)
    }

    /// `whole` is the survey of the whole log, if this is only part of it.
    pub fn summarise(&mut self, whole: Option<&LogEvidence>, watch: &Watch) -> Result<SessionSummaries> {
        Ok(self.read(whole, Detail::Summary, watch)?.0)
    }

    /// Joins, chooses and groups the sessions of this log, which may have been summarised elsewhere.
    pub fn table_of(&self, summaries: SessionSummaries) -> Result<SessionTable> {
        SessionTable::new(summaries, &self.joins, &self.options)
    }

    /// Holds every session's items, critiques and offers, for replay. A critique that does not parse is a fault.
    pub fn cycles(mut self, whole: Option<&LogEvidence>, watch: &Watch) -> Result<CleanLog> {
        let (summaries, texts) = self.read(whole, Detail::Cycles, watch)?;
        Ok(CleanLog::new(self.table_of(summaries)?, texts))
    }

    /// Holds every cell of every cycle, for conversion.
    pub fn cells(mut self, watch: &Watch) -> Result<CleanLog> {
        self.tables.find_all_columns(watch)?;
        self.layout = Layout::new(&self.tables, &self.joins, &self.options)?;
        for name in self.layout.others.clone() {
            self.layout.keep(other_key(&name), name, Purpose::Private);
        }
        let (summaries, texts) = self.read(None, Detail::Cells, watch)?;
        Ok(CleanLog::new(self.table_of(summaries)?, texts))
    }

    /// How each file is read, the joined ones last. Rows are counted once a pass has been made.
    pub fn readings(&self) -> Vec<Reading> {
        let of_log = self.tables.each().iter().map(|table| table.reading());
        of_log.chain(self.joins.iter().map(|join| join.reading.clone())).collect()
    }

    /// The parts of a data set that have no rows, and are passed over.
    pub fn empty_files(&self) -> &[String] {
        self.tables.empty_files()
    }

    /// The name of a role's column, as the first file writes it.
    pub fn column(&self, role: Role) -> Option<&str> {
        let table = &self.tables.each()[0];
        Some(&table.columns()[table.find(self.layout.wanted(role)?).ok()??])
    }

    /// Whether its rows need no order: each says where it stands, or is a whole session.
    pub fn has_own_order(&self) -> bool {
        self.layout.has(Role::Cycle) || self.layout.has(Role::Time) || self.layout.may_be_session_table
    }

    fn find_speaker(&self, watch: &Watch) -> Result<Option<String>> {
        if self.options.columns.contains_key(&Role::Speaker) || !self.options.only_rows.is_empty() {
            return Ok(self.options.column(Role::Speaker).map(String::from));
        }
        let session = self.layout.wanted(Role::Session).unwrap_or_default();
        speakers::find_column(&self.tables, &self.layout.others, session, watch)
    }

    fn wanted<'a>(&'a self, layout: &'a Layout, speaker: Option<&str>, detail: Detail) -> Wanted<'a> {
        let is_joined = |name| self.joins.iter().any(|join| join.has(name));
        let may_grow = self.tables.each().iter().any(|table| table.reading().format.starts_with("JSON"));
        let may_have_targets =
            layout.wanted(Role::Target).is_some_and(|name| layout.has(Role::Target) || may_grow || is_joined(name));
        Wanted::new(layout, &self.options, speaker, detail, may_have_targets)
    }

    fn read_rows(&self, speaker: Option<&str>, detail: Detail, watch: &Watch) -> Result<Rows> {
        let rows = Rows::read(&self.tables, &self.wanted(&self.layout, speaker, detail), watch);
        rows.map_err(|error| match &self.hint_sources {
            Some(sources) => hints::with_guess(error, sources, &self.options, watch),
            None => error,
        })
    }

    fn read(
        &mut self,
        whole: Option<&LogEvidence>,
        detail: Detail,
        watch: &Watch,
    ) -> Result<(SessionSummaries, CycleTexts)> {
        let speaker = self.find_speaker(watch)?;
        let mut rows = self.read_rows(speaker.as_deref(), detail, watch)?;
        rows.settle_users(whole.map(|survey| &survey.users))?;
        self.tables.adopt_late_columns()?;
        self.layout.refresh(&self.tables, &self.joins, &self.options)?;
        if let Some(sources) = self.hint_sources.as_ref().filter(|_| whole.is_none()) {
            let roles = hints::roles_worth_seeking(&self.layout, &self.options, speaker.is_some(), detail);
            self.layout.suggestions = hints::for_roles(&roles, sources, &self.options, watch);
        }

        let survey = whole.unwrap_or(&rows.survey);
        let decisions = survey.decide(&self.options);
        let mut ingest = IngestReport::of_log(&self.layout, &self.options, survey, decisions.scale);
        ingest.passed_over += self.tables.empty_files().len();
        ingest.files = self.readings();
        ingest.log_files = self.tables.each().len();
        ingest.is_part_of_log = whole.is_some() && detail > Detail::Summary;
        ingest.speaker = speaker.clone().filter(|_| !self.options.columns.contains_key(&Role::Speaker));

        let Dictionaries { critiques, offered, items, unreadable, mut texts } = rows.dictionaries;
        let critiques = Critiques::new(&self.options.syntax, critiques);
        let wanted = self.wanted(&self.layout, speaker.as_deref(), detail);
        let context = Context {
            tables: &self.tables,
            wanted: &wanted,
            layout: &self.layout,
            decisions,
            critiques: &critiques,
            offered: &offered,
            unreadable: &unreadable,
            texts: &texts,
            origins: &rows.origins,
        };
        let parts = summarise_shards(rows.shards, &context, watch)?;

        let cycle_texts = CycleTexts {
            critiques: if detail == Detail::Summary { Vec::new() } else { critiques.texts() },
            offered,
            action_words: texts.drain(self.layout.attributes.len()..).next().unwrap_or_default(),
            other_words: wanted.vocabulary.other_words,
            unreadable,
            scale: decisions.scale,
            origins: rows.origins,
        };
        let summaries = SessionSummaries {
            ingest,
            layout: self.layout.clone(),
            parts,
            is_sharded: true,
            attributes: self.attribute_texts(texts),
            labels: Dictionary(critiques.into_labels()),
            items: Dictionary(items),
        };
        Ok((summaries, cycle_texts))
    }

    fn attribute_texts(&self, texts: Vec<Texts>) -> Vec<AttributeTexts> {
        let columns = self.layout.attributes.iter().map(|attribute| &attribute.column);
        let describe = |(column, texts): (&String, Texts)| AttributeTexts {
            texts: Dictionary(texts),
            is_present: is_in_log(&self.tables, column),
            decimal: self.tables.decimal_for(column, self.options.decimal),
        };
        columns.zip(texts).map(describe).collect()
    }
}

/// The key of a column that is kept only to be converted. Its name may be that of a role that another column has.
pub(crate) fn other_key(name: &str) -> String {
    format!("column {}", name_key(name))
}
