//! The import settings of an image that a model uses.

use super::godot;
use super::unity;
use crate::atlas::{DescriptionIndex, EngineFiles, Format, MapImage, Page, Sheet, StatedUse};
use crate::support::Source;

/// What an engine's files say of one image.
pub(crate) struct TextureImport {
    /// The image's own file makes the last statement.
    pub files: EngineFiles,
    pub notes: Vec<String>,
    /// The files that were read.
    pub inputs: Vec<Source>,
}

impl TextureImport {
    /// It says nothing of an image with no `.meta` or `.import` beside it.
    pub(crate) fn read(texture: &MapImage, index: &DescriptionIndex) -> Self {
        let mut alone = Sheet::new(Format::Plain, &texture.file);
        alone.add_page(Page::new(texture.clone()));
        unity::read(&mut alone);
        godot::read_material_settings(&mut alone, index);
        Self { files: alone.engine_files, notes: alone.notes, inputs: alone.inputs }
    }

    /// All the statements in one. Those before the image's own are the project's, and say only whether it has sRGB.
    pub(crate) fn stated(&self) -> StatedUse {
        let mut all = self.files.statements.iter().map(|statement| statement.stated);
        let mut stated = all.clone().next_back().unwrap_or_default();
        stated.sampling.srgb = all.find_map(|stated| stated.sampling.srgb.stated()).into();
        stated
    }
}
