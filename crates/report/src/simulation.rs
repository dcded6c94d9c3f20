//! What a simulation's report says of who played it.

use critlab_analysis::words::{count, counted, list};
use critlab_analysis::{Analysis, SimulatedGroup, SimulatedUser};

/// Each completes "Each session is played by".
const KINDS: [(&str, &str); 11] = [
    (
        "exact",
        "an artificial user who wants one target, picks any unit critique that fits it, and accepts nothing else",
    ),
    ("largest-first", "an artificial user who wants one target, and critiques the feature that differs most from it"),
    ("content", "an artificial user who wants one target, and accepts any case with a similarity of 0.95 to it"),
    ("changing", "an artificial user who wants one target, but another case for the first three cycles"),
    ("shopper", "a simulated person with no target, who trades off four features and settles for less as time passes"),
    ("tolerant", "a simulated person who does not notice small differences, and takes offers that help on balance"),
    ("impatient", "a simulated person who wants one target, and may give up when the items stop getting closer"),
    ("methodical", "a simulated person who settles one feature at a time, in their own order"),
    ("satisficer", "a simulated person with no target, who needs an item to clear a bar in each of four features"),
    ("wanderer", "a simulated person who browses, misjudges gaps, comes round to what is shown, and dislikes jumps"),
    ("fitted", "a simulated person whose way of choosing was fitted to the history's sessions, as in a replay"),
];

fn groups(analysis: &Analysis) -> impl Iterator<Item = &SimulatedGroup> {
    analysis.strategies.iter().filter_map(|group| group.simulation.as_ref())
}

pub(crate) fn user(analysis: &Analysis) -> Option<&SimulatedUser> {
    groups(analysis).next().map(|group| &group.user)
}

fn user_settings(user: &SimulatedUser) -> String {
    let chance = |chance: Option<f64>| chance.map_or("each person's own".into(), |chance| chance.to_string());
    let tasks = if user.leave_one_out { "leave-one-out task" } else { "random task" };
    let people = user.people.map(|people| format!(" shared by {} people", count(people))).unwrap_or_default();
    format!(
        "user kind {}, slip {}, compound {}, limit {}, {}{people}, seed {}",
        user.kind,
        chance(user.slip),
        chance(user.compound),
        user.limit,
        counted(user.tasks, tasks),
        user.seed
    )
}

fn strategy_settings(group: &SimulatedGroup) -> String {
    let strategy = &group.settings;
    format!(
        "{} (ranking {}, selector {}, k {}, min-support {}, max-size {}, alpha {})",
        strategy.name,
        strategy.ranking.name(),
        strategy.selector.name(),
        strategy.k,
        strategy.min_support,
        strategy.max_size,
        strategy.alpha
    )
}

/// For the first screen and the terminal. Empty unless the results are a simulation's.
pub(crate) fn notices(analysis: &Analysis) -> Vec<String> {
    let Some(user) = user(analysis) else { return Vec::new() };
    let mut notices = vec![format!(
        "These people are simulated: {}. Real people have reversed such results, so use them to choose what to try.",
        user_settings(user)
    )];
    for group in groups(analysis) {
        notices.extend(departures(&group.settings.name, group.repeated_items, group.broken_critiques));
    }
    notices
}

/// What an outside recommender did that no built-in one does.
pub(crate) fn departures(name: &str, repeated_items: u64, broken_critiques: u64) -> Option<String> {
    if repeated_items + broken_critiques == 0 {
        return None;
    }
    let (items, critiques) = (counted(repeated_items, "item"), counted(broken_critiques, "critique"));
    Some(format!("{name} showed {items} again, and broke {critiques}."))
}

pub(crate) fn methods(analysis: &Analysis) -> Vec<String> {
    let Some(user) = user(analysis) else { return Vec::new() };
    let who = KINDS.iter().find(|&&(kind, _)| kind == user.kind).map_or("a simulated person", |&(_, who)| who);
    let unit = if user.people.is_some() { "person" } else { "task" };
    let played = format!(
        "Each session is played by {who}. Slip is the chance of a unit critique picked at random, compound the chance \
         of taking an offer that suits them, and limit the cycle at which they give up. The settings were: {}. Every \
         strategy gets the same tasks, and each {unit} counts as a user, so comparisons are paired. Overlap is the mean \
         Jaccard overlap between the unit critiques of each pair of a cycle's offers. Real people have reversed such \
         results: in the user study of McCarthy, McGinty, Smyth and Reilly (2005), diversity lengthened their sessions, \
         though it had shortened an artificial user's.",
        user_settings(user)
    );
    let strategies = list(groups(analysis).map(strategy_settings));
    vec![played, format!("The strategies were {strategies}.")]
}
