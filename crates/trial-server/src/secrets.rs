//! The random codes that the trial hands out.

use crate::Result;

const TOKEN_BYTES: usize = 16;
/// Crockford's base 32, which leaves out the letters that people misread.
const RESUME_ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
/// These hold 60 bits, so wrong guesses need no limit.
const RESUME_LETTERS: usize = 12;

fn random_bytes(count: usize) -> Result<Vec<u8>> {
    let mut bytes = vec![0; count];
    getrandom::fill(&mut bytes).map_err(|error| std::io::Error::other(error.to_string()))?;
    Ok(bytes)
}

pub(crate) fn random_hex(bytes: usize) -> Result<String> {
    Ok(random_bytes(bytes)?.iter().map(|byte| format!("{byte:02x}")).collect())
}

/// What a browser shows to prove whose it is.
pub(crate) fn new_token() -> Result<String> {
    random_hex(TOKEN_BYTES)
}

pub(crate) fn is_token(text: &str) -> bool {
    text.len() == 2 * TOKEN_BYTES && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

pub(crate) fn new_completion_code() -> Result<String> {
    Ok(random_hex(4)?.to_uppercase())
}

pub(crate) fn new_resume_code() -> Result<String> {
    let letter = |byte: &u8| char::from(RESUME_ALPHABET[usize::from(*byte) % RESUME_ALPHABET.len()]);
    Ok(tidy_resume_code(&random_bytes(RESUME_LETTERS)?.iter().map(letter).collect::<String>()))
}

/// A resume code as it is stored and shown, `7KQ2-M9XD-4B0T`, however it was typed.
pub(crate) fn tidy_resume_code(typed: &str) -> String {
    let meant = typed.to_uppercase().replace('O', "0").replace(['I', 'L'], "1");
    let letters: Vec<char> = meant.chars().filter(char::is_ascii_alphanumeric).collect();
    letters.chunks(4).map(String::from_iter).collect::<Vec<_>>().join("-")
}
