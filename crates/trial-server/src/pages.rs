//! Where a participant is in the trial, and the page for that.

use critlab_recommender_core::{Case, Critique, Feature, Unit};
use minijinja::{Environment, Value, context};

use crate::conversation::{Conversation, MOST_CYCLES};
use crate::store::records::{Participant, SessionRecord};
use crate::{Design, Result, Trial};

pub(crate) enum Stage<'a> {
    /// Before the session at this position.
    Ready(u32),
    Task(&'a SessionRecord),
    Questions(&'a SessionRecord),
    Done,
}

impl<'a> Stage<'a> {
    pub fn of(participant: &'a Participant, design: &Design) -> Self {
        match &participant.session {
            None => Self::Ready(1),
            Some(session) if !session.is_ended => Self::Task(session),
            Some(session) if !session.is_training && !session.is_answered && !design.questions.is_empty() => {
                Self::Questions(session)
            }
            Some(session) if session.position < design.training + design.tasks => Self::Ready(session.position + 1),
            Some(_) => Self::Done,
        }
    }
}

pub(crate) struct Pages(Environment<'static>);

fn progress(design: &Design, position: u32) -> String {
    match position.checked_sub(design.training) {
        Some(task @ 1..) => format!("Task {task} of {}", design.tasks),
        _ => "Practice".into(),
    }
}

fn paragraphs(text: &str) -> Vec<&str> {
    text.split("\n\n").map(str::trim).filter(|paragraph| !paragraph.is_empty()).collect()
}

fn item(trial: &Trial, case: Case) -> Value {
    let picture = trial.catalogue.images.get(case).filter(|address| !address.is_empty());
    let picture = picture
        .map(|address| if address.starts_with("https://") { address.clone() } else { format!("picture?case={case}") });
    context! { name => trial.catalogue.name(case), picture }
}

fn task(trial: &Trial, participant: &Participant, record: &SessionRecord) -> Result<Value> {
    let (catalogue, conversation) = (&trial.catalogue, Conversation::new(trial, &record.strategy, &participant.code)?);
    let (mut session, latest) = conversation.resume(record)?;
    let (current, is_open) = (session.current(), session.cycle() < MOST_CYCLES);
    let target = record.target.as_deref().and_then(|id| catalogue.find(id));
    let words = |critique: Critique| {
        critique.units().iter().map(|unit| catalogue.features()[unit.feature()].words(unit.side())).collect::<Vec<_>>()
    };
    let offers: Vec<Value> = session
        .offers()
        .iter()
        .filter(|_| is_open)
        .map(|offer| context! { parts => words(offer.critique), matches => offer.matches })
        .collect();
    let row = |(at, feature): (usize, &Feature)| {
        let buttons = [0, 1].map(|side| {
            let (unit, words) = (Unit::new(at, side), feature.words(side));
            let short = feature.wording[side].as_deref().unwrap_or(words.split(' ').next().unwrap_or_default());
            context! { number => unit.index(), short, words, is_enabled => is_open && session.matches(unit) > 0 }
        });
        let value = |case: Case| feature.display(feature.value(case));
        context! { title => feature.title(), value => value(current), wanted => target.map(value), buttons }
    };
    Ok(context! {
        features => catalogue.features().iter().enumerate().map(row).collect::<Vec<_>>(),
        offers,
        current => item(trial, current),
        target => target.map(|target| item(trial, target)),
        is_found => target == Some(current),
        asked => latest.map(words),
        session => record.id,
        cycle => record.cycles.len(),
    })
}

impl Pages {
    pub fn new(design: &Design) -> Result<Self> {
        let mut environment = Environment::new();
        for (name, source) in [
            ("base.html", include_str!("../templates/base.html")),
            ("consent.html", include_str!("../templates/consent.html")),
            ("ready.html", include_str!("../templates/ready.html")),
            ("task.html", include_str!("../templates/task.html")),
            ("questions.html", include_str!("../templates/questions.html")),
            ("done.html", include_str!("../templates/done.html")),
            ("notice.html", include_str!("../templates/notice.html")),
        ] {
            environment.add_template(name, source)?;
        }
        environment.add_global("title", design.title.clone());
        environment.add_global("noun", design.item.clone());
        Ok(Self(environment))
    }

    fn render(&self, name: &str, values: Value) -> Result<String> {
        Ok(self.0.get_template(name)?.render(values)?)
    }

    pub fn consent(&self, design: &Design, token: &str, code: Option<&str>, is_new: bool) -> Result<String> {
        self.render("consent.html", context! { introduction => paragraphs(&design.introduction), consent => paragraphs(&design.consent), token, code, is_new })
    }

    pub fn notice(&self, message: &str) -> Result<String> {
        self.render("notice.html", context! { message })
    }

    pub fn current(&self, trial: &Trial, participant: &Participant) -> Result<String> {
        let design = &trial.design;
        match Stage::of(participant, design) {
            Stage::Ready(position) => {
                self.render("ready.html", context! { progress => progress(design, position), position, is_training => position <= design.training, has_targets => design.targets })
            }
            Stage::Task(record) => self.render("task.html", context! { progress => progress(design, record.position), ..task(trial, participant, record)? }),
            Stage::Questions(record) => self.render("questions.html", context! { progress => progress(design, record.position), session => record.id, questions => design.questions }),
            Stage::Done => self.render("done.html", context! { code => design.completion_code.as_ref().unwrap_or(&participant.completion_code) }),
        }
    }
}
