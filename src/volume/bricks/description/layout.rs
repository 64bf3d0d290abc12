//! How an engine lays its bricks out: all of a description that the textures themselves can confirm.

use glam::{UVec2, UVec3};
use serde::{Deserialize, Serialize};

use super::EntryFields;
use crate::support::Result;
use crate::support::error::invalid;
use crate::volume::limits;
use crate::volume::svt::{SlotBorder, TileFilter};

/// One reading of a page table and its atlas.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BrickLayout {
    pub tile: u32,
    pub border: SlotBorder,
    pub filter: TileFilter,
    pub entry: EntryFields,
    /// `None` if slots are cubes in a 3D atlas.
    pub packing: Option<Packing>,
    /// Whether the rows of the uncompressed textures are upside down, as RenderDoc saves those of OpenGL.
    pub flip_y: bool,
    /// Only with a texture of ranges.
    pub range_lanes: Option<RangeLanes>,
}

/// How bricks lie in a 2D texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Packing {
    /// Each brick's slices lie together, this many to a row.
    SlicesPerRow(u32),
    /// The slices of a whole 3D atlas, each of this size, lie side by side as in a flipbook.
    AtlasSlice(UVec2),
}

/// What the two lanes of a brick's range hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, strum::Display, strum::VariantArray)]
#[serde(rename_all = "snake_case")]
pub(crate) enum RangeLanes {
    /// As NVIDIA's Falcor has them.
    #[strum(to_string = "max, min")]
    MaxMin,
    #[strum(to_string = "min, max")]
    MinMax,
    #[strum(to_string = "scale, bias")]
    ScaleBias,
    #[strum(to_string = "bias, scale")]
    BiasScale,
}

/// A brick's values are `texel * scale + bias`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct BrickRange {
    pub scale: f32,
    pub bias: f32,
}

impl BrickRange {
    pub(crate) const UNIT: Self = Self { scale: 1.0, bias: 0.0 };
}

impl RangeLanes {
    pub(crate) fn range(self, [first, second]: [f32; 2]) -> BrickRange {
        match self {
            Self::MaxMin => BrickRange { scale: first - second, bias: second },
            Self::MinMax => BrickRange { scale: second - first, bias: first },
            Self::ScaleBias => BrickRange { scale: first, bias: second },
            Self::BiasScale => BrickRange { scale: second, bias: first },
        }
    }
}

impl BrickLayout {
    /// Texels along a slot's side.
    pub(crate) fn side(&self) -> u32 {
        self.tile + self.border.overlap()
    }

    pub(crate) fn check(&self) -> Result<()> {
        let SlotBorder { before, after } = self.border;
        limits::TILE_SIDE.check(u64::from(self.tile) + u64::from(before) + u64::from(after))?;
        if self.tile < 2 || before.max(after) > self.tile {
            return Err(invalid!("a tile has at least 2 voxels a side, and a border no wider than that"));
        }
        if self.filter == TileFilter::Manual && self.border.overlap() > 0 {
            return Err(invalid!("\"filter\": \"manual\" goes with a border of 0, since no border would be read"));
        }
        Ok(())
    }

    /// What no texture can confirm, in a sentence.
    pub(crate) fn assumption(&self) -> Option<&'static str> {
        match self.filter {
            TileFilter::Manual => Some(
                "The shader is taken to filter by hand, since tiles have no border. If it uses a linear sampler on the \
                 atlas, that is the seam: set the filter to hardware to see it.",
            ),
            TileFilter::Hardware if self.border.page_shift() != 0.0 => Some(
                "The shader is taken to run each page from one voxel's centre to another's, as a border on one side needs.",
            ),
            TileFilter::Hardware => None,
        }
    }

    /// Such as `tiles of 8 with a border of 1`.
    pub(crate) fn tile_words(&self) -> String {
        format!("tiles of {} with {}", self.tile, self.border)
    }

    /// Each of its parts, named and in words.
    pub(crate) fn facts(&self) -> Vec<(&'static str, String)> {
        let mut facts = vec![
            ("Tiles", format!("{} voxels with {}, in slots of {}", self.tile, self.border, self.side())),
            ("Entries", self.entry.slot_words()),
            ("Empty", self.entry.empty_words()),
        ];
        facts.extend(self.packing.map(|packing| ("Packing", packing.to_string())));
        facts.extend(self.range_lanes.map(|lanes| ("Ranges", lanes.to_string())));
        if self.flip_y {
            facts.push(("Rows", "upside down, as RenderDoc saves OpenGL's".to_owned()));
        }
        facts
    }

    /// All of it on one line.
    pub(crate) fn words(&self) -> String {
        let facts = self.facts().into_iter().skip(1).map(|(name, words)| format!("{}: {words}", name.to_lowercase()));
        std::iter::once(self.tile_words()).chain(facts).collect::<Vec<_>>().join("; ")
    }
}

impl std::fmt::Display for Packing {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::SlicesPerRow(count) => write!(out, "each brick's slices in rows of {count}"),
            Self::AtlasSlice(size) => write!(out, "a 3D atlas's slices of {}x{}, side by side", size.x, size.y),
        }
    }
}

/// Where the slots are in an atlas's texture.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SlotGrid {
    /// How many there are along each axis. None is 0.
    pub slots: UVec3,
    pub side: u32,
    packing: Option<Packing>,
    texture_size: UVec3,
}

/// The texels that a brick takes in a 2D atlas.
fn brick_size(side: u32, columns: u32) -> UVec3 {
    UVec3::new(columns * side, side.div_ceil(columns) * side, 1)
}

impl SlotGrid {
    /// `None` if not one slot fits.
    pub(crate) fn new(texture_size: UVec3, side: u32, packing: Option<Packing>) -> Option<Self> {
        let slots = match packing {
            None => texture_size / side,
            Some(Packing::SlicesPerRow(columns)) if (1..=side).contains(&columns) => {
                texture_size / brick_size(side, columns)
            }
            Some(Packing::AtlasSlice(size)) if size.min_element() > 0 => {
                size.extend((texture_size.truncate() / size).element_product()) / side
            }
            Some(_) => return None,
        };
        (slots.min_element() > 0).then_some(Self { slots, side, packing, texture_size })
    }

    pub(crate) fn is_packed(&self) -> bool {
        self.packing.is_some()
    }

    /// How many texels lie from one slot to the next. A flipbook's are those of its 3D atlas.
    pub(crate) fn pitch(&self) -> UVec3 {
        match self.packing {
            Some(Packing::SlicesPerRow(columns)) => brick_size(self.side, columns),
            None | Some(Packing::AtlasSlice(_)) => UVec3::splat(self.side),
        }
    }

    /// What the slots leave over along each axis.
    pub(crate) fn spare_texels(&self) -> UVec3 {
        match self.packing {
            None | Some(Packing::SlicesPerRow(_)) => self.texture_size % self.pitch(),
            Some(Packing::AtlasSlice(size)) => (size % self.side).extend(0),
        }
    }

    pub(crate) fn contains(&self, slot: UVec3) -> bool {
        slot.cmplt(self.slots).all()
    }

    /// The first texel of one slice of a slot.
    pub(crate) fn slice_corner(&self, slot: UVec3, z: u32) -> UVec3 {
        let side = self.side;
        match self.packing {
            None => slot * side + UVec3::new(0, 0, z),
            Some(Packing::SlicesPerRow(columns)) => {
                let cells = UVec2::new(columns, side.div_ceil(columns));
                ((slot.truncate() * cells + UVec2::new(z % columns, z / columns)) * side).extend(slot.z)
            }
            Some(Packing::AtlasSlice(size)) => {
                let columns = self.texture_size.x / size.x;
                let slice = slot.z * side + z;
                (UVec2::new(slice % columns, slice / columns) * size + slot.truncate() * side).extend(0)
            }
        }
    }
}
