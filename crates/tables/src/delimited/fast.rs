//! Splits a chunk 64 bytes at a time. It takes only chunks in which each line is one full row and every
//! quote is where RFC 4180 puts one.

use wide::u8x16;

use super::Delimited;
use crate::rows::RowBuffer;
use crate::span::Span;

/// `None` leaves the chunk to the `csv` crate.
pub(super) fn parse(
    format: &Delimited,
    needed: &[bool],
    rows: &mut RowBuffer,
    separators: &mut Vec<u32>,
) -> Option<()> {
    let width = needed.len();
    if rows.bytes.last() != Some(&b'\n') {
        return None;
    }
    let found = find_separators(&rows.bytes, format.delimiter, separators)?;
    let separators = &separators[..found.separators];
    // Each row is `width` separators, after the one that ends the row before.
    let each_row = || separators[1..].chunks_exact(width).zip(separators.chunks_exact(width));
    let first_name = format.header.first_cell().as_bytes();
    let is_plain = |(ends, befores): (&[u32], &[u32])| {
        let line = &rows.bytes[befores[0].wrapping_add(1) as usize..=ends[width - 1] as usize];
        line.last() == Some(&b'\n') && !may_be_no_row(line, format.delimiter, first_name)
    };
    if separators.len() != found.lines * width + 1 || !each_row().all(is_plain) {
        return None;
    }
    rows.reset(width);
    rows.len = found.lines;
    for (column, spans) in rows.columns.iter_mut().enumerate().filter(|&(column, _)| needed[column]) {
        let bounds =
            each_row().map(|(ends, befores)| (befores[column].wrapping_add(1) as usize, ends[column] as usize));
        if found.has_quotes || (found.has_returns && column + 1 == width) {
            spans.extend(bounds.map(|(start, end)| unquote(&mut rows.bytes, start, end, found.has_escapes)));
        } else {
            let bytes = rows.bytes.as_slice();
            spans.resize(found.lines, Span::default());
            for (span, (start, end)) in spans.iter_mut().zip(bounds) {
                *span = Span::trimmed(bytes, start, end);
            }
        }
    }
    Some(())
}

/// Whether a line could be blank, a comment or the header again.
#[inline(always)]
fn may_be_no_row(line: &[u8], delimiter: u8, first_name: &[u8]) -> bool {
    let first = line[0];
    // Setting bit 5 puts a letter in lower case.
    if first.is_ascii_alphanumeric() && first_name.first().is_none_or(|name| name | 32 != first | 32) {
        return false;
    }
    let is_padding = |byte: u8| byte != delimiter && (byte == b'"' || byte <= b' ');
    let cell = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
    let cell = &cell[cell.iter().take_while(|&&byte| is_padding(byte)).count()..];
    let may_be_header = if first_name.is_empty() {
        // With an unnamed index column, a repeated header starts with an empty cell.
        cell.first() == Some(&delimiter)
    } else {
        cell.get(first_name.len()).is_some_and(|&next| next == delimiter || is_padding(next))
            && cell[..first_name.len()].eq_ignore_ascii_case(first_name)
    };
    let is_filled = |byte: &u8| byte.is_ascii_graphic() && *byte != delimiter && *byte != b'"';
    first == b'#' || may_be_header || !line.iter().any(is_filled)
}

#[inline(always)]
fn unquote(bytes: &mut Vec<u8>, start: usize, end: usize, has_escapes: bool) -> Span {
    let end = end - usize::from(end > start && bytes[end - 1] == b'\r');
    if end == start || bytes[start] != b'"' {
        return Span::trimmed(bytes, start, end);
    } else if !has_escapes || !bytes[start + 1..end - 1].contains(&b'"') {
        return Span::trimmed(bytes, start + 1, end - 1);
    }
    let copy = bytes.len();
    let mut at = start + 1;
    while at < end - 1 {
        bytes.push(bytes[at]);
        at += 1 + usize::from(bytes[at] == b'"');
    }
    Span::trimmed(bytes, copy, bytes.len())
}

#[derive(Default)]
struct Found {
    separators: usize,
    lines: usize,
    has_quotes: bool,
    has_escapes: bool,
    has_returns: bool,
}

/// What the last byte of a block was, as bits to carry into the next block.
#[derive(Default)]
struct LastByte {
    is_inside: u64,
    is_separator: u64,
    is_closing: u64,
    is_return: u64,
}

/// A bit for each place where `byte` stands.
#[inline(always)]
fn positions(block: &[u8; 64], byte: u8) -> u64 {
    let quarter = |bytes: &[u8; 16]| u64::from(u8x16::from_array(*bytes).simd_eq(u8x16::splat(byte)).to_bitmask());
    block.as_chunks().0.iter().rev().fold(0, |all, bytes| all << 16 | quarter(bytes))
}

/// Writes the position of each delimiter and line end outside quotes to `out`, after a leading -1.
#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn find_separators(text: &[u8], delimiter: u8, out: &mut Vec<u32>) -> Option<Found> {
    let mut found = Found { separators: 1, ..Found::default() };
    found.has_quotes = memchr::memchr(b'"', text).is_some();
    found.has_returns = memchr::memchr(b'\r', text).is_some();
    out.resize(out.len().max(text.len() + 130), 0);
    out[0] = u32::MAX;
    let (blocks, rest) = text.as_chunks::<64>();
    let mut last = [0; 64];
    last[..rest.len()].copy_from_slice(rest);
    let mut before = LastByte { is_separator: 1, ..LastByte::default() };
    let mut irregular = 0;
    for index in 0..=blocks.len() {
        let block = blocks.get(index).unwrap_or(&last);
        let line_ends = positions(block, b'\n');
        let mut separators = positions(block, delimiter) | line_ends;
        let returns = if found.has_returns { positions(block, b'\r') } else { 0 };
        irregular |= (returns << 1 | before.is_return) & !line_ends;
        before.is_return = returns >> 63;
        if found.has_quotes {
            let quotes = positions(block, b'"');
            let inside = [1, 2, 4, 8, 16, 32].iter().fold(quotes, |parity, shift| parity ^ parity << shift)
                ^ before.is_inside.wrapping_neg();
            separators &= !inside;
            let (opening, closing) = (quotes & inside, quotes & !inside);
            let after_closing = closing << 1 | before.is_closing;
            irregular |= opening & !(separators << 1 | before.is_separator | after_closing);
            irregular |= after_closing & !(separators | returns | opening);
            irregular |= line_ends & inside;
            found.has_escapes |= opening & after_closing != 0;
            before.is_inside = inside >> 63;
            before.is_separator = separators >> 63;
            before.is_closing = closing >> 63;
        }
        found.lines += line_ends.count_ones() as usize;
        let count = separators.count_ones() as usize;
        // Writing eight at a time, whether or not there are that many, spares a branch for each.
        for eight in out[found.separators..][..64].as_chunks_mut::<8>().0 {
            for slot in eight {
                *slot = index as u32 * 64 + separators.trailing_zeros();
                separators &= separators.wrapping_sub(1);
            }
            if separators == 0 {
                break;
            }
        }
        found.separators += count;
    }
    (irregular == 0).then_some(found)
}
