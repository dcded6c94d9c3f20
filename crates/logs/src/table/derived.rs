//! Attributes that are in no cell, but follow from a session: its day, its length, or its own id.

use chrono::DateTime;
use critlab_tables::time::{DAY_NANOS, is_time};
use critlab_tables::{Problem, Result, Texts, name_key};
use foldhash::HashMap;

use super::{Columns, SessionTable, column};
use crate::Role;
use crate::text_list::Dictionary;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Derived {
    /// The start, in this `strftime` format.
    Calendar(&'static str),
    Length,
    Seconds,
}

impl Derived {
    /// What a name stands for, if no column has it.
    pub fn named(name: &str) -> Option<Self> {
        let key = name_key(name);
        match key.strip_prefix("time").map_or(&key[..], |part| part.trim_start_matches([':', '.'])) {
            "day" => Some(Self::Calendar("%F")),
            "month" => Some(Self::Calendar("%Y-%m")),
            "year" => Some(Self::Calendar("%Y")),
            "length" => Some(Self::Length),
            "seconds" => Some(Self::Seconds),
            _ => None,
        }
    }
}

impl SessionTable {
    pub(super) fn derive_attributes(&mut self) -> Result<()> {
        self.derive_ids(true);
        for slot in 0..self.attributes.len() {
            let Some(derived) = Derived::named(&self.layout.attributes[slot].key) else { continue };
            if !self.attributes[slot].is_present {
                self.derive(slot, derived)?;
            }
        }
        Ok(())
    }

    fn derive(&mut self, slot: usize, derived: Derived) -> Result<()> {
        match derived {
            Derived::Length => self.set_attribute(slot, self.frame.codes(column::LENGTH), |length| length.to_string()),
            Derived::Seconds => {
                let seconds = |nanos: i64| if nanos < 0 { String::new() } else { (nanos as f64 / 1e9).to_string() };
                self.set_attribute(slot, self.frame.times(column::DURATION), seconds)
            }
            Derived::Calendar(format) => {
                self.require_calendar(&self.layout.attributes[slot].column)?;
                let days = self
                    .frame
                    .times(column::START)
                    .into_iter()
                    .map(|start| is_time(start).then(|| start.div_euclid(DAY_NANOS)));
                let date = |day: i64| DateTime::from_timestamp_nanos(day * DAY_NANOS).format(format).to_string();
                self.set_attribute(slot, days.collect(), |day| day.map(date).unwrap_or_default())
            }
        }
        Ok(())
    }

    fn require_calendar(&self, name: &str) -> Result<()> {
        if !self.ingest.has_calendar_times {
            return Err(Problem::new(format!(
                "the log has no column `{name}`, and no `time` with dates to take it from"
            ))
            .into());
        } else if self.ingest.dates_unsettled {
            let problem = Problem::new(format!(
                "day and month cannot be told apart in the dates, so a session's {name} is not known"
            ));
            return Err(problem.remedy("Say which comes first: --dates day-first or --dates month-first.").into());
        }
        Ok(())
    }

    /// Gives each session the text of its value.
    fn set_attribute<T: Copy + Eq + std::hash::Hash>(
        &mut self,
        slot: usize,
        values: Vec<T>,
        text: impl Fn(T) -> String,
    ) {
        let (mut texts, mut known) = (Texts::default(), HashMap::default());
        let codes = values
            .into_iter()
            .map(|value| *known.entry(value).or_insert_with(|| texts.intern(text(value).as_bytes())))
            .collect();
        self.replace_attribute(slot, codes, texts);
    }

    fn replace_attribute(&mut self, slot: usize, codes: Vec<u32>, texts: Texts) {
        self.frame.set_codes(&column::attribute(slot), codes);
        self.attributes[slot].texts = Dictionary(texts);
        self.attributes[slot].is_present = true;
    }

    /// Fills the attributes `user` and `session`, if options name them, with ids or else with pseudonyms.
    pub(crate) fn derive_ids(&mut self, keep_ids: bool) {
        if let Some(slot) = self.layout.slot(Role::User.name()) {
            let mut texts = Texts::default();
            let shown = |(name, number): (&str, u32)| {
                let is_shown = keep_ids || name.is_empty();
                texts.intern(if is_shown { name.into() } else { self.user_pseudonyms().name(number) }.as_bytes())
            };
            let of_users: Vec<u32> = self.users.iter().zip(0..).map(shown).collect();
            let codes = self.frame.codes(column::USER).into_iter().map(|user| of_users[user as usize]).collect();
            self.replace_attribute(slot, codes, texts);
        }
        if let Some(slot) = self.layout.slot(Role::Session.name()) {
            let (mut texts, pseudonyms) = (Texts::default(), self.session_pseudonyms());
            // Where ids restart for each user, sessions with one id share the pseudonym of the first.
            let mut first_numbers = HashMap::default();
            let shown = |(id, number)| {
                let identity = pseudonyms.identity(*first_numbers.entry(id).or_insert(number), id);
                texts.intern(identity.shown(keep_ids).as_bytes())
            };
            let codes = self.ids().zip(self.frame.codes(column::NUMBER)).map(shown).collect();
            self.replace_attribute(slot, codes, texts);
        }
    }
}
