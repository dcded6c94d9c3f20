//! Rows at rest. Each column of a block keeps only how far its values lie above its least, in as few bytes as they need.

use std::ops::Range;
use std::sync::Arc;

use super::{Field, Key, RowColumns, TimeField};

/// How one column of a block is packed: a value is `least + offset * step`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Packing {
    least: i64,
    step: i64,
    /// The bytes of an offset. None are needed if all values are the same.
    width: usize,
}

/// The packing of each field and each column of times. `None` for one that is all zero.
#[derive(Debug)]
pub(super) struct BlockPacking {
    fields: Vec<Option<Packing>>,
    times: [Option<Packing>; 2],
}

impl Packing {
    fn spanning(least: i64, most: i64, step: i64) -> Option<Self> {
        let width = match most.abs_diff(least) {
            0 => 0,
            1..0x100 => 1,
            0x100..0x1_0000 => 2,
            0x1_0000..0x1_0000_0000 => 4,
            _ => 8,
        };
        (least != 0 || most != 0).then_some(Self { least, step, width })
    }

    #[inline(always)]
    fn pack<T: Copy + Into<i64>>(self, column: &[T], rows: &[u32], out: &mut Vec<u8>) {
        #[inline(always)]
        fn narrow<const WIDTH: usize>(offsets: impl ExactSizeIterator<Item = i64>, out: &mut Vec<u8>) {
            let start = out.len();
            out.resize(start + offsets.len() * WIDTH, 0);
            for (bytes, offset) in out[start..].as_chunks_mut::<WIDTH>().0.iter_mut().zip(offsets) {
                bytes.copy_from_slice(&offset.to_le_bytes()[..WIDTH]);
            }
        }
        let offsets = rows.iter().map(|&row| column[row as usize].into().wrapping_sub(self.least));
        match self.width {
            0 => {}
            1 => narrow::<1>(offsets, out),
            2 => narrow::<2>(offsets, out),
            4 => narrow::<4>(offsets, out),
            _ => narrow::<8>(offsets, out),
        }
    }

    /// Takes `count` values off the front of `bytes`.
    #[inline(always)]
    fn unpack<T: Clone>(self, bytes: &mut &[u8], count: usize, out: &mut Vec<T>, convert: impl Fn(i64) -> T) {
        let packed = bytes.split_off(..count * self.width).unwrap_or_default();
        let value = |offset: i64| convert(self.least.wrapping_add(offset));
        match self.width {
            0 => out.resize(out.len() + count, value(0)),
            1 => out.extend(packed.iter().map(|&byte| value(byte.into()))),
            2 => out.extend(packed.as_chunks().0.iter().map(|&bytes| value(u16::from_le_bytes(bytes).into()))),
            4 => out.extend(packed.as_chunks().0.iter().map(|&bytes| value(u32::from_le_bytes(bytes).into()))),
            _ => out.extend(packed.as_chunks().0.iter().map(|&bytes| value(i64::from_le_bytes(bytes)))),
        }
    }
}

/// Divides times by `UNIT`, if all are whole multiples of it.
fn divide<const UNIT: i64>(times: &mut [i64]) -> Option<i64> {
    if times.iter().any(|time| time % UNIT != 0) {
        return None;
    }
    for time in times {
        *time /= UNIT;
    }
    Some(UNIT)
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn bounds<T: Copy + Ord + Default>(values: &[T]) -> (T, T) {
    let first = values.first().copied().unwrap_or_default();
    values.iter().fold((first, first), |(least, most), &value| (least.min(value), most.max(value)))
}

impl BlockPacking {
    /// Leaves each column as long as the block, and times in the coarsest unit that loses nothing.
    pub fn choose(columns: &mut RowColumns) -> Self {
        let mut packing = Self { fields: vec![None; columns.fields.len()], times: [None; 2] };
        for (field, chosen) in packing.fields.iter_mut().enumerate() {
            if !columns.fields[field].is_empty() {
                let (least, most) = bounds(columns.field_to_extend(Field(field)));
                *chosen = Packing::spanning(least.into(), most.into(), 1);
            }
        }
        for (field, chosen) in TimeField::ALL.into_iter().zip(&mut packing.times) {
            if !columns.times[field as usize].is_empty() {
                let times = columns.times_to_extend(field);
                let step = divide::<1_000_000_000>(times).or_else(|| divide::<1_000_000>(times)).unwrap_or(1);
                let (least, most) = bounds(times);
                *chosen = Packing::spanning(least, most, step);
            }
        }
        packing
    }

    fn bytes_in_row(&self) -> usize {
        self.fields.iter().chain(&self.times).flatten().map(|packing| packing.width).sum()
    }
}

/// One block's rows for one shard: the key and the number of rows of each session, then the columns.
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
        columns: &RowColumns,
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
        (head.sessions, head.rows) = (0, 0);
        for (column, packing) in columns.fields.iter().zip(&packing.fields) {
            if let Some(packing) = packing {
                packing.pack(column, rows, &mut segment.bytes);
            }
        }
        for (column, packing) in columns.times.iter().zip(&packing.times) {
            if let Some(packing) = packing {
                packing.pack(column, rows, &mut segment.bytes);
            }
        }
    }

    pub(super) fn append(&mut self, mut other: Self) {
        self.0.append(&mut other.0);
    }

    /// Adds every row to `columns`, and passes each session's run of them to `visit`.
    #[inline]
    pub(super) fn unpack(&self, columns: &mut RowColumns, mut visit: impl FnMut(Key, Range<u32>)) {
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
                for (field, packing) in packet.packing.fields.iter().enumerate() {
                    if let Some(packing) = packing {
                        packing
                            .unpack(&mut bytes, packet.rows, columns.field_to_extend(Field(field)), |code| code as u32);
                    }
                }
                for (field, packing) in TimeField::ALL.into_iter().zip(&packet.packing.times) {
                    if let Some(packing) = packing {
                        packing.unpack(&mut bytes, packet.rows, columns.times_to_extend(field), |time| {
                            time * packing.step
                        });
                    }
                }
                columns.len += packet.rows;
            }
        }
    }
}
