//! A quick, seeded version of the calibration study. Its limits allow for the error of so few trials.

#[path = "../../../benches/calibration/cases.rs"]
mod cases;
#[path = "../../../benches/calibration/model.rs"]
mod model;
#[path = "../../../benches/calibration/plans.rs"]
mod plans;
#[path = "../../../benches/calibration/rates.rs"]
mod rates;
#[path = "../../../benches/calibration/study.rs"]
mod study;

use critlab_analysis::power::Design as Planned;

use cases::Case;
use model::{Design, Model};
use rates::Rate;
use study::Study;

fn rate_of(rates: &[Rate], name: &str) -> f64 {
    rates.iter().find(|rate| rate.name == name).unwrap().share
}

#[test]
fn error_rates_hold_with_six_users_where_the_usual_tests_fail() {
    for design in [Design::Between, Design::Within, Design::Mixed] {
        let rates = rates::rates(Model::null(design, 6, 0.5), 800);
        assert!(rates.rejections.iter().all(|rate| rate.share <= 0.07), "{design:?}: {:?}", rates.rejections);
        assert!(rates.coverage.iter().all(|rate| rate.share >= 0.93), "{design:?}: {:?}", rates.coverage);
        assert!(rate_of(&rates.usual_rejections, "The median split") > 0.5);
        assert!(design == Design::Within || rate_of(&rates.usual_rejections, "Welch's test on sessions") > 0.15);
    }
}

#[test]
fn a_real_same_cycle_effect_is_found() {
    let rates = rates::rates(Model { compounds_help: true, ..Model::null(Design::Between, 40, 0.5) }, 100);
    assert!(rate_of(&rates.rejections, "Same-cycle length") > 0.8);
}

#[test]
fn error_rates_hold_in_studies_as_they_are_run() {
    for case in cases::cases() {
        let rates = Case { study: Study { users: 24, ..case.study }, ..case }.rates(120);
        assert!(rates.false_alarms <= 0.11, "{}: {rates:?}", case.name);
        match rates.coverage {
            Some(coverage) => assert!(coverage >= 0.89, "{}: {rates:?}", case.name),
            None => assert!(case.name.contains("order") && rates.detections == 0.0, "{}", case.name),
        }
    }
}

#[test]
fn wins_are_rarely_vetoed_and_winners_rarely_invented() {
    assert!(cases::vetoes(16, 300) <= 0.05);
    assert!(cases::false_winners(9, 100) <= 0.05);
}

#[test]
fn a_covariate_adds_power() {
    let [without, with] = cases::gain_from_covariate(60, 100);
    assert!(with > without + 0.08, "{without} and {with}");
}

#[test]
fn a_planned_trial_has_the_power_that_was_asked_for() {
    let delivered = [
        plans::for_length(38, Planned::WithinUsers, 0.2, 200),
        plans::for_measure("ease", 24, Planned::WithinUsers, 0.6, 200),
        plans::for_measure("completion", 24, Planned::BetweenUsers, 0.15, 200),
    ];
    assert!(delivered.iter().all(|plan| plan.users_per_strategy < 100), "{delivered:?}");
    assert!(delivered.iter().all(|plan| (-0.06..=0.12).contains(&(plan.power - plans::ASKED_POWER))), "{delivered:?}");
}
