//! The engine against the papers' example, against a plain reading of its rules, and against known users.

mod brute_force;
mod catalogues;
mod contract;
mod figure_2;
mod fitting;
mod syntax;
mod utility;

fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(2005);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}
