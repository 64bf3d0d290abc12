use super::*;

const RGBA8: u32 = 28;
const PLAIN_COLOURS: ColourNotes = ColourNotes { is_srgb: false, must_state_srgb: false, is_premultiplied: false };

/// An RGBA8 file with the Direct3D 10 header, laid out as Microsoft documents it. A depth of 0 makes it 2D.
fn built(size: [u32; 3], level_count: u32, layer_count: u32, texels: &[u8]) -> Vec<u8> {
    let [width, height, depth] = size;
    let flags = if depth == 0 { 0x2_1007 } else { 0x82_1007 };
    let dimension = if depth == 0 { 3 } else { 4 };
    let mut numbers = vec![124, flags, height, width, 0, depth, level_count];
    numbers.extend([0; 11]);
    numbers.extend([32, 4, u32::from_le_bytes(*b"DX10"), 0, 0, 0, 0, 0]);
    numbers.extend([0x1000, 0, 0, 0, 0]);
    numbers.extend([RGBA8, dimension, 0, layer_count, 0]);
    let mut file = b"DDS ".to_vec();
    file.extend(numbers.into_iter().flat_map(u32::to_le_bytes));
    file.extend(texels);
    file
}

#[test]
fn an_array_is_read_a_layer_at_a_time_with_all_its_levels() {
    let bytes = built([2, 2, 0], 2, 2, &[&[1; 16][..], &[2; 4], &[3; 16], &[4; 4]].concat());
    let mut file = DdsFile::read(&bytes).unwrap();
    assert_eq!(file.format().unwrap(), Format::R8G8B8A8_UNORM);
    assert_eq!(file.layer_count(), 2);
    assert_eq!(file.next_layer().unwrap(), [&[1; 16][..], &[2; 4]]);
    assert_eq!(file.next_layer().unwrap(), [&[3; 16][..], &[4; 4]]);
    assert!(matches!(file.next_layer(), Err(Error::CutShort)));
}

#[test]
fn a_level_of_a_3d_texture_has_all_its_slices() {
    let bytes = built([2, 1, 4], 3, 1, &[0; 32 + 8 + 4]);
    let mut file = DdsFile::read(&bytes).unwrap();
    assert_eq!(file.size(), UVec3::new(2, 1, 4));
    let lengths: Vec<usize> = file.next_layer().unwrap().iter().map(|level| level.len()).collect();
    assert_eq!(lengths, [32, 8, 4]);
}

#[test]
fn a_file_with_no_layers_no_size_or_an_impossible_size_is_refused() {
    let no_layers = built([2, 2, 0], 1, 0, &[]);
    let mut file = DdsFile::read(&no_layers).unwrap();
    assert_eq!(file.layer_count(), 1, "so that a reader asks for one");
    assert!(matches!(file.next_layer(), Err(Error::CutShort)));
    assert!(DdsFile::read(&built([0, 2, 0], 1, 1, &[0; 16])).is_err());
    let huge = built([u32::MAX; 3], u32::MAX, 1, &[0; 16]);
    assert!(DdsFile::read(&huge).and_then(|mut file| file.next_layer()).is_err());
}

#[test]
fn one_plain_layer_is_written_as_bgra_under_the_old_header() {
    let file = write(Format::R8G8B8A8_UNORM, UVec2::ONE, &[vec![vec![1, 2, 3, 4]]], PLAIN_COLOURS).unwrap();
    let red_mask = &file[92..96];
    assert_eq!(red_mask, [0, 0, 255, 0]);
    assert_eq!(file[128..], [3, 2, 1, 4]);
}

#[test]
fn an_array_is_written_under_the_new_header() {
    let layers = [vec![vec![1, 2, 3, 4]], vec![vec![5, 6, 7, 8]]];
    let file = write(Format::R8G8B8A8_UNORM, UVec2::ONE, &layers, PLAIN_COLOURS).unwrap();
    assert_eq!(&file[84..88], b"DX10");
    assert_eq!(file[128..144], built([1, 1, 0], 1, 2, &[])[128..144]);
    assert_eq!(file[148..], [1, 2, 3, 4, 5, 6, 7, 8]);
}
