//! The encoding of text that has no byte-order mark.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

pub(crate) fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    // The detector is slow, and learns only from lines that are not ASCII.
    let telling = bytes.split_inclusive(|&byte| byte == b'\n').filter(|line| !line.is_ascii());
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    for line in telling.take(200) {
        detector.feed(line, false);
    }
    // A British domain makes Windows-1252 the guess, unless the text is plainly of another script.
    detector.guess(is_thin_evidence(bytes).then_some(b"uk"), Utf8Detection::Allow)
}

/// With no hint, the detector takes a lone symbol for a letter of another language: `£5` for `Ł5`.
fn is_thin_evidence(bytes: &[u8]) -> bool {
    let is_letter = |byte: u8| byte.is_ascii_alphabetic() || !byte.is_ascii();
    let has_pounds = bytes.windows(3).any(|near| near[1] == 0xa3 && !is_letter(near[0]) && !is_letter(near[2]));
    let mut in_words = bytes.windows(2).filter(|pair| is_letter(pair[0]) && !pair[1].is_ascii()).map(|pair| pair[1]);
    let first_letter = in_words.next();
    has_pounds || in_words.all(|letter| Some(letter) == first_letter)
}
