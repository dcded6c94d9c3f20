//! What a caller asks for: inputs and options, before any file is found or read.

use std::path::{Path, PathBuf};

use critlab_tables::{Source, expand_folders};
use serde_json::Value;

use crate::Result;
use crate::config::{self, Given};

#[derive(Clone)]
pub enum Input {
    /// A file, a folder of them, or `-` for standard input.
    Path(PathBuf),
    Source(Source),
}

#[derive(Clone, Default)]
pub struct Request {
    pub logs: Vec<Input>,
    /// These three stand in place of the paths in the settings.
    pub catalogue: Option<Input>,
    pub joins: Vec<Input>,
    pub history: Vec<Input>,
    /// An object of settings, which prevail over those in the file.
    pub options: Value,
    /// Without one, `critlab.toml` is looked for beside the log, beside the catalogue, then in the current folder.
    pub config: Option<PathBuf>,
    /// Settings in TOML to use in place of looking for a file.
    pub default_config: Option<&'static str>,
}

/// The files that some inputs stand for.
pub(crate) struct Expanded {
    pub sources: Vec<Source>,
    /// Files in their folders that are not read.
    pub passed_over: Vec<String>,
}

impl Input {
    fn path(&self) -> Option<&Path> {
        if let Self::Path(path) = self { Some(path) } else { None }
    }

    pub(crate) fn source(self) -> Result<Source> {
        match self {
            Self::Path(path) => Ok(Source::path(&path)?),
            Self::Source(source) => Ok(source),
        }
    }
}

/// The inputs that were given, or else those that a setting names.
pub(crate) fn or_paths(inputs: Vec<Input>, paths: &[PathBuf]) -> Vec<Input> {
    if inputs.is_empty() { paths.iter().cloned().map(Input::Path).collect() } else { inputs }
}

/// `besides` are files that may lie in a log's folder without being part of it.
pub(crate) fn expand(inputs: Vec<Input>, besides: &[&Path]) -> Result<Expanded> {
    let paths: Vec<PathBuf> = inputs.iter().filter_map(Input::path).map(PathBuf::from).collect();
    let (mut sources, passed_over) = expand_folders(&paths, besides)?;
    for input in inputs {
        if let Input::Source(source) = input {
            sources.push(source);
        }
    }
    Ok(Expanded { sources, passed_over })
}

impl Request {
    pub(crate) fn first_log_path(&self) -> Option<&Path> {
        self.logs.first().and_then(Input::path)
    }

    /// The file of settings to read, if there is one.
    pub(crate) fn find_config(&self) -> Option<PathBuf> {
        if self.config.is_some() || self.default_config.is_some() {
            return self.config.clone();
        }
        let catalogue =
            self.catalogue.as_ref().and_then(Input::path).or(self.options["catalogue"].as_str().map(Path::new));
        let inputs = self.first_log_path().into_iter().chain(catalogue);
        let folders = inputs.flat_map(|path| [Some(path), path.parent()]).flatten().chain([Path::new("")]);
        folders.map(|folder| folder.join(config::FILE_NAME)).find(|path| path.is_file())
    }

    /// The settings in `config`, or else the default ones.
    pub(crate) fn settings_in(&self, config: Option<&Path>) -> Result<Given> {
        let mut given = match config {
            Some(path) => config::read(path)?,
            None => config::parse(self.default_config.unwrap_or_default(), config::FILE_NAME, Path::new(""))?,
        };
        if self.config.is_none() {
            crate::strategies::mark_urls_as_found(&mut given);
        }
        Ok(given)
    }
}
