use clap::Args;
use serde::Serialize;

use super::finite;

#[derive(Args, Serialize)]
#[command(next_help_heading = "Strategies (a list of values is swept)")]
pub struct Strategies {
    /// unit, standard, standard-diversity, incremental, incremental-diversity, feature-overlap, case-overlap, informed, experience, high-support, random, RANKING+SELECTOR, or a name from critlab.toml
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    strategy: Vec<String>,
    /// Compound critiques on offer [default: 3]
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    k: Vec<usize>,
    /// The share of remaining cases that an offer must cover [default: 0.25]
    #[arg(long, value_name = "SHARE,...", value_delimiter = ',', value_parser = finite)]
    min_support: Vec<f64>,
    /// The most parts in an offer [default: 3]
    #[arg(long, value_name = "N,...", value_delimiter = ',')]
    max_size: Vec<usize>,
    /// The weight of low support against diversity, in the overlap selectors [default: 0.5]
    #[arg(long, value_name = "WEIGHT,...", value_delimiter = ',', value_parser = finite)]
    alpha: Vec<f64>,
    /// Past sessions for the experience ranking to learn from
    #[arg(long, value_name = "LOG")]
    history: Vec<String>,
    /// For all that is random [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}
