//! Reading `svt.json` and its textures into an SVT. The texels and slots stay exactly as they were dumped.

use std::sync::Arc;

use glam::{DAffine3, DMat4, DVec4, UVec3};

use super::description::{AttributeSpec, ChannelSpec, EntryFields, SvtDescription, TextureSpec, VERSION};
use super::texture_file::{TexelKind, TextureFile};
use super::{Bricks, truth};
use crate::support::error::invalid;
use crate::support::limits::METADATA_BYTES;
use crate::support::{Error, InFile, Progress, Result, Source, text};
use crate::volume::grid::Transform;
use crate::volume::grid::VolumeContents;
use crate::volume::limits;
use crate::volume::svt::{
    Attribute, COMPONENT_SUFFIXES, Channel, PageEntry, PageTable, Slot, Svt, SvtLayout, SvtPage, TexelFormat, TileUse,
};

/// The texture, and what its tiles hold as grids.
pub(crate) fn import(source: &Source, progress: &Progress) -> Result<(VolumeContents, Bricks)> {
    let description = read_description(source)?;
    let mut inputs = Vec::new();
    let mut read_texture = |name: &str, raw: Option<(UVec3, TexelKind)>| {
        let file = source.sibling(name).ok_or_else(|| invalid!("its texture {name:?} is missing"))?;
        progress.begin("Reading textures", 1)?;
        inputs.push(file.clone());
        TextureFile::read(&file, raw)
    };
    let table = match &description.page_table {
        TextureSpec::Named(file) => read_texture(file, None)?,
        TextureSpec::Raw { file, size } => read_texture(file, size.map(|size| (size, TexelKind::Entry(4))))?,
    };
    let specs: Vec<ChannelSpec> =
        description.attributes.iter().flat_map(|attribute| attribute.channels.clone()).collect();
    let mut attributes = Vec::new();
    let mut sizes = Vec::new();
    for spec in &description.attributes {
        let lanes = Attribute::lanes_for(spec.channels.len());
        let texel = spec.format.map(|format| TexelKind::Values(format, lanes));
        let texture = read_texture(&spec.file, spec.size.zip(texel))?;
        sizes.push(texture.size);
        attributes.push(attribute(spec, &specs, texture, description.atlas_mips).in_file(&spec.file)?);
    }
    let sizes_differ = sizes.iter().any(|size| *size != sizes[0]);
    let levels_differ = attributes.iter().any(|attribute| attribute.levels.len() != attributes[0].levels.len());
    if sizes_differ || levels_differ {
        return Err(invalid!("its two atlases differ in size, but share one page table"));
    }

    let mut svt = assemble(&description, &table, sizes[0], attributes)?;
    set_backgrounds(&mut svt, &specs);
    let mips = truth::from_tiles(&mut svt, &specs, transform(&description)?, progress)?;
    let grids = mips.channels.iter().map(|source| source.grid.clone()).collect();
    let contents = VolumeContents { z_up: description.z_up, inputs, ..VolumeContents::new(grids) };
    Ok((contents, Bricks { svt: Arc::new(svt), mips: Arc::new(mips) }))
}

/// As described, or else what the background tile holds, or else the bias.
fn set_backgrounds(svt: &mut Svt, specs: &[ChannelSpec]) {
    for (channel, spec) in specs.iter().enumerate() {
        let in_slot_0 = svt.texel(channel, 0, svt.inside_of_slot().min);
        let background = match spec.background {
            Some(described) => described as f32,
            None if svt.has_background_tile() && in_slot_0.is_finite() => in_slot_0,
            None => svt.channel(channel).bias,
        };
        svt.channel_mut(channel).background = background;
    }
}

fn transform(description: &SvtDescription) -> Result<Transform> {
    let affine = match description.transform {
        Some([x, y, z]) => DAffine3::from_mat4(DMat4::from_cols(x.into(), y.into(), z.into(), DVec4::W).transpose()),
        None => DAffine3::IDENTITY,
    };
    Ok(Transform::Affine(Transform::check(affine)?))
}

fn read_description(source: &Source) -> Result<SvtDescription> {
    let text = source.read_text(METADATA_BYTES)?;
    let explain = |error: serde_json::Error| {
        if error.is_eof() { Error::CutShort } else { invalid!("this is not a valid svt.json: {error}") }
    };
    // A later version may not parse as this one, and deserves the better message.
    let untyped: serde_json::Value = serde_json::from_str(&text).map_err(explain)?;
    let version = untyped.get("version").and_then(serde_json::Value::as_u64);
    if let Some(version) = version.filter(|version| *version != u64::from(VERSION)) {
        return Err(invalid!("it is of version {version}, and this Seamscope reads version {VERSION}"));
    }
    let mut description: SvtDescription = serde_json::from_str(&text).map_err(explain)?;
    limits::TILE_SIDE.check(u64::from(description.tile) + 2 * u64::from(description.border))?;
    if description.tile < 2 || description.border > description.tile {
        return Err(invalid!("a tile has at least 2 voxels a side, and a border no wider than that"));
    }
    if description.origin.as_i64vec3().abs().max_element() > 1 << 30 {
        return Err(invalid!("its origin is more than 2^30 voxels from the index origin"));
    }
    if !(1..=2).contains(&description.attributes.len())
        || description.attributes.iter().any(|attribute| attribute.channels.len() > 4)
    {
        return Err(invalid!("there must be one or two attributes, of up to four channels each"));
    }
    for attribute in description.attributes.iter_mut().filter(|attribute| attribute.channels.is_empty()) {
        attribute.channels.push(ChannelSpec::default());
    }
    description.entry.unwrap_or(EntryFields::OURS).check()?;
    Ok(description)
}

/// `all` are the channels of both attributes.
fn attribute(
    spec: &AttributeSpec,
    all: &[ChannelSpec],
    mut texture: TextureFile,
    keeps_levels: bool,
) -> Result<Attribute> {
    let TexelKind::Values(format, lanes) = texture.texel else {
        return Err(invalid!("it holds integers, as a page table does, and not values"));
    };
    if lanes != Attribute::lanes_for(spec.channels.len()) {
        return Err(invalid!(
            "it has {}, but {} described",
            text::counted(lanes, "lane"),
            text::counted(spec.channels.len(), "channel")
        ));
    }
    let channel = |spec: &ChannelSpec| {
        let is_vector = all.iter().any(|other| other.grid == spec.grid && other.component > 0);
        let label = match COMPONENT_SUFFIXES.get(spec.component) {
            Some(suffix) if is_vector => format!("{}{suffix}", spec.grid),
            _ => spec.grid.clone(),
        };
        let scale = spec.scale as f32;
        let bias = spec.bias as f32;
        if !scale.is_normal() || !bias.is_finite() || !(spec.background.unwrap_or(0.0) as f32).is_finite() {
            return Err(invalid!("channel {label:?} needs a scale other than 0, and finite numbers"));
        }
        Ok(Channel { label, format, scale, bias, background: bias, range: [bias; 2] })
    };
    if !keeps_levels {
        texture.levels.truncate(1);
    }
    Ok(Attribute { channels: spec.channels.iter().map(channel).collect::<Result<_>>()?, levels: texture.levels })
}

fn assemble(
    description: &SvtDescription,
    stored: &TextureFile,
    atlas_size: UVec3,
    attributes: Vec<Attribute>,
) -> Result<Svt> {
    let tile = description.tile;
    let border = description.border;
    let fields = description.entry.unwrap_or(EntryFields::OURS);
    let entry_bytes = stored.texel.bytes();
    let slots = atlas_size / (tile + 2 * border);
    if entry_bytes > 4 || !matches!(stored.texel, TexelKind::Entry(_) | TexelKind::Values(TexelFormat::Unorm8, _)) {
        return Err(invalid!("its page table holds values, and not integer entries"));
    }
    if slots.min_element() == 0 || slots.max_element() > Slot::PER_AXIS {
        return Err(invalid!(
            "its atlas of {} texels must hold 1 to {} slots of {} along each side",
            text::sides(atlas_size),
            Slot::PER_AXIS,
            tile + 2 * border
        ));
    }
    limits::PAGE_TABLE_ENTRIES.check(stored.size.as_u64vec3().element_product())?;
    // An atlas has kept its levels only if they are the mips.
    let most_mips = stored.levels.len().max(attributes[0].levels.len()) as u32;
    let mips = description.mips.unwrap_or(most_mips);
    if !(1..=most_mips).contains(&mips) {
        return Err(invalid!("it promises {mips} mips, but its page table has {}", stored.levels.len()));
    }

    let layout = SvtLayout { tile, origin: description.origin, pages: stored.size, mips };
    let mut table = PageTable::empty(layout);
    let mut stored_table = PageTable::empty(layout);
    for (level, mip) in stored.levels.iter().zip(0..mips) {
        for (bytes, index) in level.chunks_exact(entry_bytes).zip(layout.pages_at(mip).cells()) {
            let word = bytes.iter().rev().fold(0, |word, byte| word << 8 | u32::from(*byte));
            table.set(SvtPage { mip, index }, fields.decode(word, 8 * entry_bytes as u32, mip, slots));
            stored_table.set(SvtPage { mip, index }, PageEntry(word));
        }
    }
    let mut tiles = vec![TileUse::Free; slots.element_product() as usize];
    if fields.has_background_tile() {
        tiles[0] = TileUse::Background;
    }
    Ok(Svt {
        layout,
        border,
        table,
        stored_table: description.entry.map(|_| stored_table),
        atlas_size,
        tiles,
        attributes,
    })
}
