//! Figure 2 of McCarthy, Reilly, McGinty and Smyth (2005): the critique pattern of one camera against another.

use critlab_recommender_core::{Catalogue, Feature, Recommender, Strategy};

use crate::catalogues::ids;

#[test]
fn the_pattern_of_the_sony_against_the_canon() {
    let nominal = |name, values: [&str; 2]| Feature::nominal(name, values.map(Some));
    let numeric = |name, values: [f64; 2]| Feature::numeric(name, values.map(Some));
    let features = vec![
        nominal("manufacturer", ["Canon", "Sony"]),
        nominal("model", ["Powershot S500", "DSC-V1"]),
        nominal("format", ["Ultra Compact", "Ultra Compact"]),
        numeric("resolution", [5.1, 5.0]),
        numeric("optical", [3.0, 4.0]),
        numeric("digital", [4.1, 4.0]),
        numeric("weight", [215.0, 298.0]),
        nominal("card", ["Compact Flash", "Memory Stick"]),
        numeric("storage", [32.0, 16.0]),
        numeric("price", [443.0, 455.0]),
    ];
    let catalogue = Catalogue::new(ids(2), features).unwrap();
    let pattern: Vec<String> = catalogue.pattern(1, 0).map(|unit| catalogue.critique_text(unit.into())).collect();
    assert_eq!(
        pattern.join(" "),
        "manufacturer!= model!= format= resolution< optical> digital< weight> card!= storage< price>"
    );
}

#[test]
fn seven_of_twenty_five_meet_a_support_of_28_percent() {
    let column = |name| Feature::numeric(name, (0..26).map(|case| Some(f64::from((1..=7).contains(&case)))));
    let catalogue = Catalogue::new(ids(26), vec![column("a"), column("b")]).unwrap();
    let offers = |min_support| {
        let strategy = Strategy { min_support, ..Strategy::built_in("standard").unwrap() };
        Recommender::new(&catalogue, strategy).unwrap().session(0).offers().len()
    };
    assert_eq!((offers(0.28), offers(0.281)), (1, 0));
}
