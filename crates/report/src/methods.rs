//! The methods, in enough detail to write a paper's section from.

use critlab_analysis::Analysis;
use critlab_analysis::measures::{GroupResult, Kind, Population};
use critlab_analysis::stats::Confidence;
use critlab_analysis::words::list;

fn inference(confidence: Confidence) -> [String; 2] {
    let [level, alpha] = [confidence.0 * 100.0, confidence.alpha()].map(|value| (value * 1e6).round() / 1e6);
    [
        format!(
            "Intervals ({level}%) and tests take the user as the independent unit. Standard errors come from a leave-one-user-out \
             jackknife, with Student's t on (Σw)²/Σw² − 1 degrees of freedom, where w is each user's weight in the estimate. Mean lengths \
             and times have intervals on the log scale; shares and ratings have Wilson's interval at the effective sample size. \
             Differences are jackknifed over all users involved, whether they met one group or both, on the smaller of the \
             Welch-Satterthwaite and the effective-user degrees of freedom. Differences of shares carry Agresti and Caffo's \
             allowance, and relative differences have Fieller's interval. P-values are two-sided, and Holm-corrected within each \
             measure, with all metrics and scales as one; intervals are not corrected."
        ),
        format!(
            "A difference is reported when its corrected p is below {alpha} and each side has at least 6 users. \"No difference\" means \
             that the whole interval lies within 5% of the reference length or time, 3 points of a share, or a tenth of a standard \
             deviation of another metric; anything else is \"no evidence\". Shorter sessions do not count as a gain where completion \
             was significantly lower."
        ),
    ]
}

const TIME: &str = " Time runs from a session's first cycle to its last, or to the last answer where that was logged. A cycle with a \
    pause of over 5 minutes counts as the mean of its session's other cycles, unless over a quarter of all cycles are so long. Groups are \
    compared on the geometric mean.";

const WITHIN: &str = " Success within N cycles and length capped at N are over all sessions; one that was not accepted by then counts as N.";

const METRICS: &str = "A metric's values within a session are averaged, unless its name says otherwise. A value that all of a user's \
    sessions in a group share counts once for that user. Missing values are left out.";

const SCALES: &str = " A scale's score is the mean of its items, after reversal, where at least half were answered. Cronbach's α is over \
    the questionnaires with every item answered, all groups together.";

const SPLIT: &str = "The papers' method splits sessions at their median frequency (ties go high, or low if nothing lies below the median) \
    and compares the halves' lengths with Welch's t test and the Mann-Whitney test, taking sessions as independent. Frequency is a ratio \
    over length, so the split shows a difference even where there is no effect. The expected values keep each session's length and ending \
    and replace its choice at each cycle by a coin with that cycle's observed share; they are computed exactly from the Poisson-binomial \
    distribution, treat users as alike, and are a yardstick, not a test.";

fn of_comparisons(analysis: &Analysis) -> String {
    let mut text = String::from(
        "Effect sizes are Cohen's d, by the pooled standard deviation of the values, or Cohen's h for a share.",
    );
    if !analysis.adjusted_for.is_empty() {
        text += &format!(
            " Differences are adjusted for {}, by one least-squares regression of each measure on the groups and those terms, \
             jackknifed by user; the groups' means are as observed. Where the adjustment inflates a difference's variance by v, the \
             effective number of users is divided by 4v − 3.",
            list(&analysis.adjusted_for)
        );
    }
    if analysis.adjusted_for.iter().any(|name| name == "order") {
        text += " Order enters as a step after a user's first session, the logarithm of the session's position and the position itself, \
                 and as a step for each later block where users met the groups in blocks.";
    }
    if analysis.comparisons.iter().any(|comparison| comparison.task_adjusted.is_some()) {
        text += " The difference adjusted for task comes from a regression of length on the two groups, with a fixed effect for each \
                 target and any other adjustment.";
    }
    if analysis.factorial.is_some() {
        text += " Main effects and interactions are contrasts of the groups' means, each group weighing the same.";
    }
    if !analysis.moderators.is_empty() {
        text += " A moderator is tested by its interaction with the group, in a regression on the two groups with any other adjustment; \
                 of several categories, the two that differ most clearly are tested with Bonferroni's correction.";
    }
    if analysis.strategies.len() > 2 {
        text += " The best group's lead counts as clear only if it beats every other group, by tests that are corrected together. The \
                 lead of the best of many is, on average, overstated.";
    }
    text
}

pub(crate) fn of_analysis(analysis: &Analysis) -> Vec<String> {
    let focus = &analysis.focus_words;
    let population = if analysis.population == Population::Accepted { "the accepted sessions" } else { "all sessions" };
    let has_group_with = |part: fn(&GroupResult) -> bool| analysis.strategies.iter().any(part);
    let mut definitions = format!(
        "A cycle is one recommendation and what the user did with it. A session's length is its number of cycles, the last included, \
         and is measured over {population}. Completion is the share of all sessions that ended with an accepted item."
    );
    if has_group_with(|group| group.frequency.is_some()) {
        definitions += &format!(
            " Application frequency is the share of a session's feedback cycles that used {focus}; it is measured over all sessions \
             that have feedback."
        );
    }
    if has_group_with(|group| group.time.is_some()) {
        definitions += TIME;
    }
    if analysis.measures.iter().any(|measure| measure.kind == Kind::Cycles) {
        definitions += WITHIN;
    }
    let mut methods = vec![definitions];
    if analysis.measures.iter().any(|measure| measure.is_column) {
        methods.push(format!("{METRICS}{}", if analysis.scales.is_empty() { "" } else { SCALES }));
    }
    methods.extend(inference(analysis.confidence));
    if !analysis.comparisons.is_empty() {
        methods.push(of_comparisons(analysis));
    }
    if has_group_with(|group| group.frequency.is_some()) {
        methods.push(SPLIT.into());
    }
    if has_group_with(|group| !group.per_cycle.is_empty()) {
        methods.push(format!(
            "The same-cycle effect is the least-squares slope of the cycles left, or of completion, on the use of {focus}, over feedback \
             cycles, with a fixed effect for each pair of user and cycle number. Where fewer than 6 users both used and did not use them at \
             one cycle, the fixed effect is for the cycle alone and no verdict rests on it. Its p-values are Holm-corrected over the groups. \
             It is an association: users chose their own feedback."
        ));
    }
    methods.extend(crate::simulation::methods(analysis));
    methods
}
