//! What a model's repair changes, and the files that it writes.

use image::{DynamicImage, ImageBuffer, Rgb, RgbaImage};
use seamscope::atlas::{FindingKind, Remedy};
use serde_json::{Value, json};

use super::built::*;
use super::{deliver, kinds};
use crate::atlas::{Scratch, load, noise, repaired, report};
use crate::common::read_json;

/// Its JSON and its binary chunk.
fn split_glb(bytes: &[u8]) -> (Value, &[u8]) {
    let length = u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
    assert_eq!(bytes[8..12], (bytes.len() as u32).to_le_bytes());
    (serde_json::from_slice(&bytes[20..20 + length]).unwrap(), &bytes[28 + length..])
}

#[test]
fn a_glb_gets_new_images_and_keeps_all_else() {
    let scratch = Scratch::new();
    let written = deliver(&load("sample:props.glb"), "", scratch.path("out")).written;
    assert_eq!(written.files, ["props.glb", "props_baked.png", "props_decals.png"]);
    assert!(report(&load(scratch.path("out/props.glb")), "").passes());

    let new_bytes = scratch.bytes("out/props.glb");
    let (mut old, old_chunk) = split_glb(include_bytes!("../../../../sample_data/props.glb"));
    let (mut new, new_chunk) = split_glb(&new_bytes);
    let view = |document: &Value, chunk: &[u8], index: &Value| {
        let view = &document["bufferViews"][index.as_u64().unwrap() as usize];
        let [offset, length] = ["byteOffset", "byteLength"].map(|key| view[key].as_u64().unwrap() as usize);
        assert_eq!(offset % 4, 0);
        chunk[offset..][..length].to_vec()
    };
    for accessor in old["accessors"].as_array().unwrap() {
        assert_eq!(view(&old, old_chunk, &accessor["bufferView"]), view(&new, new_chunk, &accessor["bufferView"]));
    }
    assert_eq!(view(&new, new_chunk, &new["images"][1]["bufferView"]), scratch.bytes("out/props_decals.png"));
    for key in ["bufferViews", "buffers"] {
        old[key].take();
        new[key].take();
    }
    assert_eq!(old, new);
}

#[test]
fn a_jpeg_becomes_a_png_that_the_gltf_and_the_obj_use() {
    let (islands, image) = two_islands(48, BLACK);
    let buffer = gltf_parts(&islands).1;
    let scratch = gltf_with(&islands, &image, |document| {
        document["images"] = json!([{"uri": "maps/my%20skin.jpg", "mimeType": "image/jpeg"}, {"uri": "skin.png"}]);
        document["buffers"][0]["uri"] = json!("model.bin");
    });
    scratch.write("model.bin", &buffer);
    DynamicImage::from(image).into_rgb8().save(scratch.write("maps/my skin.jpg", "")).unwrap();
    scratch.write("model.obj", obj(&islands));
    scratch.write("model.mtl", "newmtl skin\r\nKd 1 1 1\r\nmap_Kd -bm 1 maps\\my skin.jpg\r\n");

    for name in ["model.gltf", "model.obj"] {
        let source = load(scratch.path(name));
        deliver(&source, "", scratch.path(&format!("out/{name}")));
        let result = load(scratch.path(&format!("out/{name}/{name}")));
        assert_eq!((result.pages[0].colour().file.as_str(), &result.notes), ("maps/my skin.png", &Vec::new()));
        assert!(!report(&source, "").passes() && report(&result, "").passes());
        for texel in source.frames.iter().flat_map(|frame| frame.rect.texels()) {
            assert_eq!(result.pages[0].colour().image[texel.into()], source.pages[0].colour().image[texel.into()]);
        }
    }
    assert_eq!(scratch.names("out/model.gltf"), ["maps/my skin.png", "model.bin", "model.gltf", "skin.png"]);
    let mut expected = read_json(&scratch.path("model.gltf"));
    expected["images"][0] = json!({"uri": "maps/my%20skin.png", "mimeType": "image/png"});
    assert_eq!(read_json(&scratch.path("out/model.gltf/model.gltf")), expected);
    assert_eq!(scratch.text("out/model.obj/model.mtl"), "newmtl skin\r\nKd 1 1 1\r\nmap_Kd -bm 1 maps/my skin.png\r\n");
}

#[test]
fn every_map_is_padded_at_its_own_size_and_depth() {
    let (islands, image) = two_islands(48, BLACK);
    let scratch = gltf_with(&islands, &image, |document| {
        document["images"] = json!([{"uri": "skin.png"}, {"uri": "bumps.png"}]);
        document["textures"] = json!([{"source": 0}, {"source": 1}]);
        document["materials"][0]["normalTexture"] = json!({"index": 1});
    });
    let is_own = |x: u32, y: u32| image[(x / 2, y / 2)].0 != BLACK;
    let bumps = ImageBuffer::from_fn(512, 512, |x, y| {
        Rgb(if is_own(x, y) { [30_001 + x as u16, 30_001 + y as u16, 65_001] } else { [0; 3] })
    });
    bumps.save(scratch.path("bumps.png")).unwrap();
    assert!(deliver(&load(scratch.path("model.gltf")), "", scratch.path("out")).checked.report.passes());

    let DynamicImage::ImageRgb16(padded) = image::open(scratch.path("out/bumps.png")).unwrap() else {
        panic!("it is no longer RGB16")
    };
    assert!(bumps.enumerate_pixels().all(|(x, y, texel)| !is_own(x, y) || padded[(x, y)] == *texel));
    assert_eq!(padded[(90, 200)], bumps[(106, 200)]);
}

#[test]
fn art_that_no_mesh_uses_is_untouched_unless_that_is_asked() {
    // One decal is used. Another, with black in it, stands 12 texels off, and a third touches the first.
    let mut image = RgbaImage::from_pixel(256, 256, BLACK.into());
    paint(&mut image, [40, 40], [100, 100], RED);
    image::imageops::replace(&mut image, &noise(60, 60, true, 1), 112, 40);
    paint(&mut image, [116, 60], [130, 80], BLACK);
    paint(&mut image, [40, 100], [100, 130], BLUE);
    let scratch = gltf_with(&[quad([40, 40], [100, 100], 256)], &image, |_| {});
    let source = load(scratch.path("model.gltf"));

    let careful = repaired(&source, "");
    let padded = &careful.pages[0].colour().image;
    let is_near_art = |x: u32, y: u32| (106..200).contains(&x) || y >= 100;
    assert!(image.enumerate_pixels().all(|(x, y, texel)| !is_near_art(x, y) || padded[(x, y)] == *texel));
    assert_eq!([padded[(30, 70)].0, padded[(103, 70)].0], [RED; 2]);

    let left = report(&careful, "");
    assert_eq!((kinds(&left), left.findings[0].change), (vec![FindingKind::UnusedArt], Some(Remedy::FillUnused)));
    assert!(report(&repaired(&source, "--fill unused"), "").passes());
}

#[test]
fn the_other_swatches_of_a_palette_are_no_background() {
    let colours = [RED, BLUE, [40, 200, 60, 255], [250, 220, 40, 255]];
    let image = RgbaImage::from_fn(128, 128, |x, y| colours[(x / 64 + y / 64 * 2) as usize].into());
    let source = load(gltf_with(&[quad([0, 0], [64, 64], 128)], &image, |_| {}).path("model.gltf"));
    assert_eq!(*repaired(&source, "").pages[0].colour().image, image);
}

#[test]
fn a_decal_sheets_unused_decal_keeps_its_clear_margin() {
    let source = load("sample:props.glb");
    let [before, after] = [&source, &repaired(&source, "")].map(|sheet| sheet.pages[1].colour().image.clone());
    assert_ne!(before, after);
    assert!((288..480).all(|y| (288..480).all(|x| before[(x, y)] == after[(x, y)])));
}

#[test]
fn padding_that_would_show_more_is_held_back() {
    // The white island is at home on the white background, and the padding of a short black one would reach it.
    let mut image = RgbaImage::from_pixel(256, 256, [255; 4].into());
    let mut islands = vec![quad([16, 16], [124, 240], 256)];
    for y in (20..230).step_by(24) {
        islands.push(quad([156, y], [157, y + 1], 256));
        paint(&mut image, [156, y], [157, y + 1], BLACK);
    }
    let result = repaired(&load(gltf_with(&islands, &image, |_| {}).path("model.gltf")), "--max-lod 5");
    assert!(
        *result.pages[0].colour().image == image && result.notes[0].starts_with("Left as it was"),
        "{:?}",
        result.notes
    );
}

#[test]
fn where_full_padding_would_reach_a_neighbour_a_little_is_given() {
    // The black island glares only close up, and wide padding round it would darken the white one from afar.
    let mut image = RgbaImage::from_pixel(256, 256, [255; 4].into());
    paint(&mut image, [140, 124], [148, 132], BLACK);
    let islands = [quad([16, 16], [124, 240], 256), quad([140, 124], [148, 132], 256)];
    let source = load(gltf_with(&islands, &image, |_| {}).path("model.gltf"));
    assert!(!report(&source, "").passes() && report(&repaired(&source, ""), "").passes());
}

#[test]
fn a_face_that_takes_its_colour_from_one_point_of_the_background_keeps_it() {
    let (mut islands, image) = two_islands(48, BLACK);
    islands.push(vec![[glam::Vec2::new(110.5, 100.5) / 256.0; 3]]);
    let padded = repaired(&load(gltf_with(&islands, &image, |_| {}).path("model.gltf")), "");
    let image = &padded.pages[0].colour().image;
    assert_eq!([image[(110, 100)].0, image[(110, 110)].0], [BLACK, RED]);
}
