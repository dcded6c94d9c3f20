//! Puts the sessions that are kept in groups, by `strategy` or by the columns of `--by`.

use std::collections::BTreeMap;

use critlab_tables::{Problem, Result, usual_spellings};

use super::frame::with_polars;
use super::{Columns, Fate, SessionTable, column};
use crate::{MAX_GROUPS, Role};

/// The name of the group of a log with no `strategy`, and of sessions with no value to group by.
pub const ALL: &str = "all";
pub const BLANK: &str = "(blank)";
/// Stands between the values of several columns in a group's name.
pub const CROSSED: &str = " / ";

pub(crate) struct Groups {
    /// In order. The column `group` holds positions among them.
    pub names: Vec<String>,
    /// Spellings that differ from a group's name only in letter case, each with that name.
    pub respelt: Vec<(String, String)>,
}

/// Each session's combination of values, and the name of each combination.
struct Combinations {
    of_sessions: Vec<u32>,
    names: Vec<String>,
}

impl SessionTable {
    fn group_slots(&self) -> Vec<usize> {
        let mut slots: Vec<usize> = Vec::new();
        for slot in self.options.by.iter().filter_map(|name| self.slot(&self.options.attribute_key(name))) {
            if !slots.contains(&slot) {
                slots.push(slot);
            }
        }
        if self.options.by.is_empty() {
            slots.extend(self.slot(Role::Strategy.name()));
        }
        slots
    }

    fn combinations(&self, slots: &[usize]) -> Result<Combinations> {
        let filled = |text: &str| if text.is_empty() { BLANK } else { text }.to_owned();
        let codes: Vec<Vec<u32>> = slots.iter().map(|&slot| self.frame.codes(&column::attribute(slot))).collect();
        let mut combinations = Combinations { of_sessions: vec![0; self.frame.height()], names: Vec::new() };
        match slots {
            [] => combinations.names.push(ALL.into()),
            [only] => {
                combinations =
                    Combinations { of_sessions: codes.concat(), names: self.texts(*only).iter().map(filled).collect() }
            }
            _ => {
                let mut frame = self.frame.select([column::NUMBER]).expect("every session has a number");
                for (&slot, codes) in slots.iter().zip(&codes) {
                    frame.set_codes(&column::attribute(slot), codes.clone());
                }
                let groups = with_polars(|| {
                    Ok(frame.group_by(slots.iter().map(|&slot| column::attribute(slot)))?.into_groups())
                })?;
                for (first, rows) in groups.as_ref().clone().into_idx() {
                    for &row in rows.iter() {
                        combinations.of_sessions[row as usize] = combinations.names.len() as u32;
                    }
                    let values = slots
                        .iter()
                        .zip(&codes)
                        .map(|(&slot, codes)| filled(self.texts(slot).get(codes[first as usize])));
                    combinations.names.push(values.collect::<Vec<_>>().join(CROSSED));
                }
            }
        }
        Ok(combinations)
    }

    /// Adds the column `group`. Of names that differ only in letter case the commonest stands, unless they are ids.
    pub(crate) fn group(&mut self) -> Result<Groups> {
        let slots = self.group_slots();
        let Combinations { mut of_sessions, names } = self.combinations(&slots)?;
        let mut sizes = vec![0; names.len()];
        for (&combination, fate) in of_sessions.iter().zip(self.frame.codes(column::FATE)) {
            sizes[combination as usize] += u64::from(fate == Fate::Kept as u32);
        }
        let mut spellings = BTreeMap::<&str, u64>::new();
        for (name, size) in names.iter().zip(sizes).filter(|&(_, size)| size > 0).take(MAX_GROUPS + 1) {
            *spellings.entry(name).or_default() += size;
        }
        if spellings.len() > MAX_GROUPS {
            let problem = Problem::new("the log is past the limit of 1,000 groups");
            return Err(problem.remedy("Group by a column with fewer values, or keep some with --where.").into());
        }
        let is_id = |&slot: &usize| {
            matches!(
                Role::named(&self.layout.attributes[slot].key),
                Some(Role::User | Role::Session | Role::Target | Role::Item)
            )
        };
        let usual = match slots.iter().any(is_id) {
            true => spellings.keys().copied().collect(),
            false => usual_spellings(spellings.iter().map(|(&name, &size)| (name, size))),
        };
        let usual: BTreeMap<&str, &str> = spellings.keys().copied().zip(usual).collect();
        let (standing, respelt): (Vec<_>, Vec<_>) = usual.iter().partition(|(spelling, name)| spelling == name);
        let standing: Vec<&str> = standing.into_iter().map(|(_, &name)| name).collect();
        let position = |name: &String| {
            usual.get(name.as_str()).and_then(|name| standing.binary_search(name).ok()).unwrap_or(0) as u32
        };
        let positions: Vec<u32> = names.iter().map(position).collect();
        for combination in &mut of_sessions {
            *combination = positions[*combination as usize];
        }
        self.frame.set_codes(column::GROUP, of_sessions);
        Ok(Groups {
            names: standing.into_iter().map(String::from).collect(),
            respelt: respelt.into_iter().map(|(&spelling, &name)| (spelling.into(), name.into())).collect(),
        })
    }
}
