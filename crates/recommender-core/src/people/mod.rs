//! People who are not the [artificial user](crate::user): made by hand, or learned from a log.
//!
//! - [`Page`] and [`Choice`] are one cycle as a person meets it, and [`play`] takes a person through a session.
//! - [`kinds`] are hand-made people, for `simulate` and for testing what follows.
//! - A [`Visit`] is a logged session as its user met it. A [`Fit`] learns from many of them how people choose,
//!   with each person's interests and each session's wish as hidden values, and gives [`People`] to play.
//! - [`HeldOut`] people, fitted to half of the users, are checked against the other half.

mod describe;
mod fit;
mod fitted;
pub mod kinds;
mod model;
mod page;
mod play;
mod terrain;
mod visit;

pub use describe::Description;
pub use fit::{Fit, HeldOut, NextChoice};
pub use fitted::{FittedSession, People, Player};
pub use model::{NAME_GAP, Person, Wishes};
pub use page::{Choice, Page};
pub use play::play;
pub use terrain::Terrain;
pub use visit::{Visit, common_limit};
