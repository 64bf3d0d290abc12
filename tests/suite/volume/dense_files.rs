//! NRRD, raw, flipbooks and folders of slices.

use std::io::Write;
use std::path::Path;

use glam::IVec3;
use serde_json::json;

use super::load;
use crate::common::{corpus, read_json, run};

const SIZE: [i32; 3] = [11, 9, 6];

/// Differs along every axis, so that swapped ones show.
fn value(x: i32, y: i32, z: i32) -> u8 {
    (x + 11 * y + 20 * z) as u8
}

fn values() -> impl Iterator<Item = u8> {
    (0..SIZE[2]).flat_map(|z| (0..SIZE[1]).flat_map(move |y| (0..SIZE[0]).map(move |x| value(x, y, z))))
}

#[track_caller]
fn holds_the_values(path: &Path, scale: f32) {
    let volume = load(path);
    let tree = &volume.grids[0].tree;
    assert_eq!(tree.statistics().active_voxels, values().filter(|value| *value != 0).count() as u64, "{path:?}");
    for [x, y, z] in [[0, 0, 0], [10, 0, 0], [0, 8, 0], [0, 0, 5], [9, 8, 3]] {
        assert!(
            (tree.probe(IVec3::new(x, y, z))[0] * scale - f32::from(value(x, y, z))).abs() < 1e-3,
            "{path:?} at {x}, {y}, {z}"
        );
    }
}

#[test]
fn nrrd_reads_the_same_in_every_encoding() {
    let folder = tempfile::tempdir().unwrap();
    let big_shorts: Vec<u8> = values().flat_map(|value| i16::from(value).to_be_bytes()).collect();
    let mut zipped = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    zipped.write_all(&values().flat_map(|value| f32::from(value).to_le_bytes()).collect::<Vec<u8>>()).unwrap();
    std::fs::write(folder.path().join("데이터 1.RAW"), [b"skipped".to_vec(), values().collect()].concat()).unwrap();
    let cases: [(&str, &str, Vec<u8>); 4] = [
        ("a.nrrd", "type: signed short int\nendian: big\nencoding: raw\n", big_shorts),
        (
            "b.NRRD",
            "type: float\nendian: little\nencoding: gzip\nline skip: 1\n",
            [b"a line\n".to_vec(), zipped.finish().unwrap()].concat(),
        ),
        (
            "c.nrrd",
            "type: double\nencoding: ASCII\n",
            values().map(|value| format!("{value}\r\n")).collect::<String>().into_bytes(),
        ),
        ("d.nhdr", "type: unsigned char\nencoding: raw\nbyte skip: -1\ndata file: 데이터 1.raw\n", Vec::new()),
    ];
    for (name, fields, data) in cases {
        let header = format!(
            "NRRD0004\n# a: comment\ndimension: 3\nsizes: 11 9 6\nspace directions: (2,0,0) (0, 3, 0) (0,0,4)\nspace origin: (10,20,-30)\nnote:=x\n{fields}\n"
        );
        for header in [header.clone(), format!("\u{feff}{}", header.replace('\n', "\r\n"))] {
            std::fs::write(folder.path().join(name), [header.as_bytes(), &data].concat()).unwrap();
            holds_the_values(&folder.path().join(name), 1.0);
            let to_world = load(folder.path().join(name)).grids[0].transform.index_to_world();
            assert_eq!(to_world.transform_point3(glam::DVec3::ONE).to_array(), [12.0, 23.0, -26.0]);
        }
    }
}

#[test]
fn a_nrrd_that_promises_more_than_it_has_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("short.nrrd");
    for (sizes, cause) in
        [("900 900 900", "cut short"), ("4000000 4000000 4000000", "limit"), ("0 4 -1", "not a valid number")]
    {
        std::fs::write(&path, format!("NRRD0004\ntype: uchar\nsizes: {sizes}\nencoding: raw\n\nabc")).unwrap();
        run(&[&"volume", &"info", &path]).refuses(&["short.nrrd", cause]);
    }
}

#[test]
fn a_raw_volume_takes_its_shape_from_its_name_or_from_flags() {
    let folder = tempfile::tempdir().unwrap();
    let shorts: Vec<u8> = values().flat_map(|value| u16::from(value).to_le_bytes()).collect();
    for name in ["box_11x9x6.raw", "box 11X9X6_int16.RAW", "nameless.raw"] {
        std::fs::write(folder.path().join(name), &shorts).unwrap();
    }
    holds_the_values(&folder.path().join("box_11x9x6.raw"), 1.0);
    holds_the_values(&folder.path().join("box 11X9X6_int16.RAW"), 1.0);
    let nameless = folder.path().join("nameless.raw");
    run(&[&"volume", &"info", &nameless]).refuses(&["nameless.raw", "--dims"]);
    run(&[&"volume", &"info", &nameless, &"--dims", &"11x9x7"]).refuses(&["1,188 bytes"]);
    let info =
        run(&[&"volume", &"info", &nameless, &"--dims", &"11x9x6", &"--probe", &"1,2,3", &"--json"]).exits(0).json();
    assert_eq!(info["grids"][0]["probes"], json!([f64::from(value(1, 2, 3))]));
}

#[test]
fn a_flipbook_and_a_folder_of_slices_are_the_same_volume() {
    let folder = tempfile::tempdir().unwrap();
    let texel = |x: u32, y: u32, z: u32| value(x as i32, 8 - y as i32, z as i32);
    let flipbook = folder.path().join("smoke_3x2.png");
    image::RgbaImage::from_fn(33, 18, |x, y| image::Rgba([255, 255, 255, texel(x % 11, y % 9, x / 11 + 3 * (y / 9))]))
        .save(&flipbook)
        .unwrap();
    holds_the_values(&flipbook, 255.0);

    let slices = folder.path().join("slices");
    std::fs::create_dir(&slices).unwrap();
    // Numbers of unequal length, which sort wrongly as text.
    for z in 0..6 {
        image::GrayImage::from_fn(11, 9, |x, y| image::Luma([texel(x, y, z)]))
            .save(slices.join(format!("slice{}.png", z + 7)))
            .unwrap();
    }
    holds_the_values(&slices, 255.0);
    for stray in ["preview.png", "slice8 copy.png", "._slice6.png"] {
        image::GrayImage::new(11, 9).save(slices.join(stray)).unwrap();
    }
    holds_the_values(&slices, 255.0);
    for command in ["info", "check"] {
        let warnings = run(&[&"volume", &command, &slices]).exits(0).stderr;
        assert!(warnings.contains("Left out: preview.png, slice8 copy.png."), "{warnings}");
    }
    image::GrayImage::new(4, 4).save(slices.join("slice13.png")).unwrap();
    run(&[&"volume", &"info", &slices]).refuses(&["slice13.png", "4x4", "11x9"]);
}

#[test]
fn slices_of_mixed_kinds_give_a_grid_for_each_lane_that_differs() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    image::RgbImage::from_fn(3, 2, |x, y| image::Rgb([51 * x as u8, 51 * x as u8, 255 * y as u8]))
        .save(path("0.png"))
        .unwrap();
    image::ImageBuffer::from_pixel(3, 2, image::LumaA([13_107_u16, 26_214])).save(path("1.png")).unwrap();
    let volume = load(folder.path());
    let at = |voxel: [i32; 3]| volume.grids.iter().map(|grid| grid.tree.probe(voxel.into())[0]).collect::<Vec<_>>();
    assert_eq!(volume.grids.iter().map(|grid| grid.name.as_str()).collect::<Vec<_>>(), ["red", "blue", "alpha"]);
    assert_eq!([at([2, 0, 0]), at([1, 1, 0]), at([2, 1, 1])], [[0.4, 1.0, 1.0], [0.2, 0.0, 1.0], [0.2, 0.2, 0.4]]);
}

#[test]
fn a_nrrd_may_have_comments_in_any_encoding_but_not_the_name_of_its_data() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("head.nhdr");
    std::fs::write(folder.path().join("tête.raw"), values().collect::<Vec<u8>>()).unwrap();
    let header = b"NRRD0004\n# par Andr\xe9\ncontent: t\xeate\ntype: uchar\nsizes: 11 9 6\nencoding: raw\ndata file: ";
    std::fs::write(&path, [header, "tête.raw\n".as_bytes()].concat()).unwrap();
    holds_the_values(&path, 1.0);
    std::fs::write(&path, [header, &b"t\xeate.raw\n"[..]].concat()).unwrap();
    run(&[&"volume", &"info", &path]).refuses(&["head.nhdr", "save it as UTF-8"]);
}

#[test]
fn a_nrrd_of_vectors_keeps_its_components_apart() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("wind.nrrd");
    let vectors = values().flat_map(|value| [value, 0, 255 - value]);
    let header = b"NRRD0004\ntype: uchar\nsizes: 3 11 9 6\nencoding: raw\n\n";
    std::fs::write(&path, header.iter().copied().chain(vectors).collect::<Vec<u8>>()).unwrap();
    let tree = load(path).grids.remove(0).tree;
    assert_eq!(tree.statistics().active_voxels, 11 * 9 * 6);
    assert_eq!(tree.probe(IVec3::new(9, 2, 5)), [value(9, 2, 5), 0, 255 - value(9, 2, 5)].map(f32::from));
}

#[test]
#[ignore = "needs the corpus"]
fn the_corpus_agrees_with_pynrrd() {
    let expected = read_json(&corpus("volume/real/expected.json"));
    let dense = expected["files"].as_object().unwrap().iter().filter(|(_, file)| file["shape"].is_array());
    let mut files: Vec<(&str, _)> = dense.map(|(name, file)| (name.as_str(), file)).collect();
    files.push(("BallBinary30x30x30.raw", files[0].1));
    assert_eq!(files.len(), 4);
    for (name, theirs) in files {
        let ours =
            &run(&[&"volume", &"info", &corpus("volume/real").join(name), &"--json"]).exits(0).json()["grids"][0];
        assert_eq!(
            [&ours["active_voxels"], &ours["max"], &ours["sum"]],
            [&theirs["nonzero"], &theirs["max"], &theirs["sum"]],
            "{name}"
        );
    }
}
