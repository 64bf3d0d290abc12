//! Writing a glTF or GLB file again with new images. Only the members of its JSON that change are written anew.

use std::borrow::Cow;
use std::collections::BTreeMap;

use base64::Engine;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC};
use serde_json::Value;
use serde_json::value::RawValue;

use super::{GltfFile, path_of};
use crate::atlas::formats::names::{NamedFile, split_extension};
use crate::support::Result;
use crate::support::error::invalid;

const ESCAPED_IN_URIS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'_').remove(b'-');
const BASIS_EXTENSION: &str = "KHR_texture_basisu";
/// What follows a new image in its buffer moves by a multiple of this, so that it stays aligned.
const ALIGNMENT: usize = 16;

/// What became of one of the document's images.
#[derive(Clone, Copy)]
pub(crate) struct NewImage<'a> {
    /// Its path from the new model.
    pub name: &'a str,
    /// Its file, if it was padded.
    pub bytes: Option<&'a [u8]>,
}

impl NewImage<'_> {
    fn mime_type(self) -> String {
        match split_extension(self.name).extension.to_lowercase().as_str() {
            "dds" => "image/vnd-ms.dds".to_owned(),
            kind => format!("image/{kind}"),
        }
    }
}

struct Edit {
    json: Value,
    /// Those that were changed.
    buffers: BTreeMap<usize, Vec<u8>>,
}

fn data_uri(mime_type: &str, bytes: &[u8]) -> Value {
    format!("data:{mime_type};base64,{}", base64::prelude::BASE64_STANDARD.encode(bytes)).into()
}

/// Leaves a URI as it is spelled if it means this path already.
fn point_at(owner: &mut Value, path: &str) {
    if owner["uri"].as_str().is_none_or(|uri| path_of(uri).trim_start_matches("./") != path) {
        owner["uri"] = percent_encoding::utf8_percent_encode(path, ESCAPED_IN_URIS).to_string().into();
    }
}

impl GltfFile {
    /// The model as `name`, and then the files of its buffers, which `name_for` names from their old paths.
    /// `images` follow the document's own.
    pub(crate) fn rewritten(
        &self,
        name: &str,
        images: &[Option<NewImage<'_>>],
        mut name_for: impl FnMut(&str) -> String,
    ) -> Result<Vec<NamedFile>> {
        let unwritable = |error: serde_json::Error| invalid!("the glTF file can't be written: {error}");
        let original: Value = serde_json::from_str(&self.text).map_err(unwritable)?;
        let lists = ["images", "buffers", "bufferViews", "textures"].map(|key| original[key].as_array());
        if !original.is_object() || lists.into_iter().flatten().flatten().any(|item| !item.is_object()) {
            return Err(invalid!("the glTF file can't be written: it has something else where an object should be"));
        }
        let mut edit = Edit { json: original.clone(), buffers: BTreeMap::new() };
        for (index, image) in images.iter().enumerate().take(self.root.images.len()) {
            if let Some(image) = image {
                self.put_image(&mut edit, index, *image)?;
            }
        }

        let mut chunk = None;
        let mut files = Vec::new();
        for (index, (buffer, old)) in self.root.buffers.iter().zip(&self.buffers).enumerate() {
            let new = edit.buffers.get(&index);
            let Some(bytes) = new.or(old.as_ref().ok()) else { continue };
            let stated = &mut edit.json["buffers"][index];
            match &buffer.uri {
                None => chunk = Some(bytes),
                Some(uri) if !uri.starts_with("data:") => {
                    let path = path_of(uri);
                    if path.contains("..") && !path.to_lowercase().ends_with(".bin") {
                        return Err(invalid!(
                            "its buffer {path:?} is outside its folder and no .bin file, so it isn't copied"
                        ));
                    }
                    let file = NamedFile::new(name_for(&path), bytes.clone());
                    point_at(stated, &file.name);
                    files.push(file);
                }
                Some(_) if new.is_some() => stated["uri"] = data_uri("application/octet-stream", bytes),
                Some(_) => {}
            }
        }
        let text = self.with_changed_members(&original, &edit.json).map_err(unwritable)?;
        files.insert(0, NamedFile::new(name, if self.is_binary { glb(&text, chunk)? } else { text.into_bytes() }));
        Ok(files)
    }

    fn put_image(&self, edit: &mut Edit, index: usize, new: NewImage<'_>) -> Result<()> {
        let old = &self.root.images[index];
        let is_inline = old.uri.as_ref().is_some_and(|uri| uri.starts_with("data:"));
        if old.buffer_view.is_none() && !is_inline {
            point_at(&mut edit.json["images"][index], new.name);
        }
        let Some(bytes) = new.bytes else { return Ok(()) };
        if let Some(view) = old.buffer_view {
            self.put_in_view(edit, view.value(), bytes)?;
        } else if is_inline {
            edit.json["images"][index]["uri"] = data_uri(&new.mime_type(), bytes);
        }
        if old.mime_type.is_some() {
            edit.json["images"][index]["mimeType"] = new.mime_type().into();
        }
        if new.mime_type() == "image/png" {
            make_plain_source(&mut edit.json, index);
        }
        Ok(())
    }

    /// Replaces a view's bytes, and moves the views after it.
    fn put_in_view(&self, edit: &mut Edit, view: usize, bytes: &[u8]) -> Result<()> {
        let buffer = self.root.buffer_views[view].buffer.value();
        let number =
            |json: &Value, view: usize, key: &str| json["bufferViews"][view][key].as_u64().unwrap_or(0) as usize;
        let start = number(&edit.json, view, "byteOffset");
        let old_length = number(&edit.json, view, "byteLength");
        let padded_length = bytes.len() + old_length.wrapping_sub(bytes.len()) % ALIGNMENT;

        let sharing = self.root.buffer_views.iter().enumerate().filter(|(_, other)| other.buffer.value() == buffer);
        for (other, _) in sharing.filter(|(other, _)| *other != view) {
            let offset = number(&edit.json, other, "byteOffset");
            if offset >= start + old_length {
                edit.json["bufferViews"][other]["byteOffset"] =
                    (offset - old_length).saturating_add(padded_length).into();
            } else if offset.saturating_add(number(&edit.json, other, "byteLength")) > start {
                return Err(invalid!("buffer views {view} and {other} overlap, so the image in one can't be replaced"));
            }
        }
        let content = edit.buffers.entry(buffer).or_insert_with(|| self.buffers[buffer].clone().unwrap_or_default());
        let padded = bytes.iter().copied().chain(std::iter::repeat_n(0, padded_length - bytes.len()));
        content.splice(start..start + old_length, padded);
        edit.json["bufferViews"][view]["byteLength"] = bytes.len().into();
        edit.json["buffers"][buffer]["byteLength"] = content.len().into();
        Ok(())
    }

    fn with_changed_members(&self, original: &Value, edited: &Value) -> serde_json::Result<String> {
        if edited == original {
            return Ok(self.text.clone());
        }
        let spelled: BTreeMap<String, &RawValue> = serde_json::from_str(&self.text)?;
        let mut members = Vec::new();
        for (key, value) in edited.as_object().into_iter().flatten() {
            let text = match spelled.get(key) {
                Some(text) if *value == original[key] => text.get().to_owned(),
                _ if self.is_binary => value.to_string(),
                _ => format!("{value:#}").replace('\n', "\n  "),
            };
            members.push(format!("{}:{text}", Value::from(key.as_str())));
        }
        Ok(if self.is_binary {
            format!("{{{}}}", members.join(","))
        } else {
            format!("{{\n  {}\n}}\n", members.join(",\n  "))
        })
    }
}

/// An image that was Basis Universal and is now a PNG becomes its textures' ordinary source.
fn make_plain_source(json: &mut Value, image: usize) {
    let Some(textures) = json.get_mut("textures").and_then(Value::as_array_mut) else { return };
    let has_it = |texture: &&mut Value| texture["extensions"][BASIS_EXTENSION]["source"] == image;
    let mut has_changed = false;
    for texture in textures.iter_mut().filter(has_it) {
        texture["source"] = image.into();
        prune(texture, "extensions", |extensions| {
            extensions.as_object_mut().map(|extensions| extensions.shift_remove(BASIS_EXTENSION));
        });
        has_changed = true;
    }
    if has_changed && textures.iter().all(|texture| texture["extensions"][BASIS_EXTENSION].is_null()) {
        for list in ["extensionsUsed", "extensionsRequired"] {
            prune(json, list, |names| {
                names.as_array_mut().into_iter().for_each(|names| names.retain(|name| name != BASIS_EXTENSION));
            });
        }
    }
}

/// Edits a member, and removes it if that leaves it empty, which glTF forbids.
fn prune(owner: &mut Value, key: &str, edit: impl FnOnce(&mut Value)) {
    let Some(owner) = owner.as_object_mut() else { return };
    let Some(member) = owner.get_mut(key) else { return };
    edit(member);
    if member.as_array().is_some_and(Vec::is_empty) || member.as_object().is_some_and(serde_json::Map::is_empty) {
        owner.shift_remove(key);
    }
}

fn glb(text: &str, chunk: Option<&Vec<u8>>) -> Result<Vec<u8>> {
    let length = text.len() + chunk.map_or(0, Vec::len);
    let length = u32::try_from(length + 64).map_err(|_| invalid!("the GLB file would be past 4 GB"))?;
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length };
    let glb = gltf::Glb { header, json: text.as_bytes().into(), bin: chunk.map(|chunk| Cow::Borrowed(&chunk[..])) };
    glb.to_vec().map_err(|error| invalid!("the GLB file can't be written: {error}"))
}
