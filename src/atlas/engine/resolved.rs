//! The settings that hold for one atlas, once the user, its files and its engine have all had their say.

use super::{CheckSettings, Engine, Origin, Origins, SamplingChoices, StatedUse};
use crate::atlas::model::seams;
use crate::atlas::{Alpha, Conditions, FindingKind, Overrides, Page, Sampling, Sheet, Usage};
use crate::support::Waivers;
use crate::texture::mips;

/// The settings that hold for one atlas. A check, a repair and a pack all work to these.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ResolvedSettings {
    /// The engine that was named, or else the one that the files belong to.
    pub engine: Option<Engine>,
    /// The coarsest level that the engine samples, and so the last that must be clean.
    pub max_lod: u32,
    /// The one level that the engine samples at every distance, if it does that.
    pub pin_lod: Option<u32>,
    /// The bleed above which a frame fails, from 0 to 1.
    pub threshold: f32,
    /// The kinds of fault that fail nothing.
    pub waive: Waivers<FindingKind>,
    /// How the engine stores and samples the pages.
    pub conditions: Conditions,
    /// Where each setting came from.
    pub origins: Origins,
}

impl ResolvedSettings {
    /// One more than is checked, which is where a clean atlas usually starts to bleed.
    pub fn lod_past_max(&self) -> u32 {
        (self.max_lod + 1).min(*Usage::LODS.end())
    }
}

impl CheckSettings {
    /// Takes each setting from the first that states it: these settings, the sheet's files, the engine's defaults,
    /// and then Seamscope's own.
    pub fn resolve(&self, sheet: &Sheet) -> ResolvedSettings {
        let engine = self.engine.or(sheet.engine_files.engine).filter(|engine| *engine != Engine::Generic);
        let ranks = Ranks::new(self, sheet, engine);
        let mut origins = Origins::default();
        let max_lod = ranks.max_lod(&mut origins.max_lod);
        let pin_lod = ranks.first(&mut origins.pin_lod, |stated| stated.usage.pin_lod);
        let compress = ranks.first(&mut origins.compress, |stated| stated.usage.compress);
        let uv_shrink = ranks.first(&mut origins.uv_shrink, |stated| stated.usage.uv_shrink);
        let mut conditions = Conditions {
            compress: compress.unwrap_or_default(),
            is_compressed_on_import: matches!(origins.compress, Origin::File(_) | Origin::Engine(_)),
            uv_shrink: uv_shrink.unwrap_or_default(),
            sampling: ranks.sampling(&mut origins),
        };
        if sheet.model.is_some() {
            conditions.sampling.overrides = Overrides::new(&origins);
        }
        ResolvedSettings {
            engine,
            max_lod,
            pin_lod,
            threshold: self.threshold_for(sheet),
            waive: self.waive,
            conditions,
            origins,
        }
    }

    /// A model's seams have a usual threshold of their own, which holds unless another is set.
    pub fn threshold_for(&self, sheet: &Sheet) -> f32 {
        let is_usual = self.threshold == Self::default().threshold;
        if is_usual && sheet.model.is_some() { seams::USUAL_THRESHOLD } else { self.threshold }
    }
}

/// All that has a say, from the highest rank to the lowest. This is the only place that ranks them.
struct Ranks(Vec<(Origin, StatedUse)>);

impl Ranks {
    fn new(asked: &CheckSettings, sheet: &Sheet, engine: Option<Engine>) -> Self {
        let mut ranks = vec![
            (Origin::Flag, StatedUse { has_mips: None, usage: asked.usage, sampling: asked.sampling }),
            (Origin::Metadata, StatedUse { usage: sheet.usage, ..StatedUse::default() }),
            (Origin::Container, stated_by_containers(sheet)),
        ];
        for (index, statement) in sheet.engine_files.statements.iter().enumerate() {
            ranks.push((Origin::File(index), statement.stated));
        }
        ranks.extend(engine.map(|engine| (Origin::Engine(engine), engine.defaults(sheet))));
        Self(ranks)
    }

    /// The value of the highest rank that states one. That rank goes into `origin`.
    fn first<T>(&self, origin: &mut Origin, setting: impl Fn(&StatedUse) -> Option<T>) -> Option<T> {
        let (rank, value) = self.0.iter().find_map(|(rank, stated)| Some((*rank, setting(stated)?)))?;
        *origin = rank;
        Some(value)
    }

    fn max_lod(&self, origin: &mut Origin) -> u32 {
        for (rank, stated) in &self.0 {
            let limit = match rank {
                Origin::Flag => stated.usage.max_lod.or(stated.usage.pin_lod),
                _ => stated.usage.pin_lod.or(stated.usage.max_lod),
            };
            if let Some(lod) = limit.or((stated.has_mips == Some(false)).then_some(0)) {
                *origin = *rank;
                return lod.min(*Usage::LODS.end());
            }
            if stated.has_mips == Some(true) {
                break;
            }
        }
        CheckSettings::USUAL_LOD
    }

    fn sampling(&self, origins: &mut Origins) -> Sampling {
        let usual = Sampling::default();
        let stated_alpha = |stated: &StatedUse| Some(stated.sampling.alpha).filter(|alpha| *alpha != Alpha::Auto);
        let discards_any = |cutoff: &f32| *cutoff > 0.0;
        Sampling {
            kernel: self.first(&mut origins.kernel, |stated| stated.sampling.kernel).unwrap_or(usual.kernel),
            odd_sizes: self
                .first(&mut origins.odd_sizes, |stated| stated.sampling.odd_sizes)
                .unwrap_or(usual.odd_sizes),
            srgb: self.first(&mut origins.srgb, |stated| stated.sampling.srgb.stated()).unwrap_or(usual.srgb),
            alpha: self.first(&mut origins.alpha, stated_alpha).unwrap_or(usual.alpha),
            on_import: self
                .first(&mut origins.on_import, |stated| stated.sampling.on_import)
                .unwrap_or(usual.on_import),
            alpha_test: self.first(&mut origins.alpha_test, |stated| stated.sampling.alpha_test).filter(discards_any),
            filter: self.first(&mut origins.filter, |stated| stated.sampling.filter).unwrap_or(usual.filter),
            anisotropy: self
                .first(&mut origins.anisotropy, |stated| stated.sampling.anisotropy)
                .unwrap_or(usual.anisotropy),
            addressing: self
                .first(&mut origins.addressing, |stated| stated.sampling.addressing)
                .unwrap_or(usual.addressing),
            clamp_frames: self
                .first(&mut origins.clamp_frames, |stated| stated.sampling.clamp_frames)
                .unwrap_or(usual.clamp_frames),
            overrides: usual.overrides,
        }
    }
}

/// What DDS and KTX2 pages say: an engine takes their levels and their format as they are.
fn stated_by_containers(sheet: &Sheet) -> StatedUse {
    let stored: Vec<&Page> = sheet.pages.iter().filter(|page| page.colour().stored.is_some()).collect();
    // Each of a model's textures is sampled as far as its own levels go.
    if stored.is_empty() || sheet.model.is_some() {
        return StatedUse::default();
    }
    let max_lod = stored.iter().filter_map(|page| last_promised_lod(page)).min();
    let is_srgb = stored.iter().find_map(|page| page.colour().encoding.container.as_ref()?.is_srgb);
    StatedUse {
        has_mips: Some(true),
        usage: Usage { max_lod, ..Usage::default() },
        sampling: SamplingChoices { srgb: is_srgb.into(), ..SamplingChoices::default() },
    }
}

/// `None` if the page's own levels say nothing of how far it has to be clean.
fn last_promised_lod(page: &Page) -> Option<u32> {
    let last_stored = page.colour().stored.as_ref()?.mips.len() as u32;
    // Tools write a full chain unasked, so it states no limit.
    let is_full_chain = last_stored >= mips::last_level(page.size());
    let states_no_limit = is_full_chain && last_stored >= CheckSettings::USUAL_LOD;
    (!states_no_limit).then_some(last_stored)
}
