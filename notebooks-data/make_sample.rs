//! Remakes the bundled sample: `cargo run --release --example make_sample`.
//!
//! The makes are fictional and the users artificial. The trial has the shape of the user study in
//! McCarthy, Reilly, McGinty and Smyth (2005); nothing in it is tuned to that study's results.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;

use critlab_experiments::{Played, played_frame};
use critlab_logs::Action;
use critlab_recommender_core::random::{self, Stream};
use critlab_recommender_core::task::Task;
use critlab_recommender_core::user::ArtificialUser;
use critlab_recommender_core::{Catalogue, Recommender, Strategy};
use critlab_tables::catalogue::read_catalogue;
use critlab_tables::time::{DAY, iso};
use critlab_tables::{OutputFormat, Source, Watch};
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_distr::StandardNormal;

const SEED: u64 = 2005;
const CAMERAS: usize = 210;
const USERS: usize = 76;
const PAIRS: u64 = 25;
const SESSIONS: usize = 1092;
const STRATEGIES: [&str; 4] = ["standard", "standard-diversity", "incremental", "incremental-diversity"];
/// 2 March 2026, at 09:00 UTC.
const OPENING: i64 = 1_772_442_000_000;

const MAKES: [&str; 7] = ["Arvane", "Belloq", "Corvex", "Dunmoor", "Eskara", "Fenwyck", "Halvora"];
/// Each format's name, letter, and typical resolution, zoom, weight, battery life and price.
const FORMATS: [(&str, char, [f64; 5]); 5] = [
    ("Pocket", 'P', [14.0, 4.0, 140.0, 230.0, 190.0]),
    ("Compact", 'C', [17.0, 8.0, 250.0, 310.0, 340.0]),
    ("Bridge", 'B', [18.0, 28.0, 580.0, 380.0, 480.0]),
    ("Mirrorless", 'M', [25.0, 3.0, 470.0, 420.0, 890.0]),
    ("SLR", 'S', [26.0, 4.0, 780.0, 820.0, 980.0]),
];

fn normal(stream: &mut Stream) -> f64 {
    stream.sample(StandardNormal)
}

fn cameras(stream: &mut Stream) -> Result<String, std::fmt::Error> {
    let mut csv = String::from("id,name,make,format,resolution,zoom,screen,weight,battery,storage,price\n");
    for number in 1..=CAMERAS {
        let (make, (format, letter, typical)) =
            (MAKES[stream.random_range(0..MAKES.len())], FORMATS[stream.random_range(0..FORMATS.len())]);
        // A better camera is better in most things, and costs more.
        let grade = normal(stream);
        let mut draw = |typical: f64, by_grade: f64, by_chance: f64, step: f64| {
            ((typical * (by_grade * grade + by_chance * normal(stream)).exp() / step).round() * step).max(step)
        };
        let (resolution, zoom, screen) =
            (draw(typical[0], 0.15, 0.12, 1.0), draw(typical[1], 0.12, 0.3, 1.0), draw(2.9, 0.04, 0.06, 0.1));
        let (weight, battery) = (draw(typical[2], 0.06, 0.15, 5.0), draw(typical[3], 0.08, 0.18, 10.0));
        let (storage, price) = (draw(5.0, 0.12, 0.16, 1.0).exp2(), draw(typical[4], 0.32, 0.14, 10.0) - 1.0);
        writeln!(
            csv,
            "c{number:03},{make} {letter}{},{make},{format},{resolution},{zoom},{screen:.1},{weight},{battery},{storage},{price}",
            100 + 4 * number
        )?;
    }
    Ok(csv)
}

/// Users differ in care, in patience, in the features that they mind, and in their taste for compound
/// critiques, which all favour early.
fn user(features: usize, stream: &mut Stream) -> ArtificialUser {
    let chance = |logit: f64| 1.0 / (1.0 + (-logit).exp());
    let taste = 0.6 * normal(stream);
    ArtificialUser {
        slip: chance(-2.5 + 0.7 * normal(stream)),
        readiness: (0..12).map(|cycle| chance(1.4 + taste - 0.25 * f64::from(cycle))).collect(),
        largest_first: stream.random_range(0.0..0.5),
        feature_weights: (0..features).map(|_| (0.5 * normal(stream)).exp()).collect(),
        giving_up: vec![0.0, 0.0, 0.0, chance(-4.6 + 0.6 * normal(stream))],
        ..ArtificialUser::default()
    }
}

fn trial(catalogue: &Catalogue, stream: &mut Stream) -> Result<critlab_tables::Frame, Box<dyn Error>> {
    let strategies = STRATEGIES.into_iter().filter_map(Strategy::built_in);
    let recommenders =
        strategies.map(|strategy| Recommender::new(catalogue, strategy)).collect::<Result<Vec<_>, _>>()?;
    let mut counts = [4; USERS];
    let keenness: Vec<f64> = (0..USERS).map(|_| (0.45 * normal(stream)).exp()).collect();
    while counts.iter().sum::<usize>() < SESSIONS {
        let who = stream.random_range(0..USERS);
        counts[who] += usize::from(counts[who] < PAIRS as usize && stream.random_range(0.0..3.0) < keenness[who]);
    }
    let (mut sessions, mut times, mut ratings) = (Vec::new(), Vec::new(), Vec::new());
    for (who, count) in counts.into_iter().enumerate() {
        let (user, recommender) = (user(catalogue.features().len(), stream), &recommenders[who % STRATEGIES.len()]);
        let (seconds, mood) = (9.0 * (0.3 * normal(stream)).exp(), 0.5 * normal(stream));
        let mut clock = OPENING + stream.random_range(0..10) * DAY + stream.random_range(0..8 * 3600) * 1000;
        let mut pairs: Vec<u64> = (0..PAIRS).collect();
        pairs.shuffle(stream);
        for task in pairs[..count].iter().map(|&pair| Task::random(catalogue, SEED, pair)) {
            let mut played = Played::new(
                format!("s{:04}", sessions.len() + 1),
                format!("u{:02}", who + 1),
                &recommender.strategy().name,
                Some(task.target),
            );
            let is_accepted = user.play(&mut recommender.session(task.start), task, stream, |turn| played.record(turn));
            let ease = 5.8 + mood - 0.9 * (played.actions().len() as f64).ln() - f64::from(!is_accepted)
                + 0.6 * normal(stream);
            for action in played.actions() {
                times.push(iso(clock).unwrap_or_default());
                ratings.push(if action.is_ending() { ease.round().clamp(1.0, 5.0).to_string() } else { String::new() });
                let reading = if action == Action::Compound { 1.3 } else { 1.0 };
                clock += (seconds * reading * (0.4 * normal(stream)).exp()).ceil() as i64 * 1000;
            }
            clock += 20_000;
            sessions.push(played);
        }
    }
    let mut frame = played_frame(&sessions, catalogue);
    frame.text("time", times.into_iter());
    frame.text("ease", ratings.into_iter());
    Ok(frame)
}

fn main() -> Result<(), Box<dyn Error>> {
    let (folder, mut stream) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("notebooks-data"), random::stream([SEED]));
    let cameras = cameras(&mut stream)?;
    std::fs::write(folder.join("cameras.csv"), &cameras)?;
    let (catalogue, _) =
        read_catalogue(&Source::bytes("cameras.csv", cameras), &Default::default(), &Watch::default())?;
    let mut file = std::fs::File::create(folder.join("simulated-trial.csv"))?;
    Ok(trial(&catalogue, &mut stream)?.write(OutputFormat::CSV, &mut file)?)
}
