//! The SVT and the file's grids, in numbers.

use egui::Ui;

use crate::app::volume::document::{ShownVolume, VolumeDocument};
use crate::app::widgets::{facts, section};
use crate::support::text;
use crate::volume::grid::info::GridInfo;
use crate::volume::svt::grid_label;

pub fn show(ui: &mut Ui, document: &VolumeDocument, shown: &ShownVolume) {
    let svt = &shown.value.preview.svt;
    let volume = &shown.value.volume;
    section(ui, "Sparse texture");
    let mut rows = vec![
        (
            "Page table",
            format!("{}, {}", text::sides(svt.layout.pages), text::counted(svt.layout.mips as usize, "mip")),
        ),
        ("Tile atlas", format!("{} texels", text::sides(svt.atlas_size))),
        ("Tiles", format!("{} in {} slots", text::count(svt.used_slots()), text::count(svt.tiles.len()))),
    ];
    rows.extend(
        document.sampled(shown).streamed.map(|streamed| ("Resident", text::count(streamed.value.0.resident_tiles()))),
    );
    if let Some(report) = document.report(shown) {
        let bytes = report.value.bytes;
        let errors = report.value.errors;
        rows.extend([
            ("Pages per mip", text::list(&report.value.pages)),
            ("Memory", text::bytes(bytes.resident())),
            ("If dense", text::bytes(bytes.dense)),
            ("Streamed", text::bytes(bytes.streamed)),
            ("Seam error", text::percent(errors.seam)),
            ("Quantisation", text::percent(errors.quantisation)),
        ]);
        rows.extend(errors.reference.map(|error| ("From source", text::percent(error))));
    }
    facts(ui, rows);

    for (index, grid) in volume.grids.iter().enumerate() {
        let info = GridInfo::of(grid, &[]);
        section(ui, &format!("Grid {}", grid_label(volume, index)));
        let mut rows = vec![("Active voxels", text::count(info.active_voxels))];
        rows.extend(
            info.bbox.map(|[min, max]| ("Bounds", format!("{} from {min}", text::sides((max - min + 1).as_uvec3())))),
        );
        rows.extend(info.min.zip(info.max).map(|(min, max)| ("Values", format!("{min} to {max}"))));
        rows.extend((info.non_finite > 0).then(|| ("NaN or infinite", text::count(info.non_finite))));
        rows.extend([
            ("Background", info.background.to_string()),
            ("Voxel size", text::list(info.voxel_size.map(text::value))),
        ]);
        facts(ui, rows);
    }
}
