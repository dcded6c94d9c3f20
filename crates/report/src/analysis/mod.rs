//! The report and the terminal summary of `analyse` and `simulate`.
//!
//! Each file makes the blocks of one topic from a [`View`] of the results. A new chart is a new file with a
//! `blocks` function, and a line in [`SECTIONS`].

mod answer;
mod bands;
mod behaviour;
mod completion_curve;
mod curves;
pub(crate) mod differences;
mod factorial;
mod follows;
mod frequency;
mod leaving;
mod length;
mod lengths;
mod metrics;
mod moderators;
mod same_cycle;
mod scales;
mod strips;
mod sweep;
mod terminal;
mod time;
mod view;

use critlab_analysis::Analysis;
use critlab_analysis::measures::GroupResult;

pub use terminal::summary;

use crate::provenance::accounting_rows;
use crate::{Block, Document, Figures, Provenance, methods};
use view::View;

/// Some blocks, and the title of the section that they go in.
struct Part {
    section: &'static str,
    blocks: fn(&View) -> Vec<Block>,
}

/// In the order of the page. A section with nothing to show is left out.
const SECTIONS: &[Part] = &[
    Part { section: "Length and completion", blocks: length::blocks },
    Part { section: "Length and completion", blocks: lengths::blocks },
    Part { section: "Length and completion", blocks: completion_curve::blocks },
    Part { section: "Offers and settings", blocks: sweep::blocks },
    Part { section: "Comparisons", blocks: differences::blocks },
    Part { section: "Main effects", blocks: factorial::blocks },
    Part { section: "Other metrics", blocks: metrics::blocks },
    Part { section: "Other metrics", blocks: scales::blocks },
    Part { section: "Moderators", blocks: moderators::blocks },
    Part { section: "Time", blocks: time::blocks },
    Part { section: "Where people leave", blocks: leaving::blocks },
    Part { section: "What users did", blocks: strips::blocks },
    Part { section: "What users did", blocks: follows::blocks },
    Part { section: "What users did", blocks: behaviour::blocks },
    Part { section: "Use of {focus}", blocks: frequency::blocks },
    Part { section: "Use and length", blocks: same_cycle::blocks },
    Part { section: "Use and length", blocks: bands::blocks },
];

pub fn document(analysis: &Analysis, provenance: &Provenance, figures: &Figures) -> Document {
    let view = &View::new(analysis, figures);
    let title =
        if view.is_simulation() { "Simulation of critiquing strategies" } else { "Analysis of a critiquing trial" };
    let mut document = Document {
        title: title.into(),
        subtitle: view.scope(),
        is_simulated: analysis.simulated,
        warnings: analysis.warnings.clone(),
        ..Document::default()
    };
    answer::fill_first_screen(&mut document, view);
    document.alerts.extend(crate::simulation::notices(analysis));
    for parts in SECTIONS.chunk_by(|a, b| a.section == b.section) {
        let title = parts[0].section.replace("{focus}", &view.focus);
        document.section(&title, parts.iter().flat_map(|part| (part.blocks)(view)));
    }
    let mut steps = accounting_rows(&analysis.accounting);
    let mut add_step = |step: &'static str, sessions: fn(&GroupResult) -> u64| {
        steps.push((step.into(), view.groups.iter().map(sessions).sum()));
    };
    add_step("Kept: accepted", |group| group.accepted);
    add_step("Kept: abandoned", |group| group.abandoned);
    add_step("Kept: open", |group| group.open);
    add_step("Measured for length", |group| group.analysed);
    if view.has_use() {
        add_step("Measured for use (they have feedback)", frequency::sessions_with_feedback);
    }
    document.account(steps, &analysis.skipped);
    let mut methods = methods::of_analysis(analysis);
    methods.extend(leaving::method(view));
    document.close(methods, provenance);
    document
}
