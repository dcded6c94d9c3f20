//! Many short texts in one allocation.

use critlab_tables::Texts;

/// Unlike [`Texts`], it cannot look a text up, and may hold one twice.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct TextList {
    joined: String,
    ends: Vec<usize>,
}

impl TextList {
    #[inline]
    pub fn push(&mut self, text: &str) {
        self.joined.push_str(text);
        self.ends.push(self.joined.len());
    }

    pub fn append(&mut self, other: &Self) {
        self.ends.extend(other.ends.iter().map(|end| self.joined.len() + end));
        self.joined.push_str(&other.joined);
    }

    #[inline]
    pub fn get(&self, position: u32) -> &str {
        let start = position.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.joined[start..self.ends[position as usize]]
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        (0..self.len() as u32).map(|position| self.get(position))
    }

    pub fn shrink_to_fit(&mut self) {
        self.joined.shrink_to_fit();
        self.ends.shrink_to_fit();
    }
}

/// Distinct texts that can be sent to another machine, where each has the same number.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
#[serde(from = "Vec<String>", into = "Vec<String>")]
pub(crate) struct Dictionary(pub Texts);

impl Dictionary {
    /// Adds another's texts, and returns the number that each has here.
    pub fn absorb(&mut self, other: &Self) -> Vec<u32> {
        other.0.iter().map(|text| self.0.intern(text.as_bytes())).collect()
    }
}

impl From<Vec<String>> for Dictionary {
    fn from(list: Vec<String>) -> Self {
        let mut texts = Texts::default();
        for text in list {
            texts.intern(text.as_bytes());
        }
        Self(texts)
    }
}

impl From<Dictionary> for Vec<String> {
    fn from(dictionary: Dictionary) -> Self {
        dictionary.0.iter().map(String::from).collect()
    }
}
