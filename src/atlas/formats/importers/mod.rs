//! What an engine's own files say of how it imports and samples an atlas.

pub(crate) mod code;
mod gdx;
pub(crate) mod glance;
pub(crate) mod godot;
pub(crate) mod on_models;
pub(crate) mod sprite_atlases;
pub(crate) mod unity;

use crate::atlas::formats::metadata::json::LINKS;
use crate::atlas::{DescriptionIndex, Engine, Format, Sheet};

/// What TexturePacker signs its files with.
const TEXTUREPACKER_MAKER: &str = "codeandweb.com/texturepacker";

/// Fills in the sheet's `engine_files`. An editor's import settings go first: it loads the pages by those, whatever
/// the atlas's own metadata asks for.
pub(crate) fn read(sheet: &mut Sheet, index: &DescriptionIndex) {
    unity::read(sheet);
    godot::read_settings(sheet, index);
    if sheet.format.is_gdx() {
        gdx::read(sheet);
    }
    let page = sheet.pages[0].colour().read_from.as_ref();
    if sheet.engine_files.engine == Some(Engine::Unity) {
        sheet.engine_files.packed_again_by = page.and_then(|page| index.sprite_atlas_of(page));
    }
    if sheet.engine_files.engine.is_none() {
        sheet.engine_files.engine =
            page.and_then(|page| index.engine_of_code(page)).or_else(|| engine_of_format(sheet));
    }
}

/// The engine that the metadata was made for, if it shows that.
fn engine_of_format(sheet: &Sheet) -> Option<Engine> {
    let text = sheet.originals.first().map_or("", |original| original.text());
    // Asset packs use JSON and XML for any engine. TexturePacker writes these forms for one that was chosen.
    let has_pixi_fields = || sheet.fields.contains_key("animations") || text.contains(LINKS);
    match sheet.format {
        Format::Gdx | Format::OldGdx => Some(Engine::Libgdx),
        Format::Plist => Some(Engine::Cocos),
        Format::JsonPages if !sheet.pages[0].is_layer() => Some(Engine::Phaser),
        Format::Starling if text.contains(TEXTUREPACKER_MAKER) => Some(Engine::Starling),
        Format::JsonHash | Format::JsonArray if text.contains(TEXTUREPACKER_MAKER) && has_pixi_fields() => {
            Some(Engine::Pixi)
        }
        _ => None,
    }
}
