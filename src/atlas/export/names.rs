//! What the files are called.

use rustc_hash::FxHashSet;

use super::OutputSettings;
use crate::atlas::formats::container::Container;
use crate::atlas::sheet::Format;
use crate::atlas::{Map, Sheet};
use crate::support::error::invalid;
use crate::support::{Result, Source};

/// A name that can only be a file in the output folder, on any system.
fn plain_name(name: &str) -> String {
    let last = name.rsplit(['/', '\\']).next().unwrap_or_default();
    let plain = last.replace(|letter: char| letter.is_control() || "<>:\"|?*".contains(letter), "_");
    Some(plain.trim_matches([' ', '.'])).filter(|name| !name.is_empty()).unwrap_or("atlas").to_owned()
}

/// Names the sheet and its images as their source's were where it can, and says whether any name differs.
pub fn name_files(sheet: &mut Sheet, source: &Sheet, settings: &OutputSettings) -> Result<bool> {
    if let Some(name) = settings.name.as_ref().filter(|name| plain_name(name) != **name) {
        return Err(invalid!("{name:?} is not a plain file name"));
    }
    sheet.name = settings.name.clone().unwrap_or_else(|| plain_name(&source.name));
    let keeps_names = settings.name.is_none() && source.format != Format::Loose;
    let is_array = sheet.pages.iter().all(|page| page.fields.contains_key("layer"));
    let (mut taken, mut is_renamed) = (FxHashSet::default(), false);
    for (index, page) in sheet.pages.iter_mut().enumerate() {
        let number = if is_array { 0 } else { index };
        let old = source.pages.get(number).filter(|_| keeps_names);
        let old_file = |map: Map| old.and_then(|old| old.maps.get(&map)).map(|texture| texture.file.as_str());
        let old_stem = |map: Map| old_file(map).map(|file| Source::from(plain_name(file)).stem());
        let container = old_file(Map::Colour).and_then(Container::of_file);
        let container = if is_array { settings.container.or(container).or(Some(Container::Ktx2)) } else { container };
        let extension = container.map_or("png".to_owned(), |container| container.to_string());
        let mut unused = |wanted: String| {
            let numbered = (1..).map(|more| format!("{wanted}-{more}"));
            std::iter::once(wanted.clone()).chain(numbered).find(|stem| is_array || taken.insert(stem.to_lowercase()))
        };
        let numbered = if number == 0 { sheet.name.clone() } else { format!("{}-{number}", sheet.name) };
        let colour = unused(old_stem(Map::Colour).unwrap_or(numbered)).unwrap_or_default();
        for (&map, texture) in &mut page.maps {
            let suffixed = || format!("{}_{}", Map::split(&colour).0, map.suffixes()[0]);
            let stem = if map == Map::Colour { None } else { unused(old_stem(map).unwrap_or_else(suffixed)) };
            texture.file = format!("{}.{extension}", stem.as_ref().unwrap_or(&colour));
            is_renamed |= old_file(map) != Some(&texture.file);
        }
    }
    Ok(is_renamed)
}
