//! A fast path for an object of plain values. Rows mostly repeat the keys of the row before, so each key is first
//! tried as that row wrote it. A property test holds it to the general path.

use wide::u8x16;

use super::fields::ROOT;
use super::flatten::Flattener;
use crate::same_bytes;

/// The fields of the latest row.
pub(super) type Template = Vec<TemplateField>;

pub(super) struct TemplateField {
    /// All that stands between the value before and its own, such as `, "item": `.
    lead: Vec<u8>,
    slot: Option<usize>,
}

impl Flattener<'_> {
    /// Adds the needed cells of an object. `None` leaves it to the general path.
    #[inline]
    pub(super) fn flat_object(&mut self, object: &[u8]) -> Option<()> {
        let mut rest = object;
        for position in 0.. {
            let repeats = |field: &TemplateField| {
                rest.get(..field.lead.len()).is_some_and(|start| same_bytes(start, &field.lead))
            };
            if !self.template.get(position).is_some_and(repeats) {
                if position > 0 && rest.trim_ascii_start() == b"}" {
                    break;
                }
                self.learn_field(position, rest, object.len() - rest.len())?;
            }
            let TemplateField { lead, slot } = &self.template[position];
            let slot = *slot;
            let (text, after) = match &rest[lead.len()..] {
                // A text that holds JSON has fields of its own.
                [b'"', b'{' | b'[', ..] => return None,
                [b'"', inside @ ..] => split_string(inside)?,
                value => {
                    let (text, after) = split_literal(value)?;
                    if let Some(slot) = slot {
                        self.note_number(slot, text.contains(&b'.'));
                    }
                    (text, after)
                }
            };
            if let Some(slot) = slot {
                self.add_cell(slot, text);
            }
            rest = after;
        }
        Some(())
    }

    #[cold]
    fn learn_field(&mut self, position: usize, text: &[u8], offset: usize) -> Option<()> {
        let opening = if position == 0 { b"{" } else { b"," };
        let quoted = text.trim_ascii_start().strip_prefix(opening)?.trim_ascii_start().strip_prefix(b"\"")?;
        let (key, after) = split_string(quoted)?;
        let value = after.trim_ascii_start().strip_prefix(b":")?.trim_ascii_start();
        if matches!(value.first()?, b'{' | b'[') {
            return None;
        }
        let lead = &text[..text.len() - value.len()];
        let field = self.tree.child(ROOT, None, key);
        self.report(field, offset + lead.len());
        self.template.truncate(position);
        self.template.push(TemplateField { lead: lead.into(), slot: self.tree.fields[field].slot });
        Some(())
    }
}

/// The text up to the closing quote, and what follows that. `None` if it has an escape.
#[inline(always)]
fn split_string(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let (blocks, rest) = bytes.as_chunks::<16>();
    let in_block = |(index, block): (usize, &[u8; 16])| {
        let block = u8x16::from_array(*block);
        let stops = (block.simd_eq(u8x16::splat(b'"')) | block.simd_eq(u8x16::splat(b'\\'))).to_bitmask();
        (stops != 0).then(|| index * 16 + stops.trailing_zeros() as usize)
    };
    let in_rest = || Some(blocks.len() * 16 + rest.iter().position(|byte| matches!(byte, b'"' | b'\\'))?);
    let (text, after) = bytes.split_at(blocks.iter().enumerate().find_map(in_block).or_else(in_rest)?);
    Some((text, after.strip_prefix(b"\"")?))
}

/// The text of a number, a flag or a null, and what follows it.
#[inline(always)]
fn split_literal(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let length = bytes.iter().position(|byte| !byte.is_ascii_alphanumeric() && !b"+-.".contains(byte))?;
    match bytes.split_at(length) {
        (b"null" | b"NaN", after) => Some((&[], after)),
        (text @ (b"true" | b"false" | [b'-' | b'0'..=b'9', ..]), after) => Some((text, after)),
        _ => None,
    }
}
