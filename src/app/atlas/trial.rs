//! The repair or repack that is being tried, and its export.

use std::path::PathBuf;
use std::sync::Arc;

use super::inspected::{self, InspectedSheet, InspectionKey, ShownSheet};
use crate::app::services::Services;
use crate::app::tasks::derived::{ByIdentity, Derived};
use crate::app::tasks::stale::Stale;
use crate::app::widgets::export::{Export, left_behind};
use crate::atlas::{self, CheckSettings, FixSettings, Fixed, PackTarget, Sheet};
use crate::support::text;

#[derive(Clone, PartialEq)]
struct FixKey {
    source: ByIdentity<Sheet>,
    settings: FixSettings,
}

#[derive(Default)]
pub(crate) struct FixTrial {
    pub export: Export,
    fixed: Derived<FixKey, ByIdentity<Fixed>>,
    inspected: Derived<InspectionKey, InspectedSheet>,
}

impl FixTrial {
    /// Forgets the result. An export that is under way goes on.
    pub(crate) fn clear(&mut self) {
        self.fixed = Derived::default();
        self.inspected = Derived::default();
    }

    /// The last result, which stays while the next is made.
    pub(crate) fn shown(&self) -> Option<&ShownSheet> {
        self.inspected.last()
    }

    pub(crate) fn stale(&self) -> Option<Stale> {
        self.fixed.stale().or_else(|| self.inspected.stale())
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.fixed.is_running() || self.inspected.is_running() || self.export.is_running()
    }

    /// Makes the fix again if its source or its settings are new, and checks the result.
    pub(crate) fn follow(
        &mut self,
        services: &mut Services,
        source: &ByIdentity<Sheet>,
        mut settings: FixSettings,
        viewed_lod: u32,
    ) {
        // A pack is only judged by its threshold, so a new one needs a new check and no new pack.
        let mut pack_threshold = None;
        if let FixSettings::Pack(pack) = &mut settings {
            pack_threshold = Some(pack.target.threshold);
            pack.target.threshold = PackTarget::default().threshold;
        }
        self.fixed.follow(
            services,
            FixKey { source: source.clone(), settings },
            "Fixing the atlas",
            |key, progress| atlas::make_fix(&key.source, &key.settings, progress).map(ByIdentity::new),
        );

        let Some(made) = self.fixed.last() else { return };
        let fixed = &made.value;
        let threshold = pack_threshold.unwrap_or(fixed.settings.threshold);
        let asked = match &made.key.settings {
            FixSettings::Repair(repair) => repair.check,
            FixSettings::Pack(pack) => pack.target.into(),
        };
        let key = InspectionKey {
            sheet: ByIdentity(Arc::clone(&fixed.sheet)),
            fixed: Some(fixed.clone()),
            check: CheckSettings { threshold, ..asked },
            viewed_lod,
        };
        inspected::follow(&mut self.inspected, services, key, "Checking the result");
    }

    /// The settings that give the last result and its verdict.
    pub(crate) fn last_settings(&self) -> Option<FixSettings> {
        let mut settings = self.fixed.last()?.key.settings.clone();
        if let FixSettings::Pack(pack) = &mut settings {
            pack.target.threshold = self.shown()?.key.check.threshold;
        }
        Some(settings)
    }

    /// Writes the result that is shown.
    pub(crate) fn start_export(&mut self, services: &mut Services, folder: PathBuf) {
        let Some(shown) = self.shown().cloned() else { return };
        let Some(fixed) = shown.key.fixed.clone() else { return };
        self.export.start_folder(services, folder, move |folder, progress| {
            let written = atlas::export(&fixed, Some(&shown.value.checked), folder, progress)?;
            let others = text::counted(written.files.len() - 1, "other file");
            Ok(format!("Wrote {} and {others}.{}", written.metadata, left_behind(&written.stale)))
        });
    }
}
