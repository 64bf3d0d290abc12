//! Who moves the camera: the user, the tour or a recording.

use std::sync::Arc;

use super::WorldDocument;
use crate::app::services::Services;
use crate::app::world::streaming::OpenedWorld;
use crate::support::camera::Camera;
use crate::world::{self, ASPECT, Contender, Leg, RecordedView, View, ViewChoice, ViewSet};

impl WorldDocument {
    pub(crate) fn toggle_freeze(&mut self) {
        self.tour.pause();
        if self.frozen.is_none() {
            self.frozen = Some(self.culling_camera());
            return;
        }
        self.frozen = None;
        if self.tour.scene().is_some_and(|scene| scene.leg == Leg::FlyRound) {
            self.tour.leave();
        }
        if let Some(view) = self.recording.followed() {
            self.flight.go_to(view.view());
        }
    }

    pub(super) fn culling_camera(&self) -> Camera {
        let recorded = || self.recording.followed().map(|view| view.camera(ASPECT));
        self.frozen.or_else(recorded).unwrap_or_else(|| self.flight.camera())
    }

    /// The user has flown or turned. While the culling camera is frozen, that stays where it was put.
    pub(crate) fn take_controls(&mut self) {
        self.tour.pause();
        if self.frozen.is_none() {
            self.tour.leave();
            self.recording.leave();
        }
    }

    pub(crate) fn go_to(&mut self, view: View) {
        self.tour.leave();
        self.recording.leave();
        self.flight.go_to(view);
    }

    /// Shows a view of a comparison with one of its cullers. The outline's own settings stay the user's.
    pub(crate) fn go_to_measured(&mut self, view: &RecordedView, culler: &Contender) {
        self.frozen = None;
        self.go_to(view.view());
        if let Some(index) = self.recording.views().iter().position(|other| other == view) {
            self.recording.jump_to(index);
            self.recording.shows_ours = !culler.is_recorded;
        }
        if !culler.is_recorded {
            self.settings.method = culler.settings.method;
        }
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

    /// Lets the recording and the tour move the camera. Whichever does so ends the other.
    pub(super) fn follow_players(&mut self, opened: &OpenedWorld, services: &mut Services) {
        let is_whole = self.is_frame_whole();
        if let Some(view) = self.recording.update(opened, self.settings.distance, is_whole, services) {
            self.tour.leave();
            self.frozen = None;
            self.flight.go_to(view.view());
            self.rays.is_on |= view.sections.is_some();
        }
        if let Some(scene) = self.tour.update(opened, services) {
            self.recording.leave();
            self.frozen = scene.outside.map(|_| scene.view.camera(self.flight.aspect));
            self.flight.go_to(scene.outside.unwrap_or(scene.view));
        }
    }

    pub(super) fn find_view(&mut self, opened: &OpenedWorld, services: &mut Services) {
        if let Some(Ok(view)) = self.finding_view.poll(&mut services.messages) {
            self.go_to(view);
        }
        if let Some(set) = self.to_visit.take() {
            self.visits += 1;
            let world = Arc::clone(&opened.value.world);
            let choice = ViewChoice::Set { set, count: Some(1), seed: self.visits };
            self.finding_view.start(&mut services.jobs, "Finding a place".to_owned(), move |progress, _| {
                Ok(world::views(&world, &choice, progress)?[0].view())
            });
        }
    }
}
