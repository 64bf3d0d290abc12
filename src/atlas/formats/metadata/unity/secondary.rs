//! A sprite sheet's secondary textures, which its `.meta` names by GUID.

use std::io::BufRead;
use std::path::Path;

use walkdir::WalkDir;

use super::meta::{Meta, SecondaryTexture};
use crate::atlas::formats::images::is_image;
use crate::atlas::sheet::Format;
use crate::atlas::{Map, Sheet};
use crate::support::error::invalid;
use crate::support::{InFile, Result, Source, limits};

/// The folders of a project whose assets can refer to each other.
const ASSET_FOLDERS: [&str; 2] = ["Assets", "Packages"];

pub(crate) struct Secondary {
    pub name: String,
    pub map: Map,
    /// `None` if no image in the project has its GUID.
    pub file: Option<Source>,
}

/// Those of the first page, whether or not Unity cuts it into sprites.
pub(crate) fn secondary_textures(sheet: &Sheet) -> Result<Vec<Secondary>> {
    let Some(meta) = meta_of_first_page(sheet) else {
        return Ok(Vec::new());
    };
    // Parsing a large `.meta` is slow, and most have none.
    let text = meta.read_text(limits::METADATA_BYTES).unwrap_or_default();
    if !text.contains("- texture:") {
        return Ok(Vec::new());
    }
    let found = |stated: &SecondaryTexture| {
        let guid = stated.texture.guid.as_ref()?;
        let name = stated.name.clone().unwrap_or_default();
        let map = match name.as_str() {
            "_NormalMap" | "_BumpMap" => Map::Normal,
            "_MaskTex" => Map::Mask,
            "_EmissionTex" | "_EmissionMap" | "_Emission" => Map::Emissive,
            _ => Map::Other(0),
        };
        Some(Secondary { name, map, file: image_with_guid(guid, &meta) })
    };
    Ok(Meta::parse(&text).in_file(&meta)?.secondary_textures().iter().filter_map(found).collect())
}

/// Refuses a sheet whose page is a secondary texture of another, which would stay as it is.
pub(crate) fn ensure_not_secondary(sheet: &Sheet) -> Result<()> {
    if sheet.format == Format::Loose {
        return Ok(());
    }
    let Some(own_meta) = meta_of_first_page(sheet) else { return Ok(()) };
    let Some(guid) = guid_in(&own_meta) else { return Ok(()) };
    let reference = format!("guid: {guid},");
    let refers_to_page =
        |meta: &Source| meta.read_text(limits::METADATA_BYTES).is_ok_and(|text| text.contains(&reference));
    match image_metas_round(&own_meta).filter(refers_to_page).find(|meta| !meta.is_same_file(&own_meta)) {
        Some(meta) => Err(invalid!("it is a secondary texture of {}; pack that, and this moves with it", meta.stem())),
        None => Ok(()),
    }
}

fn meta_of_first_page(sheet: &Sheet) -> Option<Source> {
    super::meta_beside(sheet.pages[0].colour().read_from.as_ref()?)
}

fn image_with_guid(guid: &str, meta: &Source) -> Option<Source> {
    let found = image_metas_round(meta).find(|meta| guid_in(meta).is_some_and(|other| other == guid))?;
    found.sibling(&found.stem())
}

/// Those beside `meta` first, and then all in its project.
fn image_metas_round(meta: &Source) -> impl Iterator<Item = Source> {
    let path = meta.disk_path().and_then(|path| std::path::absolute(path).ok()).unwrap_or_default();
    let is_asset_folder = |folder: &&Path| ASSET_FOLDERS.iter().any(|name| folder.ends_with(name));
    let project = path.ancestors().find(is_asset_folder).and_then(Path::parent);
    let asset_folders = project.map(|project| ASSET_FOLDERS.map(|name| project.join(name)));
    let in_project = asset_folders.into_iter().flatten().flat_map(WalkDir::new).flatten();
    let beside = meta.files_around().unwrap_or_default();
    beside.into_iter().chain(in_project.map(|entry| Source::from(entry.path()))).filter(is_image_meta)
}

fn is_image_meta(file: &Source) -> bool {
    file.extension() == "meta" && !file.is_hidden() && is_image(&file.stem().into())
}

/// It is on one of the first lines, so the rest isn't read.
fn guid_in(meta: &Source) -> Option<String> {
    let mut lines = meta.open().ok()?.lines().take(4).map_while(std::io::Result::ok);
    lines.find_map(|line| Some(line.strip_prefix("guid:")?.trim().to_owned()))
}
