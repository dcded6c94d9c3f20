//! A critiquing recommender ("like this camera, but cheaper and lighter"), with no files and no I/O.
//!
//! - [`Catalogue`] and [`Feature`] hold the cases, as rank columns and bit planes.
//! - [`Strategy`] names a [`Ranking`] (which case comes next) and a [`Selector`] (which compound
//!   critiques are offered). [`Recommender`] joins one to a catalogue.
//! - [`Session`] is one conversation. The simulator, the replayer and the web trial all drive it.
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
mod error;
mod explain;
mod feature;
mod history;
mod informed;
mod mining;
mod model;
mod planes;
pub mod random;
mod ranking;
pub mod replay;
mod selector;
mod session;
mod similarity;
mod state;
mod strategy;
pub mod syntax;
pub mod task;
pub mod user;

pub use catalogue::{Case, Catalogue, MAX_CASES, MAX_FEATURES};
pub use critique::{Constraint, Critique, Operator, Unit};
pub use error::Error;
pub use explain::{Explanation, FeatureScore};
pub use feature::{Feature, Kind};
pub use history::History;
pub use mining::{CANDIDATE_BUDGET, Offer};
pub use ranking::Ranking;
pub use selector::Selector;
pub use session::{Recommender, Session};
pub use strategy::Strategy;

/// Scores this close to the best are equal, and the earliest wins.
pub(crate) const TIE: f64 = 1e-9;
