//! What the World workspace's panels share: the world, the camera, and the newest culled frame.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use super::flight::Flight;
use crate::app::derived::{Derived, Made, Same};
use crate::app::jobs::Task;
use crate::app::services::Services;
use crate::support::Progress;
use crate::support::camera::Camera;
use crate::world::cull::{CullSettings, CullThread, CulledFrame, Funnel};
use crate::world::report::Verdict;
use crate::world::views::{View, ViewSet};
use crate::world::{ColumnPos, Snapshot, Store, World, WorldSource, truth};

/// How many frames the statistics look back.
pub const HISTORY: usize = 240;

pub type Frame = Same<CulledFrame>;

pub struct Opened {
    pub world: Arc<World>,
    pub home: View,
    /// Held by the one streaming job that runs.
    store: Mutex<Store>,
}

/// A new source, even an equal one, opens the world again.
pub type OpenedWorld = Same<Made<Same<WorldSource>, Opened>>;

pub struct Model {
    pub source: Option<Same<WorldSource>>,
    pub settings: CullSettings,
    pub flight: Flight,
    /// The culling camera, while it is held.
    pub frozen: Option<Camera>,
    pub frame: Option<Frame>,
    /// Oldest first.
    pub history: VecDeque<Funnel>,
    opened: Derived<Same<WorldSource>, Opened>,
    streaming: Task<Arc<Snapshot>>,
    streamed: Option<(OpenedWorld, ColumnPos, u32)>,
    snapshot: Arc<Snapshot>,
    culler: CullThread,
    asked: Option<(Same<Snapshot>, Camera, CullSettings)>,
    /// The frame that rays were asked for.
    to_verify: Option<Frame>,
    verdict: Derived<Frame, Verdict>,
    /// The set of the place that was asked for, and how many have been.
    to_visit: Option<ViewSet>,
    visits: u64,
    finding_view: Task<View>,
}

impl Model {
    pub fn new(ctx: &egui::Context) -> Self {
        let ctx = ctx.clone();
        Self {
            source: None,
            settings: CullSettings::default(),
            flight: Flight::default(),
            frozen: None,
            frame: None,
            history: VecDeque::new(),
            opened: Derived::default(),
            streaming: Task::default(),
            streamed: None,
            snapshot: Arc::default(),
            culler: CullThread::spawn(move || ctx.request_repaint()),
            asked: None,
            to_verify: None,
            verdict: Derived::default(),
            to_visit: None,
            visits: 0,
            finding_view: Task::default(),
        }
    }

    pub fn open(&mut self, source: WorldSource) {
        self.source = Some(Same::new(source));
    }

    pub fn reload(&mut self) {
        self.source = self.source.as_deref().cloned().map(Same::new);
    }

    pub fn opened(&self) -> Option<&OpenedWorld> {
        self.opened.last()
    }

    pub fn toggle_freeze(&mut self) {
        self.frozen = if self.frozen.is_some() { None } else { Some(self.flight.camera()) };
    }

    pub fn cast_rays(&mut self) {
        self.to_verify = self.frame.clone();
    }

    /// What ray casting said of this very frame, if it was asked.
    pub fn verdict(&self, frame: &Frame) -> Option<Verdict> {
        self.verdict.made_from(frame).map(|made| made.value)
    }

    /// Takes the camera to another place of this kind.
    pub fn visit(&mut self, set: ViewSet) {
        self.to_visit = Some(set);
    }

    pub fn is_busy(&self) -> bool {
        let is_culled = |(snapshot, camera, settings): &(Same<Snapshot>, Camera, CullSettings)| {
            self.frame.as_ref().is_some_and(|frame| {
                Arc::ptr_eq(&frame.snapshot, &snapshot.0) && (frame.camera, frame.settings) == (*camera, *settings)
            })
        };
        let is_working = self.opened.is_running()
            || self.streaming.is_running()
            || self.verdict.is_running()
            || self.finding_view.is_running();
        is_working || self.asked.as_ref().is_some_and(|asked| !is_culled(asked))
    }

    pub fn update(&mut self, services: &mut Services) {
        let Some(opened) = self.open_world(services) else { return };
        self.find_view(&opened, services);
        self.flight.fly(&services.ctx);
        let camera = self.frozen.unwrap_or_else(|| self.flight.camera());
        self.stream(opened, ColumnPos::containing(camera.eye), services);

        if let Some(frame) = self.culler.take() {
            self.history.push_back(frame.funnel);
            self.history.drain(..self.history.len().saturating_sub(HISTORY));
            self.frame = Some(Same::new(frame));
        }
        let wanted = Some((Same(Arc::clone(&self.snapshot)), camera, self.settings));
        if self.asked != wanted {
            self.culler.request(Arc::clone(&self.snapshot), camera, self.settings);
            self.asked = wanted;
        }
        // A verdict on an old frame would keep that frame's world in memory.
        match self.to_verify.take().filter(|frame| Some(frame) == self.frame.as_ref()) {
            Some(frame) => {
                self.to_verify = Some(frame.clone());
                self.verdict.follow(services, frame, "Finding the truth", |frame, progress| {
                    Verdict::of(frame, truth::RAYS, progress)
                });
            }
            None => self.verdict = Derived::default(),
        }
    }

    fn open_world(&mut self, services: &mut Services) -> Option<OpenedWorld> {
        let before = self.opened().cloned();
        let open = |source: &Same<WorldSource>, _: Option<&_>, progress: &Progress| {
            let world = Arc::new(source.open(progress)?);
            Ok(Opened { home: View::home(&world), store: Mutex::new(Store::new(Arc::clone(&world))), world })
        };
        self.opened.update(services, self.source.as_mut()?, |_| "Opening the world".to_owned(), open);
        let opened = self.opened()?.clone();
        if before.is_none_or(|before| *before.key != *opened.key) {
            self.flight.go_to(opened.value.home);
            (self.frozen, self.snapshot, self.visits) = (None, Arc::default(), 0);
            self.history.clear();
        }
        Some(opened)
    }

    fn stream(&mut self, opened: OpenedWorld, centre: ColumnPos, services: &mut Services) {
        let distance = self.settings.distance;
        let wanted = Some((opened.clone(), centre, distance));
        let is_same_world = self.streamed.as_ref().is_some_and(|(streamed, ..)| *streamed == opened);
        if let Some(Ok(snapshot)) = self.streaming.poll(&mut services.messages).filter(|_| is_same_world) {
            self.snapshot = snapshot;
        }
        if self.streamed != wanted {
            self.streamed = wanted;
            self.streaming.start(&mut services.jobs, opened.value.world.name.clone(), move |progress, publish| {
                let mut store = opened.value.store.lock().unwrap_or_else(PoisonError::into_inner);
                store.stream(centre, distance, progress, |snapshot| publish(Arc::new(snapshot.clone())))?;
                Ok(Arc::new(store.snapshot().clone()))
            });
        }
    }

    fn find_view(&mut self, opened: &OpenedWorld, services: &mut Services) {
        if let Some(Ok(view)) = self.finding_view.poll(&mut services.messages) {
            self.flight.go_to(view);
        }
        if let Some(set) = self.to_visit.take() {
            self.visits += 1;
            let (world, seed) = (Arc::clone(&opened.value.world), self.visits);
            self.finding_view.start(&mut services.jobs, "Finding a place".to_owned(), move |progress, _| {
                Ok(set.views(&world, 1, seed, progress)?[0])
            });
        }
    }
}
