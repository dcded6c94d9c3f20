use critlab_recommender_core::{Better, Catalogue, Feature, random};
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

/// Features at the edges of what a catalogue may hold: constants, gaps, huge and tiny values, more
/// levels than a byte can number, and weights from nothing to a million.
pub fn awkward(seed: u64, cases: usize, features: usize) -> Catalogue {
    let mut stream = random::stream([seed]);
    let mut feature = |at: usize| {
        let name = format!("f{at}");
        let distinct: u32 = [1, 1, 2, 7, 40, 1000][stream.random_range(0..6)];
        let missing = [0.0, 0.0, 0.15, 0.6, 1.0][stream.random_range(0..5)];
        let cell = |_| Some(stream.random_range(0..distinct)).filter(|_| !stream.random_bool(missing));
        let cells: Vec<Option<u32>> = (0..cases).map(cell).collect();
        let numbers = |scale: fn(f64) -> f64| {
            Feature::numeric(&name, cells.iter().map(|cell| cell.map(|value| scale(value.into()))))
        };
        let levels: Vec<String> = (0..distinct + 2).map(|level| format!("v{level}")).collect();
        let texts = cells.iter().map(|cell| cell.map(|level| levels[level as usize + 1].as_str()));
        let mut feature = match stream.random_range(0..7) {
            0 => numbers(|value| 5.0 + value),
            1 => numbers(|value| -1e15 + value),
            2 => numbers(|value| (value % 3.0 - 1.0) * f64::MAX),
            3 => numbers(|value| value * 5e-324),
            4 => numbers(|value| 1.5f64.powf(value)),
            5 => Feature::ordered(&name, &levels, texts).unwrap(),
            _ => Feature::nominal(&name, texts),
        };
        // Some weight must be above 0.
        feature.weight = [0.0, 1e-7, 0.5, 1.0, 1.0, 3.0, 1e6][stream.random_range(usize::from(at == 0)..7)];
        feature
    };
    let features = (0..features).map(&mut feature).collect();
    Catalogue::new(ids(cases), features).unwrap()
}

/// Features as a study declares them: sets, log scales and better directions, with a few gaps.
pub fn declared(seed: u64, cases: usize, features: usize) -> Catalogue {
    let mut stream = random::stream([seed]);
    let mut feature = |at: usize| {
        let name = format!("f{at}");
        let cell = |_| Some(stream.random_range(1..64)).filter(|_| !stream.random_bool(0.05));
        let cells: Vec<Option<u32>> = (0..cases).map(cell).collect();
        let letters = ["a", "b", "c", "d", "e", "f"];
        let members = |bits: u32| (0..6).filter(move |bit| bits >> bit & 1 == 1).map(move |bit| letters[bit]);
        match stream.random_range(0..4) {
            0 => Feature::set(&name, cells.iter().map(|cell| members(cell.unwrap_or(0)))),
            1 => Feature::nominal(&name, cells.iter().map(|cell| cell.map(|level| letters[level as usize % 3]))),
            _ => {
                let mut feature =
                    Feature::numeric(&name, cells.iter().map(|cell| cell.map(|value| f64::from(value * value))));
                feature.is_logarithmic = stream.random_bool(0.5);
                feature.better = [None, Some(Better::Lower), Some(Better::Higher)][stream.random_range(0..3)];
                feature
            }
        }
    };
    let features = (0..features).map(&mut feature).collect();
    Catalogue::new(ids(cases), features).unwrap()
}

pub fn ids(cases: usize) -> Vec<String> {
    (0..cases).map(|case| format!("c{case}")).collect()
}
