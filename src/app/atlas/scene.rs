//! One sheet with all that the panels show of it, made off the UI thread.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::app::tasks::derived::{ByIdentity, Made};
use crate::atlas::fix::assessment::Outcome;
use crate::atlas::measure::{self, Measurement};
use crate::atlas::report::check::Report;
use crate::atlas::sampling::levels::{LevelCache, Levels};
use crate::atlas::{CheckSettings, Map, Sheet};
use crate::render::Gpu;
use crate::render::atlas::{HeatBuffers, PageTexture};
use crate::support::{Progress, Result};

#[derive(Clone, PartialEq)]
pub struct SceneKey {
    pub sheet: ByIdentity<Sheet>,
    /// What a repaired or packed sheet was made from.
    pub source: Option<ByIdentity<Sheet>>,
    pub check: CheckSettings,
    /// The coarsest LOD that has been looked at, which may be past the one that is checked.
    pub viewed_lod: u32,
}

pub struct Scene {
    pub sheet: ByIdentity<Sheet>,
    pub measurement: Arc<Measurement>,
    pub report: Report,
    /// For a repaired or packed sheet.
    pub outcome: Option<Outcome>,
    pub cache: Arc<LevelCache>,
    /// By page and map.
    images: BTreeMap<(usize, Map), Image>,
}

/// One map of one page.
#[derive(Clone)]
pub struct Image {
    pub levels: ByIdentity<Levels>,
    pub texture: PageTexture,
    pub frames: HeatBuffers,
}

pub type Shown = ByIdentity<Made<SceneKey, Scene>>;

impl Scene {
    /// Keeps each stage of `last` whose settings haven't changed.
    pub fn make(gpu: &Gpu, key: &SceneKey, last: Option<&Self>, progress: &Progress) -> Result<Self> {
        let sheet = &*key.sheet;
        let conditions = key.check.conditions(&key.sheet);
        let last = last.filter(|last| last.sheet == key.sheet && last.cache.holds_for(&conditions));
        let cache = last.map_or_else(|| Arc::new(LevelCache::new(&conditions)), |last| Arc::clone(&last.cache));
        let same_textures = last.filter(|last| last.measurement.conditions.sampling == conditions.sampling);

        // So that the step past the last clean LOD shows at once.
        let last_lod = key.check.lod_past_max(sheet).max(key.viewed_lod);
        let same_rings =
            last.filter(|last| last.measurement.conditions == conditions && last.measurement.last_lod >= last_lod);
        let measurement = match same_rings {
            Some(last) => Arc::clone(&last.measurement),
            None => Arc::new(measure::measure(sheet, &conditions, last_lod, &cache, progress)?),
        };
        let image = |at: (usize, Map)| {
            progress.begin("Making mips", 1)?;
            let levels = ByIdentity(cache.get_or_make(sheet, at.0, at.1, progress)?);
            let texture = match same_textures {
                Some(last) => last.images[&at].texture.clone(),
                None => PageTexture::upload(gpu, sheet, at.0, at.1, &levels, &conditions)?,
            };
            let frames = same_rings.map_or_else(
                || HeatBuffers::upload(gpu, sheet, at.0, at.1, &measurement),
                |last| last.images[&at].frames.clone(),
            );
            Ok((at, Image { levels, texture, frames }))
        };
        let maps =
            sheet.pages.iter().enumerate().flat_map(|(index, page)| page.maps.keys().map(move |map| (index, *map)));
        let images = maps.map(image).collect::<Result<_>>()?;
        let report = Report::of(sheet, &measurement, &key.check);
        let outcome =
            key.source.as_ref().map(|source| Outcome::of(sheet, source, (&measurement, &cache), &report, progress));
        Ok(Self { sheet: key.sheet.clone(), outcome: outcome.transpose()?, measurement, report, cache, images })
    }

    /// The colour map's if the page has no such map.
    pub fn image(&self, page: usize, map: Map) -> &Image {
        &self.images[&(page, self.sheet.pages[page].map_or_colour(map))]
    }
}
