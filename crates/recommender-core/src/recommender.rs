use crate::{Case, Catalogue, Error, History, Session, Setup, Strategy};

/// A strategy that has been checked against a catalogue.
#[derive(Clone, Debug)]
pub struct Recommender<'a> {
    catalogue: &'a Catalogue,
    strategy: Strategy,
    history: Option<&'a History>,
}

impl<'a> Recommender<'a> {
    pub fn new(catalogue: &'a Catalogue, strategy: Strategy) -> Result<Self, Error> {
        strategy.check(catalogue)?;
        Ok(Self { catalogue, strategy, history: None })
    }

    /// Past sessions, for the strategies that learn from them. Without them `experience` ranks as `incremental` does.
    pub fn with_history(self, history: Option<&'a History>) -> Self {
        Self { history, ..self }
    }

    pub fn catalogue(&self) -> &'a Catalogue {
        self.catalogue
    }

    pub fn strategy(&self) -> &Strategy {
        &self.strategy
    }

    /// A session that shows `start` in its first cycle.
    pub fn session(&self, start: Case) -> Session<'_> {
        Session::checked(Setup { catalogue: self.catalogue, strategy: &self.strategy, history: self.history }, start)
    }
}
