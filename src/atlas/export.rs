//! Writing a packed or repaired sheet: all of its files or none, and only in the folder given.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use clap::{Args, ValueEnum};
use glam::{BVec2, DVec2};
use image::{ImageEncoder, RgbaImage, codecs::png::PngEncoder};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::formats::container::{self, Container};
use super::formats::{Document, gdx, json, starling, unity};
use super::sheet::{Format, about_frames};
use super::{Compression, Conditions, Frame, Map, Sheet, Texture};
use crate::support::error::invalid;
use crate::support::output::Batch;
use crate::support::{Progress, Result, Source};

#[derive(Args, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[command(next_help_heading = "File options")]
pub struct OutputSettings {
    /// The metadata to write [default: that of the input, or TexturePacker JSON]
    #[arg(long, value_enum, value_name = "FORMAT")]
    pub metadata: Option<Metadata>,

    /// Also write each page in this kind of file, with all its mips [default: KTX2 with --compress]
    #[arg(long, value_enum, value_name = "FORMAT")]
    pub container: Option<Container>,

    /// What the files are called, without an extension [default: as the input, or atlas]
    #[arg(long)]
    pub name: Option<String>,
}

#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Metadata {
    /// TexturePacker JSON, for PixiJS, Phaser, Godot and most others
    Json,
    /// The .atlas of libGDX and Spine
    Gdx,
    /// Starling and Sparrow XML
    Xml,
}

impl OutputSettings {
    pub fn format_for(&self, source: &Sheet) -> Format {
        use Format::{Gdx, JsonArray, JsonHash, JsonPages, OldGdx, Starling, Unity};
        match (self.metadata, source.format) {
            (None | Some(Metadata::Json), same @ (JsonArray | JsonPages)) => same,
            (None | Some(Metadata::Gdx), same @ (Gdx | OldGdx)) | (None, same @ (Starling | Unity)) => same,
            (None | Some(Metadata::Json), _) => JsonHash,
            (Some(Metadata::Gdx), _) => Gdx,
            (Some(Metadata::Xml), _) => Starling,
        }
    }

    /// The kind of file that the mips of the page with this name are shipped in, if any.
    pub fn container_for(&self, file: &str, compress: Compression) -> Option<Container> {
        let for_blocks = (compress != Compression::None).then_some(Container::Ktx2);
        self.container.or(Container::of_file(file)).or(for_blocks)
    }
}

/// A name that can only be a file in the output folder, on any system.
fn plain_name(name: &str) -> String {
    let last = name.rsplit(['/', '\\']).next().unwrap_or_default();
    let plain = last.replace(|letter: char| letter.is_control() || "<>:\"|?*".contains(letter), "_");
    Some(plain.trim_matches([' ', '.'])).filter(|name| !name.is_empty()).unwrap_or("atlas").to_owned()
}

/// Names the sheet and its images as their source's were where it can, and says whether any name differs.
pub(super) fn name_files(sheet: &mut Sheet, source: &Sheet, settings: &OutputSettings) -> Result<bool> {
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

/// Makes `format` the sheet's, or says which frame it can't hold.
pub(super) fn convert(sheet: &mut Sheet, format: Format) -> Result<()> {
    let family = |format: Format| match format {
        Format::JsonArray | Format::JsonPages | Format::Plist => Format::JsonHash,
        Format::OldGdx => Format::Gdx,
        other => other,
    };
    if family(sheet.format) != family(format) {
        let is_nested = |frame: &&Frame| frame.fields.values().any(serde_json::Value::is_object);
        let lost = format!("Nested fields, such as pivots, have no place in {format}");
        sheet.notes.extend(about_frames(&lost, sheet.frames.iter().filter(is_nested)));
        for frame in &mut sheet.frames {
            frame.name = frame.label().into_owned();
            frame.fields.shift_remove("index");
        }
        // What one format says of a page means something else in another.
        sheet.pages.iter_mut().for_each(|page| page.fields.retain(|key, _| key == "layer"));
        sheet.fields.clear();
    }
    sheet.format = format;
    let is_gdx = family(format) == Format::Gdx;
    let can_hold = |frame: &&Frame| if is_gdx { frame.flip == BVec2::FALSE } else { matches!(frame.rotation, 0 | 90) };
    if let Some(frame) = sheet.frames.iter().find(|frame| !can_hold(frame)) {
        return Err(invalid!(
            "frame {:?} is turned or flipped in a way that {format} can't say; repack it",
            frame.label()
        ));
    }
    match sheet.repeats().next().filter(|_| format == Format::JsonHash) {
        Some(frame) => Err(invalid!("the name {:?} is repeated, and {format} holds each name once", frame.name)),
        None => Ok(()),
    }
}

#[derive(Debug, Serialize)]
pub struct Written {
    /// The file to load, relative to the folder.
    pub metadata: String,
    /// Every file, relative to the folder.
    pub files: Vec<String>,
}

/// Writes `sheet`, which was made from `source` and has its frames in their order.
pub fn write(
    sheet: &Sheet,
    source: &Sheet,
    conditions: &Conditions,
    settings: &OutputSettings,
    folder: &Path,
    progress: &Progress,
) -> Result<Written> {
    let mut documents: Vec<Document> = match sheet.format {
        Format::Starling => starling::write(sheet)?,
        Format::Gdx | Format::OldGdx => gdx::write(sheet)?,
        Format::Unity => unity::write(sheet)?,
        Format::Plist => vec![(format!("{}.plist", sheet.name), sheet.original.as_deref().unwrap_or_default().into())],
        _ => json::write(sheet),
    };
    if sheet.has_moved_from(source) || conditions.uv_shrink > 0 {
        documents
            .push((format!("{}_uv.csv", sheet.name), uv_table(sheet, source, conditions).map_err(io::Error::from)?));
    }
    let mut written = Written { metadata: documents[0].0.clone(), files: Vec::new() };
    let mut batch = Batch::new(&source.inputs);
    let mut add = |name: String, bytes: &[u8]| {
        batch.add(&folder.join(&name), |out| out.write_all(bytes)).map(|()| written.files.push(name))
    };
    documents.into_iter().try_for_each(|(name, bytes)| add(name, &bytes))?;

    // The layers of an array are pages that share a file.
    let mut files: BTreeMap<(&str, Map, bool), Vec<&Texture>> = BTreeMap::new();
    for page in &sheet.pages {
        for (map, texture) in &page.maps {
            files.entry((&texture.file, *map, page.premultiplied)).or_default().push(texture);
        }
    }
    for ((file, map, is_premultiplied), layers) in files {
        progress.begin("Writing", 1)?;
        let own = Container::of_file(file);
        if own.is_none() {
            add(file.to_owned(), &png(&layers[0].image)?)?;
        }
        let asked = settings.container_for(file, conditions.compress).filter(|asked| Some(*asked) != own);
        for kind in own.into_iter().chain(asked) {
            let bytes = container::encode(kind, &layers, map, conditions.compress, is_premultiplied, progress)?;
            add(format!("{}.{kind}", Source::from(file).stem()), &bytes)?;
        }
    }
    progress.advance(1)?;
    batch.commit().map(|()| written)
}

pub(super) fn png(image: &RgbaImage) -> Result<Vec<u8>> {
    let (mut bytes, colour) = (Vec::new(), image::ExtendedColorType::Rgba8);
    PngEncoder::new(&mut bytes).write_image(image, image.width(), image.height(), colour).map_err(io::Error::other)?;
    Ok(bytes)
}

/// Each frame's old and new UV scale and offset, for V counted from the top and from the bottom.
fn uv_table(sheet: &Sheet, source: &Sheet, conditions: &Conditions) -> csv::Result<Vec<u8>> {
    const COLUMNS: [&str; 8] =
        ["page", "rotation", "flip", "scale_u", "scale_v", "offset_u", "offset_v_top", "offset_v_bottom"];
    let cells = |sheet: &Sheet, frame: &Frame, rect: super::TexelRect| {
        let [scale, offset]: [DVec2; 2] =
            [rect.size(), rect.min].map(|texels| texels.as_dvec2() / sheet.pages[frame.page].size().as_dvec2());
        let flip =
            [(frame.flip.x, 'x'), (frame.flip.y, 'y')].into_iter().filter_map(|(is_set, axis)| is_set.then_some(axis));
        let uvs = [scale.x, scale.y, offset.x, offset.y, 1.0 - offset.y - scale.y].map(|number| number.to_string());
        [frame.page.to_string(), frame.rotation.to_string(), flip.collect()].into_iter().chain(uvs)
    };
    let mut table = csv::Writer::from_writer(Vec::new());
    let header = ["old", "new"].into_iter().flat_map(|age| COLUMNS.map(|column| format!("{age}_{column}")));
    table.write_record(std::iter::once("name".to_owned()).chain(header))?;
    for (old, new) in source.frames.iter().zip(&sheet.frames) {
        // A spreadsheet would run a name that starts as a formula does.
        let guard = if new.name.starts_with(['=', '+', '-', '@', '\t', '\r']) { "'" } else { "" };
        let numbers = cells(source, old, old.rect).chain(cells(sheet, new, conditions.sampled(new.rect)));
        table.write_record(std::iter::once(format!("{guard}{}", new.label())).chain(numbers))?;
    }
    table.into_inner().map_err(|error| error.into_error().into())
}
