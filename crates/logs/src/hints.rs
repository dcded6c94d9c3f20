//! Guesses at the options that a log needs, for messages.

use crate::Role;

/// Names that other logs give a role's column.
fn other_names(role: Role) -> &'static [&'static str] {
    match role {
        Role::Session => &["sid", "sess", "conversation", "conv", "dialogue", "dialog", "visit", "trial", "id"],
        Role::User => &["uid", "participant", "pid", "subject", "worker", "person", "customer", "username"],
        Role::Strategy => &["condition", "variant", "arm", "treatment", "group", "algorithm", "system"],
        Role::Cycle => &["turn", "step", "round", "iteration", "seq"],
        Role::Time => &["timestamp", "ts", "datetime", "createdat"],
        Role::Item => &["product", "case", "recommendation"],
        Role::Action => &["event", "eventtype", "type", "act", "intent", "feedback"],
        Role::Critique => &["tweak"],
        Role::Offered => &["offers"],
        Role::Target => &["goal"],
        _ => &[],
    }
}

/// The option that would give a role to the likeliest of `columns`.
pub(crate) fn column_option(role: Role, columns: &[&str]) -> Option<String> {
    let is_called = |column: &str, name: &str| {
        let last = column.rsplit('.').next().unwrap_or(column);
        [column, last].iter().any(|text| {
            let letters: String = text.to_lowercase().chars().filter(|letter| letter.is_alphanumeric()).collect();
            letters.strip_prefix(name).is_some_and(|rest| ["", "id", "no", "number", "name", "index"].contains(&rest))
        })
    };
    let mut names = [role.name()].into_iter().chain(other_names(role).iter().copied()).filter(|_| role <= Role::Target);
    let column = names.find_map(|name| columns.iter().find(|column| is_called(column, name)))?;
    Some(format!("--column {}", shell_word(&format!("{}={column}", role.name()))))
}

/// The option that would give an action word its likeliest meaning.
pub(crate) fn action_option(word: &str) -> String {
    let stems: [(&str, &[&str]); 5] = [
        ("ignore", &["show", "view", "impress", "display", "start", "load", "hover"]),
        ("accept", &["acc", "acep", "buy", "purchase", "basket", "cart", "checkout"]),
        ("abandon", &["aban", "quit", "give", "gave", "exit", "leave", "timeout"]),
        ("compound", &["compound", "multi", "dynamic"]),
        ("unit", &["unit", "single", "tweak"]),
    ];
    let likeliest = stems.iter().find(|(_, stems)| stems.iter().any(|stem| word.contains(stem)));
    format!("--action {}", shell_word(&format!("{word}={}", likeliest.map_or("other", |(meaning, _)| meaning))))
}

/// Text as it must be typed at a shell, so that a suggested option can be pasted safely.
pub(crate) fn shell_word(text: &str) -> String {
    match text.chars().all(|character| character.is_alphanumeric() || "=_-.,/".contains(character)) {
        true => text.into(),
        false => format!("'{}'", text.replace('\'', r"'\''")),
    }
}
