//! What is said of a model, and how its materials' settings bear on that.

use glam::Vec2;
use image::RgbaImage;
use seamscope::atlas::{self, FindingKind, Map, Remedy};
use seamscope::support::{Progress, Verdict};
use serde_json::{Value, json};

use super::built::*;
use super::{kinds, open};
use crate::atlas::{Scratch, flags, load, noise, repaired, report};

/// A check of two islands with black all round them.
fn checked_with(edit: impl FnOnce(&mut Value), typed: &str) -> atlas::Report {
    let (islands, image) = two_islands(48, BLACK);
    report(&load(gltf_with(&islands, &image, edit).path("model.gltf")), typed)
}

#[test]
fn the_samples_seam_and_do_not() {
    let seaming = report(&load("sample:props.glb"), "");
    assert_eq!((seaming.verdict, kinds(&seaming)), (Verdict::Fault, vec![FindingKind::ThinPadding]));
    assert!(seaming.findings[0].cause.starts_with("The gutter is black."), "{}", seaming.findings[0].cause);
    assert_eq!(seaming.textures.iter().map(|texture| texture.islands).collect::<Vec<_>>(), [8, 3]);
    assert_eq!(report(&load("sample:props_clean.glb"), "").headline(), "Clean to LOD 4");
    assert_eq!(report(&repaired(&load("sample:props.glb"), ""), "").headline(), "Clean to LOD 4");
}

#[test]
fn thin_padding_is_told_from_islands_too_close_and_the_spacing_asked_for_is_enough() {
    let model = |gap: u32| {
        let (islands, image) = two_islands(gap, BLACK);
        load(gltf_with(&islands, &image, |_| {}).path("model.gltf"))
    };
    let close = report(&model(4), "");
    assert_eq!(kinds(&close), [FindingKind::ThinPadding, FindingKind::IslandsTooClose]);
    assert_eq!([close.findings[0].change, close.findings[1].change], [Some(Remedy::Repair), None]);
    assert!(close.findings[1].remedy.contains("48 texels between islands"), "{}", close.findings[1].remedy);
    assert_eq!(kinds(&report(&repaired(&model(4), ""), "")), [FindingKind::IslandsTooClose]);

    assert_eq!(kinds(&report(&model(48), "")), [FindingKind::ThinPadding]);
    assert_eq!(report(&repaired(&model(48), ""), "").textures[0].border_over, [0.0; 5]);
}

#[test]
fn each_lod_is_given_as_a_distance() {
    let mut image = RgbaImage::from_pixel(256, 256, BLACK.into());
    paint(&mut image, [60, 60], [196, 196], RED);
    let scratch = gltf_with(&[quad([64, 64], [192, 192], 256)], &image, |document| {
        document["nodes"][0]["scale"] = json!([2, 2, 2])
    });
    let report = report(&load(scratch.path("model.gltf")), "");
    // A texel is 2/256 m, and a pixel at a distance of d is 2 d tan(30°) / 1080.
    let close_up = 2.0 / 256.0 * 1080.0 / (2.0 * 30_f32.to_radians().tan());
    assert!(
        (report.textures[0].distances[3] / (8.0 * close_up) - 1.0).abs() < 1e-3,
        "{:?}",
        report.textures[0].distances
    );
    assert_eq!(report.headline(), "Seams show from about 58 m (LOD 3)");
    assert!(
        report.findings[0].cause.starts_with("The padding ends after about 4 texels"),
        "{}",
        report.findings[0].cause
    );
}

#[test]
fn one_short_glaring_seam_fails_a_long_clean_border() {
    let mut image = RgbaImage::from_pixel(1024, 1024, [20, 20, 20, 255].into());
    let islands = [quad([64, 64], [960, 800], 1024), quad([500, 900], [516, 916], 1024)];
    let verdict =
        |image: &RgbaImage| report(&load(gltf_with(&islands, image, |_| {}).path("model.gltf")), "--max-lod 0");
    paint(&mut image, [490, 890], [526, 900], [60, 60, 60, 255]);
    assert!(verdict(&image).passes());
    paint(&mut image, [490, 890], [526, 900], [255; 4]);
    let glaring = verdict(&image);
    assert!(glaring.textures[0].border_over[0] < 0.01 && glaring.verdict == Verdict::Fault);
    assert_eq!(glaring.findings[0].place.unwrap().frame, 1);
}

#[test]
fn a_sampler_holds_for_its_own_texture_and_a_flag_for_all() {
    let with_normal_map = |document: &mut Value| {
        document["samplers"] = json!([{"minFilter": 9728, "magFilter": 9728}, {}]);
        document["images"] = json!([{"uri": "skin.png"}, {"uri": data_uri(&png(&two_islands(48, BLACK).1))}]);
        document["textures"] = json!([{"source": 0, "sampler": 0}, {"source": 1, "sampler": 1}]);
        document["materials"][0]["normalTexture"] = json!({"index": 1});
    };
    let failing = |report: atlas::Report| {
        report.textures.iter().map(|texture| (texture.map, texture.seams[0], texture.seams[4])).collect::<Vec<_>>()
    };
    assert_eq!(failing(checked_with(with_normal_map, "")), [(Map::Colour, false, false), (Map::Normal, true, true)]);
    assert_eq!(failing(checked_with(with_normal_map, "--max-lod 4"))[0], (Map::Colour, false, true));
    assert_eq!(failing(checked_with(with_normal_map, "--filter bilinear"))[0], (Map::Colour, true, true));
    assert_eq!(checked_with(|document| document["samplers"][0] = json!({"minFilter": 9729}), "").max_lod, 0);
}

#[test]
fn colour_is_filtered_in_linear_light_and_judged_as_displayed() {
    let mut image = RgbaImage::from_pixel(64, 64, BLACK.into());
    paint(&mut image, [16, 16], [48, 48], [255; 4]);
    let sheet = load(gltf_with(&[quad([16, 16], [48, 48], 64)], &image, |_| {}).path("model.gltf"));
    let bleed = |typed: &str| report(&sheet, typed).frames[0].colour.bleed[0] * 255.0;
    // Half of white's light is displayed as 187.5.
    assert!((bleed("") - 67.5).abs() < 1.0 && (bleed("--no-srgb") - 127.5).abs() < 1.0);
}

#[test]
fn only_the_channels_and_the_alpha_that_a_material_uses_count() {
    let verdict = |gutter: [u8; 4], material: Value| {
        let mut image = RgbaImage::from_pixel(64, 64, gutter.into());
        paint(&mut image, [16, 16], [48, 48], RED);
        let scratch =
            gltf_with(&[quad([16, 16], [48, 48], 64)], &image, |document| document["materials"][0] = material);
        report(&load(scratch.path("model.gltf")), "--max-lod 0").passes()
    };
    let other_red = [0, 40, 40, 255];
    assert!(verdict(other_red, json!({"pbrMetallicRoughness": {"metallicRoughnessTexture": {"index": 0}}})));
    assert!(!verdict(other_red, json!({"occlusionTexture": {"index": 0}})));
    let clear = [220, 40, 40, 0];
    let colour = |mode: &str, cutoff: f32| json!({"alphaMode": mode, "alphaCutoff": cutoff, "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}});
    let passes = [colour("OPAQUE", 0.9), colour("BLEND", 0.1), colour("MASK", 0.1), colour("MASK", 0.9)]
        .map(|material| verdict(clear, material));
    assert_eq!(passes, [true, false, true, false]);
}

#[test]
fn a_texture_that_tiles_has_nothing_to_bleed_but_a_trim_has() {
    let checked =
        |uvs: Vec<Triangle>, image: &RgbaImage| report(&load(gltf_with(&[uvs], image, |_| {}).path("model.gltf")), "");
    let bricks = noise(64, 64, true, 1);
    for uvs in [quad([0, 0], [64, 64], 64), quad([40, 40], [90, 90], 64), quad([0, 0], [640_000, 640_000], 64)] {
        let report = checked(uvs, &bricks);
        assert!(report.passes() && report.textures[0].tiles);
        assert!(report.headline().contains("nothing to bleed") && report.scope().contains("skin.png"));
    }
    let mut trims = RgbaImage::from_pixel(64, 64, BLUE.into());
    paint(&mut trims, [0, 16], [64, 32], RED);
    assert_eq!(checked(quad([0, 16], [640, 32], 64), &trims).verdict, Verdict::Fault);
}

#[test]
fn a_palette_whose_uvs_are_points_is_clean() {
    let point = Vec2::new(0.3, 0.3);
    let scratch = gltf_with(&[vec![[point; 3]]], &noise(8, 8, true, 1), |_| {});
    let sheet = load(scratch.path("model.gltf"));
    assert!(report(&sheet, "").passes() && sheet.notes[0].starts_with("Degenerate UVs"));
    assert_eq!(repaired(&sheet, "--fill unused").pages[0].colour().image, sheet.pages[0].colour().image);
}

#[test]
fn a_lightmap_is_judged_after_exposure() {
    let (islands, _) = two_islands(48, BLACK);
    let scratch = gltf_with(&islands, &RgbaImage::new(1, 1), |_| {});
    let lightmap = |name: &str, scale: f32| {
        let mut light = image::DynamicImage::from(two_islands(48, [10, 10, 10, 255]).1).into_rgb32f();
        light.iter_mut().for_each(|value| *value *= scale);
        light.save(scratch.path(name)).unwrap();
        format!("--texture {}", scratch.path(name).display())
    };
    // Without exposure, one would be all black and the other all white.
    for typed in [lightmap("dim.hdr", 0.001), lightmap("bright.hdr", 1000.0)] {
        let sheet = open(scratch.path("model.gltf"), &typed);
        assert_eq!(kinds(&report(&sheet, "")), [FindingKind::ThinPadding]);
        assert!(report(&repaired(&sheet, ""), "").passes());
    }
    assert!(report(&open(scratch.path("model.gltf"), &(lightmap("dim.hdr", 0.001) + " --exposure 0")), "").passes());
}

#[test]
fn a_model_is_not_packed() {
    let refusal = atlas::pack(&load("sample:props.glb"), &flags(""), &Progress::default()).unwrap_err();
    assert!(refusal.to_string().contains("would change its UVs"), "{refusal}");
}

#[test]
fn polygon_sprites_are_measured_along_their_own_borders() {
    // Two triangles whose rects overlap, with `gap` texels between their long edges.
    let first_bleeding = |gap: u32| {
        let mut image = RgbaImage::from_pixel(256, 256, [220, 40, 40, 0].into());
        for (x, y, texel) in
            image.enumerate_pixels_mut().filter(|(x, y, _)| (32..224).contains(x) && (32..224).contains(y))
        {
            if x + y < 200 {
                *texel = RED.into();
            } else if x + y >= 200 + gap {
                *texel = BLUE.into();
            }
        }
        let frame = |rect: [u32; 3], corners: [[u32; 2]; 3]| json!({"frame": {"x": rect[0], "y": rect[1], "w": rect[2], "h": rect[2]}, "verticesUV": corners, "triangles": [[0, 1, 2]]});
        let near = gap - 24;
        let frames = json!({
            "red": frame([32, 32, 152], [[32, 32], [184, 32], [32, 184]]),
            "blue": frame([near, near, 224 - near], [[224, near], [224, 224], [near, 224]]),
        });
        let scratch = Scratch::new();
        scratch.save("page.png", &image);
        let sheet =
            load(scratch.write("page.json", json!({"frames": frames, "meta": {"image": "page.png"}}).to_string()));
        report(&sheet, "--engine generic").frames[0].colour.bleed.iter().position(|bleed| *bleed > 2.0 / 255.0)
    };
    // The red polygon ends where x + y is 216, and its rect holds part of the blue one either way.
    assert_eq!(first_bleeding(112), None);
    assert!(matches!(first_bleeding(25), Some(2..=4)), "{:?}", first_bleeding(25));
}
