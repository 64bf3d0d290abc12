//! The second texture that some views draw with.

use super::inspected::ShownSheet;
use crate::app::services::Services;
use crate::app::tasks::derived::{ByIdentity, Derived, Made};
use crate::atlas::Levels;
use crate::render::atlas::{AtlasView, AtlasViewSettings, PageTexture};

#[derive(Clone, PartialEq)]
pub(crate) struct CompanionKey {
    levels: ByIdentity<Levels>,
    view: AtlasView,
    /// The LOD whose reach the neighbour test allows for; 0 in other views.
    reach_lod: u32,
}

impl CompanionKey {
    fn new(shown: &ShownSheet, view: &AtlasViewSettings) -> Self {
        let furthest = shown.value.report().max_lod.max(view.lod.ceil() as u32);
        Self {
            levels: shown.value.map(view.page, view.map).levels.clone(),
            view: view.view,
            reach_lod: if view.view == AtlasView::Neighbours { furthest } else { 0 },
        }
    }
}

pub(crate) type Companion = ByIdentity<Made<CompanionKey, Option<PageTexture>>>;

#[derive(Default)]
pub(crate) struct CompanionMaker(Derived<CompanionKey, Option<PageTexture>>);

impl CompanionMaker {
    pub(crate) fn follow(&mut self, services: &mut Services, shown: ShownSheet, view: AtlasViewSettings) {
        if !view.view.has_companion() && !self.is_running() {
            return;
        }
        let gpu = services.gpu.clone();
        self.0.follow(services, CompanionKey::new(&shown, &view), "Preparing the view", move |key, _| {
            let texture = &shown.value.map(view.page, view.map).texture;
            Ok(texture.companion(&gpu, key.view, &shown.value.sheet, view.page, &key.levels, key.reach_lod))
        });
    }

    /// The view's second texture, once it is made. One for another reach will do until the next is ready.
    pub(crate) fn made_for(&self, shown: &ShownSheet, view: &AtlasViewSettings) -> Option<Companion> {
        let wanted = CompanionKey::new(shown, view);
        self.0.last().filter(|made| made.key.levels == wanted.levels && made.key.view == wanted.view).cloned()
    }

    pub(crate) fn is_running(&self) -> bool {
        self.0.is_running()
    }
}
