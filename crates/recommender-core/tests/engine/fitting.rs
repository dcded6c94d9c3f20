//! Fitting a simulated log recovers how its people chose.

use critlab_recommender_core::people::kinds::{self, Character, Visitor};
use critlab_recommender_core::people::{self, Choice, Fit, People, Terrain, Visit};
use critlab_recommender_core::replay::{LoggedCycle, LoggedSession};
use critlab_recommender_core::task::Task;
use critlab_recommender_core::user::{ArtificialUser, Turn, UserKind};
use critlab_recommender_core::{Catalogue, Feedback, Habits, Recommender, Session, Strategy, WrittenCritique, random};

use crate::catalogues::drawn;

const SESSIONS: u64 = 300;
const USERS: u64 = 40;

fn catalogue() -> Catalogue {
    drawn(5, 200, 8, 0.0)
}

/// A log of whoever `play` plays, given a session, a task and its number.
fn log(catalogue: &Catalogue, play: impl Fn(&mut Session, Task, u64, &mut dyn FnMut(Turn))) -> Vec<Visit> {
    let strategy = Strategy { min_support: 0.15, ..Strategy::built_in("incremental-diversity").unwrap() };
    let recommender = Recommender::new(catalogue, strategy).unwrap();
    let mut session = recommender.session(0);
    let mut visits = Vec::new();
    for number in 0..SESSIONS {
        let task = Task::random(catalogue, 1, number);
        let write = |critique| WrittenCritique::parse(catalogue, &catalogue.critique_text(critique)).unwrap();
        let mut turns = Vec::new();
        play(&mut session, task, number, &mut |turn| turns.push((turn.item, turn.response.map(write))));
        let cycles = turns.iter().map(|(item, response)| {
            let act = match response {
                Feedback::Critique(critique) => Feedback::Critique(critique),
                ending => ending.clone().map(|_| unreachable!()),
            };
            LoggedCycle { item: Some(*item), act, offered: None }
        });
        let logged = LoggedSession { cycles: cycles.collect(), target: Some(task.target) };
        visits.extend(Visit::gather(&mut session, &logged, number % USERS, number).unwrap());
    }
    visits
}

fn log_of_artificial(catalogue: &Catalogue, user: &ArtificialUser) -> Vec<Visit> {
    log(catalogue, |session, task, number, record| {
        user.play(session, task, &mut random::stream([2, number]), record);
    })
}

/// People of a hand-made kind, who browse with some chance in place of each critique.
fn log_of_kind(catalogue: &Catalogue, kind: UserKind, browsing: u64) -> Vec<Visit> {
    let terrain = Terrain::new(catalogue, kinds::NAME_GAP);
    log(catalogue, |session, task, number, record| {
        let character = Character::draw(terrain.features(), &mut random::stream([3, number % USERS]));
        let mut visitor = Visitor::new(&terrain, &character, kinds::rule(kind).unwrap(), task.target);
        let mut stream = random::stream([2, number]);
        let choose = |page: &people::Page| match visitor.choose(page, &mut stream) {
            choice if choice.is_ending() || random::mix([number, page.item as u64]) % 100 >= browsing => choice,
            _ => Choice::Other,
        };
        people::play(session, task, kinds::LIMIT, choose, record).unwrap();
    })
}

fn fit(catalogue: &Catalogue, visits: &[Visit]) -> People {
    let terrain = Terrain::new(catalogue, people::NAME_GAP);
    let mut fit = Fit::new(&terrain, visits, 200, 0);
    for _ in 0..Fit::ROUNDS {
        fit.round();
    }
    fit.people()
}

/// The log that fitted people make in the same tasks.
fn log_of_fitted(catalogue: &Catalogue, people: &People) -> Vec<Visit> {
    let terrain = Terrain::new(catalogue, people::NAME_GAP);
    log(catalogue, |session, task, number, record| {
        let fitted = people.session(number).unwrap();
        let mut player = people.player(&terrain);
        let mut stream = random::stream([4, number]);
        player.begin(people.person(fitted.user, 0), fitted.wishes(0));
        people::play(session, task, people.limit(), |page| player.choose(page, &mut stream), record).unwrap();
    })
}

/// The share of all choices that are of some kind.
fn share(visits: &[Visit], is_of_kind: fn(Choice) -> bool) -> f64 {
    let choices = || visits.iter().flat_map(Visit::choices);
    choices().filter(|&choice| is_of_kind(choice)).count() as f64 / choices().count() as f64
}

#[track_caller]
fn assert_near(found: f64, truth: f64, within: f64) {
    assert!((found - truth).abs() <= within, "{found} is not within {within} of {truth}");
}

#[test]
fn readiness_a_favourite_and_giving_up_are_recovered() {
    let catalogue = catalogue();
    let feature_weights = [vec![6.0], vec![1.0; 7]].concat();
    let user =
        ArtificialUser { readiness: vec![0.4], feature_weights, giving_up: vec![0.05], ..ArtificialUser::default() };
    let logged = log_of_artificial(&catalogue, &user);
    let people = fit(&catalogue, &logged);
    let learned = &people.description;
    assert_near(learned.readiness.unwrap(), 0.4, 0.06);
    assert_near(learned.giving_up_otherwise.unwrap(), 0.05, 0.015);
    assert_near(learned.change_of_mind.unwrap(), 0.0, 0.05);
    assert_eq!(learned.favoured_feature.as_deref(), Some("f0"));

    let played = log_of_fitted(&catalogue, &people);
    let kinds: [fn(Choice) -> bool; 3] = [
        |choice| matches!(choice, Choice::Offer(_)),
        |choice| matches!(choice, Choice::Unit(unit) if unit.feature() == 0),
        |choice| choice == Choice::GiveUp,
    ];
    for kind in kinds {
        assert_near(share(&played, kind) / share(&logged, kind), 1.0, 0.25);
    }
}

#[test]
fn a_change_of_mind_is_told_from_slips() {
    let catalogue = catalogue();
    let learned = fit(&catalogue, &log_of_artificial(&catalogue, &ArtificialUser::new(UserKind::Changing))).description;
    assert_near(learned.change_of_mind.unwrap(), 1.0, 0.15);
    assert_near(learned.slip.unwrap(), 0.0, 0.03);
}

#[test]
fn the_accepted_item_is_not_taken_for_the_wish_of_people_who_settle() {
    let catalogue = catalogue();
    let mut logged = log_of_kind(&catalogue, UserKind::Shopper, 0);
    let is_settled = |visit: &&Visit| visit.accepted_item().is_some_and(|item| Some(item) != visit.target);
    let accepted = logged.iter().filter(|visit| visit.accepted_item().is_some()).count();
    let settling = logged.iter().filter(is_settled).count() as f64 / accepted as f64;
    for visit in &mut logged {
        visit.target = None;
    }
    assert!(settling > 0.5);
    assert_near(fit(&catalogue, &logged).description.settling.unwrap(), settling, 0.15);
}

#[test]
fn people_who_browse_are_played_browsing() {
    let catalogue = catalogue();
    let logged = log_of_kind(&catalogue, UserKind::Impatient, 40);
    let played = log_of_fitted(&catalogue, &fit(&catalogue, &logged));
    let browsing = |visits| share(visits, |choice| choice == Choice::Other);
    assert!(browsing(&logged) > 0.25);
    assert_near(browsing(&played), browsing(&logged), 0.04);
}

#[test]
fn habits_are_learned_from_a_history() {
    let catalogue = catalogue();
    for readiness in [0.3, 0.9] {
        let visits =
            log_of_artificial(&catalogue, &ArtificialUser { readiness: vec![readiness], ..ArtificialUser::default() });
        let habits = Habits::learn(&Terrain::new(&catalogue, people::NAME_GAP), &visits, &fit(&catalogue, &visits));
        assert_near(habits.readiness.into(), readiness, 0.1);
    }
}
