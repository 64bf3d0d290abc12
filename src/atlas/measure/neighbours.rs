//! The neighbour test: each frame a pure colour that no frame within its reach has, so that any
//! other colour inside a frame is bleeding.
//!
//! Colours are assigned by DSATUR (Brélaz, 1979), which keeps to red, green and blue where it can.

use std::collections::{BTreeSet, BinaryHeap};

use glam::UVec2;
use image::{Rgba, RgbaImage};

use crate::atlas::model::layout::PageLayout;
use crate::atlas::sampling::footprint::Footprint;
use crate::atlas::{Island, Sheet, TexelRect, islands};
use crate::texture::rect::RectIndex;
use crate::texture::texels::Texels;

const PURE_COLOURS: [[u8; 3]; 7] =
    [[255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 0], [255, 0, 255], [0, 255, 255], [255, 255, 255]];

/// A page with each frame filled with a colour that no frame within its reach up to `max_lod` has, and transparent
/// black between them. In its mips, any other colour inside a frame is bleeding.
pub fn test_image(sheet: &Sheet, page: usize, max_lod: u32) -> RgbaImage {
    let size = sheet.pages[page].size();
    if let Some(layout) = sheet.model.as_ref().map(|model| &model.layouts[page]).filter(|layout| !layout.tiles()) {
        return of_islands(layout, max_lod);
    }
    let mut rects = sheet.rects_on(page);
    // Large ones first, so that a rect inside another stays visible.
    rects.sort_by_key(|rect| (std::cmp::Reverse(rect.area()), rect.to_array()));
    let mut image = RgbaImage::new(size.x, size.y);
    let colours = assign_colours(&within_reach(&rects, size, max_lod));
    for (rect, colour) in rects.iter().zip(colours) {
        for texel in rect.texels() {
            image.put_pixel(texel.x, texel.y, palette(colour));
        }
    }
    image
}

fn of_islands(layout: &PageLayout, max_lod: u32) -> RgbaImage {
    let mut islands: Vec<&Island> = layout.stacks.iter().map(|stack| &*stack.island).collect();
    islands.sort_by_cached_key(|island| std::cmp::Reverse(island.own.area()));
    let mut image = RgbaImage::new(layout.grid.size.x, layout.grid.size.y);
    for (island, colour) in islands.iter().zip(assign_colours(&islands::neighbours::within_reach(&islands, max_lod))) {
        for run in island.texels().all() {
            image.row_mut(run.y)[run.columns()].fill(palette(colour).0);
        }
    }
    image
}

fn palette(index: usize) -> Rgba<u8> {
    // Past the pure colours, an odd multiplier gives every index a colour of its own.
    let [_, red, green, blue] = (index as u32).wrapping_mul(0x9e_3779).to_be_bytes();
    let [red, green, blue] = PURE_COLOURS.get(index).copied().unwrap_or([red, green, blue]);
    Rgba([red, green, blue, 255])
}

/// For each rect, those that its samples reach or whose samples reach it.
fn within_reach(rects: &[TexelRect], page: UVec2, max_lod: u32) -> Vec<Vec<u32>> {
    let filed = RectIndex::new(rects);
    let mut neighbours = vec![Vec::new(); rects.len()];
    for (index, rect) in rects.iter().enumerate() {
        for other in filed.overlapping(Footprint::reach(*rect, page, max_lod)).filter(|other| *other != index) {
            neighbours[index].push(other as u32);
            neighbours[other].push(index as u32);
        }
    }
    for list in &mut neighbours {
        list.sort_unstable();
        list.dedup();
    }
    neighbours
}

/// Colours next the rect whose neighbours already have the most different colours.
fn assign_colours(neighbours: &[Vec<u32>]) -> Vec<usize> {
    let mut colours = vec![None; neighbours.len()];
    let mut taken = vec![BTreeSet::new(); neighbours.len()];
    // By the colours among its neighbours, and then by how many neighbours it has.
    let mut queue: BinaryHeap<(usize, usize, usize)> =
        neighbours.iter().enumerate().map(|(rect, list)| (0, list.len(), rect)).collect();
    while let Some((_, _, rect)) = queue.pop() {
        if colours[rect].is_some() {
            continue;
        }
        // The lowest that no neighbour has.
        let colour = taken[rect].iter().enumerate().take_while(|(wanted, taken)| wanted == *taken).count();
        colours[rect] = Some(colour);
        for other in neighbours[rect].iter().map(|other| *other as usize) {
            if colours[other].is_none() && taken[other].insert(colour) {
                queue.push((taken[other].len(), neighbours[other].len(), other));
            }
        }
    }
    // Frames out of each other's reach would all be red. Taking turns makes a leak past the max LOD show too.
    for (rect, list) in neighbours.iter().enumerate() {
        if list.iter().all(|other| colours[*other as usize] != Some(rect % 3)) {
            colours[rect] = Some(rect % 3);
        }
    }
    colours.into_iter().flatten().collect()
}
