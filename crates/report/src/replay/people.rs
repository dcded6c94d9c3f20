//! What the model learned of each logged strategy's people.

use critlab_analysis::words::Style;
use critlab_experiments::replay::{Description, Replay};

use crate::table::SHARE;
use crate::{Block, Cell, Table};

const MOST_DESCRIBED: usize = 12;
/// A way of choosing is remarked on if it is this many times as common as it would be otherwise.
const MARKED: f64 = 1.4;

fn percent(share: f64) -> String {
    Style::Percent(0).write(share)
}

fn unit_critiques(people: &Description) -> Option<String> {
    let (largest, dearest, by_chance) = (people.largest_first?, people.dearest_first?, people.by_chance?);
    let against_chance = |share| format!("({} of the time, against {} by chance)", percent(share), percent(by_chance));
    let manner = if largest.max(dearest) < MARKED * by_chance {
        "show no strong rule for which difference to critique".into()
    } else if largest > dearest {
        format!("tend to critique the largest difference first {}", against_chance(largest))
    } else {
        format!("tend to critique the feature that they themselves mind most {}", against_chance(dearest))
    };
    Some(format!(
        "{manner}, and {} of their unit critiques lead away from what they seem to want.",
        percent(people.slip?)
    ))
}

fn offers(people: &Description) -> Option<String> {
    let (readiness, partly) = (percent(people.readiness?), percent(people.partly_fitting?));
    Some(format!(
        "When an offer fits they take one {readiness} of the time, and {partly} of those they take fit only in part."
    ))
}

fn accepting(people: &Description) -> Option<String> {
    Some(match people.settling? {
        share if share < 0.05 => "They accept hardly anything but the very item that they want.".into(),
        share => format!("They settle: {} of the items that they accept differ from their wish.", percent(share)),
    })
}

fn giving_up(people: &Description) -> Option<String> {
    let (stalled, otherwise) = (people.giving_up_stalled?, people.giving_up_otherwise?);
    let [when_stalled, at_other_times] = [stalled, otherwise].map(|share| Style::Percent(1).write(share));
    Some(if stalled.max(otherwise) < 0.002 {
        "They hardly ever give up.".into()
    } else if stalled > 2.0 * otherwise {
        format!(
            "They give up when nothing improves: {when_stalled} a cycle after three without progress, else {at_other_times}."
        )
    } else {
        format!(
            "Lack of progress is not what makes them give up: {at_other_times} a cycle, and {when_stalled} when stalled."
        )
    })
}

/// A paragraph on the people who met one strategy.
pub(super) fn in_words(name: &str, people: &Description) -> String {
    let opening = unit_critiques(people).unwrap_or("made too few unit critiques to describe.".into());
    let browsing = people.browsing.filter(|&share| share > 0.02);
    let changing = people.change_of_mind.filter(|&share| share > 0.3);
    let sentences = [
        Some(format!("In sessions logged as {name}, people {opening}")),
        offers(people),
        accepting(people),
        giving_up(people),
        browsing.map(|share| format!("Browsing and the like is {} of their feedback.", percent(share))),
        changing.map(|share| format!("In {} of sessions they start out after something else.", percent(share))),
    ];
    sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn table(replay: &Replay) -> Table {
    let row = |(name, people): (&String, &Description)| {
        let shares = [
            people.slip,
            people.largest_first,
            people.dearest_first,
            people.readiness,
            people.partly_fitting,
            people.settling,
            people.giving_up_stalled,
            people.giving_up_otherwise,
        ];
        let favoured = Cell::text(people.favoured_feature.clone().unwrap_or_default());
        [Cell::group(name)].into_iter().chain(shares.map(|share| Cell::number(share, SHARE))).chain([favoured])
    };
    let columns = [
        "Logged",
        "Slips",
        "Largest difference first",
        "Own feature first",
        "Takes a fitting offer",
        "Offers that partly fit",
        "Settles",
        "Gives up when stalled",
        "Gives up otherwise",
        "Favoured feature",
    ];
    let caption = "Each logged strategy's people: shares of their choices, judged against each session's wish.";
    Table::new("fitted-users", caption, &columns).with(replay.fitted_users.iter().map(row)).trimmed()
}

pub(super) fn blocks(replay: &Replay) -> Vec<Block> {
    let paragraphs =
        replay.fitted_users.iter().take(MOST_DESCRIBED).map(|(name, people)| Block::Text(in_words(name, people)));
    paragraphs.chain([Block::Table(table(replay))]).collect()
}
