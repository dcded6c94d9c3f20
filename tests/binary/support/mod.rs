//! A scratch folder to run `critlab` in, and checks on what it prints.

pub mod server;

use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// Arguments are split as by a shell, and one that starts with `@` is a path from the project's root.
    pub fn command(&self, arguments: &str) -> Command {
        let place =
            |word: String| word.strip_prefix('@').map_or(word.clone().into(), |path| Path::new(ROOT).join(path));
        let mut command = Command::new(env!("CARGO_BIN_EXE_critlab"));
        command.args(shlex::split(arguments).unwrap().into_iter().map(place)).current_dir(&self.0).stdin(Stdio::null());
        command
    }

    #[track_caller]
    pub fn run(&self, arguments: &str) -> String {
        succeeded(self.command(arguments).output().unwrap())
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{arguments} --json"))).unwrap()
    }

    /// The command must exit with `status` and say all of `words`.
    #[track_caller]
    pub fn fails(&self, status: i32, arguments: &str, words: &[&str]) {
        let output = self.command(arguments).output().unwrap();
        let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert_eq!(output.status.code(), Some(status), "{arguments}: {said}");
        assert_says(&said, words);
    }
}

#[track_caller]
pub fn succeeded(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
pub fn assert_says(text: &str, words: &[&str]) {
    for word in words {
        assert!(text.contains(word), "`{word}` is missing from:\n{text}");
    }
}

fn difference(found: &Value, expected: &Value) -> Option<String> {
    let inside = |key: &dyn std::fmt::Display, found, expected| Some(format!("/{key}{}", difference(found, expected)?));
    match (found, expected) {
        (Value::Object(found), Value::Object(fields)) => fields.iter().find_map(|(key, value)| match found.get(key) {
            Some(found) => inside(key, found, value),
            None => Some(format!("/{key} is missing")),
        }),
        (Value::Array(found), Value::Array(items)) if found.len() == items.len() => {
            (0..found.len()).find_map(|at| inside(&at, &found[at], &items[at]))
        }
        _ => {
            let is_close =
                found.as_f64().zip(expected.as_f64()).is_some_and(|(a, b)| (a - b).abs() <= 1e-6 * b.abs() + 1e-12);
            (!is_close && found != expected).then(|| format!(" is {found}, not {expected}"))
        }
    }
}

/// `found` may have more keys, and numbers agree to a relative 1e-6.
#[track_caller]
pub fn assert_has(found: &Value, expected: Value) {
    if let Some(difference) = difference(found, &expected) {
        panic!("{difference}");
    }
}

#[track_caller]
pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

#[track_caller]
pub fn each(value: &Value) -> std::slice::Iter<'_, Value> {
    value.as_array().unwrap().iter()
}

/// The first item of a list that has all of `keys`.
#[track_caller]
pub fn find(list: &Value, keys: Value) -> &Value {
    each(list).find(|item| difference(item, &keys).is_none()).unwrap_or_else(|| panic!("no {keys} in {list}"))
}

pub fn warnings(results: &Value) -> Vec<&str> {
    each(&results["warnings"]).filter_map(|warning| warning["code"].as_str()).collect()
}

pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(2005);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        max_shrink_iters: 50,
        ..Default::default()
    }
}
