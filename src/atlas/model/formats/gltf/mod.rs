//! glTF 2.0, as JSON or as GLB. The `gltf` crate parses it. Its indices are followed here, so that one bad mesh or
//! image leaves the others to be checked.

mod accessors;
mod materials;
mod nodes;
mod write;

use base64::Engine;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked;
use gltf::json::{self, Index};
use serde::Deserialize;
use serde_json::Value;

use self::accessors::Accessors;
pub(crate) use self::write::NewImage;
use super::references::{self, ImageContent, ImageFile};
use super::{Document, ModelFile};
use crate::atlas::limits;
use crate::atlas::model::part::Part;
use crate::support::error::invalid;
use crate::support::source::text_file::TextFile;
use crate::support::{Error, Progress, Result};

const GLB_MAGIC: &[u8] = b"glTF";
const GLB_HEADER_BYTES: u32 = 12;

/// The parts of a document that say where textures lie on meshes.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Root {
    accessors: Vec<json::Accessor>,
    buffers: Vec<json::Buffer>,
    buffer_views: Vec<json::buffer::View>,
    images: Vec<json::Image>,
    meshes: Vec<json::Mesh>,
    nodes: Vec<json::Node>,
    samplers: Vec<json::texture::Sampler>,
    skins: Vec<json::Skin>,
    /// These two are left as JSON, since any extension may add a map or a source to them.
    materials: Vec<Value>,
    textures: Vec<Value>,
}

/// A glTF or GLB file, kept so that a repair can write it again.
#[derive(Debug)]
pub(crate) struct GltfFile {
    text: String,
    is_binary: bool,
    root: Root,
    /// Each one's bytes, or why it has none.
    buffers: Vec<Result<Vec<u8>, String>>,
}

fn item<'a, T, Of>(list: &'a [T], index: Index<Of>, what: &str) -> Result<&'a T> {
    list.get(index.value()).ok_or_else(|| invalid!("there is no {what} {}", index.value()))
}

pub(super) fn read(file: &mut ModelFile, bytes: &[u8], progress: &Progress) -> Result<()> {
    let gltf = GltfFile::parse(file, bytes)?;
    limits::MODEL_IMAGES.check(gltf.root.images.len() as u64)?;
    for index in 0..gltf.root.images.len() {
        let image = gltf.image(file, index);
        file.images.push(image);
    }
    let mut accessors = Accessors::new(&gltf);
    let placements = nodes::placements(&gltf.root, &mut accessors);
    for (index, (mesh, placements)) in gltf.root.meshes.iter().zip(placements).enumerate() {
        let name = mesh.name.clone().filter(|name| !name.is_empty()).unwrap_or_else(|| format!("mesh {index}"));
        for primitive in &mesh.primitives {
            progress.advance(0)?;
            match part(&name, primitive, &mut accessors) {
                Ok(mut part) => {
                    part.placements.clone_from(&placements);
                    if let Err(cause) = materials::bind(&gltf.root, primitive, &mut part) {
                        file.problems.push(format!("The material of {name:?} can't be read: {cause}."));
                        file.lacks_meshes = true;
                    }
                    file.parts.push(part);
                }
                Err(error @ Error::PastLimit { .. }) => return Err(error),
                Err(cause) => {
                    file.problems.push(format!("The mesh {name:?} can't be read: {cause}."));
                    file.lacks_meshes = true;
                }
            }
        }
    }
    file.document = Document::Gltf(Box::new(gltf));
    Ok(())
}

fn part(name: &str, primitive: &Primitive, accessors: &mut Accessors<'_>) -> Result<Part> {
    if primitive.extensions.as_ref().is_some_and(|known| known.others.contains_key("KHR_draco_mesh_compression")) {
        return Err(unread_compression("Draco"));
    }
    let attribute = |semantic: Semantic| primitive.attributes.get(&Checked::Valid(semantic)).copied();
    let positions =
        accessors.vectors(attribute(Semantic::Positions).ok_or_else(|| invalid!("it has no positions"))?)?;
    let corners = accessors.corners(primitive.indices, positions.len())?;
    let triangles = match primitive.mode {
        Checked::Valid(Mode::Triangles) => corners.as_chunks().0.to_vec(),
        Checked::Valid(Mode::TriangleStrip) => corners.array_windows().copied().collect(),
        Checked::Valid(Mode::TriangleFan) => {
            corners.array_windows().skip(1).map(|[a, b]| [corners[0], *a, *b]).collect()
        }
        _ => Vec::new(),
    };
    let mut part = Part::new(name.to_owned(), positions, triangles);
    // They only shade the picture.
    part.normals = attribute(Semantic::Normals).and_then(|index| accessors.vectors(index).ok()).unwrap_or_default();
    for index in (0..Part::MOST_UV_SETS as u32).map_while(|set| attribute(Semantic::TexCoords(set))) {
        part.uv_sets.push(accessors.uvs(index)?);
    }
    Ok(part)
}

fn unread_compression(name: &str) -> Error {
    invalid!("it is compressed with {name}, which isn't read; check it before it is compressed, or export it without")
}

/// The bytes of a `data:` URI. `None` for any other.
fn inline_bytes(uri: &str) -> Option<Result<Vec<u8>>> {
    let encoded = uri.strip_prefix("data:")?.split_once(";base64,").map(|(_, encoded)| encoded.trim_end_matches('='));
    let decoded = encoded.and_then(|encoded| base64::prelude::BASE64_STANDARD_NO_PAD.decode(encoded).ok());
    Some(decoded.ok_or_else(|| invalid!("its data URI isn't sound base64")))
}

fn path_of(uri: &str) -> String {
    percent_encoding::percent_decode_str(uri).decode_utf8_lossy().into_owned()
}

impl GltfFile {
    fn parse(file: &mut ModelFile, bytes: &[u8]) -> Result<Self> {
        let is_binary = bytes.starts_with(GLB_MAGIC);
        let (text, mut chunk) = if is_binary { split_glb(bytes)? } else { (TextFile::decode(bytes, None)?.text, None) };
        let root = parse_root(&text)?;
        let mut total = 0;
        let mut buffers = Vec::new();
        for buffer in &root.buffers {
            let bytes = match &buffer.uri {
                None => chunk.take().ok_or_else(|| invalid!("a buffer has no data")),
                Some(uri) => inline_bytes(uri).unwrap_or_else(|| {
                    let source = references::beside(&file.source, &path_of(uri))?;
                    file.inputs.push(source.clone());
                    source.read_bytes(limits::MODEL_BYTES)
                }),
            };
            total += bytes.as_ref().map_or(0, Vec::len) as u64;
            limits::MODEL_BYTES.check(total)?;
            buffers.push(bytes.map_err(|cause| cause.to_string()));
        }
        Ok(Self { text, is_binary, root, buffers })
    }

    fn view_bytes(&self, view: &json::buffer::View) -> Result<&[u8]> {
        let mut extensions = view.extensions.iter().flat_map(|known| known.others.keys());
        if extensions.any(|name| name.ends_with("_meshopt_compression")) {
            return Err(unread_compression("meshopt"));
        }
        let buffer = item(&self.buffers, view.buffer, "buffer")?.as_ref().map_err(|cause| invalid!("{cause}"))?;
        let from_start = buffer.get(view.byte_offset.unwrap_or_default().0 as usize..);
        let bytes = from_start.and_then(|rest| rest.get(..view.byte_length.0 as usize));
        bytes.ok_or_else(|| invalid!("a buffer view runs past the end of its buffer"))
    }

    fn image(&self, file: &mut ModelFile, index: usize) -> ImageFile {
        let image = &self.root.images[index];
        let bytes = match (&image.uri, image.buffer_view) {
            (_, Some(view)) => self.embedded_image(view, &file.images),
            (Some(uri), None) => match inline_bytes(uri) {
                Some(bytes) => bytes,
                None => return ImageFile::find(&file.source, "", &path_of(uri), &mut file.notes),
            },
            (None, None) => Err(invalid!("it has no data")),
        };
        let model = file.source.stem().to_lowercase();
        let made_up = if self.root.images.len() == 1 { model } else { format!("{model}_{index}") };
        let name = image.name.clone().filter(|name| !name.is_empty()).unwrap_or(made_up);
        match bytes {
            Ok(bytes) => ImageFile::embedded(&name, bytes),
            Err(cause) => ImageFile { name, content: ImageContent::Missing(cause.to_string()) },
        }
    }

    /// Any number of images can name one view, so those that were copied out already count towards the limit.
    fn embedded_image(&self, view: Index<json::buffer::View>, earlier: &[ImageFile]) -> Result<Vec<u8>> {
        let length = |image: &ImageFile| match &image.content {
            ImageContent::Embedded(bytes) => bytes.len() as u64,
            _ => 0,
        };
        limits::MODEL_BYTES.check(earlier.iter().map(length).sum())?;
        Ok(self.view_bytes(item(&self.root.buffer_views, view, "buffer view")?)?.to_vec())
    }
}

fn version_one() -> Error {
    invalid!("this is glTF 1.0, which isn't read; export it as glTF 2.0")
}

/// Its JSON and its binary chunk.
fn split_glb(bytes: &[u8]) -> Result<(String, Option<Vec<u8>>)> {
    let [_, version, length, ..] = bytes.as_chunks().0 else { return Err(Error::CutShort) };
    let length = u32::from_le_bytes(*length);
    if u32::from_le_bytes(*version) == 1 {
        return Err(version_one());
    }
    // The parser would subtract the header from a length that is less than it.
    let whole = bytes.get(..length as usize).filter(|_| length >= GLB_HEADER_BYTES).ok_or(Error::CutShort)?;
    let glb = gltf::Glb::from_slice(whole).map_err(|error| invalid!("the GLB file can't be read: {error}"))?;
    let text = TextFile::decode(&glb.json, None)?.text;
    Ok((text.trim_end_matches('\0').to_owned(), glb.bin.map(|chunk| chunk.into_owned())))
}

fn parse_root(text: &str) -> Result<Root> {
    #[derive(Deserialize)]
    struct Head {
        #[serde(default)]
        asset: Value,
    }
    let unreadable = |error: serde_json::Error| invalid!("the glTF file can't be read: {error}");
    let Head { asset } = serde_json::from_str(text).map_err(unreadable)?;
    match asset["version"].to_string().trim_matches('"').split('.').next() {
        Some("2") => serde_json::from_str(text).map_err(unreadable),
        Some("0" | "1") => Err(version_one()),
        _ => Err(invalid!("it doesn't say that it is glTF 2.0, the one version that is read")),
    }
}
