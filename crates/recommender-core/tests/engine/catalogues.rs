use critlab_recommender_core::{Catalogue, Feature, random};
use rand::RngExt;

/// Numeric, nominal and constant features, with ties and unequal weights, and `missing` of the cells empty.
pub fn drawn(seed: u64, cases: usize, features: usize, missing: f64) -> Catalogue {
    let mut stream = random::stream([seed]);
    let mut feature = |at: usize| {
        let (name, values) = (format!("f{at}"), [1, 2, 3, 7, 40, 1000][stream.random_range(usize::from(at < 4)..6)]);
        let weight = [1.0, 1.0, 0.5, 3.0][stream.random_range(0..4)];
        let cell = |_| Some(stream.random_range(0..values)).filter(|_| !stream.random_bool(missing));
        let cells: Vec<Option<u32>> = (0..cases).map(cell).collect();
        let texts: Vec<Option<String>> = cells.iter().map(|cell| cell.map(|level| format!("v{level}"))).collect();
        let mut feature = match at % 3 {
            2 => Feature::nominal(&name, texts.iter().map(Option::as_deref)),
            _ => Feature::numeric(&name, cells.iter().map(|cell| cell.map(|value| f64::from(value) * 0.3 - 5.0))),
        };
        feature.weight = weight;
        feature
    };
    let features = (0..features).map(&mut feature).collect();
    Catalogue::new(ids(cases), features).unwrap()
}

pub fn ids(cases: usize) -> Vec<String> {
    (0..cases).map(|case| format!("c{case}")).collect()
}
