//! Other metadata files that cut frames from the same pages. A fix mustn't take their sprites for gutter.

use rustc_hash::FxHashSet;

use crate::atlas::formats::find::{self, DescriptionIndex};
use crate::atlas::{ReadSettings, Sheet, TexelRect};
use crate::support::{Source, limits};

/// Another metadata file that describes one of a sheet's pages.
pub(crate) struct Sharer {
    pub metadata: Source,
    /// Its rects that the sheet doesn't have, each with the sheet's page that it is on.
    pub other_rects: Vec<(usize, TexelRect)>,
}

/// Those beside the sheet's own metadata, and the tilesets, maps and fonts near its pages. A file that can't be read shares nothing.
pub(crate) fn sharers(sheet: &Sheet) -> Vec<Sharer> {
    // Samples share their pages, but nothing can replace those.
    let Some(own) = sheet.originals.first().filter(|own| own.source.disk_path().is_some()) else { return Vec::new() };
    let pages: Vec<Option<&Source>> = sheet.pages.iter().map(|page| page.colour().read_from.as_ref()).collect();
    let names_a_page = |file: &Source| {
        let text = file.read_text(limits::METADATA_BYTES).unwrap_or_default();
        pages.iter().flatten().any(|page| text.contains(&page.file_name()))
    };
    let is_candidate = |file: &Source| {
        find::metadata_extension(file).is_some()
            && !sheet.originals.iter().any(|original| original.source.is_same_file(file))
            && names_a_page(file)
    };
    let own_rects: FxHashSet<(usize, TexelRect)> = sheet.frames.iter().map(|frame| (frame.page, frame.rect)).collect();
    let index = DescriptionIndex::default();
    let sharer = |metadata: Source| {
        let colour_only = ReadSettings { no_maps: true, ..ReadSettings::default() };
        let other = find::atlas_of(&metadata, &colour_only, &index).ok()?;
        let own_page = |image: &Source| pages.iter().position(|page| page.is_some_and(|page| page.is_same_file(image)));
        let own_pages: Vec<Option<usize>> =
            other.pages.iter().map(|page| own_page(page.colour().read_from.as_ref()?)).collect();
        let shared = other.frames.iter().filter_map(|frame| Some((own_pages[frame.page]?, frame.rect)));
        let other_rects = shared.filter(|rect| !own_rects.contains(rect)).collect();
        own_pages.iter().any(Option::is_some).then_some(Sharer { metadata, other_rects })
    };
    let mut candidates: Vec<Source> = own.source.files_around().unwrap_or_default();
    candidates.extend(pages.iter().flatten().flat_map(|page| index.nearby_files_naming(page)));
    candidates.sort_by_cached_key(Source::real_path);
    candidates.dedup_by(|one, other| one.is_same_file(other));
    candidates.into_iter().filter(is_candidate).filter_map(sharer).collect()
}
