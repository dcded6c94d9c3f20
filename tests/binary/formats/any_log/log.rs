//! Random logs, as values that have no spelling yet.

use critlab_recommender_core::random::Stream;
use rand::RngExt;
use rand::seq::IndexedRandom;

/// The first of them hold one value for a whole session.
const COLUMNS: [&str; 14] = [
    "session", "user", "strategy", "target", "time", "item", "action", "critique", "offered", "ease", "rating",
    "device", "note", "cycle",
];
pub const SESSION_COLUMNS: usize = 4;

const UNITS: [&str; 3] = ["price<", "zoom>", "make!="];
const COMPOUNDS: [&str; 3] = ["price< & zoom>", "weight< & make=", "price> & zoom> & weight<"];
const DEVICES: [&str; 3] = ["phone", "=tablet", "café; pc"];
const NOTES: [&str; 5] = ["3\" screen, black", "two\nlines", "@SUM(A1)", "C:\\", "{not JSON"];

#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    Missing,
    Text(&'static str),
    Whole(u32),
    Number(f64),
    /// Milliseconds into 25 March 2024, in UTC.
    Time(u32),
    Offers(Vec<&'static str>),
}

pub struct Log {
    pub columns: &'static [&'static str],
    pub rows: Vec<Vec<Cell>>,
    pub sessions: u64,
    pub accepted: u64,
}

/// Missing, or else what `value` makes.
fn perhaps(stream: &mut Stream, chance: f64, value: impl FnOnce(&mut Stream) -> Cell) -> Cell {
    if stream.random_bool(chance) { value(stream) } else { Cell::Missing }
}

fn one_of(stream: &mut Stream, texts: &[&'static str]) -> Cell {
    Cell::Text(texts.choose(stream).unwrap())
}

impl Log {
    /// Without cycle numbers, the order is in the times.
    pub fn random(stream: &mut Stream, has_cycles: bool) -> Self {
        let columns = &COLUMNS[..COLUMNS.len() - usize::from(!has_cycles)];
        let mut log = Self { columns, rows: Vec::new(), sessions: 0, accepted: 0 };
        for session in 1..stream.random_range(30..60) {
            log.add_session(stream, session);
        }
        log
    }

    fn add_session(&mut self, stream: &mut Stream, session: u32) {
        let constants = [
            Cell::Whole(session),
            perhaps(stream, 0.9, |stream| Cell::Whole(stream.random_range(1..20))),
            one_of(stream, &["standard", "new, 100%"]),
            Cell::Whole(stream.random_range(1..4)),
        ];
        let ending = *["accept", "accept", "accept", "abandon", "unit"].choose(stream).unwrap();
        let length = stream.random_range(2..7);
        let mut time = stream.random_range(8..20) * 3_600_000;
        for cycle in 1..=length {
            let action = if cycle == length { ending } else { ["unit", "compound", "browse"].choose(stream).unwrap() };
            let ignored = stream.random_bool(0.2).then_some("hover");
            let device = one_of(stream, &DEVICES);
            for action in ignored.into_iter().chain([action]) {
                time += stream.random_range(1..80) * 250;
                let critique = match action {
                    "unit" => one_of(stream, &UNITS),
                    "compound" => one_of(stream, &COMPOUNDS),
                    _ => Cell::Missing,
                };
                let is_last = cycle == length && action != "hover";
                let varying = [
                    Cell::Time(time),
                    perhaps(stream, 0.9, |stream| Cell::Whole(stream.random_range(1..200))),
                    Cell::Text(action),
                    critique,
                    perhaps(stream, 0.8, |stream| Cell::Offers(COMPOUNDS[stream.random_range(0..3)..].into())),
                    perhaps(stream, if is_last { 0.8 } else { 0.0 }, |stream| Cell::Whole(stream.random_range(1..8))),
                    perhaps(stream, 0.6, |stream| Cell::Number(f64::from(stream.random_range(-8..20)) / 4.0)),
                    perhaps(stream, 0.6, |_| device.clone()),
                    perhaps(stream, 0.3, |stream| one_of(stream, &NOTES)),
                    Cell::Whole(cycle),
                ];
                self.rows.push(constants.iter().cloned().chain(varying).take(self.columns.len()).collect());
            }
        }
        self.sessions += 1;
        self.accepted += u64::from(ending == "accept");
    }

    /// The rows in groups that share their value in one column.
    pub fn grouped_by(&self, column: usize) -> Vec<Vec<Vec<Cell>>> {
        let mut rows = self.rows.clone();
        rows.sort_by_cached_key(|row| format!("{:?}", row[column]));
        rows.chunk_by(|a, b| a[column] == b[column]).map(<[_]>::to_vec).collect()
    }
}
