//! A command's inputs and settings, found and checked.

use std::path::{Path, PathBuf};

use critlab_logs::{CleanLog, Log, LogOptions, Trial};
use critlab_recommender_core::Catalogue;
use critlab_tables::catalogue::{CatalogueReading, read_catalogue};
use critlab_tables::database::{StoredStudy, stored_study};
use critlab_tables::{ReadOptions, Source, Watch};
use serde_json::Value;

use crate::config::{self, Given};
use crate::output::Guard;
use crate::request::{Expanded, expand, or_paths};
use crate::settings::Settings;
use crate::{Error, Input, Request, Result};

pub struct Study {
    /// The file of settings that was read.
    pub config: Option<PathBuf>,
    pub(crate) given: Given,
    pub(crate) settings: Settings,
    pub(crate) logs: Vec<Source>,
    pub(crate) passed_over: Vec<String>,
    pub(crate) catalogue: Option<Source>,
    /// How to read the catalogue, if it is the one that a trial's database holds.
    stored_catalogue_reading: Option<ReadOptions>,
    pub(crate) joins: Vec<Source>,
    pub(crate) history: Vec<Source>,
}

fn stored_in(request: &Request) -> Result<Option<StoredStudy>> {
    let Some(path) = request.first_log_path().filter(|path| path.is_file()) else { return Ok(None) };
    Ok(stored_study(&Source::path(path)?)?)
}

impl Study {
    /// Options prevail over the file of settings, and that over what a trial's database holds.
    pub fn open(request: Request) -> Result<Self> {
        let config = request.find_config();
        let stored = stored_in(&request)?;
        let stored_settings = stored.as_ref().map_or(Value::Null, |stored| stored.settings.clone());
        let mut given = config::normalise(stored_settings).map_err(Error::Usage)?;
        config::merge(&mut given, request.settings_in(config.as_deref())?);
        config::merge(&mut given, config::normalise(request.options).map_err(Error::Usage)?);
        let settings =
            Settings::read(&Value::Object(given.clone())).map_err(|error| Error::Usage(error.to_string()))?;

        let catalogue = request.catalogue.or(settings.catalogue.catalogue.clone().map(Input::Path));
        let catalogue = catalogue.map(Input::source).transpose()?;
        let stored = stored.filter(|_| catalogue.is_none());
        let stored_catalogue_reading = stored.as_ref().map(|stored| stored.read.clone());
        let catalogue = catalogue.or(stored.and_then(|stored| stored.catalogue));

        let joins = or_paths(request.joins, &settings.reading.join);
        let joins: Vec<Source> = joins.into_iter().map(Input::source).collect::<Result<_>>()?;
        let besides: Vec<&Path> = catalogue.iter().chain(&joins).filter_map(Source::file).collect();
        let history = expand(or_paths(request.history, &settings.strategies.history), &besides)?.sources;
        let Expanded { sources: logs, passed_over } = expand(request.logs, &besides)?;
        Ok(Self { config, given, settings, logs, passed_over, catalogue, stored_catalogue_reading, joins, history })
    }

    pub fn has_catalogue(&self) -> bool {
        self.catalogue.is_some()
    }

    pub(crate) fn log_options(&self) -> Result<LogOptions> {
        let analysis = &self.settings.analysis;
        Ok(LogOptions {
            focus: analysis.focus.clone(),
            by: analysis.by.clone(),
            metrics: analysis.columns_to_keep(),
            ..self.plain_log_options()?
        })
    }

    /// The options for a log whose cycles are held. Groups and metrics belong to `analyse` alone.
    pub(crate) fn plain_log_options(&self) -> Result<LogOptions> {
        Ok(LogOptions { passed_over: self.passed_over.len(), ..self.settings.reading.log_options(&self.joins)? })
    }

    pub(crate) fn open_log(&self, options: LogOptions, watch: &Watch) -> Result<Log> {
        if self.logs.is_empty() {
            return Err(Error::Usage("no log was given".into()));
        }
        Ok(Log::open(&self.logs, options, watch)?)
    }

    /// The log's sessions in their groups.
    pub(crate) fn read_trial(&self, watch: &Watch) -> Result<Trial> {
        Ok(Trial::new(self.open_log(self.log_options()?, watch)?.sessions(watch)?)?)
    }

    pub(crate) fn log_to_replay(&self, watch: &Watch) -> Result<CleanLog> {
        let log = self.open_log(self.plain_log_options()?, watch)?.cycles(None, watch)?;
        log.ingest.judge(self.settings.reading.skip_invalid)?;
        Ok(log)
    }

    pub(crate) fn read_catalogue(&self, watch: &Watch) -> Result<(Catalogue, CatalogueReading)> {
        let source =
            self.catalogue.as_ref().ok_or(Error::Usage("a catalogue is needed: give --catalogue FILE".into()))?;
        let read = match &self.stored_catalogue_reading {
            Some(stored) => stored.clone(),
            None if self.logs.is_empty() => ReadOptions { entree: false, ..self.settings.reading.read_options()? },
            // The options on how to read a file are meant for the log.
            None => ReadOptions::default(),
        };
        Ok(read_catalogue(source, &self.settings.catalogue.options(read, self.settings.reading.decimal), watch)?)
    }

    pub(crate) fn history_log(&self, watch: &Watch) -> Result<Option<CleanLog>> {
        if self.history.is_empty() {
            return Ok(None);
        }
        let options =
            LogOptions { conditions: Vec::new(), exclude_users_where: Vec::new(), ..self.plain_log_options()? };
        let log = Log::open(&self.history, options, watch)?.cycles(None, watch)?;
        log.ingest.judge(self.settings.reading.skip_invalid)?;
        Ok(Some(log))
    }

    /// What no output may replace.
    pub(crate) fn guard(&self) -> Guard {
        let sources = self.logs.iter().chain(&self.catalogue).chain(&self.joins).chain(&self.history);
        Guard::new(sources, self.config.clone())
    }

    /// Refuses a log file that could not be written, before the work that would fill it.
    pub(crate) fn check_log_path(&self, path: &Path) -> Result<()> {
        self.guard().check_table(path).map(drop)
    }
}
