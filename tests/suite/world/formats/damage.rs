//! Damaged and hostile files: a message with the name and the cause, never a panic, a hang or a huge allocation.

use std::path::Path;

use glam::IVec2;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use seamscope::world::ColumnPos;

use super::{assert_refused, info};
use crate::world::files::{Blocks, Version, Vox, ZLIB, chunk, gzip, open, packed, region, schematic, stone, write};

fn refused(folder: impl AsRef<Path>, name: &str, bytes: &[u8], cause: &str) {
    assert_refused(write(folder, name, bytes), &[name, cause]);
}

/// Cut at every `stride`th byte, which must fail, and with a few bytes changed, which may not.
fn mangle(whole: &[u8], stride: usize, load: impl Fn(&[u8]) -> bool) {
    assert!(load(whole));
    for end in (0..whole.len()).step_by(stride) {
        assert!(!load(&whole[..end]), "it loaded when cut at {end} of {}", whole.len());
    }
    let mut random = Pcg32::seed_from_u64(whole.len() as u64);
    for _ in 0..400 {
        let mut changed = whole.to_vec();
        for _ in 0..random.random_range(1..4) {
            let byte = [0, 9, 10, 0x7f, 0xff, random.random()][random.random_range(0..6)];
            changed[random.random_range(0..whole.len())] = byte;
        }
        load(&changed);
    }
}

#[test]
fn no_reader_panics_on_cut_or_changed_bytes() {
    let folder = tempfile::tempdir().unwrap();
    let loads = |name: &str, bytes: &[u8]| open(write(&folder, name, bytes)).is_ok();
    let loads_chunk = |kind: u8, body: &[u8]| loads("r.0.0.mca", &region(&[(kind, body.to_vec())]));
    let sections =
        [Blocks::new(0, &["stone"], |_| 0), Blocks::new(1, &["air", "dirt", "sand"], |at| at.x as usize % 3)];
    for version in [Version::V1_13, Version::V26Mixed] {
        mangle(&chunk(version, "full", &sections), 7, |nbt| loads_chunk(3, nbt));
    }
    mangle(&stone(), 1, |nbt| loads_chunk(3, nbt));
    for kind in [1, 2, 4] {
        mangle(&packed(kind, &stone()).1, 1, |body| loads_chunk(kind, body));
    }
    mangle(&region(&[packed(ZLIB, &stone())]), 61, |file| loads("r.0.0.mca", file));
    mangle(&schematic(3), 29, |nbt| loads("a.schem", &gzip(nbt)));
    mangle(&Vox::scene(), 3, |file| loads("a.vox", file));
}

#[test]
fn damaged_chunks_are_counted_and_the_rest_load() {
    let folder = tempfile::tempdir().unwrap();
    let field = |tag: u8, payload: &[u8]| [&[10, 0, 0, tag, 0, 1, b'x'], payload, &[0]].concat();
    let outside_palette = chunk(Version::V1_18, "full", &[Blocks::new(0, &["air", "dirt"], |_| 2)]);
    let damaged = [
        (packed(ZLIB, &field(9, &[9, 0, 0, 0, 1].repeat(200_000))), "levels of nesting"),
        (packed(ZLIB, &field(9, &[0, 0x7f, 0xff, 0xff, 0xff])), "no tag of type 0"),
        (packed(ZLIB, &field(12, &[0x7f, 0xff, 0xff, 0xff])), "cut short"),
        (packed(ZLIB, &vec![10; 40 << 20]), "past the limit of 33,554,432"),
        ((4, [&b"LZ4Block\x26"[..], &[0xff; 12]].concat()), "past the limit of 33,554,432"),
        (packed(ZLIB, &outside_palette), "not in its section's palette"),
        ((9, stone()), "compression type 9"),
        ((128 + ZLIB, Vec::new()), "c.0.0.mcc"),
    ];
    for (chunk, cause) in &damaged {
        let world = open(write(&folder, "r.0.0.mca", &region(&[chunk.clone(), packed(ZLIB, &stone())]))).unwrap();
        assert!(world.column(ColumnPos(IVec2::ZERO)).is_none() && world.column(ColumnPos(IVec2::X)).is_some());
        assert!(world.damage().unwrap().contains(cause), "{:?} lacks {cause:?}", world.damage());
    }
    let all: Vec<_> = damaged.into_iter().map(|(chunk, _)| chunk).chain([packed(ZLIB, &stone())]).collect();
    let found = info(write(&folder, "r.0.0.mca", &region(&all)), &[]);
    assert_eq!(["columns", "blocks", "damaged"].map(|name| found[name].as_u64().unwrap()), [1, 4096, 8]);
}

#[test]
fn what_cannot_be_opened_is_refused_with_its_name_and_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    assert_refused(&folder, &["no world here", "r.X.Z.mca", "dimensions/minecraft/overworld"]);
    assert_refused(folder.path().join("gone"), &["gone: "]);
    refused(&folder, "r.0.0.mca", &region(&[packed(ZLIB, &stone())])[..8200], "cut short");
    refused(&folder, "r.0.1.mca", &[], "no fully generated chunks");
    refused(&folder, "copy.mca", &region(&[packed(ZLIB, &stone())]), "must be named r.X.Z.mca");
    refused(&folder, "notes.txt", b"hello", "not a supported kind of world");
    refused(&folder, "cut.schem", &gzip(&schematic(2))[..200], "cut short");
    refused(&folder, "chunk.schem", &gzip(&stone()), "not a Sponge schematic");
    refused(&folder, "cut.vox", &Vox::scene()[..100], "cut short");
    refused(&folder, "text.vox", b"hello", "not a MagicaVoxel file");

    let model = || Vox::default().model([1, 1, 1], &[[0, 0, 0, 1]]);
    refused(&folder, "cycle.vox", &model().transform(0, 1, &[], &[]).group(1, &[0, 0]).file(), "nodes visited");
    refused(
        &folder,
        "far.vox",
        &model().transform(0, 1, &[], &[("_t", "0 0 2000000000")]).shape(1).file(),
        "above or below",
    );
    refused(&folder, "bent.vox", &model().transform(0, 1, &[], &[("_r", "3")]).shape(1).file(), "rotation");
    let nested = (0..100_000_u32).rev().flat_map(|left| [*b"MAIN", [0; 4], (12 * left).to_le_bytes()].concat());
    refused(&folder, "deep.vox", &Vox(nested.collect()).file(), "holds other chunks");
}
