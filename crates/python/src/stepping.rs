//! Sessions that a Python program steps by hand.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use critlab_recommender_core::{Case, Critique, Failure, Feedback, Session, Setup, WrittenCritique};
use critlab_study::{Engine, Error, Result};
use pyo3::prelude::*;

use crate::run::{UsageError, exception};

#[pyclass(frozen, module = "critlab._critlab")]
pub struct Recommender {
    engine: Arc<Engine>,
    sessions_begun: AtomicU64,
}

impl From<Engine> for Recommender {
    fn from(engine: Engine) -> Self {
        Self { engine: Arc::new(engine), sessions_begun: AtomicU64::new(0) }
    }
}

#[pymethods]
impl Recommender {
    fn catalogue(&self, py: Python) -> PyResult<Py<PyAny>> {
        crate::state::frame(py, &self.engine.catalogue)
    }

    fn session(&self, item: &str) -> PyResult<SteppedSession> {
        let start = self.engine.catalogue.answered_item(item).map_err(UsageError::new_err)?;
        let name = (self.sessions_begun.fetch_add(1, Ordering::Relaxed) + 1).to_string();
        let conversation = OwnedConversation::try_new(self.engine.clone(), |engine| {
            let Engine { catalogue, strategy, history } = engine.as_ref();
            let mut session = Session::new(Setup { catalogue, strategy, history: history.as_ref() }, start)
                .map_err(|error| UsageError::new_err(error.to_string()))?;
            session.set_name(&name);
            PyResult::Ok(Conversation { session, start, steps: Vec::new() })
        })?;
        Ok(SteppedSession(Mutex::new(conversation)))
    }
}

struct Step {
    offered: Vec<Critique>,
    critique: WrittenCritique,
    next: Case,
}

struct Conversation<'a> {
    session: Session<'a>,
    start: Case,
    steps: Vec<Step>,
}

self_cell::self_cell!(
    struct OwnedConversation {
        owner: Arc<Engine>,
        #[not_covariant]
        dependent: Conversation,
    }
);

impl Conversation<'_> {
    fn offers(&mut self) -> Result<Vec<Critique>> {
        Ok(self.session.try_offers()?.iter().map(|offer| offer.critique).collect())
    }

    /// Moves to the next cycle, or fails and leaves the session where it was.
    fn critique(&mut self, text: &str) -> Result<()> {
        let critique = WrittenCritique::parse(self.session.catalogue(), text)
            .map_err(|cause| Error::Usage(format!("the critique `{text}` is bad: {cause}")))?;
        let offered = self.offers()?;
        self.session.tell(Feedback::Critique(&critique))?;
        match self.session.try_best() {
            Ok(Some(next)) => {
                self.session.show(next);
                self.steps.push(Step { offered, critique, next });
                Ok(())
            }
            Ok(None) => {
                self.take_back_critique(&offered)?;
                Err(Error::Usage(format!("no item that has not been shown satisfies `{text}`")))
            }
            Err(failure) => {
                self.take_back_critique(&offered)?;
                Err(failure.into())
            }
        }
    }

    /// Goes through the finished cycles again, which asks the strategy for nothing.
    fn take_back_critique(&mut self, offered: &[Critique]) -> std::result::Result<(), Failure> {
        self.session.restart(self.start);
        for step in &self.steps {
            self.session.replace_offers(&step.offered);
            self.session.tell(Feedback::Critique(&step.critique))?;
            self.session.show(step.next);
        }
        self.session.replace_offers(offered);
        Ok(())
    }
}

/// One conversation with a recommender.
#[pyclass(frozen, name = "Session", module = "critlab._critlab")]
pub struct SteppedSession(Mutex<OwnedConversation>);

impl SteppedSession {
    /// The interpreter's lock is let go first, since a Python ranking takes it again.
    fn with<T: Send>(&self, py: Python, job: impl FnOnce(&mut Conversation) -> T + Send) -> T {
        py.detach(|| {
            let mut owned = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            owned.with_dependent_mut(|_, conversation| job(conversation))
        })
    }
}

#[pymethods]
impl SteppedSession {
    /// The id of the item shown.
    #[getter]
    fn item(&self, py: Python) -> String {
        self.with(py, |Conversation { session, .. }| session.catalogue().id(session.current()).into())
    }

    /// The number of the cycle, from 1.
    #[getter]
    fn cycle(&self, py: Python) -> usize {
        self.with(py, |conversation| conversation.session.cycle())
    }

    /// The compound critiques on offer.
    #[getter]
    fn offers(&self, py: Python) -> PyResult<Vec<String>> {
        let texts = |conversation: &mut Conversation| -> Result<Vec<String>> {
            let catalogue = conversation.session.catalogue();
            Ok(conversation.offers()?.into_iter().map(|critique| catalogue.critique_text(critique)).collect())
        };
        self.with(py, texts).map_err(exception)
    }

    /// The unit critiques that some item not yet shown satisfies.
    #[getter]
    fn units(&self, py: Python) -> Vec<String> {
        self.with(py, |Conversation { session, .. }| {
            let catalogue = session.catalogue();
            let possible = catalogue.units().filter(|&unit| session.matches(unit) > 0);
            possible.map(|unit| catalogue.critique_text(unit.into())).collect()
        })
    }

    /// Moves to the next cycle, and returns the id of its item. After an error the session is as it was.
    fn critique(&self, py: Python, text: &str) -> PyResult<String> {
        self.with(py, |conversation| conversation.critique(text)).map_err(exception)?;
        Ok(self.item(py))
    }
}
