//! The calibration study: `cargo bench --bench calibration -- [TRIALS] [PART...]`. It prints the tables of
//! docs/statistics.md.

mod cases;
mod leaving;
mod model;
mod plans;
mod rates;
mod study;

use critlab_analysis::power::Design as Planned;

use cases::Case;
use model::{Design, Model};
use rates::{Rate, Rates, rates};
use study::Study;

const TRIALS: u64 = 2000;

/// Prints a table, from this many trials for each setting.
type Part = fn(u64);

const PARTS: &[(&str, Part)] = &[
    ("designs", designs),
    ("studies", studies),
    ("verdicts", verdicts),
    ("plans", plans),
    ("leaving", |trials| leaving::print_table(trials / 4)),
];

fn header(titles: &str) {
    println!("\n| {titles} |\n|:--|{}", "--:|".repeat(titles.matches('|').count()));
}

fn percent(share: f64) -> String {
    format!("{:.1}", 100.0 * share)
}

/// For each check, its lowest and highest rate over the models.
fn print_ranges(title: &str, results: &[Rates], checks: fn(&Rates) -> &Vec<Rate>) {
    header(&format!("{title} | lowest | highest"));
    for (position, Rate { name, .. }) in checks(&results[0]).iter().enumerate() {
        let shares = || results.iter().map(|rates| checks(rates)[position].share);
        println!("| {name} | {} | {} |", percent(shares().fold(1.0, f64::min)), percent(shares().fold(0.0, f64::max)));
    }
}

fn designs(trials: u64) {
    let mut results = Vec::new();
    for design in [Design::Between, Design::Within, Design::Mixed] {
        for users in [6, 10, 19, 40] {
            results.push(rates(Model::null(design, users, 0.5), trials));
        }
    }
    print_ranges("false alarms", &results, |rates| &rates.rejections);
    print_ranges("false alarms of the usual tests", &results, |rates| &rates.usual_rejections);
    print_ranges("coverage", &results, |rates| &rates.coverage);
}

fn studies(trials: u64) {
    header("case | false alarms, 16 users | 40 users | coverage, 16 users | 40 users | power, 40 users");
    for case in cases::cases() {
        let [small, large] = [16, 40].map(|users| Case { study: Study { users, ..case.study }, ..case }.rates(trials));
        let false_alarms = [&small, &large].map(|rates| percent(rates.false_alarms));
        let coverage = [&small, &large].map(|rates| rates.coverage.map_or("no interval".into(), percent));
        let power = percent(large.detections);
        println!("| {} | {} | {} | {power} |", case.name, false_alarms.join(" | "), coverage.join(" | "));
    }
}

fn verdicts(trials: u64) {
    header("verdict | percent of trials");
    for users in [12, 40] {
        println!(
            "| A real win with equal completion is called mixed, {users} users | {} |",
            percent(cases::vetoes(users, trials))
        );
    }
    for strategies in [3, 9] {
        let rate = percent(cases::false_winners(strategies, trials));
        println!("| One of {strategies} equal strategies is called clearly the best | {rate} |");
    }
    let [without, with] = cases::gain_from_covariate(60, trials).map(percent);
    println!("| Power with 60 users, without a covariate | {without} |\n| The same with it | {with} |");
}

fn plans(trials: u64) {
    header("measure | effect | users in the pilot | between: users planned | power | within: users planned | power");
    let row = |measure: &str, effect: f64, pilot: usize, deliver: &dyn Fn(Planned) -> plans::Delivered| {
        let cells = [Planned::BetweenUsers, Planned::WithinUsers].map(deliver);
        let cells = cells.map(|delivered| format!("{} | {}", delivered.users_per_strategy, percent(delivered.power)));
        println!("| {measure} | {effect} | {pilot} | {} |", cells.join(" | "));
    };
    // Planned trials are large, and so are run half as often.
    let trials = trials / 2;
    for (pilot, effect) in [(38, 0.15), (38, 0.3), (12, 0.2)] {
        row("length", effect, pilot, &|design| plans::for_length(pilot, design, effect, trials));
    }
    for (measure, pilot, effect) in [("ease", 24, 0.6), ("ease", 12, 0.6), ("completion", 24, 0.15), ("time", 24, 0.3)]
    {
        row(measure, effect, pilot, &|design| plans::for_measure(measure, pilot, design, effect, trials));
    }
}

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let trials = arguments.iter().find_map(|argument| argument.parse().ok()).unwrap_or(TRIALS);
    let is_named = |name: &str| arguments.iter().any(|argument| argument == name);
    let runs_all = !PARTS.iter().any(|(name, _)| is_named(name));
    println!("In percent of {trials} simulated trials. Plans are for {}% power.", percent(plans::ASKED_POWER));
    for (name, part) in PARTS {
        if runs_all || is_named(name) {
            part(trials);
        }
    }
}
