//! How well a scale's items agree: Cronbach's alpha.

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Item {
    pub name: String,
    pub reversed: bool,
    /// Its correlation with the sum of the other items.
    pub item_rest: Option<f64>,
    /// The scale's alpha without it.
    pub alpha_without: Option<f64>,
}

impl Item {
    pub(super) fn new(name: &str, reversed: bool) -> Self {
        Self { name: name.into(), reversed, item_rest: None, alpha_without: None }
    }
}

#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Reliability {
    pub name: String,
    pub range: [f64; 2],
    /// The questionnaires with every item answered, which alpha is taken over.
    pub n: usize,
    pub alpha: Option<f64>,
    pub items: Vec<Item>,
    pub sentence: String,
}

/// The sum of the squared distances from the mean.
fn squares(values: impl ExactSizeIterator<Item = f64> + Clone) -> f64 {
    let mean = values.clone().sum::<f64>() / values.len() as f64;
    values.map(|value| (value - mean).powi(2)).sum()
}

fn alpha(items: usize, of_items: f64, of_total: f64) -> Option<f64> {
    (items > 1 && of_total > 1e-12).then(|| items as f64 / (items - 1) as f64 * (1.0 - of_items / of_total))
}

impl Reliability {
    /// Each questionnaire has an answer to each item.
    pub(super) fn new(name: &str, range: [f64; 2], mut items: Vec<Item>, questionnaires: &[Vec<f64>]) -> Self {
        let count = items.len();
        let totals: Vec<f64> = questionnaires.iter().map(|answers| answers.iter().sum()).collect();
        let of_total = squares(totals.iter().copied());
        let of_each: Vec<f64> =
            (0..count).map(|item| squares(questionnaires.iter().map(|answers| answers[item]))).collect();
        let of_items: f64 = of_each.iter().sum();
        for (position, (item, of_item)) in items.iter_mut().zip(of_each).enumerate() {
            let of_rest = squares(questionnaires.iter().zip(&totals).map(|(answers, total)| total - answers[position]));
            let products = (of_total - of_rest - of_item) / 2.0;
            item.item_rest = (of_item * of_rest > 1e-12).then(|| products / (of_item * of_rest).sqrt());
            item.alpha_without = alpha(count - 1, of_items - of_item, of_rest);
        }
        let alpha = alpha(count, of_items, of_total);
        Self { name: name.into(), range, n: questionnaires.len(), alpha, items, sentence: String::new() }
    }
}
