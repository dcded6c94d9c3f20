use crate::nesting::below;

/// The fields that a scan needs, by the [keys](crate::name_key) of their dotted names.
#[derive(Debug, Default)]
pub(crate) struct FieldPlan {
    /// A field's position here is its slot: the column of the row buffer that takes its cells.
    pub(super) keys: Vec<String>,
    /// Every object is entered to find its keys, needed or not.
    pub(super) is_discovery: bool,
}

impl FieldPlan {
    pub fn for_discovery() -> Self {
        Self { keys: Vec::new(), is_discovery: true }
    }

    /// Returns the field's slot.
    pub fn add(&mut self, key: &str) -> usize {
        self.slot(key).unwrap_or_else(|| {
            self.keys.push(key.into());
            self.keys.len() - 1
        })
    }

    pub(super) fn slot(&self, key: &str) -> Option<usize> {
        self.keys.iter().position(|known| known == key)
    }

    pub(super) fn needs_fields_of(&self, key: &str) -> bool {
        self.keys.iter().any(|known| below(known, key).is_some())
    }
}
