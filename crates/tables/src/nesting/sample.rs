/// The start of a document: a few items of each array, and a few hundred fields of each object.
#[derive(Clone, Debug)]
pub(crate) enum Sample {
    Scalar(String),
    Object(Vec<(String, Sample)>),
    Array(Vec<Sample>),
}

impl Sample {
    /// None unless it is an object.
    pub fn fields(&self) -> &[(String, Sample)] {
        if let Self::Object(fields) = self { fields } else { &[] }
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.fields().iter().map(|(key, _)| key.as_str())
    }

    pub fn is_array_of_objects(&self) -> bool {
        matches!(self, Self::Array(items) if matches!(items.first(), Some(Self::Object(_))))
    }

    /// Whether it is a collection of records keyed by their ids, and not one record with named parts.
    pub fn is_keyed(&self) -> bool {
        let Some((_, first)) = self.fields().first() else { return false };
        let values = || self.fields().iter().map(|(_, value)| value);
        let is_record = |value: &Self| match value {
            Self::Scalar(_) => false,
            Self::Object(_) => true,
            Self::Array(items) => items.is_empty() || value.is_array_of_objects(),
        };
        if !values().all(is_record) {
            return false;
        }
        // `agent` and `user` may be alike too, but they are few and hold no turns.
        let are_alike = !first.fields().is_empty() && values().all(|value| value.keys().eq(first.keys()));
        let hold_turns = first.fields().iter().any(|(_, value)| value.is_array_of_objects());
        // Nor are the columns of a data frame, which pandas keys by row number.
        let are_columns = first.keys().all(|key| key.parse::<u64>().is_ok());
        let count = self.fields().len();
        self.keys().all(looks_like_id) || (are_alike && !are_columns && (count > 8 || (count > 1 && hold_turns)))
    }
}

/// It has a digit, or is as long and unbroken as the keys that Firebase makes.
pub(super) fn looks_like_id(key: &str) -> bool {
    key.contains(|character: char| character.is_ascii_digit()) || (key.len() >= 20 && !key.contains(' '))
}
