//! One session, cycle by cycle, for a person who asked for it by its id.

use crate::rows::TimeField;
use crate::{Action, CleanLog, CleanSession};

#[derive(Clone, Debug, serde::Serialize)]
pub struct Listing {
    pub session: String,
    pub user: Option<String>,
    pub strategy: String,
    pub target: Option<String>,
    /// `accepted`, `abandoned` or `open`.
    pub ending: &'static str,
    pub cycles: Vec<ListedCycle>,
}

#[derive(Clone, Debug, serde::Serialize)]
pub struct ListedCycle {
    pub cycle: usize,
    pub time: Option<String>,
    pub item: Option<String>,
    pub action: Option<String>,
    pub critique: Option<String>,
    pub offered: Option<String>,
}

fn filled(text: &str) -> Option<String> {
    Some(text.to_owned()).filter(|text| !text.is_empty())
}

impl Listing {
    /// Cycles have times only if the log was read with [all its cells](crate::Log::cells).
    pub fn new(log: &CleanLog, session: &CleanSession) -> Self {
        let part = &log.table.parts[session.part as usize];
        let stamps = part.stamps[TimeField::Time as usize].get(part.cycles.range(session.entry)).unwrap_or_default();
        let mut cycles = Vec::new();
        for (position, cycle) in log.cycles(session).enumerate() {
            let time = stamps.get(position).map(|&stamp| log.texts.scale.write_or_quote(stamp, &log.texts.unreadable));
            cycles.push(ListedCycle {
                cycle: position + 1,
                time: time.as_deref().and_then(filled),
                item: filled(log.items().get(cycle.item)),
                action: filled(log.word(&cycle)),
                critique: filled(&log.critiques()[cycle.critique as usize]),
                offered: filled(log.offered().get(cycle.offered)),
            });
        }
        Self {
            session: log.id(session).into(),
            user: filled(log.user(session)),
            strategy: log.strategy(session).into(),
            target: filled(log.target(session)),
            ending: super::ending(log.cycles(session).last().map_or(Action::Empty, |last| last.action)),
            cycles,
        }
    }
}
