//! Changes to JSON text, in place, where it has what real writers leave and the parser refuses.

use memchr::memchr;

/// No line of JSON can start so, since a text in it cannot span lines.
#[inline]
pub(super) fn is_comment(line: &[u8]) -> bool {
    matches!(line, [b'#', ..] | [b'/', b'/', ..] | [b'`', b'`', b'`', ..])
}

pub(super) fn blank_comments(text: &mut [u8]) {
    let mut start = 0;
    while start < text.len() {
        let end = memchr(b'\n', &text[start..]).map_or(text.len(), |length| start + length);
        if is_comment(text[start..end].trim_ascii_start()) {
            text[start..end].fill(b' ');
        }
        start = end + 1;
    }
}

/// JavaScript cuts an emoji in half when it shortens a text, and writes the half as an escape such as `\ud83d`.
/// Each such half becomes the replacement character.
pub(super) fn replace_half_characters(text: &mut [u8]) {
    let code_unit = |bytes: &[u8]| {
        let digits = bytes.strip_prefix(b"\\u")?.get(..4).filter(|digits| matches!(digits[0], b'd' | b'D'))?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    let mut at = 0;
    while let Some(distance) = text.get(at..).and_then(|rest| memchr(b'\\', rest)) {
        at += distance;
        match code_unit(&text[at..]) {
            Some(0xd800..0xdc00) if matches!(code_unit(&text[at + 6..]), Some(0xdc00..)) => at += 12,
            Some(0xd800..) => text[at..at + 6].copy_from_slice(b"\\ufffd"),
            _ => at += 2,
        }
    }
}
