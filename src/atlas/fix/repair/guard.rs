//! Keeping a repair from making any frame look worse.
//!
//! Where gutters are narrow, one frame's extension is the next one's bleed. So the repair is measured against its
//! source, and round each frame that got worse, texels are put back until it hasn't.

use std::collections::BTreeMap;
use std::sync::Arc;

use image::RgbaImage;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::atlas::measure::{self, FrameMeasurement, MapMeasurement, Measurement, Quantity, Surroundings, explain};
use crate::atlas::sampling::extend::{Edge, ExtendedArt};
use crate::atlas::sampling::levels::LevelCache;
use crate::atlas::{Compression, Conditions, Map, MapImage, ResolvedSettings, Sampling, Sheet, TexelRect};
use crate::support::{Progress, Result};
use crate::texture::texels::Texels;

/// A page's repaired maps.
pub(crate) type RepairedMaps = BTreeMap<Map, RgbaImage>;

/// Putting texels back for one frame can make its neighbour worse, and so on across the page. If that hasn't
/// stopped after this many rounds, the page stays as it was.
const MOST_ROUNDS: usize = 24;

/// How much is put back round a frame. Each is the LOD whose reach that is done in, if it is done.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Retreat {
    /// Each texel that would add to its bleed or its fade.
    visible_texels: Option<u32>,
    /// Each hidden colour that isn't its own.
    hidden_colours: Option<u32>,
    /// All that it reads, where the others weren't enough.
    everything: Option<u32>,
}

/// `source` has one page. Returns the frames for which anything was put back.
pub(crate) fn hold_back(
    source: &Sheet,
    images: &mut RepairedMaps,
    settings: &ResolvedSettings,
    progress: &Progress,
) -> Result<Vec<usize>> {
    let page = &source.pages[0];
    if images.iter().all(|(map, image)| *image == *page.maps[map].image) {
        return Ok(Vec::new());
    }
    let sampling = Sampling { alpha_test: None, ..settings.conditions.sampling.for_page(page) };
    let conditions = Conditions { compress: Compression::None, sampling, ..settings.conditions };
    let guard = Guard {
        source,
        conditions,
        max_lod: settings.max_lod,
        is_tile_sheet: is_tile_sheet(source),
        threshold: settings.threshold,
        progress,
    };
    let before = guard.measure(&RepairedMaps::new())?;
    let mut retreats = vec![Retreat::default(); source.frames.len()];
    for _ in 0..MOST_ROUNDS {
        let after = guard.measure(images)?;
        let next = |frame: usize| {
            guard.next_retreat(frame, retreats[frame], &before.frames[frame], &after.frames[frame], images)
        };
        let next: Vec<Retreat> = (0..retreats.len()).into_par_iter().map(next).collect();
        if next == retreats {
            return Ok((0..retreats.len()).filter(|frame| retreats[*frame] != Retreat::default()).collect());
        }
        retreats = next;
        guard.put_back(images, &retreats);
    }
    images.clear();
    Ok((0..source.frames.len()).collect())
}

struct Guard<'a> {
    source: &'a Sheet,
    conditions: Conditions,
    max_lod: u32,
    is_tile_sheet: bool,
    threshold: f32,
    progress: &'a Progress,
}

impl Guard<'_> {
    /// The source with these images, under the mips that an engine would make of it.
    fn measure(&self, images: &RepairedMaps) -> Result<Measurement> {
        let mut sheet = self.source.clone();
        for (map, texture) in &mut sheet.pages[0].maps {
            let image = images.get(map).map_or(Arc::clone(&texture.image), |image| Arc::new(image.clone()));
            *texture = MapImage::new("", image);
        }
        let levels = LevelCache::new(&self.conditions);
        measure::measure(&sheet, &self.conditions, self.max_lod, &levels, self.progress)
    }

    fn is_tile(&self, frame: usize) -> bool {
        let rect = self.source.frames[frame].rect;
        !rect.is_empty() && Edge::detect(&self.source.pages[0].colour().image, rect) == Edge::Tile
    }

    /// Whether a frame's samples are made of more foreign colour than they were. If not, its bleed has grown only
    /// because the dirt that is gone used to cancel what is left.
    fn takes_more(&self, frame: usize, lod: u32, map: Map, images: &RepairedMaps) -> bool {
        let page = &self.source.pages[0];
        let share_in = |image: &RgbaImage| {
            let around =
                Surroundings::new(image, Quantity::bleed_in(map, page.premultiplied), self.source.frames[frame].rect);
            measure::foreign_share(&around, &self.conditions, map, lod)
        };
        images.get(&map).is_some_and(|repaired| share_in(repaired) > share_in(&page.maps[&map].image))
    }

    fn next_retreat(
        &self,
        frame: usize,
        last: Retreat,
        before: &FrameMeasurement,
        after: &FrameMeasurement,
        images: &RepairedMaps,
    ) -> Retreat {
        /// Any change to a page may round one of its 8-bit mips the other way.
        const ROUNDING: f32 = 1.01 / 255.0;
        let has_grown = |before: f32, after: f32, slack: f32| after > (before + slack).max(self.threshold);
        let shows_more = |lod: &u32| {
            let at = *lod as usize;
            let bleeds_more = |(map, before): (&Map, &MapMeasurement)| {
                let was_clean = before.filtered_bleed[at] <= self.threshold;
                has_grown(before.filtered_bleed[at], after.map(*map).filtered_bleed[at], ROUNDING)
                    && (was_clean || self.takes_more(frame, *lod, *map, images))
            };
            before.maps.iter().any(bleeds_more) || has_grown(before.fade[at], after.fade[at], ROUNDING)
        };
        let has_more_fringe = |lod: &u32| {
            let at = *lod as usize;
            // A sprite is better off with a little of a neighbour's colour than with the halo that it had. Where
            // tiles meet, any new colour is a seam.
            let is_sprite = || !self.is_tile_sheet && !self.is_tile(frame);
            let is_fair_trade = || before.lacks_dilation(*lod, self.threshold) && is_sprite();
            let is_tinted = has_grown(before.map(Map::Colour).worst[at].bleed(), after.tint[at], ROUNDING);
            // Any two dilations differ a little, so a halo has to grow by as much as can be seen.
            has_grown(before.halo[at], after.halo[at], self.threshold) || (is_tinted && !is_fair_trade())
        };

        let mut next = last;
        let coarsest_visible = (0..=self.max_lod).rfind(shows_more);
        let coarsest_fringe = (0..=self.max_lod).rfind(has_more_fringe);
        for (worse_at, step) in
            [(coarsest_visible, &mut next.visible_texels), (coarsest_fringe, &mut next.hidden_colours)]
        {
            if worse_at > *step {
                *step = worse_at;
            } else {
                next.everything = next.everything.max(worse_at);
            }
        }
        next
    }

    fn put_back(&self, images: &mut RepairedMaps, retreats: &[Retreat]) {
        let mut seen = FxHashSet::default();
        // One frame for each rect.
        let mut frames: Vec<(usize, &Retreat)> = Vec::new();
        for (frame, retreat) in retreats.iter().enumerate() {
            if seen.insert(self.source.frames[frame].rect) {
                frames.push((frame, retreat));
            }
        }
        for (&map, image) in images {
            let old = &*self.source.pages[0].maps[&map].image;
            for &(frame, retreat) in &frames {
                if let Some(lod) = retreat.visible_texels {
                    self.put_back_visible(frame, lod, map, image);
                }
                if map == Map::Colour
                    && let Some(lod) = retreat.hidden_colours
                {
                    self.put_back_hidden(frame, lod, image);
                }
            }
            // These go last, so that nothing changes them again.
            for reach in frames.iter().filter_map(|(frame, retreat)| Some(self.reach(*frame, retreat.everything?))) {
                for y in reach.rows() {
                    image.row_mut(y)[reach.columns()].copy_from_slice(&old.row(y)[reach.columns()]);
                }
            }
        }
    }

    fn reach(&self, frame: usize, lod: u32) -> TexelRect {
        explain::reach(self.source, &self.conditions, frame, lod)
    }

    fn put_back_visible(&self, frame: usize, lod: u32, map: Map, image: &mut RgbaImage) {
        let page = &self.source.pages[0];
        let old_image = &*page.maps[&map].image;
        let rect = self.source.frames[frame].rect;
        let can_hide = map == Map::Colour && !page.premultiplied;
        let can_fade = map == Map::Colour && self.is_tile(frame);
        let bleed = Quantity::bleed_in(map, page.premultiplied);
        for at in rect.ring_in(self.reach(frame, lod)) {
            let old = old_image.at(at);
            let new = image.at(at);
            let edge = old_image.at(at.clamp(rect.min, rect.max - 1));
            if bleed.at_texel(new, edge) > bleed.at_texel(old, edge) || (can_fade && new[3] < old[3]) {
                // Hidden again, the new colour still does its own frame good.
                let kept = if can_hide && old[3] == 0 { [new[0], new[1], new[2], 0] } else { old };
                image.put_pixel(at.x, at.y, kept.into());
            }
        }
    }

    fn put_back_hidden(&self, frame: usize, lod: u32, image: &mut RgbaImage) {
        let old_image = &*self.source.pages[0].colour().image;
        let rect = self.source.frames[frame].rect;
        let art = ExtendedArt::cut_from(old_image, rect, Map::Colour, false);
        for at in rect.ring_in(self.reach(frame, lod)) {
            let new = image.at(at);
            if new[3] == 0 && new[..3] != art.nearest(at)[..3] {
                image.put_pixel(at.x, at.y, old_image.at(at).into());
            }
        }
    }
}

/// Whether many frames have mostly opaque edges, as tiles do even with their corners rounded.
fn is_tile_sheet(sheet: &Sheet) -> bool {
    let image = &sheet.pages[0].colour().image;
    let rects = sheet.rects_on(0);
    let is_like_a_tile = |rect: &&TexelRect| {
        let edge = || rect.shrunk(1).ring_in(**rect);
        2 * edge().filter(|at| image.at(*at)[3] == u8::MAX).count() > edge().count()
    };
    3 * rects.iter().filter(is_like_a_tile).count() >= rects.len()
}

#[cfg(test)]
mod tests {
    use glam::UVec2;

    use super::*;
    use crate::atlas::{Format, Frame, Page};
    use crate::texture::Texel;

    /// Puts back round a red sprite at 4..8 of an empty page. Each case is a texel: its place, and its source and repaired values.
    fn after_retreat<const N: usize>(retreat: Retreat, cases: [((u32, u32), Texel, Texel); N]) -> [Texel; N] {
        let mut old = RgbaImage::new(16, 16);
        old.put_pixel(5, 5, [255, 0, 0, 255].into());
        let mut new = old.clone();
        for (place, before, repaired) in cases {
            old[place] = before.into();
            new[place] = repaired.into();
        }
        let mut source = Sheet::new(Format::JsonHash, "test");
        source.pages.push(Page::new(MapImage::new("test.png", old)));
        source.frames.push(Frame::new("sprite".to_owned(), 0, TexelRect::sized(UVec2::splat(4), UVec2::splat(4))));
        let guard = Guard {
            source: &source,
            conditions: Conditions::default(),
            max_lod: 0,
            is_tile_sheet: false,
            threshold: 0.0,
            progress: &Progress::default(),
        };
        let mut images = RepairedMaps::from([(Map::Colour, new)]);
        guard.put_back(&mut images, &[retreat]);
        cases.map(|(place, ..)| images[&Map::Colour][place].0)
    }

    const EMPTY: Texel = [0; 4];
    const GREEN: Texel = [0, 255, 0, 255];
    const HIDDEN_GREEN: Texel = [0, 255, 0, 0];
    const HIDDEN_RED: Texel = [255, 0, 0, 0];

    #[test]
    fn a_neighbours_extension_is_hidden_again_only_where_the_frame_reads_it() {
        let retreat = Retreat { visible_texels: Some(0), ..Retreat::default() };
        let beside = ((8, 5), EMPTY, GREEN);
        let out_of_reach = ((12, 5), EMPTY, GREEN);
        let cleaned_dirt = ((5, 8), [90, 90, 90, 128], HIDDEN_RED);
        assert_eq!(after_retreat(retreat, [beside, out_of_reach, cleaned_dirt]), [HIDDEN_GREEN, GREEN, HIDDEN_RED]);
    }

    #[test]
    fn of_hidden_colours_only_a_neighbours_are_put_back() {
        let retreat = Retreat { hidden_colours: Some(0), ..Retreat::default() };
        let foreign = ((8, 5), EMPTY, HIDDEN_GREEN);
        let own = ((3, 5), EMPTY, HIDDEN_RED);
        let visible = ((5, 3), EMPTY, GREEN);
        assert_eq!(after_retreat(retreat, [foreign, own, visible]), [EMPTY, HIDDEN_RED, GREEN]);
    }
}
