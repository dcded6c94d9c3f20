//! Gives each kind of feedback a small number, its move: the most used critiques and words each have one, and
//! the rest share one for each action.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use critlab_logs::{Action, CritiqueLabel, Step, Trial};
use critlab_recommender_core::Operator;

/// One bit of a `u64` stands for each.
pub(super) const MOST_MOVES: usize = 64;
const MOST_NAMED: usize = 56;
/// The most used are found in at most this many sessions, evenly spread.
const MOST_SAMPLED: usize = 20_000;
/// A compound critique with fewer uses than this is pooled, since most are made once or twice.
const FEWEST_COMPOUND_USES: u64 = 10;
/// What rare feedback counts as, by the parts in its critique: none, one, or more.
const POOLS: [&str; 3] = ["other feedback", "other unit", "other compound"];

/// A critique as it bears on the next: which one it is, and a bit for each feature that it turns down or up.
#[derive(Clone, Copy)]
pub(super) struct Turns {
    /// 0 for feedback that is no critique.
    critique: u32,
    down: u64,
    up: u64,
}

impl Turns {
    pub const NONE: Self = Self { critique: 0, down: 0, up: 0 };

    #[inline]
    pub fn is_critique(self) -> bool {
        self.critique != 0
    }

    #[inline]
    pub fn repeats(self, earlier: Self) -> bool {
        self.is_critique() & (self.critique == earlier.critique)
    }

    #[inline]
    pub fn reverses(self, earlier: Self) -> bool {
        (self.down & earlier.up) | (self.up & earlier.down) != 0
    }
}

/// By critique. Past 64 features, the later ones have no bit.
fn turns(critiques: &[CritiqueLabel]) -> Vec<Turns> {
    let mut bits: HashMap<&str, u64> = HashMap::new();
    let mut all = Vec::new();
    for (critique, label) in (0..).zip(critiques) {
        // Texts that people typed share one label in brackets, and are not one critique.
        let mut turns = Turns { critique: if label.text.starts_with('(') { 0 } else { critique }, ..Turns::NONE };
        for part in &label.parts {
            let next_bit = 1u64.checked_shl(bits.len() as u32).unwrap_or(0);
            match part.operator {
                Operator::Less => turns.down |= *bits.entry(&part.feature).or_insert(next_bit),
                Operator::More => turns.up |= *bits.entry(&part.feature).or_insert(next_bit),
                _ => {}
            }
        }
        all.push(turns);
    }
    all
}

/// Numbers all that a step can be: each critique, then a unit and a compound critique that the log does not spell
/// out, then each word for other feedback.
#[inline]
fn kind(step: Step, critiques: usize) -> usize {
    let unspelt = match step.action() {
        Action::Unit => 0,
        Action::Compound => 1,
        _ => 2 + step.word() as usize,
    };
    if step.critique() == 0 { critiques + unspelt } else { step.critique() as usize }
}

struct Kind<'a> {
    name: &'a str,
    parts: usize,
    /// In the sample.
    uses: u64,
}

fn kinds(trial: &Trial) -> Vec<Kind<'_>> {
    let critiques = trial.critiques.iter().map(|label| Kind { name: &label.text, parts: label.parts.len(), uses: 0 });
    let words = ["unit", "compound"].into_iter().chain(trial.words.iter().map(String::as_str));
    let mut kinds: Vec<Kind> = critiques.chain(words.map(|name| Kind { name, parts: 0, uses: 0 })).collect();
    let sessions: usize = trial.groups.iter().map(|group| group.size()).sum();
    for session in trial.sessions().step_by(sessions.div_ceil(MOST_SAMPLED).max(1)) {
        for &step in trial.steps(session) {
            kinds[kind(step, trial.critiques.len())].uses += 1;
        }
    }
    kinds
}

pub(super) struct Moves {
    /// By move, most used first. The last few may be unused.
    pub names: Vec<String>,
    critiques: usize,
    by_kind: Vec<(usize, Turns)>,
}

impl Moves {
    pub fn new(trial: &Trial) -> Self {
        let kinds = kinds(trial);
        let is_common = |kind: &&Kind| kind.uses >= if kind.parts > 1 { FEWEST_COMPOUND_USES } else { 1 };
        let mut named: Vec<&Kind> = kinds.iter().filter(is_common).collect();
        named.sort_by_key(|kind| Reverse(kind.uses));
        named.truncate(MOST_NAMED);
        let is_named = |kind: &Kind| named.iter().any(|common| common.name == kind.name);
        let counted_as: Vec<&str> =
            kinds.iter().map(|kind| if is_named(kind) { kind.name } else { POOLS[kind.parts.min(2)] }).collect();

        let mut uses: BTreeMap<&str, u64> = BTreeMap::new();
        for (name, kind) in counted_as.iter().zip(&kinds) {
            *uses.entry(name).or_default() += kind.uses;
        }
        let mut names: Vec<&str> = uses.keys().copied().collect();
        names.sort_by_key(|name| Reverse(uses[name]));
        let number = |name: &&str| names.iter().position(|listed| listed == name).expect("every name is listed");
        let turns = turns(&trial.critiques).into_iter().chain(std::iter::repeat(Turns::NONE));
        Self {
            by_kind: counted_as.iter().map(number).zip(turns).collect(),
            names: names.into_iter().map(String::from).collect(),
            critiques: trial.critiques.len(),
        }
    }

    /// Whether any critique could reverse another.
    pub fn have_directions(&self) -> bool {
        self.by_kind.iter().any(|(_, turns)| turns.down | turns.up != 0)
    }

    /// A step's move, and its critique.
    #[inline]
    pub fn of(&self, step: Step) -> (usize, Turns) {
        self.by_kind[kind(step, self.critiques)]
    }
}
