//! What an action word seems to mean, by its spelling alone.

use super::names::{is_among, words_in};

/// Of the ways to accept, only the strongest in a log ends its sessions: a basket does not if there are purchases.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Strength {
    Choice,
    Basket,
    Checkout,
    Acceptance,
    Purchase,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Sense {
    Accept(Strength),
    Abandon,
    Compound,
    Unit,
    /// A critique of either kind.
    Critique,
    /// The system shows something.
    Display,
    /// Something is looked at, which may be the user's doing.
    View,
    /// The logger's own events.
    Noise,
}

/// The first that has one of a word's parts decides.
const SENSES: [(Sense, &str); 12] = [
    (Sense::Compound, "compound multi dynamic"),
    (Sense::Unit, "unit single tweak cheaper"),
    (Sense::Critique, "critique critiques critiqued critiquing cri crit kritik critica"),
    (Sense::Display, "shown impression impressions display displayed render rendered presented"),
    (Sense::Noise, "hover mouseover mousemove mouse scroll heartbeat ping resize blur focus start started init login"),
    (Sense::View, "view viewed show pageview load loaded"),
    (
        Sense::Accept(Strength::Purchase),
        "buy bought purchase purchased transaction booked booking ordered kauf kaufen compra achat",
    ),
    (Sense::Accept(Strength::Acceptance), "accept accepted accepts acceptance acc acept"),
    (Sense::Accept(Strength::Checkout), "checkout clickout"),
    (Sense::Accept(Strength::Basket), "basket cart addtocart warenkorb"),
    (Sense::Abandon, "abandon abandoned quit exit leave left timeout giveup gaveup abort aborted dropout abbruch"),
    (
        Sense::Accept(Strength::Choice),
        "select selected choose chose chosen choice confirm order book success finish finished done",
    ),
];
const NEGATIONS: &str = "not no non un undo remove removed cancel cancelled failed fail reject";

pub(super) fn sense_of(word: &str) -> Option<Sense> {
    let mut parts = words_in(word);
    parts.push(parts.concat());
    let has_any = |list: &str| parts.iter().any(|part| is_among(list, part));
    let &(sense, _) = SENSES.iter().find(|(_, list)| has_any(list))?;
    (!(matches!(sense, Sense::Accept(_)) && has_any(NEGATIONS))).then_some(sense)
}
