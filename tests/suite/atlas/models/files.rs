//! Each kind of model file, and the ways in which it can say where a texture lies.

use glam::Vec2;
use seamscope::atlas::{Engine, Report, Sheet, TexelRect};
use seamscope::support::Verdict;
use serde_json::json;

use super::built::*;
use super::{deliver, open, try_open};
use crate::atlas::{Scratch, case, load, report};
use crate::common::read_json;

/// Those of [`two_islands`] with a gap of 48.
const RECTS: [[u32; 4]; 2] = [[53, 37, 48, 182], [149, 37, 48, 182]];

fn rects(sheet: &Sheet) -> Vec<[u32; 4]> {
    sheet.frames.iter().map(|frame| frame.rect).map(TexelRect::to_array).collect()
}

#[test]
fn gltf_obj_and_fbx_give_the_same_islands_and_distances() {
    let (mut islands, image) = two_islands(48, BLACK);
    islands.push(quad([10, 3], [30, 20], 256));
    let scratch = gltf_with(&islands, &image, |_| {});
    scratch.write("model.obj", format!("\u{feff}{}", obj(&islands).replace('\n', "\r\n")));
    scratch.write("old_mac.obj", obj(&islands).replace('\n', "\r"));
    scratch.write("model.mtl", "newmtl skin\rmap_Kd -bm 1 SKIN.png\n");
    scratch.write("model.fbx", fbx(&islands));
    let expected = report(&load(scratch.path("model.gltf")), "");
    for name in ["model.gltf", "model.obj", "old_mac.obj", "model.fbx"] {
        if name == "model.fbx" && !cfg!(feature = "fbx") {
            assert!(try_open(scratch.path(name), "").unwrap_err().to_string().contains("can't read FBX"));
            continue;
        }
        let sheet = load(scratch.path(name));
        assert_eq!(rects(&sheet), [RECTS[0], RECTS[1], [10, 3, 20, 17]], "{name}");
        let report = report(&sheet, "");
        assert_eq!(report.textures[0].border_over, expected.textures[0].border_over, "{name}");
        assert!((report.textures[0].distances[0] / expected.textures[0].distances[0] - 1.0).abs() < 1e-4, "{name}");
    }
}

#[test]
fn triangles_that_share_uvs_but_not_places_are_two_islands() {
    let halves = quad([16, 16], [48, 48], 256);
    let count = |islands: &[Vec<Triangle>]| {
        load(gltf_with(islands, &two_islands(4, BLACK).1, |_| {}).path("model.gltf")).frames.len()
    };
    assert_eq!([count(std::slice::from_ref(&halves)), count(&[vec![halves[0]], vec![halves[1]]])], [1, 2]);
}

#[test]
fn a_texture_transform_moves_the_islands() {
    let image = two_islands(48, BLACK).1;
    let moved = |transform| {
        let scratch = gltf_with(&[quad([0, 0], [128, 64], 256)], &image, |document| {
            document["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] =
                json!({"KHR_texture_transform": transform});
        });
        rects(&load(scratch.path("model.gltf")))[0]
    };
    assert_eq!(moved(json!({"offset": [0.25, 0.5], "scale": [0.5, 1]})), [64, 128, 64, 64]);
    // A quarter turn takes u to up the image.
    assert_eq!(moved(json!({"offset": [0, 1], "rotation": std::f32::consts::FRAC_PI_2})), [0, 128, 64, 128]);

    let scratch = Scratch::new();
    scratch.save("my skin.png", &image);
    scratch.write("model.mtl", "newmtl skin\nmap_Kd -s 0.5 0.5 1 -o 0.25 0 0 my skin.png\n");
    let model = scratch.write("model.obj", obj(&[quad([0, 0], [128, 64], 256)]));
    assert_eq!(rects(&load(model)), [[64, 128, 64, 32]]);
}

#[test]
fn a_second_uv_set_may_be_quantised_and_is_picked_by_material_or_flag() {
    let (islands, image) = two_islands(48, BLACK);
    let halved = islands
        .concat()
        .concat()
        .into_iter()
        .flat_map(|uv: Vec2| (uv / 2.0 * 65_535.0).round().as_u16vec2().to_array());
    let halved: Vec<u8> = halved.flat_map(u16::to_le_bytes).collect();
    let scratch = gltf_with(&islands, &image, |document| {
        let mut add = |list: &str, item| document[list].as_array_mut().unwrap().push(item);
        add("buffers", json!({"byteLength": halved.len(), "uri": data_uri(&halved)}));
        add("bufferViews", json!({"buffer": 1, "byteLength": halved.len()}));
        add(
            "accessors",
            json!({"bufferView": 2, "componentType": 5123, "normalized": true, "count": 12, "type": "VEC2"}),
        );
        document["meshes"][0]["primitives"][0]["attributes"]["TEXCOORD_1"] = json!(2);
        document["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["texCoord"] = json!(1);
    });
    let model = scratch.path("model.gltf");
    assert_eq!(rects(&load(&model))[0], [26, 18, 25, 92]);
    assert_eq!(rects(&open(&model, "--uv-set 0")), RECTS);
    let paired = format!("--texture {}", scratch.save("light.png", &image).display());
    assert_eq!(rects(&open(&model, &paired)), RECTS);
    assert_eq!(rects(&open(&model, &format!("{paired} --uv-set 1")))[0], [26, 18, 25, 92]);
    assert!(report(&open(&model, "--uv-set 2"), "").unknowns[0].cause.contains("there is no set 2"));
}

#[test]
fn meshes_and_models_that_share_a_texture_are_one_page() {
    let (islands, image) = two_islands(48, BLACK);
    let scratch = gltf_with(&islands[..1], &image, |_| {});
    scratch.write("model.mtl", "newmtl skin\nmap_Kd skin.png\n");
    let shared = format!("--with-model {}", scratch.write("other.obj", obj(&islands[1..])).display());
    let sheet = open(scratch.path("model.gltf"), &shared);
    assert_eq!((sheet.pages.len(), rects(&sheet)), (1, RECTS.to_vec()));
    assert_eq!(rects(&open(scratch.path("model.gltf"), &format!("{shared} --mesh other"))), RECTS[1..]);
    assert!(try_open(scratch.path("model.gltf"), "--mesh tail").unwrap_err().to_string().contains("\"body\""));
}

#[test]
fn an_image_that_is_only_named_after_a_model_is_a_guess() {
    let scratch = Scratch::new();
    let model = scratch.write("fish.obj", obj(&[quad([16, 16], [48, 48], 64)]));
    assert_eq!(report(&load(&model), "").unknowns[0].cause, "It has no texture.");
    let image = scratch.save("fish_texture.png", &image::RgbaImage::from_pixel(64, 64, RED.into()));
    let guessed = report(&load(&model), "");
    assert_eq!((guessed.verdict, guessed.guessed, guessed.textures.len()), (Verdict::NotChecked, true, 1));
    assert!(report(&open(&model, &format!("--texture {}", image.display())), "").passes());
}

/// The expected images are what three.js's own transcoder gives.
#[test]
fn basis_universal_is_read_for_sheets_and_models_and_repaired_as_a_png() {
    for kind in ["etc1s", "uastc"] {
        let scratch = case("basis");
        let expected = image::open(scratch.path(&format!("transcoded_{kind}.png"))).unwrap().into_rgba8();
        let sheet = load(scratch.path(&format!("skin_{kind}.ktx2")));
        assert!(*sheet.pages[0].colour().image == expected && sheet.pages[0].colour().level_count() == 7);

        let (mut document, _) = gltf_parts(&[quad([16, 16], [48, 48], 64)]);
        document["images"][0]["uri"] = json!(format!("skin_{kind}.ktx2"));
        document["textures"][0] = json!({"extensions": {"KHR_texture_basisu": {"source": 0}}});
        document["extensionsRequired"] = json!(["KHR_texture_basisu"]);
        let model = load(scratch.write("model.gltf", document.to_string()));
        assert_eq!(report(&model, "").verdict, Verdict::Fault);
        assert!(deliver(&model, "", scratch.path("out")).checked.report.passes());
        let written = read_json(&scratch.path("out/model.gltf"));
        assert_eq!([&written["textures"][0], &written["extensionsRequired"]], [&json!({"source": 0}), &json!(null)]);
        assert_eq!(written["images"][0]["uri"], format!("skin_{kind}.png"));
    }
}

#[cfg(feature = "cli")]
#[test]
fn a_project_has_a_row_for_a_model_and_none_for_its_texture_or_for_object_code() {
    let (islands, image) = two_islands(48, BLACK);
    let scratch = gltf_with(&islands, &image, |_| {});
    scratch.write("main.obj", b"\x64\x86\x03\0\0\0");
    let printed = crate::common::run(&[&"check", &scratch.path(""), &"--json"]).exits(1).json();
    let [row] = &printed["assets"].as_array().unwrap()[..] else { panic!("{printed}") };
    assert_eq!([&row["kind"], &row["findings"][0]["kind"]], ["model", "thin_padding"]);
}

/// One unbaked texel among an island's own would hide the seam all round it.
#[test]
fn an_island_owns_the_centres_that_its_uvs_were_put_on_but_none_just_past_a_slanted_edge() {
    let frame = |corners: [[f32; 2]; 3]| {
        let triangle = corners.map(|corner| Vec2::from(corner) / 256.0);
        load(gltf_with(&[vec![triangle]], &two_islands(4, BLACK).1, |_| {}).path("model.gltf")).frames.remove(0)
    };
    assert_eq!(frame([[8.5005, 8.5005], [40.4995, 8.5005], [8.5005, 40.4995]]).rect.to_array(), [8, 8, 33, 33]);
    let slanted = frame([[8.0, 8.0], [39.999, 8.0], [8.0, 39.999]]);
    assert!(slanted.contains((19, 27).into()) && !slanted.contains((20, 27).into()));
}

/// A check of two islands with `gutter` round them, in a project that has these files.
fn checked_in_project(gutter: [u8; 4], files: &[(&str, &str)], typed: &str) -> Report {
    let (islands, image) = two_islands(48, gutter);
    let scratch = gltf_with(&islands, &image, |_| {});
    for (name, text) in files {
        scratch.write(name, text);
    }
    report(&load(scratch.path("model.gltf")), typed)
}

#[test]
fn a_texture_in_a_unity_project_follows_its_meta() {
    let meta = |mips: u32, srgb: u32, filter: u32| {
        format!(
            "fileFormatVersion: 2\nTextureImporter:\n  mipmaps:\n    enableMipMap: {mips}\n    sRGBTexture: {srgb}\n  \
             textureSettings:\n    filterMode: {filter}\n  textureType: 0\n"
        )
    };
    let checked = |meta: &str, typed: &str| checked_in_project(BLACK, &[("skin.png.meta", meta)], typed);
    let pixel_art = checked(&meta(0, 1, 0), "");
    assert_eq!((pixel_art.headline().as_str(), pixel_art.engine), ("Clean, with no mips", Some(Engine::Unity)));
    assert_eq!(pixel_art.sources["filter"], "model.gltf and skin.png.meta");
    assert_eq!(checked(&meta(1, 1, 0), "").clean_to_lod, Some(0));
    assert_eq!(checked(&meta(0, 1, 0), "--filter bilinear").clean_to_lod, None);

    // Half of 220 is 110, and half of its light is displayed as 161.
    let bleed = |srgb: u32| checked(&meta(0, srgb, 1), "").frames[0].colour.bleed[0] * 255.0;
    assert!((bleed(0) - 110.0).abs() < 1.5 && (bleed(1) - 59.0).abs() < 1.5, "{} and {}", bleed(0), bleed(1));
    assert_eq!(checked(&meta(7, 1, 1), "").verdict, Verdict::NotChecked);
}

#[test]
fn a_texture_in_a_godot_project_follows_its_import() {
    let checked = |gutter: [u8; 4], params: &str| {
        let import = format!("[remap]\nimporter=\"texture\"\n[params]\n{params}\n");
        checked_in_project(gutter, &[("project.godot", "config_version=5\n"), ("skin.png.import", &import)], "")
    };
    assert_eq!(checked(BLACK, "mipmaps/generate=true").max_lod, 4);
    assert_eq!(checked(BLACK, "mipmaps/generate=false\ndetect_3d/compress_to=1").max_lod, 4);
    assert!(checked(BLACK, "flags/filter=false\nflags/mipmaps=false").passes());
    // Godot spreads the islands' colour under the transparent texels next to them.
    assert_eq!(checked([0; 4], "mipmaps/generate=false").headline(), "Clean, with no mips");
    assert_eq!(checked([0; 4], "mipmaps/generate=false\nprocess/fix_alpha_border=false").verdict, Verdict::Fault);
    assert_eq!(checked(BLACK, "mipmaps/generate=maybe").verdict, Verdict::NotChecked);
}
