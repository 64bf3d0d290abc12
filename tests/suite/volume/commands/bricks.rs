//! Exports against their sources, and bricks as input.

use glam::{DVec3, IVec3};
use serde_json::{Value, json};

use super::export_reader::{Export, Ktx2, trilinear};
use super::faults_in;
use crate::common::{fixture, read_json, run};
use crate::volume::{first_grid, lanes, open};

const SOURCE: &str = "volume/half_blosc.vdb";

#[test]
fn an_export_samples_as_its_source_and_reopens_clean() {
    let cases: [(&str, &[&str], f64); 5] = [
        (SOURCE, &[], 1e-6),
        (SOURCE, &["--tile", "8", "--border", "2", "--format", "unorm8"], 0.0021),
        ("volume/float_blosc.vdb", &["--tile", "32", "--format", "f32"], 1e-6),
        ("volume/vec3_half.vdb", &[], 1e-6),
        ("volume/vec3_half.vdb", &["--format", "unorm8"], 0.004),
    ];
    for (source, flags, tolerance) in cases {
        let export = Export::write(source, flags);
        let volume = open(fixture(source)).unwrap();
        let stored_at = |voxel: IVec3| lanes(seamscope::volume::describe(&volume, &[voxel]).grids[0].probes[0]);
        let components = if source.contains("vec3") { 3 } else { 1 };
        for (step, lane) in (0..200).flat_map(|step| (0..components).map(move |lane| (f64::from(step), lane))) {
            let position = DVec3::new(4.0, 6.0, 8.0) + (DVec3::new(0.618, 0.414, 0.732) * step).fract() * 20.0;
            let truth = trilinear(position, |voxel| stored_at(voxel)[lane]);
            assert!((export.sample(position, lane) - truth).abs() <= tolerance, "{source} {flags:?} at {position}");
        }
        for reference in [None, Some(fixture(source))] {
            let errors = &export.check(reference.as_deref()).exits(0).json()["errors"];
            assert_eq!(errors["seam"], 0.0, "{source} {flags:?}");
            assert_eq!(errors["reference"].as_f64(), reference.map(|_| 0.0), "{source} {flags:?}");
        }
    }
    let export = Export::write("volume/xform_rotated.vdb", &[]);
    let reopened = first_grid(export.path("svt.json"), &[]);
    let source = first_grid(fixture("volume/xform_rotated.vdb"), &[]);
    assert!(reopened.index_to_world.abs_diff_eq(source.index_to_world, 1e-9));
    assert_eq!(reopened.bbox, source.bbox);
}

#[test]
fn one_damaged_border_is_told_apart_and_its_tile_is_named() {
    type Damage = fn(&Ktx2, IVec3) -> f64;
    let cases: [(&str, Damage); 3] = [
        ("zero_border", |_, _| 0.0),
        ("clamped_border", |atlas, texel| {
            atlas.value(texel.with_x(texel.x + 1).clamp(texel / 10 * 10 + 1, texel / 10 * 10 + 8), 0)
        }),
        ("stale_border", |atlas, texel| atlas.value(texel, 0) * 0.7 + 0.05),
    ];
    for (kind, damage) in cases {
        let mut export = Export::write(SOURCE, &["--tile", "8"]);
        export.damage(0, damage);
        for reference in [None, Some(fixture(SOURCE))] {
            let report = export.check(reference.as_deref()).exits(1).json();
            assert_eq!(faults_in(&report), [kind]);
            assert_eq!(report["findings"][0]["place"]["page"], json!({"mip": 0, "index": export.middle_page()}));
            assert!(report["findings"][0]["cause"].as_str().unwrap().contains(&export.middle_page().to_string()));
        }
    }
}

#[test]
fn faults_that_were_exported_are_found_again_without_the_source() {
    let cases: [(&[&str], &str); 5] = [
        (&["--border", "0"], "no_border"),
        (&["--border-fill", "zero"], "zero_border"),
        (&["--border-fill", "clamp"], "clamped_border"),
        (&["--no-fringe", "--tile", "8"], "no_fringe"),
        (&["--mips", "atlas"], "atlas_mips"),
    ];
    for (flags, kind) in cases {
        assert_eq!(faults_in(&Export::write(SOURCE, flags).check(None).exits(1).json()), [kind]);
    }
}

#[test]
fn only_the_source_shows_a_wrong_inside() {
    let mut export = Export::write(SOURCE, &["--tile", "8"]);
    let corner = export.slot_corner(export.middle_page());
    export.damage(4, |atlas, texel| if texel - corner == IVec3::splat(4) { 0.01 } else { atlas.value(texel, 0) });
    export.check(None).exits(0);
    let report = export.check(Some(&fixture(SOURCE))).exits(1).json();
    assert_eq!(faults_in(&report), ["wrong_tile"]);
    assert!(report["errors"]["reference"].as_f64() > Some(0.3));
}

#[test]
fn an_entry_outside_the_atlas_is_found_and_blames_no_neighbour() {
    let mut export = Export::write(SOURCE, &["--tile", "8"]);
    let at = export.table.offset(0, export.middle_page());
    export.table.0[at + 2] = 200;
    std::fs::write(export.path("page_table.ktx2"), &export.table.0).unwrap();
    assert_eq!(faults_in(&export.check(None).exits(1).json()), ["bad_entry"]);
}

#[test]
fn a_background_tile_that_is_not_clear_is_found() {
    let mut export = Export::write(SOURCE, &["--tile", "8"]);
    let at = export.atlas.offset(0, IVec3::splat(5));
    export.atlas.0[at..at + 2].copy_from_slice(&half::f16::ONE.to_le_bytes());
    std::fs::write(export.path("tiles_a.ktx2"), &export.atlas.0).unwrap();
    assert_eq!(faults_in(&export.check(None).exits(1).json()), ["dirty_background"]);
}

#[test]
fn the_source_shows_a_tile_that_is_missing() {
    let mut export = Export::write(SOURCE, &["--tile", "8"]);
    let at = export.table.offset(0, export.middle_page());
    export.table.0[at..at + 4].fill(0);
    std::fs::write(export.path("page_table.ktx2"), &export.table.0).unwrap();
    let report = export.check(Some(&fixture(SOURCE))).exits(1).json();
    let missing = report["findings"].as_array().unwrap().iter().find(|finding| finding["kind"] == "missing_tile");
    assert_eq!(missing.unwrap()["place"]["page"], json!({"mip": 0, "index": export.middle_page()}));
}

/// Another engine's origin need not be a multiple of anything, and its entries need not name a mip.
#[test]
fn bricks_at_any_origin_and_without_mips_in_their_entries_match_their_source() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    for (name, shift) in [("first.nrrd", 0), ("moved.nrrd", 3)] {
        let voxels =
            (0..30 * 9 * 9).map(|index| if (2..22).contains(&(index % 30 - shift)) { (index - shift) % 97 } else { 0 });
        let header = "NRRD0004\ntype: uchar\nsizes: 30 9 9\nspace: RAS\nencoding: raw\n\n".bytes();
        std::fs::write(path(name), header.chain(voxels.map(|value: i32| value as u8)).collect::<Vec<_>>()).unwrap();
    }
    run(&[&"volume", &"export", &path("first.nrrd"), &"-o", &path("out"), &"--tile", &"8"]).exits(0);
    let mut description = read_json(&path("out/svt.json"));
    assert!(description["z_up"] == true && description["mips"].as_u64() > Some(1));
    description["origin"][0] = (description["origin"][0].as_i64().unwrap() + 3).into();
    description["entry"] = json!({"x": [0, 8], "y": [8, 8], "z": [16, 8]});
    std::fs::write(path("out/svt.json"), description.to_string()).unwrap();
    run(&[&"volume", &"check", &path("out"), &"--reference", &path("moved.nrrd")]).exits(0);
    run(&[&"volume", &"check", &path("out"), &"--reference", &path("first.nrrd")]).exits(1);
    let bounds = |name: &str| first_grid(path(name), &[]).bbox;
    assert_eq!(bounds("out"), bounds("moved.nrrd"));
}

#[test]
fn a_damaged_format_descriptor_is_refused() {
    let mut export = Export::write(SOURCE, &[]);
    let descriptor = u32::from_le_bytes(export.atlas.0[48..52].try_into().unwrap()) as usize;
    // The first side of a texel block, less one.
    export.atlas.0[descriptor + 16] = u8::MAX;
    let path = export.path("tiles_a.ktx2");
    std::fs::write(&path, &export.atlas.0).unwrap();
    export.check(None).refuses(&["tiles_a.ktx2", "256 texels wide"]);
    run(&[&"atlas", &"info", &path]).refuses(&["tiles_a.ktx2", "256 texels wide"]);
}

/// As another engine might have it: slots by number, -1 for empty, no background tile, one mip, no KTX2.
#[test]
fn a_dump_in_another_form_is_read_from_a_short_description() {
    let export = Export::write(SOURCE, &["--tile", "8"]);
    let atlas_size = export.atlas.size(0);
    let pages = export.table.size(0);
    let slots = atlas_size / 10;
    let entries = export
        .table
        .level(0)
        .as_chunks::<4>()
        .0
        .iter()
        .map(|&[x, y, z, _]| (u32::from(z) * slots.y + u32::from(y)) * slots.x + u32::from(x));
    let table: Vec<u8> =
        entries.flat_map(|slot| if slot == 0 { u32::MAX } else { slot << 4 | 5 }.to_le_bytes()).collect();
    std::fs::write(export.path("table.bin"), table).unwrap();
    let mut dds = Vec::new();
    dds::header::Header::new_volume(atlas_size.x, atlas_size.y, atlas_size.z, dds::Format::R16_FLOAT)
        .write(&mut dds)
        .unwrap();
    let mut texels = export.atlas.level(0).to_vec();
    // Slot 0 is no background tile here, so what it holds doesn't matter.
    texels[..8].fill(0x3c);
    std::fs::write(export.path("Bricks.DDS"), [dds, texels].concat()).unwrap();
    let description = json!({
        "tile": 8, "border": 1, "origin": export.origin(),
        "page_table": {"file": "table.bin", "size": pages},
        "entry": {"slot": [4, 20], "empty": -1},
        "attributes": [{"file": "bricks.dds"}],
    });
    let write = |description: &Value| {
        std::fs::write(export.path("svt.json"), format!("\u{feff}{description:#}").replace('\n', "\r\n")).unwrap()
    };
    write(&description);
    let report = export.check(Some(&fixture(SOURCE))).exits(0).json();
    assert_eq!([&report["errors"]["seam"], &report["errors"]["reference"]], [0.0, 0.0]);

    for (field, value, cause) in [
        ("version", json!(3), "version 3"),
        ("tile", json!(100_000), "limit"),
        ("page_table", json!({"file": "table.bin", "size": [3, 3, 3]}), "table.bin"),
        ("entry", json!({"slot": [30, 20]}), "32 bits"),
        ("attributes", json!([{"file": "gone.dds"}]), "gone.dds"),
    ] {
        let mut broken = description.clone();
        broken[field] = value;
        write(&broken);
        export.check(None).refuses(&[cause]);
    }
}

#[test]
fn an_export_never_overwrites_its_input() {
    let export = Export::write(SOURCE, &[]);
    run(&[&"volume", &"export", &export.path("svt.json"), &"-o", &export.folder.path()]).refuses(&["is an input"]);
    assert_eq!(export.folder.path().read_dir().unwrap().count(), 4, "three files and their record");
}

/// Users keep their exports, so one written by the first release stays among the fixtures.
#[test]
fn a_stored_export_of_version_1_opens_whole() {
    let stored = fixture("volume/svt_version_1");
    let report = run(&[&"volume", &"check", &stored, &"--reference", &fixture("volume/single_voxel.vdb"), &"--json"])
        .exits(0)
        .json();
    assert_eq!(report["errors"]["reference"], 0.0);
    assert_eq!(lanes(first_grid(stored, &[IVec3::new(15, 16, -1)]).probes[0])[0], 1.0);
}
