//! The volumes that views compare with, each copied to the GPU only once a view needs it.

use super::prepared::ShownVolume;
use crate::app::services::Services;
use crate::app::tasks::derived::{ByIdentity, Derived, Made};
use crate::render::volume::{RaymarchView, TruthKind, TruthTextures};
use crate::volume::svt::{Svt, TrueMips};

const KINDS: [TruthKind; 3] = [TruthKind::AsStored, TruthKind::Exact, TruthKind::Reference];

pub(crate) type TrueCopy = ByIdentity<Made<TrueCopyKey, TruthTextures>>;

#[derive(Clone, PartialEq)]
pub(crate) struct TrueCopyKey {
    svt: ByIdentity<Svt>,
    mips: ByIdentity<TrueMips>,
}

impl TrueCopyKey {
    fn new(shown: &ShownVolume, kind: TruthKind) -> Self {
        let mips = kind.mips(&shown.value.built, shown.value.reference.as_ref());
        Self { svt: shown.value.svt_identity(), mips: ByIdentity(mips.clone()) }
    }
}

/// One for each of [`KINDS`].
#[derive(Default)]
pub(crate) struct TrueCopies([Derived<TrueCopyKey, TruthTextures>; 3]);

impl TrueCopies {
    /// Makes the copies that these views need, and drops any that is of another texture.
    pub(crate) fn update(&mut self, shown: &ShownVolume, views: [RaymarchView; 2], services: &mut Services) {
        for (copy, kind) in self.0.iter_mut().zip(KINDS) {
            let key = TrueCopyKey::new(shown, kind);
            if views.iter().any(|view| view.needs_truth() && view.truth_kind() == kind) {
                let gpu = services.gpu.clone();
                let shown = shown.clone();
                copy.follow(services, key, "Copying the source volume", move |_, progress| {
                    TruthTextures::upload(&gpu, &shown.value.built, shown.value.reference.as_ref(), kind, progress)
                });
            } else if copy.made_from(&key).is_none() {
                *copy = Derived::default();
            }
        }
    }

    /// The copy that a view compares with, if it needs one and it is there.
    pub(crate) fn get(&self, shown: &ShownVolume, view: RaymarchView) -> Option<TrueCopy> {
        self.needed_by(view)?.made_from(&TrueCopyKey::new(shown, view.truth_kind())).cloned()
    }

    /// Why a view that compares with another volume doesn't yet, or won't.
    pub(crate) fn why_missing(&self, shown: &ShownVolume, view: RaymarchView) -> Option<&'static str> {
        let copy = self.needed_by(view)?;
        let key = TrueCopyKey::new(shown, view.truth_kind());
        if copy.made_from(&key).is_some() {
            None
        } else if copy.has_given_up(&key) {
            Some("There is no copy of the source volume to compare with. Reload to make it again.")
        } else {
            Some("Copying the source volume…")
        }
    }

    pub(crate) fn is_running(&self) -> bool {
        self.0.iter().any(Derived::is_running)
    }

    fn needed_by(&self, view: RaymarchView) -> Option<&Derived<TrueCopyKey, TruthTextures>> {
        view.needs_truth().then(|| &self.0[view.truth_kind() as usize])
    }
}
