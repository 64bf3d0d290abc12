//! NRRD, raw, flipbooks and folders of slices.

use std::io::Write;
use std::path::Path;

use glam::IVec3;

use super::{assert_refused, describe, first_grid, lanes, open};
use crate::common::{corpus, read_json};

const SIZE: [i32; 3] = [11, 9, 6];

/// Differs along every axis, so that swapped ones show.
pub fn value(x: i32, y: i32, z: i32) -> u8 {
    (x + 11 * y + 20 * z) as u8
}

pub fn values() -> impl Iterator<Item = u8> {
    (0..SIZE[2]).flat_map(|z| (0..SIZE[1]).flat_map(move |y| (0..SIZE[0]).map(move |x| value(x, y, z))))
}

#[track_caller]
fn holds_the_values(path: &Path, scale: f64) {
    let voxels = [[0, 0, 0], [10, 0, 0], [0, 8, 0], [0, 0, 5], [9, 8, 3]].map(IVec3::from);
    let grid = first_grid(path, &voxels);
    assert_eq!(grid.active_voxels, values().filter(|value| *value != 0).count() as u64, "{path:?}");
    for (voxel, stored) in voxels.iter().zip(grid.probes) {
        let wanted = f64::from(value(voxel.x, voxel.y, voxel.z));
        assert!((lanes(stored)[0] * scale - wanted).abs() < 1e-3, "{path:?} at {voxel}");
    }
}

/// The top of a picture is the highest y.
fn texel(x: u32, y: u32, z: u32) -> u8 {
    value(x as i32, 8 - y as i32, z as i32)
}

/// With numbers of unequal length, which sort wrongly as text.
pub fn write_slices(folder: &Path) {
    for z in 0..6 {
        let slice = image::GrayImage::from_fn(11, 9, |x, y| image::Luma([texel(x, y, z)]));
        slice.save(folder.join(format!("slice{}.png", z + 7))).unwrap();
    }
}

pub fn write_strays(folder: &Path) {
    for stray in ["preview.png", "slice8 copy.png", "._slice6.png"] {
        image::GrayImage::new(11, 9).save(folder.join(stray)).unwrap();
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
            let to_world = first_grid(folder.path().join(name), &[]).index_to_world;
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
        assert_refused(open(&path), &["short.nrrd", cause]);
    }
}

#[test]
fn a_raw_volume_takes_its_shape_from_its_name() {
    let folder = tempfile::tempdir().unwrap();
    let shorts: Vec<u8> = values().flat_map(|value| u16::from(value).to_le_bytes()).collect();
    for name in ["box_11x9x6.raw", "box 11X9X6_int16.RAW"] {
        std::fs::write(folder.path().join(name), &shorts).unwrap();
        holds_the_values(&folder.path().join(name), 1.0);
    }
}

#[test]
fn a_flipbook_and_a_folder_of_slices_are_the_same_volume() {
    let folder = tempfile::tempdir().unwrap();
    let flipbook = folder.path().join("smoke_3x2.png");
    let pixel = |x: u32, y: u32| image::Rgba([255, 255, 255, texel(x % 11, y % 9, x / 11 + 3 * (y / 9))]);
    image::RgbaImage::from_fn(33, 18, pixel).save(&flipbook).unwrap();
    holds_the_values(&flipbook, 255.0);

    let slices = folder.path().join("slices");
    std::fs::create_dir(&slices).unwrap();
    write_slices(&slices);
    holds_the_values(&slices, 255.0);
    write_strays(&slices);
    holds_the_values(&slices, 255.0);
    image::GrayImage::new(4, 4).save(slices.join("slice13.png")).unwrap();
    assert_refused(open(&slices), &["slice13.png", "4x4", "11x9"]);
}

#[test]
fn slices_of_mixed_kinds_give_a_grid_for_each_lane_that_differs() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    image::RgbImage::from_fn(3, 2, |x, y| image::Rgb([51 * x as u8, 51 * x as u8, 255 * y as u8]))
        .save(path("0.png"))
        .unwrap();
    image::ImageBuffer::from_pixel(3, 2, image::LumaA([13_107_u16, 26_214])).save(path("1.png")).unwrap();
    let volume = describe(folder.path(), &[[2, 0, 0], [1, 1, 0], [2, 1, 1]].map(IVec3::from));
    let at = |probe: usize| volume.grids.iter().map(|grid| lanes(grid.probes[probe])[0] as f32).collect::<Vec<_>>();
    assert_eq!(volume.grids.iter().map(|grid| grid.name.as_str()).collect::<Vec<_>>(), ["red", "blue", "alpha"]);
    assert_eq!([at(0), at(1), at(2)], [[0.4, 1.0, 1.0], [0.2, 0.0, 1.0], [0.2, 0.2, 0.4]]);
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
    assert_refused(open(&path), &["head.nhdr", "save it as UTF-8"]);
}

#[test]
fn a_nrrd_of_vectors_keeps_its_components_apart() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("wind.nrrd");
    let vectors = values().flat_map(|value| [value, 0, 255 - value]);
    let header = b"NRRD0004\ntype: uchar\nsizes: 3 11 9 6\nencoding: raw\n\n";
    std::fs::write(&path, header.iter().copied().chain(vectors).collect::<Vec<u8>>()).unwrap();
    let grid = first_grid(path, &[IVec3::new(9, 2, 5)]);
    assert_eq!(grid.active_voxels, 11 * 9 * 6);
    assert_eq!(lanes(grid.probes[0]), [value(9, 2, 5), 0, 255 - value(9, 2, 5)].map(f64::from));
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
        let ours = serde_json::to_value(first_grid(corpus("volume/real").join(name), &[])).unwrap();
        assert_eq!(
            [&ours["active_voxels"], &ours["max"], &ours["sum"]],
            [&theirs["nonzero"], &theirs["max"], &theirs["sum"]],
            "{name}"
        );
    }
}
