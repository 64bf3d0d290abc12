//! A brick builder as another engine might have it, with bugs to order. It shares nothing with Seamscope's own.

use std::path::{Path, PathBuf};

use glam::IVec3;

use super::field::{Dice, Field, cell_at, cells, index_of};
use super::textures::{Entries, Format, dds};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Packing {
    Cubes,
    /// In a 2D texture, with each brick's slices this many to a row, or all in one.
    Rows(i32),
    /// The slices of the 3D atlas side by side.
    Flipbook,
}

/// Its name is that of the finding which it should give.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Bug {
    TransposedTiles,
    PerTileScale,
    SharedSlot,
    MissingTile,
    NonFinite,
    ZeroBorder,
    ClampedBorder,
    WrappedBorder,
    SwappedBorder,
    ShiftedBorder,
    StaleBorder,
    Unexplained,
}

/// Which texels of a border a bug spoils.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reach {
    Everywhere,
    Face(IVec3),
    EdgesAndCorners,
}

#[derive(Clone, Copy, Debug)]
pub struct Engine {
    pub tile: i32,
    /// Before and after.
    pub border: [i32; 2],
    pub format: Format,
    pub entries: Entries,
    pub packing: Packing,
    /// Whether slots are handed out at random from a pool with room to spare, whose free slots hold junk.
    pub is_pooled: bool,
    pub is_flipped: bool,
    pub bug: Option<Bug>,
    pub reach: Reach,
    /// The pages that have the bug, in place of all or of the fullest.
    pub victims: Option<fn(IVec3) -> bool>,
    /// Whether a missing tile keeps its slot, with nothing in it.
    pub is_left_blank: bool,
    /// How many texels a flipbook's slices have beyond their slots.
    pub spare_texels: i32,
}

/// What was written.
pub struct Dumped {
    pub files: Vec<PathBuf>,
    /// The page that a bug of one page was planted in.
    pub victim: IVec3,
}

impl Engine {
    pub const USUAL: Self = Self {
        tile: 8,
        border: [1, 1],
        format: Format::Half,
        entries: Entries::Index32,
        packing: Packing::Cubes,
        is_pooled: false,
        is_flipped: false,
        bug: None,
        reach: Reach::Everywhere,
        victims: None,
        is_left_blank: false,
        spare_texels: 0,
    };

    pub fn side(&self) -> i32 {
        self.tile + self.border[0] + self.border[1]
    }

    /// The field's size is a whole number of tiles.
    pub fn dump(&self, field: &Field, folder: &Path, dice: &mut Dice) -> Dumped {
        let pages = field.size / self.tile;
        let sound = Self { bug: None, ..*self };
        let total = |page: IVec3| sound.brick(field, page, &mut Dice::new(0)).iter().sum::<f32>();
        let mut tiled: Vec<(IVec3, f32)> =
            cells(pages).map(|page| (page, total(page))).filter(|(_, total)| *total > 0.0).collect();
        let in_table_order: Vec<IVec3> = tiled.iter().map(|(page, _)| *page).collect();
        let is_inner = |page: IVec3| page.cmpgt(IVec3::ZERO).all() && page.cmplt(pages - 1).all();
        tiled.sort_by(|a, b| is_inner(b.0).cmp(&is_inner(a.0)).then(b.1.total_cmp(&a.1)));
        let victim = tiled[0].0;

        let slots = self.slots(tiled.len() as i32);
        let mut free: Vec<i32> = (i32::from(self.entries == Entries::Xyz8)..slots.element_product()).rev().collect();
        let size = self.atlas_size(slots);
        let has_junk = self.is_pooled && self.entries != Entries::Xyz8;
        let mut atlas: Vec<f32> = cells(size).map(|_| if has_junk { dice.unit() } else { 0.0 }).collect();
        let mut table = vec![None; pages.element_product() as usize];
        let mut ranges = vec![[0.0; 2]; table.len()];
        for page in in_table_order {
            let number = free.remove(if self.is_pooled { dice.below(free.len()) } else { free.len() - 1 });
            let mut brick = if self.victims.is_none_or(|is_victim| is_victim(page)) { self } else { &sound }
                .brick(field, page, dice);
            let is_missing =
                self.bug == Some(Bug::MissingTile) && self.victims.map_or(page == victim, |is_victim| is_victim(page));
            if is_missing && self.is_left_blank {
                brick.fill(0.0);
            }
            if self.bug == Some(Bug::NonFinite) && page == victim {
                brick[index_of(IVec3::splat(self.side() / 2), IVec3::splat(self.side()))] = f32::NAN;
            }
            if self.entries == Entries::Ranged || self.bug == Some(Bug::PerTileScale) {
                ranges[index_of(page, pages)] = normalise(&mut brick);
            }
            for (in_slot, value) in cells(IVec3::splat(self.side())).zip(brick) {
                atlas[index_of(self.texel(cell_at(number, slots), in_slot, slots), size)] = value;
            }
            let unit =
                if self.entries == Entries::Texels16 { self.texel(IVec3::ONE, IVec3::ZERO, slots) } else { IVec3::ONE };
            table[index_of(page, pages)] =
                (!is_missing || self.is_left_blank).then_some((number, cell_at(number, slots) * unit));
        }
        if self.bug == Some(Bug::SharedSlot) {
            table[index_of(victim, pages)] = table[index_of(tiled[tiled.len() / 2].0, pages)];
        }
        ranges.iter_mut().zip(&table).filter(|(_, slot)| slot.is_none()).for_each(|(range, _)| *range = [0.0; 2]);

        let (dxgi, bytes) = self.entries.format();
        let words: Vec<u64> = table.iter().map(|slot| self.entries.word(*slot, dice.below(2) as u64 * 0x101)).collect();
        let words: Vec<u8> =
            self.saved(&words, pages).iter().flat_map(|word| word.to_le_bytes()[..bytes].to_vec()).collect();
        let atlas = if self.format == Format::Bc4 { atlas } else { self.saved(&atlas, size) };
        let mut files = vec![("table.dds", dds(dxgi, pages, &words)), ("atlas.dds", self.format.file(size, &atlas))];
        if self.entries == Entries::Ranged {
            let halves = self.saved(&ranges, pages).into_iter().flatten().map(half::f16::from_f32);
            files.push(("ranges.dds", dds(34, pages, &halves.flat_map(half::f16::to_le_bytes).collect::<Vec<_>>())));
        }
        let write = |(name, bytes): (&str, Vec<u8>)| {
            std::fs::write(folder.join(name), bytes).unwrap();
            folder.join(name)
        };
        Dumped { files: files.into_iter().map(write).collect(), victim }
    }

    /// A slot's texels, x fastest.
    fn brick(&self, field: &Field, page: IVec3, dice: &mut Dice) -> Vec<f32> {
        let tile = self.tile;
        let at = |voxel: IVec3| field.at(page * tile + voxel);
        let mut texel = |voxel: IVec3| {
            let beyond = voxel.div_euclid(IVec3::splat(tile));
            let spoiled = match self.reach {
                Reach::Everywhere => beyond,
                Reach::Face(face) if face.dot(beyond) > 0 => face,
                Reach::EdgesAndCorners if beyond.abs().element_sum() > 1 => beyond,
                _ => IVec3::ZERO,
            };
            match self.bug {
                Some(Bug::TransposedTiles) => at(IVec3::new(voxel.z, voxel.y, voxel.x)),
                _ if spoiled == IVec3::ZERO => at(voxel),
                Some(Bug::ZeroBorder) => 0.0,
                Some(Bug::ClampedBorder) => at(IVec3::select(
                    spoiled.cmpne(IVec3::ZERO),
                    voxel.clamp(IVec3::ZERO, IVec3::splat(tile - 1)),
                    voxel,
                )),
                Some(Bug::WrappedBorder) => at(voxel - spoiled * tile),
                Some(Bug::SwappedBorder) => at(voxel - spoiled * (tile + self.border[0].max(1))),
                Some(Bug::ShiftedBorder) => at(voxel + spoiled),
                Some(Bug::StaleBorder) => 0.85 * at(voxel + IVec3::new(1, -1, 1)),
                Some(Bug::Unexplained) => dice.unit(),
                _ => at(voxel),
            }
        };
        cells(IVec3::splat(self.side())).map(|in_slot| texel(in_slot - self.border[0])).collect()
    }

    fn slots(&self, tiles: i32) -> IVec3 {
        let count = if self.is_pooled { tiles * 3 / 2 } else { tiles + 1 };
        let across = |root: f32| (count as f32).powf(root.recip()).ceil() as i32;
        match self.packing {
            Packing::Rows(_) => IVec3::new(across(2.0), across(2.0), 1),
            _ => IVec3::new(across(3.0) + 1, across(3.0), count / (across(3.0) + 1) / across(3.0) + 1),
        }
    }

    fn atlas_size(&self, slots: IVec3) -> IVec3 {
        let side = self.side();
        let size = match self.packing {
            Packing::Cubes => slots * side,
            Packing::Rows(most) => slots * IVec3::new(most.min(side) * side, (side + most - 1) / most * side, 1),
            Packing::Flipbook => (slots * side + self.spare_texels).with_z(1) * IVec3::new(side, slots.z, 1),
        };
        if self.format == Format::Bc4 { ((size + 3) / 4 * 4).with_z(size.z) } else { size }
    }

    fn texel(&self, slot: IVec3, in_slot: IVec3, slots: IVec3) -> IVec3 {
        let side = self.side();
        let in_slice = in_slot.with_z(0);
        match self.packing {
            Packing::Cubes => slot * side + in_slot,
            Packing::Rows(most) => {
                let cells = IVec3::new(most.min(side), (side + most - 1) / most, 1);
                (slot * cells + cell_at(in_slot.z, cells)) * side + in_slice
            }
            Packing::Flipbook => {
                let slice = IVec3::new(in_slot.z, slot.z, 0) * (slots * side + self.spare_texels);
                slice + slot.with_z(0) * side + in_slice
            }
        }
    }

    /// In the order of the file.
    fn saved<T: Copy>(&self, texels: &[T], size: IVec3) -> Vec<T> {
        let row = |y: i32| if self.is_flipped { size.y - 1 - y } else { y };
        cells(size).map(|cell| texels[index_of(cell.with_y(row(cell.y)), size)]).collect()
    }
}

/// Spreads the values over 0 to 1, and returns the greatest and the least as halves can hold them.
fn normalise(brick: &mut [f32]) -> [f32; 2] {
    let as_half = |value: f32| half::f16::from_f32(value).to_f32();
    let greatest = as_half(brick.iter().copied().fold(0.0, f32::max) * 1.001 + 1e-4);
    let least = as_half(brick.iter().copied().fold(1.0, f32::min) * 0.999);
    brick.iter_mut().for_each(|value| *value = (*value - least) / (greatest - least));
    [greatest, least]
}
