//! `analyse` and `replay` on a log that is split by user over many machines.
//!
//! A job is a few stages. In each, every part [works](Study::work) on its own rows with what is known
//! so far, and one machine [merges](Study::merge) their answers. Whatever holds for the whole log is thus
//! decided once. Answers are bytes, and the same rows always give the same ones, so a part can be retried.

use critlab_experiments::replay::{FittedUsers, Fitting, Tallies};
use critlab_logs::{IngestReport, Log, LogEvidence, Role, SessionSummaries, Trial};
use critlab_tables::{Problem, Watch};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Error, Result, Results, Study};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Job {
    Analyse,
    Replay,
}

/// What is known of the whole log so far.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Known {
    job: Job,
    survey: Option<LogEvidence>,
    users: Option<FittedUsers>,
}

/// A part's first answer in a replay.
#[derive(Serialize, Deserialize)]
struct Sampled {
    fitting: Fitting,
    ingest: IngestReport,
    mismatch: Option<Problem>,
}

pub enum Stage {
    /// What to hand to every part next.
    Next(Vec<u8>),
    Done(Box<Results>),
}

/// The columns by which a log may be split.
pub struct KeyColumns {
    pub user: Option<String>,
    pub session: Option<String>,
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("answers have only text keys")
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let problem = |error| {
        Problem::new(format!("a part's answer cannot be read: {error}"))
            .remedy("Install the same version of critlab on every machine.")
    };
    Ok(serde_json::from_slice(bytes).map_err(problem)?)
}

fn merged<T: DeserializeOwned>(answers: &[&[u8]], merge: impl Fn(&mut T, T)) -> Result<T> {
    let (first, others) = answers.split_first().ok_or_else(|| Error::from(Problem::new("the log has no rows")))?;
    let mut whole = decode(first)?;
    for answer in others {
        merge(&mut whole, decode(answer)?);
    }
    Ok(whole)
}

impl Job {
    /// What to hand to every part first.
    pub fn start(self) -> Vec<u8> {
        encode(&Known { job: self, survey: None, users: None })
    }
}

impl Sampled {
    fn merge(&mut self, other: Self) {
        self.fitting.merge(other.fitting);
        self.ingest.merge(other.ingest);
        self.mismatch = self.mismatch.take().and(other.mismatch);
    }
}

impl Study {
    fn open_for(&self, job: Job, watch: &Watch) -> Result<Log> {
        self.open_log(if job == Job::Analyse { self.log_options()? } else { self.plain_log_options()? }, watch)
    }

    /// The log needs no rows for this. One whose rows do not say where they stand cannot be split.
    pub fn key_columns(&self, watch: &Watch) -> Result<KeyColumns> {
        let log = self.open_log(self.log_options()?, watch)?;
        if !log.has_own_order() {
            let cause = "the log has neither `cycle` nor `time`, and rows that are spread over machines keep no order";
            return Err(Problem::new(cause)
                .remedy("Name the column that orders a session's rows, as in column={\"cycle\": \"step\"}.")
                .into());
        }
        let name = |role| log.column(role).map(String::from);
        Ok(KeyColumns { user: name(Role::User), session: name(Role::Session) })
    }

    /// One part's answer, from the rows that are this study's log.
    pub fn work(&self, known: &[u8], watch: &Watch) -> Result<Vec<u8>> {
        let Known { job, survey, users } = decode(known)?;
        let mut log = self.open_for(job, watch)?;
        let Some(survey) = survey else { return Ok(encode(&log.survey(watch)?)) };
        if job == Job::Analyse {
            return Ok(encode(&log.summarise(Some(&survey), watch)?));
        }
        let log = log.cycles(Some(&survey), watch)?;
        let (catalogue, _) = self.read_catalogue(watch)?;
        self.with_replayer(&log, &catalogue, watch, |replayer| match users {
            None => {
                let fitting = replayer.sample(watch)?;
                Ok(encode(&Sampled { fitting, ingest: log.ingest.clone(), mismatch: replayer.log.mismatch() }))
            }
            Some(users) => Ok(encode(&replayer.tally(users, None, watch)?)),
        })
    }

    pub fn merge(&self, known: &[u8], answers: &[&[u8]], watch: &Watch) -> Result<Stage> {
        let known: Known = decode(known)?;
        if known.survey.is_none() {
            let survey = merged(answers, LogEvidence::merge)?;
            return Ok(Stage::Next(encode(&Known { survey: Some(survey), ..known })));
        }
        if known.job == Job::Analyse {
            let table = self.open_for(known.job, watch)?.table_of(merged(answers, SessionSummaries::merge)?)?;
            return Ok(Stage::Done(self.analyse_trial(Trial::new(table)?, watch)?.into()));
        }
        if known.users.is_none() {
            let sampled = merged(answers, Sampled::merge)?;
            sampled.ingest.judge(self.settings.reading.skip_invalid)?;
            if let Some(problem) = sampled.mismatch {
                return Err(problem.into());
            }
            let users = sampled.fitting.fit(&self.read_catalogue(watch)?.0, watch)?;
            return Ok(Stage::Next(encode(&Known { users: Some(users), ..known })));
        }
        let tallies = merged(answers, Tallies::merge)?;
        let (_, reading) = self.read_catalogue(watch)?;
        Ok(Stage::Done(self.replay_results(&tallies, &reading)?.into()))
    }
}
