use crate::syntax::Part;
use crate::task::Task;
use crate::user::ArtificialUser;
use crate::{Case, Catalogue, Constraint, Critique, Kind, Operator, Session};

/// A logged critique whose features have been found in the catalogue.
#[derive(Clone, Debug, PartialEq)]
pub struct WrittenCritique {
    parts: Vec<(usize, Operator, Option<f64>)>,
    /// The same without its values, if it is made of unit critiques.
    pub units: Option<Critique>,
}

impl WrittenCritique {
    /// Fails with the reason why the catalogue cannot take the critique.
    pub fn new(catalogue: &Catalogue, written: &[Part]) -> Result<Self, String> {
        let features = catalogue.features();
        let resolve = |part: &Part| {
            let name = &part.feature;
            let exactly = features.iter().position(|feature| feature.name == *name);
            let loosely = || features.iter().position(|feature| feature.name.to_lowercase() == name.to_lowercase());
            let index = exactly.or_else(loosely).ok_or_else(|| format!("the catalogue has no feature `{name}`"))?;
            if features[index].kind() == Kind::Nominal && matches!(part.operator, Operator::Less | Operator::More) {
                return Err(format!("`{name}` is nominal, so {} does not apply to it", part.operator));
            }
            let value = |text: &String| features[index].parse(text).ok_or(format!("`{text}` is no value of `{name}`"));
            Ok((index, part.operator, part.value.as_ref().map(value).transpose()?))
        };
        let parts = written.iter().map(resolve).collect::<Result<Vec<_>, String>>()?;
        let units = parts.iter().map(|&(feature, operator, _)| catalogue.unit(feature, operator));
        Ok(Self { units: units.collect::<Option<Vec<_>>>().and_then(Critique::from_units), parts })
    }

    /// Its parts, with the values of `current` where none is written.
    pub fn constraints(&self, catalogue: &Catalogue, current: Case) -> impl Iterator<Item = Constraint> + Clone {
        self.parts.iter().map(move |&(feature, operator, value)| {
            let value = value.unwrap_or_else(|| catalogue.features()[feature].value(current));
            Constraint { feature, operator, value }
        })
    }

    pub fn is_compound(&self) -> bool {
        self.parts.len() > 1
    }

    pub(crate) fn fits(&self, catalogue: &Catalogue, case: Case, current: Case) -> bool {
        self.constraints(catalogue, current).all(|part| catalogue.satisfies(case, &part))
    }
}

/// What the user did in a logged cycle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Act<'a> {
    Critique(&'a WrittenCritique),
    /// A critique that is not written down, or that the catalogue cannot take.
    UnknownCritique,
    /// Feedback such as browsing, which moves the current item and leaves the model alone.
    Other,
    Accept,
    /// The user gave up, or the log stops.
    Stop,
}

#[derive(Clone, Copy, Debug)]
pub struct LoggedCycle<'a> {
    /// `None` if it is not in the catalogue.
    pub item: Option<Case>,
    pub act: Act<'a>,
    /// `None` if the log does not say. An offer that the catalogue cannot take has no parts.
    pub offered: Option<&'a [Critique]>,
}

#[derive(Clone, Debug)]
pub struct LoggedSession<'a> {
    pub cycles: Vec<LoggedCycle<'a>>,
    pub target: Option<Case>,
}

/// The ways in which real logs depart from the engine, counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Untidy {
    /// Cycles that show an item already shown in the session.
    pub repeated_item: u64,
    /// Critiques that the next item does not satisfy.
    pub broken_critique: u64,
    /// Critiques that no remaining case satisfies.
    pub unsatisfiable_critique: u64,
    /// Cycles whose item is missing or not in the catalogue.
    pub unknown_item: u64,
    /// Critiques that are missing, or that the catalogue cannot take.
    pub unknown_critique: u64,
    /// Sessions with no accepted item or target in the catalogue.
    pub no_goal: u64,
}

impl Untidy {
    pub fn merge(&mut self, other: &Self) {
        self.repeated_item += other.repeated_item;
        self.broken_critique += other.broken_critique;
        self.unsatisfiable_critique += other.unsatisfiable_critique;
        self.unknown_item += other.unknown_item;
        self.unknown_critique += other.unknown_critique;
        self.no_goal += other.no_goal;
    }
}

impl LoggedSession<'_> {
    /// The first item that the catalogue knows.
    pub fn start(&self) -> Option<Case> {
        self.cycles.iter().find_map(|cycle| cycle.item)
    }

    pub fn is_accepted(&self) -> bool {
        self.cycles.last().is_some_and(|last| last.act == Act::Accept)
    }

    /// The accepted item, since people settle for close enough; else the target.
    pub fn goal(&self) -> Option<Case> {
        self.cycles.last().filter(|_| self.is_accepted()).and_then(|last| last.item).or(self.target)
    }

    /// What `user` must do to play the session again. One who settles for close enough aims at the
    /// logged target, where there is one: aiming at the accepted item would settle twice.
    pub fn task(&self, user: &ArtificialUser) -> Option<Task> {
        Some(Task::new(self.start()?, self.target.filter(|_| user.close_enough.is_some()).or(self.goal())?))
    }

    /// Adds this session's departures to `untidy`. The strategy of `session` does not matter.
    pub fn count_untidy(&self, session: &mut Session, untidy: &mut Untidy) {
        let catalogue = session.catalogue();
        untidy.no_goal += u64::from(self.goal().is_none());
        let mut started = false;
        for (index, cycle) in self.cycles.iter().enumerate() {
            untidy.unknown_critique += u64::from(cycle.act == Act::UnknownCritique);
            let Some(item) = cycle.item else {
                untidy.unknown_item += 1;
                continue;
            };
            if std::mem::replace(&mut started, true) {
                untidy.repeated_item += u64::from(!session.is_remaining(item));
                session.show(item);
            } else {
                session.restart(item);
            }
            if let Act::Critique(critique) = cycle.act {
                let next = self.cycles.get(index + 1).and_then(|next| next.item);
                let fitting = next.filter(|&next| critique.fits(catalogue, next, item));
                untidy.broken_critique += u64::from(next != fitting);
                if !fitting.is_some_and(|next| session.is_remaining(next)) {
                    session.constrain(critique.constraints(catalogue, item));
                    untidy.unsatisfiable_critique += u64::from(crate::cases::count(&session.state.satisfying) == 0);
                }
            }
        }
    }
}
