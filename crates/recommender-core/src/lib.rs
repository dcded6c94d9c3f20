//! A critiquing recommender ("like this camera, but cheaper and lighter"), with no files and no I/O.
//!
//! - [`Catalogue`] and [`Feature`] hold the cases, as rank columns and bit planes.
//! - [`Strategy`] names a [`Ranking`] (which case comes next) and a [`Selector`] (which compound
//!   critiques are offered). [`Recommender`] joins one to a catalogue.
//! - [`Session`] is one conversation. The simulator, the replayer and the web trial all drive it with [`Feedback`].
//! - [`Policy`] is what a session asks for cases and offers. The built-in ones are in `src/policies/`, and an
//!   [`OutsideRecommender`] supplies any other.
//! - [`user`] plays sessions, [`task`] sets their starts and targets, and [`replay`] follows logged ones.
//! - [`syntax`] reads and writes critiques as text.
//!
//! ```
//! use critlab_recommender_core::{Catalogue, Feature, Recommender, Strategy};
//!
//! let catalogue = Catalogue::new(
//!     ["a", "b", "c", "d"].map(String::from).into(),
//!     vec![
//!         Feature::numeric("price", [400.0, 350.0, 200.0, 900.0].map(Some)),
//!         Feature::numeric("weight", [300.0, 280.0, 150.0, 500.0].map(Some)),
//!     ],
//! )?;
//! let recommender = Recommender::new(&catalogue, Strategy::built_in("incremental").unwrap())?;
//! let mut session = recommender.session(0);
//!
//! let offer = session.offers()[0];
//! assert_eq!(catalogue.critique_text(offer.critique), "price> & weight>");
//!
//! let cheaper_and_lighter = session.offers()[1].critique;
//! session.critique(cheaper_and_lighter);
//! let next = session.best().unwrap();
//! assert_eq!(catalogue.id(next), "b");
//!
//! // A score, feature by feature.
//! let why = session.explain(next);
//! assert_eq!(why.compatibility, Some(1.0));
//! assert!((why.features[0].similarity - (1.0 - 50.0 / 700.0)).abs() < 1e-12);
//! session.show(next);
//! # Ok::<(), critlab_recommender_core::Error>(())
//! ```

/// Compiles a kernel once for each instruction set and picks among them at run time.
macro_rules! vectorised {
    ($kernel:item) => {
        #[multiversion::multiversion(targets(
            "x86_64+avx512f+avx512bw+avx512dq+avx512vl+avx512vpopcntdq+bmi1+bmi2+popcnt",
            "x86_64+avx2+bmi1+bmi2+popcnt",
        ))]
        $kernel
    };
}

mod belief;
mod cases;
mod catalogue;
mod critique;
mod draws;
mod error;
mod explain;
mod feature;
mod feedback;
mod history;
mod methods;
mod mining;
mod model;
mod outside;
pub mod people;
mod picking;
mod planes;
mod play;
mod policies;
mod policy;
mod preferences;
pub mod random;
mod recommender;
pub mod replay;
mod resemblance;
mod session;
mod sets;
mod similarity;
mod snapshot;
mod space;
mod state;
mod strategy;
pub mod syntax;
pub mod task;
pub mod user;
mod wording;
mod written;

pub use catalogue::{Case, Catalogue, MAX_CASES, MAX_FEATURES};
pub use critique::{Constraint, Critique, Operator, Unit};
pub use error::{Cause, Error, Failure, cause};
pub use explain::{Explanation, FeatureScore};
pub use feature::{Better, Feature, Kind};
pub use feedback::{Feedback, Stated};
pub use history::History;
pub use methods::{Ranking, Selector};
pub use mining::{CANDIDATE_BUDGET, Offer};
pub use outside::{Departures, Outside, OutsideRecommender, PastCycle};
pub use policies::adaptive::Habits;
pub use policy::{Policy, Setup};
pub use recommender::Recommender;
pub use session::Session;
pub use snapshot::{Candidate, Snapshot};
pub use state::State;
pub use strategy::Strategy;
pub use written::WrittenCritique;

/// Scores this close to the best are equal, and the earliest wins.
pub(crate) const TIE: f64 = 1e-9;
