//! A limit on how fast participants are created. It is on everyone together, so that no address is ever looked at.

use std::sync::{Mutex, PoisonError};
use std::time::Instant;

const AT_ONCE: f64 = 1000.0;
const EACH_SECOND: f64 = 2.0;

struct Places {
    left: f64,
    counted: Instant,
}

pub(crate) struct Turnstile(Mutex<Places>);

impl Turnstile {
    pub fn new() -> Self {
        Self(Mutex::new(Places { left: AT_ONCE, counted: Instant::now() }))
    }

    pub fn admit(&self, now: Instant) -> bool {
        let mut places = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let regained = now.duration_since(places.counted).as_secs_f64() * EACH_SECOND;
        places.left = (places.left + regained).min(AT_ONCE);
        places.counted = places.counted.max(now);
        if places.left < 1.0 {
            return false;
        }
        places.left -= 1.0;
        true
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_thousand_come_in_at_once_and_then_two_a_second() {
        let turnstile = Turnstile::new();
        let start = Instant::now();
        let admitted_after =
            |seconds| (0..2000).filter(|_| turnstile.admit(start + Duration::from_secs(seconds))).count();
        assert_eq!([0, 0, 5, 86_400].map(admitted_after), [1000, 0, 10, 1000]);
    }
}
