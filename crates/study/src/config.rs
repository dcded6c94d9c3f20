//! Merges options over `critlab.toml`. Both are first brought to one shape, so that each may be written
//! in whichever way comes naturally.

use std::path::Path;

use critlab_tables::Problem;
use serde_json::{Map, Value};

use crate::settings::{Settings, setting_names};
use crate::{Error, Result};

pub(crate) const FILE_NAME: &str = "critlab.toml";

pub(crate) type Given = Map<String, Value>;

const ALIASES: [(&str, &str); 5] =
    [("color", "colour"), ("columns", "column"), ("actions", "action"), ("factor", "by"), ("metrics", "metric")];
/// A table, or a list of `NAME=VALUE`.
const TABLES: [&str; 3] = ["column", "action", "words"];
pub(crate) const PATHS: [&str; 3] = ["catalogue", "join", "history"];
/// Leaving out more sessions must not bring back those that the study leaves out.
const CUMULATIVE: [&str; 4] = ["where", "exclude-user-where", "exclude-user", "exclude-session"];

pub(crate) fn items(value: Value) -> Vec<Value> {
    if let Value::Array(items) = value { items } else { vec![value] }
}

pub(crate) fn text(value: Value) -> String {
    if let Value::String(text) = value { text } else { value.to_string() }
}

fn normal_form(key: &str, value: Value) -> std::result::Result<Value, String> {
    Ok(match value {
        Value::Object(table) if ["where", "exclude-user-where", "only-rows"].contains(&key) => table
            .into_iter()
            .flat_map(|(column, values)| {
                items(values).into_iter().map(move |value| format!("{column}={}", text(value)))
            })
            .collect(),
        value if TABLES.contains(&key) && !value.is_object() => {
            let pair = |item: String| {
                item.split_once('=')
                    .map(|(name, value)| (name.trim().into(), value.into()))
                    .ok_or(format!("--{key} takes NAME=VALUE, not `{item}`"))
            };
            Value::Object(items(value).into_iter().map(text).map(pair).collect::<std::result::Result<_, _>>()?)
        }
        Value::String(names) if key == "strategy" => names.split(',').collect(),
        value if CUMULATIVE.contains(&key) => items(value).into(),
        Value::Number(name) if key == "baseline" => name.to_string().into(),
        value => value,
    })
}

/// Checks each setting by itself, so that a message can name it.
pub(crate) fn normalise(options: Value) -> std::result::Result<Given, String> {
    let mut given = Given::new();
    let Value::Object(options) = options else { return Ok(given) };
    for (key, value) in options.into_iter().filter(|(_, value)| !value.is_null() && *value != Value::Array(Vec::new()))
    {
        let key = key.trim_end_matches('_').replace('_', "-");
        let key = ALIASES.iter().find(|(alias, _)| *alias == key).map_or(key, |&(_, name)| name.into());
        if !setting_names().contains(&key.as_str()) {
            return Err(format!("`{key}` is not a setting; the settings are {}", setting_names().join(", ")));
        }
        let value = normal_form(&key, value)?;
        let alone = Value::Object(Given::from_iter([(key.clone(), value.clone())]));
        Settings::read(&alone).map_err(|error| format!("the setting `{key}` is wrong: {error}"))?;
        given.insert(key, value);
    }
    Ok(given)
}

/// Paths in the text are relative to `folder`.
pub(crate) fn parse(text: &str, name: &str, folder: &Path) -> Result<Given> {
    let wrong = |cause: String| Error::from(Problem::new(cause.trim_end()).file(name));
    let table = toml::from_str(text).map_err(|error| wrong(error.to_string()))?;
    let mut given = normalise(table).map_err(wrong)?;
    for (_, value) in given.iter_mut().filter(|(key, _)| PATHS.contains(&key.as_str())) {
        let paths = if let Value::Array(paths) = value { paths.as_mut_slice() } else { std::slice::from_mut(value) };
        for path in paths {
            *path = folder.join(path.as_str().unwrap_or_default()).to_string_lossy().into();
        }
    }
    Ok(given)
}

pub(crate) fn read(path: &Path) -> Result<Given> {
    let name = path.display().to_string();
    let text =
        std::fs::read_to_string(path).map_err(|error| Problem::new(format!("cannot be read: {error}")).file(&name))?;
    parse(&text, &name, path.parent().unwrap_or(Path::new("")))
}

pub(crate) fn merge(base: &mut Given, over: Given) {
    for (key, value) in over {
        match (base.get_mut(&key), value) {
            (Some(Value::Object(table)), Value::Object(more)) => merge(table, more),
            (Some(Value::Array(list)), Value::Array(more)) if CUMULATIVE.contains(&key.as_str()) => list.extend(more),
            (_, value) => {
                base.insert(key, value);
            }
        }
    }
}
