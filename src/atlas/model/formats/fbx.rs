//! Autodesk FBX, binary or text, through ufbx.

use glam::{Affine2, Affine3A, Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::ModelFile;
use super::references::ImageFile;
use crate::atlas::islands::border::AlphaUse;
use crate::atlas::islands::wrap::Wrap;
use crate::atlas::model::part::{Binding, FLIP_V, Part};
use crate::atlas::{Map, limits};
use crate::support::error::invalid;
use crate::support::{Progress, Result};

pub(super) fn read(file: &mut ModelFile, bytes: &[u8], progress: &Progress) -> Result<()> {
    // Its arrays are compressed, so a small file could ask for any amount of memory.
    let memory_limit = (bytes.len().saturating_mul(256) + (64 << 20)).min(limits::MODEL_BYTES.most as usize);
    let options = ufbx::LoadOpts {
        temp_allocator: ufbx::AllocatorOpts { memory_limit, ..Default::default() },
        result_allocator: ufbx::AllocatorOpts { memory_limit, ..Default::default() },
        file_format: ufbx::FileFormat::Fbx,
        ignore_animation: true,
        use_blender_pbr_material: true,
        index_error_handling: ufbx::IndexErrorHandling::NoIndex,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        ..Default::default()
    };
    let scene = ufbx::load_memory(bytes, options)
        .map_err(|error| invalid!("the FBX file can't be read: {}", error.description.to_lowercase()))?;
    limits::MODEL_TRIANGLES.check(scene.meshes.iter().map(|mesh| mesh.num_triangles as u64).sum())?;

    let mut images = FxHashMap::default();
    for mesh in &scene.meshes {
        for (index, faces) in mesh.material_parts.iter().enumerate() {
            progress.advance(0)?;
            let mut part = part(mesh, faces);
            // Each instance may have materials of its own.
            let of_instances = mesh.element.instances.iter().filter_map(|node| node.materials.get(index));
            let mut materials: Vec<&ufbx::Material> = of_instances.map(|material| &**material).collect();
            materials.sort_by_key(|material| material.element.typed_id);
            materials.dedup_by_key(|material| material.element.typed_id);
            for material in materials {
                bind(file, &mut part, mesh, material, &mut images)?;
            }
            file.parts.push(part);
        }
    }
    Ok(())
}

fn vector(value: ufbx::Vec3) -> Vec3 {
    Vec3::new(value.x as f32, value.y as f32, value.z as f32)
}

fn affine(matrix: &ufbx::Matrix) -> Affine3A {
    let ufbx::Matrix { m00, m10, m20, m01, m11, m21, m02, m12, m22, m03, m13, m23 } = *matrix;
    Affine3A::from_cols_array(&[m00, m10, m20, m01, m11, m21, m02, m12, m22, m03, m13, m23].map(|number| number as f32))
}

/// The value at a corner of a face. `None` if its index is out of range.
fn at_corner<T: Copy>(values: &[T], indices: &[u32], corner: u32) -> Option<T> {
    values.get(*indices.get(corner as usize)? as usize).copied()
}

/// The faces of a mesh that have one material. A value that is missing becomes NaN, which drops its triangle later.
fn part(mesh: &ufbx::Mesh, faces: &ufbx::MeshPart) -> Part {
    let mut corners = Vec::new();
    let mut of_face = Vec::new();
    for face in faces.face_indices.iter().filter_map(|index| mesh.faces.get(*index as usize)) {
        let count = ufbx::triangulate_face_vec(&mut of_face, mesh, *face);
        corners.extend_from_slice(&of_face[..3 * count as usize]);
    }
    let vectors = |attribute: &ufbx::VertexVec3| {
        let value = |corner: &u32| at_corner(&attribute.values, &attribute.indices, *corner).map_or(Vec3::NAN, vector);
        corners.iter().filter(|_| attribute.exists).map(value).collect()
    };
    let uvs = |ufbx::UvSet { vertex_uv, .. }: &ufbx::UvSet| {
        let stated = corners.iter().map(|corner| at_corner(&vertex_uv.values, &vertex_uv.indices, *corner));
        let stated = stated.map(|uv| uv.map_or(Vec2::NAN, |uv| Vec2::new(uv.x as f32, uv.y as f32)));
        stated.map(|uv| FLIP_V.transform_point2(uv)).collect()
    };
    let instances = &mesh.element.instances;
    let name = instances.first().map_or(&mesh.element.name, |node| &node.element.name);
    let triangles = (0..corners.len() as u32).step_by(3).map(|first| [first, first + 1, first + 2]).collect();
    Part {
        normals: vectors(&mesh.vertex_normal),
        uv_sets: mesh.uv_sets.iter().take(Part::MOST_UV_SETS).map(uvs).collect(),
        placements: instances.iter().map(|node| affine(&node.geometry_to_world)).collect(),
        ..Part::new(name.to_string(), vectors(&mesh.vertex_position), triangles)
    }
}

fn bind(
    file: &mut ModelFile,
    part: &mut Part,
    mesh: &ufbx::Mesh,
    material: &ufbx::Material,
    images: &mut FxHashMap<String, usize>,
) -> Result<()> {
    let ufbx::Material { pbr, fbx, .. } = material;
    let known = [
        (&pbr.base_color, Map::Colour),
        (&fbx.diffuse_color, Map::Colour),
        (&pbr.normal_map, Map::Normal),
        (&fbx.normal_map, Map::Normal),
        (&pbr.emission_color, Map::Emissive),
        (&pbr.roughness, Map::Roughness),
        (&pbr.metalness, Map::Metallic),
        (&pbr.ambient_occlusion, Map::Occlusion),
        (&fbx.bump, Map::Height),
        (&pbr.displacement_map, Map::Height),
    ];
    let has = |slot: &ufbx::MaterialMap, texture: &ufbx::Texture| {
        slot.texture.as_ref().is_some_and(|own| own.element.typed_id == texture.element.typed_id)
    };
    for ufbx::MaterialTexture { texture, .. } in material.textures.iter() {
        // A reflection is addressed by direction, and not by UVs.
        if has(&fbx.reflection_color, texture) && !known.iter().any(|(slot, _)| has(slot, texture)) {
            continue;
        }
        let map = known.iter().find(|(slot, _)| has(slot, texture)).map_or(Map::Other(0), |(_, map)| *map);
        for texture in texture.file_textures.iter().filter(|texture| !path_of(texture).is_empty()) {
            part.bindings.push(binding(image_of(file, texture, images)?, map, mesh, texture));
        }
    }
    let opacities = [&pbr.opacity, &fbx.transparency_color, &fbx.transparency_factor];
    if opacities.iter().any(|slot| slot.texture.is_some()) {
        part.alpha = AlphaUse::Blended;
    }
    if pbr.base_color.has_value && part.bindings.is_empty() {
        let ufbx::Vec4 { x, y, z, .. } = pbr.base_color.value_vec4;
        part.tint = vector(ufbx::Vec3 { x, y, z });
    }
    Ok(())
}

fn path_of(texture: &ufbx::Texture) -> &str {
    let paths = [&texture.relative_filename, &texture.absolute_filename, &texture.filename];
    paths.into_iter().find(|path| !path.is_empty()).map_or("", |path| path)
}

fn image_of(file: &mut ModelFile, texture: &ufbx::Texture, images: &mut FxHashMap<String, usize>) -> Result<usize> {
    let path = path_of(texture);
    if !texture.content.is_empty() && !images.contains_key(path) {
        images.insert(path.to_owned(), file.images.len());
        file.images.push(ImageFile::embedded(path, texture.content.to_vec()));
    }
    file.image_at("", path, images)
}

fn binding(image: usize, map: Map, mesh: &ufbx::Mesh, texture: &ufbx::Texture) -> Binding {
    let mut binding = Binding::new(image, map);
    binding.uv_set = mesh.uv_sets.iter().position(|set| *set.name == *texture.uv_set).unwrap_or(0);
    binding.sampler.wrap = [texture.wrap_u, texture.wrap_v].map(|mode| match mode {
        ufbx::WrapMode::Repeat => Wrap::Repeat,
        ufbx::WrapMode::Clamp => Wrap::Clamp,
    });
    if texture.has_uv_transform {
        // Importers multiply UVs by the stated scale, which is this matrix and not its inverse.
        let Affine3A { matrix3, translation } = affine(&texture.texture_to_uv);
        let stated = Affine2::from_cols(matrix3.x_axis.truncate(), matrix3.y_axis.truncate(), translation.truncate());
        binding.transform = FLIP_V * stated * FLIP_V;
    }
    binding
}
