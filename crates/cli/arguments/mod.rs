//! Options that several commands share. Each serialises to the setting of its name.

mod catalogue;
mod output;
mod reading;
mod strategies;

use critlab_study::{Request, Result, Study};

pub use catalogue::Catalogue;
pub use output::Output;
pub use reading::{Files, Logs, Reading};
pub use strategies::Strategies;

use crate::console;

pub fn finite(text: &str) -> std::result::Result<f64, &'static str> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite()).ok_or("not a number")
}

/// Settings that were found, not named, are mentioned, since they change the results.
pub fn open(request: Request) -> Result<Study> {
    let is_named = request.config.is_some();
    let study = Study::open(request)?;
    study
        .config
        .iter()
        .filter(|_| !is_named)
        .for_each(|path| console::say(&format!("Using the settings in {}", path.display())));
    Ok(study)
}
