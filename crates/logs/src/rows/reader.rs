//! One thread's part in reading a log: each batch's columns become numbers, and its rows join a block.

use std::collections::BTreeMap;

use critlab_recommender_core::syntax;
use critlab_tables::time::{Stamp, TimeReader};
use critlab_tables::{Batch, Column, Missing, Place, Result, name_key};

use super::block::Block;
use super::cells::{Mapped, TextKind, read_cycle};
use super::wanted::RowFilter;
use super::{CycleNumber, Detail, Field, Key, Origins, Shared, TimeField, Wanted};
use crate::action::Meaning;
use crate::{Action, LogEvidence, Role, speakers};

const MOST_UNKNOWN_WORDS: usize = 100;

pub(super) struct BatchReader<'a> {
    wanted: &'a Wanted<'a>,
    shared: &'a Shared,
    pub block: Block,
    pub origins: Origins,
    pub survey: LogEvidence,
    /// Action words with no meaning, each with the first place that has it.
    pub unknown_words: BTreeMap<String, Place>,
    time_reader: TimeReader,
    meanings: Mapped<u32>,
    cycles: Mapped<u32>,
    times: [Mapped<Stamp>; 2],
    critiques: Mapped<u32>,
    offered: Mapped<u32>,
    items: Mapped<u32>,
    texts: Vec<Mapped<u32>>,
    filters: Vec<Mapped<bool>>,
    starts_run: Vec<bool>,
    run_starts: Vec<u32>,
}

fn column<'b>(batch: &'b Batch, role: Role) -> &'b Column<'b> {
    &batch.columns[role as usize]
}

impl<'a> BatchReader<'a> {
    pub fn new(wanted: &'a Wanted, shared: &'a Shared) -> Self {
        Self {
            wanted,
            shared,
            block: Block::new(false),
            origins: Origins::default(),
            survey: LogEvidence::default(),
            unknown_words: BTreeMap::new(),
            time_reader: TimeReader::new(wanted.options.time_format.as_deref()),
            meanings: Mapped::default(),
            cycles: Mapped::default(),
            times: Default::default(),
            critiques: Mapped::default(),
            offered: Mapped::default(),
            items: Mapped::default(),
            texts: wanted.texts.iter().map(|_| Mapped::default()).collect(),
            filters: wanted.filters.iter().map(|_| Mapped::default()).collect(),
            starts_run: Vec::new(),
            run_starts: Vec::new(),
        }
    }

    pub fn read(&mut self, batch: &Batch) -> Result<()> {
        self.read_positions(batch);
        self.read_meanings(batch);
        self.read_cycles(batch);
        self.read_times(batch);
        self.read_critiques(batch);
        self.read_items(batch);
        self.read_texts(batch);
        self.read_keys(batch);
        self.block.columns.len += batch.len;
        if self.block.is_full() {
            self.block.refuse_endless_sessions(&self.shared.long_sessions)?;
            self.block.flush();
        }
        Ok(())
    }

    fn read_positions(&mut self, batch: &Batch) {
        self.origins.note(batch);
        let (start, columns) = (batch.position(), &mut self.block.columns);
        columns.field_to_extend(Field::PIECE).extend(std::iter::repeat_n(start.piece, batch.len));
        columns.field_to_extend(Field::ROW_IN_PIECE).extend(start.first_row..start.first_row + batch.len as u32);
    }

    #[inline(never)]
    fn read_meanings(&mut self, batch: &Batch) {
        let (vocabulary, words) = (&self.wanted.vocabulary, column(batch, Role::Action));
        self.meanings.read(words, batch.len, |cell| vocabulary.read(&String::from_utf8_lossy(cell)).to_bits());
        let meanings = &mut self.meanings.values;
        let bits = |action| Meaning::from(action).to_bits();
        for (number, (filter, passes)) in self.wanted.filters.iter().zip(&mut self.filters).enumerate() {
            let (cells, users) = (&batch.columns[self.wanted.filter_column(number)], column(batch, Role::User));
            let passes = passes.read(cells, batch.len, |cell| filter.passes(cell));
            let may_be_ids = matches!(filter, RowFilter::Speaker(_)) && !users.is_absent();
            for (row, (meaning, &passes)) in meanings.iter_mut().zip(passes).enumerate() {
                let passes = passes || (may_be_ids && speakers::is_id_of(cells.cell(row), users.cell(row)));
                *meaning = if passes { *meaning } else { bits(Action::Aside) };
            }
        }
        for &row in batch.placeholders() {
            meanings[row] = bits(Action::NoTurn);
        }
        for &(row, _) in batch.flaws {
            meanings[row] = bits(Action::Damaged);
        }
        self.block.columns.field_to_extend(Field::MEANING).extend_from_slice(meanings);
        if !meanings.contains(&bits(Action::Unknown)) {
            return;
        }
        for row in (0..batch.len).filter(|&row| meanings[row] == bits(Action::Unknown)) {
            let place = Place { table: batch.table as u32, line: batch.line(row) as u32 };
            for word in vocabulary.unknown_in(&String::from_utf8_lossy(words.cell(row))) {
                self.unknown_words.entry(name_key(word)).or_insert(place);
            }
            while self.unknown_words.len() > MOST_UNKNOWN_WORDS {
                self.unknown_words.pop_last();
            }
        }
    }

    #[inline(never)]
    fn read_cycles(&mut self, batch: &Batch) {
        let numbers = column(batch, Role::Cycle);
        if numbers.is_absent() {
            return;
        }
        let cycles =
            self.cycles.read(numbers, batch.len, |cell| read_cycle(cell, &self.shared.dictionaries.unreadable).0);
        self.block.columns.field_to_extend(Field::CYCLE).extend_from_slice(cycles);
        let (mut zeros, mut ones) = (0u32, 0u32);
        for (&cycle, &meaning) in cycles.iter().zip(&self.meanings.values) {
            let is_cycle = meaning & 15 <= Action::Empty as u32;
            zeros += u32::from(is_cycle & (cycle == CycleNumber::new(0).0));
            ones += u32::from(is_cycle & (cycle == CycleNumber::new(1).0));
        }
        self.survey.cycles_0 += u64::from(zeros);
        self.survey.cycles_1 += u64::from(ones);
    }

    #[inline(never)]
    fn read_times(&mut self, batch: &Batch) {
        for ((field, role), mapped) in TimeField::ALL.into_iter().zip([Role::Time, Role::Answered]).zip(&mut self.times)
        {
            if column(batch, role).is_absent() {
                continue;
            }
            let stamps = mapped.read_times(
                column(batch, role),
                batch.len,
                &mut self.time_reader,
                &self.shared.dictionaries.unreadable,
            );
            self.block.columns.times_to_extend(field).extend(stamps.iter().map(|stamp| stamp.value));
            self.block.columns.field_to_extend(field.form()).extend(stamps.iter().map(|stamp| stamp.form.0));
            self.survey.times.note_all(stamps);
            if field == TimeField::Time && column(batch, Role::Cycle).is_absent() {
                let (mut rises, mut falls) = (0, 0);
                for pair in stamps.windows(2) {
                    let are_alike = pair[0].form == pair[1].form;
                    rises += u64::from(are_alike & (pair[0].value < pair[1].value));
                    falls += u64::from(are_alike & (pair[0].value > pair[1].value));
                }
                self.survey.rises += rises;
                self.survey.falls += falls;
            }
        }
    }

    #[inline(never)]
    fn read_critiques(&mut self, batch: &Batch) {
        let (columns, dictionaries) = (&mut self.block.columns, &self.shared.dictionaries);
        let written = [
            (Role::Critique, Field::CRITIQUE, &mut self.critiques, &dictionaries.critiques),
            (Role::Offered, Field::OFFERED, &mut self.offered, &dictionaries.offered),
        ];
        for (role, field, mapped, texts) in written {
            if !column(batch, role).is_absent() {
                let codes = mapped.intern(column(batch, role), batch.len, TextKind::Critiques, texts);
                columns.field_to_extend(field).extend_from_slice(codes);
            }
        }
        if column(batch, Role::Critique).is_absent() && !column(batch, Role::Feature).is_absent() {
            let mut texts = dictionaries.critiques.lock().unwrap();
            let composed = (0..batch.len).map(|row| {
                let [feature, operator, value] = [Role::Feature, Role::Operator, Role::Value].map(|role| {
                    let cell = column(batch, role).cell(row);
                    str::from_utf8(cell).ok().filter(|_| !Missing::is_in_text(cell)).unwrap_or_default()
                });
                TextKind::Critiques.intern(syntax::compose(feature, operator, value).as_bytes(), &mut texts)
            });
            columns.field_to_extend(Field::CRITIQUE).extend(composed);
        }
    }

    #[inline(never)]
    fn read_items(&mut self, batch: &Batch) {
        let (items, texts) = (column(batch, Role::Item), &self.shared.dictionaries.items);
        if items.is_absent() {
            return;
        }
        let codes = self.block.columns.field_to_extend(Field::ITEM);
        if self.wanted.detail > Detail::Summary {
            return codes.extend_from_slice(self.items.intern(items, batch.len, TextKind::Ids, texts));
        }
        // A summary needs only the item that a session ends on.
        let mut texts = texts.lock().unwrap();
        codes.extend(self.meanings.values.iter().enumerate().map(|(row, &meaning)| {
            let is_feedback = Action::from_bits(meaning).is_feedback();
            if is_feedback { 0 } else { TextKind::Ids.intern(items.cell(row), &mut texts) }
        }));
    }

    #[inline(never)]
    fn read_texts(&mut self, batch: &Batch) {
        let target = self.wanted.layout.slot(Role::Target.name());
        for (slot, (mapped, texts)) in self.texts.iter_mut().zip(&self.shared.dictionaries.texts).enumerate() {
            let cells = &batch.columns[self.wanted.text_column(slot)];
            if !cells.is_absent() {
                let kind = if Some(slot) == target { TextKind::Ids } else { TextKind::Names };
                let codes = mapped.intern(cells, batch.len, kind, texts);
                self.block.columns.field_to_extend(Field::text(slot)).extend_from_slice(codes);
            }
        }
    }

    /// Cuts the batch into runs of rows that share their session.
    #[inline(never)]
    fn read_keys(&mut self, batch: &Batch) {
        let (ids, users) = (column(batch, Role::Session), column(batch, Role::User));
        if self.wanted.layout.may_be_session_table && !self.wanted.layout.has(Role::Session) {
            for row in 0..batch.len {
                let id = format!("{}:{}", batch.table + 1, batch.line(row));
                self.block.add_run(Key { user: users.cell(row), id: id.as_bytes() }, 1);
            }
            return;
        }
        self.starts_run.clear();
        self.starts_run.resize(batch.len, false);
        self.starts_run[0] = true;
        ids.mark_changes(&mut self.starts_run);
        users.mark_changes(&mut self.starts_run);
        // Every row is written, and only a start is kept, which spares a branch that cannot be foreseen.
        self.run_starts.resize(batch.len + 1, 0);
        let mut runs = 0;
        for (row, &is_start) in self.starts_run.iter().enumerate() {
            self.run_starts[runs] = row as u32;
            runs += usize::from(is_start);
        }
        self.run_starts[runs] = batch.len as u32;
        for bounds in self.run_starts[..=runs].windows(2) {
            let first = bounds[0] as usize;
            self.block.add_run(Key { user: users.cell(first), id: ids.cell(first) }, bounds[1] - bounds[0]);
        }
    }
}
