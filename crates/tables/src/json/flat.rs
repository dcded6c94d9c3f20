//! A fast path for an object of plain values. Rows mostly repeat the keys of the row before, so each key is first
//! tried as that row wrote it. A property test holds it to the general path.

use wide::u8x16;

use super::fields::ROOT;
use super::flatten::Flattener;
use super::parser;
use crate::same_bytes;
use crate::span::Span;

/// The fields of the latest row.
pub(super) type Template = Vec<TemplateField>;

pub(super) struct TemplateField {
    /// All that stands between the value before and its own, such as `, "item": `.
    lead: Vec<u8>,
    slot: Option<usize>,
}

impl Flattener<'_> {
    /// Sets the needed cells of the row being built from the object in the first `length` bytes of `text`.
    /// `None` leaves it to the general path.
    #[inline]
    pub(super) fn flat_object(&mut self, text: &[u8], length: usize) -> Option<()> {
        let copy = self.rows.bytes.len();
        self.rows.bytes.extend_from_slice(&text[..length]);
        let mut at = 0;
        for position in 0.. {
            let rest = text.get(at..length)?;
            let repeats = |field: &TemplateField| {
                rest.get(..field.lead.len()).is_some_and(|start| same_bytes(start, &field.lead))
            };
            if !self.template.get(position).is_some_and(repeats) {
                if position > 0 && rest.trim_ascii_start() == b"}" {
                    break;
                }
                self.learn_field(position, rest, at)?;
            }
            let TemplateField { lead, slot } = &self.template[position];
            let (slot, start) = (*slot, at + lead.len());
            // Strings are searched in whole blocks, so beyond the object's end.
            let cell = match &text[start..] {
                // A text that holds JSON has fields of its own.
                [b'"', b'{' | b'[', ..] => return None,
                [b'"', inside @ ..] => {
                    let end = start + 1 + plain_length(inside)?;
                    if text[end] == b'\\' {
                        at = start + self.escaped_string(&text[start..length], slot)?;
                        continue;
                    }
                    at = end + 1;
                    start + 1..end
                }
                value => {
                    let literal = literal(value)?;
                    at = start + literal.len();
                    if let Some(slot) = slot {
                        self.note_number(slot, literal.contains(&b'.'));
                    }
                    if matches!(literal, b"null" | b"NaN") { start..start } else { start..at }
                }
            };
            if let Some(slot) = slot {
                self.rows.point(slot, Span::trimmed(text, cell.start, cell.end).moved(copy));
            }
        }
        Some(())
    }

    /// Reads the string that `text` starts with, and returns its length as written.
    #[inline(never)]
    fn escaped_string(&mut self, text: &[u8], slot: Option<usize>) -> Option<usize> {
        let mut json = parser(text);
        match slot {
            Some(slot) => self.rows.set(slot, json.next_str().ok()?.as_bytes()),
            None => json.next_skip().ok()?,
        }
        Some(json.current_index())
    }

    #[cold]
    fn learn_field(&mut self, position: usize, text: &[u8], offset: usize) -> Option<()> {
        let opening = if position == 0 { b"{" } else { b"," };
        let quoted = text.trim_ascii_start().strip_prefix(opening)?.trim_ascii_start().strip_prefix(b"\"")?;
        let (key, after) = quoted.split_at(plain_length(quoted)?);
        let value = after.strip_prefix(b"\"")?.trim_ascii_start().strip_prefix(b":")?.trim_ascii_start();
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

/// The distance to the first quote or backslash.
#[inline(always)]
fn plain_length(bytes: &[u8]) -> Option<usize> {
    let (blocks, rest) = bytes.as_chunks::<16>();
    let in_block = |(index, block): (usize, &[u8; 16])| {
        let block = u8x16::from_array(*block);
        let stops = (block.simd_eq(u8x16::splat(b'"')) | block.simd_eq(u8x16::splat(b'\\'))).to_bitmask();
        (stops != 0).then(|| index * 16 + stops.trailing_zeros() as usize)
    };
    let in_rest = || Some(blocks.len() * 16 + rest.iter().position(|byte| matches!(byte, b'"' | b'\\'))?);
    blocks.iter().enumerate().find_map(in_block).or_else(in_rest)
}

/// The number, flag or null that `bytes` starts with.
#[inline(always)]
fn literal(bytes: &[u8]) -> Option<&[u8]> {
    let length = bytes.iter().position(|byte| !byte.is_ascii_alphanumeric() && !b"+-.".contains(byte))?;
    let literal = &bytes[..length];
    matches!(literal, b"null" | b"NaN" | b"true" | b"false" | [b'-' | b'0'..=b'9', ..]).then_some(literal)
}
