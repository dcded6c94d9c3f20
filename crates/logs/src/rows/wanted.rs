//! Which columns are read. All others cost neither time nor memory.

use critlab_tables::ColumnRequest;

use crate::action::Vocabulary;
use crate::layout::Layout;
use crate::{Condition, LogOptions, Role, speakers};

/// How much of each session is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Detail {
    Summary,
    /// Each cycle's item, critique and offers too. A critique that does not parse is then a fault.
    Cycles,
    /// Every cell, whether or not it parses.
    Cells,
}

/// A test on one column that a row must pass to be the user's.
pub(super) enum RowFilter {
    Conditions(Vec<Condition>),
    Speaker(String),
}

impl RowFilter {
    fn column(&self) -> &str {
        match self {
            Self::Conditions(conditions) => &conditions[0].column,
            Self::Speaker(column) => column,
        }
    }

    pub fn passes(&self, cell: &[u8]) -> bool {
        match self {
            Self::Conditions(conditions) => Condition::all_hold(conditions, &String::from_utf8_lossy(cell), false),
            Self::Speaker(_) => speakers::is_user(cell),
        }
    }
}

/// The columns of a batch are one for each role, at the role's own position, then `texts`, then the filters'.
pub(crate) struct Wanted<'a> {
    pub layout: &'a Layout,
    pub options: &'a LogOptions,
    pub vocabulary: Vocabulary,
    pub detail: Detail,
    /// The attributes' columns. With [`Detail::Cells`], the action's comes after them.
    pub texts: Vec<&'a str>,
    pub(super) filters: Vec<RowFilter>,
    /// Items are needed only to see whether the last was the target, which JSON may name far down.
    needs_items: bool,
}

const ROLES_READ: [Role; 11] = [
    Role::Session,
    Role::User,
    Role::Cycle,
    Role::Time,
    Role::Answered,
    Role::Action,
    Role::Critique,
    Role::Offered,
    Role::Feature,
    Role::Operator,
    Role::Value,
];

impl<'a> Wanted<'a> {
    pub fn new(
        layout: &'a Layout,
        options: &'a LogOptions,
        speaker: Option<&str>,
        detail: Detail,
        may_have_targets: bool,
    ) -> Self {
        let mut texts: Vec<&str> = layout.attributes.iter().map(|attribute| attribute.column.as_str()).collect();
        if detail == Detail::Cells {
            texts.extend(layout.wanted(Role::Action));
        }
        let mut filters: Vec<RowFilter> =
            Condition::by_column(&options.only_rows).into_iter().map(RowFilter::Conditions).collect();
        filters.extend(speaker.map(|column| RowFilter::Speaker(column.into())));
        let needs_items = may_have_targets || detail > Detail::Summary;
        Self { layout, options, vocabulary: Vocabulary::new(&options.actions), detail, texts, filters, needs_items }
    }

    /// Whether some rows are the other side's.
    pub fn has_speakers(&self) -> bool {
        !self.filters.is_empty()
    }

    /// A session's user and id are known without being read again.
    pub fn reads_text(&self, slot: usize) -> bool {
        let is_key = |key: &str| key == Role::User.name() || key == Role::Session.name();
        self.layout.attributes.get(slot).is_none_or(|attribute| !is_key(&attribute.key))
    }

    pub(super) fn requests(&self) -> Vec<ColumnRequest> {
        let of_role = |role: Role| match self.layout.wanted(role) {
            Some(name) if matches!(role, Role::Time | Role::Answered) => ColumnRequest::time(name),
            Some(name) if ROLES_READ.contains(&role) || (role == Role::Item && self.needs_items) => {
                ColumnRequest::text(name)
            }
            _ => ColumnRequest::NOTHING,
        };
        let of_text = |(slot, name): (usize, &&str)| {
            if self.reads_text(slot) { ColumnRequest::text(name) } else { ColumnRequest::NOTHING }
        };
        let texts = self.texts.iter().enumerate().map(of_text);
        let filters = self.filters.iter().map(|filter| ColumnRequest::text(filter.column()));
        Role::all().map(of_role).chain(texts).chain(filters).collect()
    }

    pub(super) fn text_column(&self, slot: usize) -> usize {
        Role::all().count() + slot
    }

    pub(super) fn filter_column(&self, filter: usize) -> usize {
        self.text_column(self.texts.len()) + filter
    }
}
