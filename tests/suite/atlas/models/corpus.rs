//! Models that other people made.

use seamscope::atlas::FindingKind;
use seamscope::support::Verdict;

use super::{deliver, kinds, open};
use crate::atlas::{Scratch, load, report};
use crate::common::{corpus, read_json};

#[test]
#[ignore = "needs the corpus"]
fn each_border_is_within_two_points_of_the_expected_figures() {
    for (name, expected) in read_json(&corpus("models/expected.json")).as_object().unwrap() {
        let report = report(&load(corpus("models").join(name)), "--no-srgb");
        let colour = &report.textures[0];
        assert_eq!(colour.islands, expected["islands"], "{name}");
        for (measured, expected) in colour.border_over.iter().zip(expected["border_over"].as_array().unwrap()) {
            assert!(
                (f64::from(*measured) - expected.as_f64().unwrap()).abs() <= 0.02,
                "{name}: {:?}",
                colour.border_over
            );
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn the_fox_needs_padding_and_the_lamp_more_room() {
    let fox = load(corpus("models/fox/Fox.glb"));
    let before = report(&fox, "");
    assert_eq!((before.clean_to_lod, kinds(&before)), (Some(3), vec![FindingKind::ThinPadding]));
    let scratch = Scratch::new();
    deliver(&fox, "", scratch.path(""));
    assert_eq!(report(&load(scratch.path("Fox.glb")), "").headline(), "Clean to LOD 4");

    let lamp = report(&load(corpus("models/lamp/AnisotropyBarnLamp.gltf")), "");
    assert!(lamp.textures.len() == 4 && lamp.unknowns.is_empty());
    assert!(kinds(&lamp).contains(&FindingKind::IslandsTooClose));
}

/// In three.js no seam shows on these at any LOD to 4, and the lamp's dark creases are part of its art.
#[test]
#[ignore = "needs the corpus"]
fn bakes_whose_gutters_hold_the_surface_beyond_are_clean() {
    for name in ["chair/plastic_monobloc_chair_01_1k.gltf", "barrel/barrel.glb"] {
        assert_eq!(report(&load(corpus("models").join(name)), "").headline(), "Clean to LOD 4", "{name}");
    }
    assert_eq!(report(&load(corpus("models/lamp/AnisotropyBarnLamp.gltf")), "").clean_to_lod, Some(3));
}

#[test]
#[ignore = "needs the corpus"]
fn a_lightmap_pairs_with_one_mesh_by_its_second_uv_set() {
    let model = corpus("models/cornell/CornellBox.glb");
    assert_eq!(report(&load(&model), "").verdict, Verdict::NotChecked);
    let lightmap = corpus("models/cornell/CornellBox-Box.zstd.ktx2");
    let sheet = open(&model, &format!("--texture {} --uv-set 1 --mesh cornell_box", lightmap.display()));
    assert!(report(&sheet, "").unknowns.is_empty() && sheet.notes.iter().any(|note| note.contains("HDR")));
}

#[test]
#[ignore = "needs the corpus"]
#[cfg(feature = "fbx")]
fn the_jeeps_tight_jpeg_shows_no_seam_before_or_after_a_repair() {
    let jeep = load(corpus("models/jeep/jeep1.fbx"));
    assert!(report(&jeep, "").passes());
    assert!(deliver(&jeep, "", Scratch::new().path("")).checked.report.passes());
}
