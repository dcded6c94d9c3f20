//! Counts the critiques that users made, and the places of the offers that they took.

use std::collections::BTreeMap;

use critlab_recommender_core::syntax::{self, Syntax};
use critlab_tables::Texts;
use critlab_tables::number::is_missing;

use super::Action;

/// Longer text that is no critique may be something a person typed, and stays out of the results.
const LONGEST_LABEL: usize = 40;
const REMEMBERED_TEXTS: usize = 1 << 17;
const MOST_PLACES: usize = 32;

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Usage {
    /// By critique, without its values and with its parts in order.
    pub critiques: BTreeMap<String, u64>,
    /// By place: the feedback cycles with an offer there, and those in which it was taken.
    pub places: Vec<OfferCount>,
    /// The accepts whose rows name an item and a target, and those in which the two differ.
    pub targets: TargetCount,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct OfferCount {
    pub shown: u64,
    pub taken: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct TargetCount {
    pub accepted: u64,
    pub missed: u64,
}

impl Usage {
    pub fn merge(&mut self, other: &Self) {
        other
            .critiques
            .iter()
            .for_each(|(critique, count)| *self.critiques.entry(critique.clone()).or_default() += count);
        self.targets.accepted += other.targets.accepted;
        self.targets.missed += other.targets.missed;
        self.places.resize(self.places.len().max(other.places.len()), OfferCount::default());
        self.places
            .iter_mut()
            .zip(&other.places)
            .for_each(|(own, more)| *own = OfferCount { shown: own.shown + more.shown, taken: own.taken + more.taken });
    }

    pub fn count_accept(&mut self, item: &[u8], target: &[u8]) {
        if !item.is_empty() && !target.is_empty() {
            self.targets.accepted += 1;
            self.targets.missed += u64::from(!super::same_id(item, target));
        }
    }

    pub fn count_offers(&mut self, offers: usize, taken: Option<usize>) {
        let offers = offers.min(MOST_PLACES);
        self.places.resize(self.places.len().max(offers), OfferCount::default());
        self.places[..offers].iter_mut().for_each(|place| place.shown += 1);
        taken.filter(|&place| place < offers).inspect(|&place| self.places[place].taken += 1);
    }
}

/// A critique as it is counted, and the action that it amounts to. That is unknown if it does not parse.
pub fn label(syntax: &Syntax, text: &str) -> (String, Action) {
    match syntax.parse(text) {
        Ok(mut parts) => {
            parts.sort();
            parts.dedup();
            let label = syntax::write(parts.iter().map(|part| (part.feature.as_str(), part.operator, None)));
            (label, Action::of_parts(parts.len()))
        }
        Err(_) if is_missing(text) => (String::new(), Action::Empty),
        Err(_) => (if text.len() <= LONGEST_LABEL { text } else { "(other text)" }.into(), Action::Unknown),
    }
}

/// A critique's label, as its number, and the action that it amounts to.
pub(super) type Labelled = (u32, Action);

pub(super) struct UsageCounter<'a> {
    syntax: &'a Syntax,
    texts: Texts,
    labelled: Vec<Labelled>,
    labels: Texts,
    /// By group, then by label.
    counts: Vec<Vec<u64>>,
    offers: Vec<Usage>,
}

impl<'a> UsageCounter<'a> {
    pub fn new(syntax: &'a Syntax) -> Self {
        let (texts, labels) = Default::default();
        Self { syntax, texts, labelled: vec![(0, Action::Empty)], labels, counts: Vec::new(), offers: Vec::new() }
    }

    #[inline]
    pub fn label(&mut self, text: &[u8]) -> Labelled {
        self.texts.find(text).map(|known| self.labelled[known as usize]).unwrap_or_else(|| self.learn(text))
    }

    fn learn(&mut self, text: &[u8]) -> Labelled {
        if self.labelled.len() > REMEMBERED_TEXTS {
            self.texts = Texts::default();
            self.labelled.truncate(1);
        }
        let (label, action) = label(self.syntax, &String::from_utf8_lossy(text));
        self.texts.intern(text);
        self.labelled.push((self.labels.intern(label.as_bytes()), action));
        self.labelled[self.labelled.len() - 1]
    }

    #[inline(always)]
    pub fn count(&mut self, group: usize, label: u32, times: u64) {
        match self.counts.get_mut(group).and_then(|counts| counts.get_mut(label as usize)) {
            Some(count) => *count += times,
            None => self.count_first(group, label, times),
        }
    }

    #[cold]
    fn count_first(&mut self, group: usize, label: u32, times: u64) {
        self.counts.resize(self.counts.len().max(group + 1), Vec::new());
        self.counts[group].resize(label as usize, 0);
        self.counts[group].push(times);
    }

    /// Counts a feedback cycle's offers. `taken` is the label of its critique, if that was compound.
    pub fn count_offers(&mut self, group: usize, offered: &[u8], taken: Option<u32>) {
        let (offers, place) = match taken {
            None if !offered.contains(&b'`') => (
                usize::from(!matches!(offered, b"" | b"NA")) + offered.iter().filter(|&&byte| byte == b'|').count(),
                None,
            ),
            _ => {
                let offers = Syntax::offers(str::from_utf8(offered).unwrap_or_default()).unwrap_or_default();
                (
                    offers.len(),
                    taken.and_then(|taken| offers.iter().position(|offer| self.label(offer.as_bytes()).0 == taken)),
                )
            }
        };
        self.of(group).count_offers(offers, place);
    }

    /// A group's counts, but for those of critiques.
    pub fn of(&mut self, group: usize) -> &mut Usage {
        self.offers.resize(self.offers.len().max(group + 1), Usage::default());
        &mut self.offers[group]
    }

    /// Adds its counts to those of each group. `names` are the groups' names by their numbers.
    pub fn finish<'n>(self, names: impl Iterator<Item = &'n str>, all: &mut BTreeMap<String, Usage>) {
        for ((name, counts), mut usage) in names
            .zip(self.counts.into_iter().chain(std::iter::repeat(Vec::new())))
            .zip(self.offers.into_iter().chain(std::iter::repeat(Usage::default())))
        {
            let counted = self.labels.iter().zip(counts).skip(1).filter(|(_, count)| *count > 0);
            usage.critiques = counted.map(|(label, count)| (label.into(), count)).collect();
            if usage != Usage::default() {
                all.entry(name.into()).or_default().merge(&usage);
            }
        }
    }
}
