//! What the Atlas workspace's panels share: settings, selection, and all that is derived from them.

use std::sync::Arc;

use crate::app::derived::{Derived, Made, Same};
use crate::app::services::Services;
use crate::app::widgets::flat_pane::FlatPane;
use crate::atlas::bleed::{self, Measurement};
use crate::atlas::check::Report;
use crate::atlas::{self, CheckSettings, GridSettings, Sheet, mips, neighbours};
use crate::render::Gpu;
use crate::render::atlas::{AtlasView, AtlasViewSettings, FrameBuffers, PageTexture};
use crate::support::{InFile, Progress, Result, Source};

#[derive(Clone, PartialEq)]
pub struct Request {
    /// A new one, even of the same path, reads the files again.
    pub source: Same<Source>,
    pub grid: GridSettings,
    pub check: CheckSettings,
    /// The coarsest LOD that has been looked at, which may be past the one that is checked.
    pub viewed_lod: u32,
}

pub struct Scene {
    pub sheet: Arc<Sheet>,
    pub measurement: Arc<Measurement>,
    pub report: Report,
    /// Per page.
    pub textures: Vec<PageTexture>,
    pub frames: Vec<FrameBuffers>,
}

pub type Shown = Same<Made<Request, Scene>>;
/// The neighbour test's image, made from the sheet, the page and the LOD whose reach it allows for.
pub type TestImage = Same<Made<(Same<Sheet>, usize, u32), PageTexture>>;

impl Scene {
    /// Keeps each stage of `last` whose settings haven't changed.
    fn make(gpu: &Gpu, request: &Request, last: Option<&Made<Request, Self>>, progress: &Progress) -> Result<Self> {
        let last = last
            .filter(|last| last.key.source == request.source && last.key.grid == request.grid)
            .map(|last| &last.value);
        let (sheet, textures) = match last {
            Some(last) => (Arc::clone(&last.sheet), last.textures.clone()),
            None => {
                let sheet = atlas::load(&request.source, &request.grid, progress)?;
                let textures = sheet
                    .pages
                    .iter()
                    .map(|page| PageTexture::upload(gpu, &page.image, page.premultiplied).in_file(&page.file));
                let textures = textures.collect::<Result<_>>()?;
                (Arc::new(sheet), textures)
            }
        };
        let last_lod = request.check.max_lod.max(request.viewed_lod);
        let (measurement, frames) = match last.filter(|last| last.measurement.last_lod >= last_lod) {
            Some(last) => (Arc::clone(&last.measurement), last.frames.clone()),
            None => {
                let measurement = bleed::measure(&sheet, last_lod, progress)?;
                let frames =
                    (0..sheet.pages.len()).map(|page| FrameBuffers::upload(gpu, &sheet, page, &measurement)).collect();
                (Arc::new(measurement), frames)
            }
        };
        Ok(Self { report: Report::of(&sheet, &measurement, &request.check), sheet, measurement, textures, frames })
    }
}

pub struct Model {
    pub request: Option<Request>,
    pub view: AtlasViewSettings,
    pub pane: FlatPane,
    /// An index into the frames.
    pub selection: Option<usize>,
    scene: Derived<Request, Scene>,
    test_image: Derived<(Same<Sheet>, usize, u32), PageTexture>,
}

impl Default for Model {
    fn default() -> Self {
        let view = AtlasViewSettings { outlines: true, ..AtlasViewSettings::default() };
        Self {
            request: None,
            view,
            pane: FlatPane::default(),
            selection: None,
            scene: Derived::default(),
            test_image: Derived::default(),
        }
    }
}

impl Model {
    pub fn open(&mut self, source: Source) {
        let check = self.request.as_ref().map(|request| request.check).unwrap_or_default();
        self.request = Some(Request { source: Same::new(source), grid: GridSettings::default(), check, viewed_lod: 0 });
    }

    pub fn reload(&mut self) {
        if let Some(request) = &mut self.request {
            request.source = Same::new(Source::clone(&request.source));
        }
    }

    pub fn shown(&self) -> Option<Shown> {
        self.scene.last().cloned()
    }

    pub fn test_image(&self, shown: &Shown) -> Option<TestImage> {
        self.test_image
            .last()
            .filter(|image| Arc::ptr_eq(&image.key.0.0, &shown.value.sheet) && image.key.1 == self.view.page)
            .cloned()
    }

    pub fn is_busy(&self) -> bool {
        self.scene.is_running() || self.test_image.is_running()
    }

    /// The coarsest LOD that the page in view can be forced to.
    pub fn last_lod(&self) -> f32 {
        let page = self.scene.last().and_then(|shown| shown.value.sheet.pages.get(self.view.page));
        page.map_or(0.0, |page| mips::last_level(page.size()) as f32).min(*AtlasViewSettings::LODS.end())
    }

    /// Selects a frame, and shows it close up among its neighbours.
    pub fn go_to(&mut self, sheet: &Sheet, index: usize) {
        let frame = &sheet.frames[index];
        let margin = f64::from(frame.rect.size().max_element()) * 0.5 + 16.0;
        (self.selection, self.view.page) = (Some(index), frame.page);
        self.pane.frame(frame.rect.min.as_dvec2() - margin, frame.rect.max.as_dvec2() + margin);
    }

    pub fn update(&mut self, services: &mut Services) {
        let (before, gpu) = (self.shown(), services.gpu.clone());
        let Some(request) = &mut self.request else { return };
        if self.view.lod > request.check.max_lod as f32 {
            request.viewed_lod = request.viewed_lod.max(self.view.lod.ceil() as u32);
        }
        let label = |request: &Request| request.source.file_name();
        self.scene.update(services, request, label, move |request, last, progress| {
            Scene::make(&gpu, request, last, progress)
        });
        let Some(shown) = self.shown() else { return };
        let sheet = &shown.value.sheet;
        if before.is_some_and(|before| before.key.source.to_string() != shown.key.source.to_string()) {
            (self.selection, self.view.page) = (None, 0);
            self.pane.fit();
        }
        self.selection = self.selection.filter(|frame| *frame < sheet.frames.len());
        self.view.page = self.view.page.min(sheet.pages.len() - 1);
        self.view.lod = self.view.lod.min(self.last_lod());

        if self.view.view == AtlasView::Neighbours || self.test_image.is_running() {
            let key =
                (Same(Arc::clone(sheet)), self.view.page, shown.key.check.max_lod.max(self.view.lod.ceil() as u32));
            let gpu = services.gpu.clone();
            self.test_image.follow(services, key, "Colouring frames", move |(sheet, page, lod), _| {
                PageTexture::upload(&gpu, &neighbours::test_image(sheet, *page, *lod), true)
            });
        }
    }
}
