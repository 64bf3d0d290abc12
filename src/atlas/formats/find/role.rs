//! What part a file plays in a project, told without decoding any image.

use super::DescriptionIndex;
use super::kind::{metadata_extension, was_meant_as_metadata};
use crate::atlas::formats::images::{self, is_image};
use crate::atlas::formats::metadata::unity::{cuts_sprites, draws_whole, meta_text_of};
use crate::atlas::model::formats::{is_model, is_object_code};
use crate::atlas::sheet::OriginalFile;
use crate::atlas::sheet::map::MapName;
use crate::atlas::{Format, Map};
use crate::support::Source;

/// What part a file plays in a project.
#[derive(Debug)]
pub(crate) enum Role {
    /// It is no atlas's, or another file stands for it.
    None,
    /// A mesh, whose UV islands are the frames of its textures.
    Model,
    /// It belongs to the atlas that this metadata opens, which has these pages.
    Atlas { metadata: Source, images: Vec<Source> },
    /// It gives the frames of these images, each of which is an atlas of its own.
    Describes(Vec<Source>),
    /// An image whose frames an editor's files give.
    Page,
    /// An image that Unity cuts into sprites. It may yet be another's secondary texture.
    UnitySheet,
    /// Either of those, but named as a map of another.
    MaybeMap,
    /// An image that Unity draws whole.
    Sprite,
    /// An image whose frames nothing gives.
    PlainImage,
}

impl DescriptionIndex {
    /// `is_named` if the user gave the file by name. In a search, scenes and tilesets are found from their images.
    pub(crate) fn role_of(&self, file: &Source, is_named: bool) -> Role {
        match metadata_extension(file) {
            None if is_image(file) => self.role_of_image(file),
            None if is_model(file) && (is_named || !is_object_code(file)) => Role::Model,
            None => Role::None,
            Some("meta" | "tres" | "tscn") if !is_named => Role::None,
            Some("meta") => Role::Describes(file.sibling(&file.stem()).into_iter().filter(is_image).collect()),
            Some("tres" | "tscn") => Role::Describes(self.described_by(file)),
            Some(_) => self.role_of_metadata(file),
        }
    }

    /// The other files that open the same atlas: an image's metadata, or the images of metadata.
    pub(crate) fn relatives(&self, file: &Source) -> Vec<Source> {
        match metadata_extension(file) {
            Some(_) => self.described_by(file),
            None if is_image(file) => self.describing(file).into_iter().take(1).collect(),
            None => Vec::new(),
        }
    }

    fn role_of_metadata(&self, file: &Source) -> Role {
        if !looks_like_metadata(file) {
            return Role::None;
        }
        let listed = self.list(file);
        let is_found_from_each_image = || listed.images.iter().all(|image| !self.describing(image).is_empty());
        if listed.images.is_empty() && !listed.is_damaged {
            Role::None
        } else if has_unrelated_images(listed.format) && !listed.is_damaged && is_found_from_each_image() {
            Role::Describes(listed.images)
        } else {
            Role::Atlas { metadata: file.clone(), images: listed.images }
        }
    }

    fn role_of_image(&self, image: &Source) -> Role {
        let unless_a_map = |role| if MapName::parse(&image.stem()).map == Map::Colour { role } else { Role::MaybeMap };
        let meta = meta_text_of(image);
        if cuts_sprites(&meta) {
            return unless_a_map(Role::UnitySheet);
        }
        let Some(metadata) = self.describing(image).into_iter().next() else {
            return if draws_whole(&meta) { Role::Sprite } else { Role::PlainImage };
        };
        if matches!(metadata_extension(&metadata), Some("meta" | "tres" | "tscn")) {
            return unless_a_map(Role::Page);
        }
        let listed = self.list(&metadata);
        if has_unrelated_images(listed.format) {
            unless_a_map(Role::Page)
        } else {
            Role::Atlas { metadata, images: listed.images }
        }
    }
}

/// A map may have several tilesets, each of which is used in its own way.
fn has_unrelated_images(format: Format) -> bool {
    matches!(format, Format::Tiled | Format::Ldtk | Format::Godot)
}

/// Whether a file's text shows that it describes an atlas, though it may be damaged. Nothing is parsed.
pub(crate) fn looks_like_metadata(file: &Source) -> bool {
    /// A file needs all the words of one of these.
    const MARKS: [&[&str]; 8] = [
        &["\"frames\"", "\"frame\""],
        &["<TextureAtlas"],
        &["<key>frames</key>"],
        &["<tileset"],
        &["\"tilewidth\""],
        &["\"tileGridSize\""],
        &["xadvance"],
        &["\"atlasBounds\""],
    ];
    let Some(extension) = metadata_extension(file) else { return false };
    if matches!(extension, "atlas" | "atlas.txt" | "tmx" | "tsj" | "tmj" | "ldtk" | "fnt") {
        return true;
    }
    let original = OriginalFile::read(file).ok();
    let text = original.as_ref().map_or("", OriginalFile::text);
    if extension == "meta" {
        return cuts_sprites(text);
    }
    let has_an_image =
        || images::extensions().any(|extension| file.sibling(&format!("{}.{extension}", file.stem())).is_some());
    let has_marks = MARKS.iter().any(|words| words.iter().all(|word| text.contains(word)));
    has_marks || (!matches!(extension, "tres" | "tscn") && has_an_image() && was_meant_as_metadata(file))
}
