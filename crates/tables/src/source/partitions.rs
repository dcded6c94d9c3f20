//! Columns that a partitioned data set keeps in its folders' names, such as `strategy=standard`.

use std::path::Path;

use percent_encoding::percent_decode_str;

const MISSING: &str = "__HIVE_DEFAULT_PARTITION__";

#[derive(Clone, Debug)]
pub(crate) struct Partition {
    pub column: String,
    pub value: String,
}

/// Those of the nearest `folders` folders, which belong to the data set, and of the unbroken run above them.
pub(super) fn of_file(path: &Path, folders: usize) -> Vec<Partition> {
    let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let mut partitions = Vec::new();
    for (distance, folder) in path.iter().rev().skip(1).enumerate() {
        match folder.to_str().and_then(|name| name.split_once('=')) {
            Some((column, MISSING)) => partitions.push(Partition { column: decoded(column), value: String::new() }),
            Some((column, value)) => partitions.push(Partition { column: decoded(column), value: decoded(value) }),
            None if distance < folders => {}
            None => break,
        }
    }
    partitions
}
