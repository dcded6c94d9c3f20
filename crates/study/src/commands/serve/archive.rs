//! What a trial's database keeps of the study, so that analysis and replay need nothing else.

use critlab_recommender_core::Strategy;
use critlab_report::without_folders;
use critlab_tables::database::storable;
use critlab_trial_server::{Archive, Occasion, Question, QuestionKind};
use serde_json::{Map, Value, json};

use crate::{Result, Study};

/// A scale for each name that questions are `part-of`.
fn scales_of(questions: &[Question]) -> Map<String, Value> {
    let mut scales = Map::new();
    for question in questions {
        let Some(name) = &question.part_of else { continue };
        let items = || questions.iter().filter(|item| item.part_of == question.part_of);
        let columns: Vec<&String> = items().map(|item| &item.column).collect();
        let reversed: Vec<&String> = items().filter(|item| item.reversed).map(|item| &item.column).collect();
        scales.insert(name.clone(), json!({"items": columns, "reversed": reversed, "range": [1, question.scale]}));
    }
    scales
}

fn items_of(scale: &Value) -> impl Iterator<Item = &str> {
    scale["items"].as_array().into_iter().flatten().filter_map(Value::as_str)
}

/// A rating from before the first task describes the person, and is no outcome.
fn is_outcome(question: &Question) -> bool {
    question.kind() == QuestionKind::Rating && question.expect.is_none() && question.when != Occasion::Start
}

/// Makes the questions' scales, and each other rating, what the analysis compares.
fn set_measures(settings: &mut Map<String, Value>, questions: &[Question]) {
    let mut scales = scales_of(questions);
    // A scale over a joined table would fail wherever that table is not.
    let is_asked = |column: &str| questions.iter().any(|question| question.column == column);
    if let Some(Value::Object(written)) = settings.remove("scales") {
        scales.extend(written.into_iter().filter(|(_, scale)| items_of(scale).all(is_asked)));
    }
    let is_in_a_scale = |column: &str| scales.values().flat_map(items_of).any(|item| item == column);
    let outcomes = questions.iter().filter(|question| is_outcome(question) && !is_in_a_scale(&question.column));
    let metrics: Vec<&String> = outcomes.map(|question| &question.column).collect();
    settings.remove("metric");
    if !metrics.is_empty() {
        settings.insert("metric".into(), json!(metrics));
    }
    if !scales.is_empty() {
        settings.insert("scales".into(), scales.into());
    }
}

impl Study {
    pub(super) fn archive(&self, strategies: &[Strategy]) -> Result<Archive> {
        let mut settings = storable(self.given.clone());
        set_measures(&mut settings, &self.settings.trial.questions);
        // Without its code, what is left of an outside recommender would pass for a built-in one.
        if let Some(Value::Object(defined)) = settings.get_mut("strategies") {
            for outside in strategies.iter().filter(|strategy| strategy.is_outside()) {
                defined.remove(&outside.name);
            }
        }
        let mut archive = Archive { settings, ..Archive::default() };
        if let Some(source) = &self.catalogue {
            archive.catalogue_name = without_folders(&source.name).into();
            archive.catalogue = source.to_bytes()?;
        }
        let read = self.settings.reading.read_options()?;
        let delimiter = read.delimiter.map(|byte| char::from(byte).to_string());
        for (name, value) in [("delimiter", delimiter), ("encoding", read.encoding), ("sheet", read.sheet)] {
            if let Some(value) = value {
                archive.catalogue_reading.insert(name.into(), value.into());
            }
        }
        Ok(archive)
    }
}
