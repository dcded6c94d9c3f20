//! The usual answers of questionnaires, as numbers.

use std::collections::{BTreeMap, BTreeSet};

/// Answers that say that the person gave none.
const REFUSALS: [&str; 10] = [
    "no answer",
    "don't know",
    "do not know",
    "i don't know",
    "not applicable",
    "no opinion",
    "prefer not to say",
    "prefer not to answer",
    "refused",
    "skipped",
];

/// Five answers in rising order.
const LADDERS: [[&str; 5]; 4] = [
    ["never", "rarely", "sometimes", "often", "always"],
    ["not at all", "slightly", "moderately", "very", "extremely"],
    ["very poor", "poor", "fair", "good", "very good"],
    ["poor", "fair", "good", "very good", "excellent"],
];

/// The two ends of a scale that has a middle: the low one, then the high one.
const POLES: [[&str; 2]; 10] = [
    ["disagree", "agree"],
    ["dissatisfied", "satisfied"],
    ["unsatisfied", "satisfied"],
    ["unlikely", "likely"],
    ["difficult", "easy"],
    ["hard", "easy"],
    ["unhelpful", "helpful"],
    ["unimportant", "important"],
    ["bad", "good"],
    ["poor", "good"],
];
const STRONG: [&str; 6] = ["strongly", "very", "extremely", "completely", "totally", "fully"];
const MILD: [&str; 3] = ["somewhat", "slightly", "a little"];

/// In lower case, with single spaces and plain apostrophes.
pub(super) fn normal(text: &str) -> String {
    text.to_lowercase()
        .replace('’', "'")
        .split([' ', '_', '\u{a0}'])
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

pub(super) fn is_refusal(word: &str) -> bool {
    REFUSALS.contains(&word)
}

/// The number in `5 - Very`, `5 = Very`, `5. Very`, `5 (Very)` or `Very (5)`. A range such as `18 - 24` has none.
pub(super) fn labelled_number(text: &str) -> Option<f64> {
    let whole = |digits: &str| digits.trim().parse::<i16>().ok().map(f64::from);
    let is_label = |label: &str| label.trim_start().starts_with(char::is_alphabetic);
    let sign = usize::from(text.starts_with(['-', '+']));
    let leading =
        text[sign..].split_once(['-', '–', '—', '=', ':', '.', '(', ')']).filter(|(_, label)| is_label(label));
    let trailing = text.strip_suffix(')').and_then(|rest| rest.rsplit_once('(')).filter(|(label, _)| is_label(label));
    let from_start = leading.and_then(|(digits, _)| whole(&text[..sign + digits.len()]));
    from_start.or_else(|| whole(trailing?.1))
}

/// A set of answers, numbered from 1.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Ladder {
    pub numbers: BTreeMap<String, f64>,
    pub steps: f64,
}

impl Ladder {
    /// `words` are in [`normal`] form. `None` unless they all belong to one known set of answers.
    pub(super) fn find(words: &BTreeSet<String>) -> Option<Self> {
        let listed = || LADDERS.iter().find_map(|ladder| Self::of_list(words, ladder));
        POLES.iter().find_map(|poles| Self::of_poles(words, poles)).or_else(listed)
    }

    fn of_list(words: &BTreeSet<String>, ladder: &[&str; 5]) -> Option<Self> {
        let number = |word: &String| Some((word.clone(), ladder.iter().position(|step| step == word)? as f64 + 1.0));
        Some(Self { numbers: words.iter().map(number).collect::<Option<_>>()?, steps: 5.0 })
    }

    /// Seven steps if both `agree` and `somewhat agree`, or the like, occur; otherwise five.
    fn of_poles(words: &BTreeSet<String>, poles: &[&str; 2]) -> Option<Self> {
        let mut sided = Vec::new();
        for word in words {
            if ["neutral", "undecided"].contains(&word.as_str()) || word.starts_with("neither") {
                sided.push((word, 0.0, None));
                continue;
            }
            let degree_of = |pole: &str| {
                let degree = word.strip_suffix(pole).or_else(|| word.strip_prefix(pole))?.trim();
                (degree.is_empty() || STRONG.contains(&degree) || MILD.contains(&degree)).then_some(degree)
            };
            let (side, degree) =
                [-1.0, 1.0].into_iter().zip(poles).find_map(|(side, pole)| Some((side, degree_of(pole)?)))?;
            sided.push((word, side, Some(degree)));
        }
        let degrees: BTreeSet<&str> = sided.iter().filter_map(|(_, _, degree)| *degree).collect();
        let kinds_of = |list: &[&str]| degrees.iter().filter(|degree| list.contains(degree)).count();
        if kinds_of(&STRONG) > 1 || kinds_of(&MILD) > 1 {
            return None;
        }
        let steps_aside = if degrees.contains("") && kinds_of(&MILD) == 1 { 3.0 } else { 2.0 };
        let distance = |degree: Option<&str>| match degree {
            Some(degree) if STRONG.contains(&degree) => steps_aside,
            Some("") => steps_aside - 1.0,
            _ => 1.0,
        };
        let numbers =
            sided.into_iter().map(|(word, side, degree)| (word.clone(), steps_aside + 1.0 + side * distance(degree)));
        Some(Self { numbers: numbers.collect(), steps: 2.0 * steps_aside + 1.0 })
    }

    /// Whether its answers are no more than a plain yes and no, such as `agree` and `disagree`.
    pub(super) fn is_yes_or_no(&self) -> bool {
        self.numbers.keys().all(|word| POLES.as_flattened().contains(&word.as_str()))
    }
}

/// Of two answers, the one whose share is wanted: `satisfied` rather than `not satisfied`.
pub(super) fn affirmative(answers: &BTreeSet<String>) -> Option<&String> {
    let is_negative =
        |answer: &str| ["no", "un", "dis", "fail", "bad", "false"].iter().any(|start| answer.starts_with(start));
    answers.iter().max_by_key(|&answer| (!is_negative(answer), answer))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn numbers(words: &[&str]) -> Option<Vec<f64>> {
        let ladder = Ladder::find(&words.iter().map(|word| normal(word)).collect())?;
        Some(words.iter().map(|word| ladder.numbers[&normal(word)]).collect())
    }

    #[test]
    fn the_answers_seen_tell_five_steps_from_seven() {
        assert_eq!(
            numbers(&["Strongly disagree", "Somewhat agree", "Neither agree nor disagree"]).unwrap(),
            [1.0, 4.0, 3.0]
        );
        assert_eq!(numbers(&["Disagree", "Somewhat agree", "Agree", "Agree strongly"]).unwrap(), [2.0, 5.0, 6.0, 7.0]);
        assert_eq!(numbers(&["Excellent", "Poor"]).unwrap(), [5.0, 1.0]);
        assert_eq!(numbers(&["Very easy", "Extremely easy"]), None);
        assert_eq!(numbers(&["Agree", "Often"]), None);
    }

    #[test]
    fn a_labelled_answer_has_a_number_and_a_range_has_none() {
        for (text, number) in [("5 - Very", 5.0), ("-2 = Not at all", -2.0), ("Very (7)", 7.0), ("3. Neutral", 3.0)] {
            assert_eq!(labelled_number(text), Some(number), "{text}");
        }
        for text in ["18 - 24", "18-24 years", "1.5", "Agree", ""] {
            assert_eq!(labelled_number(text), None, "{text}");
        }
    }
}
