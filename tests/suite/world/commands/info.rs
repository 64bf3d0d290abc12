//! `world info`.

use serde_json::json;

use crate::common::run;
use crate::world::files::{Vox, ZLIB, packed, region, stone, write};

#[test]
fn info_counts_and_probes_and_warns_of_damage() {
    let folder = tempfile::tempdir().unwrap();
    let save = write(&folder, "r.-1.0.mca", &region(&[packed(ZLIB, &stone()), (9, stone()), (9, stone())]));
    let ran = run(&[&"world", &"info", &save, &"--probe", &"-511,3,2", &"--probe", &"0,0,0", &"--json"]).exits(0);
    let found = ran.json();
    let counts = ["columns", "blocks", "damaged", "probes"].map(|key| found[key].clone());
    assert_eq!(counts, [json!(1), json!(4096), json!(2), json!(["stone", "air"])]);
    let home = write(&folder, "home.json", json!([found["home"]]).to_string().as_bytes());
    let culled = run(&[&"world", &"cull", &save, &"--views", &home, &"--json"]).exits(0).json();
    assert_eq!(culled["views"][0]["eye"][1], 18.6, "home is a view, just above the stone");
    assert!(ran.stderr.contains("2 chunks can't be read"), "{}", ran.stderr);

    let table =
        run(&[&"world", &"info", &write(&folder, "scene.vox", &Vox::scene()), &"--probe=101,0,1"]).exits(0).stdout;
    assert!(["voxels in models", "At 101, 0, 1", "#0700ff"].iter().all(|words| table.contains(words)), "{table}");
}

#[test]
fn what_is_no_world_exits_with_2_and_its_name() {
    let folder = tempfile::tempdir().unwrap();
    run(&[&"world", &"info", &folder.path()]).refuses(&["no world here"]);
    run(&[&"world", &"info", &write(&folder, "cut.vox", &Vox::scene()[..100])]).refuses(&["cut.vox", "cut short"]);
}
