use super::*;

const RGBA8: u32 = 37;
const ZSTANDARD: u32 = 2;
const ZLIB: u32 = 3;

/// The header's numbers that a test chooses.
#[derive(Clone, Copy)]
struct Shape {
    size: [u32; 3],
    layers: u32,
    faces: u32,
    supercompression: u32,
}

const TWO_BY_TWO: Shape = Shape { size: [2, 2, 0], layers: 0, faces: 1, supercompression: 0 };

/// An RGBA8 file laid out as the specification has it, with no descriptor block and no keys.
fn built(shape: Shape, levels: &[&[u8]]) -> Vec<u8> {
    let [width, height, depth] = shape.size;
    let level_count = levels.len() as u32;
    let descriptor_start = 80 + 24 * level_count;
    let header = [RGBA8, 1, width, height, depth, shape.layers, shape.faces, level_count, shape.supercompression];
    let index = [descriptor_start, 4, 0, 0, 0, 0, 0, 0];
    let mut file = b"\xabKTX 20\xbb\r\n\x1a\n".to_vec();
    file.extend(header.into_iter().chain(index).flat_map(u32::to_le_bytes));
    let mut start = u64::from(descriptor_start) + 4;
    for level in levels {
        let length = level.len() as u64;
        file.extend([start, length, 0].into_iter().flat_map(u64::to_le_bytes));
        start += length;
    }
    file.extend(4_u32.to_le_bytes());
    file.extend(levels.concat());
    file
}

fn levels_in(bytes: &[u8]) -> Result<Vec<Vec<u8>>> {
    let file = Ktx2File::read(bytes)?;
    let levels = file.levels(|size| Ok(4 * (size.element_product() * file.layer_count()) as usize))?;
    Ok(levels.iter().map(|level| level.to_vec()).collect())
}

fn number_at(file: &[u8], offset: usize) -> usize {
    u32::from_le_bytes(*file[offset..].first_chunk().unwrap()) as usize
}

#[test]
fn levels_are_read_plain_and_from_zlib_and_zstandard() {
    let fine = b"abcdabcdabcdabcd";
    // From Python's `zlib.compress` and the `zstd` program.
    let cases: [(u32, [&[u8]; 2]); 3] = [
        (0, [fine, b"wxyz"]),
        (
            ZLIB,
            [
                b"x\x9c\x4b\x4c\x4a\x4e\x49\x44\xc2\x00\x34\x50\x06\x29",
                b"x\x9c\x2b\xaf\xa8\xac\x02\x00\x04\xb4\x01\xe3",
            ],
        ),
        (
            ZSTANDARD,
            [
                b"\x28\xb5\x2f\xfd\x00\x58\x55\x00\x00\x20abcd\x01\x00\x73\x8e\x08",
                b"\x28\xb5\x2f\xfd\x00\x58\x21\x00\x00wxyz",
            ],
        ),
    ];
    for (supercompression, stored) in cases {
        let shape = Shape { supercompression, ..TWO_BY_TWO };
        assert_eq!(levels_in(&built(shape, &stored)).unwrap(), [&fine[..], b"wxyz"], "{supercompression}");
        assert!(levels_in(&built(shape, &[&stored[0][..8]])).is_err(), "{supercompression}");
        let too_few_texels = levels_in(&built(shape, &[stored[1]]));
        assert!(matches!(too_few_texels, Err(Error::CutShort)), "{supercompression}");
    }
}

#[test]
fn sides_and_layers_that_are_stated_as_zero_count_as_one() {
    let line = built(Shape { size: [4, 0, 0], ..TWO_BY_TWO }, &[&[0; 16]]);
    let line = Ktx2File::read(&line).unwrap();
    assert_eq!(line.size(), UVec3::new(4, 1, 1));
    assert_eq!(line.layer_count(), 1);
    let cubes = built(Shape { layers: 2, faces: 6, ..TWO_BY_TWO }, &[&[0; 192]]);
    assert_eq!(Ktx2File::read(&cubes).unwrap().layer_count(), 12);
    for empty in [Shape { size: [0, 2, 0], ..TWO_BY_TWO }, Shape { faces: 0, ..TWO_BY_TWO }] {
        assert!(Ktx2File::read(&built(empty, &[&[0; 16]])).is_err());
    }
}

#[test]
fn levels_past_the_one_of_a_single_texel_are_ignored() {
    assert_eq!(levels_in(&built(TWO_BY_TWO, &[&[1; 16], &[2; 4], &[3; 4]])).unwrap().len(), 2);
}

#[test]
fn an_array_is_written_smallest_level_first_with_its_layers_together() {
    let layers = [vec![vec![1; 16], vec![2; 4]], vec![vec![3; 16], vec![4; 4]]];
    let file = write(Format::R8G8B8A8_UNORM, UVec3::new(2, 2, 0), &layers, &Annotations::default()).unwrap();
    let header: Vec<usize> = (12..48).step_by(4).map(|offset| number_at(&file, offset)).collect();
    assert_eq!(header, [RGBA8 as usize, 1, 2, 2, 0, 2, 1, 2, 0]);
    let texels_start = file.len() - 40;
    assert_eq!(file[texels_start..], [&[2; 4][..], &[4; 4], &[1; 16], &[3; 16]].concat());
    let level_index: Vec<usize> = (80..128).step_by(8).map(|offset| number_at(&file, offset)).collect();
    assert_eq!(level_index, [texels_start + 8, 32, 32, texels_start, 8, 8]);
}

#[test]
fn a_file_that_we_wrote_is_known_as_ours_and_keeps_its_annotations() {
    let key_values = vec![("KTXorientation".to_owned(), b"ru\0".to_vec())];
    let annotations = Annotations { is_premultiplied: true, key_values, ..Annotations::default() };
    let bytes = write(Format::R8G8B8A8_SRGB, UVec3::new(1, 1, 0), &[vec![[0; 4]]], &annotations).unwrap();
    let file = Ktx2File::read(&bytes).unwrap();
    assert!(file.has_our_writer());
    assert!(file.annotations().is_premultiplied && file.annotations().is_bottom_up());
    assert_eq!(file.annotations().key_values, annotations.key_values);
    assert!(!Ktx2File::read(&built(TWO_BY_TWO, &[&[0; 16]])).unwrap().has_our_writer());
}

#[test]
fn an_srgb_twin_has_the_name_that_vulkan_gives_it() {
    let pairs = (1..200).filter_map(Format::new).filter_map(|linear| Some((linear, srgb_twin(linear)?)));
    let mut count = 0;
    for (linear, srgb) in pairs {
        assert_eq!(format!("{srgb:?}"), format!("{linear:?}").replace("UNORM", "SRGB"));
        count += 1;
    }
    assert_eq!(count, 6 + 5 + 14);
}
