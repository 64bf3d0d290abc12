//! Bad input: each gets its cause, and the rest of the model is still checked.

use glam::Vec2;
use seamscope::atlas::{self, Report};
use seamscope::support::{Progress, Verdict};
use serde_json::{Value, json};

use super::built::*;
use super::try_open;
use crate::atlas::{Scratch, flags, load, report};

/// A model whose first mesh seams, and whose second starts as a copy of it, for `edit` to damage.
fn with_second_mesh(edit: impl FnOnce(&mut Value)) -> Scratch {
    let (islands, image) = two_islands(48, BLACK);
    gltf_with(&islands, &image, |document| {
        let mut mesh = document["meshes"][0].clone();
        mesh["name"] = json!("tail");
        document["meshes"].as_array_mut().unwrap().push(mesh);
        edit(document);
    })
}

fn add(document: &mut Value, list: &str, item: Value) -> usize {
    let list = document[list].as_array_mut().unwrap();
    list.push(item);
    list.len() - 1
}

/// Returns the index of an accessor for these bytes.
fn add_accessor(document: &mut Value, bytes: &[u8], mut accessor: Value) -> usize {
    let buffer = add(document, "buffers", json!({"byteLength": bytes.len(), "uri": data_uri(bytes)}));
    accessor["bufferView"] = add(document, "bufferViews", json!({"buffer": buffer, "byteLength": bytes.len()})).into();
    add(document, "accessors", accessor)
}

fn tail(document: &mut Value) -> &mut Value {
    &mut document["meshes"][1]["primitives"][0]
}

#[track_caller]
fn assert_says(report: &Report, words: &str) {
    assert!(report.unknowns.iter().any(|unknown| unknown.cause.contains(words)), "{words:?}: {:?}", report.unknowns);
    assert_eq!(report.verdict, Verdict::Fault, "the rest wasn't checked");
}

#[track_caller]
fn assert_rest_is_checked(words: &str, edit: impl FnOnce(&mut Value)) {
    assert_says(&report(&load(with_second_mesh(edit).path("model.gltf")), ""), words);
}

fn with_texture_at(uri: &str) -> impl FnOnce(&mut Value) {
    move |document| {
        let image = add(document, "images", json!({"uri": uri}));
        let texture = add(document, "textures", json!({"source": image}));
        tail(document)["material"] = add(document, "materials", json!({"normalTexture": {"index": texture}})).into();
    }
}

#[test]
fn a_damaged_mesh_or_texture_is_named_and_the_rest_is_checked() {
    assert_rest_is_checked("\"gone.png\" is missing", with_texture_at("gone.png"));
    assert_rest_is_checked(
        "can't be decoded",
        with_texture_at(&data_uri(b"\x89PNG\r\n\x1a\n, but no more of one than that")),
    );
    assert_rest_is_checked("\"tail\" has a texture but no UVs", |document| {
        tail(document)["attributes"] = json!({"POSITION": 0})
    });
    assert_rest_is_checked("there is no accessor 9", |document| tail(document)["indices"] = json!(9));
    assert_rest_is_checked("there is no material 9", |document| tail(document)["material"] = json!(9));
    assert_rest_is_checked("Draco", |document| {
        tail(document)["extensions"] = json!({"KHR_draco_mesh_compression": {}})
    });
    assert_rest_is_checked("an index that is out of range", |document| {
        tail(document)["indices"] =
            add_accessor(document, &[0, 1, 2, 3, 4, 200], json!({"componentType": 5121, "count": 6, "type": "SCALAR"}))
                .into();
    });
    assert_rest_is_checked("UVs that are NaN", |document| {
        let accessor = json!({"componentType": 5126, "count": 12, "type": "VEC2"});
        tail(document)["attributes"]["TEXCOORD_0"] =
            add_accessor(document, bytemuck::cast_slice(&[Vec2::NAN; 12]), accessor).into();
    });
    assert_rest_is_checked("past the end of its buffer view", |document| {
        tail(document)["indices"] =
            add_accessor(document, &[0; 3], json!({"componentType": 5121, "count": 6, "type": "SCALAR"})).into();
    });
    assert_rest_is_checked("meshopt", |document| {
        tail(document)["indices"] =
            add_accessor(document, &[0; 3], json!({"componentType": 5121, "count": 3, "type": "SCALAR"})).into();
        document["bufferViews"][2]["extensions"] = json!({"EXT_meshopt_compression": {}});
    });
}

#[test]
fn only_relative_paths_are_followed() {
    let elsewhere = Scratch::new();
    let image = elsewhere.save("other.png", &two_islands(4, BLACK).1).display().to_string();
    for uri in [image.clone(), format!("file://{image}"), "https://example.invalid/other.png".to_owned()] {
        assert_rest_is_checked("no relative path", with_texture_at(&uri));
    }
}

#[test]
fn an_obj_face_that_is_out_of_range_or_lacks_uvs_leaves_the_others() {
    let (islands, image) = two_islands(48, BLACK);
    let scratch = Scratch::new();
    scratch.save("skin.png", &image);
    scratch.write("model.mtl", "newmtl skin\nmap_Kd skin.png\n");
    for (face, words) in
        [("f 1/1 2/2 99/3\n", "out of range: 1 face"), ("f 1/1 2/2 3/-99\n", "out of range"), ("f 1 2 3\n", "no UVs")]
    {
        let text = obj(&islands).replacen("f 1/1", &format!("{face}f 1/1"), 1);
        let report = report(&load(scratch.write("model.obj", text)), "");
        assert_says(&report, words);
        assert_eq!(report.frames.len(), 2);
    }
}

#[test]
fn a_file_that_cannot_be_read_at_all_says_why() {
    let scratch = Scratch::new();
    let mut huge = gltf_parts(&two_islands(4, BLACK).0).0;
    huge["accessors"][0]["count"] = json!(1_u64 << 40);
    let files: [(&str, &[u8], &str); 7] = [
        ("old.gltf", br#"{"asset": {"version": "1.0"}, "meshes": {"a": {}}}"#, "glTF 1.0"),
        ("old.glb", b"glTF\x01\0\0\0\x14\0\0\0\0\0\0\0\0\0\0\0", "glTF 1.0"),
        ("short.glb", b"glTF\x02\0\0\0\x04\0\0\0", "cut short"),
        ("empty.obj", b"", "empty"),
        ("lines.obj", b"v 0 0 0\nv 1 0 0\nl 1 2\n", "no triangles"),
        ("text.fbx", b"not a model", "FBX"),
        ("huge.gltf", &huge.to_string().into_bytes(), "past the limit"),
    ];
    for (name, bytes, words) in files {
        let message = try_open(scratch.write(name, bytes), "").unwrap_err().to_string();
        assert!(message.contains(name) && message.contains(words), "{message}");
    }
}

#[test]
fn a_model_with_a_mesh_that_was_not_read_is_not_repaired() {
    let scratch = with_second_mesh(|document| tail(document)["extensions"] = json!({"KHR_draco_mesh_compression": {}}));
    let refusal = atlas::repair(&load(scratch.path("model.gltf")), &flags(""), &Progress::default()).unwrap_err();
    assert!(refusal.to_string().contains("Draco"), "{refusal}");
}
