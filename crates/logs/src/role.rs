/// What a column of a log is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Session,
    User,
    Strategy,
    Cycle,
    Time,
    Item,
    Action,
    Critique,
    Offered,
    Target,
    Phase,
    /// How the session ended, where no row says so. In a log of cycles a column has this role only if it is given it.
    Ending,
    /// These three stand for `critique` in a log that has none.
    Feature,
    Operator,
    Value,
    /// When the user answered, where `time` is when the item was shown.
    Answered,
    /// The session's place among its user's.
    Position,
    /// Who made the row, in a dialogue.
    Speaker,
    /// These four belong to a table with a row for each session.
    Length,
    Used,
    Feedback,
    Seconds,
}

const NAMES: [(Role, &str); 22] = [
    (Role::Session, "session"),
    (Role::User, "user"),
    (Role::Strategy, "strategy"),
    (Role::Cycle, "cycle"),
    (Role::Time, "time"),
    (Role::Item, "item"),
    (Role::Action, "action"),
    (Role::Critique, "critique"),
    (Role::Offered, "offered"),
    (Role::Target, "target"),
    (Role::Phase, "phase"),
    (Role::Ending, "ending"),
    (Role::Feature, "feature"),
    (Role::Operator, "operator"),
    (Role::Value, "value"),
    (Role::Answered, "answered"),
    (Role::Position, "position"),
    (Role::Speaker, "speaker"),
    (Role::Length, "length"),
    (Role::Used, "used"),
    (Role::Feedback, "feedback"),
    (Role::Seconds, "seconds"),
];

impl Role {
    pub fn all() -> impl Iterator<Item = Self> {
        NAMES.iter().map(|&(role, _)| role)
    }

    pub fn name(self) -> &'static str {
        NAMES[self as usize].1
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|role| role.name().eq_ignore_ascii_case(name.trim()))
    }

    /// Whether a log of cycles gives this role to the column of its name, unasked.
    pub(crate) fn goes_by_name(self) -> bool {
        !matches!(self, Self::Ending | Self::Speaker | Self::Length | Self::Used | Self::Feedback | Self::Seconds)
    }

    /// The names that have this role in a table with a row for each session, such as critlab's `sessions.csv`.
    pub(crate) fn names_in_session_table(self) -> &'static [&'static str] {
        match self {
            Self::Strategy => &["strategy", "group", "condition"],
            Self::Time => &["time", "start"],
            Self::Ending => &["ending", "success", "accepted", "completed"],
            Self::Length => &["length", "cycles"],
            Self::Used => &["used", "compounds", "compound"],
            Self::Feedback => &["feedback"],
            Self::Seconds => &["seconds"],
            _ => &[],
        }
    }
}
