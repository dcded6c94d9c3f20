//! A ranking or a selector written in Python, as a policy of the engine.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use critlab_recommender_core::{
    Case, Cause, Constraint, Feedback, Offer, OutsideRecommender, PastCycle, Policy, Setup, State, Strategy, cause,
};
use pyo3::buffer::PyBuffer;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyString;

use crate::state::{CycleState, SharedCatalogue};

/// Scores this close to the best are equal, as in the built-in rankings. For scores under 1 it shrinks with them.
const TIE: f64 = 1e-9;

/// The functions of one `critlab.Strategy`, for one command and so for one catalogue.
pub struct Functions {
    ranking: Option<Py<PyAny>>,
    selector: Option<Py<PyAny>>,
    catalogue: OnceLock<Arc<SharedCatalogue>>,
    /// Held during a call, so that the functions need not be safe on several threads at once.
    turn: Mutex<()>,
}

pub struct PythonRecommender(Arc<Functions>);

impl PythonRecommender {
    pub fn new(ranking: Option<Py<PyAny>>, selector: Option<Py<PyAny>>) -> Self {
        Self(Arc::new(Functions { ranking, selector, catalogue: OnceLock::new(), turn: Mutex::new(()) }))
    }
}

impl OutsideRecommender for PythonRecommender {
    fn policy<'a>(&self, setup: Setup<'a>) -> Box<dyn Policy + 'a> {
        // Python may keep a state for longer than the command lends its catalogue.
        let catalogue = self.0.catalogue.get_or_init(|| Arc::new(SharedCatalogue::new(setup.catalogue.clone())));
        Box::new(PythonPolicy {
            functions: self.0.clone(),
            catalogue: catalogue.clone(),
            strategy: Arc::new(setup.strategy.clone()),
            past: Vec::new(),
            scores: None,
        })
    }

    /// One thread calls the functions in a fixed order, and has the interpreter to itself.
    fn calls_at_once(&self) -> usize {
        1
    }
}

struct PythonPolicy {
    functions: Arc<Functions>,
    catalogue: Arc<SharedCatalogue>,
    strategy: Arc<Strategy>,
    past: Vec<Arc<PastCycle>>,
    /// One for each eligible case, once the ranking has been asked in this cycle.
    scores: Option<Vec<f64>>,
}

impl PythonPolicy {
    /// Calls a function with the state, and reads what it returns.
    fn call<T>(
        &mut self,
        function: fn(&Functions) -> &Option<Py<PyAny>>,
        state: &State,
        read: impl FnOnce(&Bound<PyAny>) -> Result<T, Cause>,
    ) -> Result<T, Cause> {
        let function = function(&self.functions).as_ref().ok_or_else(|| cause("it has no such function"))?;
        let unseen = &state.past()[self.past.len()..];
        self.past.extend(unseen.iter().cloned().map(Arc::new));
        let state = CycleState::new(state, self.catalogue.clone(), self.strategy.clone(), self.past.clone());
        let _turn = self.functions.turn.lock().unwrap_or_else(PoisonError::into_inner);
        Python::attach(|py| read(&function.bind(py).call1((state,)).map_err(raised)?))
    }

    fn scores(&mut self, state: &State) -> Result<&[f64], Cause> {
        if self.scores.is_none() {
            let eligible = state.eligible_count();
            let scores = match eligible {
                0 => Vec::new(),
                _ => self.call(|functions| &functions.ranking, state, |scores| read_scores(scores, eligible))?,
            };
            self.scores = Some(scores);
        }
        Ok(self.scores.as_deref().unwrap_or_default())
    }
}

impl Policy for PythonPolicy {
    fn restart(&mut self, _: &State) {
        self.past.clear();
    }

    fn exclude(&mut self, _: Case) {
        self.scores = None;
    }

    fn observe(&mut self, state: &State, _: &[Offer], _: Feedback<&[Constraint]>) {
        self.past.truncate(state.cycle() - 1);
        self.scores = None;
    }

    fn next(&mut self, state: &State) -> Result<Option<Case>, Cause> {
        let scores = self.scores(state)?;
        let best = scores.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let floor = best - tolerance(best);
        Ok(scores.iter().position(|&score| score >= floor).and_then(|first| state.eligible().nth(first)))
    }

    fn rank(&mut self, state: &State, case: Case) -> Result<Option<u32>, Cause> {
        let scores = self.scores(state)?;
        let Some(position) = state.eligible().position(|eligible| eligible == case) else { return Ok(None) };
        let score = scores[position];
        let earlier = scores[..position].iter().filter(|&&other| other >= score - tolerance(score)).count();
        let later = scores[position..].iter().filter(|&&other| other > score + tolerance(score)).count();
        Ok(Some(1 + (earlier + later) as u32))
    }

    /// An offer that no remaining case satisfies could not be answered, and is left out.
    fn offer(&mut self, state: &State, offers: &mut Vec<Offer>) -> Result<(), Cause> {
        let texts = self.call(|functions| &functions.selector, state, read_texts)?;
        let critiques = state.catalogue().answered_offers(&texts, self.strategy.k).map_err(cause)?;
        offers.extend(critiques.into_iter().map(|critique| state.offer(critique)).filter(|offer| offer.matches > 0));
        Ok(())
    }
}

fn tolerance(score: f64) -> f64 {
    TIE * score.abs().min(1.0)
}

fn raised(error: PyErr) -> Cause {
    Arc::new(error)
}

fn described(value: &Bound<PyAny>) -> String {
    let text = value.repr().map(|text| text.to_string()).unwrap_or_default();
    text.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(100).collect()
}

/// A missing score is the lowest.
fn read_scores(returned: &Bound<PyAny>, eligible: usize) -> Result<Vec<f64>, Cause> {
    static AS_ARRAY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let py = returned.py();
    let wrong = |what: String| {
        cause(format!("its ranking must return a number for each of the {eligible} rows in state.eligible, not {what}"))
    };
    let array =
        AS_ARRAY.import(py, "numpy", "asarray").map_err(raised)?.call1((returned, pyo3::intern!(py, "float64")));
    let buffer = array.and_then(|array| PyBuffer::<f64>::get(&array)).map_err(|_| wrong(described(returned)))?;
    match buffer.shape() {
        [length] if *length == eligible => {}
        [length] => return Err(wrong(format!("{length} numbers"))),
        _ => return Err(wrong(described(returned))),
    }
    let mut scores = buffer.to_vec(py).map_err(raised)?;
    for score in &mut scores {
        *score = score.max(f64::NEG_INFINITY);
    }
    Ok(scores)
}

fn read_texts(returned: &Bound<PyAny>) -> Result<Vec<String>, Cause> {
    let wrong = || cause(format!("its selector must return a list of critiques as texts, not {}", described(returned)));
    if returned.is_instance_of::<PyString>() {
        return Err(wrong());
    }
    let mut texts = Vec::new();
    // One more than any `k` is enough to refuse an endless generator.
    for item in returned.try_iter().map_err(|_| wrong())?.take(Strategy::MAX_OFFERS + 1) {
        texts.push(item.map_err(raised)?.extract().map_err(|_| wrong())?);
    }
    Ok(texts)
}
