//! A quick, seeded version of the calibration study.

#[path = "../../../benches/calibration/model.rs"]
mod model;
#[path = "../../../benches/calibration/rates.rs"]
mod rates;

use model::{Design, Model};

#[test]
fn error_rates_hold_with_six_users_where_the_usual_tests_fail() {
    for design in [Design::Between, Design::Within, Design::Mixed] {
        let rates = rates::rates(Model::null(design, 6, 0.5), 1500);
        assert!(rates.rejects.iter().all(|&rate| rate <= 0.07), "{design:?}: {:?}", rates.rejects);
        assert!(rates.covers.iter().all(|&rate| rate >= 0.93), "{design:?}: {:?}", rates.covers);
        assert!(rates.split_rejects > 0.5 && (design == Design::Within || rates.welch_rejects > 0.15));
    }
}

#[test]
fn a_real_same_cycle_effect_is_found() {
    assert!(
        rates::rates(Model { compounds_help: true, ..Model::null(Design::Between, 40, 0.5) }, 100).rejects[3] > 0.8
    );
}

#[test]
fn a_planned_trial_has_the_power_that_was_asked_for() {
    let (_, detected) = rates::planned_power(Model::null(Design::Between, 19, 0.5), Design::Between, 0.25, 500);
    assert!((0.7..=0.9).contains(&detected), "{detected}");
}
