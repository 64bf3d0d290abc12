//! Why the selected section is drawn or hidden.

use egui::{RichText, Ui};

use crate::app::theme;
use crate::app::widgets::{self, facts};
use crate::app::world::culling::SharedCull;
use crate::app::world::document::WorldDocument;
use crate::support::text;
use crate::world::store::occluders::LEVELS;
use crate::world::{self, Fate};

pub(crate) fn show(ui: &mut Ui, document: &mut WorldDocument, culled: &SharedCull) {
    let Some(position) = document.selection else {
        return widgets::placeholder(
            ui,
            "Click a section in the Camera or the Observer to see why it is drawn or hidden.",
        );
    };
    document.watch(ui.ctx());
    let visible = document.rays.visible_in(culled).map(|visible| &**visible);
    let explanation = world::explain(culled, position, visible);
    let palette = theme::palette(ui);
    let colour = match explanation.fate {
        Fate::Drawn => palette.good,
        Fate::Needless | Fate::Occluded => palette.warning,
        Fate::Wrong => palette.bad,
        Fate::Outside | Fate::Empty => palette.weak_text,
    };
    widgets::scrolling(ui, |ui| {
        ui.horizontal(|ui| {
            ui.label(RichText::new(explanation.fate.to_string()).heading().color(colour));
            if ui.small_button("Deselect").on_hover_text("Select nothing.").clicked() {
                document.selection = None;
            }
        });
        ui.label(&explanation.reason);
        let mut rows = vec![("Section", text::list(position.0.to_array()))];
        if let Some(hit) = explanation.cover {
            let at = text::list(hit.position.0.to_array());
            rows.push(("Behind", format!("{} at {at}, {:.0} blocks away", hit.block.name(), hit.distance)));
        }
        if let Some(built) = culled.snapshot.built_section(position) {
            let faces: u32 = built.mesh.quads.iter().map(|quad| quad.area()).sum();
            let cubes = (0..LEVELS).map(|level| built.occluders.level(level).len());
            rows.extend([
                ("Bounds", text::sides((built.bounds[1] - built.bounds[0]).as_uvec3())),
                ("Faces", format!("{} in {}", text::count(faces), text::counted(built.mesh.quads.len(), "quad"))),
                ("Cubes", format!("{} of side 1 to 16", text::list(cubes))),
            ]);
        }
        facts(ui, rows);
    });
}
