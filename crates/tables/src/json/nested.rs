//! Turns a document into rows: one for each turn, with dotted names, inheriting its parents' fields.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{Deserialize, Deserializer, Error as _, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::table::MAX_COLUMNS;
use crate::{Problem, ReadOptions, Result, Source, name_key, quoted_list};

const MAX_DEPTH: usize = 32;

type Cell = (String, String);
type Parsed<T> = serde_json::Result<T>;

/// An object's fields in order, with values as written, so that ids keep every digit.
struct Fields<'a>(Vec<(String, &'a RawValue)>);

impl<'de> Deserialize<'de> for Fields<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_map(Fields(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Fields<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> std::result::Result<Self, A::Error> {
        while let Some(field) = map.next_entry()? {
            self.0.push(field);
        }
        Ok(self)
    }
}

/// An object's fields, with those of the objects inside it under dotted names.
fn leaves<'a>(object: &'a [u8], prefix: &str, depth: usize, out: &mut Vec<(String, &'a RawValue)>) -> Parsed<()> {
    if depth > MAX_DEPTH {
        return Err(serde_json::Error::custom("it is nested past the limit of 32 levels"));
    }
    for (key, value) in serde_json::from_slice::<Fields>(object)?.0 {
        match value.get().starts_with('{') {
            true => leaves(value.get().as_bytes(), &format!("{prefix}{key}."), depth + 1, out)?,
            false => out.push((format!("{prefix}{key}"), value)),
        }
    }
    Ok(())
}

fn objects_in(value: &RawValue) -> Option<Vec<&RawValue>> {
    let starts_so = value.get().strip_prefix('[')?.trim_start().starts_with('{');
    starts_so.then(|| serde_json::from_str(value.get()).ok()).flatten()
}

/// A value as a cell. A list is joined by the first separator, and lists inside it by the next.
fn cell_text(value: &RawValue, separators: &[&str]) -> Parsed<String> {
    Ok(match (value.get().as_bytes()[0], separators) {
        (b'"', _) => serde_json::from_str(value.get())?,
        (b'n', _) => String::new(),
        (b'[', [separator, inner @ ..]) => {
            let items: Vec<&RawValue> = serde_json::from_str(value.get())?;
            items.into_iter().map(|item| cell_text(item, inner)).collect::<Parsed<Vec<_>>>()?.join(separator)
        }
        _ => value.get().into(),
    })
}

#[derive(Debug, Default)]
pub(super) struct Shape {
    /// The dotted path to the array of turns.
    turns: Option<String>,
    /// The session column's name and the file's, where no field names the session.
    session_from_file: Option<(String, String)>,
    is_alone: bool,
    offered: String,
}

/// Notes the names of the fields found at each path of arrays. The empty path is the document.
fn survey(object: &[u8], path: &str, depth: usize, found: &mut BTreeMap<String, Vec<String>>) {
    let mut fields = Vec::new();
    let _ = leaves(object, "", depth, &mut fields);
    for (name, value) in fields {
        let names = found.entry(path.into()).or_default();
        if names.len() < MAX_COLUMNS && !names.contains(&name_key(&name)) {
            names.push(name_key(&name));
        }
        for inner in objects_in(value).into_iter().flatten().take(20) {
            survey(inner.get().as_bytes(), format!("{path}.{name}").trim_start_matches('.'), depth + 1, found);
        }
    }
}

fn is_numbered(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, last)| last.parse::<u64>().is_ok())
}

impl Shape {
    /// `stem` is given when the file is one of several.
    pub fn find(
        first: &[Vec<u8>],
        options: &ReadOptions,
        source: &Source,
        stem: Option<&str>,
        is_alone: bool,
    ) -> Result<Self> {
        let mut found = BTreeMap::new();
        first.iter().for_each(|document| survey(document, "", 0, &mut found));
        if is_alone && found.get("").is_some_and(|names| names.len() > 3 && names.iter().all(|name| is_numbered(name)))
        {
            let problem = Problem::new("it holds an object for each column, where critlab needs one for each row");
            return Err(problem.remedy("In pandas, write it with to_json(orient=\"records\").").into());
        }
        let has = |path: &str, name: &str| {
            let local = name.strip_prefix(&format!("{}.", name_key(path))).unwrap_or(name);
            found.get(path).is_some_and(|names| names.iter().any(|known| known == local))
        };
        let arrays: Vec<&String> = found.keys().filter(|path| !path.is_empty()).collect();
        let has_turn_fields = |path: &str| options.turn_names.iter().any(|name| has(path, name));
        let outermost: Vec<_> =
            arrays.iter().filter(|path| !arrays.iter().any(|outer| path.starts_with(&format!("{outer}.")))).collect();
        let turns = match (&options.turns, arrays.iter().filter(|path| has_turn_fields(path)).collect::<Vec<_>>()) {
            (Some(path), _) if arrays.contains(&path) || arrays.is_empty() => Some(path.clone()),
            (None, _) if arrays.is_empty() || has_turn_fields("") || (options.turn_names.is_empty() && !is_alone) => {
                None
            }
            (None, likely) if likely.len() == 1 => Some(likely[0].to_string()),
            (None, _) if outermost.len() == 1 => Some(outermost[0].to_string()),
            _ => {
                let problem = Problem::new(format!("the rows could be in any of the arrays {}", quoted_list(&arrays)));
                return Err(problem
                    .remedy(format!(
                        "Name the right one, as in --turns {}. If each is a session, write them as a list of objects.",
                        arrays[0]
                    ))
                    .into());
            }
        };
        let is_named = |name: &&String| found.keys().any(|path| has(path, name));
        let session =
            options.session_name.as_ref().filter(|name| !is_named(name) && (turns.is_some() || stem.is_some()));
        let stem = stem.unwrap_or_else(|| crate::table::stem(&source.name));
        let session_from_file = session.map(|name| (name.clone(), stem.to_owned()));
        Ok(Self { turns, session_from_file, is_alone, offered: options.offered_name.clone().unwrap_or_default() })
    }

    pub fn is_flat(&self) -> bool {
        self.turns.is_none() && self.session_from_file.is_none()
    }

    pub fn is_nested(&self) -> bool {
        self.turns.is_some()
    }

    pub fn describe(&self) -> String {
        let turns = self.turns.as_ref().map(|path| format!(", a row for each of `{path}`"));
        turns.unwrap_or_default() + self.session_from_file.as_ref().map_or("", |_| ", sessions named after the file")
    }

    pub fn local_name<'n>(&self, name: &'n str) -> &'n str {
        let local = |path: &String| name.strip_prefix(&name_key(path))?.strip_prefix('.');
        self.turns.as_ref().and_then(local).unwrap_or(name)
    }

    /// Hands over each row of the `number`th document. Of two cells with one name, the later counts.
    pub fn rows(&self, document: &[u8], number: u64, emit: &mut dyn FnMut(&[Cell])) -> Parsed<()> {
        let mut cells = Vec::new();
        if let Some((column, stem)) = &self.session_from_file {
            let is_whole_file = self.is_alone || self.turns.is_none();
            cells.push((column.clone(), if is_whole_file { stem.clone() } else { format!("{stem}:{number}") }));
        }
        self.descend(document, self.turns.as_deref(), &mut cells, emit)
    }

    fn descend(
        &self,
        object: &[u8],
        path: Option<&str>,
        cells: &mut Vec<Cell>,
        emit: &mut dyn FnMut(&[Cell]),
    ) -> Parsed<()> {
        let (inherited, mut fields, mut below) = (cells.len(), Vec::new(), None);
        leaves(object, "", 0, &mut fields)?;
        for (name, value) in fields {
            match path.and_then(|path| path.strip_prefix(&name)).filter(|rest| rest.is_empty() || rest.starts_with('.'))
            {
                Some(rest) => below = Some((value, rest.strip_prefix('.'))),
                None => {
                    let is_offers = self.local_name(&self.offered).eq_ignore_ascii_case(&name);
                    let text = cell_text(value, crate::cells::separators(is_offers))?;
                    // A turn's own `id` must not hide its session's.
                    let hides = name == "id" && path.is_none() && cells[..inherited].iter().any(|cell| cell.0 == "id");
                    cells.push((
                        if hides { format!("{}.id", self.turns.as_deref().unwrap_or("turn")) } else { name },
                        text,
                    ));
                }
            }
        }
        match (path, below) {
            (None, _) => emit(cells),
            (Some(path), None) => return Err(serde_json::Error::custom(format!("it has no `{path}`"))),
            (_, Some((array, rest))) => {
                let items: Option<Vec<&RawValue>> = serde_json::from_str(array.get())?;
                for (index, item) in items.into_iter().flatten().enumerate() {
                    let own = cells.len();
                    // Each item that holds turns of its own is a session.
                    if let (Some((column, _)), Some(_)) = (&self.session_from_file, rest) {
                        let outer = cells.iter().rfind(|cell| cell.0 == *column).map_or("", |cell| &cell.1);
                        cells.push((column.clone(), format!("{outer}:{}", index + 1)));
                    }
                    self.descend(item.get().as_bytes(), rest, cells, emit)?;
                    cells.truncate(own);
                }
            }
        }
        cells.truncate(inherited);
        Ok(())
    }
}
