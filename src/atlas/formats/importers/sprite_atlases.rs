//! Unity's Sprite Atlas assets. Unity draws the sprites that they list from pages of its own making.

use std::path::Path;

use rustc_hash::FxHashMap;
use walkdir::WalkDir;

use super::glance::{has_line, text_of};
use crate::support::Source;

const EXTENSIONS: [&str; 2] = ["spriteatlas", "spriteatlasv2"];
const GUID_DIGITS: usize = 32;

/// Those of one project.
#[derive(Default)]
pub(crate) struct SpriteAtlases {
    /// By the GUID of a texture or a folder, the name of the asset that lists it.
    by_guid: FxHashMap<String, String>,
}

impl SpriteAtlases {
    /// The `Assets` folder that a file is in.
    pub(crate) fn assets_above(file: &Path) -> Option<&Path> {
        file.ancestors().filter(|folder| folder.ends_with("Assets")).last()
    }

    pub(crate) fn read(assets: &Path) -> Self {
        let mut atlases = Self::default();
        let editor_settings = assets.with_file_name("ProjectSettings").join("EditorSettings.asset");
        if has_line(&text_of(editor_settings), "m_SpritePackerMode: 0") {
            return atlases;
        }
        for entry in WalkDir::new(assets).sort_by_file_name().into_iter().flatten() {
            let file = Source::from(entry.path());
            if EXTENSIONS.contains(&file.extension().as_str()) {
                let text = text_of(entry.path());
                atlases.by_guid.extend(guids_in(&text).map(|guid| (guid.to_owned(), file.file_name())));
            }
        }
        atlases
    }

    /// The name of the one that takes this image's sprites, by listing it or a folder above it.
    pub(crate) fn holder_of(&self, image: &Path) -> Option<String> {
        let meta_of = |asset: &Path| text_of(asset.with_added_extension("meta"));
        if self.by_guid.is_empty() || !has_line(&meta_of(image), "textureType: 8") {
            return None;
        }
        let holder = |asset: &Path| self.by_guid.get(guids_in(&meta_of(asset)).next()?).cloned();
        image.ancestors().find_map(holder)
    }
}

fn guids_in(text: &str) -> impl Iterator<Item = &str> {
    text.split("guid: ").skip(1).filter_map(|rest| rest.get(..GUID_DIGITS))
}
