//! The blocks of a frame's levels that something foreign reaches.

use glam::UVec2;

use crate::atlas::TexelRect;
use crate::atlas::sampling::window::WindowLevel;
use crate::texture::texels::Texel;

pub(super) struct TaintedBlocks {
    block: UVec2,
    /// From level 0. Empty if nothing is foreign.
    levels: Vec<LevelBlocks>,
    /// Each block in turn, without what is foreign.
    pub texels: Vec<Texel>,
}

struct LevelBlocks {
    /// Those that the frame reads.
    read: TexelRect,
    /// For each, where its texels start, if it is tainted.
    starts: Vec<Option<u32>>,
}

impl TaintedBlocks {
    /// With blocks of this size.
    pub(super) fn new(block: UVec2) -> Self {
        Self { block, levels: Vec::new(), texels: Vec::new() }
    }

    /// Notes each of these blocks of the next level that erasing has changed from `page`.
    pub(super) fn add_level(&mut self, read: TexelRect, page: &WindowLevel<Texel>, erased: &WindowLevel<Texel>) {
        let mut starts = vec![None; read.area()];
        let area = read.scaled(self.block).into();
        let width = self.block.x as usize;
        let rows = page.rows_in(area).zip(erased.rows_in(area));
        for ((start, before), (_, after)) in rows.filter(|((_, before), (_, after))| before != after) {
            let first = start.as_uvec2() / self.block;
            for (column, (before, after)) in (first.x..).zip(before.chunks(width).zip(after.chunks(width))) {
                let block = first.with_x(column);
                let start = &mut starts[read.index_of(block)];
                if start.is_none() && before != after {
                    *start = Some(self.texels.len() as u32);
                    let in_block = TexelRect::sized(block * self.block, self.block).texels();
                    self.texels.extend(in_block.map(|texel| erased.at(texel.as_ivec2())));
                }
            }
        }
        self.levels.push(LevelBlocks { read, starts });
    }

    /// A texel that the frame reads, as it is without what is foreign, if its block is tainted.
    #[inline(always)]
    pub(super) fn at(&self, lod: u32, texel: UVec2) -> Option<Texel> {
        let LevelBlocks { read, starts } = self.levels.get(lod as usize)?;
        let block = Some(texel / self.block).filter(|block| read.contains(*block))?;
        let within = texel % self.block;
        Some(self.texels[(starts[read.index_of(block)]? + within.y * self.block.x + within.x) as usize])
    }
}
