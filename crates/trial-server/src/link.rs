//! Who a link says that its visitor is.

use serde::Serialize;

/// Starts the code of a participant whose link had none.
pub(crate) const ANONYMOUS: &str = "anonymous-";
/// The names that a link can give the code, in order of preference: the platforms' come first.
const CODE_NAMES: [&str; 5] = ["PROLIFIC_PID", "workerId", "participant", "pid", "code"];

/// A query's or a form's names and values.
#[derive(Debug, Default, serde::Deserialize)]
#[serde(transparent)]
pub(crate) struct Fields(Vec<(String, String)>);

impl Fields {
    /// The first value under this name, in any letter case, that is not blank.
    pub fn get(&self, name: &str) -> Option<&str> {
        let named = self.0.iter().filter(|(key, _)| key.eq_ignore_ascii_case(name));
        named.map(|(_, value)| value.trim()).find(|value| !value.is_empty())
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|(key, _)| key.eq_ignore_ascii_case(name))
    }

    pub fn is(&self, name: &str, value: impl ToString) -> bool {
        self.get(name) == Some(&value.to_string())
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Link {
    pub code: Option<String>,
    pub prolific_study: Option<String>,
    pub prolific_session: Option<String>,
    /// Marks one use of `?new`, so that going back to it does not start another person.
    pub ticket: Option<String>,
}

impl Link {
    /// `None` if it has a code that is not valid.
    pub fn read(fields: &Fields, id_parameter: Option<&str>) -> Option<Self> {
        let code = id_parameter.into_iter().chain(CODE_NAMES).find_map(|name| fields.get(name));
        if code.is_some_and(|code| !is_code(code)) {
            return None;
        }
        let id = |name| fields.get(name).filter(|id| is_code(id)).map(String::from);
        Some(Self {
            code: code.map(String::from),
            prolific_study: id("STUDY_ID"),
            prolific_session: id("SESSION_ID"),
            ticket: fields.get("new").filter(|ticket| crate::secrets::is_token(ticket)).map(String::from),
        })
    }
}

/// A code becomes the log's `user`, so it must be safe wherever that goes.
fn is_code(text: &str) -> bool {
    let is_plain = text.chars().all(|letter| letter.is_alphanumeric() || "-_.@".contains(letter));
    text.len() <= 64 && text.starts_with(char::is_alphanumeric) && is_plain && !text.starts_with(ANONYMOUS)
}

/// Whether knowing the code is proof enough of being its holder. Length alone is not: `participant-00017` is long.
pub(crate) fn is_unguessable(code: &str) -> bool {
    let letters = code.as_bytes();
    let without_dashes = code.replace('-', "");
    let is_prolific_or_uuid = without_dashes.len() >= 24 && without_dashes.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_mturk = letters.len() >= 12
        && letters[0] == b'A'
        && letters.iter().all(|letter| letter.is_ascii_uppercase() || letter.is_ascii_digit());
    let switches = letters.windows(2).filter(|pair| pair[0].is_ascii_digit() != pair[1].is_ascii_digit()).count();
    let is_jumble = letters.len() >= 16 && letters.iter().all(u8::is_ascii_alphanumeric) && switches >= 6;
    is_prolific_or_uuid || is_mturk || is_jumble
}

#[cfg(test)]
mod tests {
    use super::is_unguessable;

    #[test]
    fn only_random_looking_codes_are_proof() {
        for code in [
            "5f8a9b2c3d4e5f6a7b8c9d0e",
            "A2UHF7UL7G0Y78",
            "AKSJ3C5O3V9RB",
            "123e4567-e89b-12d3-a456-426614174000",
            "x7Kq2m9Xd4b0TzP1",
        ] {
            assert!(is_unguessable(code), "{code}");
        }
        for code in ["p1", "A17", "participant-00000017", "jane.doe@university.example", "lab1group2seat03", "20240001"]
        {
            assert!(!is_unguessable(code), "{code}");
        }
    }
}
