//! A report's folder, whose manifest lists the files that critlab wrote there.

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::path::{Component, Path};

use critlab_tables::{MANIFEST, Watch};

use super::staging::{LockedFolder, begin_writing};
use super::{Guard, folder_of, write_failed};
use crate::{Error, Result};

/// Paths inside the folder.
type Names = BTreeSet<String>;

impl Guard {
    /// Replaces the report in `folder`. All files are written aside first, so a failure leaves the old report whole.
    pub fn write_folder(&self, files: &[(String, Vec<u8>)], folder: &Path, watch: &Watch) -> Result<()> {
        let failed = |error| write_failed(folder, error, watch);
        let _writing = begin_writing();
        let new: Names = files.iter().map(|(name, _)| name.clone()).collect();
        if !folder.exists() {
            let parent = LockedFolder::enter(folder_of(folder)).map_err(failed)?;
            // Another run may have made it while this one waited.
            if !folder.exists() {
                let stage = parent.temporary_folder().map_err(failed)?;
                write_files(files, &new, stage.path(), watch).map_err(failed)?;
                return fs::rename(stage.path(), folder).map_err(failed);
            }
        }
        let locked = LockedFolder::enter(folder).map_err(failed)?;
        let old = read_manifest(folder);
        for name in old.union(&new) {
            self.check(&folder.join(name))?;
        }
        if let Some(name) = new.iter().find(|name| is_in_the_way(folder, name, &old)) {
            return Err(Error::Output(format!(
                "{} is in the way, and critlab did not write it; move it, or choose another folder",
                folder.join(name).display()
            )));
        }
        let stage = locked.temporary_folder().map_err(failed)?;
        write_files(files, &new, stage.path(), watch).map_err(failed)?;
        move_in(stage.path(), folder, &old, &new).map_err(failed)
    }
}

/// What an earlier run wrote. A list that was edited cannot reach outside the folder.
fn read_manifest(folder: &Path) -> Names {
    let stays_inside = |name: &&str| {
        let path = Path::new(name);
        let is_link = |above: &Path| !above.as_os_str().is_empty() && folder.join(above).is_symlink();
        let is_downward = path.components().all(|part| matches!(part, Component::Normal(_)));
        !name.is_empty() && is_downward && !path.ancestors().skip(1).any(is_link)
    };
    let manifest = fs::read_to_string(folder.join(MANIFEST)).unwrap_or_default();
    manifest.lines().filter(stays_inside).map(String::from).collect()
}

fn write_manifest(path: &Path, names: &Names) -> io::Result<()> {
    fs::write(path, names.iter().map(|name| format!("{name}\n")).collect::<String>())
}

/// Whether something that critlab did not write stands where a file or its subfolder must go.
fn is_in_the_way(folder: &Path, name: &str, old: &Names) -> bool {
    let subfolder = folder.join(folder_of(Path::new(name)));
    let is_blocked = name.contains('/') && subfolder.symlink_metadata().is_ok_and(|found| !found.is_dir());
    is_blocked || folder.join(name).symlink_metadata().is_ok_and(|found| !found.is_file() || !old.contains(name))
}

fn write_files(files: &[(String, Vec<u8>)], names: &Names, stage: &Path, watch: &Watch) -> io::Result<()> {
    for (name, bytes) in files {
        watch.advance(0).map_err(io::Error::other)?;
        fs::create_dir_all(folder_of(&stage.join(name)))?;
        fs::write(stage.join(name), bytes)?;
    }
    write_manifest(&stage.join(MANIFEST), names)
}

fn move_in(stage: &Path, folder: &Path, old: &Names, new: &Names) -> io::Result<()> {
    for name in new {
        fs::create_dir_all(folder_of(&folder.join(name)))?;
    }
    // Until the last step the manifest covers both reports, so that a rerun after a crash can still tidy up.
    write_manifest(&stage.join("both"), &(old | new))?;
    fs::rename(stage.join("both"), folder.join(MANIFEST))?;
    for name in new {
        fs::rename(stage.join(name), folder.join(name))?;
    }
    for stale in old.difference(new).map(|name| folder.join(name)).filter(|path| path.is_file()) {
        fs::remove_file(stale)?;
    }
    fs::rename(stage.join(MANIFEST), folder.join(MANIFEST))
}
