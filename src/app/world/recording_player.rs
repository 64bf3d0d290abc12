//! Stepping through a views file, while all of it is verified in the background.

use std::sync::Arc;
use std::time::Duration;

use super::streaming::OpenedWorld;
use crate::app::services::Services;
use crate::app::tasks::derived::{ByIdentity, Derived, Made};
use crate::app::tasks::stale::Stale;
use crate::support::Source;
use crate::world::{self, ASPECT, CullMethod, CullReport, CullSettings, RecordedView, ReportSettings, SectionPos};

/// While it plays, each view stays this long once it is whole.
const SECONDS_A_VIEW: f64 = 0.1;

pub(crate) type Recording = ByIdentity<Made<ByIdentity<Source>, Vec<RecordedView>>>;

/// All that the verdict on a recording depends on.
#[derive(Clone, PartialEq)]
struct Judged {
    recording: Recording,
    opened: OpenedWorld,
    edits: usize,
    distance: u32,
}

#[derive(Default)]
pub(crate) struct RecordingPlayer {
    source: Option<ByIdentity<Source>>,
    read: Derived<ByIdentity<Source>, Vec<RecordedView>>,
    report: Derived<Judged, CullReport>,
    index: usize,
    /// Whether the camera is at the view of [`Self::index`].
    is_followed: bool,
    /// Whether it has yet to go there.
    has_jumped: bool,
    is_playing: bool,
    /// By egui's clock.
    whole_since: Option<f64>,
    /// Whether our culler is shown in place of the recorded lists.
    pub shows_ours: bool,
}

impl RecordingPlayer {
    pub(crate) fn opening(source: Source) -> Self {
        Self { source: Some(ByIdentity::new(source)), has_jumped: true, ..Self::default() }
    }

    pub(crate) fn reload(&mut self) {
        self.source = self.source.as_deref().cloned().map(ByIdentity::new);
    }

    /// The file, once it has been read.
    pub(crate) fn source(&self) -> Option<&Source> {
        Some(&self.recording()?.key)
    }

    pub(crate) fn recording(&self) -> Option<&Recording> {
        self.read.last()
    }

    pub(crate) fn views(&self) -> &[RecordedView] {
        self.recording().map_or(&[], |recording| &recording.value)
    }

    pub(crate) fn has_lists(&self) -> bool {
        self.views().iter().any(|view| view.sections.is_some())
    }

    pub(crate) fn report(&self) -> Option<&CullReport> {
        Some(&self.report.last()?.value)
    }

    pub(crate) fn stale(&self) -> Option<Stale> {
        self.read.stale().or_else(|| self.report.stale())
    }

    pub(crate) fn index(&self) -> usize {
        self.index
    }

    /// The view that the camera is at, if it is at one.
    pub(crate) fn followed(&self) -> Option<&RecordedView> {
        self.views().get(self.index).filter(|_| self.is_followed)
    }

    /// What to draw there in place of our culler's list. Lists of another world would show only false holes.
    pub(crate) fn list(&self) -> Option<&[SectionPos]> {
        let is_of_another_world = self.report().is_some_and(CullReport::is_spoiled);
        self.followed()?.sections.as_deref().filter(|_| !self.shows_ours && !is_of_another_world)
    }

    pub(crate) fn is_playing(&self) -> bool {
        self.is_playing
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.read.is_running() || self.report.is_running()
    }

    pub(crate) fn jump_to(&mut self, index: usize) {
        if index < self.views().len() {
            self.index = index;
            self.has_jumped = true;
            self.whole_since = None;
        }
    }

    pub(crate) fn step(&mut self, by: isize) {
        self.is_playing = false;
        self.jump_to(self.index.saturating_add_signed(by).min(self.views().len().saturating_sub(1)));
    }

    pub(crate) fn toggle(&mut self) {
        self.is_playing = !self.is_playing && !self.views().is_empty();
        if self.is_playing {
            self.jump_to(if self.index + 1 == self.views().len() { 0 } else { self.index });
        }
    }

    /// The next view with a wrong cull, round and round.
    pub(crate) fn next_wrong(&self) -> Option<usize> {
        let views = &self.report()?.views;
        let onward = (1..=views.len()).map(|ahead| (self.index + ahead) % views.len());
        onward.into_iter().find(|index| views[*index].wrong() > 0)
    }

    pub(crate) fn show_fault_in(&mut self, index: usize) {
        self.is_playing = false;
        self.shows_ours = false;
        self.jump_to(index);
    }

    /// The camera has gone its own way.
    pub(crate) fn leave(&mut self) {
        self.is_followed = false;
        self.is_playing = false;
    }

    /// `is_whole` says whether all of the view that the camera is at has been shown. Returns where it should go.
    pub(crate) fn update(
        &mut self,
        opened: &OpenedWorld,
        distance: u32,
        is_whole: bool,
        services: &mut Services,
    ) -> Option<&RecordedView> {
        self.read
            .follow(services, self.source.clone()?, "Reading the views", |source, _| RecordedView::read_all(source));
        let recording = self.recording()?.clone();
        self.index = self.index.min(recording.value.len() - 1);
        if self.has_lists() {
            let edits = opened.value.world.edits_from(0).len();
            self.judge(Judged { recording, opened: opened.clone(), edits, distance }, services);
        } else {
            self.report = Derived::default();
        }
        if self.is_playing {
            self.play(is_whole && !self.has_jumped, &services.ctx);
        }
        let has_jumped = std::mem::take(&mut self.has_jumped);
        self.is_followed |= has_jumped;
        self.followed().filter(|_| has_jumped)
    }

    fn judge(&mut self, key: Judged, services: &mut Services) {
        self.report.follow(services, key, "Verifying the recording", |key, progress| {
            let settings =
                CullSettings { method: CullMethod::Sweep, distance: key.distance, ..CullSettings::default() };
            let wanted = ReportSettings { verify: true, list: false };
            let world = Arc::clone(&key.opened.value.world);
            world::check(&world, &key.recording.value, ASPECT, &settings, wanted, progress)
        });
    }

    fn play(&mut self, is_whole: bool, ctx: &egui::Context) {
        let now = ctx.input(|input| input.time);
        if is_whole && now - *self.whole_since.get_or_insert(now) >= SECONDS_A_VIEW {
            self.is_playing = self.index + 1 < self.views().len();
            self.jump_to(self.index + 1);
        }
        ctx.request_repaint_after(Duration::from_secs_f64(SECONDS_A_VIEW / 4.0));
    }
}
