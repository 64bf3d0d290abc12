//! The true volume on the GPU, copied there only once a view compares with it.

use super::prepared::ShownVolume;
use crate::app::services::Services;
use crate::app::tasks::derived::{ByIdentity, Derived, Made};
use crate::render::volume::{RaymarchView, TruthPrecision, TruthTextures};
use crate::volume::svt::{Svt, TrueMips};

pub(crate) type TrueCopy = ByIdentity<Made<TrueCopyKey, TruthTextures>>;

#[derive(Clone, PartialEq)]
pub(crate) struct TrueCopyKey {
    svt: ByIdentity<Svt>,
    mips: ByIdentity<TrueMips>,
}

impl TrueCopyKey {
    fn new(shown: &ShownVolume) -> Self {
        Self { svt: shown.value.svt_identity(), mips: shown.value.truth_identity() }
    }
}

#[derive(Default)]
pub(crate) struct TrueCopies {
    as_stored: Derived<TrueCopyKey, TruthTextures>,
    exact: Derived<TrueCopyKey, TruthTextures>,
}

impl TrueCopies {
    /// Makes the copies that these views need, and drops any that is of another texture.
    pub(crate) fn update(&mut self, shown: &ShownVolume, views: [RaymarchView; 2], services: &mut Services) {
        let copies = [(&mut self.as_stored, TruthPrecision::AsStored), (&mut self.exact, TruthPrecision::Exact)];
        for (copy, precision) in copies {
            let key = TrueCopyKey::new(shown);
            if views.iter().any(|view| view.needs_truth() && view.truth_precision() == precision) {
                let gpu = services.gpu.clone();
                copy.follow(services, key, "Copying the true volume", move |key, progress| {
                    TruthTextures::upload(&gpu, &key.svt, &key.mips, precision, progress)
                });
            } else if copy.made_from(&key).is_none() {
                *copy = Derived::default();
            }
        }
    }

    /// The copy that a view compares with, if it needs one and it is there.
    pub(crate) fn get(&self, shown: &ShownVolume, view: RaymarchView) -> Option<TrueCopy> {
        self.needed_by(view)?.made_from(&TrueCopyKey::new(shown)).cloned()
    }

    /// Why a view that compares with the true volume doesn't yet, or won't.
    pub(crate) fn why_missing(&self, shown: &ShownVolume, view: RaymarchView) -> Option<&'static str> {
        let copy = self.needed_by(view)?;
        let key = TrueCopyKey::new(shown);
        if copy.made_from(&key).is_some() {
            None
        } else if copy.has_given_up(&key) {
            Some("There is no copy of the true volume to compare with. Reload to make it again.")
        } else {
            Some("Copying the true volume…")
        }
    }

    pub(crate) fn is_running(&self) -> bool {
        self.as_stored.is_running() || self.exact.is_running()
    }

    fn needed_by(&self, view: RaymarchView) -> Option<&Derived<TrueCopyKey, TruthTextures>> {
        let copy = match view.truth_precision() {
            TruthPrecision::AsStored => &self.as_stored,
            TruthPrecision::Exact => &self.exact,
        };
        view.needs_truth().then_some(copy)
    }
}
