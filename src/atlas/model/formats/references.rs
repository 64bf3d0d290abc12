//! Finding the files that a model names. Only relative paths on this machine are followed.

use crate::atlas::formats::images;
use crate::atlas::formats::names::split_extension;
use crate::support::error::invalid;
use crate::support::{Result, Source};

/// Where the textures of a model that was moved tend to be, from its own folder.
const TEXTURE_FOLDERS: [&str; 7] = ["", "textures/", "Textures/", "images/", "../", "../textures/", "../Textures/"];

/// An image that a model refers to.
#[derive(Debug)]
pub(crate) struct ImageFile {
    /// Its path from the model. An embedded image has one made up for it.
    pub name: String,
    pub content: ImageContent,
}

#[derive(Debug)]
pub(crate) enum ImageContent {
    File(Source),
    Embedded(Vec<u8>),
    /// Why it can't be had.
    Missing(String),
}

/// Whether a path starts at a drive, a server or the root, or is an address.
fn is_absolute(path: &str) -> bool {
    path.starts_with('/') || path.split('/').next().is_some_and(|first| first.contains(':'))
}

pub(crate) fn last_part(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or_default()
}

/// The folders of a relative path, with the `/` after them.
pub(crate) fn folder_of(path: &str) -> &str {
    if is_absolute(path) { "" } else { path.trim_start_matches("./").trim_end_matches(|letter| letter != '/') }
}

/// The file at a path from the model. Of an absolute path, only the last part counts.
pub(crate) fn beside(model: &Source, path: &str) -> Result<Source> {
    let path = path.replace('\\', "/");
    let relative = if is_absolute(&path) { last_part(&path) } else { &path };
    let found = Some(relative).filter(|relative| !is_absolute(relative)).and_then(|relative| model.sibling(relative));
    found.filter(|found| !found.is_folder()).ok_or_else(|| {
        if is_absolute(&path) {
            invalid!("{path:?} isn't followed, since it is no relative path, and it isn't beside the model either")
        } else {
            invalid!("{path:?} is missing")
        }
    })
}

impl ImageFile {
    /// Exporters write paths that hold only on the artist's machine, so the usual folders are searched too, and then
    /// for another kind of image with the same stem. Such a stand-in is noted. `path` starts in `folder`.
    pub(crate) fn find(model: &Source, folder: &str, path: &str, notes: &mut Vec<String>) -> Self {
        let mut path = path.replace('\\', "/");
        if !is_absolute(&path) && beside(model, &format!("{folder}{path}")).is_ok() {
            path.insert_str(0, folder);
        }
        let file = last_part(&path);
        let missing = match beside(model, &path) {
            Ok(source) => {
                let name = if is_absolute(&path) { file } else { path.trim_start_matches("./") };
                return Self { name: name.to_owned(), content: ImageContent::File(source) };
            }
            Err(error) => error,
        };
        let own_folder = format!("{}.fbm/", model.stem());
        let folders = TEXTURE_FOLDERS.into_iter().chain([own_folder.as_str()]);
        let stem = split_extension(file).stem;
        let files = std::iter::once(file.to_owned()).chain(images::extensions().map(|kind| format!("{stem}.{kind}")));
        let mut places = files.flat_map(|file| folders.clone().map(move |folder| format!("{folder}{file}")));
        match places.find_map(|name| Some((beside(model, &name).ok()?, name))) {
            Some((source, name)) => {
                notes.push(format!("The image {path:?} is missing, so {name} is used."));
                Self { name, content: ImageContent::File(source) }
            }
            None => Self { name: file.to_owned(), content: ImageContent::Missing(missing.to_string()) },
        }
    }

    /// `stem` is what the model calls it. Its extension comes from its first bytes, or else from that name.
    pub(crate) fn embedded(stem: &str, bytes: Vec<u8>) -> Self {
        let name = last_part(stem);
        let stated = split_extension(name);
        let is_stated = images::is_image(&Source::from(name));
        let stem = if is_stated { stated.stem } else { name };
        let extension =
            images::extension_by_content(&bytes).unwrap_or(if is_stated { stated.extension } else { "tga" });
        Self { name: format!("{stem}.{extension}"), content: ImageContent::Embedded(bytes) }
    }
}
