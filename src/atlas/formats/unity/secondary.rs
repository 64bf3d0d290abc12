//! A sprite sheet's secondary textures, which its `.meta` names by GUID.

use std::io::BufRead;
use std::path::Path;

use walkdir::WalkDir;

use super::meta::{Meta, SecondaryTexture};
use crate::atlas::formats::images::is_image;
use crate::atlas::sheet::Format;
use crate::atlas::{Map, Sheet};
use crate::support::error::invalid;
use crate::support::{Result, Source, limits};

/// The folders of a project whose assets can refer to each other.
const ASSET_FOLDERS: [&str; 2] = ["Assets", "Packages"];

pub struct Secondary {
    pub name: String,
    pub map: Map,
    /// `None` if no image in the project has its GUID.
    pub file: Option<Source>,
}

/// None for a sheet that isn't Unity's.
pub fn secondary_textures(sheet: &Sheet) -> Result<Vec<Secondary>> {
    let Some(original) = sheet.originals.first().filter(|_| sheet.format == Format::Unity) else {
        return Ok(Vec::new());
    };
    // Parsing a large `.meta` a second time is slow, and most have none.
    if !original.text().contains("- texture:") {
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
        Some(Secondary { name, map, file: image_with_guid(guid, &original.source) })
    };
    Ok(Meta::parse(original.text())?.secondary_textures().iter().filter_map(found).collect())
}

/// Refuses a sheet whose page is a secondary texture of another beside it, which would stay as it is.
pub fn ensure_not_secondary(sheet: &Sheet) -> Result<()> {
    let page = sheet.pages[0].colour().read_from.as_ref().filter(|_| sheet.format != Format::Loose);
    let Some(own_meta) = page.and_then(super::meta_beside) else { return Ok(()) };
    let Some(reference) = guid_in(&own_meta).map(|guid| format!("guid: {guid},")) else { return Ok(()) };
    let refers_to_page = |meta: &Source| {
        is_image_meta(meta) && meta.read_text(limits::METADATA_BYTES).is_ok_and(|text| text.contains(&reference))
    };
    match own_meta.files_around()?.iter().filter(|meta| !meta.is_same_file(&own_meta)).find(|meta| refers_to_page(meta))
    {
        Some(meta) => Err(invalid!("it is a secondary texture of {}; pack that, and this moves with it", meta.stem())),
        None => Ok(()),
    }
}

/// Looks beside `meta` first, and then through the rest of its project.
fn image_with_guid(guid: &str, meta: &Source) -> Option<Source> {
    let path = std::path::absolute(meta.disk_path()?).ok()?;
    let is_asset_folder = |folder: &&Path| ASSET_FOLDERS.iter().any(|name| folder.ends_with(name));
    let project = path.ancestors().find(is_asset_folder).and_then(Path::parent);
    let asset_folders = project.into_iter().flat_map(|project| ASSET_FOLDERS.map(|name| project.join(name)));
    let in_project = asset_folders.flat_map(WalkDir::new).flatten().map(|entry| Source::from(entry.path()));

    let mut metas = meta.files_around().ok()?.into_iter().chain(in_project).filter(is_image_meta);
    let found = metas.find(|meta| guid_in(meta).is_some_and(|other| other == guid))?;
    found.sibling(&found.stem())
}

fn is_image_meta(file: &Source) -> bool {
    file.extension() == "meta" && !file.is_hidden() && is_image(&file.stem().into())
}

/// It is on one of the first lines, so the rest isn't read.
fn guid_in(meta: &Source) -> Option<String> {
    let mut lines = meta.open().ok()?.lines().take(4).map_while(std::io::Result::ok);
    lines.find_map(|line| Some(line.strip_prefix("guid:")?.trim().to_owned()))
}
