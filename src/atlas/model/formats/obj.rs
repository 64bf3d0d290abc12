//! Wavefront OBJ, with its MTL material libraries.

use std::cell::RefCell;
use std::path::Path;
use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3};
use rustc_hash::FxHashMap;

use super::{Document, ModelFile, references};
use crate::atlas::islands::border::AlphaUse;
use crate::atlas::islands::wrap::Wrap;
use crate::atlas::model::part::{Binding, FLIP_V, Part};
use crate::atlas::{Map, limits};
use crate::support::error::invalid;
use crate::support::limits::METADATA_BYTES;
use crate::support::source::text_file::TextFile;
use crate::support::{Result, Source, text};

/// The statements that bind a map and that `tobj` has no field for, in lower case.
const OTHER_STATEMENTS: [(&str, Map); 7] = [
    ("map_kd", Map::Colour),
    ("map_bump", Map::Normal),
    ("norm", Map::Normal),
    ("map_ke", Map::Emissive),
    ("map_pr", Map::Roughness),
    ("map_pm", Map::Metallic),
    ("disp", Map::Height),
];

/// Old Mac programs end a line with a carriage return alone.
const LINE_ENDS: [char; 2] = ['\n', '\r'];

/// A material library, as it was read.
#[derive(Debug)]
pub(crate) struct Library {
    /// Its path from the model.
    pub name: String,
    pub file: TextFile,
    /// The index of the image at each path that the libraries have.
    images: Arc<FxHashMap<String, usize>>,
}

pub(super) fn read(file: &mut ModelFile, bytes: &[u8]) -> Result<()> {
    let text = sound_lines(&decode(bytes)?.text, &mut file.problems)?;
    let found = RefCell::new(Vec::new());
    let load_library = |name: &Path| {
        let name = name.to_string_lossy().replace('\\', "/");
        let mut found = found.borrow_mut();
        if found.iter().any(|(known, _)| *known == name) || found.len() as u64 >= limits::MODEL_IMAGES.most {
            return Ok(Default::default());
        }
        let library = read_library(&file.source, &name);
        let materials = library.as_ref().map(|library| library.materials.clone()).unwrap_or_default();
        found.push((name, library));
        Ok(materials)
    };
    let options = tobj::LoadOptions { single_index: true, triangulate: true, ignore_points: true, ignore_lines: true };
    let (meshes, materials) = tobj::load_obj_buf(&mut text.as_bytes(), &options, load_library)
        .map_err(|error| invalid!("the OBJ file can't be read: {error}"))?;

    let found = found.into_inner();
    let folder = found.first().map_or("", |(name, _)| references::folder_of(name));
    let mut images = FxHashMap::default();
    let materials = materials.unwrap_or_default();
    let bindings: Vec<Vec<Binding>> =
        materials.iter().map(|material| bindings(file, folder, material, &mut images)).collect::<Result<_>>()?;
    for tobj::Model { mesh, name } in meshes {
        let mut part = part(if name == "unnamed_object" { file.source.stem() } else { name }, &mesh);
        if let Some(index) = mesh.material_id.filter(|index| *index < materials.len()) {
            let material = &materials[index];
            part.bindings.clone_from(&bindings[index]);
            part.tint = material.diffuse.filter(|_| part.bindings.is_empty()).map_or(Vec3::ONE, Vec3::from);
            part.alpha = if material.dissolve_texture.is_some() { AlphaUse::Blended } else { AlphaUse::Ignored };
        }
        file.parts.push(part);
    }

    let images = Arc::new(images);
    let mut libraries = Vec::new();
    for (name, library) in found {
        match library {
            Ok(ReadLibrary { source, file: text, .. }) => {
                file.inputs.push(source);
                libraries.push(Library { name, file: text, images: Arc::clone(&images) });
            }
            Err(cause) if images.is_empty() => file.notes.push(format!("Its materials are unknown: {cause}.")),
            Err(cause) => file.problems.push(format!("Some of its materials are unknown: {cause}.")),
        }
    }
    file.document = Document::Obj(libraries);
    Ok(())
}

/// The format states no encoding, and old exporters write their comments in that of Windows.
fn decode(bytes: &[u8]) -> Result<TextFile> {
    TextFile::decode(bytes, None)
        .or_else(|error| TextFile::decode(bytes, Some(encoding_rs::WINDOWS_1252)).map_err(|_| error))
}

struct ReadLibrary {
    source: Source,
    file: TextFile,
    materials: (Vec<tobj::Material>, std::collections::HashMap<String, usize>),
}

fn read_library(model: &Source, name: &str) -> Result<ReadLibrary> {
    let renamed = |error| references::beside(model, &format!("{}.mtl", model.stem())).map_err(|_| error);
    let source = references::beside(model, name).or_else(renamed)?;
    if source.extension() != "mtl" {
        return Err(invalid!("{name:?} is no .mtl file"));
    }
    let file = decode(&source.read_bytes(METADATA_BYTES)?)?;
    // `tobj` gives up at any statement that it can't read, so it gets only those that matter here.
    let matters = |line: &&str| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [] | [_] => false,
        ["Kd", ref numbers @ ..] => numbers.len() == 3 && numbers.iter().all(|number| number.parse::<f32>().is_ok()),
        [keyword, ..] => !["Ka", "Ks", "Ke", "Ns", "Ni", "d", "illum"].contains(&keyword),
    };
    let sound: String = file.text.split(LINE_ENDS).filter(matters).flat_map(|line| [line, "\n"]).collect();
    let materials =
        tobj::load_mtl_buf(&mut sound.as_bytes()).map_err(|error| invalid!("{name:?} can't be read ({error})"))?;
    Ok(ReadLibrary { source, file, materials })
}

/// `tobj` gives up at a face whose index is out of range, at an empty material and at some vertex colours. It also mixes
/// UVs up in a group where only some faces have them. So the first three are left out, and a group is ended wherever
/// faces gain or lose their UVs.
fn sound_lines(text: &str, problems: &mut Vec<String>) -> Result<String> {
    let mut counts = [0_i64; 3];
    let mut triangles = 0;
    let mut left_out = 0;
    let mut group = "g";
    let mut had_uvs = None;
    let mut sound = String::with_capacity(text.len());
    for line in text.split(LINE_ENDS).filter(|line| !line.is_empty()) {
        let mut words = line.split_ascii_whitespace();
        match words.next() {
            Some("v") => {
                counts[0] += 1;
                sound.push('v');
                sound.extend(words.take(3).flat_map(|number| [" ", number]));
                sound.push('\n');
                continue;
            }
            Some("vt") => counts[1] += 1,
            Some("vn") => counts[2] += 1,
            Some("o" | "g") => group = line,
            Some("usemtl") if words.next().is_none() => continue,
            Some("f") => {
                triangles += words.clone().count().saturating_sub(2) as u64;
                let Some(has_uvs) = face_has_uvs(words, counts) else {
                    left_out += 1;
                    continue;
                };
                if had_uvs.replace(has_uvs) == Some(!has_uvs) {
                    sound.extend([group, "\n"]);
                }
            }
            _ => {}
        }
        sound.extend([line, "\n"]);
    }
    limits::MODEL_TRIANGLES.check(triangles)?;
    if left_out > 0 {
        problems.push(format!("Left out, with an index that is out of range: {}.", text::counted(left_out, "face")));
    }
    Ok(sound)
}

/// `None` if an index is out of range, or if only some corners have UVs. `counts` are the positions, UVs and normals.
fn face_has_uvs<'a>(corners: impl Iterator<Item = &'a str>, counts: [i64; 3]) -> Option<bool> {
    let mut has_uvs = None;
    for corner in corners {
        let mut is_given = [false; 3];
        for (kind, index) in corner.split('/').enumerate().filter(|(_, index)| !index.is_empty()) {
            let count = *counts.get(kind)?;
            let index: i64 = index.parse().ok()?;
            // Some exporters number UVs and normals that they don't write.
            is_given[kind] = count > 0;
            let is_in_range = index != 0 && (-count..=count).contains(&index);
            if is_given[kind] && !is_in_range {
                return None;
            }
        }
        if !is_given[0] || *has_uvs.get_or_insert(is_given[1]) != is_given[1] {
            return None;
        }
    }
    has_uvs
}

fn part(name: String, mesh: &tobj::Mesh) -> Part {
    let vectors = |numbers: &[f32]| numbers.as_chunks().0.iter().copied().map(Vec3::from_array).collect();
    let uvs = mesh.texcoords.as_chunks().0.iter().map(|uv| FLIP_V.transform_point2(Vec2::from_array(*uv)));
    let mut part = Part::new(name, vectors(&mesh.positions), mesh.indices.as_chunks().0.to_vec());
    part.normals = vectors(&mesh.normals);
    if !mesh.texcoords.is_empty() {
        part.uv_sets.push(uvs.collect());
    }
    part
}

fn bindings(
    file: &mut ModelFile,
    folder: &str,
    material: &tobj::Material,
    images: &mut FxHashMap<String, usize>,
) -> Result<Vec<Binding>> {
    let with_fields = [
        (&material.diffuse_texture, Map::Colour),
        (&material.normal_texture, Map::Normal),
        (&material.dissolve_texture, Map::Mask),
        (&material.shininess_texture, Map::Roughness),
        (&material.ambient_texture, Map::Occlusion),
        (&material.specular_texture, Map::Other(0)),
    ];
    let mut statements: Vec<(Map, &String)> =
        with_fields.into_iter().filter_map(|(statement, map)| Some((map, statement.as_ref()?))).collect();
    for (keyword, statement) in &material.unknown_param {
        let known = OTHER_STATEMENTS.iter().find(|(known, _)| known.eq_ignore_ascii_case(keyword));
        statements.extend(known.map(|(_, map)| (*map, statement)));
    }
    statements.sort();
    let mut bindings = Vec::new();
    for (map, statement) in statements {
        let mut binding = Binding::new(0, map);
        let path = take_options(statement, &mut binding);
        if !matches!(path, "" | ".") {
            bindings.push(Binding { image: file.image_at(folder, path, images)?, ..binding });
        }
    }
    Ok(bindings)
}

/// Reads the options that stand before a map's path, such as `-s 2 2 1 -clamp on`, and returns the path.
fn take_options<'a>(statement: &'a str, binding: &mut Binding) -> &'a str {
    let split_word = |text: &'a str| text.split_once(char::is_whitespace).map(|(word, rest)| (word, rest.trim_start()));
    let mut scale = Vec2::ONE;
    let mut offset = Vec2::ZERO;
    let mut rest = statement.trim();
    while let Some((option, after)) = split_word(rest).filter(|(word, _)| word.starts_with('-'))
        && let Some((first, after)) = split_word(after)
    {
        rest = after;
        let mut numbers: Vec<f32> = first.parse().into_iter().collect();
        while let Some((number, after)) = split_word(rest).and_then(|(word, after)| Some((word.parse().ok()?, after))) {
            numbers.push(number);
            rest = after;
        }
        let over = |usual: Vec2| Vec2::new(*numbers.first().unwrap_or(&usual.x), *numbers.get(1).unwrap_or(&usual.y));
        match (option, first) {
            ("-s", _) => scale = over(scale),
            ("-o", _) => offset = over(offset),
            ("-clamp", "on") => binding.sampler.wrap = [Wrap::Clamp; 2],
            _ => {}
        }
    }
    binding.transform = FLIP_V * Affine2::from_scale_angle_translation(scale, 0.0, offset) * FLIP_V;
    rest.trim_matches('"')
}

impl Library {
    /// The library with each image under the name that `name_of` gives its index, if it gives one.
    pub(crate) fn rewritten(&self, name_of: impl Fn(usize) -> Option<String>) -> Vec<u8> {
        let rewrite = |line: &str| {
            let (_, statement) = line.trim().split_once(char::is_whitespace)?;
            let path = take_options(statement, &mut Binding::new(0, Map::Colour));
            let name = name_of(*self.images.get(path)?)?;
            let (before, after) = line.rsplit_once(path).filter(|_| !line.trim_start().starts_with("newmtl"))?;
            Some([before, &name, after].concat())
        };
        let lines = self.file.text.split_inclusive(LINE_ENDS);
        self.file.encode(&lines.map(|line| rewrite(line).unwrap_or_else(|| line.to_owned())).collect::<String>())
    }
}
