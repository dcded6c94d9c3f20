//! Whether people answered as often in each group. If not, those who did may differ between the groups.

use critlab_logs::Group;

use super::{Concern, Gap, OfGroup, Subject};
use crate::measures::{Definition, MetricLevel};
use crate::stats::{ENOUGH_USERS, Jackknife};

/// A smaller difference in the shares missing could not move a comparison much.
const LEAST_GAP: f64 = 0.05;

fn share_missing(definition: &Definition, group: &Group) -> Option<Jackknife> {
    let mut sums = definition.sums_by_user(group);
    for (sum, (_, sessions)) in sums.iter_mut().zip(group.by_user()) {
        let [_, answered] = *sum;
        let asked = if definition.level == MetricLevel::Session { sessions.len() as f64 } else { 1.0 };
        *sum = [asked - answered, asked];
    }
    Jackknife::ratio(&group.users, &sums)
}

fn gap(definition: &Definition, groups: &[Group]) -> Option<Gap> {
    let large = groups.iter().filter(|group| group.users.len() >= ENOUGH_USERS);
    let mut shares: Vec<_> = large.filter_map(|group| Some((group, share_missing(definition, group)?))).collect();
    shares.sort_by(|(_, a), (_, b)| a.estimate.value.total_cmp(&b.estimate.value));
    let [least, .., most] = shares.as_slice() else { return None };
    let [most_share, least_share] = [most, least].map(|(_, share)| share);
    let difference = most_share.difference(least_share);
    // The two extremes were picked from every pair.
    let pairs = (shares.len() * (shares.len() - 1) / 2) as f64;
    let is_real = difference.p().is_none_or(|p| p * pairs < 0.05);
    let [most, least] =
        [most, least].map(|(group, share)| OfGroup { group: group.name.clone(), value: share.estimate.value });
    (is_real && difference.value >= LEAST_GAP).then(|| Gap { metric: definition.measure.name.clone(), most, least })
}

pub(super) fn uneven_gaps(subject: &Subject) -> Option<Concern> {
    let columns = subject.definitions.iter().filter(|definition| definition.measure.is_column);
    let gaps: Vec<Gap> = columns.filter_map(|definition| gap(definition, &subject.context.trial.groups)).collect();
    (!gaps.is_empty()).then_some(Concern::UnevenlyMissing(gaps))
}
