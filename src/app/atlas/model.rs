//! What the Atlas workspace's panels share: settings, selection, and all that is derived from them.

use glam::DVec2;

use super::fix::{Fix, Way};
use super::scene::{Scene, SceneKey, Shown};
use crate::app::services::Services;
use crate::app::tasks::derived::{ByIdentity, Derived, Made, ReadsFiles};
use crate::app::tasks::stale::Stale;
use crate::app::widgets::flat_pane::FlatPane;
use crate::atlas::fix::pack::PackSettings;
use crate::atlas::measure::explain::{Explanation, Gutter};
use crate::atlas::report::diagnose::{Place, Remedy};
use crate::atlas::sampling::levels::Levels;
use crate::atlas::sheet::Format;
use crate::atlas::{self, CheckSettings, Compression, ReadSettings, Sheet};
use crate::render::atlas::{AtlasView, AtlasViewSettings, PageTexture};
use crate::support::Source;
use crate::texture::mips;

/// How fast the forced LOD sweeps when it plays.
const LODS_PER_SECOND: f64 = 1.0;

#[derive(Clone, PartialEq)]
pub struct Request {
    /// A new one, even of the same path, reads the files again.
    pub source: ByIdentity<Source>,
    pub read: ReadSettings,
}

impl ReadsFiles for Request {
    type Source = Source;

    fn source(&self) -> &ByIdentity<Source> {
        &self.source
    }
}

/// A view's second texture is made from the levels, the view, and the LOD whose reach it allows for.
type CompanionKey = (ByIdentity<Levels>, AtlasView, u32);
pub type Companion = ByIdentity<Made<CompanionKey, Option<PageTexture>>>;

/// The sample of the selected frame that the panels explain.
pub struct Focus {
    pub place: Place,
    pub explanation: Explanation,
    pub gutter: Gutter,
    /// The neighbour to blame, if the sample bleeds.
    pub culprit: Option<usize>,
    made_from: (Shown, Place, Option<DVec2>),
}

pub struct Model {
    pub request: Option<Request>,
    pub check: CheckSettings,
    pub view: AtlasViewSettings,
    /// Whether the selected frame's gutter and reach are drawn.
    pub marks_reach: bool,
    pub pane: FlatPane,
    /// An index into the frames, which a repair and a repack keep in their order.
    pub selection: Option<usize>,
    /// The position in the selected frame that was clicked. With none, its worst sample is explained.
    pub probe: Option<DVec2>,
    pub focus: Option<Focus>,
    pub fix: Fix,
    /// Whether the panels show the fix's result, if there is one.
    pub shows_fixed: bool,
    /// The time at which the LOD would have started to sweep from 0.
    playing_since: Option<f64>,
    viewed_lod: u32,
    shown: Option<Shown>,
    loaded: Derived<Request, ByIdentity<Sheet>>,
    original: Derived<SceneKey, Scene>,
    companion: Derived<CompanionKey, Option<PageTexture>>,
    /// The sheet that the selection and the pane were last fitted to, unless another atlas was opened since.
    fitted_to: Option<ByIdentity<Sheet>>,
}

impl Default for Model {
    fn default() -> Self {
        Self {
            request: None,
            check: CheckSettings::default(),
            view: AtlasViewSettings { outlines: true, ..AtlasViewSettings::default() },
            marks_reach: true,
            pane: FlatPane::default(),
            selection: None,
            probe: None,
            focus: None,
            fix: Fix::default(),
            shows_fixed: true,
            playing_since: None,
            viewed_lod: 0,
            shown: None,
            loaded: Derived::default(),
            original: Derived::default(),
            companion: Derived::default(),
            fitted_to: None,
        }
    }
}

pub fn follow_scene(scene: &mut Derived<SceneKey, Scene>, services: &mut Services, key: SceneKey, label: &str) {
    let gpu = services.gpu.clone();
    let last = scene.last().cloned();
    scene.follow(services, key, label, move |key, progress| {
        Scene::make(&gpu, key, last.as_ref().map(|last| &last.value), progress)
    });
}

pub struct Setup {
    loaded: ByIdentity<Made<Request, ByIdentity<Sheet>>>,
    check: CheckSettings,
    view: AtlasViewSettings,
    selection: Option<usize>,
    way: Option<Way>,
    pack: PackSettings,
    shows_fixed: bool,
}

impl Model {
    pub fn setup(&self) -> Option<Setup> {
        let Self { check, view, selection, shows_fixed, .. } = *self;
        Some(Setup {
            loaded: self.loaded()?,
            check,
            view,
            selection,
            way: self.fix.way,
            pack: self.fix.pack.clone(),
            shows_fixed,
        })
    }

    /// A sheet holds nothing of the GPU, so it stays as it was read.
    pub fn resume(&mut self, Setup { loaded, check, view, selection, way, pack, shows_fixed }: Setup) {
        self.check = check;
        self.view = view;
        self.selection = selection;
        self.shows_fixed = shows_fixed;
        self.fix.way = way;
        self.fix.pack = pack;
        self.fitted_to = Some(loaded.value.clone());
        self.request = Some(loaded.key.clone());
        self.loaded = Derived::holding(loaded);
    }

    pub fn open(&mut self, source: Source) {
        self.request = Some(Request { source: ByIdentity::new(source), read: ReadSettings::default() });
    }

    pub fn reload(&mut self) {
        if let Some(request) = &mut self.request {
            request.source = ByIdentity::new(Source::clone(&request.source));
            self.loaded.expire();
        }
    }

    pub fn stale_files(&self) -> Option<Stale> {
        self.loaded.expiry()
    }

    /// The Pack panel and the scene show the original beside its fix, so both must be current.
    pub fn stale_check(&self) -> Option<Stale> {
        self.loaded.last()?;
        let is_original_alone = self.original().is_some() && self.fix.shown().is_none();
        let of_fix = self.fix.stale().filter(|_| !is_original_alone);
        self.loaded.stale().or_else(|| self.original.stale()).or(of_fix)
    }

    /// What was read, with the request for it.
    pub fn loaded(&self) -> Option<ByIdentity<Made<Request, ByIdentity<Sheet>>>> {
        self.loaded.last().cloned()
    }

    /// None for loose images.
    pub fn original(&self) -> Option<&Shown> {
        self.original.last()
    }

    /// It changes only between frames, so the selection and the page are valid for it in every panel.
    pub fn shown(&self) -> Option<Shown> {
        self.shown.clone()
    }

    pub fn is_busy(&self) -> bool {
        self.loaded.is_running() || self.original.is_running() || self.companion.is_running() || self.fix.is_busy()
    }

    /// The second texture of the view, once it is made.
    pub fn companion(&self, shown: &Shown) -> Option<Companion> {
        let (levels, view, _) = self.companion_key(shown);
        self.companion.last().filter(|made| made.key.0 == levels && made.key.1 == view).cloned()
    }

    fn companion_key(&self, shown: &Shown) -> CompanionKey {
        let reach = shown.value.report.max_lod.max(self.view.lod.ceil() as u32);
        let levels = shown.value.image(self.view.page, self.view.map).levels.clone();
        (levels, self.view.view, if self.view.view == AtlasView::Neighbours { reach } else { 0 })
    }

    /// The coarsest LOD that the page in view can be forced to.
    pub fn last_lod(&self) -> f32 {
        let size = self.shown().and_then(|shown| Some(shown.value.sheet.pages.get(self.view.page)?.size()));
        size.map_or(0.0, |size| mips::last_level(size) as f32).min(*AtlasViewSettings::LODS.end())
    }

    pub fn is_playing(&self) -> bool {
        self.playing_since.is_some()
    }

    pub fn set_playing(&mut self, is_playing: bool) {
        self.playing_since = is_playing.then_some(f64::NAN);
    }

    pub fn step_to(&mut self, lod: f32) {
        self.view.lod = lod;
        self.playing_since = None;
    }

    pub fn select(&mut self, frame: Option<usize>, probe: Option<DVec2>) {
        self.selection = frame;
        self.probe = probe;
    }

    /// Selects a frame, and shows it close up among its neighbours.
    pub fn go_to(&mut self, sheet: &Sheet, index: usize) {
        let frame = &sheet.frames[index];
        let margin = f64::from(frame.rect.size().max_element()) * 0.5 + 16.0;
        self.select(Some(index), None);
        self.view.page = frame.page;
        self.pane.frame(frame.rect.min.as_dvec2() - margin, frame.rect.max.as_dvec2() + margin);
    }

    pub fn apply(&mut self, remedy: Remedy) {
        match remedy {
            Remedy::Repair => (self.fix.way, self.shows_fixed) = (Some(Way::Repair), true),
            Remedy::Repack => (self.fix.way, self.shows_fixed) = (Some(Way::Repack), true),
            Remedy::SwapRotated => self.request.iter_mut().for_each(|request| request.read.swap_rotated ^= true),
            Remedy::TreatAlphaAs(alpha) => self.check.sampling.alpha = alpha,
            Remedy::Uncompressed => self.check.usage.compress = Some(Compression::None),
        }
    }

    pub fn update(&mut self, services: &mut Services) {
        let Some(loaded) = self.update_loaded(services) else { return };
        let sheet = &loaded.value;
        if sheet.format == Format::Loose {
            self.fix.way = Some(Way::Repack);
        } else {
            let key = SceneKey { sheet: sheet.clone(), source: None, check: self.check, viewed_lod: self.viewed_lod };
            follow_scene(&mut self.original, services, key, &loaded.key.source.file_name());
        }
        self.fix.update(services, sheet, &self.check, self.viewed_lod);
        let fixed = self.fix.shown().filter(|_| self.shows_fixed || self.original().is_none());
        self.shown = fixed.or(self.original()).cloned();
        let Some(shown) = self.shown() else { return };
        self.fit_to(&shown);
        self.play(services, &shown);
        if self.view.lod > shown.value.measurement.last_lod as f32 {
            self.viewed_lod = self.viewed_lod.max(self.view.lod.ceil() as u32);
            services.ctx.request_repaint();
        }
        self.update_focus(&shown);

        let key = self.companion_key(&shown);
        let gpu = services.gpu.clone();
        let at = (self.view.page, self.view.map);
        if self.view.view.has_companion() || self.companion.is_running() {
            self.companion.follow(services, key, "Preparing the view", move |(levels, view, lod), _| {
                let Scene { sheet, .. } = &shown.value;
                Ok(shown.value.image(at.0, at.1).texture.companion(&gpu, *view, sheet, at.0, levels, *lod))
            });
        }
    }

    fn update_loaded(&mut self, services: &mut Services) -> Option<ByIdentity<Made<Request, ByIdentity<Sheet>>>> {
        let before = self.loaded();
        let label = |request: &Request| request.source.file_name();
        self.loaded.update(services, self.request.as_mut()?, label, |request, _, progress| {
            atlas::load(&request.source, &request.read, progress).map(ByIdentity::new)
        });
        let loaded = self.loaded()?;
        if before.is_none_or(|before| before.key.source.to_string() != loaded.key.source.to_string()) {
            // What was said of the last atlas's alpha and use is unlikely to hold for this one.
            (self.check.usage, self.check.sampling.alpha) = Default::default();
            self.original = Derived::default();
            self.fitted_to = None;
            self.viewed_lod = 0;
            self.fix.restart(None);
        }
        Some(loaded)
    }

    /// Keeps the selection and the view valid when another sheet comes to be shown.
    fn fit_to(&mut self, shown: &Shown) {
        let Scene { sheet, report, .. } = &shown.value;
        match self.fitted_to.replace(sheet.clone()) {
            Some(last) if last == *sheet => {}
            Some(last) if !sheet.has_moved_from(&last) => {}
            last => {
                let worst = || report.findings.iter().find_map(|finding| finding.place).map_or(0, |place| place.frame);
                self.select(if last.is_some() { self.selection } else { Some(worst()) }, None);
                self.view.page = self.selection.and_then(|index| sheet.frames.get(index)).map_or(0, |frame| frame.page);
                self.pane.fit();
            }
        }
        self.selection = self.selection.filter(|frame| *frame < sheet.frames.len());
        self.view.page = self.view.page.min(sheet.pages.len() - 1);
        self.view.map = sheet.pages[self.view.page].map_or_colour(self.view.map);
        self.view.lod = self.view.lod.min(self.last_lod());
    }

    fn play(&mut self, services: &Services, shown: &Shown) {
        let top = f64::from(self.last_lod().min(shown.value.measurement.last_lod as f32));
        let Some(since) = self.playing_since.as_mut().filter(|_| top > 0.0) else { return };
        let now = services.ctx.input(|input| input.time);
        if since.is_nan() {
            *since = now - f64::from(self.view.lod) / LODS_PER_SECOND;
        }
        self.view.lod = (top - (((now - *since) * LODS_PER_SECOND) % (2.0 * top) - top).abs()) as f32;
        services.ctx.request_repaint();
    }

    /// Explains the LOD in view, unless nothing was clicked and the frame bleeds only at others.
    fn update_focus(&mut self, shown: &Shown) {
        let Scene { sheet, measurement, report, .. } = &shown.value;
        let Some(frame) = self.selection else { return self.focus = None };
        let measured = measurement.frames[frame].map(self.view.map);
        let map = self.view.map;
        let bleeds = |lod: &u32| measured.worst[*lod as usize].y > report.threshold;
        let in_view = (self.view.lod.round() as u32).min(measurement.last_lod);
        let lod = std::iter::once(in_view).chain(0..=report.max_lod).find(bleeds).filter(|_| self.probe.is_none());
        let place = Place { frame, lod: lod.unwrap_or(in_view), map };
        let made_from = (shown.clone(), place, self.probe);
        if self.focus.as_ref().is_some_and(|focus| focus.made_from == made_from) {
            return;
        }
        let explanation = match self.probe {
            Some(position) => Explanation::of(sheet, &measurement.conditions, place, position),
            None => Explanation::of_worst(sheet, measurement, place),
        };
        self.focus = explanation.map(|explanation| {
            let sample =
                measured.sample(explanation.position, sheet.pages[sheet.frames[frame].page].size(), place.lod as f32);
            let culprit = explanation.culprit.filter(|_| sample.is_some_and(|sample| sample.y > report.threshold));
            let gutter = Gutter::of(sheet, &measurement.conditions, frame, report.max_lod);
            Focus { place, explanation, gutter, culprit, made_from }
        });
    }
}
