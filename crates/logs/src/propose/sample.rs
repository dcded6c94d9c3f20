//! The first rows of a log as plain text, and what can be asked of its columns.

use std::collections::HashMap;

use critlab_tables::{
    ColumnRequest, LoadedRows, Missing, ReadOptions, Result, Source, Tables, Texts, Watch, same_name,
};

use crate::{LogOptions, Role};

const MOST_ROWS: usize = 20_000;
const MOST_COLUMNS: usize = 300;
const MOST_FILES: usize = 300;
/// Of all the files in a sample, and of any one.
const MOST_BYTES: u64 = 8 << 20;
const MOST_BYTES_OF_FILE: u64 = 2 << 20;
/// These tell a header from a title above it.
const HEADER_NAMES: [&str; 12] = [
    "session_id",
    "session id",
    "sessionid",
    "sid",
    "conversation_id",
    "dialogue_id",
    "case id",
    "user_id",
    "participant",
    "action",
    "event",
    "timestamp",
];

pub(super) struct Column {
    pub name: String,
    /// In the order of their first rows. A missing value is number 0.
    texts: Texts,
    pub codes: Vec<u32>,
}

impl Column {
    fn new(name: &str, rows: &LoadedRows, position: usize, kept: &[usize]) -> Self {
        let mut texts = Texts::default();
        let code = |&row: &usize| match rows.cell(position, row).as_bytes() {
            cell if Missing::is_in_text(cell) => 0,
            cell => texts.intern(cell),
        };
        let codes = kept.iter().map(code).collect();
        Self { name: name.into(), texts, codes }
    }

    pub fn cell(&self, row: usize) -> &str {
        self.texts.get(self.codes[row])
    }

    /// Each value once.
    pub fn values(&self) -> impl Iterator<Item = &str> + Clone {
        self.texts.iter().skip(1)
    }

    pub fn distinct(&self) -> usize {
        self.texts.iter().len() - 1
    }

    pub fn filled_share(&self) -> f64 {
        share(&self.codes, |&code| code != 0)
    }

    /// The share of its first distinct values that pass a test.
    pub fn share_of_values(&self, passes: impl Fn(&str) -> bool) -> f64 {
        share(self.values().take(500), passes)
    }

    pub fn is_numeric(&self) -> bool {
        self.share_of_values(|value| value.parse::<f64>().is_ok()) >= 0.9
    }

    pub fn is_json(&self) -> bool {
        self.share_of_values(|value| value.starts_with('{') || value.starts_with("[{")) > 0.5
    }

    /// Whether it holds sentences.
    pub fn is_prose(&self) -> bool {
        let is_word = |word: &&str| word.starts_with(char::is_alphabetic);
        let is_sentence = |value: &str| value.split(' ').filter(is_word).count() >= 4 && !value.contains(" & ");
        !self.is_json() && self.share_of_values(is_sentence) > 0.4
    }

    /// Whether its values could name things.
    pub fn could_be_names(&self) -> bool {
        self.distinct() > 0 && !self.is_json() && !self.is_prose()
    }
}

/// The share of `items` that pass a test, or 0 of none.
pub(super) fn share<T>(items: impl IntoIterator<Item = T>, passes: impl Fn(T) -> bool) -> f64 {
    let (mut passed, mut all) = (0, 0);
    for item in items {
        passed += usize::from(passes(item));
        all += 1;
    }
    passed as f64 / all.max(1) as f64
}

/// The rows of a sample in groups, such as sessions.
#[derive(Clone, Default)]
pub(super) struct Groups(pub Vec<Vec<usize>>);

impl Groups {
    /// The rows that share their values in all of `keys`, and have one in the first.
    pub fn by(keys: &[&Column]) -> Self {
        let mut numbers = HashMap::<Vec<u32>, usize>::new();
        let mut groups: Vec<Vec<usize>> = Vec::new();
        for row in (0..keys[0].codes.len()).filter(|&row| keys[0].codes[row] != 0) {
            let number = *numbers.entry(keys.iter().map(|key| key.codes[row]).collect()).or_insert(groups.len());
            groups.resize(groups.len().max(number + 1), Vec::new());
            groups[number].push(row);
        }
        Self(groups)
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn mean_size(&self) -> f64 {
        self.0.iter().map(Vec::len).sum::<usize>() as f64 / self.count().max(1) as f64
    }

    /// Each row that has another after it in its group, and that other.
    pub fn neighbours(&self) -> impl Iterator<Item = (usize, usize)> + Clone {
        self.0.iter().flat_map(|rows| rows.windows(2).map(|pair| (pair[0], pair[1])))
    }

    /// Whether nearly every group's rows stand together.
    pub fn are_runs(&self) -> bool {
        share(&self.0, |rows| rows[rows.len() - 1] - rows[0] < rows.len()) >= 0.9
    }

    /// Whether a column has one value at most in nearly every group.
    pub fn hold_constant(&self, column: &Column) -> bool {
        let is_constant = |rows: &Vec<usize>| {
            let mut codes = rows.iter().map(|&row| column.codes[row]).filter(|&code| code != 0);
            codes.next().is_none_or(|first| codes.all(|code| code == first))
        };
        share(self.0.iter().filter(|rows| rows.len() > 1), |rows| !is_constant(rows)) <= 0.05
    }
}

pub(super) struct Sample {
    pub columns: Vec<Column>,
    /// The path to the turns, if the rows are those of documents.
    pub turns: Option<String>,
    /// The column `session` is not the log's own: it numbers the documents, or names the files.
    pub has_made_sessions: bool,
    pub is_cut_short: bool,
}

/// Files from all over a log, as many as are quick to read.
pub(super) fn some_files(sources: &[Source]) -> Vec<Source> {
    let size = |source: &Source| source.file().and_then(|path| path.metadata().ok()).map_or(0, |file| file.len());
    let bytes: u64 = sources.iter().map(|source| size(source).min(MOST_BYTES_OF_FILE)).sum();
    let step = sources.len().div_ceil(MOST_FILES).max(bytes.div_ceil(MOST_BYTES) as usize).max(1);
    sources.iter().step_by(step).cloned().collect()
}

fn sampling(options: &LogOptions) -> ReadOptions {
    let mut read = ReadOptions { sample: true, placeholders: false, ..options.read_options() };
    read.header_names.extend(HEADER_NAMES.map(String::from));
    read
}

/// The paths at which a log's documents, or its cells of JSON, could hold their turns.
pub(super) fn places_of_turns(sources: &[Source], options: &LogOptions) -> Vec<String> {
    let read = ReadOptions { turns: Some(String::new()), ..sampling(options) };
    let tables = Tables::open(&sources[..1], &read);
    tables.ok().and_then(|tables| Some(tables.each().first()?.turn_candidates().to_vec())).unwrap_or_default()
}

/// Whether every line of the first file is an Entree session. That reader holds a whole file, and Entree's are small.
pub(super) fn is_entree(sources: &[Source], watch: &Watch) -> bool {
    let is_sound = |tables: Tables| tables.load_all(&[], watch, usize::MAX).is_ok();
    let is_small = |source: &Source| {
        source.file().and_then(|path| path.metadata().ok()).is_some_and(|file| file.len() < MOST_BYTES)
    };
    let read = ReadOptions { entree: true, sample: true, ..ReadOptions::default() };
    is_small(&sources[0]) && Tables::open(&sources[..1], &read).is_ok_and(is_sound)
}

impl Sample {
    pub fn read(sources: &[Source], options: &LogOptions, watch: &Watch) -> Result<Self> {
        let files = some_files(sources);
        let mut tables = Tables::open(&files, &sampling(options))?;
        tables.find_all_columns(watch)?;
        let is_readable = |name: &&str| tables.each().iter().all(|table| table.find(name).is_ok());
        let names: Vec<&str> = tables.columns().into_iter().filter(is_readable).take(MOST_COLUMNS).collect();
        let requests: Vec<ColumnRequest> = names.iter().map(|name| ColumnRequest::text(name)).collect();
        let rows = tables.load(&requests, watch, |_| Ok(None))?;

        // Each file has its share, since each may hold one group.
        let rows_of_file = (MOST_ROWS / files.len().min(4)).max(1);
        let mut kept = Vec::new();
        let mut start = 0;
        for file in rows.places.chunk_by(|a, b| a.table == b.table) {
            kept.extend(start..start + file.len().min(rows_of_file));
            start += file.len();
        }
        let has_more = kept.len() < rows.len() || files.len() < sources.len();
        kept.retain(|row| rows.flaws.binary_search_by_key(row, |(flawed, _)| *flawed).is_err());

        let unnamed = Tables::open(&files[..1], &ReadOptions { session_name: None, ..sampling(options) });
        let lacks_sessions = |tables: Tables| tables.each()[0].find(Role::Session.name()) == Ok(None);
        let column = |(position, name): (usize, &&str)| Column::new(name, &rows, position, &kept);
        Ok(Self {
            columns: names.iter().enumerate().map(column).collect(),
            turns: tables.each()[0].turns().map(String::from),
            has_made_sessions: unnamed.is_ok_and(lacks_sessions),
            is_cut_short: has_more || tables.each().iter().any(|table| table.is_cut_short()),
        })
    }

    /// A user may start a column's name with the path to the turns.
    pub fn column(&self, name: &str) -> Option<&Column> {
        let called = |name: &str| self.columns.iter().find(|column| same_name(&column.name, name));
        called(name).or_else(|| called(name.strip_prefix(self.turns.as_deref()?)?.strip_prefix('.')?))
    }
}
