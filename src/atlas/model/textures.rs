//! How one of a model's images is sampled. Its file says so for each image, and a flag holds over all of them.

use std::sync::Arc;

use glam::Vec4;
use image::RgbaImage;

use super::part::{Binding, Sampler};
use crate::atlas::islands::border::{AlphaUse, Effect, Reading};
use crate::atlas::islands::runs::Runs;
use crate::atlas::islands::wrap::WrappedGrid;
use crate::atlas::sampling::levels::with_mips;
use crate::atlas::{Alpha, Filter, Map, MapImage, OnImport, Origin, Origins, Sampling, Sheet, StatedUse, Usage};
use crate::texture::deep::{self, DeepImage};
use crate::texture::mips::{self, Recipe};
use crate::texture::texels::{self, Texels};

const MIDDLE_GREY: f32 = 0.18;

/// Which of the settings that a model states for each texture were set by the user instead.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Overrides {
    max_lod: bool,
    srgb: bool,
    filter: bool,
    addressing: bool,
    alpha_test: bool,
    on_import: bool,
    kernel: bool,
}

impl Overrides {
    pub(crate) fn new(origins: &Origins) -> Self {
        Self {
            max_lod: origins.max_lod == Origin::Flag,
            srgb: origins.srgb == Origin::Flag,
            filter: origins.filter == Origin::Flag,
            addressing: origins.addressing == Origin::Flag,
            alpha_test: origins.alpha_test == Origin::Flag,
            on_import: origins.on_import == Origin::Flag,
            kernel: origins.kernel == Origin::Flag,
        }
    }
}

/// All that the materials which bind one image say of it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TextureUse {
    /// An index into the model's images.
    pub image: usize,
    /// What it holds. A page that has no colour map keeps another image in that one's place.
    pub map: Map,
    pub channels: [bool; 4],
    pub sampler: Sampler,
    /// Whether a sampler decodes it to linear light.
    pub is_srgb: bool,
    /// For an image of light in floats, what it is multiplied by to be displayed.
    pub exposure: Option<f32>,
    /// What its own import settings say, in a Godot or Unity project.
    imported: StatedUse,
}

impl TextureUse {
    pub(super) fn new(binding: &Binding) -> Self {
        let Binding { image, map, channels, sampler, .. } = *binding;
        Self { image, map, channels, sampler, is_srgb: map.is_srgb(), exposure: None, imported: StatedUse::default() }
    }

    /// Adds another use of the same image.
    pub(super) fn take_in(&mut self, binding: &Binding) {
        self.map = self.map.min(binding.map);
        self.is_srgb = self.map.is_srgb();
        self.channels = std::array::from_fn(|channel| self.channels[channel] || binding.channels[channel]);
        self.sampler.has_mips |= binding.sampler.has_mips;
    }

    /// An engine loads the image by its import settings, whatever the model asks for.
    pub(super) fn follow(&mut self, imported: StatedUse) {
        let stated = imported.sampling;
        // An image that is scaled down and has no mips is sampled at one of the file's coarser levels.
        self.sampler.has_mips = imported.has_mips.unwrap_or(self.sampler.has_mips) || imported.usage.max_lod.is_some();
        if stated.filter.is_some() {
            self.sampler.filter = stated.filter;
            self.sampler.magnifies_nearest = None;
        }
        if let Some(addressing) = stated.addressing {
            self.sampler.wrap = [addressing.into(); 2];
        }
        self.is_srgb &= stated.srgb.stated() != Some(false);
        self.imported = imported;
    }

    /// Sets the exposure of an HDR image: `stops`, or else what makes the median of the `used` texels middle grey.
    pub(super) fn expose(&mut self, texture: &MapImage, used: &Runs, stops: Option<f32>) {
        let is_light = self.map.is_srgb() && texture.encoding.depth.is_float();
        let Some(exact) = texture.deep.first().filter(|_| is_light) else { return };
        let exact = deep::as_floats(exact);
        let middles = used.all().iter().map(|run| deep::at(&exact, glam::uvec2(run.start.midpoint(run.end), run.y)));
        let mut lights: Vec<f32> = middles.map(|texel| Vec4::from(texel).truncate().max_element()).collect();
        lights.retain(|light| light.is_normal() && *light > 0.0);
        lights.sort_unstable_by(f32::total_cmp);
        let automatic = lights.get(lights.len() / 2).map_or(1.0, |median| MIDDLE_GREY / median);
        self.exposure = Some(stops.map_or(automatic, f32::exp2));
    }

    /// The foreign colour above which a sample of this image shows, given that of a colour map.
    pub(crate) fn threshold(&self, of_colour: f32) -> f32 {
        // On lit models, a step in a normal moves most pixels by up to a third as much, and in other data by a quarter.
        match self.map {
            Map::Colour | Map::Emissive => of_colour,
            Map::Normal => 3.0 * of_colour,
            _ => 4.0 * of_colour,
        }
    }

    /// The sheet's settings as they hold for this image.
    pub(crate) fn sampling(&self, of_sheet: Sampling) -> Sampling {
        let overrides = of_sheet.overrides;
        let is_srgb = if overrides.srgb { of_sheet.srgb && self.map.is_srgb() } else { self.is_srgb };
        let filter = self.sampler.filter.filter(|_| !overrides.filter).unwrap_or(of_sheet.filter);
        let kernel = self.imported.sampling.kernel.filter(|_| !overrides.kernel).unwrap_or(of_sheet.kernel);
        let on_import =
            match self.imported.sampling.on_import.filter(|_| !overrides.on_import).unwrap_or(of_sheet.on_import) {
                // A 2D engine's default is no model's.
                OnImport::Premultiply => OnImport::Keep,
                step => step,
            };
        Sampling { srgb: is_srgb || self.exposure.is_some(), filter, kernel, on_import, ..of_sheet }
    }

    pub(crate) fn recipe(&self, of_sheet: Sampling) -> Recipe {
        let sampling = self.sampling(of_sheet);
        Recipe { srgb: sampling.srgb, ..sampling.recipe(self.map) }
    }

    /// How it is read on a part whose material uses the colour map's alpha in this way.
    pub(crate) fn reading(
        &self,
        texture: &MapImage,
        grid: WrappedGrid,
        alpha: AlphaUse,
        of_sheet: Sampling,
    ) -> Reading {
        let overrides = of_sheet.overrides;
        let sampling = self.sampling(of_sheet);
        let last_held = match &texture.stored {
            Some(stored) if !asks_for_mips(texture) => stored.mips.len() as u32,
            _ => mips::last_level(grid.size),
        };
        let last_sampled = match self.imported.usage.max_lod {
            _ if overrides.max_lod => last_held,
            Some(lod) => lod.min(last_held),
            None if self.sampler.has_mips => last_held,
            None => 0,
        };
        let is_nearest = sampling.filter == Filter::Nearest;
        Reading {
            grid: if overrides.addressing {
                WrappedGrid { wrap: [sampling.addressing.into(); 2], ..grid }
            } else {
                grid
            },
            last_level: last_sampled.min(*Usage::LODS.end()),
            is_nearest_up_close: self.sampler.magnifies_nearest.filter(|_| !overrides.filter).unwrap_or(is_nearest),
            is_nearest_in_mips: is_nearest,
            is_srgb: sampling.srgb,
            channels: self.channels,
            effects: match self.map {
                Map::Orm => [Effect::Shade, Effect::Roughness, Effect::Shade, Effect::Plain],
                Map::Roughness => [Effect::Roughness; 4],
                Map::Occlusion | Map::Metallic => [Effect::Shade; 4],
                _ => [Effect::Plain; 4],
            },
            counts_fade: true,
            alpha: match alpha {
                _ if self.map != Map::Colour => AlphaUse::Ignored,
                _ if overrides.alpha_test => sampling.alpha_test.map_or(AlphaUse::Blended, AlphaUse::Tested),
                AlphaUse::Blended if sampling.alpha == Alpha::Premultiplied => AlphaUse::Premultiplied,
                stated => stated,
            },
        }
    }

    /// Its levels from 0, as they are displayed.
    pub(crate) fn levels(&self, texture: &MapImage, of_sheet: Sampling) -> Vec<Arc<RgbaImage>> {
        let recipe = self.recipe(of_sheet);
        let stored = texture.stored.as_ref().filter(|_| !asks_for_mips(texture));
        let Some(exposure) = self.exposure else {
            return match stored {
                Some(stored) => std::iter::once(&texture.image).chain(&stored.mips).cloned().collect(),
                None if self.map == Map::Colour => {
                    with_mips(self.sampling(of_sheet).on_import.applied_to(&texture.image), recipe)
                }
                None => with_mips(Arc::clone(&texture.image), recipe),
            };
        };
        // Light is filtered before it is clipped, so that a very bright neighbour counts for all that it has.
        let mut exact: Vec<_> = texture.deep.iter().map(|level| deep::as_floats(level)).collect();
        let last = if stored.is_some() { 0 } else { mips::last_level(texture.image.size()).min(*Usage::LODS.end()) };
        for lod in exact.len() - 1..last as usize {
            exact.push(std::borrow::Cow::Owned(Recipe { srgb: false, ..recipe }.halved_exactly(&exact[lod])));
        }
        exact.iter().map(|level| Arc::new(exposed(level, exposure))).collect()
    }
}

/// Whether it is a KTX2 file that leaves its mips to the loader.
fn asks_for_mips(texture: &MapImage) -> bool {
    texture.encoding.has_mips() && texture.level_count() == 1
}

fn exposed(light: &DeepImage, exposure: f32) -> RgbaImage {
    let mut image = RgbaImage::new(light.width(), light.height());
    let width = image.width() as usize;
    let size = image.size();
    texels::in_bands(image.texels_mut(), size, |band, texels| {
        for (texel, light) in texels.iter_mut().zip(&deep::texels_of(light)[band.min.y as usize * width..]) {
            let light = Vec4::from(*light);
            *texel = texels::rounded((light.truncate() * exposure).map(texels::linear_to_srgb).extend(light.w));
        }
    });
    image
}

impl Sheet {
    /// How a model uses one map of a page. `None` for any other sheet, and for a blank page.
    pub(crate) fn texture_use(&self, page: usize, map: Map) -> Option<&TextureUse> {
        self.model.as_ref()?.layouts[page].textures.get(&map)
    }

    /// How an island's map is read. `None` for a frame that is no island of a model's texture.
    pub(crate) fn island_reading(&self, frame: usize, map: Map, of_sheet: Sampling) -> Option<Reading> {
        let page = self.frames[frame].page;
        let layout = &self.model.as_ref()?.layouts[page];
        let stack = &layout.stacks[*layout.stack_of.get(frame - layout.first_frame)?];
        let map = self.pages[page].map_or_colour(map);
        Some(self.texture_use(page, map)?.reading(&self.pages[page].maps[&map], layout.grid, stack.alpha, of_sheet))
    }
}
