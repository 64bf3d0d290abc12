//! What the Atlas workspace's panels share: settings, selection, and all that is derived from them.

mod files;
mod update;

use glam::DVec2;

use self::files::FoundWay;
use super::companion::CompanionMaker;
use super::editor::{DrawnFrames, FrameEditor};
use super::focus::Focus;
use super::inspected::{InspectedSheet, InspectionKey, ShownSheet};
use super::playback::LodSweep;
use super::trial::FixTrial;
use crate::app::tasks::derived::{ByIdentity, Derived, Made, ReadsFiles};
use crate::app::tasks::stale::Stale;
use crate::app::widgets::flat_pane::FlatPane;
use crate::atlas::{AtlasSettings, CheckSettings, FixKind, ReadSettings, Remedy, Sheet};
use crate::render::atlas::AtlasViewSettings;
use crate::render::model::ModelViewSettings;
use crate::support::Source;
use crate::texture::mips;

/// The files to read, and how.
#[derive(Clone, PartialEq)]
pub(crate) struct AtlasFiles {
    /// A new one, even of the same path, reads the files again.
    pub source: ByIdentity<Source>,
    pub read: ReadSettings,
    pub drawn: DrawnFrames,
}

impl ReadsFiles for AtlasFiles {
    type Source = Source;

    fn source(&self) -> &ByIdentity<Source> {
        &self.source
    }
}

/// A sheet, with the files that it was read from.
pub(crate) type OpenedSheet = ByIdentity<Made<AtlasFiles, ByIdentity<Sheet>>>;

/// What a new window takes over from one that has closed. A sheet holds nothing of the GPU, so it isn't read again.
pub(crate) struct AtlasSetup {
    opened: OpenedSheet,
    settings: AtlasSettings,
    view: AtlasViewSettings,
    model_view: ModelViewSettings,
    selection: Option<usize>,
    shows_fixed: bool,
}

pub(crate) struct AtlasDocument {
    pub settings: AtlasSettings,
    pub view: AtlasViewSettings,
    pub model_view: ModelViewSettings,
    /// Whether the selected frame's gutter and reach are drawn.
    pub marks_reach: bool,
    pub pane: FlatPane,
    /// An index into the frames, which a repair and a repack keep in their order.
    pub selection: Option<usize>,
    /// The position in the selected frame that was clicked. With none, its worst sample is explained.
    pub probe: Option<DVec2>,
    pub focus: Option<Focus>,
    pub trial: FixTrial,
    /// Whether the panels show the fix's result, if there is one.
    pub shows_fixed: bool,
    pub companion: CompanionMaker,
    pub editor: FrameEditor,
    /// Whether the frames are to be saved in the next update.
    pub is_saving_frames: bool,
    /// What was last read with no frames drawn on it.
    as_in_files: Option<ByIdentity<Sheet>>,
    /// The path that the settings and the selection are for.
    atlas_path: Option<String>,
    found_way: FoundWay,
    /// The one that an error's card offers.
    way_to_open: FoundWay,
    source: Option<ByIdentity<Source>>,
    /// What its project says of the atlas that is being opened.
    configured: Option<CheckSettings>,
    /// Whether the check's settings came from a project, and so are no choice of the user's.
    is_configured: bool,
    sweep: Option<LodSweep>,
    viewed_lod: u32,
    shown: Option<ShownSheet>,
    opened: Derived<AtlasFiles, ByIdentity<Sheet>>,
    original: Derived<InspectionKey, InspectedSheet>,
    /// The sheet that the selection and the pane were last fitted to, unless another atlas was opened since.
    fitted_to: Option<ByIdentity<Sheet>>,
}

impl Default for AtlasDocument {
    fn default() -> Self {
        Self {
            settings: AtlasSettings::default(),
            view: AtlasViewSettings { outlines: true, ..AtlasViewSettings::default() },
            model_view: ModelViewSettings::default(),
            marks_reach: true,
            pane: FlatPane::default(),
            selection: None,
            probe: None,
            focus: None,
            trial: FixTrial::default(),
            shows_fixed: true,
            companion: CompanionMaker::default(),
            editor: FrameEditor::default(),
            is_saving_frames: false,
            as_in_files: None,
            atlas_path: None,
            found_way: FoundWay::default(),
            way_to_open: FoundWay::default(),
            source: None,
            configured: None,
            is_configured: false,
            sweep: None,
            viewed_lod: 0,
            shown: None,
            opened: Derived::default(),
            original: Derived::default(),
            fitted_to: None,
        }
    }
}

impl AtlasDocument {
    pub(crate) fn setup(&self) -> Option<AtlasSetup> {
        Some(AtlasSetup {
            opened: self.opened()?,
            settings: self.settings.clone(),
            view: self.view,
            model_view: self.model_view,
            selection: self.selection,
            shows_fixed: self.shows_fixed,
        })
    }

    pub(crate) fn resume(&mut self, setup: AtlasSetup) {
        self.settings = setup.settings;
        self.view = setup.view;
        self.model_view = setup.model_view;
        self.selection = setup.selection;
        self.shows_fixed = setup.shows_fixed;
        // Asking for just what was read keeps it from being read again, and its selection from being reset.
        self.ask_for(setup.opened.key.clone());
        self.atlas_path = Some(setup.opened.key.source.to_string());
        self.fitted_to = Some(setup.opened.value.clone());
        self.opened = Derived::holding(setup.opened);
    }

    pub(crate) fn open(&mut self, source: Source) {
        self.configured = None;
        self.ask_for(AtlasFiles { source: ByIdentity::new(source), read: ReadSettings::default(), drawn: None });
    }

    /// For the atlas that has just been asked for.
    pub(crate) fn configure(&mut self, read: ReadSettings, check: CheckSettings) {
        self.settings.read = read;
        self.configured = Some(check);
    }

    fn ask_for(&mut self, files: AtlasFiles) {
        self.source = Some(files.source);
        self.settings.read = files.read;
        self.editor.drawn = files.drawn;
    }

    pub(crate) fn reload(&mut self) {
        if let Some(source) = &mut self.source {
            *source = ByIdentity::new(Source::clone(source));
            self.opened.expire();
        }
    }

    pub(crate) fn stale_files(&self) -> Option<Stale> {
        self.opened.expiry()
    }

    /// The Pack panel and the scene show the original beside its fix, so both must be current.
    pub(crate) fn stale_check(&self) -> Option<Stale> {
        self.opened.last()?;
        let shows_only_original = self.original().is_some() && self.fixed().is_none();
        let of_fix = if shows_only_original { None } else { self.trial.stale() };
        self.opened.stale().or_else(|| self.original.stale()).or(of_fix)
    }

    pub(crate) fn opened(&self) -> Option<OpenedSheet> {
        self.opened.last().cloned()
    }

    /// None for loose images.
    pub(crate) fn original(&self) -> Option<&ShownSheet> {
        self.original.last()
    }

    /// The last result of the fix that is chosen, which stays while the next is made.
    pub(crate) fn fixed(&self) -> Option<&ShownSheet> {
        self.settings.fix.and(self.trial.shown())
    }

    /// It changes only between frames, so the selection and the page are valid for it in every panel.
    pub(crate) fn shown(&self) -> Option<ShownSheet> {
        self.shown.clone()
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.opened.is_running() || self.original.is_running() || self.companion.is_running() || self.trial.is_busy()
    }

    /// The coarsest LOD that the page in view can be forced to.
    pub(crate) fn last_lod(&self) -> f32 {
        let page = self.shown.as_ref().and_then(|shown| shown.value.sheet.pages.get(self.view.page));
        let last_level = page.map_or(0, |page| mips::last_level(page.size()));
        (last_level as f32).min(*AtlasViewSettings::LODS.end())
    }

    pub(crate) fn is_playing(&self) -> bool {
        self.sweep.is_some()
    }

    pub(crate) fn set_playing(&mut self, is_playing: bool) {
        self.sweep = is_playing.then(LodSweep::default);
    }

    pub(crate) fn step_to(&mut self, lod: f32) {
        self.view.lod = lod;
        self.sweep = None;
    }

    pub(crate) fn select(&mut self, frame: Option<usize>, probe: Option<DVec2>) {
        self.selection = frame;
        self.probe = probe;
    }

    /// Selects a frame, and shows it close up among its neighbours.
    pub(crate) fn go_to(&mut self, sheet: &Sheet, index: usize) {
        let frame = &sheet.frames[index];
        let margin = f64::from(frame.rect.size().max_element()) * 0.5 + 16.0;
        self.select(Some(index), None);
        self.view.page = frame.page;
        self.pane.frame(frame.rect.min.as_dvec2() - margin, frame.rect.max.as_dvec2() + margin);
    }

    /// Changes the picked frames, if the editor is on.
    pub(crate) fn edit_frames(&mut self, change: fn(&mut FrameEditor, &Sheet)) {
        if let Some(opened) = self.opened().filter(|_| self.editor.is_on) {
            change(&mut self.editor, &opened.value);
        }
    }

    /// Chooses this fix, or none if it was chosen already.
    pub(crate) fn toggle_fix(&mut self, kind: FixKind) {
        self.settings.fix = if self.settings.fix == Some(kind) { None } else { Some(kind) };
        self.shows_fixed = true;
    }

    pub(crate) fn try_remedy(&mut self, remedy: Remedy) {
        self.settings.apply(remedy);
        self.shows_fixed |= matches!(remedy, Remedy::Repair | Remedy::FillUnused | Remedy::Repack);
    }
}
