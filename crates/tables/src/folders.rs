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

fn is_passed_over(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy().to_lowercase();
    let is_other = ["readme", "licen", "thumbs.db"].iter().any(|start| name.starts_with(start))
        || ["-wal", "-shm", "-journal", "~"].iter().any(|ending| name.ends_with(ending))
        || name.rsplit_once('.').is_some_and(|(_, ending)| NOT_DATA.contains(&ending));
    let is_hidden = [".", "~$", "_success", "_metadata", "_common_metadata", "__macosx"]
        .iter()
        .any(|start| name.starts_with(start));
    is_hidden || if entry.file_type().is_dir() { entry.path().join(MANIFEST).exists() } else { is_other }
}

/// The files at and under `paths`, each once, and the names of those passed over in folders.
/// Files in `besides`, such as the catalogue, are passed over too.
pub fn expand_folders(paths: &[PathBuf], besides: &[&Path]) -> Result<(Vec<Source>, Vec<String>)> {
    let besides: Vec<PathBuf> = besides.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let (mut files, mut passed_over) = (Vec::new(), Vec::new());
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let before = files.len();
        let report = std::fs::read_to_string(path.join(MANIFEST)).unwrap_or_default();
        let written: HashSet<PathBuf> = report.lines().map(|file| path.join(file)).collect();
        let walk = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter().filter_entry(|entry| {
            let is_other_input = entry.path().canonicalize().is_ok_and(|real| besides.contains(&real));
            let skip = entry.depth() > 0 && (is_other_input || written.contains(entry.path()) || is_passed_over(entry));
            passed_over.extend(skip.then(|| entry.path().display().to_string()));
            !skip
        });
        for entry in walk {
            let entry = entry.map_err(Error::unreadable)?;
            files.extend(entry.file_type().is_file().then(|| entry.into_path()));
        }
        if files.len() == before {
            return Err(Problem::new("the folder holds no log files").file(&path.display().to_string()).into());
        }
    }
    let mut seen = HashSet::new();
    files.retain(|file| seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())));
    Ok((files.iter().map(|file| Source::path(file)).collect::<Result<_>>()?, passed_over))
}
