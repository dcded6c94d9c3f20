use clap::Args;
use serde::Serialize;

#[derive(Args, Serialize)]
#[command(next_help_heading = "Catalogue")]
pub struct Catalogue {
    /// One row for each case
    #[arg(long, alias = "catalog", value_name = "FILE")]
    pub catalogue: Option<String>,
    /// Its column of ids
    #[arg(long, value_name = "COLUMN")]
    id: Option<String>,
    /// What to do with a cell that is no value of its feature, such as a word among numbers [default: refuse]
    #[arg(long, value_name = "WHAT", value_parser = ["refuse", "missing"])]
    bad_cells: Option<String>,
}
