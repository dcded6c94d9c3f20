//! Decides the fate of each session, and accounts for those that are left out.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use critlab_tables::{Problem, Result, plain_id};

use super::frame::with_polars;
use super::{Columns, SessionTable, column};
use crate::ingest::{Choice, Chosen, Invalid, LeftOutUsers, OddSession};
use crate::sessions::{Fault, Soundness};
use crate::{Action, Condition, IN_PROGRESS, Role, SIMULATED, yes_or_no};

/// Of several that hold, a session has the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fate {
    Kept,
    NoCycles,
    Invalid,
    InProgress,
    ExcludedByWhere,
    ExcludedWithUser,
    ExcludedById,
    Training,
}

/// A value that this many users have names none of them.
const SHARED_BY: usize = 3;
const ODD_SESSIONS_LISTED: usize = 20;

fn raise(fates: &mut [Fate], fate: Fate, holds: impl IntoIterator<Item = bool>) {
    for (current, holds) in fates.iter_mut().zip(holds) {
        *current = if holds { fate.max(*current) } else { *current };
    }
}

impl SessionTable {
    /// For each session, whether its value of an attribute passes a test.
    fn test(&self, slot: usize, passes: impl Fn(&str) -> bool) -> Vec<bool> {
        let results: Vec<bool> = self.texts(slot).iter().map(passes).collect();
        self.frame.codes(&column::attribute(slot)).into_iter().map(|code| results[code as usize]).collect()
    }

    /// The same by key. Empty if the log has no such attribute.
    fn test_key(&self, key: &str, passes: impl Fn(&str) -> bool) -> Vec<bool> {
        self.slot(key).map_or(Vec::new(), |slot| self.test(slot, passes))
    }

    /// The attribute that a condition tests, and whether it holds ids.
    fn tested_by(&self, condition: &Condition) -> (usize, bool) {
        let key = self.options.attribute_key(&condition.column);
        let is_id = [Role::Session, Role::User, Role::Target].iter().any(|role| role.name() == key);
        (self.layout.slot(&key).expect("the layout keeps each column that an option names"), is_id)
    }

    pub(super) fn select(&mut self) -> Result<()> {
        let soundness = self.frame.codes(column::SOUNDNESS);
        let is = |kind: Soundness| soundness.iter().map(move |&found| found == kind as u32);
        let mut fates = vec![Fate::Kept; self.frame.height()];
        raise(&mut fates, Fate::NoCycles, is(Soundness::NoCycles));
        raise(&mut fates, Fate::Invalid, is(Soundness::Invalid).zip(is(Soundness::Unreadable)).map(|(a, b)| a | b));
        raise(&mut fates, Fate::InProgress, self.test_key(IN_PROGRESS, |text| yes_or_no(text) == Some(true)));
        raise(
            &mut fates,
            Fate::Training,
            self.test_key(Role::Phase.name(), |text| text.eq_ignore_ascii_case("training")),
        );
        for conditions in Condition::by_column(&self.options.conditions) {
            let (slot, is_id) = self.tested_by(&conditions[0]);
            let fails = self.test(slot, |text| !Condition::all_hold(&conditions, text, is_id));
            raise(
                &mut fates,
                Fate::ExcludedByWhere,
                fails.into_iter().zip(is(Soundness::Unreadable)).map(|(fails, unknown)| fails && !unknown),
            );
        }
        self.ingest.is_simulated |= self.test_key(SIMULATED, |text| yes_or_no(text) == Some(true)).contains(&true);
        self.exclude_ids(&mut fates);
        self.note_conditions()?;
        self.exclude_users(&mut fates);
        self.account_for(&fates);

        let is_held = |fate: &Fate| matches!(fate, Fate::Kept | Fate::Training | Fate::InProgress);
        let held = || fates.iter().zip(is(Soundness::Sound)).map(|(fate, is_sound)| is_sound && is_held(fate));
        if fates.iter().any(|&fate| fate != Fate::Kept) {
            self.frame.set_codes(column::FATE, fates.iter().map(|&fate| fate as u32).collect());
        }
        if held().any(|is_held| !is_held) {
            let mask = held().collect();
            self.frame = with_polars(|| self.frame.filter(&mask))?;
        }
        Ok(())
    }

    fn exclude_ids(&mut self, fates: &mut [Fate]) {
        let mut choices = Vec::new();
        for (role, given) in
            [(Role::User, &self.options.exclude_users), (Role::Session, &self.options.exclude_sessions)]
        {
            if given.is_empty() {
                continue;
            }
            let plain = |id: &String| (plain_id(id.as_bytes()).into_owned(), false);
            let mut found: BTreeMap<Vec<u8>, bool> = given.iter().filter(|id| !id.is_empty()).map(plain).collect();
            let mut is_excluded = |id: &str| found.get_mut(id.as_bytes()).map(|is_found| *is_found = true).is_some();
            if role == Role::User {
                let of_users: Vec<bool> = self.users.iter().map(is_excluded).collect();
                raise(
                    fates,
                    Fate::ExcludedById,
                    self.frame.codes(column::USER).into_iter().map(|user| of_users[user as usize]),
                );
            } else {
                raise(fates, Fate::ExcludedById, self.ids().map(&mut is_excluded));
            }
            for (id, is_found) in found {
                choices.push(Choice {
                    chosen: Chosen::Id(role, String::from_utf8_lossy(&id).into()),
                    is_found,
                    is_shared: false,
                });
            }
        }
        self.ingest.choices.extend(choices);
    }

    /// Whether any session has each condition's value, and whether a report may show that value.
    fn note_conditions(&mut self) -> Result<()> {
        let of_sessions = self.options.conditions.iter().cloned().map(Chosen::Sessions);
        let chosen: Vec<Chosen> =
            of_sessions.chain(self.options.exclude_users_where.iter().cloned().map(Chosen::Users)).collect();
        for chosen in chosen {
            let (Chosen::Sessions(condition) | Chosen::Users(condition)) = &chosen else { continue };
            let (slot, is_id) = self.tested_by(condition);
            let key = self.layout.attributes[slot].key.as_str();
            let is_by_size = condition.comparison.is_by_size();
            if is_by_size
                && self.texts(slot).count() > 1
                && self.texts(slot).iter().all(|text| condition.order_of(text).is_none())
            {
                let cause = format!(
                    "`{condition}` compares numbers or dates, and `{}` holds none that are like that",
                    condition.column
                );
                return Err(Problem::new(cause).into());
            }
            let named =
                self.test(slot, |text| condition.names(text, is_id)).into_iter().zip(self.frame.codes(column::USER));
            let users: HashSet<u32> = named.filter_map(|(is_named, user)| is_named.then_some(user)).collect();
            let is_design = [Role::Strategy, Role::Phase, Role::Target].iter().any(|role| role.name() == key);
            let is_shared = is_design
                || (!is_id && (is_by_size || users.len() >= SHARED_BY || yes_or_no(&condition.value).is_some()));
            self.ingest.choices.push(Choice { chosen, is_found: is_by_size || !users.is_empty(), is_shared });
        }
        Ok(())
    }

    /// A user who meets several rules is counted under the first.
    fn exclude_users(&mut self, fates: &mut [Fate]) {
        let mut is_excluded = vec![false; self.users.len()];
        for choice in self.ingest.choices.clone() {
            let Chosen::Users(condition) = &choice.chosen else { continue };
            let (slot, is_id) = self.tested_by(condition);
            let users = self.frame.codes(column::USER);
            // A missing answer fails no check.
            let meets = self
                .test(slot, |text| (!text.is_empty() || condition.value.is_empty()) && condition.holds(text, is_id));
            let meeting = users.iter().zip(meets).filter(|&(&user, meets)| meets && !is_excluded[user as usize]);
            let newly: BTreeSet<u32> = meeting.map(|(&user, _)| user).collect();
            for &user in &newly {
                is_excluded[user as usize] = true;
            }
            raise(fates, Fate::ExcludedWithUser, users.iter().map(|&user| is_excluded[user as usize]));
            let sessions = users
                .iter()
                .zip(&*fates)
                .filter(|(user, fate)| **fate == Fate::ExcludedWithUser && newly.contains(user))
                .count();
            let reason = choice.describe(self.options.keep_ids);
            self.ingest.accounting.excluded_users.push(LeftOutUsers {
                reason,
                users: newly.len() as u64,
                sessions: sessions as u64,
            });
        }
    }

    fn account_for(&mut self, fates: &[Fate]) {
        let (users, closings) = (self.frame.codes(column::USER), self.frame.codes(column::CLOSING));
        let has_users = self.users.iter().any(|name| !name.is_empty());
        self.ingest.has_users |= has_users;
        for ((&fate, user), closing) in fates.iter().zip(users).zip(closings) {
            self.ingest.accounting.count(fate);
            self.ingest.accepted += u64::from((fate == Fate::Kept) & (closing == Action::Accept as u32));
            self.ingest.unnamed_sessions += u64::from(fate == Fate::Kept && self.users.get(user).is_empty());
        }
        if self.parts.iter().any(|part| !part.faults.is_empty() || !part.odd_times.is_empty()) {
            self.list_sessions_of_note(fates);
        }
        for fault in self.parts.iter().flat_map(|part| &part.stray_faults) {
            self.ingest.invalid.push(Invalid { faults: vec![fault.clone()], ..Invalid::default() });
        }
    }

    fn list_sessions_of_note(&mut self, fates: &[Fate]) {
        let [parts, entries, users, closings] =
            [column::PART, column::ENTRY, column::USER, column::CLOSING].map(|name| self.frame.codes(name));
        let strategies =
            self.slot(Role::Strategy.name()).map(|slot| (slot, self.frame.codes(&column::attribute(slot))));
        let pseudonyms = self.session_pseudonyms();
        for (row, &fate) in fates.iter().enumerate() {
            let (part, entry) = (&self.parts[parts[row] as usize], entries[row]);
            let session = || pseudonyms.identity(row as u32, part.ids.get(entry));
            if fate == Fate::Invalid {
                let faults: Vec<Fault> = part.faults[&entry].clone();
                self.ingest.invalid.push(Invalid {
                    session: Some(session()),
                    user: self.users.get(users[row]).into(),
                    strategy: strategies
                        .as_ref()
                        .map_or("", |(slot, codes)| self.attributes[*slot].texts.0.get(codes[row]))
                        .into(),
                    was_accepted: closings[row] == Action::Accept as u32,
                    faults,
                });
            } else if let Some(place) = part.odd_times.get(&entry).filter(|_| fate == Fate::Kept) {
                self.ingest.odd_time_count += 1;
                if self.ingest.odd_times.len() < ODD_SESSIONS_LISTED {
                    self.ingest.odd_times.push(OddSession { session: session(), line: place.line.unwrap_or(0) });
                }
            }
        }
    }
}
