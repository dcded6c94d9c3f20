//! The pages' fixed texts, with the study's changes.

use std::collections::BTreeMap;

use super::{Design, refusal};
use crate::Result;

/// Each text by its key, with the item's name filled in.
pub(crate) struct Wording(pub BTreeMap<String, String>);

/// The names in braces, such as `{number}`.
fn placeholders(text: &str) -> impl Iterator<Item = &str> {
    text.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0))
}

impl Wording {
    pub fn new(design: &Design) -> Result<Self> {
        let mut texts: BTreeMap<String, String> =
            toml::from_str(include_str!("../../templates/wording.toml")).expect("the bundled wording is valid");
        for (key, text) in &design.wording {
            let Some(original) = texts.get(key) else {
                let keys = texts.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
                return Err(refusal(format!("the wording has no `{key}`; its keys are {keys}")));
            };
            let is_known = |name: &str| name == "item" || placeholders(original).any(|known| known == name);
            if let Some(name) = placeholders(text).find(|name| !is_known(name)) {
                return Err(refusal(format!("the wording `{key}` has no {{{name}}}; in English it is \"{original}\"")));
            }
            texts.insert(key.clone(), text.clone());
        }
        for text in texts.values_mut() {
            *text = text.replace("{item}", &design.item);
        }
        Ok(Self(texts))
    }

    pub fn get(&self, key: &str) -> &str {
        &self.0[key]
    }
}
