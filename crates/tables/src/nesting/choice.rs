//! Chooses the collection that holds the rows.

use super::{Nesting, Outline, Siblings, below, dotted};
use crate::{Problem, ReadOptions, Result, name_key, quoted_list};

/// Fields that turns of talk have, and that other records seldom do.
const TALK_FIELDS: [&str; 8] = ["role", "speaker", "sender", "participant", "from", "utterance", "text", "content"];

impl Outline {
    pub fn choose_turns(&self, options: &ReadOptions, siblings: Siblings) -> Result<Nesting> {
        let candidates = self.candidates(options);
        let turns = match options.turns.as_deref() {
            Some("") => None,
            Some(path) if candidates.is_empty() || candidates.iter().any(|known| known == path) => Some(path.into()),
            Some(_) => return Err(unclear(&candidates).into()),
            None => self.likely_turns(&candidates, options)?,
        };
        let is_a_field = |name: &String| self.levels.keys().any(|path| self.has(path, name));
        let needs_sessions = turns.is_some() || siblings.is_one_of_several;
        let session_column = options.session_name.clone().filter(|name| needs_sessions && !is_a_field(name));
        let is_outer = |path: &str| path.is_empty() || turns.as_ref().is_some_and(|turns| below(turns, path).is_some());
        let has_outer_id = self.levels.keys().any(|path| is_outer(path) && self.has(path, "id"));
        Ok(Nesting { turns, candidates, session_column, has_outer_id })
    }

    /// Every collection, likeliest first.
    pub fn candidates(&self, options: &ReadOptions) -> Vec<String> {
        let mut paths: Vec<String> = self.levels.keys().filter(|path| !path.is_empty()).cloned().collect();
        paths.sort_by_cached_key(|path| {
            let depth = path.matches('.').count();
            (!self.has_turn_fields(path, options), !self.is_talk(path), self.levels[path].is_keyed, depth)
        });
        paths
    }

    fn likely_turns(&self, candidates: &[String], options: &ReadOptions) -> Result<Option<String>> {
        if self.has_turn_fields("", options) || (options.turn_names.is_empty() && !self.is_alone) {
            return Ok(None);
        }
        let only = |is_likely: &dyn Fn(&str) -> bool| {
            let mut likely = candidates.iter().filter(|path| is_likely(path));
            likely.next().filter(|_| likely.next().is_none()).cloned()
        };
        let by_fields = only(&|path| self.has_turn_fields(path, options));
        if let Some(path) = by_fields.or_else(|| only(&|path| self.has_turn_labels(path, options))) {
            return Ok(Some(path));
        }
        // Side maps, and the arrays of rows that are events already, hold no turns.
        let could_be_turns = |path: &str| {
            let is_plain_array = !self.levels[path].is_keyed && self.has_distinct_sessions;
            is_plain_array || self.is_talk(path) || self.has_turn_fields(path, options)
        };
        let possible: Vec<&String> = candidates.iter().filter(|path| could_be_turns(path)).collect();
        let is_outermost = |path: &&&String| !possible.iter().any(|outer| below(path, outer).is_some());
        match possible.iter().filter(is_outermost).collect::<Vec<_>>().as_slice() {
            [] => Ok(None),
            // In a file that is one object, `{"dialogues": [{"turns": [...]}]}`, the outer array may hold sessions.
            [outer] if self.is_alone => {
                Ok(Some(candidates.iter().find(|path| self.is_talk(path)).unwrap_or(outer).clone()))
            }
            [outer] => Ok(Some(outer.to_string())),
            _ => Err(unclear(candidates).into()),
        }
    }

    /// Whether the records at `path` have a field. Its `key` may start with that path.
    fn has(&self, path: &str, key: &str) -> bool {
        let field = below(key, &name_key(path)).unwrap_or(key);
        self.levels.get(path).is_some_and(|level| level.fields.contains(field))
    }

    fn has_turn_fields(&self, path: &str, options: &ReadOptions) -> bool {
        options.turn_names.iter().any(|key| self.has(path, key))
    }

    /// Whether a field of the turns is in an array of labels inside the records at `path`, as `acts.intent` is.
    fn has_turn_labels(&self, path: &str, options: &ReadOptions) -> bool {
        let mut inner = self.levels.keys().filter(|inner| below(inner, path).is_some());
        inner.any(|inner| options.turn_names.iter().any(|key| self.has(inner, &dotted(&name_key(path), key))))
    }

    fn is_talk(&self, path: &str) -> bool {
        TALK_FIELDS.iter().any(|field| self.has(path, field))
    }
}

fn unclear(candidates: &[String]) -> Problem {
    let remedy = format!(
        "Name the right one, as in --turns {}. If each is a session, write them as a list of objects.",
        candidates[0]
    );
    Problem::new(format!("the rows could be in any of the arrays {}", quoted_list(candidates))).remedy(remedy)
}
