//! One logged session in the terminal.

use critlab_logs::export::{ListedCycle, Listing};
use critlab_logs::words::counted;

use crate::{Cell, Summary, Table};

pub fn summary(listing: &Listing) -> Summary {
    let Listing { session, strategy, ending, cycles, .. } = listing;
    let of_user = listing.user.as_ref().map(|user| format!(" of {user}")).unwrap_or_default();
    let mut summary = Summary::default();
    summary
        .heading(format!("Session {session}{of_user}, under {strategy}: {}, {ending}", counted(cycles.len(), "cycle")));
    if let Some(target) = &listing.target {
        summary.text(format!("Its target was {target}."));
    }
    let row = |cycle: &ListedCycle| {
        let texts = [&cycle.time, &cycle.item, &cycle.action, &cycle.critique];
        let cells = texts.map(|text| Cell::text(text.as_deref().unwrap_or_default()));
        [Cell::count(cycle.cycle)].into_iter().chain(cells)
    };
    let table = Table::new("", "", &["cycle", "time", "item", "action", "critique"]).with(cycles.iter().map(row));
    summary.gap();
    summary.table(table.trimmed(), usize::MAX);
    summary
}
