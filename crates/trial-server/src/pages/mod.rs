//! The pages, from the templates in `templates/`.

mod prose;
mod questions;
mod task;
mod units;

use std::collections::BTreeMap;

use critlab_recommender_core::random::{identity, mix};
use minijinja::{Environment, Value, context};

use crate::design::Wording;
use crate::link::{Fields, Link, is_unguessable};
use crate::participant::{Participant, Stage};
use crate::{Design, Result, Trial};

pub(crate) use questions::questionnaire_name;
use units::UnitButton;

pub(crate) const STYLE: &str = include_str!("../../templates/style.css");
pub(crate) const SCRIPT: &str = include_str!("../../templates/task.js");
const TEMPLATES: [(&str, &str); 12] = [
    ("base.html", include_str!("../../templates/base.html")),
    ("identity.html", include_str!("../../templates/identity.html")),
    ("consent.html", include_str!("../../templates/consent.html")),
    ("declined.html", include_str!("../../templates/declined.html")),
    ("resume.html", include_str!("../../templates/resume.html")),
    ("ready.html", include_str!("../../templates/ready.html")),
    ("task.html", include_str!("../../templates/task.html")),
    ("unit.html", include_str!("../../templates/unit.html")),
    ("confirm.html", include_str!("../../templates/confirm.html")),
    ("questions.html", include_str!("../../templates/questions.html")),
    ("done.html", include_str!("../../templates/done.html")),
    ("notice.html", include_str!("../../templates/notice.html")),
];
const RIGHT_TO_LEFT: [&str; 6] = ["ar", "fa", "he", "ps", "ur", "yi"];

pub(crate) struct Pages {
    templates: Environment<'static>,
    wording: Wording,
    units: Vec<UnitButton>,
}

/// Whom a page is for.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    pub participant: &'a Participant,
    /// Their token, if their browser keeps no cookies.
    pub key: Option<&'a str>,
}

/// Why someone is asked for a resume code.
pub(crate) enum Resume<'a> {
    Asked,
    CodeInUse(&'a str),
    /// They clicked in a page that was not that of the browser's participant.
    SomeoneElse(Reader<'a>),
}

impl Reader<'_> {
    fn context(self) -> Value {
        let Participant { id, code, resume_code, .. } = self.participant;
        // Whoever a platform sent must not start again under no name, and go unpaid.
        context! { id, code, resume_code, key => self.key, may_hand_over => !is_unguessable(code) }
    }
}

/// A redirect's address, with `{participant}` and `{code}` filled in.
fn fill_address(address: &str, participant: &str, completion_code: &str) -> String {
    let escape = |text: &str| form_urlencoded::byte_serialize(text.as_bytes()).collect::<String>();
    address.replace("{participant}", &escape(participant)).replace("{code}", &escape(completion_code))
}

impl Pages {
    pub fn new(trial: &Trial) -> Result<Self> {
        let design = &trial.design;
        let wording = Wording::new(design)?;
        let mut templates = Environment::new();
        for (name, source) in TEMPLATES {
            templates.add_template(name, source)?;
        }
        let words: BTreeMap<String, String> =
            wording.0.iter().map(|(key, text)| (key.replace('-', "_"), text.clone())).collect();
        let is_right_to_left = RIGHT_TO_LEFT.contains(&design.language.split('-').next().unwrap_or_default());
        templates.add_global("words", Value::from_serialize(words));
        templates.add_global("title", design.title.clone());
        templates.add_global("language", design.language.clone());
        templates.add_global("direction", if is_right_to_left { "rtl" } else { "ltr" });
        // Browsers keep the style and the script, and must not use those of another version.
        templates.add_global("version", format!("{:x}", mix([STYLE, SCRIPT].map(identity))));
        let button = |unit| UnitButton::new(&templates, &wording, &trial.catalogue, unit);
        let units = trial.catalogue.units().map(button).collect::<Result<_>>()?;
        Ok(Self { templates, wording, units })
    }

    fn render(&self, name: &str, values: Value) -> Result<String> {
        Ok(self.templates.get_template(name)?.render(values)?)
    }

    pub fn notice(&self, key: &str) -> Result<String> {
        self.render("notice.html", context! { message => self.wording.get(key) })
    }

    pub fn consent(&self, design: &Design, token: &str, link: &Link) -> Result<String> {
        let introduction = prose::blocks(&design.introduction);
        let consent = prose::blocks(&design.consent);
        self.render("consent.html", context! { introduction, consent, token, link })
    }

    pub fn declined(&self, design: &Design, link: &Link) -> Result<String> {
        let code = link.code.as_deref().unwrap_or_default();
        let redirect = design.decline_redirect.as_ref().map(|address| fill_address(address, code, ""));
        self.render("declined.html", context! { redirect })
    }

    pub fn resume(&self, reason: Resume, was_wrong: bool) -> Result<String> {
        let reason = match reason {
            Resume::Asked => context! {},
            Resume::CodeInUse(code) => context! { code_in_use => code },
            Resume::SomeoneElse(reader) => context! { holder => reader.participant.code, key => reader.key },
        };
        self.render("resume.html", context! { was_wrong, ..reason })
    }

    fn progress(&self, participant: &Participant, position: u32) -> String {
        let Some(task) = participant.plan.task_at(position) else { return self.wording.get("practice").into() };
        let total = participant.plan.tasks.to_string();
        self.wording.get("task").replace("{number}", &task.to_string()).replace("{total}", &total)
    }

    /// The page of the participant's stage. `query` may ask to confirm a click, or say that one failed.
    pub fn current(&self, trial: &Trial, reader: Reader, query: &Fields) -> Result<String> {
        let design = &trial.design;
        let participant = reader.participant;
        let (template, values) = match participant.stage(design) {
            Stage::Ready(position) => {
                let values = context! {
                    progress => self.progress(participant, position),
                    position,
                    is_training => participant.plan.task_at(position).is_none(),
                    has_targets => design.targets,
                    has_failed => query.has("failed") && query.is("position", position),
                };
                ("ready.html", values)
            }
            Stage::Task(record) => {
                let remark = |name| query.get(name).filter(|_| record.is_shown_by(query));
                let values = context! {
                    progress => self.progress(participant, record.position),
                    confirm => remark("confirm"),
                    failed => remark("failed"),
                    ..task::context(trial, self, record)?
                };
                (if remark("confirm").is_some() { "confirm.html" } else { "task.html" }, values)
            }
            Stage::Questions(occasion) => {
                ("questions.html", questions::context(design, &self.wording, occasion, participant.position()))
            }
            Stage::Done => {
                let code = design.completion_code.as_ref().unwrap_or(&participant.completion_code);
                let redirect = design.completion_redirect.as_ref();
                let redirect = redirect.map(|address| fill_address(address, &participant.code, code));
                ("done.html", context! { code, redirect })
            }
        };
        self.render(template, context! { reader => reader.context(), ..values })
    }
}
