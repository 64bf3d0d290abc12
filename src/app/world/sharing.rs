//! What is shown, for use elsewhere: as the commands that give it, and as a picture of any size.

use std::sync::Arc;

use glam::DVec3;

use super::document::WorldDocument;
use super::{Panel, WorldWorkspace};
use crate::app::workspace::{CommandLines, PictureMaker};
use crate::render::Gpu;
use crate::render::world::observer::ObserverSettings;
use crate::render::world::picture::{Painter, PictureSettings, Subject, WorldView};
use crate::support::camera::Camera;
use crate::support::settings::flags::CommandLine;
use crate::world::{self, BlockEdits, Dimension, ReportSettings, View};

const PICTURE_HEIGHT: f64 = 720.0;

/// How a panel shows the cull.
#[derive(Clone, Copy)]
pub(crate) struct PanelLook {
    pub settings: PictureSettings,
    /// The camera, if that is outside the culling camera.
    pub outside: Option<Camera>,
}

impl WorldWorkspace {
    /// How a panel shows the cull. Any but the Depth buffer and the Observer stands for the Camera.
    pub(super) fn look_of(&self, panel: Panel) -> PanelLook {
        let document = &self.document;
        let depth = document.shown_depth_look();
        let mut settings = PictureSettings {
            view: WorldView::Camera,
            legend: true,
            overlay: false,
            replay: Some(depth.replay).filter(|replay| *replay < 1.0),
            depth_range: depth.range,
            observer: self.observer.settings,
        };
        let mut outside = None;
        let buffer = document.culled.as_ref().and_then(|culled| self.depth.view_of(culled));
        match (panel, buffer) {
            (Panel::DepthBuffer, Some(buffer)) => settings.view = buffer,
            (Panel::Observer, _) => {
                settings.view = WorldView::Observer;
                outside = self.observer.camera;
            }
            _ if document.frozen.is_some() => {
                settings.view = WorldView::Observer;
                settings.observer = ObserverSettings { hide_outside: true, ..settings.observer };
                outside = Some(document.flight.camera());
            }
            _ => settings.overlay = document.shows_overlay(),
        }
        PanelLook { settings, outside }
    }
}

pub(crate) fn command_lines(document: &WorldDocument, look: PanelLook) -> Option<CommandLines> {
    let culled = document.culled.as_ref()?;
    let verify = ReportSettings { verify: document.rays.is_on, list: false };
    let width = (PICTURE_HEIGHT * look.outside.unwrap_or(culled.camera).aspect).clamp(1.0, 8192.0);
    let outside = look.outside.map(|at| format!("{},{},{}", numbers(at.eye), numbers(at.forward), at.vertical_fov));
    // The report is on all of a recording, and the picture is of the one view.
    let number = culled.recorded.map(|_| document.recording.index());
    let report = same_cull("cull", document)?.settings(&verify);
    let picture = same_cull("render", document)?
        .option("skip", number)
        .option("count", number.map(|_| 1))
        .settings(&look.settings)
        .option("observer-at", outside)
        .settings(&verify)
        .option("size", Some(format!("{width:.0}x{PICTURE_HEIGHT}")))
        .option("output", Some("world.png"));
    Some(CommandLines { report, picture })
}

/// It draws what the copied command does.
pub(crate) fn picture_maker(document: &WorldDocument, look: PanelLook, gpu: Gpu) -> Option<PictureMaker> {
    let mut request = document.culled.as_ref()?.request.clone();
    request.is_traced = look.settings.needs_trace();
    let is_verified = document.rays.is_on;
    Some(Arc::new(move |size, progress| {
        let culled = request.run();
        let verification = is_verified.then(|| world::verify(&culled, progress)).transpose()?;
        let subject =
            Subject { culled: &culled, verification: verification.as_ref(), outside: look.outside, caption: None };
        Painter::new(Some(&gpu)).paint(&subject, &look.settings, size)
    }))
}

fn numbers(vector: DVec3) -> String {
    format!("{},{},{}", vector.x, vector.y, vector.z)
}

/// A command with all that the cull depends on: the world, its edits, the camera and the culler's settings.
fn same_cull(command: &str, document: &WorldDocument) -> Option<CommandLine> {
    let opened = document.opened()?;
    let culled = document.culled.as_ref()?;
    let source = &opened.key;
    let line = CommandLine::new(["world", command]);
    let line = match &source.path {
        Some(path) => line.file(&path.into()),
        None => line.option("generate", source.generate).option("seed", Some(source.seed)),
    };
    let dimension = Some(source.dimension).filter(|dimension| *dimension != Dimension::default());
    let line = line.option("dimension", dimension).settings(&source.rules);
    let camera = culled.camera;
    let usual = View { eye: camera.eye, forward: camera.forward }.camera(camera.aspect);
    let line = match document.recording.source().filter(|_| culled.recorded.is_some()) {
        Some(file) => line.option("views", Some(CommandLine::path_of(file))),
        None => line
            .option("eye", Some(numbers(camera.eye)))
            .option("forward", Some(numbers(camera.forward)))
            .option("aspect", Some(camera.aspect))
            .option("fov", (camera.vertical_fov != usual.vertical_fov).then_some(camera.vertical_fov))
            .option("up", (camera.roll != usual.roll).then(|| numbers(camera.up()))),
    };
    let edits = BlockEdits { set_block: culled.snapshot.edits(&opened.value.world) };
    Some(line.settings(&edits).settings(&culled.settings))
}
