//! Keeps a user's id out of the other texts that a report shows.

use std::borrow::Cow;

/// Ids of sessions and names of files are often built from the user's. A short id could be there by chance.
pub fn masked<'t>(text: &'t str, user: &str, mask: impl FnOnce() -> String) -> Cow<'t, str> {
    let is_telling = user.len() >= if user.bytes().all(|byte| byte.is_ascii_digit()) { 5 } else { 3 };
    if is_telling && text.contains(user) { text.replace(user, &mask()).into() } else { text.into() }
}
