//! Turns the paths that a user gives into the files to read.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::{Error, Problem, Result, Source};

/// The list of files in a report folder. They are not logs.
pub const MANIFEST: &str = ".critlab-files";

/// The endings of files that stand beside logs and are not logs.
const NOT_DATA: [&str; 21] = [
    "md", "rst", "toml", "yaml", "yml", "html", "pdf", "png", "jpg", "jpeg", "svg", "py", "r", "ipynb", "sh", "docx",
    "tex", "bak", "crc", "ini", "lock",
];
/// The first words of the names of documents that are plain text.
const DOCUMENTS: [&str; 5] = ["readme", "license", "licence", "copying", "changelog"];

/// The files at and under `paths`, each once, and the names of those passed over in folders.
/// Files in `besides`, such as the catalogue, are passed over too.
pub fn expand_folders(paths: &[PathBuf], besides: &[&Path]) -> Result<(Vec<Source>, Vec<String>)> {
    let besides: Vec<PathBuf> = besides.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let mut sources = Vec::new();
    let mut passed_over = Vec::new();
    for path in paths {
        refuse_versioned_table_around(path)?;
        if path.is_dir() {
            sources.extend(read_folder(path, &besides, &mut passed_over)?);
        } else {
            sources.push(Source::path(path)?);
        }
    }
    let mut seen = HashSet::new();
    sources.retain(|source| {
        let real_path = source.file().and_then(|path| path.canonicalize().ok());
        seen.insert(real_path.unwrap_or_else(|| source.name.as_str().into()))
    });
    Ok((sources, passed_over))
}

fn read_folder(folder: &Path, besides: &[PathBuf], passed_over: &mut Vec<String>) -> Result<Vec<Source>> {
    let manifest = std::fs::read_to_string(folder.join(MANIFEST)).unwrap_or_default();
    let report: HashSet<PathBuf> = manifest.lines().map(|file| folder.join(file)).collect();
    let mut sources = Vec::new();
    let mut entries = WalkDir::new(folder).min_depth(1).follow_links(true).sort_by_file_name().into_iter();
    while let Some(entry) = entries.next() {
        let entry = entry.map_err(Error::unreadable)?;
        let is_other_input = entry.path().canonicalize().is_ok_and(|real| besides.contains(&real));
        if is_other_input || report.contains(entry.path()) || !could_be_data(&entry) {
            passed_over.push(entry.path().display().to_string());
            if entry.file_type().is_dir() {
                entries.skip_current_dir();
            }
        } else if entry.file_type().is_dir() {
            refuse_versioned_table(entry.path())?;
        } else {
            sources.push(Source::in_folder(entry.path(), entry.depth() - 1)?);
        }
    }
    if sources.is_empty() {
        return Err(Problem::new("the folder holds no log files").file(&folder.display().to_string()).into());
    }
    Ok(sources)
}

fn could_be_data(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy().to_lowercase();
    // To Spark and Hive a name that starts with `_` is no data, unless it is that of a partition.
    if name.starts_with('.') || name.starts_with("~$") || (name.starts_with('_') && !name.contains('=')) {
        return false;
    } else if entry.file_type().is_dir() {
        return !entry.path().join(MANIFEST).exists();
    }
    let ending = name.rsplit_once('.').map_or("", |(_, ending)| ending);
    let first_word = name.split(|character: char| !character.is_alphanumeric()).next().unwrap_or_default();
    let is_document = NOT_DATA.contains(&ending) || (DOCUMENTS.contains(&first_word) && ["", "txt"].contains(&ending));
    let is_left_over = name == "thumbs.db" || ["-wal", "-shm", "-journal", "~"].iter().any(|end| name.ends_with(end));
    entry.file_type().is_file() && !is_document && !is_left_over
}

/// Looks at the folder of `path`, and above it as far as the partitions go.
fn refuse_versioned_table_around(path: &Path) -> Result<()> {
    let real_path = path.canonicalize().unwrap_or_default();
    for folder in real_path.ancestors().filter(|folder| folder.is_dir()) {
        refuse_versioned_table(folder)?;
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        if !name.contains('=') && name != "data" {
            break;
        }
    }
    Ok(())
}

/// These formats keep the files of deleted and rewritten rows, and only their own log tells which are current.
fn refuse_versioned_table(folder: &Path) -> Result<()> {
    let is_iceberg = || {
        let mut files = std::fs::read_dir(folder.join("metadata")).into_iter().flatten().flatten();
        files.any(|file| file.file_name().to_string_lossy().ends_with(".metadata.json"))
    };
    let format = if folder.join("_delta_log").is_dir() {
        "a Delta"
    } else if folder.join(".hoodie").is_dir() {
        "a Hudi"
    } else if is_iceberg() {
        "an Iceberg"
    } else {
        return Ok(());
    };
    let problem = Problem::new(format!("this is {format} table, whose files also hold deleted and superseded rows"));
    let remedy = "Read the table with Spark, Polars or DuckDB. Pass the result to critlab in Python, or save it as \
                  plain Parquet in a new folder.";
    Err(problem.file(&folder.display().to_string()).remedy(remedy).into())
}
