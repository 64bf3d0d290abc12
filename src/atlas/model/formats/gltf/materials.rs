//! The maps of a glTF material, and how each is sampled.

use glam::{Affine2, Vec2, Vec3};
use gltf::json::mesh::Primitive;
use gltf::json::texture::{self, MagFilter, MinFilter, WrappingMode};
use gltf::json::validation::Checked;
use serde::Deserialize;
use serde_json::Value;

use super::Root;
use crate::atlas::islands::border::AlphaUse;
use crate::atlas::islands::wrap::Wrap;
use crate::atlas::model::part::{Binding, Part, Sampler};
use crate::atlas::{Filter, Map, limits};
use crate::support::Result;
use crate::support::error::invalid;

/// The extensions that give a texture an image of another kind, and whose images are read.
const SOURCE_EXTENSIONS: [&str; 3] = ["KHR_texture_basisu", "EXT_texture_webp", "MSFT_texture_dds"];

/// What a material's property holds, and which channels the shader reads, by the specification and its extensions.
fn slot(property: &str) -> (Map, &'static str) {
    match property.trim_end_matches("Texture") {
        "baseColor" | "diffuse" => (Map::Colour, "rgb"),
        "normal" | "clearcoatNormal" => (Map::Normal, "rgb"),
        "metallicRoughness" => (Map::Orm, "gb"),
        "occlusion" => (Map::Occlusion, "r"),
        "emissive" => (Map::Emissive, "rgb"),
        "specularGlossiness" => (Map::Other(0), "rgba"),
        "clearcoat" | "transmission" | "iridescence" => (Map::Other(0), "r"),
        "clearcoatRoughness" | "thickness" | "iridescenceThickness" => (Map::Other(0), "g"),
        "specular" | "sheenRoughness" | "diffuseTransmission" => (Map::Other(0), "a"),
        _ => (Map::Other(0), "rgb"),
    }
}

/// Gives a part the maps of its material, and then those of its variants.
pub(super) fn bind(root: &Root, primitive: &Primitive, part: &mut Part) -> Result<()> {
    let extension = primitive.extensions.as_ref().and_then(|known| known.others.get("KHR_materials_variants"));
    let mappings = extension.and_then(|variants| variants["mappings"].as_array()).into_iter().flatten();
    let of_variants = mappings.filter_map(|mapping| index_at(&mapping["material"]));
    for (order, index) in primitive.material.map(|index| index.value()).into_iter().chain(of_variants).enumerate() {
        let material = root.materials.get(index).ok_or_else(|| invalid!("there is no material {index}"))?;
        if order == 0 {
            part.alpha = alpha_use(material);
            let factor = <[f32; 4]>::deserialize(&material["pbrMetallicRoughness"]["baseColorFactor"]);
            part.tint = factor.map_or(Vec3::ONE, |factor| Vec3::from_slice(&factor));
        }
        bind_within(root, material, &mut part.bindings)?;
    }
    Ok(())
}

fn index_at(value: &Value) -> Option<usize> {
    value.as_u64().map(|index| index as usize)
}

fn alpha_use(material: &Value) -> AlphaUse {
    match material["alphaMode"].as_str() {
        Some("BLEND") => AlphaUse::Blended,
        Some("MASK") => AlphaUse::Tested(material["alphaCutoff"].as_f64().unwrap_or(0.5) as f32),
        _ => AlphaUse::Ignored,
    }
}

/// Every property, at any depth, whose name says that it is a texture.
fn bind_within(root: &Root, object: &Value, bindings: &mut Vec<Binding>) -> Result<()> {
    for (property, value) in object.as_object().into_iter().flatten().filter(|(property, _)| *property != "extras") {
        let Some(index) = index_at(&value["index"]).filter(|_| property.ends_with("Texture")) else {
            bind_within(root, value, bindings)?;
            continue;
        };
        let texture = root.textures.get(index).ok_or_else(|| invalid!("there is no texture {index}"))?;
        let (map, channels) = slot(property);
        let transform = &value["extensions"]["KHR_texture_transform"];
        let sampler = index_at(&texture["sampler"]).and_then(|index| root.samplers.get(index));
        let binding = Binding {
            channels: ['r', 'g', 'b', 'a'].map(|channel| channels.contains(channel)),
            uv_set: index_at(&transform["texCoord"]).or(index_at(&value["texCoord"])).unwrap_or(0),
            transform: uv_transform(transform),
            sampler: sampler.map(stated_sampler).unwrap_or_default(),
            ..Binding::new(0, map)
        };
        // A loader takes whichever it can read, so each is checked.
        let in_extensions = SOURCE_EXTENSIONS.map(|name| &texture["extensions"][name]["source"]);
        let images: Vec<usize> = in_extensions.into_iter().chain([&texture["source"]]).filter_map(index_at).collect();
        if images.is_empty() || images.iter().any(|image| *image >= root.images.len()) {
            return Err(invalid!("texture {index} has no image of a kind that is read"));
        }
        bindings.extend(images.into_iter().map(|image| Binding { image, ..binding }));
        limits::MODEL_IMAGES.check(bindings.len() as u64)?;
    }
    Ok(())
}

fn uv_transform(stated: &Value) -> Affine2 {
    let pair = |key: &str, usual: Vec2| Vec2::deserialize(&stated[key]).unwrap_or(usual);
    // It turns UVs anticlockwise as an image is seen, with v downwards.
    let angle = -stated["rotation"].as_f64().unwrap_or(0.0) as f32;
    Affine2::from_scale_angle_translation(pair("scale", Vec2::ONE), angle, pair("offset", Vec2::ZERO))
}

fn stated_sampler(sampler: &texture::Sampler) -> Sampler {
    let wrap = |mode: Checked<WrappingMode>| match mode {
        Checked::Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
        Checked::Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
        _ => Wrap::Repeat,
    };
    let magnifies_nearest = match sampler.mag_filter {
        Some(Checked::Valid(filter)) => Some(filter == MagFilter::Nearest),
        _ => None,
    };
    let minifies = match sampler.min_filter {
        Some(Checked::Valid(filter)) => Some(filter),
        _ => None,
    };
    let filter = minifies.map(|filter| match filter {
        MinFilter::Nearest | MinFilter::NearestMipmapNearest | MinFilter::NearestMipmapLinear => Filter::Nearest,
        MinFilter::Linear | MinFilter::LinearMipmapNearest => Filter::Bilinear,
        MinFilter::LinearMipmapLinear => Filter::Trilinear,
    });
    let has_mips = !matches!(minifies, Some(MinFilter::Nearest | MinFilter::Linear));
    Sampler { wrap: [wrap(sampler.wrap_s), wrap(sampler.wrap_t)], filter, magnifies_nearest, has_mips }
}
