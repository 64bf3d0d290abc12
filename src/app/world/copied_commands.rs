//! The commands that give the cull that is shown.

use glam::DVec3;

use super::document::WorldDocument;
use crate::app::workspace::CommandLines;
use crate::render::world::observer::ObserverSettings;
use crate::support::settings::flags::CommandLine;
use crate::world::{BlockEdits, ReportSettings};

const PICTURE_HEIGHT: f64 = 720.0;

/// The picture is the culling camera's. It carries the Observer's switches too, so that `--view=observer` draws that.
pub(crate) fn command_lines(document: &WorldDocument, observer: &ObserverSettings) -> Option<CommandLines> {
    let verify = ReportSettings { verify: document.rays.is_on, list: false };
    let width = (PICTURE_HEIGHT * document.culled.as_ref()?.camera.aspect).max(1.0);
    let report = same_cull("cull", document)?.settings(&verify);
    let picture = same_cull("render", document)?
        .settings(observer)
        .settings(&verify)
        .option("size", Some(format!("{width:.0}x{PICTURE_HEIGHT}")))
        .option("output", Some("world.png"));
    Some(CommandLines { report, picture })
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
    let numbers = |vector: DVec3| Some(format!("{},{},{}", vector.x, vector.y, vector.z));
    let line = line
        .option("eye", numbers(culled.camera.eye))
        .option("forward", numbers(culled.camera.forward))
        .option("aspect", Some(culled.camera.aspect));
    let edits = BlockEdits { set_block: culled.snapshot.edits(&opened.value.world) };
    Some(line.settings(&edits).settings(&culled.settings))
}
