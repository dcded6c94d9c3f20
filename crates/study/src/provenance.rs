//! What a report says of the settings and files that it was made from.

use critlab_report::{InputFile, Provenance, without_folders};
use critlab_tables::catalogue::CatalogueReading;
use serde_json::Value;

use crate::config::{PATHS, items, text};
use crate::strategies::without_urls;
use crate::{Result, Study};

/// The log's account lists these, since only it knows which values name someone.
const LISTED_BY_LOG: [&str; 4] = ["where", "exclude-user", "exclude-session", "exclude-user-where"];
/// Their values can be any text of the log's, a person's name included.
const MAY_NAME_SOMEONE: [&str; 6] = ["only-rows", "sheet", "baseline", "label", "colour", "order"];
const NEED_A_CATALOGUE: [&str; 2] = ["features", "strategies"];

fn listed(value: &Value) -> String {
    let values: Vec<String> = match value {
        Value::Object(table) => table.iter().map(|(name, value)| format!("{name}={}", text(value.clone()))).collect(),
        value => items(value.clone()).into_iter().map(text).collect(),
    };
    values.join(", ")
}

impl Study {
    pub(crate) fn provenance(&self, catalogue: Option<&CatalogueReading>) -> Result<Provenance> {
        let keep_ids = self.settings.reading.keep_ids;
        let mut provenance = Provenance::default();
        for (name, value) in &without_urls(&self.given) {
            let name = name.as_str();
            let is_unused = name == "trial" || (catalogue.is_none() && NEED_A_CATALOGUE.contains(&name));
            if is_unused || PATHS.contains(&name) || LISTED_BY_LOG.contains(&name) {
                continue;
            }
            let is_shown = keep_ids || !MAY_NAME_SOMEONE.contains(&name);
            provenance.settings.push((name.into(), if is_shown { listed(value) } else { "(not shown)".into() }));
        }
        let Some(CatalogueReading { reading, .. }) = catalogue else { return Ok(provenance) };
        let name = if keep_ids { without_folders(&reading.file) } else { "the catalogue" };
        provenance.inputs.push(InputFile::new(name, reading, keep_ids));
        for source in &self.history {
            let name = if keep_ids { without_folders(&source.name) } else { "(a file)" };
            provenance.settings.push(("history".into(), name.into()));
        }
        Ok(provenance)
    }
}
