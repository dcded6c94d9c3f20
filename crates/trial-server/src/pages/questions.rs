//! What a questionnaire's page shows.

use minijinja::{Value, context};

use crate::design::{MOST_LETTERS, Wording};
use crate::{Design, Occasion, Question, QuestionKind};

/// Its form carries this, so that an old tab cannot answer a later questionnaire.
pub(crate) fn questionnaire_name(occasion: Occasion, position: u32) -> String {
    format!("{}-{position}", occasion.name())
}

pub(super) fn context(design: &Design, wording: &Wording, occasion: Occasion, position: u32) -> Value {
    // Nobody should fail a check by skipping it, and it must not stand out as the one required question.
    let has_check = design.questions_at(occasion).any(|question| question.expect.is_some());
    let is_required = |question: &Question| {
        let is_closed = question.kind() != QuestionKind::Text;
        question.required.unwrap_or(question.expect.is_some() || (has_check && is_closed))
    };
    let describe = |question: &Question| {
        context! {
            kind => question.kind(),
            is_required => is_required(question),
            column => question.column,
            text => question.text,
            scale => question.scale,
            low => question.low,
            high => question.high,
            choices => question.choices,
        }
    };
    context! {
        heading => wording.get(&format!("questions-{}", occasion.name())),
        name => questionnaire_name(occasion, position),
        questions => design.questions_at(occasion).map(describe).collect::<Vec<_>>(),
        is_any_required => design.questions_at(occasion).any(is_required),
        most_letters => MOST_LETTERS,
    }
}
