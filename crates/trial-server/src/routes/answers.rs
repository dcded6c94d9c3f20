//! A questionnaire, sent in.

use std::collections::BTreeMap;

use rusqlite::Connection;

use super::App;
use super::visitor::Destination;
use crate::Result;
use crate::link::Fields;
use crate::pages::questionnaire_name;
use crate::participant::{Participant, Stage};
use crate::store::answers::{self, Sheet};
use crate::store::participants;

/// The browser insists on the required answers. Whatever arrives is kept, and a skipped check is a failed one.
pub(super) async fn answer(app: &App, participant: &Participant, form: &Fields) -> Result<Destination> {
    let design = &app.trial.design;
    let position = participant.position();
    let occasion = match participant.stage(design) {
        Stage::Questions(occasion) if form.is("questions-of", questionnaire_name(occasion, position)) => occasion,
        _ => return Ok(Destination::default()),
    };
    let mut sheet =
        Sheet { participant: participant.id, occasion, position, answers: BTreeMap::new(), failed_checks: 0 };
    for question in design.questions_at(occasion) {
        let answer = form.get(&question.column).and_then(|field| question.read(field));
        if question.is_failed_by(answer.as_ref()) {
            sheet.failed_checks += 1;
        }
        if let Some(answer) = answer {
            sheet.answers.insert(question.column.clone(), answer);
        }
    }
    let is_finishing = participant.has_begun_last_task() && participant.questionnaires_due(design).len() == 1;
    let save = move |db: &Connection| {
        participants::mark_seen(db, sheet.participant)?;
        if is_finishing {
            participants::mark_finished(db, sheet.participant)?;
        }
        answers::add(db, &sheet)
    };
    app.store.write(save).await?;
    Ok(Destination::default())
}
