//! A dump's atlas, as a 3D texture that a GPU can filter: unfolded if it is 2D, and with each brick's range applied.

use glam::{IVec3, UVec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::support::Result;
use crate::support::error::invalid;
use crate::support::slab::Slab;
use crate::volume::bricks::description::{BrickRange, SlotGrid};
use crate::volume::bricks::dump::texel_kind;
use crate::volume::formats::texture::{BLOCK_SIDE, TextureFile};
use crate::volume::grid::bounds::Bounds;
use crate::volume::limits;
use crate::volume::svt::{BlockSpread, DumpForm, Slot, TexelFormat, arrange_slots};

/// What each slot of our atlas holds. The dump's slots come first, and keep their numbers.
pub(super) struct SlotPlan {
    pub grid: SlotGrid,
    has_ranges: bool,
    /// By the number of a slot of the dump's, for those that are in use.
    ranges: FxHashMap<usize, BrickRange>,
    /// Tiles that only ranges make: those of one value, and those that pages share under different ranges.
    added: Vec<PlannedTile>,
    /// By the slot's number and the range's bits, a place in `added`.
    added_places: FxHashMap<(usize, [u32; 2]), usize>,
}

#[derive(Clone, Copy)]
struct PlannedTile {
    stored_slot: UVec3,
    range: BrickRange,
}

impl SlotPlan {
    pub(super) fn new(grid: SlotGrid, has_ranges: bool) -> Self {
        Self { grid, has_ranges, ranges: FxHashMap::default(), added: Vec::new(), added_places: FxHashMap::default() }
    }

    fn stored_slots(&self) -> Bounds {
        Bounds::sized(IVec3::ZERO, self.grid.slots)
    }

    /// The number of the slot that holds a slot of the dump's under this range.
    pub(super) fn tile_at(&mut self, stored_slot: UVec3, range: BrickRange) -> usize {
        let number = self.stored_slots().index_of(stored_slot.as_ivec3());
        if !self.has_ranges {
            return number;
        }
        let first = *self.ranges.entry(number).or_insert(range);
        if first == range { number } else { self.add(number, PlannedTile { stored_slot, range }) }
    }

    pub(super) fn constant_tile(&mut self, value: f32) -> usize {
        self.add(0, PlannedTile { stored_slot: UVec3::ZERO, range: BrickRange { scale: 0.0, bias: value } })
    }

    fn add(&mut self, number: usize, tile: PlannedTile) -> usize {
        let key = (number, [tile.range.scale, tile.range.bias].map(f32::to_bits));
        let place = *self.added_places.entry(key).or_insert_with(|| {
            self.added.push(tile);
            self.added.len() - 1
        });
        self.stored_slots().cell_count() as usize + place
    }

    /// For an entry that points outside the dump's atlas, one that points outside ours.
    pub(super) fn outside(&self, stored_slot: UVec3) -> Slot {
        let farthest = UVec3::splat(Slot::PER_AXIS - 1);
        Slot(if self.keeps_texels() { stored_slot.min(farthest) } else { farthest })
    }

    fn fits_3d(&self, slots: UVec3) -> bool {
        let longest = slots.max_element();
        longest < Slot::PER_AXIS && u64::from(longest) * u64::from(self.grid.side) <= limits::TEXTURE_SIDE_3D.most
    }

    /// Whether every texel stays where it is.
    fn keeps_texels(&self) -> bool {
        let has_room = self.grid.slots.max_element() <= Slot::PER_AXIS;
        !self.has_ranges && !self.grid.is_packed() && has_room
    }

    /// Our atlas's size in slots. It is the dump's wherever a 3D texture can have that shape.
    pub(super) fn slots(&self) -> Result<UVec3> {
        if self.keeps_texels() {
            return Ok(self.grid.slots);
        }
        let stored = self.grid.slots;
        let count = self.stored_slots().cell_count() + self.added.len() as u64;
        limits::TILE_ATLAS_BYTES.check(count * u64::from(self.grid.side).pow(3))?;
        let stacked = stored.with_z(count.div_ceil(u64::from(stored.x) * u64::from(stored.y)) as u32);
        let slots = if self.fits_3d(stacked) { stacked } else { arrange_slots(count as usize) };
        if !self.fits_3d(slots) {
            return Err(invalid!("its {count} slots of {} texels don't fit one 3D texture", self.grid.side));
        }
        Ok(slots)
    }

    pub(super) fn atlas_size(&self, stored_size: UVec3) -> Result<UVec3> {
        Ok(if self.keeps_texels() { stored_size } else { self.slots()? * self.grid.side })
    }

    /// `None` for a slot past the last.
    fn tile(&self, number: usize) -> Option<PlannedTile> {
        let stored = self.stored_slots();
        if let Some(place) = number.checked_sub(stored.cell_count() as usize) {
            return self.added.get(place).copied();
        }
        let range = self.ranges.get(&number).copied().unwrap_or(BrickRange::UNIT);
        Some(PlannedTile { stored_slot: stored.cell_at(number).as_uvec3(), range })
    }

    /// Notes where each tile came from, and how exact its format is.
    pub(super) fn record(&self, atlases: &[TextureFile], form: &mut DumpForm) -> Result<()> {
        let numbers = 0..self.slots()?.element_product() as usize;
        if !self.keeps_texels() {
            form.stored_slots = numbers.clone().map_while(|number| Some(self.tile(number)?.stored_slot)).collect();
        }
        let ranges = self.ranges.values().chain(self.added.iter().map(|tile| &tile.range));
        let widest = ranges.map(|range| range.scale.abs()).filter(|scale| scale.is_finite()).fold(0.0, f32::max);
        let step = atlases.iter().map(|atlas| atlas.texel.step()).fold(0.0, f32::max);
        // Ranges are most often halves, and an engine may scale by them before they are rounded.
        form.rounding = widest * (step + 1.0 / 1024.0);

        if let Some(atlas) = atlases.iter().find(|atlas| atlas.is_compressed) {
            let spread = block_spread(atlas);
            let codes = if self.keeps_texels() {
                spread
            } else {
                self.unfolded(&spread, atlas.size, [1, 1], |row, _, out| out.copy_from_slice(row))?.to_vec()
            };
            let code_value = |number| self.tile(number).map_or(0.0, |tile| tile.range.scale.abs() * atlas.texel.step());
            form.blocks = Some(BlockSpread { codes, code_values: numbers.map(code_value).collect() });
        }
        Ok(())
    }

    /// An atlas's format and levels. What a GPU may not filter, or ranges have changed, becomes f32.
    pub(super) fn texels(&self, texture: TextureFile) -> Result<(TexelFormat, Vec<Slab<u8>>)> {
        let texel = texture.texel;
        let own_format = TexelFormat::ALL.into_iter().rfind(|format| texel_kind(*format, texel.lanes) == texel);
        let kept_format = own_format.filter(|_| !self.has_ranges);
        let convert = |row: &[u8], range: BrickRange, out: &mut [u8]| {
            if kept_format.is_some() {
                return out.copy_from_slice(row);
            }
            let values: &mut [f32] = bytemuck::cast_slice_mut(out);
            texel.convert(row, values);
            for value in values {
                // A flat brick reads no texel, so not even a NaN there shows.
                *value = if range.scale == 0.0 { range.bias } else { *value * range.scale + range.bias };
            }
        };
        let format = kept_format.unwrap_or(TexelFormat::F32);
        let bytes = [texel.bytes(), format.bytes() * texel.lanes];
        if !self.keeps_texels() {
            if texture.levels.len() > 1 {
                return Err(invalid!("\"atlas_mips\" goes with a 3D atlas that has no ranges"));
            }
            return Ok((format, vec![self.unfolded(&texture.levels[0], texture.size, bytes, convert)?]));
        }
        if kept_format.is_some() {
            return Ok((format, texture.levels));
        }
        let converted = |level: &Slab<u8>| {
            let mut out = atlas_memory((level.len() / bytes[0] * bytes[1]) as u64)?;
            convert(level, BrickRange::UNIT, &mut out);
            Ok(out)
        };
        Ok((format, texture.levels.iter().map(converted).collect::<Result<_>>()?))
    }

    /// Copies every tile to its slot, a row at a time. `texel_bytes` are those of `stored`, and of the result.
    fn unfolded(
        &self,
        stored: &[u8],
        stored_size: UVec3,
        texel_bytes: [usize; 2],
        copy_row: impl Fn(&[u8], BrickRange, &mut [u8]) + Sync,
    ) -> Result<Slab<u8>> {
        let [from_bytes, to_bytes] = texel_bytes;
        let side = self.grid.side;
        let slots = Bounds::sized(IVec3::ZERO, self.slots()?);
        let from = Bounds::sized(IVec3::ZERO, stored_size);
        let slice = Bounds::sized(IVec3::ZERO, (slots.size() * side).with_z(1));
        let slice_bytes = slice.cell_count() as usize * to_bytes;
        let mut texels = atlas_memory(slice_bytes as u64 * u64::from(slots.size().z * side))?;
        texels.par_chunks_mut(slice_bytes).enumerate().for_each(|(z, out)| {
            let z = z as u32;
            for slot in slice.coarser(side).cells() {
                let Some(tile) = self.tile(slots.index_of(slot.with_z((z / side) as i32))) else { continue };
                let corner = self.grid.slice_corner(tile.stored_slot, z % side).as_ivec3();
                for row in (0..side as i32).map(|y| IVec3::Y * y) {
                    let source = &stored[from.index_of(corner + row) * from_bytes..][..side as usize * from_bytes];
                    let start = slice.index_of(slot * side as i32 + row) * to_bytes;
                    copy_row(source, tile.range, &mut out[start..][..side as usize * to_bytes]);
                }
            }
        });
        Ok(texels)
    }
}

fn atlas_memory(bytes: u64) -> Result<Slab<u8>> {
    limits::TILE_ATLAS_BYTES.check(bytes)?;
    Slab::zeroed(bytes as usize)
}

/// For each texel of a BC4 atlas, how many codes lie between the least and the greatest of its block.
fn block_spread(atlas: &TextureFile) -> Vec<u8> {
    let size = atlas.size.as_usizevec3();
    let block = BLOCK_SIDE as usize;
    let is_signed = atlas.texel != texel_kind(TexelFormat::Unorm8, 1);
    let code = |byte: &u8| if is_signed { byte ^ 0x80 } else { *byte };
    let mut spread = atlas.levels[0].to_vec();
    spread.par_chunks_mut(size.x * size.y).flat_map(|slice| slice.par_chunks_mut(size.x * block)).for_each(|band| {
        for left in (0..size.x).step_by(block) {
            let columns = left..size.x.min(left + block);
            let codes = band.chunks(size.x).flat_map(|row| &row[columns.clone()]).map(code);
            let (least, greatest) = codes.fold((u8::MAX, 0), |(least, most), code| (least.min(code), most.max(code)));
            band.chunks_mut(size.x).for_each(|row| row[columns.clone()].fill(greatest - least));
        }
    });
    spread
}
