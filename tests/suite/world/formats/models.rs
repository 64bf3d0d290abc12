//! Schematics and MagicaVoxel scenes, written here.

use serde_json::{Value, json};

use super::{assert_refused, info};
use crate::world::files::{Vox, gzip, schematic, write};

fn info_of(name: &str, bytes: &[u8], probes: [[i32; 3]; 2]) -> Value {
    let folder = tempfile::tempdir().unwrap();
    info(write(&folder, name, bytes), &probes)
}

#[test]
fn both_versions_of_schematic_put_their_lowest_corner_at_the_origin() {
    for version in [2, 3] {
        let found = info_of("house.SCHEM", &gzip(&schematic(version)), [[1, 0, 2], [2, 1, 49]]);
        assert_eq!(found, json!({"columns": 4, "blocks": 299, "damaged": 0, "probes": ["block_7", "block_299"]}));
    }
}

#[test]
fn a_block_name_that_is_not_utf8_is_refused() {
    let mut bytes = schematic(2);
    let start = bytes.windows(8).position(|found| found == b"block_7[").unwrap();
    bytes[start] = 0xe9;
    let folder = tempfile::tempdir().unwrap();
    assert_refused(write(&folder, "house.schem", &gzip(&bytes)), &["\\xe9lock_7", "not valid UTF-8"]);
}

#[test]
fn a_lone_vox_model_stands_upright() {
    let found = info_of(
        "lone.vox",
        &Vox::default().model([4, 4, 4], &[[1, 2, 3, 16], [0, 0, 0, 1]]).file(),
        [[1, 3, -2], [0, 0, 0]],
    );
    assert_eq!((&found["blocks"], &found["probes"]), (&json!(2), &json!(["#1000ff", "#0100ff"])));
}

/// The voxel's centre is (1.5, -0.5, 0.5) from its model's, and a quarter turn takes that to (0.5, 1.5, 0.5).
#[test]
fn a_scene_graph_moves_turns_and_hides_its_models() {
    let found = info_of("scene.vox", &Vox::scene(), [[101, 0, 1], [100, 5, -21]]);
    let expected = json!({"columns": 2, "blocks": 2, "damaged": 0, "probes": ["#0700ff", "#0700ff"], "models": 1, "voxels_in_models": 1});
    assert_eq!(found, expected);
}
