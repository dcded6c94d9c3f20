//! Which groups are set against which.

use std::cmp::Reverse;

use critlab_logs::Group;
use critlab_tables::{Problem, Result, quoted_list, same_name};

/// With more groups than this, each is compared with the baseline only.
pub(crate) const MOST_GROUPS_PAIRED: usize = 8;

const CONTROL_NAMES: [&str; 4] = ["control", "baseline", "standard", "default"];

/// Why a group is the baseline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Choice {
    Asked,
    NamedAsControl,
    Largest,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Baseline {
    pub group: usize,
    pub choice: Choice,
}

impl Baseline {
    /// `None` if every pair is compared.
    pub fn choose(groups: &[Group], asked: Option<&str>) -> Result<Option<Self>> {
        let find = |name: &str| {
            let exactly = groups.iter().position(|group| group.name == name);
            exactly.or_else(|| groups.iter().position(|group| same_name(&group.name, name)))
        };
        if let Some(name) = asked {
            let names = || quoted_list(groups.iter().map(|group| &group.name));
            let unknown =
                || Problem::new(format!("the baseline `{name}` is not one of the groups, which are {}", names()));
            return Ok(Some(Self { group: find(name).ok_or_else(unknown)?, choice: Choice::Asked }));
        }
        if groups.len() <= MOST_GROUPS_PAIRED {
            return Ok(None);
        }
        if let Some(group) = CONTROL_NAMES.into_iter().find_map(find) {
            return Ok(Some(Self { group, choice: Choice::NamedAsControl }));
        }
        let largest = (0..groups.len()).min_by_key(|&group| Reverse((groups[group].users.len(), groups[group].size())));
        Ok(largest.map(|group| Self { group, choice: Choice::Largest }))
    }
}

/// Each pair is `a`, then `b`.
pub(crate) fn pairs(groups: usize, baseline: Option<Baseline>) -> Vec<[usize; 2]> {
    match baseline {
        Some(Baseline { group: a, .. }) => (0..groups).filter(|&b| b != a).map(|b| [a, b]).collect(),
        None => (0..groups).flat_map(|a| (a + 1..groups).map(move |b| [a, b])).collect(),
    }
}
