//! Turning a dump into an SVT. Every texel keeps its value and its place in its slot, so no bug is hidden.

mod atlas;
mod background;
mod table;
mod truth;

use std::sync::Arc;

use glam::{DAffine3, DMat4, DVec4};

use self::atlas::SlotPlan;
pub(crate) use self::truth::reference_mips;
use super::Bricks;
use super::description::{AttributeSpec, ChannelSpec, FIRST_VERSION, SlotGrid, SvtDescription};
use super::dump::{Dump, DumpTextures};
use super::search::{self, LayoutSearch};
use crate::support::error::invalid;
use crate::support::{InFile, Progress, Result, text};
use crate::volume::formats::texture::TextureFile;
use crate::volume::grid::{Transform, VolumeContents};
use crate::volume::svt::{
    Attribute, COMPONENT_SUFFIXES, Channel, DumpForm, StoredEntries, Svt, SvtLayout, TexelFormat, TileUse,
};

/// The texture, and what its tiles hold as grids. `search` is that of the same textures, if one has been made.
pub(crate) fn import(
    dump: Dump,
    search: Option<Arc<LayoutSearch>>,
    progress: &Progress,
) -> Result<(VolumeContents, Bricks)> {
    let description = &dump.description;
    let layout = description.layout();
    let textures = dump.read_textures(progress)?;
    layout.check()?;
    layout.entry.check(textures.entry_bits())?;
    let size = textures.atlases[0].size;
    let grid = SlotGrid::new(size, layout.side(), layout.packing).ok_or_else(|| {
        let hint = if size.z == 1 { "; a 2D atlas needs a \"packing\" that fits it" } else { "" };
        invalid!("its atlas of {} texels holds not one slot of {}{hint}", text::sides(size), layout.side())
    })?;
    let fit = search::judge(&textures, &layout, search, progress)?;

    let specs: Vec<ChannelSpec> =
        description.attributes.iter().flat_map(|attribute| attribute.channels.clone()).collect();
    let form = DumpForm { interior: fit.interior, atlas_size: size, ..DumpForm::default() };
    let mut svt = assemble(description, textures, grid, &specs, form)?;
    background::set_backgrounds(&mut svt, &specs, description.version > FIRST_VERSION);
    let mips = truth::from_tiles(&mut svt, &specs, transform(description)?, progress)?;
    let grids = mips.channels.iter().map(|source| source.grid.clone()).collect();
    let contents = VolumeContents { z_up: description.z_up, inputs: dump.files(), ..VolumeContents::new(grids) };
    Ok((contents, Bricks { svt: Arc::new(svt), mips: Arc::new(mips), dump: Arc::new(dump), fit }))
}

fn transform(description: &SvtDescription) -> Result<Transform> {
    let affine = match description.transform {
        Some([x, y, z]) => DAffine3::from_mat4(DMat4::from_cols(x.into(), y.into(), z.into(), DVec4::W).transpose()),
        None => DAffine3::IDENTITY,
    };
    Ok(Transform::Affine(Transform::check(affine)?))
}

fn assemble(
    description: &SvtDescription,
    mut textures: DumpTextures,
    grid: SlotGrid,
    specs: &[ChannelSpec],
    mut form: DumpForm,
) -> Result<Svt> {
    let layout = description.layout();
    if !description.atlas_mips {
        textures.atlases.iter_mut().for_each(|atlas| atlas.levels.truncate(1));
    }
    if layout.flip_y {
        textures.flip_rows();
    }
    let mips = mip_count(description, &textures)?;
    let pages = SvtLayout { tile: layout.tile, origin: description.origin, pages: textures.table.size, mips };

    let background = specs[0].background.map_or(0.0, |value| (value - specs[0].bias) / specs[0].scale) as f32;
    let mut plan = SlotPlan::new(grid, textures.ranges.is_some());
    let table = table::read(&textures, &layout, pages, background, &mut plan)?;
    let slots = plan.slots()?;
    let mut tiles = vec![TileUse::Free; slots.element_product() as usize];
    if layout.entry.has_background_tile() && textures.ranges.is_none() {
        tiles[0] = TileUse::Background;
    }

    let stored_levels = textures.table.levels.iter().take(mips as usize).map(|level| level.to_vec()).collect();
    form.entries = description.entry.map(|_| StoredEntries { bits: textures.entry_bits(), levels: stored_levels });
    form.table_bytes = textures.table.stored_bytes(mips as usize);
    let with_values = textures.atlases.iter().chain(&textures.ranges);
    form.atlas_bytes = with_values.map(|texture| texture.stored_bytes(usize::MAX)).sum();
    let per_texel = |atlas: &TextureFile| atlas.stored_bytes(1) as f64 / atlas.texel_count() as f64;
    form.texel_bytes = textures.atlases.iter().map(per_texel).sum();
    plan.record(&textures.atlases, &mut form)?;

    let atlas_size = plan.atlas_size(textures.atlases[0].size)?;
    let mut attributes = Vec::new();
    for (spec, texture) in description.attributes.iter().zip(textures.atlases) {
        attributes.push(attribute(spec, specs, texture, &plan).in_file(&spec.file)?);
    }
    let border = layout.border;
    Ok(Svt {
        layout: pages,
        border,
        filter: layout.filter,
        table,
        dump: Some(form),
        atlas_size,
        tiles,
        attributes,
        compressed_mips: None,
    })
}

fn mip_count(description: &SvtDescription, textures: &DumpTextures) -> Result<u32> {
    let first = &textures.atlases[0];
    if textures.atlases.iter().any(|atlas| atlas.size != first.size || atlas.levels.len() != first.levels.len()) {
        return Err(invalid!("its atlases differ in size, but share one page table"));
    }
    // An atlas has kept its levels only if they are the mips.
    let most = textures.table_levels().max(first.levels.len() as u32);
    let mips = description.mips.unwrap_or(most);
    if !(1..=most).contains(&mips) {
        return Err(invalid!("it promises {mips} mips, but its page table has {}", textures.table_levels()));
    }
    Ok(mips)
}

/// `all` are the channels of both attributes.
fn attribute(spec: &AttributeSpec, all: &[ChannelSpec], texture: TextureFile, plan: &SlotPlan) -> Result<Attribute> {
    let lanes = texture.texel.lanes;
    if lanes != Attribute::lanes_for(spec.channels.len()) {
        return Err(invalid!(
            "it has {}, but {} described",
            text::counted(lanes, "lane"),
            text::counted(spec.channels.len(), "channel")
        ));
    }
    let (format, levels) = plan.texels(texture)?;
    let channels = spec.channels.iter().map(|spec| channel(spec, all, format)).collect::<Result<_>>()?;
    Ok(Attribute { channels, levels })
}

fn channel(spec: &ChannelSpec, all: &[ChannelSpec], format: TexelFormat) -> Result<Channel> {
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
}
