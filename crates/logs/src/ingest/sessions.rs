//! Sorts held rows into sessions.

use super::Role;
use super::rows::Rows;

/// Calls `visit` with the rows of each session, in the order of the input. A row with no session id
/// is visited alone.
pub(super) fn each_session<'a, E>(
    rows: &mut Rows<'a>,
    mut visit: impl FnMut(&mut Rows<'a>, u32, &mut Vec<u32>) -> Result<(), E>,
) -> Result<(), E> {
    let (count, ids) = (rows.held.len() as u32, rows.held.texts[Role::Session as usize].count());
    // Rows with one id are chained, each to the next.
    let (mut first, mut next) = (vec![u32::MAX; ids], vec![u32::MAX; count as usize]);
    for row in (0..count).rev().filter(|&row| rows.code(Role::Session, row) != 0) {
        next[row as usize] = std::mem::replace(&mut first[rows.code(Role::Session, row) as usize], row);
    }
    let (mut owned, mut session) = (Vec::new(), Vec::new());
    for row in 0..count {
        let id = rows.code(Role::Session, row) as usize;
        if id == 0 && (rows.flaw(row).is_some() || !rows.held.is_blank(row as usize)) {
            visit(rows, rows.code(Role::User, row), &mut vec![row])?;
        } else if first[id] == row {
            let chain =
                std::iter::successors(Some(row), |&row| Some(next[row as usize]).filter(|&next| next != u32::MAX));
            owned.clear();
            owned.extend(chain.map(|row| (rows.code(Role::User, row), row)));
            if owned.iter().any(|own| own.0 != owned[0].0) {
                settle_users(rows, &mut owned);
            }
            for own in owned.chunk_by(|a, b| a.0 == b.0) {
                session.clear();
                session.extend(own.iter().map(|own| own.1));
                visit(rows, own[0].0, &mut session)?;
            }
        }
    }
    Ok(())
}

/// Sorts the `(user, row)` pairs of one session id by user. A row cut short goes to the one user whose
/// name starts as its own does, and rows with no user go to the only user, unless they start a session too.
fn settle_users(rows: &Rows, owned: &mut [(u32, u32)]) {
    let name = |user: u32| rows.held.texts[Role::User as usize].get(user);
    let mut users: Vec<u32> =
        owned.iter().filter(|own| own.0 != 0 && rows.flaw(own.1).is_none()).map(|own| own.0).collect();
    users.sort_unstable();
    users.dedup();
    let start =
        |named: bool| owned.iter().filter(|own| (own.0 != 0) == named).filter_map(|own| rows.cycle(own.1)).min();
    let only_user =
        users.first().copied().filter(|_| users.len() == 1 && (start(true).is_none() || start(true) != start(false)));
    for (user, row) in owned.iter_mut() {
        if rows.flaw(*row).is_some() && users.binary_search(user).is_err() {
            let mut longer = users.iter().filter(|&&whole| name(whole).starts_with(name(*user)));
            *user = longer.next().filter(|_| longer.next().is_none()).copied().unwrap_or(*user);
        } else if *user == 0 {
            *user = only_user.unwrap_or(0);
        }
    }
    owned.sort_by_key(|&(user, row)| (name(user), row));
}
