//! A replay's methods, in enough detail to write a paper's section from.

use critlab_analysis::words::{Style, count, counted};
use critlab_experiments::replay::{CheckKind, MODEL_ERROR, MOST_CYCLES, MOST_SESSIONS, Replay};

const STEPS: &str = "Steps need no model of the user. At each logged cycle a strategy is put in the logged state, with \
    the items shown and the critiques made so far, and asked what it would offer and what it would show after the \
    logged critique. A session's goal is the item that it accepted, or else its target. Goal rank is the mean \
    reciprocal rank of the goal, over critiques that it satisfies.";

fn percent(share: f64) -> String {
    Style::Percent(0).write(share)
}

fn model(replay: &Replay) -> String {
    format!(
        "Outcomes are simulated. For each logged strategy a model of choice is fitted to its sessions, or to a random \
         sample of {} of them or {} cycles. A cycle is a chain of logits: accept, give up, browse, take each offer in \
         turn, and which unit critique. Their terms describe the item and each option against the session's wish, and \
         the session so far. Each person's interest in each feature and leaning in each decision, the wish of a session \
         with no target, and any early change of mind are hidden values, fitted by stochastic expectation-maximisation. \
         Each fitted session is then played {} from its first item under every strategy, with the same random streams. \
         Lengths are over accepted plays, and completion over all.",
        count(MOST_SESSIONS),
        count(MOST_CYCLES),
        counted(replay.plays, "time")
    )
}

fn checks() -> String {
    format!(
        "The users are split in two at random, four times, and the model is refitted to each half, starting from the \
         whole fit. Outcomes are calibrated if the halves predict the other half's next choices no worse than a Markov \
         chain, and reproduce its mean length within {}, its completion within {} points and its standard deviation of \
         length within {}; and if the mean length under up to three other logged strategies is predicted within {} and \
         two standard errors.",
        percent(CheckKind::Length.tolerance()),
        (100.0 * CheckKind::Completion.tolerance()).round(),
        percent(CheckKind::Spread.tolerance()),
        percent(CheckKind::OtherStrategy.tolerance())
    )
}

fn intervals() -> String {
    format!(
        "An outcome's interval adds three variances, on the log scale: a leave-one-user-out jackknife; the spread of the \
         refits; and the model's error, taken as {} together with whatever the checks of length missed by beyond \
         chance. Where the trial had no known limit, it is stretched to cover people who all give up just after the \
         longest logged session. P-values are Holm-corrected within each logged strategy, and a verdict needs 6 users. \
         Shorter sessions do not count as a gain where completion was lower by 3 points, or significantly. People may \
         also choose differently under another strategy, which no log can show.",
        percent(MODEL_ERROR)
    )
}

pub(super) fn paragraphs(replay: &Replay) -> Vec<String> {
    let mut paragraphs = Vec::new();
    if !replay.outcomes.is_empty() {
        paragraphs.extend([model(replay), checks(), intervals()]);
    }
    if !replay.steps.is_empty() {
        paragraphs.push(STEPS.into());
    }
    paragraphs
}
