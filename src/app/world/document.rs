//! What the World workspace's panels share: the world, the camera, the newest cull and the selection.

use std::sync::Arc;

use super::culling::{CullRequest, CullThread, SharedCull};
use super::flight::Flight;
use super::history::CullHistory;
use super::rays::RayCasting;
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
    self, Block, BlockEdit, ColumnPos, CullMethod, CullSettings, CulledView, SectionPos, Snapshot, View, ViewChoice,
    ViewSet, WorldSource,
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
    bookmarks: Vec<View>,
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
    pub bookmarks: Vec<View>,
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
            bookmarks: Vec::new(),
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

    pub(crate) fn setup(&self) -> Option<WorldSetup> {
        Some(WorldSetup {
            opened: self.opened()?.clone(),
            settings: self.settings,
            view: self.flight.view(),
            bookmarks: self.bookmarks.clone(),
            selection: self.selection,
        })
    }

    /// A world holds nothing of the GPU, so it stays open as it is, with its edits.
    pub(crate) fn resume(&mut self, setup: WorldSetup) {
        let WorldSetup { opened, settings, view, bookmarks, selection } = setup;
        self.source = Some(opened.key.clone());
        self.opened = Derived::holding(opened);
        self.settings = settings;
        self.bookmarks = bookmarks;
        self.selection = selection;
        self.flight.go_to(view);
    }

    pub(crate) fn reload(&mut self) {
        self.source = self.source.as_deref().cloned().map(ByIdentity::new);
        self.opened.expire();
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
        self.opened().map(|opened| opened.value.world.inputs()).unwrap_or_default()
    }

    pub(crate) fn toggle_freeze(&mut self) {
        self.tour.pause();
        self.frozen = if self.frozen.is_some() { None } else { Some(self.flight.camera()) };
    }

    pub(crate) fn toggle_culling(&mut self) {
        if self.settings.method == CullMethod::Frustum {
            self.settings.method = self.last_culler;
        } else {
            self.last_culler = self.settings.method;
            self.settings.method = CullMethod::Frustum;
        }
    }

    pub(crate) fn go_to(&mut self, view: View) {
        self.tour.leave();
        self.flight.go_to(view);
    }

    pub(crate) fn go_home(&mut self) {
        if let Some(opened) = self.opened() {
            self.go_to(opened.value.home);
        }
    }

    /// Takes the camera to another place of this kind.
    pub(crate) fn visit(&mut self, set: ViewSet) {
        self.to_visit = Some(set);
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
        let is_working = self.opened.is_running() || self.streaming.is_busy() || self.finding_view.is_running();
        let is_culling = self.asked != self.culled.as_ref().map(|culled| CullRequest::answered_by(culled));
        is_working || is_culling || self.rays.is_busy() || self.tour.is_busy()
    }

    pub(crate) fn update(&mut self, services: &mut Services) {
        let Some(opened) = self.open_world(services) else { return };
        self.find_view(&opened, services);
        if let Some(view) = self.tour.update(&opened, services) {
            self.frozen = None;
            self.flight.go_to(view);
        }
        let has_flown = self.flight.fly(&services.ctx, &services.keyboard);
        if has_flown && self.frozen.is_none() {
            self.tour.leave();
        }
        let camera = self.frozen.unwrap_or_else(|| self.flight.camera());
        let snapshot =
            self.streaming.update(&opened, ColumnPos::containing(camera.eye), self.settings.distance, services);
        self.cull(snapshot, camera, services);
        self.rays.update(self.culled.as_ref(), services);
    }

    fn cull(&mut self, snapshot: Arc<Snapshot>, camera: Camera, services: &mut Services) {
        let is_traced = std::mem::take(&mut self.is_watched);
        let wanted = CullRequest { snapshot, camera, settings: self.settings, is_traced };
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
        if before.is_none_or(|before| *before.key != *opened.key) {
            self.go_to(opened.value.home);
            self.finding_view.cancel();
            self.frozen = None;
            self.selection = None;
            self.visits = 0;
            self.history = CullHistory::default();
            self.bookmarks.clear();
        }
        Some(opened)
    }

    fn find_view(&mut self, opened: &OpenedWorld, services: &mut Services) {
        if let Some(Ok(view)) = self.finding_view.poll(&mut services.messages) {
            self.go_to(view);
        }
        if let Some(set) = self.to_visit.take() {
            self.visits += 1;
            let world = Arc::clone(&opened.value.world);
            let choice = ViewChoice::Set { set, count: Some(1), seed: self.visits };
            self.finding_view.start(&mut services.jobs, "Finding a place".to_owned(), move |progress, _| {
                Ok(world::views(&world, &choice, progress)?[0])
            });
        }
    }
}
