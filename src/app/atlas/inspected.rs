//! One sheet with all that the panels show of it, made off the UI thread.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::app::services::Services;
use crate::app::tasks::derived::{ByIdentity, Derived, Made};
use crate::atlas::{
    self, Assessment, CheckSettings, Checked, Fixed, Levels, Map, Measurement, Report, ResolvedSettings, Sheet,
};
use crate::render::Gpu;
use crate::render::atlas::{HeatBuffers, PageTexture};
use crate::support::{Progress, Result};

#[derive(Clone, PartialEq)]
pub(crate) struct InspectionKey {
    pub sheet: ByIdentity<Sheet>,
    /// The repair or the pack that made the sheet, if one did.
    pub fixed: Option<ByIdentity<Fixed>>,
    pub check: CheckSettings,
    /// The coarsest LOD that has been looked at, which may be past the one that is checked.
    pub viewed_lod: u32,
}

/// A sheet that has been checked and put on the GPU.
pub(crate) struct InspectedSheet {
    pub sheet: ByIdentity<Sheet>,
    pub checked: Checked,
    /// For a repaired or packed sheet.
    pub assessment: Option<Assessment>,
    /// For each page.
    maps: Vec<BTreeMap<Map, UploadedMap>>,
}

/// One map of one page.
pub(crate) struct UploadedMap {
    pub levels: ByIdentity<Levels>,
    pub texture: PageTexture,
    pub heat: HeatBuffers,
}

pub(crate) type ShownSheet = ByIdentity<Made<InspectionKey, InspectedSheet>>;

/// Inspects the sheet again if `key` is new.
pub(crate) fn follow(
    inspected: &mut Derived<InspectionKey, InspectedSheet>,
    services: &mut Services,
    key: InspectionKey,
    label: &str,
) {
    let gpu = services.gpu.clone();
    let last = inspected.last().cloned();
    inspected.follow(services, key, label, move |key, progress| {
        InspectedSheet::make(&gpu, key, last.as_ref().map(|last| &last.value), progress)
    });
}

impl InspectedSheet {
    /// Keeps each stage of `last` whose settings haven't changed.
    fn make(gpu: &Gpu, key: &InspectionKey, last: Option<&Self>, progress: &Progress) -> Result<Self> {
        let sheet = &*key.sheet;
        let last = last.filter(|last| last.sheet == key.sheet);
        let settings = match &key.fixed {
            Some(fixed) => ResolvedSettings { threshold: key.check.threshold_for(sheet), ..fixed.settings },
            None => key.check.resolve(sheet),
        };
        // So that the step past the last clean LOD shows at once.
        let last_lod = settings.lod_past_max().max(key.viewed_lod);
        let checked = atlas::recheck(sheet, &settings, last_lod, last.map(|last| &last.checked), progress)?;

        let mut inspected = Self { sheet: key.sheet.clone(), checked, assessment: None, maps: Vec::new() };
        for (index, page) in sheet.pages.iter().enumerate() {
            let mut maps = BTreeMap::new();
            for &map in page.maps.keys() {
                maps.insert(map, inspected.upload(gpu, index, map, last, progress)?);
            }
            inspected.maps.push(maps);
        }
        if let Some(fixed) = &key.fixed {
            inspected.assessment = Some(atlas::assess(fixed, &inspected.checked, progress)?);
        }
        Ok(inspected)
    }

    fn upload(
        &self,
        gpu: &Gpu,
        page: usize,
        map: Map,
        last: Option<&Self>,
        progress: &Progress,
    ) -> Result<UploadedMap> {
        progress.begin("Making mips", 1)?;
        let levels = ByIdentity(self.checked.levels(&self.sheet, page, map, progress)?);
        let conditions = &self.measurement().conditions;
        let has_same_texture = |last: &Self| {
            last.map(page, map).levels == levels && last.measurement().conditions.sampling == conditions.sampling
        };
        let texture = match last {
            Some(last) if has_same_texture(last) => last.map(page, map).texture.clone(),
            _ => PageTexture::upload(gpu, &self.sheet, page, map, &levels, conditions)?,
        };
        let heat = match last {
            Some(last) if Arc::ptr_eq(&last.checked.measurement, &self.checked.measurement) => {
                last.map(page, map).heat.clone()
            }
            _ => HeatBuffers::upload(gpu, &self.sheet, page, map, self.measurement()),
        };
        Ok(UploadedMap { levels, texture, heat })
    }

    pub(crate) fn report(&self) -> &Report {
        &self.checked.report
    }

    pub(crate) fn measurement(&self) -> &Measurement {
        &self.checked.measurement
    }

    /// The colour map if the page has no such map.
    pub(crate) fn map(&self, page: usize, map: Map) -> &UploadedMap {
        &self.maps[page][&self.sheet.pages[page].map_or_colour(map)]
    }
}
