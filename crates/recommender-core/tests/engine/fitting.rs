//! Fitting a simulated log recovers the settings that made it.

use critlab_recommender_core::replay::{Act, Evidence, LoggedCycle, LoggedSession, WrittenCritique, fit_user};
use critlab_recommender_core::syntax::Syntax;
use critlab_recommender_core::task::Task;
use critlab_recommender_core::user::{ArtificialUser, Response, UserKind};
use critlab_recommender_core::{Recommender, Strategy, random};

use crate::catalogues::drawn;

const FEATURES: usize = 8;

fn refit(user: &ArtificialUser) -> ArtificialUser {
    let catalogue = drawn(5, 400, FEATURES, 0.0);
    let strategy = Strategy { min_support: 0.15, ..Strategy::built_in("standard-diversity").unwrap() };
    let recommender = Recommender::new(&catalogue, strategy).unwrap();
    let mut session = recommender.session(0);
    let mut evidence = |number| {
        let (task, mut turns) = (Task::random(&catalogue, 1, number), Vec::new());
        let is_accepted = user.play(&mut session, task, &mut random::stream([2, number]), |turn| {
            let written = match turn.response {
                Response::Critique(critique) => Syntax::default().parse(&catalogue.critique_text(critique)).ok(),
                _ => None,
            };
            turns.push((turn.item, written.map(|parts| WrittenCritique::new(&catalogue, &parts).unwrap())));
        });
        let ending = if is_accepted { Act::Accept } else { Act::Abandon };
        let cycles = turns.iter().map(|(item, critique)| LoggedCycle {
            item: Some(*item),
            act: critique.as_ref().map_or(ending, Act::Critique),
            offered: None,
        });
        Evidence::gather(&mut session, &LoggedSession { cycles: cycles.collect(), target: Some(task.target) })
    };
    let sessions: Vec<Evidence> = (0..4000).map(&mut evidence).collect();
    fit_user(&sessions.iter().collect::<Vec<_>>(), FEATURES)
}

#[track_caller]
fn assert_near(found: f64, truth: f64, within: f64) {
    assert!((found - truth).abs() <= within, "{found} is not within {within} of {truth}");
}

#[test]
fn slips_readiness_favourites_and_giving_up_are_recovered() {
    let feature_weights = [vec![4.0], vec![1.0; FEATURES - 1]].concat();
    let (readiness, giving_up) = (vec![0.9, 0.6, 0.3], vec![0.0, 0.05]);
    let fitted =
        refit(&ArtificialUser { slip: 0.2, readiness, feature_weights, giving_up, ..ArtificialUser::default() });
    assert_near(fitted.slip, 0.2, 0.02);
    [0.9, 0.6, 0.3, 0.3].into_iter().zip(fitted.readiness).for_each(|(truth, found)| assert_near(found, truth, 0.06));
    [0.0, 0.05, 0.05].into_iter().zip(fitted.giving_up).for_each(|(truth, found)| assert_near(found, truth, 0.015));
    assert_near(fitted.feature_weights[0] / fitted.feature_weights[1], 4.0, 0.7);
    assert_near(fitted.largest_first, 0.0, 0.05);
    assert_eq!(fitted.change_of_mind, None);
}

#[test]
fn each_kind_of_user_is_recognised() {
    let fitted = |kind| refit(&ArtificialUser { slip: 0.1, ..ArtificialUser::new(kind) });
    assert_near(fitted(UserKind::LargestFirst).largest_first, 1.0, 0.05);
    assert_eq!(fitted(UserKind::Changing).change_of_mind.map(|change| change.cycle), Some(4));
    let content = refit(&ArtificialUser { close_enough: Some(0.85), slip: 0.1, ..ArtificialUser::default() });
    assert_near(content.close_enough.unwrap(), 0.85, 0.01);
    assert_near(content.slip, 0.1, 0.02);
}
