//! The texture as the pictures sample it, with the tiles that are resident for the camera.

use super::prepared::ShownVolume;
use super::true_copies::TrueCopy;
use crate::app::services::Services;
use crate::app::tasks::derived::{ByIdentity, Derived, Made};
use crate::app::tasks::stale::Stale;
use crate::render::volume::{RaymarchSettings, Shot, SvtTextures};
use crate::volume::SvtSampling;
use crate::volume::svt::{Residency, Svt, SvtSampler, SvtViewpoint};

/// An SVT as it is being sampled. Every picture of it depends on all of this.
#[derive(Clone, PartialEq)]
pub(crate) struct Sampled {
    pub shown: ShownVolume,
    /// `None` while every tile is resident.
    streamed: Option<ByIdentity<Made<StreamKey, Streamed>>>,
    sampling: SvtSampling,
}

impl Sampled {
    /// `None` while every tile is resident.
    pub(crate) fn residency(&self) -> Option<&Residency> {
        self.streamed.as_ref().map(|streamed| &streamed.value.residency)
    }

    pub(crate) fn sampler(&self) -> SvtSampler<'_> {
        let svt = &self.shown.value.built.svt;
        let table = self.residency().map_or(&svt.table, |residency| &residency.table);
        SvtSampler { svt, table, settings: self.sampling }
    }

    pub(crate) fn shot<'a>(&'a self, truth: Option<&'a TrueCopy>, settings: RaymarchSettings) -> Shot<'a> {
        let prepared = &self.shown.value;
        Shot {
            svt: &prepared.built.svt,
            textures: self.streamed.as_ref().map_or(&prepared.textures, |streamed| &streamed.value.textures),
            look: &prepared.look_textures,
            truth: truth.map(|truth| &truth.value),
            sampling: self.sampling,
            settings,
        }
    }
}

#[derive(Clone, PartialEq)]
struct StreamKey {
    svt: ByIdentity<Svt>,
    megabytes: f32,
    viewpoint: SvtViewpoint,
}

struct Streamed {
    residency: Residency,
    /// With the residency's page table.
    textures: SvtTextures,
}

/// Keeps the resident tiles up with the camera.
#[derive(Default)]
pub(crate) struct TileStreaming(Derived<StreamKey, Streamed>);

impl TileStreaming {
    pub(crate) fn update(
        &mut self,
        shown: &ShownVolume,
        sampling: SvtSampling,
        viewpoint: SvtViewpoint,
        services: &mut Services,
    ) {
        let Some(megabytes) = sampling.resident else {
            *self = Self::default();
            return;
        };
        // Each answer is awaited, or a moving camera would cancel every one.
        let key = self.0.pending().unwrap_or(StreamKey { svt: shown.value.svt_identity(), megabytes, viewpoint });
        let gpu = services.gpu.clone();
        let textures = shown.value.textures.clone();
        self.0.follow(services, key, "Streaming", move |key, _| {
            let residency = Residency::within_budget(&key.svt, key.megabytes, &key.viewpoint);
            let textures = textures.with_table(&gpu, &residency.table);
            Ok(Streamed { residency, textures })
        });
    }

    pub(crate) fn sampled(&self, shown: &ShownVolume, sampling: SvtSampling) -> Sampled {
        let is_limited = sampling.resident.is_some();
        let streamed = self.0.last().filter(|streamed| is_limited && streamed.key.svt == shown.value.svt_identity());
        let sampling = shown.value.built.svt.possible_sampling(sampling);
        Sampled { shown: shown.clone(), streamed: streamed.cloned(), sampling }
    }

    pub(crate) fn stale(&self) -> Option<Stale> {
        self.0.stale()
    }

    pub(crate) fn is_running(&self) -> bool {
        self.0.is_running()
    }
}
