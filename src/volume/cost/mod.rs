//! What an SVT costs, what other tile sizes and formats would, and what other structures would.

mod bytes;
mod frame;
pub(super) mod layouts;
mod loss;
mod occupancy;
mod quantisation;
mod trees;

use serde::Serialize;

pub use self::bytes::SvtBytes;
pub(crate) use self::frame::is_past_budget;
pub use self::frame::{FrameSize, OtherTexture};
pub use self::layouts::LayoutCost;
pub use self::loss::ChannelLoss;
pub(crate) use self::loss::LossTally;
use self::occupancy::Occupancy;
pub use self::quantisation::QuantisationLoss;
use super::stages::BuiltSvt;
use super::svt::{Svt, SvtPage, TrueMips};
use crate::support::{Progress, Result, text};

/// Where a texture's bytes go, and what the alternatives would take.
#[derive(Debug, Serialize)]
pub struct VolumeCost {
    /// The texture as it is built, and those of the grids that it leaves out.
    #[serde(flatten)]
    pub size: FrameSize,
    /// The finest first.
    pub mips: Vec<MipCost>,
    /// The bytes of the background tile and the free slots.
    pub unused_slots: u64,
    /// Every tile size by every format, with no fault.
    pub layouts: Vec<LayoutCost>,
    /// An index into `layouts`: the smallest whose format loses nothing that shows.
    pub recommended: Option<usize>,
    /// The bytes of mip 0 as a sparse voxel octree.
    pub svo: u64,
    /// The same, with equal subtrees stored once.
    pub svdag: u64,
    /// The bytes of the grids as uncompressed NanoVDB floats.
    pub nanovdb: u64,
}

/// Bytes in a mip's tiles.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct MipCost {
    /// Voxels that aren't background.
    pub data: u64,
    /// Copies of the neighbours' voxels.
    pub border: u64,
    /// Background inside tiles, and the fourth lane of three channels.
    pub waste: u64,
}

/// One way to store the volume.
#[derive(Clone, Copy, Debug)]
pub struct StructureCost {
    /// For the user, such as "Dense".
    pub name: &'static str,
    /// Its size on the GPU.
    pub bytes: u64,
}

impl VolumeCost {
    /// This SVT, and then the others. It and the dense texture have mips, and the octree's nodes are mips.
    pub fn structures(&self) -> [StructureCost; 5] {
        [
            StructureCost { name: "This SVT", bytes: self.size.bytes.resident() },
            StructureCost { name: "Dense", bytes: self.size.bytes.dense },
            StructureCost { name: "SVO", bytes: self.svo },
            StructureCost { name: "SVDAG", bytes: self.svdag },
            StructureCost { name: "NanoVDB", bytes: self.nanovdb },
        ]
    }

    /// Sentences on the recommendation, on whether a dense texture would be smaller, and on the grids left out.
    pub fn advice(&self) -> Vec<String> {
        let mut advice = Vec::from_iter(layouts::recommendation(&self.layouts));
        let bytes = self.size.bytes;
        let ratio = bytes.resident() as f64 / bytes.dense as f64;
        if bytes.dense > 0 && ratio > 1.0 {
            advice.push(format!("This SVT is larger than a dense texture: {ratio:.2} times its size."));
        }
        for OtherTexture { grids, bytes, .. } in &self.size.other_textures {
            let size = bytes.map_or_else(|| "past a limit".to_owned(), |bytes| text::bytes(bytes.resident()));
            advice.push(format!("Another texture is needed for {}: {size}.", text::list(grids)));
        }
        advice
    }

    pub(crate) fn measure(built: &BuiltSvt, progress: &Progress) -> Result<Self> {
        let svt = &built.svt;
        let truth = &built.mips;
        let occupancy = Occupancy::measure(truth, 0);
        let layouts = layouts::compare(truth, &built.settings, progress)?;

        progress.begin("Counting nodes", 1)?;
        let octree = trees::octree_bytes(&occupancy, svt.texel_bits().div_ceil(8));
        let grids = truth.channels.iter().filter(|source| source.component == 0).map(|source| &source.grid);
        let unused_slots = svt.tiles.iter().filter(|tile| tile.page().is_none()).count() as u64;
        Ok(Self {
            size: FrameSize::measure(built, progress)?,
            mips: (0..svt.layout.mips).map(|mip| MipCost::measure(svt, truth, mip)).collect(),
            unused_slots: svt.in_stored_format(unused_slots * svt.tile_bytes()),
            recommended: layouts::recommended(&layouts),
            layouts,
            svo: octree.svo,
            svdag: octree.svdag,
            nanovdb: grids.map(|grid| trees::nanovdb_bytes(&grid.tree)).sum(),
        })
    }
}

impl MipCost {
    fn measure(svt: &Svt, truth: &TrueMips, mip: u32) -> Self {
        let pages: Vec<SvtPage> =
            svt.tiles.iter().filter_map(|tile| tile.page()).filter(|page| page.mip == mip).collect();
        let occupancy = Occupancy::measure(truth, mip);
        let voxels: u64 = pages.iter().map(|page| occupancy.voxels_in(svt.layout.voxels_of(*page))).sum();
        let inside = pages.len() as u64 * u64::from(svt.layout.tile).pow(3) * svt.texel_bits() / 8;
        let data = voxels * svt.channels().map(|channel| channel.format.bits()).sum::<u64>() / 8;
        let border = pages.len() as u64 * svt.tile_bytes() - inside;
        let [data, border, waste] = [data, border, inside - data].map(|bytes| svt.in_stored_format(bytes));
        Self { data, border, waste }
    }
}
