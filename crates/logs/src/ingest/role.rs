/// What a column of a log is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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
    /// How the session ended, where no row says so. A column has this role only if it is mapped to it.
    Ending,
    /// These three stand for `critique` in a log that has none.
    Feature,
    Operator,
    Value,
}

/// Each role's name, and names that other logs give it. Those are only ever suggested.
const ROLES: [(Role, &str, &[&str]); 15] = [
    (Role::Session, "session", &["sid", "sess", "conversation", "conv", "dialogue", "dialog", "visit", "trial", "id"]),
    (Role::User, "user", &["uid", "participant", "pid", "subject", "worker", "person", "customer", "username"]),
    (Role::Strategy, "strategy", &["condition", "variant", "arm", "treatment", "group", "algorithm", "system"]),
    (Role::Cycle, "cycle", &["turn", "step", "round", "iteration", "seq"]),
    (Role::Time, "time", &["timestamp", "ts", "datetime", "createdat"]),
    (Role::Item, "item", &["product", "case", "recommendation"]),
    (Role::Action, "action", &["event", "eventtype", "type", "act", "intent", "feedback"]),
    (Role::Critique, "critique", &["tweak"]),
    (Role::Offered, "offered", &["offers"]),
    (Role::Target, "target", &["goal"]),
    (Role::Phase, "phase", &[]),
    (Role::Ending, "ending", &[]),
    (Role::Feature, "feature", &[]),
    (Role::Operator, "operator", &[]),
    (Role::Value, "value", &[]),
];

impl Role {
    pub const COUNT: usize = ROLES.len();

    pub fn all() -> impl Iterator<Item = Self> {
        ROLES.iter().map(|role| role.0)
    }

    pub fn name(self) -> &'static str {
        ROLES[self as usize].1
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|role| role.name().eq_ignore_ascii_case(name.trim()))
    }

    /// The option that would give this role to the likeliest of `columns`.
    pub(super) fn suggestion(self, columns: &[&str]) -> Option<String> {
        let is_called = |column: &str, name: &str| {
            let last = column.rsplit('.').next().unwrap_or(column);
            [column, last].iter().any(|text| {
                let letters: String = text.to_lowercase().chars().filter(|letter| letter.is_alphanumeric()).collect();
                letters
                    .strip_prefix(name)
                    .is_some_and(|rest| ["", "id", "no", "number", "name", "index"].contains(&rest))
            })
        };
        let mut names = [self.name()].into_iter().chain(ROLES[self as usize].2.iter().copied());
        let column = names.find_map(|name| columns.iter().find(|column| is_called(column, name)))?;
        Some(format!("--column {}", super::shell_word(&format!("{}={column}", self.name()))))
    }
}
