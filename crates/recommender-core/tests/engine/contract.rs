//! What every pair of a ranking and a selector must do.

use std::collections::HashSet;

use critlab_recommender_core::task::Task;
use critlab_recommender_core::user::ArtificialUser;
use critlab_recommender_core::{
    Catalogue, Critique, Feedback, History, Offer, Ranking, Recommender, Selector, Session, Strategy, random,
};

use crate::catalogues::{declared, drawn};

type Cycle = (usize, Vec<Offer>, Feedback);

fn every_strategy() -> Vec<Strategy> {
    let pair = |ranking: Ranking, selector: Selector| {
        Strategy::new(&format!("{}+{}", ranking.name(), selector.name()), ranking, selector)
    };
    let with_each_selector =
        |ranking| Selector::all_built_in().into_iter().map(move |selector| pair(ranking, selector));
    Ranking::all_built_in().into_iter().flat_map(with_each_selector).collect()
}

fn play(session: &mut Session, number: u64) -> Vec<Cycle> {
    let (user, mut cycles) = (ArtificialUser { slip: 0.2, limit: 1000, ..ArtificialUser::default() }, Vec::new());
    let task = Task::random(session.catalogue(), 1, number);
    let record =
        |turn: critlab_recommender_core::user::Turn| cycles.push((turn.item, turn.offers.to_vec(), turn.response));
    assert!(user.play(session, task, &mut random::stream([number]), record), "the target is always reached");
    cycles
}

fn check_offers(catalogue: &Catalogue, strategy: &Strategy, (item, offers, _): &Cycle, shown: &HashSet<usize>) {
    let distinct: HashSet<Critique> = offers.iter().map(|offer| offer.critique).collect();
    assert!(distinct.len() == offers.len() && offers.len() <= strategy.k, "{}", strategy.name);
    assert!(strategy.selector != Selector::NONE || offers.is_empty());
    for offer in offers {
        let fits = |case: &usize| !shown.contains(case) && catalogue.fits(*case, offer.critique, *item);
        assert!((2..=strategy.max_size).contains(&offer.critique.units().len()) && offer.matches > 0);
        assert_eq!(offer.matches as usize, (0..catalogue.size()).filter(fits).count(), "{}", strategy.name);
    }
}

#[test]
fn every_strategy_keeps_the_contract() {
    let mut history = History::default();
    history.add(1, drawn(0, 2, 1, 0.0).units(), 1);
    for catalogue in [drawn(1, 2, 1, 0.1), drawn(2, 65, 4, 0.1), drawn(3, 530, 7, 0.1), declared(4, 90, 8)] {
        for strategy in every_strategy() {
            let recommender = Recommender::new(&catalogue, strategy.clone()).unwrap().with_history(Some(&history));
            let mut reused = recommender.session(0);
            for number in 0..4 {
                let (cycles, mut shown) = (play(&mut reused, number), HashSet::new());
                assert_eq!(
                    cycles,
                    play(&mut recommender.session(1), number),
                    "{} forgets the last session",
                    strategy.name
                );

                // A session that is told only the critiques does the same, so it cannot have seen the target.
                let mut blind = recommender.session(cycles[0].0);
                for (at, cycle) in cycles.iter().enumerate() {
                    assert!(shown.insert(cycle.0), "{} shows no case twice", strategy.name);
                    check_offers(&catalogue, &strategy, cycle, &shown);
                    let Feedback::Critique(critique) = cycle.2 else { break };
                    let next = cycles[at + 1].0;
                    blind.critique(critique);
                    assert!(catalogue.fits(next, critique, cycle.0));
                    assert_eq!(
                        (blind.best(), blind.try_rank(next).unwrap()),
                        (Some(next), Some(1)),
                        "{}",
                        strategy.name
                    );
                    blind.show(next);
                }
            }
        }
    }
}

#[test]
fn experience_favours_what_others_accepted_and_ignores_the_users_own() {
    let price = critlab_recommender_core::Feature::numeric("price", [5.0, 4.0, 3.0, 1.0].map(Some));
    let catalogue = Catalogue::new(crate::catalogues::ids(4), vec![price]).unwrap();
    let (cheaper, mut history) = (catalogue.units().next().unwrap(), History::default());
    history.add(7, [cheaper], 3);
    let strategy = Strategy::new("", Ranking::named("experience").unwrap(), Selector::NONE);
    let recommender = Recommender::new(&catalogue, strategy).unwrap().with_history(Some(&history));
    let next = |user| {
        let mut session = recommender.session(0);
        session.set_user(Some(user));
        session.critique(cheaper.into());
        session.best()
    };
    assert_eq!((next(8), next(7)), (Some(3), Some(1)));
}

#[test]
fn mining_that_would_explode_is_refused_before_any_session() {
    let (catalogue, standard) = (drawn(1, 10, 200, 0.0), Strategy::built_in("standard").unwrap());
    assert!(Recommender::new(&catalogue, standard.clone()).unwrap_err().to_string().contains("past the limit"));
    assert!(Recommender::new(&catalogue, Strategy { max_size: 2, ..standard }).is_ok());
}
