//! Giving the document a second volume to compare with, and taking it away.

use super::document::VolumeDocument;
use crate::app::tasks::derived::ByIdentity;
use crate::render::volume::RaymarchView;
use crate::support::Source;
use crate::volume::{SvtSettings, VolumeReadSettings};

impl VolumeDocument {
    /// Opens `after`, with the wipe between it and `before`. Frames of sequences are paired by name or by number.
    pub(crate) fn compare(&mut self, after: Source, before: Source) {
        self.open(after, VolumeReadSettings::default(), &SvtSettings::default());
        self.compare_with(before);
    }

    /// For the volume that is open, or is being opened.
    pub(crate) fn compare_with(&mut self, reference: Source) {
        self.set_reference(Some(reference));
        if self.view.view != RaymarchView::Difference {
            self.view.view = RaymarchView::Wipe;
        }
    }

    pub(crate) fn stop_comparing(&mut self) {
        self.set_reference(None);
        self.view.view = RaymarchView::Shaded;
    }

    pub(crate) fn set_reference(&mut self, reference: Option<Source>) {
        if let Some(recipe) = &mut self.recipe {
            recipe.reference = reference.map(ByIdentity::new);
        }
    }

    /// Whether one was asked for. It may still be loading, or have failed to.
    pub(crate) fn wants_reference(&self) -> bool {
        self.recipe.as_ref().is_some_and(|recipe| recipe.reference.is_some())
    }

    pub(super) fn leave_views_of_no_reference(&mut self) {
        if self.wants_reference() {
            return;
        }
        for view in [&mut self.view.view, &mut self.slice_view] {
            if *view == RaymarchView::Difference {
                *view = RaymarchView::Shaded;
            }
        }
    }
}
