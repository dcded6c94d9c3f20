//! The bundled sample: a simulated trial over a generated catalogue.

use critlab_study::{Input, Request, Source};

pub fn use_catalogue(request: &mut Request) {
    let catalogue = Source::bytes("cameras.csv (bundled)", &include_bytes!("../../notebooks-data/cameras.csv")[..]);
    request.catalogue = Some(Input::Source(catalogue));
    request.default_config = Some(include_str!("../../notebooks-data/critlab.toml"));
}

pub fn trial() -> Input {
    Input::Source(Source::bytes(
        "simulated-trial.csv (bundled)",
        &include_bytes!("../../notebooks-data/simulated-trial.csv")[..],
    ))
}
