//! What the Volume workspace's panels share: settings, selection, and all that is derived from them.

use super::Panel;
use super::playback::{Direction, Playback};
use super::prepared::{PreparedVolume, ShownVolume, VolumeRecipe};
use super::sampled::{Sampled, TileStreaming};
use super::true_copies::TrueCopies;
use crate::app::services::Services;
use crate::app::tasks::derived::{ByIdentity, Derived, Made};
use crate::app::tasks::stale::Stale;
use crate::render::volume::{RaymarchSettings, RaymarchView};
use crate::support::Source;
use crate::support::camera::Orbit;
use crate::volume::shading::content::LookSettings;
use crate::volume::shading::inspect::SamplePoint;
use crate::volume::shading::look::Look;
use crate::volume::svt::{Svt, SvtViewpoint, TrueMips};
use crate::volume::{self, SvtSampling, SvtSettings, VolumeCheckSettings, VolumeReadSettings, VolumeReport};

pub(crate) type CheckedSvt = ByIdentity<Made<ReportKey, VolumeReport>>;

/// All that a report depends on.
#[derive(Clone, PartialEq)]
pub(crate) struct ReportKey {
    svt: ByIdentity<Svt>,
    /// Those of the reference, if there is one.
    truth: ByIdentity<TrueMips>,
    sampling: SvtSampling,
    settings: VolumeCheckSettings,
}

/// What the user has opened and set, for a new window to go on from.
pub(crate) struct VolumeSetup {
    recipe: VolumeRecipe,
    sampling: SvtSampling,
    check: VolumeCheckSettings,
    view: RaymarchSettings,
    orbit: Option<Orbit>,
    selection: Option<SamplePoint>,
}

pub(crate) struct VolumeDocument {
    /// What is wanted. What is shown may still be of an earlier one.
    pub recipe: Option<VolumeRecipe>,
    pub sampling: SvtSampling,
    pub view: RaymarchSettings,
    /// [`RaymarchView::Shaded`] for values, [`RaymarchView::Bleed`] for errors, or [`RaymarchView::Difference`].
    pub slice_view: RaymarchView,
    /// `None` frames the volume.
    pub orbit: Option<Orbit>,
    /// The raymarch's camera, as it last was.
    pub viewpoint: SvtViewpoint,
    pub selection: Option<SamplePoint>,
    pub playback: Playback,
    pub panel_to_reveal: Option<Panel>,
    pub true_copies: TrueCopies,
    /// What its project holds the volume to.
    check: VolumeCheckSettings,
    /// What the asset that is loading is meant to be sampled with.
    opening_sampling: SvtSampling,
    /// Taken up once its volume is there.
    resumed: Option<VolumeSetup>,
    prepared: Derived<VolumeRecipe, PreparedVolume>,
    report: Derived<ReportKey, VolumeReport>,
    streaming: TileStreaming,
}

impl Default for VolumeDocument {
    fn default() -> Self {
        Self {
            recipe: None,
            sampling: SvtSampling::EXACT,
            view: RaymarchSettings::default(),
            slice_view: RaymarchView::Shaded,
            orbit: None,
            viewpoint: SvtViewpoint::all_round(glam::DVec3::ZERO),
            selection: None,
            playback: Playback::default(),
            panel_to_reveal: None,
            true_copies: TrueCopies::default(),
            check: VolumeCheckSettings::default(),
            opening_sampling: SvtSampling::EXACT,
            resumed: None,
            prepared: Derived::default(),
            report: Derived::default(),
            streaming: TileStreaming::default(),
        }
    }
}

impl VolumeDocument {
    pub(crate) fn setup(&self) -> Option<VolumeSetup> {
        let Self { sampling, check, view, orbit, selection, .. } = *self;
        Some(VolumeSetup { recipe: self.recipe.clone()?, sampling, check, view, orbit, selection })
    }

    pub(crate) fn resume(&mut self, setup: VolumeSetup) {
        self.recipe = Some(setup.recipe.clone());
        self.check = setup.check;
        self.resumed = Some(setup);
    }

    pub(crate) fn open(&mut self, source: Source, read: VolumeReadSettings, settings: &SvtSettings) {
        self.recipe = Some(VolumeRecipe {
            source: ByIdentity::new(source),
            textures: None,
            layout: None,
            read,
            frame: None,
            plan: None,
            reference: None,
            svt: settings.without_sampling(),
            look: LookSettings::default(),
        });
        self.opening_sampling = settings.sampling;
        self.check = VolumeCheckSettings::default();
        self.playback.is_playing = false;
    }

    /// For the volume that has just been asked for.
    pub(crate) fn configure(&mut self, read: VolumeReadSettings, svt: &SvtSettings, check: VolumeCheckSettings) {
        let Some(recipe) = &mut self.recipe else { return };
        recipe.read = read;
        recipe.svt = svt.without_sampling();
        self.opening_sampling = svt.sampling;
        self.check = check;
        self.playback.budget = check.budget.unwrap_or(self.playback.budget);
    }

    /// Opens a page table and an atlas, and works out their layout.
    pub(crate) fn open_bricks(&mut self, textures: Vec<Source>) {
        let Some(first) = textures.first() else { return };
        self.open(first.clone(), VolumeReadSettings::default(), &SvtSettings::default());
        if let Some(recipe) = &mut self.recipe {
            recipe.textures = Some(ByIdentity::new(textures));
        }
    }

    /// Goes on from the `svt.json` that the description in view was saved as.
    pub(crate) fn open_saved_description(&mut self, file: Source) {
        let Some(recipe) = self.recipe.clone() else { return };
        let recipe = VolumeRecipe { source: ByIdentity::new(file), textures: None, layout: None, ..recipe };
        let Self { sampling, check, view, orbit, selection, .. } = *self;
        self.resume(VolumeSetup { recipe, sampling, check, view, orbit, selection });
    }

    pub(crate) fn reload(&mut self) {
        let Some(recipe) = &mut self.recipe else { return };

        recipe.source = read_again(&recipe.source);
        recipe.reference = recipe.reference.as_ref().map(read_again);
        recipe.plan = None;
        self.opening_sampling = self.sampling;
        self.prepared.expire();
    }

    pub(crate) fn stale_files(&self) -> Option<Stale> {
        self.prepared.expiry()
    }

    pub(crate) fn stale_check(&self) -> Option<Stale> {
        let shown = self.prepared.last()?;
        if self.playback.is_playing {
            // No frame is checked meanwhile, and the timeline depends on the layout alone.
            let has_other_layout = self.recipe.as_ref()?.svt != shown.key.svt;
            return has_other_layout.then_some(Stale::Checking);
        }
        self.prepared.stale().or_else(|| self.streaming.stale()).or_else(|| self.report.stale())
    }

    pub(crate) fn shown(&self) -> Option<ShownVolume> {
        self.prepared.last().cloned()
    }

    /// The settings that what is shown was made and is sampled with.
    pub(crate) fn shown_settings(&self, shown: &ShownVolume) -> SvtSettings {
        SvtSettings { sampling: self.sampling, ..shown.key.svt.clone() }
    }

    /// A frame is held to the timeline's budget once its sequence is measured.
    pub(crate) fn check_settings(&self, shown: &ShownVolume) -> VolumeCheckSettings {
        let budget = shown.key.plan.is_some().then_some(self.playback.budget);
        VolumeCheckSettings { budget: budget.or(self.check.budget), ..self.check }
    }

    /// For the timeline, and for a volume that is in no sequence.
    pub(crate) fn set_budget(&mut self, megabytes: f32) {
        self.playback.budget = megabytes;
        self.check.budget = Some(megabytes);
    }

    /// Changes the settings as the user has them by now, which may be newer than those of `shown`. Does nothing
    /// while another file loads.
    pub(crate) fn edit_settings(&mut self, shown: &ShownVolume, edit: impl FnOnce(&mut SvtSettings)) {
        let Some(recipe) = self.recipe.as_mut().filter(|recipe| recipe.source == shown.key.source) else { return };
        let mut settings = SvtSettings { sampling: self.sampling, ..recipe.svt.clone() };
        edit(&mut settings);
        self.sampling = settings.sampling;
        recipe.svt = settings.without_sampling();
    }

    /// The user's camera, or else the one that frames the volume in a picture of this shape.
    pub(crate) fn orbit_for(&self, shown: &ShownVolume, aspect: f64) -> Orbit {
        self.orbit.unwrap_or_else(|| shown.value.look().framing(Look::HEADING, aspect))
    }

    pub(crate) fn select(&mut self, point: Option<SamplePoint>) {
        self.selection = point;
        self.panel_to_reveal = point.map(|_| Panel::Inspector);
    }

    /// Reads only this `--region` of the file, or all of it again.
    pub(crate) fn show_region(&mut self, region: Option<[i32; 6]>) {
        if let Some(recipe) = &mut self.recipe {
            recipe.read.region = region;
            recipe.plan = None;
        }
    }

    pub(crate) fn step_frame(&mut self, shown: &ShownVolume, direction: Direction) {
        if let Some(recipe) = &mut self.recipe {
            self.playback.step(recipe, shown, direction);
        }
    }

    pub(crate) fn sampled(&self, shown: &ShownVolume) -> Sampled {
        self.streaming.sampled(shown, self.sampling)
    }

    /// The last report on this SVT, which stays while one for other sampling is made. None is made
    /// while a sequence plays.
    pub(crate) fn report(&self, shown: &ShownVolume) -> Option<CheckedSvt> {
        if self.playback.is_playing {
            return None;
        }
        self.report.last().filter(|report| report.key.svt == shown.value.svt_identity()).cloned()
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.prepared.is_running()
            || self.report.is_running()
            || self.streaming.is_running()
            || self.true_copies.is_running()
            || self.playback.is_busy()
    }

    pub(crate) fn update(&mut self, services: &mut Services) {
        let before = self.shown();
        let gpu = services.gpu.clone();
        let Some(recipe) = &mut self.recipe else { return };
        let label = |recipe: &VolumeRecipe| recipe.source.file_name();
        let prefetched = self.playback.prefetched(recipe);
        self.prepared.update(services, recipe, label, move |recipe, last, progress| {
            PreparedVolume::make(&gpu, recipe, prefetched.as_deref().or(last), progress)
        });
        let Some(shown) = self.prepared.last().cloned() else { return };
        self.playback.update(recipe, &shown, self.check, services);
        if before.as_ref() != Some(&shown) {
            self.take_up(before.as_ref(), &shown);
        }

        self.streaming.update(&shown, self.sampling, self.viewpoint, services);
        self.true_copies.update(&shown, [self.view.view, self.slice_view], services);
        // A check of each frame would only slow the next one down.
        if !self.playback.is_playing {
            self.check(shown, services);
        }
    }

    fn check(&mut self, shown: ShownVolume, services: &mut Services) {
        let key = ReportKey {
            svt: shown.value.svt_identity(),
            truth: shown.value.truth_identity(),
            sampling: self.sampling,
            settings: self.check_settings(&shown),
        };
        self.report.follow(services, key, "Checking", move |key, progress| {
            let built = shown.value.built.clone().with_sampling(key.sampling);
            volume::check(&built, shown.value.reference.as_ref(), &key.settings, progress)
        });
    }

    /// Drops what doesn't hold for a newly prepared volume.
    fn take_up(&mut self, before: Option<&ShownVolume>, shown: &ShownVolume) {
        if before.is_none_or(|before| before.key.source != shown.key.source) {
            self.sampling = self.opening_sampling;
        }
        match before.filter(|before| before.key.is_of_same_path(&shown.key)) {
            Some(before) => self.forget_moved_places(&before.key, &shown.key),
            None => self.start_afresh(shown),
        }
        if let Some(setup) = self.resumed.take()
            && setup.recipe == shown.key
        {
            self.sampling = setup.sampling;
            self.view = setup.view;
            self.orbit = setup.orbit;
            self.selection = setup.selection;
        }
        self.leave_views_of_no_reference();
        if let Some(point) = &mut self.selection {
            point.mip = point.mip.min(shown.value.built.mip_count() - 1);
        }
    }

    fn forget_moved_places(&mut self, before: &VolumeRecipe, now: &VolumeRecipe) {
        if before.read != now.read {
            self.orbit = None;
            self.selection = None;
        } else if before.layout != now.layout
            || before.look.up != now.look.up
            || before.svt.channels != now.svt.channels
        {
            self.orbit = None;
        }
    }

    fn start_afresh(&mut self, shown: &ShownVolume) {
        self.orbit = None;
        self.selection = None;
        self.view = RaymarchSettings { view: self.view.view, ..RaymarchSettings::default() };
        self.playback.begin(shown);
        self.panel_to_reveal = match shown.key.textures {
            Some(_) => Some(Panel::Settings),
            None => shown.value.place.is_some().then_some(Panel::Timeline),
        };
    }
}

/// The same path under a new identity, so that nothing read from it is kept.
fn read_again(source: &ByIdentity<Source>) -> ByIdentity<Source> {
    ByIdentity::new(Source::clone(source))
}
