//! The calibration study: `cargo bench --bench calibration`. It prints the tables of docs/statistics.md.

mod model;
mod rates;

use model::{Design, Model};
use rates::{planned_power, rates};

const TRIALS: u64 = 4000;
const DESIGNS: [Design; 3] = [Design::Between, Design::Within, Design::Mixed];

fn header(titles: &str) {
    println!("\n| {titles} |\n|:--|{}", "--:|".repeat(titles.matches('|').count()));
}

fn row(label: String, shares: impl IntoIterator<Item = f64>) {
    let cells: String = shares.into_iter().map(|share| format!(" {:.1} |", 100.0 * share)).collect();
    println!("| {label} |{cells}");
}

fn label(model: Model) -> String {
    format!("{:?} | {} | {}", model.design, model.users, model.correlation).to_lowercase()
}

fn main() {
    let sized = DESIGNS.into_iter().flat_map(|design| [6, 10, 19, 40].map(|users| (design, users)));
    let models =
        sized.flat_map(|(design, users)| [0.0, 0.5].map(|correlation| Model::null(design, users, correlation)));
    let nulls: Vec<_> = models.map(|model| (model, rates(model, TRIALS))).collect();

    println!("False alarms, then power, in percent of {TRIALS} trials");
    header(
        "design | users | r | length | frequency | completion | same-cycle length | same-cycle completion | session Welch \
         | median split | power: length | power: session Welch | power: same-cycle | power: median split",
    );
    for &(model, ref null) in &nulls {
        let shorter = rates(Model { effect: 0.15, ..model }, TRIALS);
        let helped = rates(Model { compounds_help: true, ..model }, TRIALS);
        let powers = [shorter.rejects[0], shorter.welch_rejects, helped.rejects[3], helped.split_rejects];
        row(label(model), null.rejects.into_iter().chain([null.welch_rejects, null.split_rejects]).chain(powers));
    }

    println!("\nCoverage of 95% intervals");
    header("design | users | r | mean length | mean frequency | completion | difference in length");
    nulls.iter().for_each(|(model, null)| row(label(*model), null.covers));

    println!("\nTrials planned for 80% power");
    header("design | users in the pilot | effect | users planned | simulated power");
    for (design, users, effect) in
        DESIGNS[..2].iter().flat_map(|&own| [(own, 19, 0.1), (own, 19, 0.15), (own, 19, 0.3), (own, 6, 0.15)])
    {
        let (planned, detected) = planned_power(Model::null(Design::Between, users, 0.5), design, effect, TRIALS);
        row(format!("{design:?} | {} | {:.0}% | {planned}", 2 * users, 100.0 * effect).to_lowercase(), [detected]);
    }
}
