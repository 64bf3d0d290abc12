//! Measuring the borders of a model's islands, texture by texture.

use std::sync::Arc;

use image::RgbaImage;
use rayon::prelude::*;

use super::Model;
use super::layout::{PageLayout, Stack};
use super::textures::TextureUse;
use crate::atlas::islands::border::{BorderSampler, Reading};
use crate::atlas::islands::results::{self, BorderBleed};
use crate::atlas::islands::runs::Runs;
use crate::atlas::measure::FrameMeasurement;
use crate::atlas::sampling::levels::{LevelCache, Levels};
use crate::atlas::{Conditions, Map, Sheet};
use crate::support::{Progress, Result};

/// The measuring of one page of a model.
#[derive(Clone, Copy)]
pub(super) struct PageBorders<'a> {
    pub sheet: &'a Sheet,
    pub layout: &'a PageLayout,
    pub page: usize,
    pub conditions: &'a Conditions,
    pub last_lod: u32,
    /// Those of this sheet under these conditions.
    pub levels: &'a LevelCache,
    pub progress: &'a Progress,
}

/// In the order of the sheet's frames.
pub(crate) fn frames(
    sheet: &Sheet,
    model: &Model,
    conditions: &Conditions,
    last_lod: u32,
    levels: &LevelCache,
    progress: &Progress,
) -> Result<Vec<Arc<FrameMeasurement>>> {
    progress.begin("Measuring borders", model.layouts.iter().map(|layout| layout.textures.len()).sum())?;
    let of_page = |(page, layout)| PageBorders { sheet, layout, page, conditions, last_lod, levels, progress }.frames();
    let pages: Vec<_> = model.layouts.par_iter().enumerate().map(of_page).collect::<Result<_>>()?;
    Ok(pages.concat())
}

impl PageBorders<'_> {
    fn frames(&self) -> Result<Vec<Arc<FrameMeasurement>>> {
        let layout = self.layout;
        let empty = || FrameMeasurement::empty(self.last_lod as usize + 1);
        if layout.tiles() {
            return Ok(vec![Arc::new(empty())]);
        }
        let mut stacks: Vec<FrameMeasurement> = layout.stacks.iter().map(|_| empty()).collect();
        let reach_of = |stack: &Stack| match layout.textures.get(&Map::Colour) {
            Some(_) => results::reach(&stack.island, &self.reading(Map::Colour, stack), &layout.used, self.last_lod),
            None => Arc::default(),
        };
        let reach: Vec<Arc<[u8]>> = layout.stacks.par_iter().map(reach_of).collect();
        for &map in layout.textures.keys() {
            let borders = self.borders(map, &self.levels_of(map)?.sampled, &reach)?;
            for (stack, border) in stacks.iter_mut().zip(borders) {
                stack.maps.insert(map, border.into_map(self.last_lod));
            }
            self.progress.advance(1)?;
        }
        let stacks: Vec<_> = stacks.into_iter().map(Arc::new).collect();
        Ok(layout.stack_of.iter().map(|stack| Arc::clone(&stacks[*stack])).collect())
    }

    pub(super) fn usage(&self, map: Map) -> &TextureUse {
        &self.layout.textures[&map]
    }

    pub(super) fn levels_of(&self, map: Map) -> Result<Arc<Levels>> {
        self.levels.get_or_make(self.sheet, self.page, map, &self.progress.for_step())
    }

    pub(super) fn reading(&self, map: Map, stack: &Stack) -> Reading {
        let texture = &self.sheet.pages[self.page].maps[&map];
        self.usage(map).reading(texture, self.layout.grid, stack.alpha, self.conditions.sampling)
    }

    /// For each stack, its border in one map that has these levels. `reach` follows the stacks too, or is empty.
    pub(super) fn borders(&self, map: Map, levels: &[Arc<RgbaImage>], reach: &[Arc<[u8]>]) -> Result<Vec<BorderBleed>> {
        // On a page with no colour map, another image has that place.
        let needs_colour = map != Map::Colour && self.usage(Map::Colour).map == Map::Colour;
        let colour = needs_colour.then(|| self.levels_of(Map::Colour)).transpose()?;
        let stacks = &self.layout.stacks;
        let others: Vec<&Runs> = self.layout.stack_of.iter().map(|stack| &stacks[*stack].island.own).collect();
        let border = |(index, stack): (usize, &Stack)| {
            self.progress.advance(0)?;
            let coverage = colour.as_ref().map(|colour| BorderSampler {
                reading: self.reading(Map::Colour, stack),
                levels: &colour.sampled,
                coverage: None,
            });
            let mut reading = self.reading(map, stack);
            reading.last_level = reading.last_level.min(levels.len() as u32 - 1);
            let sampler = BorderSampler { reading, levels, coverage: coverage.as_ref() };
            let reach = reach.get(index).cloned().unwrap_or_default();
            Ok(BorderBleed::measure(&stack.island, &others, &sampler, self.last_lod, reach))
        };
        stacks.par_iter().enumerate().map(border).collect()
    }
}
