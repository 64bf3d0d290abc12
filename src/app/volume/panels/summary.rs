//! The SVT and the file's grids, in numbers.

use egui::Ui;

use crate::app::volume::document::VolumeDocument;
use crate::app::volume::prepared::ShownVolume;
use crate::app::widgets::{facts, section};
use crate::support::text;
use crate::volume::GridInfo;
use crate::volume::svt::grid_label;

/// The panel is laid out afresh in every frame, and a file can have thousands.
const MOST_GRIDS: usize = 32;

pub(crate) fn show(ui: &mut Ui, document: &mut VolumeDocument, shown: &ShownVolume) {
    super::budget::answer::figures(ui, document, shown);
    section(ui, "Sparse texture");
    texture(ui, document, shown);
    let contents = &shown.value.built.volume.contents;
    for (index, described) in contents.grids.iter().enumerate().take(MOST_GRIDS) {
        section(ui, &format!("Grid {}", grid_label(contents, index)));
        grid(ui, &GridInfo::new(described, &[]));
    }
    if contents.grids.len() > MOST_GRIDS {
        ui.weak(format!("These are the first {MOST_GRIDS} of {} grids.", text::count(contents.grids.len())));
    }
}

fn texture(ui: &mut Ui, document: &VolumeDocument, shown: &ShownVolume) {
    let svt = &shown.value.built.svt;
    let mips = text::counted(svt.layout.mips as usize, "mip");
    let mut rows = vec![
        ("Page table", format!("{}, {mips}", text::sides(svt.layout.pages))),
        ("Tile atlas", format!("{} texels", text::sides(svt.atlas_size))),
        ("Tiles", format!("{} in {} slots", text::count(svt.used_slots()), text::count(svt.tiles.len()))),
    ];
    if let Some(residency) = document.sampled(shown).residency() {
        rows.push(("Resident", text::count(residency.resident_tiles())));
    }
    if let Some(report) = document.report(shown) {
        let size = &report.value.size;
        let errors = report.value.errors;
        rows.extend([
            ("Pages per mip", text::list(&report.value.pages)),
            ("On the GPU", text::bytes(size.resident())),
            ("If dense", text::bytes(size.dense())),
            ("Streamed", text::bytes(size.streamed())),
            ("Seam error", text::percent(errors.seam)),
            ("Quantisation", text::percent(errors.quantisation)),
        ]);
        if let Some(error) = errors.reference {
            rows.push(("From source", text::percent(error)));
        }
    }
    facts(ui, rows);
}

fn grid(ui: &mut Ui, info: &GridInfo) {
    let mut rows = vec![("Active voxels", text::count(info.active_voxels))];
    if let Some([min, max]) = info.bbox {
        rows.push(("Bounds", format!("{} from {min}", text::sides((max - min + 1).as_uvec3()))));
    }
    if let Some((min, max)) = info.min.zip(info.max) {
        rows.push(("Values", format!("{min} to {max}")));
    }
    if info.non_finite > 0 {
        rows.push(("NaN or infinite", text::count(info.non_finite)));
    }
    rows.push(("Background", info.background.to_string()));
    rows.push(("Voxel size", text::list(info.voxel_size.map(text::value))));
    facts(ui, rows);
}
