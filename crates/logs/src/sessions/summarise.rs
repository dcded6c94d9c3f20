//! Checks each session of a shard, and keeps what later steps need of it.

use critlab_recommender_core::syntax::Syntax;
use critlab_tables::time::BAD_TIME;
use critlab_tables::{Problem, Result, is_total};
use foldhash::HashMap;

use super::session::SessionInHand;
use super::timing::Untimed;
use super::{Context, FaultKind, HeldCycle, Part, Soundness, Summary, Timing, too_long};
use crate::layout::Purpose;
use crate::rows::{Detail, Field, Fingerprints, Position, ShardRows, TimeField};
use crate::step::OfferUse;
use crate::{Action, MAX_CYCLES, Role, Step};

pub(super) struct Summariser<'a> {
    context: &'a Context<'a>,
    shard: &'a ShardRows,
    session: SessionInHand<'a>,
    part: Part,
    /// The attributes that any row of the shard has.
    filled_slots: Vec<usize>,
    position_slot: Option<usize>,
    has_offers: bool,
    offer_labels: HashMap<&'a str, u32>,
}

impl<'a> Summariser<'a> {
    pub fn new(context: &'a Context, shard: &'a ShardRows, fingerprints: &'a Fingerprints) -> Self {
        let attributes = context.layout.attributes.len();
        let is_filled = |&slot: &usize| !shard.columns.field(Field::text(slot)).is_empty();
        let mut part = Part {
            summaries: Vec::with_capacity(shard.sessions().len()),
            firsts: vec![Vec::new(); attributes],
            all_values: vec![Default::default(); attributes],
            cells: vec![Vec::new(); context.wanted.texts.len()],
            ..Part::default()
        };
        if context.wanted.detail == Detail::Summary {
            part.steps.items.reserve(shard.columns.len);
        }
        Self {
            context,
            shard,
            session: SessionInHand::new(context, &shard.columns, fingerprints),
            part,
            filled_slots: (0..attributes).filter(is_filled).collect(),
            position_slot: context.layout.slot(Role::Position.name()).filter(is_filled),
            has_offers: context.layout.has(Role::Offered),
            offer_labels: HashMap::default(),
        }
    }

    /// The shard's sessions, and the rows that look like repeats of others.
    pub fn run(mut self) -> Result<(Part, Vec<Position>)> {
        for session in self.shard.sessions() {
            self.session.load(self.shard, session);
            let key = self.shard.key(session);
            match str::from_utf8(key.id).unwrap_or_default() {
                "" => self.note_rows_without_id(),
                id if self.session.rows.len() == 1 && is_total(id) && self.has_no_action() => {}
                id => self.add(id, key.user)?,
            }
        }
        self.part.counts = self.session.counts;
        self.part.ids.shrink_to_fit();
        self.part.steps.items.shrink_to_fit();
        Ok((self.part, self.session.lookalikes))
    }

    /// As in the total under a spreadsheet's table.
    fn has_no_action(&self) -> bool {
        self.shard.columns.meaning(self.session.rows[0].at).action == Action::Empty
    }

    fn note_rows_without_id(&mut self) {
        self.session.note_damage();
        for row in self.session.rows.clone() {
            let mut cells = self.shard.columns.cells(row.at).filter(|&cell| cell != 0);
            let is_blank = cells.next() == Some(Action::Empty as i64) && cells.next().is_none();
            if !is_blank && !matches!(row.action(), Action::Ignore | Action::Damaged) {
                self.session.fault(row, FaultKind::NoId, FaultKind::NoId.summary());
            }
        }
        self.part.stray_faults.append(&mut self.session.faults);
    }

    #[inline]
    fn add(&mut self, id: &str, user: &[u8]) -> Result<()> {
        let entry = self.part.summaries.len() as u32;
        self.part.has_longer_sessions |= self.session.rows.len() > 1;
        self.session.check()?;
        if self.session.cycles.len() > MAX_CYCLES {
            let place = self.session.place(&self.session.row_of(MAX_CYCLES));
            return Err(self.context.tables.locate(place, too_long(id)).into());
        }
        self.keep_attributes();
        let mut summary = Summary {
            user: self.part.users.0.intern(user),
            last_item: 0,
            length: 0,
            closing: Action::Empty,
            soundness: Soundness::NoCycles,
            timing: Timing::default(),
        };
        if !self.session.faults.is_empty() {
            let is_unreadable = self.session.rows.iter().all(|row| row.action() == Action::Damaged);
            summary.soundness = if is_unreadable { Soundness::Unreadable } else { Soundness::Invalid };
            summary.closing = if self.session.has_any(&[Action::Accept]) { Action::Accept } else { Action::Empty };
            self.part.faults.insert(entry, std::mem::take(&mut self.session.faults));
            self.session.cycles.clear();
        } else if let Some(last) = self.session.cycles.last() {
            summary.soundness = Soundness::Sound;
            summary.length = self.session.cycles.len() as u16;
            summary.closing = if last.meaning.action.is_feedback() { Action::Other } else { last.meaning.action };
            summary.last_item = self.session.cell(self.session.cycles.len() - 1, Field::ITEM);
            summary.timing = self.timing(entry);
        }
        match self.context.wanted.detail {
            Detail::Summary => self.keep_steps(),
            Detail::Cycles | Detail::Cells => self.keep_cycles(),
        }
        self.part.ids.push(id);
        self.part.summaries.push(summary);
        Ok(())
    }

    #[inline]
    fn timing(&mut self, entry: u32) -> Timing {
        let (timing, untimed) = self.session.timing();
        if timing.duration < 0 {
            let unreadable = self.session.rows.iter().filter(|row| row.time == BAD_TIME).count();
            self.session.counts.unreadable_times += unreadable as u64;
        }
        match untimed {
            Some(Untimed::Undated) => self.part.undated_sessions += 1,
            Some(Untimed::Odd) => {
                let place = self.session.place(&self.session.row_of(0));
                self.part.odd_times.insert(entry, self.context.tables.locate(place, Problem::default()));
            }
            None => {}
        }
        timing
    }

    #[inline]
    fn keep_attributes(&mut self) {
        let session = &self.session;
        let filled = |slot| {
            (0..session.cycles.len()).map(move |cycle| session.cell(cycle, Field::text(slot))).filter(|&code| code != 0)
        };
        for &slot in &self.filled_slots {
            let first = session.first_filled(Field::text(slot));
            self.part.firsts[slot].push(first);
            if self.context.layout.attributes[slot].purpose == Purpose::Metric {
                self.part.all_values[slot].items.extend(filled(slot));
                self.part.all_values[slot].end_list();
            }
            if self.position_slot == Some(slot) {
                self.part.position_varies |= filled(slot).any(|code| code != first);
            }
        }
    }

    #[inline]
    fn keep_steps(&mut self) {
        let cycles = &self.session.cycles;
        let feedback = cycles.len() - usize::from(cycles.last().is_some_and(|last| !last.meaning.action.is_feedback()));
        let critiques = self.context.critiques;
        let steps =
            cycles[..feedback].iter().map(|cycle| Step::new(cycle.meaning, critiques.parsed(cycle.critique).label));
        self.part.steps.items.extend(steps);
        self.part.steps.end_list();
        if self.has_offers {
            for cycle in 0..feedback {
                let offers = self.offer_use(cycle);
                self.part.offers.push(offers);
            }
        }
    }

    fn offer_use(&mut self, position: usize) -> OfferUse {
        let (cycle, critiques) = (self.session.cycles[position], self.context.critiques);
        let text = self.context.offered.get(self.session.cell(position, Field::OFFERED));
        let at_most_a_byte = |count: usize| count.min(u8::MAX.into()) as u8;
        if cycle.meaning.action != Action::Compound && !text.contains('`') {
            let bars = text.bytes().filter(|&byte| byte == b'|').count();
            return OfferUse { shown: at_most_a_byte(usize::from(!text.is_empty()) + bars), taken: 0 };
        }
        let offers = Syntax::offers(text).unwrap_or_default();
        let label = Some(critiques.parsed(cycle.critique).label).filter(|_| cycle.meaning.action == Action::Compound);
        let is_taken =
            |&offer: &&'a str| Some(*self.offer_labels.entry(offer).or_insert_with(|| critiques.label(offer))) == label;
        let taken = offers.iter().position(is_taken).map_or(0, |place| place + 1);
        OfferUse { shown: at_most_a_byte(offers.len()), taken: at_most_a_byte(taken) }
    }

    fn keep_cycles(&mut self) {
        let (session, columns) = (&self.session, &self.shard.columns);
        let each = 0..session.cycles.len();
        self.part.cycles.items.extend(each.clone().map(|cycle| HeldCycle {
            position: columns.position(session.row_of(cycle).at),
            meaning: session.cycles[cycle].meaning,
            item: session.cell(cycle, Field::ITEM),
            critique: session.cycles[cycle].critique,
            offered: session.cell(cycle, Field::OFFERED),
        }));
        self.part.cycles.end_list();
        if self.context.wanted.detail < Detail::Cells {
            return;
        }
        for field in TimeField::ALL.into_iter().filter(|field| !columns.field(field.form()).is_empty()) {
            self.part.stamps[field as usize]
                .extend(each.clone().map(|cycle| columns.stamp(field, session.row_of(cycle).at)));
        }
        for (slot, cells) in self.part.cells.iter_mut().enumerate() {
            if !columns.field(Field::text(slot)).is_empty() {
                cells.extend(each.clone().map(|cycle| session.cell(cycle, Field::text(slot))));
            }
        }
    }
}
