//! Finds a log's items and critiques in a catalogue.

mod problems;

use std::collections::{BTreeMap, HashMap};

use critlab_logs::{Action, CleanCycle, CleanLog, CleanSession, Role};
use critlab_recommender_core::random::{identity, mix};
use critlab_recommender_core::replay::{Act, LoggedCycle, LoggedSession};
use critlab_recommender_core::syntax::Syntax;
use critlab_recommender_core::{Case, Catalogue, Critique, History, WrittenCritique};
use critlab_tables::{name_key, usual_spellings};

pub struct WrittenCycle {
    pub item: String,
    pub action: String,
    pub critique: String,
    pub offered: String,
}

pub struct Resolved<'a> {
    log: &'a CleanLog,
    pub catalogue: &'a Catalogue,
    /// The sessions kept, by logged strategy.
    pub groups: BTreeMap<&'a str, Vec<&'a CleanSession>>,
    /// By the number of each distinct text.
    items: Vec<Option<Case>>,
    critiques: Vec<Result<WrittenCritique, String>>,
    offers: Vec<Vec<Critique>>,
}

/// A data frame writes the id 7 as 7.0 once any cell of its column is missing.
fn find_case(catalogue: &Catalogue, id: &str) -> Option<Case> {
    if id.is_empty() {
        return None;
    }
    catalogue.find(id).or_else(|| match id.strip_suffix(".0") {
        Some(whole) => catalogue.find(whole),
        None => catalogue.find(&format!("{id}.0")),
    })
}

fn groups_of(log: &CleanLog) -> BTreeMap<&str, Vec<&CleanSession>> {
    let mut spellings = BTreeMap::<&str, Vec<&CleanSession>>::new();
    for session in log.kept() {
        spellings.entry(log.strategy(session)).or_default().push(session);
    }
    let usual = usual_spellings(spellings.iter().map(|(&name, sessions)| (name, sessions.len() as u64)));
    let mut groups = BTreeMap::<&str, Vec<&CleanSession>>::new();
    for (sessions, usual) in spellings.values().zip(usual) {
        // Lower case comes first, so that the parts of a split log agree where they can.
        let name = spellings.get_key_value(name_key(usual).as_str()).map_or(usual, |(&name, _)| name);
        groups.entry(name).or_default().extend(sessions);
    }
    groups
}

impl<'a> Resolved<'a> {
    pub fn new(log: &'a CleanLog, catalogue: &'a Catalogue, syntax: &Syntax) -> Self {
        let resolve =
            |text: &str| WrittenCritique::new(catalogue, &syntax.parse(text).map_err(|error| error.to_string())?);
        let units_of = |text: &str| resolve(text).ok().and_then(|critique| critique.units).unwrap_or_default();
        let mut known: HashMap<&str, Critique, foldhash::fast::RandomState> = HashMap::default();
        let mut offers = Vec::new();
        for list in log.offered().iter() {
            let texts = Syntax::offers(list).unwrap_or(vec![list]);
            offers.push(texts.into_iter().map(|text| *known.entry(text).or_insert_with(|| units_of(text))).collect());
        }
        Self {
            log,
            catalogue,
            groups: groups_of(log),
            items: log.items().iter().map(|id| find_case(catalogue, id)).collect(),
            critiques: log.critiques().iter().map(|text| resolve(text)).collect(),
            offers,
        }
    }

    fn act(&self, cycle: &CleanCycle) -> Act<'_> {
        match cycle.action {
            Action::Unit | Action::Compound => {
                self.critiques[cycle.critique as usize].as_ref().map_or(Act::UnknownCritique, Act::Critique)
            }
            Action::Other => Act::Other,
            Action::Accept => Act::Accept,
            _ => Act::Abandon,
        }
    }

    pub fn session(&self, session: &CleanSession) -> LoggedSession<'_> {
        let has_offers = self.log.has(Role::Offered);
        let logged = |cycle: CleanCycle| LoggedCycle {
            item: self.items[cycle.item as usize],
            act: self.act(&cycle),
            offered: (has_offers && !cycle.is_implied).then(|| self.offers[cycle.offered as usize].as_slice()),
        };
        let target = find_case(self.catalogue, self.log.target(session));
        LoggedSession { cycles: self.log.cycles(session).map(logged).collect(), target }
    }

    /// A number for a session's user. A session with none is its own.
    pub fn owner(&self, session: &CleanSession) -> u64 {
        match self.log.user(session) {
            "" => self.identity(session),
            user => identity(user),
        }
    }

    pub fn identity(&self, session: &CleanSession) -> u64 {
        mix([self.log.user(session), self.log.id(session)].map(identity))
    }

    /// What the reading of the log found.
    pub fn ingest(&self) -> &critlab_logs::IngestReport {
        &self.log.ingest
    }

    /// The strategy that a session was logged under.
    pub fn strategy(&self, session: &CleanSession) -> &str {
        self.log.strategy(session)
    }

    /// As the log writes it, for a user who asked for this session by its id.
    pub fn session_id(&self, session: &CleanSession) -> &str {
        self.log.id(session)
    }

    /// What output calls a session.
    pub fn session_name(&self, session: &CleanSession) -> String {
        self.log.session_identity(session).shown(self.log.keeps_ids()).into()
    }

    /// What output calls a session's user. A session with none is its own.
    pub fn user_name(&self, session: &CleanSession) -> String {
        self.log.user_identity(session).shown(self.log.keeps_ids()).into()
    }

    /// A session's cycles as the log wrote them.
    pub fn written(&self, session: &CleanSession) -> Vec<WrittenCycle> {
        let log = self.log;
        let written = |cycle: CleanCycle| WrittenCycle {
            item: log.items().get(cycle.item).into(),
            action: cycle.action.word().into(),
            critique: log.critiques()[cycle.critique as usize].clone(),
            offered: log.offered().get(cycle.offered).into(),
        };
        log.cycles(session).map(written).collect()
    }

    /// The one session that has this id or pseudonym.
    pub fn find(&self, id: &str) -> critlab_tables::Result<&CleanSession> {
        self.log.find(id)
    }

    /// The accepted sessions, for the `experience` ranking to learn from.
    pub fn history(&self) -> History {
        let mut history = History::default();
        for session in self.log.kept() {
            let logged = self.session(session);
            let units_of =
                |cycle: &LoggedCycle| if let Act::Critique(critique) = cycle.act { critique.units } else { None };
            let critiques = logged.cycles.iter().filter_map(units_of);
            if let Some(accepted) = logged.cycles.last().and_then(|last| last.item).filter(|_| logged.is_accepted()) {
                history.add(self.owner(session), critiques.flat_map(|critique| critique.units().to_vec()), accepted);
            }
        }
        history
    }
}
