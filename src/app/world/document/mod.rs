//! What the World workspace's panels share: the world, the camera, the newest cull and the selection.

mod steering;

use std::sync::Arc;

use super::bookmarks::Bookmarks;
use super::culling::{CullRequest, CullThread, SharedCull};
use super::flight::Flight;
use super::history::CullHistory;
use super::rays::RayCasting;
use super::recording_player::RecordingPlayer;
use super::streaming::{ColumnStreaming, Opened, OpenedWorld};
use super::tour_player::TourPlayer;
use crate::app::services::Services;
use crate::app::tasks::derived::{ByIdentity, Derived};
use crate::app::tasks::jobs::Task;
use crate::app::tasks::stale::Stale;
use crate::render::world::depth_picture::usual_depth_range;
use crate::support::Source;
use crate::support::camera::Camera;
use crate::world::{
    Block, BlockEdit, ColumnPos, CullMethod, CullSettings, CulledView, SectionPos, Snapshot, View, ViewSet, WorldSource,
};

/// What a click in the Camera view does.
#[derive(clap::ValueEnum, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Tool {
    /// Select the section under the pointer, and see why it is drawn
    #[default]
    Select,
    /// Remove the block under the pointer. A save is never written
    Break,
    /// Put a block against the face under the pointer. A save is never written
    Place,
}

/// How the depth buffer is shown, wherever it is.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct DepthLook {
    /// The share of the buffer's filling that has been done.
    pub replay: f32,
    /// The nearest and farthest depth of the colour scale. `None` follows the render distance.
    pub range: Option<[f32; 2]>,
}

impl DepthLook {
    pub(crate) fn range_for(&self, culled: &CulledView) -> [f32; 2] {
        self.range.unwrap_or_else(|| usual_depth_range(culled.settings.distance))
    }
}

pub(crate) struct WorldSetup {
    opened: OpenedWorld,
    settings: CullSettings,
    view: View,
    bookmarks: Bookmarks,
    recording: Option<Source>,
    selection: Option<SectionPos>,
}

pub(crate) struct WorldDocument {
    pub source: Option<ByIdentity<WorldSource>>,
    pub settings: CullSettings,
    pub flight: Flight,
    /// The culling camera, while it is held.
    pub frozen: Option<Camera>,
    /// The newest that is ready to be drawn.
    pub culled: Option<SharedCull>,
    pub history: CullHistory,
    pub selection: Option<SectionPos>,
    pub tool: Tool,
    /// What the Place tool places.
    pub material: Block,
    pub depth_look: DepthLook,
    pub is_depth_overlaid: bool,
    pub rays: RayCasting,
    pub tour: TourPlayer,
    pub recording: RecordingPlayer,
    pub bookmarks: Bookmarks,
    pub is_presenting: bool,
    /// The method that switching culling on goes back to.
    last_culler: CullMethod,
    opened: Derived<ByIdentity<WorldSource>, Opened>,
    streaming: ColumnStreaming,
    culler: CullThread,
    asked: Option<CullRequest>,
    /// Whether a panel has wanted the cull's trace since the last update.
    is_watched: bool,
    /// The set of the place that was asked for, and how many have been.
    to_visit: Option<ViewSet>,
    visits: u64,
    finding_view: Task<View>,
}

impl WorldDocument {
    pub(crate) fn new(services: &Services) -> Self {
        let settings = CullSettings::default();
        Self {
            source: None,
            settings,
            flight: Flight::default(),
            frozen: None,
            culled: None,
            history: CullHistory::default(),
            selection: None,
            tool: Tool::default(),
            material: Block::named("bricks"),
            depth_look: DepthLook { replay: 1.0, range: None },
            is_depth_overlaid: false,
            rays: RayCasting::default(),
            tour: TourPlayer::default(),
            recording: RecordingPlayer::default(),
            bookmarks: Bookmarks::default(),
            is_presenting: false,
            last_culler: settings.method,
            opened: Derived::default(),
            streaming: ColumnStreaming::default(),
            culler: CullThread::spawn(services),
            asked: None,
            is_watched: false,
            to_visit: None,
            visits: 0,
            finding_view: Task::default(),
        }
    }

    pub(crate) fn open(&mut self, source: WorldSource) {
        self.source = Some(ByIdentity::new(source));
    }

    /// In the world that is open, or else in the sample terrain.
    pub(crate) fn open_recording(&mut self, views: Source) {
        self.source.get_or_insert_with(|| ByIdentity::new(WorldSource::default()));
        self.recording = RecordingPlayer::opening(views);
    }

    pub(crate) fn setup(&self) -> Option<WorldSetup> {
        Some(WorldSetup {
            opened: self.opened()?.clone(),
            settings: self.settings,
            view: self.flight.view(),
            bookmarks: self.bookmarks.clone(),
            recording: self.recording.source().cloned(),
            selection: self.selection,
        })
    }

    /// A world holds nothing of the GPU, so it stays open as it is, with its edits.
    pub(crate) fn resume(&mut self, setup: WorldSetup) {
        let WorldSetup { opened, settings, view, bookmarks, recording, selection } = setup;
        self.source = Some(opened.key.clone());
        self.opened = Derived::holding(opened);
        self.settings = settings;
        self.bookmarks = bookmarks;
        self.recording = recording.map(RecordingPlayer::opening).unwrap_or_default();
        self.selection = selection;
        self.flight.go_to(view);
    }

    pub(crate) fn reload(&mut self) {
        self.source = self.source.as_deref().cloned().map(ByIdentity::new);
        self.opened.expire();
        self.recording.reload();
    }

    pub(crate) fn stale_files(&self) -> Option<Stale> {
        self.opened.expiry().or_else(|| self.streaming.stale_files())
    }

    pub(crate) fn stale_check(&self) -> Option<Stale> {
        self.opened.last()?;
        self.opened.stale().or_else(|| self.streaming.stale_check())
    }

    pub(crate) fn opened(&self) -> Option<&OpenedWorld> {
        self.opened.last()
    }

    /// The files that an export must not overwrite.
    pub(crate) fn inputs(&self) -> Vec<Source> {
        let mut inputs = self.opened().map(|opened| opened.value.world.inputs()).unwrap_or_default();
        inputs.extend(self.recording.source().cloned());
        inputs
    }

    /// As the user has set it, or as the tour fills it.
    pub(crate) fn shown_depth_look(&self) -> DepthLook {
        let filling = self.tour.scene().and_then(|scene| scene.filling);
        DepthLook { replay: filling.unwrap_or(self.depth_look.replay), ..self.depth_look }
    }

    pub(crate) fn shows_overlay(&self) -> bool {
        self.is_depth_overlaid || self.tour.scene().is_some_and(|scene| scene.filling.is_some())
    }

    pub(crate) fn toggle_culling(&mut self) {
        if self.settings.method == CullMethod::Frustum {
            self.settings.method = self.last_culler;
        } else {
            self.last_culler = self.settings.method;
            self.settings.method = CullMethod::Frustum;
        }
    }

    /// Places a block, or with air breaks one. It shows with the next cull.
    pub(crate) fn edit(&self, edit: BlockEdit, services: &mut Services) {
        if let Some(opened) = self.opened() {
            services.messages.report(opened.value.world.edit(edit));
        }
    }

    /// Asks that culls come with their trace, for as long as this is called in each frame.
    pub(crate) fn watch(&mut self, ctx: &egui::Context) {
        self.is_watched = true;
        if self.asked.as_ref().is_some_and(|asked| !asked.is_traced) {
            ctx.request_repaint();
        }
    }

    pub(crate) fn is_busy(&self) -> bool {
        !self.is_frame_whole() || self.tour.is_busy() || self.recording.is_busy()
    }

    /// Whether all that the camera calls for is on screen.
    fn is_frame_whole(&self) -> bool {
        let is_working = self.opened.is_running() || self.streaming.is_busy() || self.finding_view.is_running();
        let is_culling = self.asked.as_ref() != self.culled.as_ref().map(|culled| &culled.request);
        !(is_working || is_culling || self.rays.is_busy())
    }

    pub(crate) fn update(&mut self, services: &mut Services) {
        let Some(opened) = self.open_world(services) else { return };
        self.find_view(&opened, services);
        self.follow_players(&opened, services);
        if self.flight.fly(&services.ctx, &services.keyboard) {
            self.take_controls();
        }
        let camera = self.culling_camera();
        let snapshot =
            self.streaming.update(&opened, ColumnPos::containing(camera.eye), self.settings.distance, services);
        self.cull(snapshot, camera, services);
        self.rays.update(self.culled.as_ref(), services);
    }

    fn cull(&mut self, snapshot: Arc<Snapshot>, camera: Camera, services: &mut Services) {
        let is_traced = std::mem::take(&mut self.is_watched);
        let settings = CullSettings { method: self.tour.method(self.settings.method), ..self.settings };
        let recorded = self.recording.list().map(<[_]>::to_vec);
        let wanted = CullRequest { snapshot, camera, settings, recorded, is_traced };
        if self.asked.as_ref() != Some(&wanted) {
            self.culler.request(wanted.clone());
            self.asked = Some(wanted);
        }
        if let Some(finished) = self.culler.take() {
            let culled = ByIdentity::new(finished);
            self.history.record(&culled);
            services.janitor.keep(culled.0.clone());
            self.culled = Some(culled);
        }
    }

    fn open_world(&mut self, services: &mut Services) -> Option<OpenedWorld> {
        let before = self.opened().cloned();
        self.opened.update(services, self.source.as_mut()?, |_| "Opening the world".to_owned(), Opened::new);
        let opened = self.opened()?.clone();
        if before.is_none_or(|before| !before.key.is_same_place(&opened.key)) {
            self.go_to(opened.value.home);
            self.recording.jump_to(self.recording.index());
            let whole = opened.value.world.distance_to_see_all(opened.value.home.eye);
            self.settings.distance = self.settings.distance.max(whole.unwrap_or(0));
            self.finding_view.cancel();
            self.frozen = None;
            self.selection = None;
            self.visits = 0;
            self.history = CullHistory::default();
            self.bookmarks.turn_to(&opened.key);
        }
        Some(opened)
    }
}
