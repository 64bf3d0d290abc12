//! An export, read by a sampler written from the format's description alone.

use std::path::{Path, PathBuf};

use glam::{DVec3, IVec3, UVec3};
use serde_json::Value;
use tempfile::TempDir;

use crate::common::{Ran, fixture, read_json, run, run_with};

/// Cell i has its centre at i + 0.5.
pub fn trilinear(position: DVec3, cell: impl Fn(IVec3) -> f64) -> f64 {
    let low = (position - 0.5).floor().as_ivec3();
    let corners = (0..8).map(|corner| low + IVec3::new(corner & 1, corner >> 1 & 1, corner >> 2));
    corners.map(|corner| cell(corner) * (1.0 - (corner.as_dvec3() + 0.5 - position).abs()).element_product()).sum()
}

/// A KTX2 file, by the offsets in its specification.
pub struct Ktx2(pub Vec<u8>);

impl Ktx2 {
    pub fn word(&self, at: usize) -> u32 {
        u32::from_le_bytes(self.0[at..at + 4].try_into().unwrap())
    }

    pub fn size(&self, level: u32) -> UVec3 {
        (UVec3::new(self.word(20), self.word(24), self.word(28)) >> level).max(UVec3::ONE)
    }

    /// The bytes of a lane and the lanes of a texel, by Vulkan format.
    fn shape(&self) -> (usize, usize) {
        match self.word(12) {
            9 => (1, 1),
            37 => (1, 4),
            76 => (2, 1),
            97 => (2, 4),
            98 | 100 => (4, 1),
            109 => (4, 4),
            other => panic!("format {other}"),
        }
    }

    pub fn offset(&self, level: u32, texel: IVec3) -> usize {
        let size = self.size(level).as_ivec3();
        let (bytes, lanes) = self.shape();
        self.word(80 + 24 * level as usize) as usize
            + ((texel.z * size.y + texel.y) * size.x + texel.x) as usize * bytes * lanes
    }

    pub fn level(&self, level: u32) -> &[u8] {
        &self.0[self.offset(level, IVec3::ZERO)..][..self.word(88 + 24 * level as usize) as usize]
    }

    pub fn value(&self, texel: IVec3, lane: usize) -> f64 {
        let at = self.offset(0, texel.clamp(IVec3::ZERO, self.size(0).as_ivec3() - 1)) + lane * self.shape().0;
        match self.shape().0 {
            1 => f64::from(self.0[at]) / 255.0,
            2 => half::f16::from_le_bytes([self.0[at], self.0[at + 1]]).to_f64(),
            _ => f32::from_bits(self.word(at)).into(),
        }
    }
}

pub struct Export {
    pub folder: TempDir,
    description: Value,
    pub table: Ktx2,
    pub atlas: Ktx2,
}

impl Export {
    pub fn write(source: &str, flags: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let source = fixture(source);
        let out = folder.path();
        run_with(&[&"volume", &"export", &source, &"-o", &out], flags).exits(0);
        let description = read_json(&folder.path().join("svt.json"));
        let [table, atlas] = [&description["page_table"], &description["attributes"][0]["file"]]
            .map(|name| Ktx2(std::fs::read(folder.path().join(name.as_str().unwrap())).unwrap()));
        Self { folder, description, table, atlas }
    }

    fn number(&self, field: &str) -> i32 {
        self.description[field].as_i64().unwrap() as i32
    }

    pub fn origin(&self) -> IVec3 {
        serde_json::from_value(self.description["origin"].clone()).unwrap()
    }

    pub fn slot_corner(&self, page: IVec3) -> IVec3 {
        let entry = self.table.word(self.table.offset(0, page)) as i32;
        IVec3::new(entry & 255, entry >> 8 & 255, entry >> 16 & 255) * (self.number("tile") + 2 * self.number("border"))
    }

    pub fn sample(&self, position: DVec3, lane: usize) -> f64 {
        let tile = f64::from(self.number("tile"));
        let channel = &self.description["attributes"][0]["channels"][lane];
        let in_pages = (position - self.origin().as_dvec3()) / tile;
        let at = self.slot_corner(in_pages.floor().as_ivec3()).as_dvec3()
            + f64::from(self.number("border"))
            + (in_pages - in_pages.floor()) * tile;
        trilinear(at, |texel| self.atlas.value(texel, lane)) * channel["scale"].as_f64().unwrap()
            + channel["bias"].as_f64().unwrap()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// A page in the midst of the data, with data on every side.
    pub fn middle_page(&self) -> IVec3 {
        (IVec3::new(20, 19, 18) - self.origin()) / self.number("tile")
    }

    /// Rewrites the middle page's f16 texels at one x in its slot.
    pub fn damage(&mut self, x: i32, value: impl Fn(&Ktx2, IVec3) -> f64) {
        let corner = self.slot_corner(self.middle_page());
        let side = self.number("tile") + 2;
        for texel in (0..side * side).map(|index| corner + IVec3::new(x, index % side, index / side)) {
            let at = self.atlas.offset(0, texel);
            let bytes = half::f16::from_f64(value(&self.atlas, texel)).to_le_bytes();
            self.atlas.0[at..at + 2].copy_from_slice(&bytes);
        }
        std::fs::write(self.path("tiles_a.ktx2"), &self.atlas.0).unwrap();
    }

    pub fn check(&self, reference: Option<&Path>) -> Ran {
        match reference {
            Some(source) => run(&[&"volume", &"check", &self.path("svt.json"), &"--json", &"--reference", &source]),
            None => run(&[&"volume", &"check", &self.path("svt.json"), &"--json"]),
        }
    }
}
