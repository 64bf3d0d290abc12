//! The command lines that give what the workspace shows.

use glam::UVec2;

use super::document::VolumeDocument;
use super::prepared::ShownVolume;
use crate::support::Source;
use crate::support::settings::flags::CommandLine;
use crate::volume;

/// A frame's figures depend on its sequence once that is measured, so then every frame is checked.
pub(crate) fn report(document: &VolumeDocument, shown: &ShownVolume) -> CommandLine {
    let files = match &shown.key.plan {
        Some(plan) => volume::sequence_paths(&plan.key),
        None => vec![shown.value.file().clone()],
    };
    start("check", &files, document, shown).settings(&document.check_settings(shown))
}

pub(crate) fn picture(document: &VolumeDocument, shown: &ShownVolume, size: UVec2) -> CommandLine {
    let orbit = document.orbit_for(shown, f64::from(size.x) / f64::from(size.y));
    // In full, since a volume may lie far from the origin.
    let target = format!("{},{},{}", orbit.target.x, orbit.target.y, orbit.target.z);
    let heading = format!("{},{}", orbit.heading.yaw as f32, orbit.heading.pitch as f32);
    // A sample's frames have no name that stands for them all.
    let as_one_path =
        shown.key.plan.as_ref().map(|plan| volume::sequence_paths(&plan.key)).filter(|paths| paths.len() == 1);
    let place = shown.value.place.as_ref().filter(|_| as_one_path.is_some());
    start("render", &as_one_path.unwrap_or_else(|| vec![shown.value.file().clone()]), document, shown)
        .option("frame", place.map(|place| place.sequence.frames[place.index].number))
        .settings(&document.view)
        .settings(&shown.key.look)
        .option("heading", Some(heading))
        .option("target", Some(target))
        .option("distance", Some(orbit.distance as f32))
        .option("size", Some(format!("{}x{}", size.x, size.y)))
        .option("output", Some("volume.png"))
}

fn start(command: &str, files: &[Source], document: &VolumeDocument, shown: &ShownVolume) -> CommandLine {
    let mut line = CommandLine::new(["volume", command]);
    for file in files {
        line = line.file(file);
    }
    let reference = shown.key.reference.as_deref().map(CommandLine::path_of);
    let is_unsaved = shown.key.textures.is_some() || shown.key.layout.is_some();
    line.lacking(is_unsaved.then_some("the description, until you save it as an svt.json in Settings"))
        .settings(&document.shown_settings(shown))
        .settings(&shown.key.read)
        .option("reference", reference)
}
