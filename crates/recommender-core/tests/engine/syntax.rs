use critlab_recommender_core::Operator;
use critlab_recommender_core::syntax::{Part, Syntax, SyntaxError, write_parts};
use proptest::prelude::*;

const AWKWARD: &str = "([a-c<>=!&|` ≠é,\t]|\\PC){0,16}";

#[test]
fn words_values_and_other_separators() {
    let syntax = Syntax::new(Some(","), [("Cheaper".into(), "price<".into())]);
    assert_eq!(write_parts(&syntax.parse(" cheaper, zoom > 3,`R&D`<>").unwrap()), "price< & zoom>3 & `R&D`!=");
    assert_eq!(syntax.parse("price"), Err(SyntaxError::NoOperator("price".into())));
    assert_eq!(Syntax::offers("`a|b`< & c> | d=").unwrap(), ["`a|b`< & c>", "d="]);
}

proptest! {
    #![proptest_config(crate::seeded(20_000))]

    #[test]
    fn any_text_is_refused_or_can_be_written_back(text in AWKWARD, separator in prop::option::of("[,;&`é ]{0,2}")) {
        prop_assert!(Syntax::offers(&text).map_or(text.contains('`'), |offers| offers.len() <= text.len() + 1));
        if let Ok(parts) = Syntax::new(separator.as_deref(), []).parse(&text) {
            prop_assert_eq!(Syntax::default().parse(&write_parts(&parts)), Ok(parts));
        }
    }

    #[test]
    fn any_name_and_value_survive(feature in AWKWARD, value in prop::option::of(AWKWARD), operator in 0..4usize) {
        let operator = [Operator::Less, Operator::More, Operator::Same, Operator::Different][operator];
        let parts = vec![Part { feature, operator, value }; 2];
        prop_assert_eq!(Syntax::default().parse(&write_parts(&parts)), Ok(parts));
    }
}
