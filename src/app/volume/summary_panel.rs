//! The selected page, the SVT and the file's grids, in numbers.

use egui::Ui;

use super::model::{Model, Shown, table_of};
use crate::app::widgets::{facts, section};
use crate::render::volume::slices::PageState;
use crate::support::text;
use crate::volume::info::GridInfo;
use crate::volume::svt::{Page, grid_label};

pub fn show(ui: &mut Ui, model: &Model, shown: &Shown) {
    let (svt, volume) = (&shown.value.preview.svt, &shown.value.volume);
    if let Some(page) = model.selection {
        selected_page(ui, page, model, shown);
    }
    section(ui, "Sparse texture");
    let mut rows = vec![
        (
            "Page table",
            format!("{}, {}", text::sides(svt.layout.pages), text::counted(svt.layout.mips() as usize, "mip")),
        ),
        ("Tile atlas", format!("{} texels", text::sides(svt.atlas_size()))),
        ("Tiles", format!("{} in {} slots", text::count(svt.tiles.len()), text::count(svt.slots.element_product()))),
    ];
    rows.extend(model.streamed(shown).map(|streamed| ("Resident", text::count(streamed.value.0.resident_tiles()))));
    if let Some(report) = model.report(shown) {
        let (bytes, errors) = (report.value.bytes, report.value.errors);
        rows.extend([
            ("Pages per mip", text::list(&report.value.pages)),
            ("Memory", text::bytes(bytes.tiles + bytes.page_table)),
            ("If dense", text::bytes(bytes.dense)),
            ("Seam error", text::percent(errors.seam)),
            ("Quantisation", text::percent(errors.quantisation)),
        ]);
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
        rows.extend([
            ("Background", info.background.to_string()),
            ("Voxel size", text::list(info.voxel_size.map(text::value))),
        ]);
        facts(ui, rows);
    }
}

fn selected_page(ui: &mut Ui, page: Page, model: &Model, shown: &Shown) {
    let (svt, streamed) = (&shown.value.preview.svt, model.streamed(shown));
    let entry = table_of(shown, streamed.as_ref()).entry(page);
    let seam_error = model.report(shown).map(|report| {
        report.value.measurement.seams.iter().find(|seam| seam.page == page).map_or(0.0, |seam| seam.error)
    });
    section(ui, "Selected page");
    let rows = [
        ("Page", format!("{} of mip {}", page.index, page.mip)),
        ("State", PageState::of(svt, page, entry).to_string()),
        ("Entry", format!("{:#010x}", entry.0)),
        ("Points at", format!("slot {}, mip {}", entry.slot().0, entry.mip())),
    ];
    facts(ui, rows.into_iter().chain(seam_error.map(|error| ("Seam error", text::percent(error)))));
}
