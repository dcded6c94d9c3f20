//! The pictures that a catalogue's `image` column names. Files are served only from within the catalogue's folder.

use std::path::{Path, PathBuf};

use critlab_recommender_core::Catalogue;

pub(crate) enum Picture {
    /// The participant's browser fetches it.
    Remote,
    File {
        path: PathBuf,
        media_type: &'static str,
    },
}

fn media_type(path: &Path) -> Option<&'static str> {
    match path.extension()?.to_str()?.to_lowercase().as_str() {
        "png" => Some("image/png"),
        "jpg" | "jpeg" => Some("image/jpeg"),
        "gif" => Some("image/gif"),
        "webp" => Some("image/webp"),
        "avif" => Some("image/avif"),
        "svg" => Some("image/svg+xml"),
        _ => None,
    }
}

/// The error says why the picture cannot be shown.
pub(crate) fn locate(name: &str, folder: Option<&Path>) -> Result<Picture, &'static str> {
    if name.starts_with("https://") {
        return Ok(Picture::Remote);
    }
    if name.contains("://") {
        return Err("is an address that does not start with https://");
    }
    let folder = folder.ok_or("cannot be found, since the catalogue is not a file in a folder")?;
    // A catalogue made on Windows may part its folders with backslashes.
    let path = folder.join(name.replace('\\', "/")).canonicalize();
    let path = path.ok().filter(|path| path.is_file()).ok_or("does not exist")?;
    if !path.starts_with(folder) {
        return Err("is outside the catalogue's folder");
    }
    let media_type = media_type(&path).ok_or("is not a PNG, JPEG, GIF, WebP, AVIF or SVG file")?;
    Ok(Picture::File { path, media_type })
}

/// A sentence for each picture that a trial could not show. `folder` is the catalogue's, as a canonical path.
pub fn picture_faults(catalogue: &Catalogue, folder: Option<&Path>) -> Vec<String> {
    let named = catalogue.images.iter().enumerate().filter(|(_, name)| !name.is_empty());
    let fault = |(case, name): (usize, &String)| {
        let cause = locate(name, folder).err()?;
        Some(format!("the picture `{name}` of `{}` {cause}", catalogue.id(case)))
    };
    named.filter_map(fault).collect()
}
