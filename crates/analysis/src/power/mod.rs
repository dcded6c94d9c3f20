//! The users that a next trial needs, from how a measure varies between and within this one's users.

mod chance;
mod plan;
mod variation;

pub use chance::Design;
pub(crate) use plan::calculate;
pub use plan::{EffectSize, Plan, Power, PowerOptions, PowerPoint};
pub use variation::Variation;
