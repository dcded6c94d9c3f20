//! What results call users, sessions and files. Whatever can name one holds an [`Identity`], and so must choose.

/// A real name, with the pseudonym that stands for it unless ids are kept.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub struct Identity {
    pub(crate) real: String,
    pub(crate) pseudonym: String,
}

impl Identity {
    pub fn shown(&self, keep_ids: bool) -> &str {
        if keep_ids { &self.real } else { &self.pseudonym }
    }
}

/// Pseudonyms such as `user-07`, which cannot be taken for a study's own numbers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pseudonyms {
    kind: &'static str,
    digits: usize,
}

impl Pseudonyms {
    fn new(kind: &'static str, count: usize) -> Self {
        Self { kind, digits: count.to_string().len().max(2) }
    }

    pub fn of_users(count: usize) -> Self {
        Self::new("user", count)
    }

    pub fn of_sessions(count: usize) -> Self {
        Self::new("session", count)
    }

    pub fn of_files(count: usize) -> Self {
        Self::new("file", count)
    }

    /// `number` counts from 0.
    pub fn name(self, number: u32) -> String {
        format!("{}-{:0digits$}", self.kind, number + 1, digits = self.digits)
    }

    pub fn identity(self, number: u32, real: &str) -> Identity {
        Identity { real: real.into(), pseudonym: self.name(number) }
    }
}
