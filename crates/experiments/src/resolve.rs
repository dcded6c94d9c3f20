//! Finds a log's items and critiques in a catalogue.

use std::collections::{BTreeMap, HashMap};

use critlab_recommender_core::random::{identity, mix};
use critlab_recommender_core::replay::{Act, LoggedCycle, LoggedSession, WrittenCritique};
use critlab_recommender_core::syntax::Syntax;
use critlab_recommender_core::{Case, Catalogue, Critique, History};
use critlab_tables::{Problem, name_key, quoted_list, usual_spellings};

use critlab_logs::words::counted;
use critlab_logs::{Action, CleanLog, CleanSession, Cycle, Role};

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
    target: Option<usize>,
}

/// A data frame writes the id 7 as 7.0 once any cell of its column is missing.
fn find_case(catalogue: &Catalogue, id: &str) -> Option<Case> {
    catalogue.find(id).or_else(|| catalogue.find(id.strip_suffix(".0")?))
}

impl<'a> Resolved<'a> {
    pub fn new(log: &'a CleanLog, catalogue: &'a Catalogue, syntax: &Syntax) -> Self {
        let resolve =
            |text: &str| WrittenCritique::new(catalogue, &syntax.parse(text).map_err(|error| error.to_string())?);
        let mut known: HashMap<&str, Critique, foldhash::fast::RandomState> = HashMap::default();
        let mut offer = |text| {
            *known.entry(text).or_insert_with(|| resolve(text).ok().and_then(|own| own.units).unwrap_or_default())
        };
        let offers = log
            .texts(Role::Offered)
            .iter()
            .map(|text| Syntax::offers(text).unwrap_or(vec![text]).into_iter().map(&mut offer).collect());

        let mut spellings = BTreeMap::<&str, Vec<&CleanSession>>::new();
        log.kept().for_each(|session| spellings.entry(log.group(session)).or_default().push(session));
        let usual = usual_spellings(spellings.iter().map(|(&name, sessions)| (name, sessions.len() as u64)));
        let mut groups = BTreeMap::<&str, Vec<&CleanSession>>::new();
        for (sessions, usual) in spellings.values().zip(usual) {
            // Lower case comes first, so that the parts of a split log agree where they can.
            let name = spellings.get_key_value(name_key(usual).as_str()).map_or(usual, |(&name, _)| name);
            groups.entry(name).or_default().extend(sessions);
        }
        Self {
            log,
            catalogue,
            groups,
            items: log.texts(Role::Item).iter().map(|id| find_case(catalogue, id)).collect(),
            critiques: log.critiques.iter().map(resolve).collect(),
            offers: offers.collect(),
            target: log.layout.slot(Role::Target.name()),
        }
    }

    fn act(&self, cycle: &Cycle) -> Act<'_> {
        match cycle.step.action {
            Action::Unit | Action::Compound => {
                self.critiques[cycle.critique as usize].as_ref().map_or(Act::UnknownCritique, Act::Critique)
            }
            Action::Other => Act::Other,
            Action::Accept => Act::Accept,
            _ => Act::Stop,
        }
    }

    pub fn session(&self, session: &CleanSession) -> LoggedSession<'_> {
        let has_offers = self.log.layout.has(Role::Offered);
        let cycle = |cycle: &Cycle| LoggedCycle {
            item: self.items[cycle.item as usize],
            act: self.act(cycle),
            offered: (has_offers && !cycle.is_implied).then(|| self.offers[cycle.offered as usize].as_slice()),
        };
        let target = find_case(self.catalogue, self.log.value(session, self.target));
        LoggedSession { cycles: self.log.cycles(session).iter().map(cycle).collect(), target }
    }

    /// A number for a session's user; a session with none is its own.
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
    pub fn intake(&self) -> &critlab_logs::Intake {
        &self.log.intake
    }

    /// The strategy that a session was logged under.
    pub fn strategy(&self, session: &CleanSession) -> &str {
        self.log.group(session)
    }

    /// As the log writes it, for a user who asked for this session by its id.
    pub fn session_id(&self, session: &CleanSession) -> &str {
        self.log.id(session)
    }

    /// What output calls a session.
    pub fn session_name(&self, session: &CleanSession) -> String {
        self.log.id(session).into()
    }

    /// What output calls a session's user. A session with none is its own.
    pub fn user_name(&self, session: &CleanSession) -> String {
        Some(self.log.user(session)).filter(|user| !user.is_empty()).unwrap_or(self.log.id(session)).into()
    }

    /// A session's cycles as the log wrote them.
    pub fn written(&self, session: &CleanSession) -> Vec<WrittenCycle> {
        let log = self.log;
        let written = |cycle: &Cycle| WrittenCycle {
            item: log.texts(Role::Item).get(cycle.item).into(),
            action: cycle.step.action.word().into(),
            critique: log.critiques.get(cycle.critique).into(),
            offered: log.texts(Role::Offered).get(cycle.offered).into(),
        };
        log.cycles(session).iter().map(written).collect()
    }

    pub fn find(&self, id: &str) -> critlab_tables::Result<&CleanSession> {
        match self.log.kept().filter(|session| self.log.id(session) == id).collect::<Vec<_>>().as_slice() {
            [only] => Ok(only),
            [] => {
                let ids = quoted_list(self.log.kept().take(5).map(|session| self.log.id(session)));
                Err(Problem::new(format!("`{id}` is not among the sessions kept, which start with {ids}")).into())
            }
            several => {
                let users = quoted_list(several.iter().map(|session| self.log.user(session)));
                Err(Problem::new(format!("the users {users} each have a session `{id}`"))
                    .remedy("Pick one with --where user=NAME.")
                    .into())
            }
        }
    }

    /// Why nothing at all could be replayed, if so.
    pub fn mismatch(&self) -> Option<Problem> {
        let items = self.log.texts(Role::Item);
        let has = |role| self.log.layout.has(role) || (role == Role::Critique && self.log.layout.has(Role::Feature));
        if let Some(role) = [Role::Item, Role::Critique].into_iter().find(|&role| !has(role)) {
            let cause = format!("the log has no column `{}`, so its sessions cannot be followed", role.name());
            return Some(Problem::new(cause).remedy(self.log.layout.how_to_name(role)));
        }
        let example = items.iter().skip(1).min().unwrap_or_default();
        let cause = format!(
            "none of the log's items, such as `{example}`, is in the catalogue, whose ids are like `{}`",
            self.catalogue.id(0)
        );
        self.items
            .iter()
            .all(Option::is_none)
            .then(|| Problem::new(cause).remedy("Give the trial's own catalogue, and name its id column with --id."))
    }

    /// The accepted sessions, for the `experience` ranking to learn from.
    pub fn history(&self) -> History {
        let mut history = History::default();
        for session in self.log.kept() {
            let logged = self.session(session);
            let critiques = logged
                .cycles
                .iter()
                .filter_map(|cycle| if let Act::Critique(critique) = cycle.act { critique.units } else { None });
            if let Some(accepted) = logged.cycles.last().and_then(|last| last.item).filter(|_| logged.is_accepted()) {
                history.add(self.owner(session), critiques.flat_map(|critique| critique.units().to_vec()), accepted);
            }
        }
        history
    }

    /// Each item, target and critique that the catalogue does not have, at the first row with it.
    pub fn problems(&self) -> Vec<Problem> {
        let mut found = BTreeMap::<String, (&Cycle, u64)>::new();
        let mut note = |cycle, cause: String| found.entry(cause).or_insert((cycle, 0)).1 += 1;
        for session in self.log.kept() {
            let (cycles, target) = (self.log.cycles(session), self.log.value(session, self.target));
            if !target.is_empty() && find_case(self.catalogue, target).is_none() {
                note(&cycles[0], format!("the target `{target}` is not in the catalogue"));
            }
            for cycle in cycles {
                if cycle.item != 0 && self.items[cycle.item as usize].is_none() {
                    note(
                        cycle,
                        format!("the item `{}` is not in the catalogue", self.log.texts(Role::Item).get(cycle.item)),
                    );
                }
                if let (Err(why), Act::UnknownCritique, 1..) =
                    (&self.critiques[cycle.critique as usize], self.act(cycle), cycle.critique)
                {
                    note(
                        cycle,
                        format!(
                            "the critique `{}` does not fit the catalogue: {why}",
                            self.log.critiques.get(cycle.critique)
                        ),
                    );
                }
                if self.offers[cycle.offered as usize].contains(&Critique::default()) {
                    note(cycle, "an offer does not fit the catalogue".into());
                }
            }
        }
        let problem = |(cause, (cycle, rows)): (String, (&Cycle, u64))| {
            let problem = Problem::new(if rows > 1 { format!("{cause} ({})", counted(rows, "row")) } else { cause });
            self.log.locate(
                cycle,
                problem.remedy("Correct the log or the catalogue; replay counts such cycles and goes on."),
            )
        };
        let mut problems: Vec<Problem> = found.into_iter().map(problem).collect();
        problems.sort();
        problems
    }
}
