//! A command's inputs and settings, found and checked.

use std::path::{Path, PathBuf};

use critlab_experiments::replay::Resolved;
use critlab_logs::{CleanLog, Gathered, Log, LogOptions, Role, Trial};
use critlab_recommender_core::{Catalogue, History};
use critlab_report::{Provenance, without_folders};
use critlab_tables::catalogue::{CatalogueReading, read_catalogue};
use critlab_tables::number::Decimal;
use critlab_tables::{ReadOptions, Source, Watch, expand_folders};
use serde_json::Value;

use crate::config::{self, Given};
use crate::output::Guard;
use crate::settings::Settings;
use crate::{Error, Result};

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

pub struct Study {
    /// The file of settings that was read.
    pub config: Option<PathBuf>,
    pub(crate) settings: Settings,
    pub(crate) logs: Vec<Source>,
    pub(crate) passed_over: Vec<String>,
    pub(crate) catalogue: Option<Source>,
    joins: Vec<Source>,
    history: Vec<Source>,
    pub(crate) given: Given,
}

/// A study without its log, in a form that can go to another machine: the settings as JSON, and the setting,
/// name and bytes of each other input.
pub type Packed = (String, Vec<(String, String, Vec<u8>)>);

impl Input {
    fn path(&self) -> Option<&Path> {
        if let Self::Path(path) = self { Some(path) } else { None }
    }

    fn source(self) -> Result<Source> {
        match self {
            Self::Path(path) => Ok(Source::path(&path)?),
            Self::Source(source) => Ok(source),
        }
    }
}

fn expand(inputs: Vec<Input>, besides: &[&Path]) -> Result<(Vec<Source>, Vec<String>)> {
    let (mut sources, passed_over) =
        expand_folders(&inputs.iter().filter_map(|input| Some(input.path()?.into())).collect::<Vec<_>>(), besides)?;
    sources.extend(
        inputs.into_iter().filter_map(|input| if let Input::Source(source) = input { Some(source) } else { None }),
    );
    Ok((sources, passed_over))
}

impl Request {
    fn find_config(&self) -> Option<PathBuf> {
        let catalogue =
            self.catalogue.as_ref().and_then(Input::path).or(self.options["catalogue"].as_str().map(Path::new));
        let beside = self.logs.first().and_then(Input::path).into_iter().chain(catalogue);
        let folders = beside.flat_map(|path| [Some(path), path.parent()]).flatten().chain([Path::new("")]);
        folders.map(|folder| folder.join(config::FILE_NAME)).find(|path| path.is_file())
    }
}

impl Study {
    pub fn open(request: Request) -> Result<Self> {
        let config =
            request.config.clone().or_else(|| request.find_config().filter(|_| request.default_config.is_none()));
        let mut given = match &config {
            Some(path) => config::read(path)?,
            None => config::parse(request.default_config.unwrap_or_default(), config::FILE_NAME, Path::new(""))?,
        };
        if request.config.is_none() {
            crate::strategies::mark_urls_as_found(&mut given);
        }
        config::merge(&mut given, config::normalise(request.options).map_err(Error::Usage)?);
        let settings =
            Settings::read(&Value::Object(given.clone())).map_err(|error| Error::Usage(error.to_string()))?;
        let or_paths = |inputs: Vec<Input>, paths: &[PathBuf]| {
            if inputs.is_empty() { paths.iter().cloned().map(Input::Path).collect() } else { inputs }
        };
        let catalogue = request
            .catalogue
            .or(settings.catalogue.catalogue.clone().map(Input::Path))
            .map(Input::source)
            .transpose()?;
        let joins: Vec<Source> =
            or_paths(request.joins, &settings.reading.join).into_iter().map(Input::source).collect::<Result<_>>()?;
        let besides: Vec<&Path> = catalogue.iter().chain(&joins).filter_map(Source::file).collect();
        let (history, _) = expand(or_paths(request.history, &settings.strategies.history), &besides)?;
        let (logs, passed_over) = expand(request.logs, &besides)?;
        Ok(Self { config, settings, logs, passed_over, catalogue, joins, history, given })
    }

    pub fn pack(&self) -> Result<Packed> {
        let (mut given, mut inputs) = (self.given.clone(), Vec::new());
        for (setting, sources) in config::PATHS.into_iter().zip([self.catalogue.as_slice(), &self.joins, &self.history])
        {
            given.remove(setting);
            for source in sources {
                inputs.push((setting.into(), source.name.clone(), source.to_bytes()?));
            }
        }
        Ok((Value::Object(given).to_string(), inputs))
    }

    /// The same study of another log. It looks for no file.
    pub fn unpack((settings, inputs): Packed, log: Input) -> Result<Self> {
        let [mut catalogue, joins, history] = config::PATHS.map(|setting| {
            let own = inputs.iter().filter(|input| input.0 == setting);
            own.map(|(_, name, bytes)| Input::Source(Source::bytes(name, bytes.clone()))).collect::<Vec<_>>()
        });
        let options = serde_json::from_str(&settings).map_err(|error| Error::Usage(error.to_string()))?;
        let (logs, catalogue) = (vec![log], catalogue.pop());
        Self::open(Request { logs, catalogue, joins, history, options, config: None, default_config: Some("") })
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
            ..self.settings.reading.log_options(&self.joins)?
        })
    }

    pub(crate) fn open_log(&self, options: LogOptions, watch: &Watch) -> Result<Log> {
        if self.logs.is_empty() {
            return Err(Error::Usage("no log was given".into()));
        }
        Ok(Log::open(&self.logs, options, watch)?)
    }

    /// The options for a log whose cycles are held. Groups and metrics belong to `analyse` alone.
    pub(crate) fn plain_log_options(&self) -> Result<LogOptions> {
        Ok(LogOptions { by: Vec::new(), metrics: Vec::new(), focus: None, ..self.log_options()? })
    }

    /// The log's sessions in their groups.
    pub(crate) fn read_trial(&self, watch: &Watch) -> Result<Trial> {
        let log = self.open_log(self.log_options()?, watch)?;
        let decimal = log.implied_decimal();
        self.trial_of(log.gather(None, watch)?, decimal)
    }

    pub(crate) fn trial_of(&self, gathered: Gathered, decimal: Option<Decimal>) -> Result<Trial> {
        let options = self.log_options()?;
        gathered.intake.judge(options.skip_invalid)?;
        let keys: Vec<String> = options.by.iter().map(|name| options.attribute_key(name)).collect();
        let by = |role: Role| keys.iter().any(|key| key == role.name());
        let mut trial =
            Trial::new(gathered, [Role::User, Role::Session, Role::Target, Role::Item].into_iter().any(by))?;
        trial.decimal = decimal;
        if by(Role::User) && !self.settings.reading.keep_ids {
            trial.number_users_in_names(keys.iter().map(String::as_str));
        }
        Ok(trial)
    }

    pub(crate) fn log_to_replay(&self, watch: &Watch) -> Result<CleanLog> {
        let log = self.open_log(self.plain_log_options()?, watch)?.clean(None, true, watch)?;
        log.intake.judge(self.settings.reading.skip_invalid)?;
        Ok(log)
    }

    pub(crate) fn read_catalogue(&self, watch: &Watch) -> Result<(Catalogue, CatalogueReading)> {
        let source =
            self.catalogue.as_ref().ok_or(Error::Usage("a catalogue is needed: give --catalogue FILE".into()))?;
        // Where there is a log, the options on how to read a file are meant for it.
        let read = if self.logs.is_empty() {
            ReadOptions { entree: false, ..self.settings.reading.read_options()? }
        } else {
            ReadOptions::default()
        };
        Ok(read_catalogue(source, &self.settings.catalogue.options(read, self.settings.reading.decimal), watch)?)
    }

    pub(crate) fn read_history(&self, catalogue: &Catalogue, watch: &Watch) -> Result<Option<History>> {
        if self.history.is_empty() {
            return Ok(None);
        }
        let options = LogOptions { conditions: Vec::new(), ..self.plain_log_options()? };
        let log = Log::open(&self.history, options, watch)?.clean(None, true, watch)?;
        log.intake.judge(self.settings.reading.skip_invalid)?;
        let resolved = Resolved::new(&log, catalogue, &self.settings.reading.syntax());
        resolved.mismatch().map_or(Ok(()), |problem| Err(problem.file(&self.history[0].name)))?;
        Ok(Some(resolved.history()))
    }

    pub(crate) fn provenance(&self, catalogue: Option<&CatalogueReading>) -> Result<Provenance> {
        let options = self.log_options()?;
        let mut settings = config::described(
            &crate::strategies::without_urls(&self.given),
            self.settings.reading.keep_ids,
            |column| options.attribute_key(column) == Role::User.name(),
        );
        settings.retain(|(name, _)| catalogue.is_some() || !["features", "strategies"].contains(&name.as_str()));
        let mut provenance = Provenance { inputs: Vec::new(), settings };
        if let Some(CatalogueReading { reading, .. }) = catalogue {
            provenance.add_input(&reading.file, &format!("catalogue; {}", reading.format), reading.rows);
            self.history
                .iter()
                .for_each(|source| provenance.settings.push(("history".into(), without_folders(&source.name).into())));
        }
        Ok(provenance)
    }

    /// What no output may replace.
    pub(crate) fn guard(&self) -> Guard {
        let sources = self.logs.iter().chain(&self.catalogue).chain(&self.joins).chain(&self.history);
        Guard { inputs: sources.filter_map(Source::file).map(PathBuf::from).chain(self.config.clone()).collect() }
    }

    /// Refuses a log file that could not be written, before the work that would fill it.
    pub(crate) fn check_log_path(&self, path: &Path) -> Result<()> {
        self.guard().check_table(path).map(drop)
    }
}
