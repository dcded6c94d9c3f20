/// Where a cell's text lies in a buffer.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The cell without the spaces around it.
    #[inline(always)]
    pub fn trimmed(bytes: &[u8], start: usize, end: usize) -> Self {
        // An empty cell is judged by its neighbours and then let through, which spares a branch on the length.
        let edge = |at: usize| bytes.get(at).is_some_and(|&byte| is_graphic(byte));
        let is_trimmed = (edge(start) & edge(end.wrapping_sub(1))) | (start == end);
        if is_trimmed { Self { start: start as u32, end: end as u32 } } else { Self::trim(bytes, start, end) }
    }

    #[cold]
    fn trim(bytes: &[u8], start: usize, end: usize) -> Self {
        let text = str::from_utf8(&bytes[start..end]).unwrap_or_default().trim_start_matches(is_padding);
        let start = end - text.len();
        Self { start: start as u32, end: (start + text.trim_end_matches(is_padding).len()) as u32 }
    }

    /// Appends a text to `bytes`, and gives its trimmed place there.
    #[inline(always)]
    pub fn of_appended(bytes: &mut Vec<u8>, text: &[u8]) -> Self {
        // Trimming the copy instead would wait for it to be written.
        let span = Self::trimmed(text, 0, text.len()).moved(bytes.len());
        bytes.extend_from_slice(text);
        span
    }

    #[inline(always)]
    pub fn moved(self, by: usize) -> Self {
        Self { start: self.start + by as u32, end: self.end + by as u32 }
    }

    #[inline(always)]
    pub fn of(self, bytes: &[u8]) -> &[u8] {
        &bytes[self.start as usize..self.end as usize]
    }
}

#[inline(always)]
fn is_graphic(byte: u8) -> bool {
    byte as i8 > b' ' as i8
}

/// `cat` leaves byte-order marks in the middle of a file.
pub(crate) fn is_padding(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}
