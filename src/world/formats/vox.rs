//! MagicaVoxel scenes, at their first frame and without what is hidden. Their (x, y, z) becomes (x, z, -y).

use byteorder::{LE, ReadBytesExt};
use dot_vox::{DotVoxData, SceneNode};
use glam::{DAffine3, DMat3, DVec3, IVec3};

use super::model::ModelBuilder;
use crate::support::error::invalid;
use crate::support::{Error, Progress, Result, Source};
use crate::world::{Block, VoxCounts, limits};

/// The signature, the version, and the header of the chunk that holds all others.
const HEADER_BYTES: usize = 20;

pub(crate) fn read(source: &Source, progress: &Progress) -> Result<ModelBuilder> {
    let bytes = source.read_bytes(limits::MODEL_BYTES)?;
    check_chunks(&bytes)?;
    let scene = dot_vox::load_bytes(&bytes).map_err(|_| Error::CutShort)?;
    let palette = palette(&scene);
    let instances = instances(&scene)?;
    limits::PLACED_VOXELS.check(instances.iter().map(|(model, _)| model.voxels.len() as u64).sum())?;

    let mut world = ModelBuilder::default();
    progress.begin("Placing models", instances.len())?;
    for (model, transform) in instances {
        for voxel in &model.voxels {
            let centre = DVec3::new(voxel.x.into(), voxel.y.into(), voxel.z.into()) + 0.5;
            let at = transform.transform_point3(centre).floor().as_ivec3();
            world.place(IVec3::new(at.x, at.z, at.y.saturating_neg()), palette[usize::from(voxel.i)])?;
        }
        progress.advance(1)?;
    }
    let voxels_in_models = scene.models.iter().map(|model| model.voxels.len()).sum();
    world.vox_counts = Some(VoxCounts { models: scene.models.len(), voxels_in_models });
    Ok(world)
}

/// The library passes over damaged chunks in silence, and recurses into nested ones without limit.
fn check_chunks(bytes: &[u8]) -> Result<()> {
    if !bytes.starts_with(b"VOX ") {
        return Err(invalid!("this is not a MagicaVoxel file"));
    }
    let (header, rest) = bytes.split_at_checked(HEADER_BYTES).ok_or(Error::CutShort)?;
    let own = (&header[12..]).read_u32::<LE>()?;
    let children = (&header[16..]).read_u32::<LE>()?;
    let mut rest = rest.get(own as usize..).and_then(|rest| rest.get(..children as usize)).ok_or(Error::CutShort)?;
    while !rest.is_empty() {
        let _name = rest.read_u32::<LE>()?;
        let own = rest.read_u32::<LE>()?;
        let children = rest.read_u32::<LE>()?;
        if children != 0 {
            return Err(invalid!("a chunk holds other chunks, which only the main one may"));
        }
        rest = rest.get(own as usize..).ok_or(Error::CutShort)?;
    }
    Ok(())
}

fn palette(scene: &DotVoxData) -> [Block; 256] {
    std::array::from_fn(|index| {
        let colour = scene.palette.get(index).map_or([128; 3], |colour| [colour.r, colour.g, colour.b]);
        let material = scene.materials.iter().find(|material| material.id as usize == index + 1);
        let is_glass = material.and_then(|material| material.material_type()) == Some("_glass");
        if is_glass { Block::stained_glass(colour) } else { Block::coloured(colour) }
    })
}

/// Each model that shows, with what takes its voxels into the scene.
fn instances(scene: &DotVoxData) -> Result<Vec<(&dot_vox::Model, DAffine3)>> {
    if scene.scenes.is_empty() {
        return Ok(scene.models.first().map(|model| (model, DAffine3::IDENTITY)).into_iter().collect());
    }
    let dangling = || invalid!("the scene graph refers to something that the file doesn't have");
    let mut instances = Vec::new();
    let mut waiting = vec![(0, DAffine3::IDENTITY)];
    let mut visits = 0;
    while let Some((node, parent)) = waiting.pop() {
        visits += 1;
        limits::SCENE_NODES.check(visits + waiting.len() as u64)?;
        match scene.scenes.get(node as usize).ok_or_else(dangling)? {
            SceneNode::Transform { attributes, frames, child, layer_id } => {
                let is_hidden = attributes.get("_hidden").is_some_and(|hidden| hidden == "1")
                    || scene.layers.get(*layer_id as usize).is_some_and(dot_vox::Layer::hidden);
                if !is_hidden {
                    let own = frames.first().map_or(Ok(DAffine3::IDENTITY), transform)?;
                    waiting.push((*child, parent * own));
                }
            }
            SceneNode::Group { children, .. } => waiting.extend(children.iter().rev().map(|child| (*child, parent))),
            SceneNode::Shape { models, .. } => {
                let model = models.first().and_then(|shape| scene.models.get(shape.model_id as usize));
                let model = model.ok_or_else(dangling)?;
                let pivot = (glam::UVec3::new(model.size.x, model.size.y, model.size.z) / 2).as_dvec3();
                instances.push((model, parent * DAffine3::from_translation(-pivot)));
            }
        }
    }
    Ok(instances)
}

/// A rotation is a byte: the columns of the first two rows' ones, and then a sign for each row. The
/// library's own reading of it panics on a bad one.
fn transform(frame: &dot_vox::Frame) -> Result<DAffine3> {
    const UNTURNED: usize = 0b100;
    let damaged = || invalid!("a rotation in the scene graph is damaged");
    let packed: usize = match frame.attributes.get("_r") {
        Some(text) => text.parse().map_err(|_| damaged())?,
        None => UNTURNED,
    };
    let first = packed & 3;
    let second = packed >> 2 & 3;
    if first == 3 || second == 3 || first == second {
        return Err(damaged());
    }
    let columns = [first, second, 3 - first - second];
    let [x, y, z] =
        [0, 1, 2].map(|row| DVec3::AXES[columns[row]] * if packed >> (4 + row) & 1 == 0 { 1.0 } else { -1.0 });
    let offset = frame.position().map_or(IVec3::ZERO, |at| IVec3::new(at.x, at.y, at.z));
    Ok(DAffine3::from_mat3_translation(DMat3::from_cols(x, y, z).transpose(), offset.as_dvec3()))
}
