//! Users who meet several groups, in an order.

use serde_json::json;

use super::trials::{Session, analyse, length, noise, warning};
use crate::support::{assert_has, assert_says, number, warnings};

/// The strategies are equal, and the second block is 6 cycles shorter on average. The first `a_first` users start with `a`.
fn crossover(session: Session, a_first: usize, block_size: usize) -> Option<Session> {
    let is_second = session.place >= block_size;
    let strategy = if (session.user < a_first) == is_second { "b" } else { "a" };
    let usual = 20 + noise(Session { place: session.place % block_size, ..session });
    // In each order, half the users gain 5 cycles and half 7.
    let length = usual - (5 + session.user / 2 % 2 * 2) * usize::from(is_second);
    (session.place < 2 * block_size).then_some(Session { strategy, length, ..session })
}

#[test]
fn an_unbalanced_order_makes_no_winner() {
    for block_size in [1, 5] {
        let results = analyse("", |session| crossover(session, 28, block_size));
        let comparison = length(&results);
        assert_has(
            comparison,
            json!({"adjusted_for": ["order"], "mean_a": results["strategies"][0]["length"]["mean"]}),
        );
        assert!(number(&comparison["mean_b"]) - number(&comparison["mean_a"]) < -1.5);
        assert!(number(&comparison["difference"]).abs() < 1e-9 && number(&comparison["p"]) > 0.99, "{comparison}");
        assert_says(&comparison["sentence"].to_string(), &["adjusted for order", ", t("]);
        assert_says(&warning(&results, "learning-effect"), &["shorter", "allow for order"]);
    }
}

#[test]
fn one_order_for_nearly_everyone_gets_no_verdict() {
    let uneven_blocks = |session: Session| crossover(session, 40, 2 + session.user % 4);
    let designs: [&dyn Fn(Session) -> Option<Session>; 3] =
        [&|session| crossover(session, 40, 1), &|session| crossover(session, 39, 5), &uneven_blocks];
    for design in designs {
        let results = analyse("", design);
        let expected = json!({"verdict": "untestable", "p": null, "ci": null, "confounded_with": ["order"]});
        assert_has(length(&results), expected);
        assert_says(&length(&results)["sentence"].to_string(), &["cannot be told apart from that of order"]);
        assert!(warnings(&results).contains(&"confounded"));
    }
}

#[test]
fn users_who_meet_one_group_need_no_adjustment() {
    assert_eq!(analyse("", Some)["adjusted_for"], json!([]));
}

#[test]
fn main_effects_allow_for_order_too() {
    let results = analyse("--by strategy,answer", |session| {
        crossover(session, 28, 5).map(|session| Session { answer: ["old", "young"][session.user % 2], ..session })
    });
    let strategy = &results["factorial"]["main_effects"][0];
    assert_has(strategy, json!({"factor": "strategy", "adjusted_for": ["order"]}));
    assert!(number(&strategy["mean_b"]) < number(&strategy["mean_a"]) - 1.5 && number(&strategy["p"]) > 0.05);
}
