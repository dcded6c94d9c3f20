//! `analyse` and `replay` on a log that is split by user over many machines.
//!
//! A job is a few stages. In each, every part [works](Study::work) on its own rows with what is known
//! so far, and one machine [merges](Study::merge) their answers. Whatever holds for the whole log is thus
//! decided once. Answers are bytes, and the same rows always give the same ones, so a part can be retried.

use critlab_experiments::replay::{FittedUsers, Fitting, Tallies};
use critlab_logs::{Gathered, Intake, Survey};
use critlab_tables::number::Decimal;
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
    survey: Option<Survey>,
    users: Option<FittedUsers>,
}

pub enum Stage {
    /// What to hand to every part next.
    Next(Vec<u8>),
    Done(Box<Results>),
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("answers have only text keys")
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> critlab_tables::Result<T> {
    let problem = |error| {
        Problem::new(format!("a part's answer cannot be read: {error}"))
            .remedy("Install the same version of critlab on every machine.")
    };
    Ok(serde_json::from_slice(bytes).map_err(problem)?)
}

impl Job {
    /// What to hand to every part first.
    pub fn start(self) -> Vec<u8> {
        encode(&Known { job: self, survey: None, users: None })
    }
}

impl Study {
    /// The columns that name the user and the session. The log needs no rows for this.
    pub fn partition_columns(&self, watch: &Watch) -> Result<[Option<String>; 2]> {
        Ok(self.open_log(self.log_options()?, watch)?.key_columns())
    }

    /// One part's answer, from the rows that are this study's log.
    pub fn work(&self, known: &[u8], watch: &Watch) -> Result<Vec<u8>> {
        let Known { job, survey, users } = decode(known)?;
        let log =
            self.open_log(if job == Job::Analyse { self.log_options()? } else { self.plain_log_options()? }, watch)?;
        if survey.is_none() {
            return Ok(encode(&log.gather(None, watch)?.intake.survey));
        } else if job == Job::Analyse {
            return Ok(encode(&log.gather(survey, watch)?.into_portable()));
        }
        let (log, (catalogue, _)) = (log.clean(survey, true, watch)?, self.read_catalogue(watch)?);
        self.with_replayer(&log, &catalogue, false, watch, |replayer| match users {
            None => Ok(encode(&(replayer.sample(watch)?, &log.intake, replayer.log.mismatch()))),
            Some(users) => Ok(encode(&replayer.tally(users, watch)?.0)),
        })
    }

    pub fn merge(&self, known: &[u8], answers: &[&[u8]], watch: &Watch) -> Result<Stage> {
        let no_rows = || Error::from(Problem::new("the log has no rows"));
        let (known, first) = (decode::<Known>(known)?, *answers.first().ok_or_else(no_rows)?);
        let mut answers = answers.iter().copied();
        match (known.survey, known.job, &known.users) {
            (None, ..) => {
                let survey = answers
                    .try_fold(Survey::default(), |whole, answer| decode(answer).map(|part| whole.merge(part)))?;
                Ok(Stage::Next(encode(&Known { survey: Some(survey), ..known })))
            }
            (_, Job::Analyse, _) => {
                let gathered = Gathered::from_parts(answers.map(decode))?.ok_or_else(no_rows)?;
                Ok(Stage::Done(self.analyse_trial(self.trial_of(gathered, Some(Decimal::Point))?, watch)?.into()))
            }
            (_, Job::Replay, None) => {
                let (mut fitting, mut intake, mut mismatch): (Fitting, Intake, Option<Problem>) = decode(first)?;
                for answer in answers.skip(1) {
                    let (more, account, own): (_, _, Option<Problem>) = decode(answer)?;
                    fitting.merge(more);
                    intake.merge(account);
                    mismatch = mismatch.and(own);
                }
                intake.judge(self.settings.reading.skip_invalid)?;
                mismatch.map_or(Ok(Stage::Next(encode(&Known { users: Some(fitting.fit()), ..known }))), |problem| {
                    Err(problem.into())
                })
            }
            (_, Job::Replay, Some(_)) => {
                let mut tallies: Tallies = decode(first)?;
                answers.skip(1).try_for_each(|answer| decode(answer).map(|more| tallies.merge(more)))?;
                Ok(Stage::Done(self.replay_results(&tallies, &self.read_catalogue(watch)?.1)?.into()))
            }
        }
    }
}
