//! The value of empty space, which a shader that branches on empty pages keeps to itself.

use glam::IVec3;
use rustc_hash::FxHashMap;

use crate::volume::bricks::description::ChannelSpec;
use crate::volume::grid::bounds;
use crate::volume::svt::{PageEntry, Svt, SvtPage};

/// As described; or else what tiles hold beside empty pages, if `looks_at_faces`; or else what the background tile
/// holds; or else the bias.
pub(super) fn set_backgrounds(svt: &mut Svt, specs: &[ChannelSpec], looks_at_faces: bool) {
    for (channel, spec) in specs.iter().enumerate() {
        let described = spec.background.map(|value| value as f32);
        let on_faces = || looks_at_faces.then(|| beside_empty_pages(svt, channel)).flatten();
        let in_slot_0 = || svt.has_background_tile().then(|| svt.texel(channel, 0, svt.inside_of_slot().min));
        let found = described.or_else(on_faces).or_else(in_slot_0).filter(|value| value.is_finite());
        svt.channel_mut(channel).background = found.unwrap_or(svt.channel(channel).bias);
    }
}

/// The value that most of the tiles' faces towards empty pages have, if there is one.
fn beside_empty_pages(svt: &Svt, channel: usize) -> Option<f32> {
    const MOST_FACES: usize = 2000;
    /// One hole in a volume that is otherwise full says nothing.
    const FEWEST_FACES: usize = 7;
    let tiled = svt.table.occupied(0).filter(|(_, entry)| svt.tile_in(entry.slot()).is_some());
    let faces = tiled.flat_map(|(page, entry)| bounds::faces().map(move |side| (page.index + side, entry, side)));
    let is_empty = |index: IVec3| {
        svt.layout.pages_at(0).contains(index) && svt.table.entry(SvtPage { mip: 0, index }) == PageEntry::EMPTY
    };
    let mut counts: FxHashMap<u32, usize> = FxHashMap::default();
    let mut face_count = 0;
    for (_, entry, side) in faces.filter(|(neighbour, ..)| is_empty(*neighbour)).take(MOST_FACES) {
        // The inside is asked, and not the border, which is what bugs spoil.
        for texel in svt.inside_of(entry.slot()).layer_towards(side).cells() {
            *counts.entry(svt.texel(channel, 0, texel).to_bits()).or_default() += 1;
        }
        face_count += 1;
    }
    let total: usize = counts.values().sum();
    let (bits, count) = counts.into_iter().max_by_key(|(bits, count)| (*count, *bits))?;
    let is_clear = if face_count < FEWEST_FACES { count == total } else { 2 * count > total };
    is_clear.then(|| f32::from_bits(bits))
}
