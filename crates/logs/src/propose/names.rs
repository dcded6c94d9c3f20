//! What other logs call each role's column.

use crate::Role;

/// How well a column's name suits a role.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    /// It ends in a word that often means something else: `age_group`.
    Faint,
    /// It is such a word: `group`.
    Loose,
    /// It ends in a usual name: `exp_condition`.
    Near,
    Exact,
}

/// The usual names, and those that often mean something else. The likeliest come first.
fn names_of(role: Role) -> [&'static str; 2] {
    match role {
        Role::Session => [
            "session sid sess conversation conv convo dialogue dialog dial chat thread visit episode sitzung sesion",
            "case trial run trace game search interaction task id",
        ],
        Role::User => [
            "user uid participant pid subject subj worker person customer visitor respondent seeker tester player \
             student anonymous prolific usr vp nutzer benutzer teilnehmer proband usuario participante utilisateur",
            "client member account login email cookie",
        ],
        Role::Strategy => [
            "strategy condition cond variant variation arm treatment algorithm algo abtest abgroup testgroup \
             experimentgroup bedingung condicion",
            "group system agent recommender bot crs model policy method interface ui version bucket cohort experiment \
             mode gruppe grupo groupe",
        ],
        Role::Cycle => ["cycle turn step iteration schritt paso", "round seq sequence utterance utt message index n"],
        Role::Time => [
            "time timestamp ts datetime createdat created occurredat sentat zeit zeitstempel fecha horodatage",
            "when t elapsed timeoffset offset date clock",
        ],
        Role::Item => ["item product recommendation recommended", "movie case sku article restaurant track"],
        Role::Action => [
            "action act event intent activity dialogueact dialogact aktion ereignis accion evento",
            "feedback behavior behaviour interaction verb operation command button move type kind label",
        ],
        Role::Critique => ["critique tweak", ""],
        Role::Offered => ["offered offer", ""],
        Role::Target => ["target targetitem goalitem", ""],
        Role::Ending => [
            "ending outcome success successful succeeded accepted completed bought purchased converted",
            "done finished complete solved found result status",
        ],
        Role::Speaker => ["speaker role sender author actor who from side party sprecher", "participant source agent"],
        Role::Length => ["length cycle turn step round interaction", ""],
        Role::Used => ["used compound", ""],
        Role::Seconds => ["second duration", ""],
        _ => ["", ""],
    }
}

/// Words that add nothing to a name.
const FILLERS: [&str; 18] = [
    "id", "no", "nr", "num", "number", "name", "index", "idx", "key", "uuid", "guid", "hash", "code", "pseudo", "utc",
    "ms", "sec", "s",
];

/// The words of `userId`, `user_id` or `User ID`, in lower case.
pub(super) fn words_in(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for letter in name.chars() {
        if letter.is_uppercase() && previous.is_lowercase() {
            spaced.push(' ');
        }
        spaced.extend(letter.to_lowercase());
        previous = letter;
    }
    spaced.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).map(String::from).collect()
}

/// Whether `word` is in a list with spaces between its words.
pub(super) fn is_among(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|known| known == word)
}

pub(super) fn has_word(name: &str, list: &str) -> bool {
    words_in(name).iter().any(|word| is_among(list, word))
}

fn is_filler(role: Role, word: &str) -> bool {
    FILLERS.contains(&word)
        || (matches!(role, Role::Action | Role::Speaker) && is_among("type label", word))
        || (role == Role::Length && is_among("count total", word))
}

/// How well a name suits a role, and the place of the matching word among those of its kind.
pub(super) fn fit(role: Role, name: &str) -> Option<(Fit, usize)> {
    let mut words = words_in(name);
    while words.len() > 1 && is_filler(role, &words[words.len() - 1]) {
        words.pop();
    }
    let whole = words.concat();
    let last = words.last()?;
    // A browser's user agent is no recommender.
    if whole.ends_with("useragent") {
        return None;
    }
    // In `meta.group`, the path adds nothing.
    let is_alone = words.len() == 1 || name.rsplit('.').next().is_some_and(|field| words_in(field) == [last.clone()]);
    let place = |list: &str, word: &str| {
        let is_same = |known| word.strip_prefix(known).is_some_and(|rest| rest.is_empty() || is_filler(role, rest));
        list.split_whitespace().position(is_same)
    };
    let [usual, loose] = names_of(role);
    let matches = [
        (Fit::Exact, place(usual, &whole)),
        (Fit::Near, place(usual, last)),
        (Fit::Loose, place(loose, if is_alone { last } else { &whole })),
        (Fit::Faint, place(loose, last)),
    ];
    matches.into_iter().find_map(|(fit, place)| Some((fit, place?)))
}

/// Whether a column's name is reason enough to look at its values for a role.
pub(crate) fn is_named_for(role: Role, name: &str) -> bool {
    fit(role, name).is_some_and(|(fit, _)| fit >= Fit::Loose)
        || (role == Role::Speaker && has_word(name, "speaker sender author role"))
}
