//! Starting a task, and each click in it.

use std::time::Instant;

use critlab_recommender_core::Feedback;
use rusqlite::Connection;

use super::App;
use super::visitor::Destination;
use crate::conversation::{Buttons, Conversation};
use crate::link::Fields;
use crate::participant::{Participant, SessionRecord, Stage};
use crate::store::sessions::{self, Click, FailedCall, NewSession};
use crate::store::{self, participants};
use crate::{Error, Result, assignment};

/// One call to the recommender, for a participant's session and the cycle that is on their page.
struct Call<'a> {
    participant: &'a Participant,
    strategy: &'a str,
    position: u32,
    cycle: u32,
}

impl Call<'_> {
    /// `None` if an outside recommender failed. That is logged, and the participant can try again.
    async fn make<T: Send>(&self, app: &App, ask: impl FnOnce(&Conversation) -> Result<T>) -> Result<Option<T>> {
        let name = format!("{}-{}-{}", app.store.id, self.participant.id, self.position);
        let conversation = Conversation::new(&app.trial, self.strategy, self.participant, name)?;
        let asked = Instant::now();
        let answer = if conversation.is_outside() {
            // Another thread takes over everyone else's requests meanwhile.
            tokio::task::block_in_place(|| ask(&conversation))
        } else {
            ask(&conversation)
        };
        let failure = match answer {
            Err(Error::Recommender(failure)) => failure,
            other => return other.map(Some),
        };
        crate::warn(&failure);
        let failed = FailedCall {
            participant: self.participant.id,
            position: self.position,
            cycle: self.cycle,
            waited: asked.elapsed(),
            message: failure.to_string(),
        };
        let save = move |db: &Connection| {
            participants::mark_seen(db, failed.participant)?;
            sessions::add_failure(db, &failed)
        };
        app.store.write(save).await?;
        Ok(None)
    }
}

pub(super) async fn start(app: &App, participant: &Participant, form: &Fields) -> Result<Destination> {
    let position = match participant.stage(&app.trial.design) {
        Stage::Ready(position) if form.is("position", position) => position,
        _ => return Ok(Destination::default()),
    };
    let (trial, pairs, starter) = (app.trial.clone(), app.pairs.clone(), participant.clone());
    let assignment = app.store.write(move |db| assignment::assign(db, &trial, &pairs, &starter, position)).await?;
    let call = Call { participant, strategy: &assignment.strategy, position, cycle: 1 };
    let Some(first) = call.make(app, |conversation| conversation.first(assignment.task.start)).await? else {
        return Ok(Destination::query(format!("failed&position={position}")));
    };
    let session = NewSession {
        participant: participant.id,
        position,
        strategy: assignment.strategy,
        pair: assignment.pair,
        block_end: participant.plan.block_end(position),
        target: app.trial.design.targets.then(|| app.trial.catalogue.id(assignment.task.target).into()),
        first,
    };
    let save = move |db: &Connection| {
        participants::mark_seen(db, session.participant)?;
        sessions::add(db, &session)
    };
    app.store.write(save).await?;
    Ok(Destination::default())
}

fn feedback_of(app: &App, record: &SessionRecord, button: &str) -> Result<Option<Feedback>> {
    let catalogue = &app.trial.catalogue;
    Ok(match button {
        "accept" => Some(Feedback::Accept),
        "abandon" => Some(Feedback::Abandon),
        _ => Buttons::of(catalogue, record)?.critique(catalogue, button).map(Feedback::Critique),
    })
}

/// Whether one tap would lose the task, so that the participant is asked first.
fn loses_task(record: &SessionRecord, feedback: Feedback) -> bool {
    match feedback {
        Feedback::Abandon => true,
        Feedback::Accept => record.target.is_some() && !record.shows_target(),
        _ => record.shows_target(),
    }
}

/// Without the script, this keeps the participant's place on the page.
fn anchor(feedback: Feedback, button: &str) -> Option<String> {
    match feedback {
        Feedback::Critique(_) if button.starts_with("offer") => Some("offers".into()),
        Feedback::Critique(critique) => Some(format!("feature-{}", critique.units()[0].feature())),
        _ => None,
    }
}

pub(super) async fn act(app: &App, participant: &Participant, form: &Fields) -> Result<Destination> {
    let time = store::now();
    let record = match participant.stage(&app.trial.design) {
        Stage::Task(record) if record.is_shown_by(form) => record,
        _ => return Ok(Destination::default()),
    };
    let button = form.get("do").unwrap_or_default();
    let Some(feedback) = feedback_of(app, record, button)? else { return Ok(Destination::default()) };
    let cycle = record.cycles.len() as u32;
    let back_with = |remark| Destination::query(format!("{remark}={button}&session={}&cycle={cycle}", record.id));
    if loses_task(record, feedback) && !form.has("sure") {
        return Ok(back_with("confirm"));
    }
    let mut click = Click { session: record.id, cycle, time, action: feedback.action(), critique: None, next: None };
    if let Feedback::Critique(critique) = feedback {
        let call = Call { participant, strategy: &record.strategy, position: record.position, cycle };
        let Some(Some(next)) = call.make(app, |conversation| conversation.next(record, critique)).await? else {
            return Ok(back_with("failed"));
        };
        click.critique = Some(app.trial.catalogue.critique_text(critique));
        click.next = Some(next);
    }
    let id = participant.id;
    let is_finishing = click.next.is_none()
        && participant.has_begun_last_task()
        && participant.questionnaires_due(&app.trial.design).is_empty();
    let save = move |db: &Connection| {
        participants::mark_seen(db, id)?;
        if is_finishing {
            participants::mark_finished(db, id)?;
        }
        sessions::add_click(db, &click)
    };
    app.store.write(save).await?;
    Ok(Destination { anchor: anchor(feedback, button), ..Destination::default() })
}
