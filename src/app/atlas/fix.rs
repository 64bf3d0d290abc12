//! The repair or repack that is being tried, and its export.

use std::path::PathBuf;

use super::scene::{Scene, SceneKey, Shown};
use crate::app::services::Services;
use crate::app::tasks::derived::{ByIdentity, Derived};
use crate::app::tasks::stale::Stale;
use crate::app::widgets::export::{Export, left_behind};
use crate::atlas::fix::export::{self, OutputSettings};
use crate::atlas::fix::pack::{self, PackSettings};
use crate::atlas::fix::repair::{self, RepairSettings};
use crate::atlas::{CheckSettings, Sheet};
use crate::support::settings::flags::CommandLine;
use crate::support::text;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Way {
    Repair,
    Repack,
}

#[derive(Clone, PartialEq)]
enum Plan {
    Repair(RepairSettings),
    Pack(PackSettings),
}

impl Plan {
    fn output(&self) -> &OutputSettings {
        match self {
            Self::Repair(settings) => &settings.output,
            Self::Pack(settings) => &settings.output,
        }
    }
}

#[derive(Default)]
pub struct Fix {
    /// `None` leaves the atlas as it is.
    pub way: Option<Way>,
    /// Its max LOD, compression and sampling follow the check's. A repair takes its file options.
    pub pack: PackSettings,
    pub export: Export,
    made: Derived<(ByIdentity<Sheet>, Plan), ByIdentity<Sheet>>,
    scene: Derived<SceneKey, Scene>,
}

impl Fix {
    /// Starts again for another atlas. An export that is under way goes on.
    pub fn restart(&mut self, way: Option<Way>) {
        self.way = way;
        self.made = Derived::default();
        self.scene = Derived::default();
        (self.pack.tile, self.pack.cut_out) = Default::default();
    }

    /// The last result, which stays while the next is made.
    pub fn shown(&self) -> Option<&Shown> {
        self.way.and(self.scene.last())
    }

    pub fn stale(&self) -> Option<Stale> {
        self.made.stale().or_else(|| self.scene.stale())
    }

    /// Whether the result that is shown is that of the settings that are.
    pub fn is_current(&self) -> bool {
        self.shown().is_some() && self.stale().is_none()
    }

    pub fn is_busy(&self) -> bool {
        self.made.is_running() || self.scene.is_running() || self.export.is_running()
    }

    pub fn update(
        &mut self,
        services: &mut Services,
        source: &ByIdentity<Sheet>,
        check: &CheckSettings,
        viewed_lod: u32,
    ) {
        self.export.update(services);
        let conditions = check.conditions(source);
        self.pack.max_lod = check.usage.max_lod.or(source.usage.max_lod).unwrap_or(CheckSettings::USUAL_LOD);
        self.pack.compress = conditions.compress;
        self.pack.sampling = conditions.sampling;
        let plan = match self.way {
            Some(Way::Repair) => Plan::Repair(RepairSettings { check: *check, output: self.pack.output.clone() }),
            // The Pack panel asks them.
            Some(Way::Repack) if source.has_open_questions() => return self.restart(self.way),
            Some(Way::Repack) => Plan::Pack(self.pack.clone()),
            None => return self.restart(None),
        };
        let wanted = (source.clone(), plan);
        self.made.follow(services, wanted, "Fixing the atlas", |(source, plan), progress| match plan {
            Plan::Repair(settings) => repair::repair(source, settings, progress).map(ByIdentity::new),
            Plan::Pack(settings) => pack::pack(source, settings, progress).map(ByIdentity::new),
        });
        let Some(made) = self.made.last() else { return };
        let (source, plan) = &made.key;
        let check = match plan {
            Plan::Repair(settings) => settings.check_of(source),
            Plan::Pack(settings) => CheckSettings { threshold: check.threshold, ..settings.check() },
        };
        let key = SceneKey { sheet: made.value.clone(), source: Some(source.clone()), check, viewed_lod };
        super::model::follow_scene(&mut self.scene, services, key, "Checking the result");
    }

    /// The command that makes the last result, from one that `start` begins.
    pub fn command_line(&self, start: impl Fn(&str) -> CommandLine) -> Option<CommandLine> {
        Some(match &self.made.last()?.key.1 {
            Plan::Repair(settings) => start("repair").settings(settings),
            Plan::Pack(settings) => start("pack").settings(settings),
        })
    }

    /// Writes the result that is shown.
    pub fn start_export(&mut self, services: &mut Services, folder: PathBuf) {
        let (Some(made), Some(shown)) = (self.made.last().cloned(), self.shown().cloned()) else { return };
        self.export.start_folder(services, folder, move |folder, progress| {
            let (source, plan) = &made.key;
            let Scene { measurement, cache, .. } = &shown.value;
            let written =
                export::write(&made.value, source, (&measurement.conditions, cache), plan.output(), folder, progress)?;
            let others = text::counted(written.files.len() - 1, "other file");
            Ok(format!("Wrote {} and {others}.{}", written.metadata, left_behind(&written.stale)))
        });
    }
}
