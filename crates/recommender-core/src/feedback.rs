//! What a user can do in a cycle. Simulation, replay and the web trial all speak in these terms.

use crate::{Case, Catalogue, Constraint, Critique};

/// A user's answer to the case shown. `C` is how a critique is held: as unit critiques, as a log
/// [wrote it](crate::WrittenCritique), or as the [constraints](Constraint) that a policy sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feedback<C = Critique> {
    Critique(C),
    /// A critique that is not written down, or that the catalogue cannot take.
    UnknownCritique,
    /// Feedback such as browsing, which asks for another case and says nothing of what it should be like.
    Other,
    Accept,
    /// The user gave up, or the log stops.
    Abandon,
}

/// A critique in any form.
pub trait Stated {
    /// Its parts, with the values of `current` where it has none of its own.
    fn constraints(&self, catalogue: &Catalogue, current: Case) -> impl Iterator<Item = Constraint>;

    fn is_compound(&self) -> bool;
}

impl Stated for Critique {
    fn constraints(&self, catalogue: &Catalogue, current: Case) -> impl Iterator<Item = Constraint> {
        self.units().iter().map(move |&unit| catalogue.constraint(unit, current))
    }

    fn is_compound(&self) -> bool {
        Critique::is_compound(self)
    }
}

impl<C> Feedback<C> {
    /// Whether it ends the session.
    pub fn is_ending(&self) -> bool {
        matches!(self, Self::Accept | Self::Abandon)
    }

    /// The same feedback with its critique in another form.
    pub fn map<D>(self, convert: impl FnOnce(C) -> D) -> Feedback<D> {
        match self {
            Self::Critique(critique) => Feedback::Critique(convert(critique)),
            Self::UnknownCritique => Feedback::UnknownCritique,
            Self::Other => Feedback::Other,
            Self::Accept => Feedback::Accept,
            Self::Abandon => Feedback::Abandon,
        }
    }
}

impl<C: Stated> Feedback<C> {
    /// The word that a log has for it.
    pub fn action(&self) -> &'static str {
        match self {
            Self::Critique(critique) if critique.is_compound() => "compound",
            Self::Critique(_) => "unit",
            Self::UnknownCritique | Self::Other => "other",
            Self::Accept => "accept",
            Self::Abandon => "abandon",
        }
    }
}
