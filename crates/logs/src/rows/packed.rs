//! Rows at rest, in the shard of their user.

use std::ops::Range;
use std::sync::Arc;

use super::packing::{BlockPacking, WordColumns};
use super::{Key, RowColumns};

/// One block's rows for one shard: the key and the number of rows of each session, then the rows.
#[derive(Clone, Debug)]
struct Packet {
    packing: Arc<BlockPacking>,
    sessions: usize,
    rows: usize,
}

/// Packets share large allocations, so that what a finished shard frees is of use to the next step.
#[derive(Clone, Debug, Default)]
struct Segment {
    packets: Vec<Packet>,
    bytes: Vec<u8>,
}

const SEGMENT_BYTES: usize = 256 << 10;

#[derive(Clone, Debug, Default)]
pub(crate) struct PackedShard(Vec<Segment>);

/// Seven bits at a time, since nearly all are small.
#[inline(always)]
fn write_length(mut length: usize, out: &mut Vec<u8>) {
    while length >= 0x80 {
        out.push(length as u8 | 0x80);
        length >>= 7;
    }
    out.push(length as u8);
}

#[inline(always)]
fn read_length(bytes: &mut &[u8]) -> usize {
    let (mut length, mut shift) = (0, 0);
    while let Some(&byte) = bytes.split_off_first() {
        length |= usize::from(byte & 0x7f) << shift;
        shift += 7;
        if byte < 0x80 {
            break;
        }
    }
    length
}

/// The sessions of a packet in the making.
#[derive(Clone, Default)]
pub(super) struct PacketHead {
    bytes: Vec<u8>,
    sessions: usize,
    pub rows: usize,
}

impl PacketHead {
    #[inline]
    pub fn add(&mut self, key: Key, rows: usize) {
        for length in [rows, key.id.len(), key.user.len()] {
            write_length(length, &mut self.bytes);
        }
        self.bytes.extend_from_slice(key.id);
        self.bytes.extend_from_slice(key.user);
        self.sessions += 1;
        self.rows += rows;
    }
}

impl PackedShard {
    /// Adds the `rows` of a block, which are those of the sessions in `head`, and empties that.
    pub(super) fn add(
        &mut self,
        head: &mut PacketHead,
        words: &WordColumns,
        rows: &[u32],
        packing: &Arc<BlockPacking>,
    ) {
        let size = head.bytes.len() + rows.len() * packing.bytes_in_row();
        if self.0.last().is_none_or(|last| last.bytes.capacity() - last.bytes.len() < size) {
            let capacity = (16 * size).min(SEGMENT_BYTES).max(size);
            self.0.push(Segment { packets: Vec::new(), bytes: Vec::with_capacity(capacity) });
        }
        let segment = self.0.last_mut().expect("a segment was just added");
        segment.packets.push(Packet { packing: packing.clone(), sessions: head.sessions, rows: head.rows });
        segment.bytes.append(&mut head.bytes);
        head.sessions = 0;
        head.rows = 0;
        packing.pack(words, rows, &mut segment.bytes);
    }

    pub(super) fn append(&mut self, mut other: Self) {
        self.0.append(&mut other.0);
    }

    /// Adds every row to `columns`, and passes each session's run of them to `visit`.
    #[inline]
    pub(super) fn unpack(&self, columns: &mut RowColumns, mut visit: impl FnMut(Key, Range<u32>)) {
        let mut words = Vec::new();
        for segment in &self.0 {
            let mut bytes = segment.bytes.as_slice();
            for packet in &segment.packets {
                let mut start = columns.len as u32;
                for _ in 0..packet.sessions {
                    let [rows, id_length, user_length] = [(); 3].map(|()| read_length(&mut bytes));
                    let [id, user] =
                        [id_length, user_length].map(|length| bytes.split_off(..length).unwrap_or_default());
                    visit(Key { user, id }, start..start + rows as u32);
                    start += rows as u32;
                }
                words.resize(packet.rows, 0);
                packet.packing.unpack(&mut bytes, &mut words, columns);
            }
        }
    }
}
