//! Minecraft saves of every version, written here.

use fastnbt::{ByteArray, nbt};
use glam::{IVec2, IVec3};
use seamscope::world::{Block, BlockEdit, BlockPos, ColumnPos, View};
use serde_json::json;

use super::info;
use crate::world::files::{Blocks, Version, ZLIB, bytes, chunk, hill_save, open, packed, region, stone, write};
use crate::world::scenes::{home, noise};

#[test]
fn every_version_and_width_of_index_gives_back_each_block() {
    let folder = tempfile::tempdir().unwrap();
    let names: Vec<String> = (0..300).map(|index| format!("block_{index}")).collect();
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    let sections = [(-4, 1), (-1, 2), (0, 16), (1, 17), (3, 33), (4, 100), (19, 300)]
        .map(|(y, kinds)| Blocks::new(y, &names[..kinds], |at| noise(kinds as u64, at) as usize % kinds));
    for version in [Version::V1_13, Version::V1_16, Version::V1_18, Version::V26Plain, Version::V26Mixed] {
        let file = region(&[(0, Vec::new()), packed(ZLIB, &chunk(version, "full", &sections))]);
        let path = write(&folder, "r.-1.2.mca", &file);
        let column = open(&path).unwrap().column(ColumnPos(IVec2::new(-31, 64))).unwrap();
        for blocks in &sections {
            for (index, at) in blocks.indices.iter().zip(0..) {
                let at = IVec3::new(at % 16, at / 256 + 16 * i32::from(blocks.y), at / 16 % 16);
                assert_eq!(column.block(at).name(), names[*index], "{version:?} at {at}");
            }
        }
        assert_eq!(info(&path, &[])["blocks"], 4096 * sections.len());
    }
}

#[test]
fn numbered_blocks_get_their_modern_names() {
    let folder = tempfile::tempdir().unwrap();
    let array =
        |start: &[u8], len: usize| ByteArray::new((0..len).map(|at| *start.get(at).unwrap_or(&0) as i8).collect());
    let section = nbt!({
        "Y": 2_i8, "Blocks": array(&[1, 1, 35, 17, 251, 1], 4096), "Data": array(&[0x10, 0x5e, 0x0b], 2048), "Add": array(&[0, 0, 0x10], 2048),
    });
    let nbt = bytes(&nbt!({ "DataVersion": 1343, "Level": { "Sections": [section] } }));
    let column = open(write(&folder, "r.0.0.mca", &region(&[packed(ZLIB, &nbt)])))
        .unwrap()
        .column(ColumnPos(IVec2::ZERO))
        .unwrap();
    let names = [0, 1, 2, 3, 4, 5, 6].map(|x| column.block(IVec3::new(x, 32, 0)).name());
    assert_eq!(names, ["stone", "granite", "red_wool", "spruce_log", "blue_concrete", "unknown", "air"]);
}

#[test]
fn every_compression_loads_and_unfinished_chunks_and_empty_regions_are_passed_over() {
    let folder = tempfile::tempdir().unwrap();
    let save = folder.path().join("나의 세계");
    let half = [Blocks::new(0, &["cave_air", "dirt"], |at| (at.x % 2) as usize)];
    let finished = |version, status| chunk(version, status, &half);
    let mut chunks: Vec<_> = (1..=4).map(|kind| packed(kind, &finished(Version::V1_18, "minecraft:full"))).collect();
    chunks.push((128 + 4, Vec::new()));
    chunks
        .extend(["postprocessed", "fullchunk", "carved"].map(|status| packed(ZLIB, &finished(Version::V1_13, status))));
    chunks.push(packed(ZLIB, &finished(Version::V1_18, "minecraft:features")));
    let regions = save.join("dimensions/minecraft/overworld/region");
    write(&regions, "r.-1.0.mca", &region(&chunks));
    write(&regions, "c.-28.0.mcc", &packed(4, &stone()).1);
    write(&regions, "r.0.0.mca", &[]);
    let level = write(&save, "level.dat", &[]);
    for path in [&save, &regions, &level] {
        assert_eq!(
            info(path, &[[-511, 3, 2], [-448, 0, 0], [0, 0, 0]]),
            json!({"columns": 7, "blocks": 6 * 2048 + 4096, "damaged": 0, "probes": ["dirt", "stone", "air"]})
        );
    }
}

#[test]
fn a_save_opens_on_its_surface_and_is_never_written() {
    let folder = tempfile::tempdir().unwrap();
    let save = hill_save(folder.path());
    let file = save.join("region/r.0.0.mca");
    let world = open(&save).unwrap();
    let before = std::fs::read(&file).unwrap();
    let eye = BlockPos::containing(home(&world).eye);
    let ground =
        world.column(eye.section().column()).unwrap().top(IVec2::new(eye.0.x, eye.0.z), |block| !block.is_air());
    assert!((2..8).contains(&(eye.0.y - ground.unwrap())), "{eye:?}");

    world.edit(BlockEdit { position: eye, block: Block::named("bricks") }).unwrap();
    assert_eq!(world.column(eye.section().column()).unwrap().block(eye.0).name(), "bricks");
    assert!(View::write_all(&[], &file, &world.inputs()).unwrap_err().to_string().contains("is an input"));
    assert!(std::fs::read(&file).unwrap() == before && save.read_dir().unwrap().count() == 1);
}

#[test]
fn a_chunk_packed_by_lz4_java_loads_and_one_changed_letter_is_caught() {
    // A section of stone under one of dirt, through `LZ4BlockOutputStream` of lz4-java 1.8.0.
    let mut body = b"LZ4Block&Z\0\0\0{\0\0\0\x0dh\xc7\x03\xf0\x22\x0a\0\0\x09\0\x08sections\x0a\0\0\0\x02\x01\0\x01Y\0\
        \x0a\0\x0cblock_states\x09\0\x07palette#\0\xf0\x03\x01\x08\0\x04Name\0\x05stone\0\0\x004\0\x1f\x014\
        \0\x13\x90\x04dirt\0\0\0\0LZ4Block\x16\0\0\0\0\0\0\0\0\0\0\0\0"
        .to_vec();
    let folder = tempfile::tempdir().unwrap();
    let load = |body: &[u8]| open(write(&folder, "r.0.0.mca", &region(&[(4, body.to_vec())])));
    let column = load(&body).unwrap().column(ColumnPos(IVec2::ZERO)).unwrap();
    assert_eq!([0, 16, 32].map(|y| column.block(IVec3::Y * y).name()), ["stone", "dirt", "air"]);

    let name = body.windows(4).position(|word| word == b"dirt").unwrap();
    body[name] = b'g';
    assert!(load(&body).err().unwrap().to_string().contains("checksum"));
}
