//! Knowing the output of version 0.1.0, which kept no record of its files, by the marks of its writers.

use std::path::Path;

use serde_json::Value;

use super::uv_table;
use crate::atlas::formats;
use crate::atlas::formats::images::{self, png};
use crate::atlas::formats::names::split_extension;
use crate::atlas::sheet::{Format, OriginalFile};
use crate::atlas::{MapImage, ReadSettings, Sheet, limits};
use crate::support::{Progress, Source};
use crate::texture::ktx2_file::Ktx2File;
use crate::texture::mips;

/// How that version's PNG encoder starts its data: with its one fixed Huffman table, or stored where that is smaller.
const PNG_DATA_STARTS: [&[u8]; 3] =
    [&[0x78, 0x01, 0xed, 0xc0, 0x03, 0xa0, 0x24, 0x59], &[0x78, 0x01, 0x00], &[0x78, 0x01, 0x01]];
const XML_START: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<TextureAtlas imagePath=";

/// The files in `folder` that it wrote for an atlas of this name, in whichever format. `source` is what the new output
/// is made from.
pub(crate) fn files(folder: &Path, name: &str, source: &Sheet) -> Vec<String> {
    let table = uv_table::file_name(name);
    let content = Source::from(folder.join(&table)).read_bytes(limits::IMAGE_BYTES);
    let has_our_table = content.is_ok_and(|content| content.starts_with(uv_table::header().join(",").as_bytes()));
    let mut files = Vec::new();
    if has_our_table {
        files.push(table);
    }
    for extension in ["json", "xml", "atlas", "plist", "png.meta"] {
        let metadata = Source::from(folder.join(format!("{name}.{extension}")));
        if let Ok(sheet) = formats::load(&metadata, &ReadSettings::default(), &Progress::default())
            && sheet.originals.iter().all(|original| is_our_metadata(sheet.format, original, source, has_our_table))
        {
            files.extend(files_of(&sheet));
        }
    }
    files
}

fn files_of(sheet: &Sheet) -> Vec<String> {
    let is_marked = sheet.usage.max_lod.is_some() && sheet.frames.iter().all(|frame| frame.has_cell_fields());
    let images: Vec<&MapImage> = sheet.textures().filter(|texture| could_be_ours(texture)).collect();
    // A DDS file bears no mark, so it proves nothing by itself.
    let is_proof = |texture: &&MapImage| split_extension(&texture.file).extension != "dds";
    if !is_marked && !images.iter().any(is_proof) {
        return Vec::new();
    }
    let metadata = sheet.originals.iter().map(|original| original.source.file_name());
    let copies = images.iter().flat_map(|texture| shipped_copies(texture));
    metadata.chain(images.iter().map(|texture| texture.file.clone())).chain(copies).collect()
}

fn is_our_metadata(format: Format, original: &OriginalFile, source: &Sheet, has_our_table: bool) -> bool {
    let text = original.text();
    match format {
        Format::JsonHash | Format::JsonArray | Format::JsonPages => {
            serde_json::from_str::<Value>(text).is_ok_and(|document| format!("{document:#}\n") == text)
        }
        Format::Starling => text.starts_with(XML_START),
        // It always wrote a filter, and never a space among the numbers of a rect.
        Format::Gdx | Format::OldGdx => {
            let is_rect = |line: &&str| line.starts_with("bounds:") || line.starts_with("  xy:");
            let mut rects = text.lines().filter(is_rect).peekable();
            text.contains("\nfilter:") && rects.peek().is_some() && rects.all(|line| !line.contains(", "))
        }
        // A repair copied these, and a pack changed only numbers.
        _ => has_our_table || source.originals.iter().any(|own| own.bytes == original.bytes),
    }
}

fn could_be_ours(texture: &MapImage) -> bool {
    if texture.file.contains('/') {
        return false;
    }
    let Some(source) = &texture.read_from else { return false };
    let Ok(bytes) = source.read_bytes(limits::IMAGE_BYTES) else { return false };
    match source.extension().as_str() {
        "png" => png::chunks(&bytes).nth(1).is_some_and(|chunk| {
            chunk.kind() == b"IDAT" && PNG_DATA_STARTS.iter().any(|start| chunk.data().starts_with(start))
        }),
        "ktx2" => Ktx2File::read(&bytes).is_ok_and(|file| file.has_our_writer()),
        "dds" => texture.level_count() == mips::last_level(texture.image.dimensions().into()) as usize + 1,
        _ => false,
    }
}

/// The DDS and KTX2 files that were written beside a page, with its mips.
fn shipped_copies(page: &MapImage) -> Vec<String> {
    let own = split_extension(&page.file);
    let copy = |extension: &str| {
        let source = page.read_from.as_ref()?.sibling(&format!("{}.{extension}", own.stem))?;
        let copy = images::read(&source).ok()?.swap_remove(0);
        let has_same_texels =
            if copy.is_compressed() { shows_much_the_same(&copy, page) } else { copy.image == page.image };
        (has_same_texels && could_be_ours(&copy)).then_some(copy.file)
    };
    ["dds", "ktx2"].into_iter().filter(|extension| *extension != own.extension).filter_map(copy).collect()
}

/// As near as block compression leaves it.
fn shows_much_the_same(copy: &MapImage, page: &MapImage) -> bool {
    const MOST_MEAN_ERROR: u64 = 16;
    let shown = |texel: &image::Rgba<u8>| u64::from(texel[1]) * u64::from(texel[3]) / 255;
    let errors = copy.image.pixels().zip(page.image.pixels()).map(|(copy, page)| shown(copy).abs_diff(shown(page)));
    copy.image.dimensions() == page.image.dimensions()
        && errors.sum::<u64>() <= MOST_MEAN_ERROR * page.image.pixels().len() as u64
}
