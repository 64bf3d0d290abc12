//! What an SVT costs, what other tile sizes and formats would, and what other structures would.

mod occupancy;
mod trees;

use serde::Serialize;

use self::occupancy::Occupancy;
pub use self::trees::nanovdb_bytes;
use super::SvtSettings;
use super::check::QuantisationLoss;
use super::svt::{Attribute, Channel, ChannelSet, PageTable, Placement, Svt, TexelFormat, TileUse, TrueMips};
use crate::support::{Error, Progress, Result, text};

/// A format is good enough if it loses less than this share of a channel's total...
const TOLERABLE_LOSS: f32 = 0.005;
/// ...and turns fewer than this share of its voxels into background.
const TOLERABLE_ZEROED: f64 = 0.02;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct SvtBytes {
    /// The atlases, free slots included.
    pub tiles: u64,
    pub page_table: u64,
    /// The data's bounding box as a plain mipped 3D texture of the same format.
    pub dense: u64,
    /// An estimate of what is sent for a frame: a bit for each texel of each tile, and the voxels
    /// that aren't background.
    pub streamed: u64,
}

impl SvtBytes {
    pub fn of(svt: &Svt, truth: &TrueMips) -> Self {
        let stored =
            Stored { tiles: &svt.tiles, side: svt.slot_side(), table: &svt.table, texel_bytes: svt.texel_bytes() };
        Self { tiles: svt.atlas_bytes(), ..stored.bytes(truth) }
    }

    /// As [`Self::of`], without filling an atlas.
    pub fn planned(truth: &TrueMips, settings: &SvtSettings, progress: &Progress) -> Result<Self> {
        let placement = Placement::of(truth, settings, progress)?;
        Ok(Stored::planned(&placement, truth, settings).bytes(truth))
    }

    /// What the GPU holds.
    pub fn resident(&self) -> u64 {
        self.tiles + self.page_table
    }
}

struct Stored<'a> {
    tiles: &'a [TileUse],
    side: u32,
    table: &'a PageTable,
    texel_bytes: u64,
}

impl<'a> Stored<'a> {
    fn planned(placement: &'a Placement, truth: &TrueMips, settings: &SvtSettings) -> Self {
        let attributes = truth.channels.attributes.iter().enumerate();
        let texel_bytes: usize = attributes
            .map(|(index, channels)| Attribute::lanes_for(channels.len()) * settings.attribute_format(index).bytes())
            .sum();
        Self {
            tiles: &placement.tiles,
            side: truth.layout.tile + 2 * settings.border,
            table: &placement.table,
            texel_bytes: texel_bytes as u64,
        }
    }

    fn atlas_bytes(&self) -> u64 {
        self.tiles.len() as u64 * u64::from(self.side).pow(3) * self.texel_bytes
    }

    fn bytes(&self, truth: &TrueMips) -> SvtBytes {
        let mips = 0..truth.layout.mips;
        let data = truth.channels.bounds().size().as_u64vec3();
        let dense_texels: u64 =
            mips.clone().map(|mip| data.map(|side| side.div_ceil(1 << mip)).element_product()).sum();
        let occupancy_bits =
            self.tiles.iter().filter_map(|tile| tile.page()).count() as u64 * u64::from(self.side).pow(3);
        SvtBytes {
            tiles: self.atlas_bytes(),
            page_table: self.table.bytes(),
            dense: dense_texels * self.texel_bytes,
            streamed: occupancy_bits / 8
                + mips.map(|mip| Occupancy::of(truth, mip).voxels()).sum::<u64>() * self.texel_bytes,
        }
    }
}

/// The entries that aren't empty.
pub fn pages_per_mip(table: &PageTable) -> Vec<usize> {
    (0..table.layout().mips).map(|mip| table.occupied(mip).count()).collect()
}

/// The report of `volume cost`, and the Cost panel.
#[derive(Debug, Serialize)]
pub struct VolumeCost {
    pub bytes: SvtBytes,
    pub mips: Vec<MipCost>,
    /// The background tile and the free slots.
    pub unused_slots: u64,
    /// Every tile size by every format, with no fault.
    pub layouts: Vec<LayoutCost>,
    /// An index into `layouts`: the smallest whose format loses nothing that shows.
    pub recommended: Option<usize>,
    /// Mip 0 in other structures.
    pub svo: u64,
    pub svdag: u64,
    pub nanovdb: u64,
}

/// Bytes in a mip's tiles.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct MipCost {
    /// Voxels that aren't background.
    pub data: u64,
    pub border: u64,
    /// Background inside tiles, and the fourth lane of three channels.
    pub waste: u64,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct LayoutCost {
    pub tile: u32,
    pub format: TexelFormat,
    /// The atlases and the page table. Null past a limit.
    pub bytes: Option<u64>,
    /// The worst over the channels.
    pub quantisation: f32,
    pub density_lost: f32,
    pub is_faithful: bool,
}

impl VolumeCost {
    pub fn of(svt: &Svt, truth: &TrueMips, settings: &SvtSettings, progress: &Progress) -> Result<Self> {
        let occupancy = Occupancy::of(truth, 0);
        let layouts = layouts(&truth.channels, truth, settings, occupancy.voxels(), progress)?;
        let affordable = layouts
            .iter()
            .enumerate()
            .filter(|(_, layout)| layout.is_faithful)
            .filter_map(|(index, layout)| Some((layout.bytes?, index)));
        progress.begin("Counting nodes", 1)?;
        let [svo, svdag] = trees::octree_bytes(&occupancy, svt.texel_bytes());
        Ok(Self {
            bytes: SvtBytes::of(svt, truth),
            mips: (0..svt.layout.mips).map(|mip| MipCost::of(svt, truth, mip)).collect(),
            unused_slots: svt.tiles.iter().filter(|tile| tile.page().is_none()).count() as u64 * svt.tile_bytes(),
            recommended: affordable.min().map(|(_, index)| index),
            layouts,
            svo,
            svdag,
            nanovdb: truth
                .channels
                .iter()
                .filter(|source| source.component == 0)
                .map(|source| nanovdb_bytes(&source.grid.tree))
                .sum(),
        })
    }

    /// This SVT beside the others. It and the dense texture have mips, and the octree's nodes are mips.
    pub fn structures(&self) -> [(&'static str, u64); 5] {
        [
            ("This SVT", self.bytes.resident()),
            ("Dense", self.bytes.dense),
            ("SVO", self.svo),
            ("SVDAG", self.svdag),
            ("NanoVDB", self.nanovdb),
        ]
    }

    /// The recommendation, and whether a dense texture would be smaller.
    pub fn advice(&self) -> Vec<String> {
        let best = self.recommended.map(|index| self.layouts[index]).and_then(|layout| {
            let format = layout.format;
            Some(format!(
                "Tiles of {} in {format} are the smallest that lose nothing that shows: {}.",
                layout.tile,
                text::bytes(layout.bytes?)
            ))
        });
        let ratio = self.bytes.resident() as f64 / self.bytes.dense as f64;
        let dense = (self.bytes.dense > 0 && ratio > 1.0)
            .then(|| format!("This SVT is larger than a dense texture: {ratio:.2} times its size."));
        best.into_iter().chain(dense).collect()
    }
}

impl MipCost {
    fn of(svt: &Svt, truth: &TrueMips, mip: u32) -> Self {
        let pages: Vec<_> = svt.tiles.iter().filter_map(|tile| tile.page()).filter(|page| page.mip == mip).collect();
        let occupancy = Occupancy::of(truth, mip);
        let voxels: u64 = pages.iter().map(|page| occupancy.voxels_in(svt.layout.voxels_of(*page))).sum();
        let inside = pages.len() as u64 * u64::from(svt.layout.tile).pow(3) * svt.texel_bytes();
        let data = voxels * svt.channels().map(|channel| channel.format.bytes() as u64).sum::<u64>();
        Self { data, border: pages.len() as u64 * svt.tile_bytes() - inside, waste: inside - data }
    }
}

fn layouts(
    channels: &ChannelSet,
    truth: &TrueMips,
    settings: &SvtSettings,
    voxels: u64,
    progress: &Progress,
) -> Result<Vec<LayoutCost>> {
    let of_format = |format: TexelFormat| {
        let losses: Vec<QuantisationLoss> = channels
            .iter()
            .enumerate()
            .map(|(index, source)| QuantisationLoss::of(truth, index, &Channel::fitted(source, format), 1))
            .collect();
        let worst = |of: fn(&QuantisationLoss) -> f32| losses.iter().map(of).fold(0.0, f32::max);
        let density_lost = worst(|loss| loss.density_lost.abs());
        let zeroed = worst(|loss| loss.voxels_zeroed as f32);
        let is_faithful = density_lost < TOLERABLE_LOSS && f64::from(zeroed) <= TOLERABLE_ZEROED * voxels as f64;
        LayoutCost { tile: 0, format, bytes: None, quantisation: worst(|loss| loss.worst), density_lost, is_faithful }
    };
    let formats = [TexelFormat::Unorm8, TexelFormat::F16, TexelFormat::F32].map(of_format);
    let mut layouts = Vec::new();
    for tile in SvtSettings::TILES {
        let healthy = SvtSettings { tile, format_b: None, ..settings.without_faults() };
        let placed = match TrueMips::build(channels.clone(), tile, progress) {
            Err(Error::PastLimit { .. }) => None,
            mips => Some(mips.and_then(|mips| Ok((Placement::of(&mips, &healthy, progress)?, mips)))?),
        };
        layouts.extend(formats.map(|layout| {
            let settings = SvtSettings { format: layout.format, ..healthy.clone() };
            let stored = placed.as_ref().map(|(placement, mips)| Stored::planned(placement, mips, &settings));
            LayoutCost { tile, bytes: stored.map(|stored| stored.atlas_bytes() + stored.table.bytes()), ..layout }
        }));
    }
    Ok(layouts)
}
