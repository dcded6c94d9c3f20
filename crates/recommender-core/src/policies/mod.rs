//! The built-in strategies. Each policy keeps its own state in its own file.

pub(crate) mod adaptive;
mod case_overlap;
mod diversity;
mod experience;
mod feature_overlap;
mod incremental;
mod informed;
pub(crate) mod no_offers;
mod random;
pub(crate) mod similarity;
pub(crate) mod support;
mod trade_off;
mod utility;

use crate::policy::Method;

/// Each strategy's name, ranking and selector. A line here is all that the commands, the settings and the
/// contract tests need, and it lets the ranking and the selector pair with any other.
pub(crate) const BUILT_IN: &[(&str, &Method, &Method)] = &[
    ("unit", &similarity::SIMILARITY, &no_offers::NONE),
    ("standard", &similarity::SIMILARITY, &support::LOW_SUPPORT),
    ("standard-diversity", &similarity::SIMILARITY, &diversity::DIVERSITY),
    ("incremental", &incremental::INCREMENTAL, &support::LOW_SUPPORT),
    ("incremental-diversity", &incremental::INCREMENTAL, &diversity::DIVERSITY),
    ("feature-overlap", &similarity::SIMILARITY, &feature_overlap::FEATURE_OVERLAP),
    ("case-overlap", &similarity::SIMILARITY, &case_overlap::CASE_OVERLAP),
    ("informed", &informed::INFORMED, &informed::INFORMED),
    ("adaptive", &adaptive::ADAPTIVE, &adaptive::ADAPTIVE),
    ("experience", &experience::EXPERIENCE, &support::LOW_SUPPORT),
    ("high-support", &similarity::SIMILARITY, &support::HIGH_SUPPORT),
    ("random", &similarity::SIMILARITY, &random::RANDOM),
    ("utility", &utility::UTILITY, &utility::UTILITY),
    ("trade-off", &utility::UTILITY, &trade_off::TRADE_OFF),
];
