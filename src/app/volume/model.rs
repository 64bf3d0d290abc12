//! What the Volume workspace's panels share: settings, selection, and all that is derived from them.

use std::sync::Arc;

use glam::{DVec3, IVec3};

use super::scene::{Request, Scene};
use crate::app::derived::{Derived, Made, Same};
use crate::app::services::Services;
use crate::render::volume::{RaymarchSettings, RaymarchView, SvtTextures};
use crate::support::Source;
use crate::support::camera::Orbit;
use crate::volume::SvtSettings;
use crate::volume::check::{CheckSettings, Report};
use crate::volume::look::LookSettings;
use crate::volume::svt::{Page, PageTable, Residency, Svt, TexelFormat, TrueMips};

pub type Shown = Same<Made<Request, Scene>>;
/// A residency and its page table on the GPU, made from the SVT, the budget and the eye's page.
pub type Streamed = Same<Made<(Same<Svt>, u64, IVec3), (Residency, SvtTextures)>>;
pub type Truth = Same<Made<(Same<TrueMips>, [TexelFormat; 2]), SvtTextures>>;

#[derive(Default)]
pub struct Model {
    pub request: Option<Request>,
    pub view: RaymarchSettings,
    /// In megabytes. `None` keeps every tile resident.
    pub budget: Option<f32>,
    /// `None` frames the volume.
    pub orbit: Option<Orbit>,
    /// Where the camera last was, in the scene.
    pub eye: DVec3,
    pub selection: Option<Page>,
    scene: Derived<Request, Scene>,
    report: Derived<Same<Svt>, Report>,
    truth: Derived<(Same<TrueMips>, [TexelFormat; 2]), SvtTextures>,
    streamed: Derived<(Same<Svt>, u64, IVec3), (Residency, SvtTextures)>,
}

impl Model {
    pub fn open(&mut self, source: Source, svt: SvtSettings) {
        self.request = Some(Request { source: Same::new(source), svt, look: LookSettings::default() });
    }

    pub fn reload(&mut self) {
        if let Some(request) = &mut self.request {
            request.source = Same::new(Source::clone(&request.source));
        }
    }

    pub fn shown(&self) -> Option<Shown> {
        self.scene.last().cloned()
    }

    pub fn report(&self, shown: &Shown) -> Option<Same<Made<Same<Svt>, Report>>> {
        self.report.made_from(&svt_of(shown)).cloned()
    }

    pub fn truth(&self, shown: &Shown) -> Option<Truth> {
        self.truth.made_from(&truth_key(shown)).cloned()
    }

    /// `None` while every tile is resident.
    pub fn streamed(&self, shown: &Shown) -> Option<Streamed> {
        self.streamed.last().filter(|streamed| self.budget.is_some() && streamed.key.0 == svt_of(shown)).cloned()
    }

    pub fn is_busy(&self) -> bool {
        self.scene.is_running() || self.report.is_running() || self.truth.is_running() || self.streamed.is_running()
    }

    pub fn update(&mut self, services: &mut Services) {
        let (before, gpu) = (self.shown(), services.gpu.clone());
        let Some(request) = &mut self.request else { return };
        let label = |request: &Request| request.source.file_name();
        self.scene.update(services, request, label, move |request, last, progress| {
            Scene::make(&gpu, request, last, progress)
        });
        let Some(shown) = self.shown() else { return };
        if let Some(before) = before.filter(|before| *before != shown) {
            self.forget_what_no_longer_holds(&before, &shown);
        }

        let preview = shown.value.preview.clone();
        self.report.follow(services, svt_of(&shown), "Checking", move |svt, progress| {
            Report::of(svt, &preview.mips, &preview.settings, &CheckSettings::default(), progress)
        });
        if self.view.view == RaymarchView::Bleed || self.truth.is_running() {
            let (gpu, preview) = (services.gpu.clone(), shown.value.preview.clone());
            self.truth.follow(services, truth_key(&shown), "Copying the true volume", move |_, progress| {
                SvtTextures::upload_truth(&gpu, &preview, progress)
            });
        }
        self.stream(&shown, services);
    }

    fn forget_what_no_longer_holds(&mut self, before: &Shown, shown: &Shown) {
        let is_other_file = before.key.source.to_string() != shown.key.source.to_string();
        if is_other_file || before.key.look.up != shown.key.look.up || before.key.svt.channels != shown.key.svt.channels
        {
            self.orbit = None;
        }
        if is_other_file {
            (self.budget, self.view.mip, self.view.density) = (None, None, RaymarchSettings::default().density);
        }
        if is_other_file || before.value.preview.svt.layout != shown.value.preview.svt.layout {
            self.selection = None;
        }
    }

    fn stream(&mut self, shown: &Shown, services: &mut Services) {
        let Some(budget) = self.budget else { return self.streamed = Derived::default() };
        let (gpu, textures, layout) =
            (services.gpu.clone(), shown.value.textures.clone(), shown.value.preview.svt.layout);
        let eye_page = (shown.value.look.look.voxels_to_scene.inverse().transform_point3(self.eye)
            / f64::from(layout.tile))
        .as_ivec3();
        self.streamed.follow(
            services,
            (svt_of(shown), (budget * 1e6) as u64, eye_page),
            "Streaming",
            move |(svt, budget, eye_page), _| {
                let eye = (eye_page.as_dvec3() + 0.5) * f64::from(layout.tile) + layout.origin.as_dvec3();
                let residency = Residency::within_budget(svt, *budget, eye);
                let textures = textures.with_table(&gpu, &residency.table);
                Ok((residency, textures))
            },
        );
    }
}

/// The page table in use.
pub fn table_of<'a>(shown: &'a Shown, streamed: Option<&'a Streamed>) -> &'a PageTable {
    streamed.map_or(&shown.value.preview.svt.table, |streamed| &streamed.value.0.table)
}

fn svt_of(shown: &Shown) -> Same<Svt> {
    Same(Arc::clone(&shown.value.preview.svt))
}

fn truth_key(shown: &Shown) -> (Same<TrueMips>, [TexelFormat; 2]) {
    (Same(Arc::clone(&shown.value.preview.mips)), [0, 1].map(|attribute| shown.key.svt.attribute_format(attribute)))
}
