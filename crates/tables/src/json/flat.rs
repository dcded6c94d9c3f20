//! Reads an object of plain values without building it. Rows mostly repeat the keys of the row before,
//! so each key is first tried as that row wrote it.

use std::ops::Range;

use wide::u8x16;

use super::Parser;
use crate::batch::Span;
use crate::same_bytes;

/// Leaves the needed cells in `parser.cells`. `None` leaves the object to `serde_json`.
#[inline]
pub(super) fn parse(
    bytes: &mut Vec<u8>,
    Range { start: mut at, end }: Range<usize>,
    parser: &mut Parser,
    column_of: &mut impl FnMut(&mut Parser, &str) -> Option<usize>,
) -> Option<()> {
    parser.cells.clear();
    for field in 0.. {
        let rest = &bytes[at..end];
        let repeats =
            |(written, _): &(Vec<u8>, _)| rest.get(..written.len()).is_some_and(|key| same_bytes(key, written));
        if !parser.template.get(field).is_some_and(repeats) {
            if field > 0 && rest.trim_ascii_start() == b"}" {
                break;
            }
            let (key, length) = read_key(rest, if field == 0 { b'{' } else { b',' })?;
            let entry = (rest[..length].to_vec(), column_of(parser, key));
            parser.template.truncate(field);
            parser.template.push(entry);
        }
        let (written, column) = &parser.template[field];
        let start = at + written.len();
        let value = if *bytes[..end].get(start)? == b'"' {
            at = start + 1 + string_length(&bytes[start + 1..], end - start - 1)? + 1;
            if bytes[at - 1] == b'"' { start + 1..at - 1 } else { unescape(bytes, start..end, &mut at)? }
        } else {
            at = start
                + bytes[start..end].iter().position(|byte| !byte.is_ascii_alphanumeric() && !b"+-.".contains(byte))?;
            match &bytes[start..at] {
                b"null" | b"NaN" => start..start,
                b"true" | b"false" | [b'-' | b'0'..=b'9', ..] => start..at,
                _ => return None,
            }
        };
        if let Some(column) = *column {
            parser.cells.push((column, Span::trimmed(bytes, value.start, value.end)));
        }
    }
    Some(())
}

/// The distance to the first quote or backslash, if it is less than `most`.
#[inline(always)]
fn string_length(bytes: &[u8], most: usize) -> Option<usize> {
    let (blocks, rest) = bytes.as_chunks::<16>();
    let in_block = |(index, block): (usize, &[u8; 16])| {
        let block = u8x16::from_array(*block);
        let stops = (block.simd_eq(u8x16::splat(b'"')) | block.simd_eq(u8x16::splat(b'\\'))).to_bitmask();
        (stops != 0).then(|| index * 16 + stops.trailing_zeros() as usize)
    };
    let in_rest = || Some(blocks.len() * 16 + rest.iter().position(|byte| matches!(byte, b'"' | b'\\'))?);
    blocks.iter().enumerate().find_map(in_block).or_else(in_rest).filter(|&length| length < most)
}

/// Appends the text of a string with escapes to `bytes`, and moves `after` past the string.
#[cold]
fn unescape(bytes: &mut Vec<u8>, from: Range<usize>, after: &mut usize) -> Option<Range<usize>> {
    let mut strings = serde_json::Deserializer::from_slice(&bytes[from.clone()]).into_iter::<String>();
    let text = strings.next()?.ok()?;
    *after = from.start + strings.byte_offset();
    bytes.extend_from_slice(text.as_bytes());
    Some(bytes.len() - text.len()..bytes.len())
}

/// A key, and the length of the text up to its value.
#[cold]
fn read_key(text: &[u8], before: u8) -> Option<(&str, usize)> {
    let rest = text.trim_ascii_start().strip_prefix(&[before])?.trim_ascii_start().strip_prefix(b"\"")?;
    let (key, rest) = rest.split_at(string_length(rest, rest.len())?);
    let value = rest.strip_prefix(b"\"")?.trim_ascii_start().strip_prefix(b":")?.trim_ascii_start();
    Some((str::from_utf8(key).ok()?, text.len() - value.len()))
}
