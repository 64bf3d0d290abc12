use glam::{UVec2, UVec3};

use super::decode;
use crate::texture::dds_file::{self, ColourNotes};
use crate::texture::ktx2_file::{self, Annotations};
use crate::texture::texels::Texels;

/// An array of two 2x2 layers of two levels as each kind of file, with its extension. Each level is of one value.
fn arrays() -> [(Vec<u8>, &'static str); 2] {
    let layers = [vec![vec![10; 16], vec![20; 4]], vec![vec![30; 16], vec![40; 4]]];
    let colours = ColourNotes { is_srgb: false, must_state_srgb: false, is_premultiplied: false };
    let dds = dds_file::write(dds::Format::R8G8B8A8_UNORM, UVec2::splat(2), &layers, colours);
    let ktx2 = ktx2_file::write(ktx2::Format::R8G8B8A8_UNORM, UVec3::new(2, 2, 0), &layers, &Annotations::default());
    [(dds.unwrap(), "dds"), (ktx2.unwrap(), "ktx2")]
}

#[test]
fn each_layer_of_an_array_has_its_own_levels() {
    for (bytes, extension) in arrays() {
        let layers = decode(bytes, extension).unwrap();
        let values: Vec<[u8; 2]> =
            layers.iter().map(|layer| [0, 1].map(|lod| layer.level(lod).at(UVec2::ZERO)[0])).collect();
        assert_eq!(values, [[10, 20], [30, 40]], "{extension}");
    }
}

#[test]
fn a_container_with_any_number_changed_or_cut_anywhere_gives_an_error_or_a_layer() {
    for (bytes, extension) in arrays() {
        for length in 0..bytes.len() {
            let cut = &bytes[..length];
            assert!(!decode(cut.to_vec(), extension).is_ok_and(|layers| layers.is_empty()), "{extension}: {length}");
        }
        for offset in (0..bytes.len()).step_by(4) {
            for number in [0, 1, 2, 3, 6, 255, 1 << 16, 1 << 31, u32::MAX] {
                let mut damaged = bytes.clone();
                damaged[offset..offset + 4].copy_from_slice(&number.to_le_bytes());
                // A DDS file's header ends at 148, and its reader mends some numbers by the file's length.
                for length in [148, damaged.len()] {
                    let layers = decode(damaged[..length].to_vec(), extension);
                    assert!(!layers.is_ok_and(|layers| layers.is_empty()), "{extension}: {number} at {offset}");
                }
            }
        }
    }
}
