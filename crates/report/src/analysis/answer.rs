//! The first screen.

use super::{View, length};
use crate::Document;

pub(super) fn fill_first_screen(document: &mut Document, view: &View) {
    document.findings = view.analysis.findings.iter().take(2).map(|finding| finding.sentence.clone()).collect();
    document.lead_with(length::leading_chart(view));
}
