use clap::Args;
use serde::Serialize;

use super::finite;

#[derive(Args, Serialize)]
#[command(next_help_heading = "Strategies (a list of values is swept)")]
pub struct Strategies {
    #[arg(long, value_name = "NAME,...", value_delimiter = ',', help = strategy_help())]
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
    /// Past sessions for the strategies that learn from them
    #[arg(long, value_name = "LOG")]
    history: Vec<String>,
    /// For all that is random [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

fn strategy_help() -> String {
    let built_in = critlab_study::built_in_strategies().join(", ");
    format!("{built_in}, RANKING+SELECTOR, or a name from critlab.toml, which may be a recommender of your own")
}
