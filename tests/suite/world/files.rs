//! Writes the files that the readers are tested on. NBT comes from fastnbt, which they don't use.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fastnbt::{ByteArray, LongArray, Value, nbt};
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use glam::IVec3;
use seamscope::support::{Progress, Result};
use seamscope::world::{self, World, WorldSource};

pub const ZLIB: u8 = 2;

/// The ways that chunks have been laid out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Version {
    V1_13,
    V1_16,
    V1_18,
    /// Palette entries are plain strings.
    V26Plain,
    /// Palette entries are `{"": name}` and `{id, properties}` by turns.
    V26Mixed,
}

/// The names of a section's palette, and an index into it for each block.
pub struct Blocks {
    pub y: i8,
    pub palette: Vec<String>,
    pub indices: Vec<usize>,
}

impl Blocks {
    pub fn new(y: i8, palette: &[&str], index: impl Fn(IVec3) -> usize) -> Self {
        let indices = (0..4096).map(|at| index(IVec3::new(at % 16, at / 256, at / 16 % 16))).collect();
        Self { y, palette: palette.iter().map(|name| format!("minecraft:{name}")).collect(), indices }
    }

    /// Bit by bit.
    fn longs(&self, is_padded: bool) -> LongArray {
        let bits = (4..).find(|bits| 1 << bits >= self.palette.len()).unwrap();
        let mut longs = Vec::new();
        let mut at = 0;
        for index in &self.indices {
            if is_padded && at % 64 + bits > 64 {
                at = usize::next_multiple_of(at, 64);
            }
            for bit in 0..bits {
                longs.resize(at / 64 + 1, 0_i64);
                longs[at / 64] |= ((index >> bit & 1) as i64) << (at % 64);
                at += 1;
            }
        }
        LongArray::new(longs)
    }

    fn tag(&self, version: Version) -> Value {
        let entry = |(index, name): (usize, &String)| match version {
            Version::V26Plain => nbt!(name),
            Version::V26Mixed if index % 2 == 0 => nbt!({ "": name }),
            Version::V26Mixed => nbt!({ "id": name, "properties": { "axis": "y" } }),
            _ => nbt!({ "Name": name, "Properties": { "axis": "y" } }),
        };
        let palette = Value::List(self.palette.iter().enumerate().map(entry).collect());
        let data = self.longs(version != Version::V1_13);
        match version {
            Version::V1_13 | Version::V1_16 => nbt!({ "Y": self.y, "Palette": palette, "BlockStates": data }),
            _ if self.palette.len() == 1 => nbt!({ "Y": self.y, "block_states": { "palette": palette } }),
            _ => nbt!({ "Y": self.y, "block_states": { "palette": palette, "data": data } }),
        }
    }
}

pub fn chunk(version: Version, status: &str, sections: &[Blocks]) -> Vec<u8> {
    let only_light = nbt!({ "Y": -9_i8, "SkyLight": ByteArray::new(vec![0; 8]) });
    let sections = Value::List(sections.iter().map(|blocks| blocks.tag(version)).chain([only_light]).collect());
    bytes(&match version {
        Version::V1_13 => nbt!({ "DataVersion": 1631, "Level": { "Status": status, "Sections": sections } }),
        Version::V1_16 => nbt!({ "DataVersion": 2566, "Level": { "Status": status, "Sections": sections } }),
        _ => nbt!({ "DataVersion": 2865, "Status": status, "sections": sections }),
    })
}

pub fn bytes(tag: &Value) -> Vec<u8> {
    fastnbt::to_bytes(tag).unwrap()
}

/// A chunk of 16x16x16 stone.
pub fn stone() -> Vec<u8> {
    chunk(Version::V1_18, "minecraft:full", &[Blocks::new(0, &["stone"], |_| 0)])
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

/// With its compression type.
pub fn packed(kind: u8, nbt: &[u8]) -> (u8, Vec<u8>) {
    let lz4_block = |method: u8, body: &[u8], unpacked: &[u8]| {
        [
            b"LZ4Block",
            &[method | 6][..],
            &(body.len() as u32).to_le_bytes(),
            &(unpacked.len() as u32).to_le_bytes(),
            &(twox_hash::XxHash32::oneshot(0x9747_b28c, unpacked) << 4 >> 4).to_le_bytes(),
            body,
        ]
        .concat()
    };
    let bytes = match kind {
        1 => gzip(nbt),
        2 => {
            let mut packer = ZlibEncoder::new(Vec::new(), Compression::fast());
            packer.write_all(nbt).unwrap();
            packer.finish().unwrap()
        }
        4 => {
            let (stored, rest) = nbt.split_at(nbt.len().min(20));
            let blocks = rest.chunks(1000).map(|part| lz4_block(0x20, &lz4_flex::block::compress(part), part));
            [lz4_block(0x10, stored, stored)]
                .into_iter()
                .chain(blocks)
                .chain([lz4_block(0x10, &[], &[])])
                .flatten()
                .collect()
        }
        _ => nbt.to_vec(),
    };
    (kind, bytes)
}

/// The chunks go in the order of the index, x fastest. The last is not padded to a whole sector.
pub fn region(chunks: &[(u8, Vec<u8>)]) -> Vec<u8> {
    let mut file = vec![0; 8192];
    for (index, (kind, body)) in chunks.iter().enumerate().filter(|(_, (kind, _))| *kind != 0) {
        file.resize(file.len().next_multiple_of(4096), 0);
        let location = (file.len() / 4096) << 8 | (body.len() + 5).div_ceil(4096).min(255);
        file[4 * index..][..4].copy_from_slice(&(location as u32).to_be_bytes());
        file.extend([&(body.len() as u32 + 1).to_be_bytes()[..], &[*kind], body].concat());
    }
    file
}

pub fn write(folder: impl AsRef<Path>, name: &str, bytes: &[u8]) -> PathBuf {
    let path = folder.as_ref().join(name);
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(&path, bytes).unwrap();
    path
}

pub fn open(path: impl AsRef<Path>) -> Result<Arc<World>> {
    world::open(&WorldSource::saved(path.as_ref()), &Progress::default())
}

/// A save of 7x7 chunks: level grass with a ridge across it, and a gallery deep below.
pub fn hill_save(folder: &Path) -> PathBuf {
    let chunk_at = |index: i32| {
        let block = |at: IVec3| match at.y - (40 + (14 - (at.x - 70).abs()).max(0)) {
            1.. => 0,
            0 => 1,
            _ if (8..13).contains(&at.y) && (2..9).contains(&(at.z % 16)) && (4..108).contains(&at.x) => 0,
            _ => 2,
        };
        let corner = |y: i8| IVec3::new(index % 32, y.into(), index / 32) * 16;
        let sections =
            [0, 1, 2, 3].map(|y| Blocks::new(y, &["air", "grass_block", "stone"], |at| block(corner(y) + at)));
        packed(ZLIB, &chunk(Version::V1_18, "full", &sections))
    };
    let chunks: Vec<_> =
        (0..7 * 32).map(|index| if index % 32 < 7 { chunk_at(index) } else { (0, Vec::new()) }).collect();
    write(folder, "my hill/region/r.0.0.mca", &region(&chunks));
    folder.join("my hill")
}

/// A Sponge schematic of 3x2x50, unpacked. Its palette needs indices of two bytes.
pub fn schematic(version: i32) -> Vec<u8> {
    let names = (0..300).map(|index| match index {
        0 => ("minecraft:air".to_owned(), nbt!(0)),
        _ => (format!("minecraft:block_{index}[facing=east]"), nbt!(index)),
    });
    let varint =
        |index: u16| if index < 128 { vec![index as i8] } else { vec![(index | 128) as i8, (index >> 7) as i8] };
    let palette = Value::Compound(names.collect());
    let data = ByteArray::new((0..300).flat_map(varint).collect());
    bytes(&match version {
        2 => {
            nbt!({ "Version": 2, "Width": 3_i16, "Height": 2_i16, "Length": 50_i16, "Palette": palette, "BlockData": data })
        }
        _ => nbt!({ "Schematic": {
            "Version": 3, "Width": 3_i16, "Height": 2_i16, "Length": 50_i16, "Offset": [I; 9, 9, 9],
            "Blocks": { "Palette": palette, "Data": data },
        }}),
    })
}

/// Builds MagicaVoxel files, a chunk at a time.
#[derive(Default)]
pub struct Vox(pub Vec<u8>);

fn words(numbers: &[i32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

fn dictionary(pairs: &[(&str, &str)]) -> Vec<u8> {
    let text = |text: &str| [words(&[text.len() as i32]), text.into()].concat();
    words(&[pairs.len() as i32])
        .into_iter()
        .chain(pairs.iter().flat_map(|(key, value)| [text(key), text(value)].concat()))
        .collect()
}

impl Vox {
    fn chunk(mut self, name: &str, parts: &[Vec<u8>]) -> Self {
        self.0.extend([name.into(), words(&[parts.concat().len() as i32, 0]), parts.concat()].concat());
        self
    }

    /// Colour n of the palette is (n, 0, 255).
    pub fn model(self, size: [i32; 3], voxels: &[[u8; 4]]) -> Self {
        let palette = (1..=256).flat_map(|number| [number as u8, 0, 255, 255]).collect();
        self.chunk("SIZE", &[words(&size)])
            .chunk("XYZI", &[words(&[voxels.len() as i32]), voxels.concat()])
            .chunk("RGBA", &[palette])
    }

    pub fn transform(self, id: i32, child: i32, attributes: &[(&str, &str)], frame: &[(&str, &str)]) -> Self {
        self.chunk("nTRN", &[words(&[id]), dictionary(attributes), words(&[child, -1, -1, 1]), dictionary(frame)])
    }

    pub fn group(self, id: i32, children: &[i32]) -> Self {
        self.chunk("nGRP", &[words(&[id, 0, children.len() as i32]), words(children)])
    }

    pub fn shape(self, id: i32) -> Self {
        self.chunk("nSHP", &[words(&[id, 0, 1, 0, 0])])
    }

    pub fn file(self) -> Vec<u8> {
        [b"VOX ".to_vec(), words(&[150]), b"MAIN".to_vec(), words(&[0, self.0.len() as i32]), self.0].concat()
    }

    /// One model three times under a moved group: as it is, turned a quarter about z, and hidden.
    pub fn scene() -> Vec<u8> {
        let top = Self::default()
            .model([4, 2, 2], &[[3, 0, 1, 7]])
            .transform(0, 1, &[], &[("_t", "100 0 0")])
            .group(1, &[2, 3, 4]);
        let children = top.transform(2, 5, &[], &[]).transform(3, 5, &[], &[("_r", "17"), ("_t", "0 20 5")]);
        children.transform(4, 5, &[("_hidden", "1")], &[("_t", "9 9 9")]).shape(5).file()
    }
}

/// A raw grid of 96x32x48: a floor of 1, a wall of 2 across it at x = 40, and a post of 3 behind that.
pub fn walled_grid(folder: &Path) -> PathBuf {
    let value = |[x, y, z]: [i32; 3]| match (x, y, z) {
        (_, 0, _) => 1,
        (40, ..) => 2,
        (70, ..24, 20) => 3,
        _ => 0,
    };
    let bytes: Vec<u8> = (0..96 * 32 * 48).map(|at| value([at % 96, at / 96 % 32, at / (96 * 32)])).collect();
    write(folder, "yard_96x32x48.raw", &bytes)
}

/// A view of that wall, whose list has every section of the grid but those in `without`.
pub fn wall_view(without: &[[i32; 3]]) -> serde_json::Value {
    let all = world::SectionPos::between(IVec3::ZERO, IVec3::new(5, 1, 2)).map(|section| section.0.to_array());
    let sections: Vec<_> = all.filter(|section| !without.contains(section)).collect();
    serde_json::json!({"eye": [24, 8, 24], "forward": [1, 0, 0], "fov": 60, "aspect": 1.5, "sections": sections})
}

/// A Sponge schematic of blocks in a row along x, packed.
pub fn row_of(names: &[&str]) -> Vec<u8> {
    let palette =
        Value::Compound(names.iter().zip(0..).map(|(name, index)| ((*name).to_owned(), Value::Int(index))).collect());
    let data = ByteArray::new((0..names.len() as i8).collect());
    let width = names.len() as i16;
    gzip(&bytes(&nbt!({ "Width": width, "Height": 1_i16, "Length": 1_i16, "Palette": palette, "BlockData": data })))
}
