//! The settings that pair a model with its textures.

use egui::Ui;

use crate::app::services::Services;
use crate::app::widgets::file_dialog::PathField;
use crate::app::widgets::form::{self, Choice, Help};
use crate::app::widgets::{facts, section};
use crate::atlas::model::formats::references::ImageContent;
use crate::atlas::{Model, ModelSettings, Sheet};
use crate::support::{Source, text};

#[derive(Default)]
pub(crate) struct PairingControls {
    texture: PathField,
}

impl PairingControls {
    pub(crate) fn show(&mut self, ui: &mut Ui, settings: &mut ModelSettings, sheet: &Sheet, services: &mut Services) {
        let Some(model) = &sheet.model else { return };
        let help = Help::flag::<ModelSettings>;
        section(ui, "Model");
        facts(ui, [("Read as", sheet.format.to_string()), ("Triangles", text::count(model.triangle_count()))]);
        self.texture.update(services);
        let lacks_texture = model.layouts.iter().all(|layout| layout.textures.is_empty());
        let header = egui::CollapsingHeader::new("Pair with an image");
        let header = header.open((lacks_texture || model.file.is_guess).then_some(true));
        let shown = header.show_unindented(ui, |ui| self.texture_controls(ui, settings, model, services));
        help("texture").attach(shown.header_response);

        if model.uv_set_count() > 1 || settings.uv_set.is_some() {
            let sets = (0..model.uv_set_count() as u32).map(|set| Choice::new(Some(set), set));
            let choices = std::iter::once(Choice::new(None, "As the file says")).chain(sets).collect();
            form::dropdown_row(ui, "UV set", help("uv_set"), &mut settings.uv_set, choices);
        }
        let names = model.mesh_names();
        if names.len() > 1 || !settings.mesh.is_empty() {
            let named = names.into_iter().map(|name| Choice::new(vec![name.to_owned()], name));
            let choices = std::iter::once(Choice::new(Vec::new(), "All")).chain(named).collect();
            form::dropdown_row(ui, "Mesh", help("mesh"), &mut settings.mesh, choices);
        }
        let mut uses = model.layouts.iter().flat_map(|layout| layout.textures.values());
        if let Some(exposure) = uses.find_map(|usage| usage.exposure) {
            let holding = settings.exposure.unwrap_or(exposure.log2());
            let mut stops = holding;
            form::slider_in(ui, "Exposure", "stops", help("exposure"), &mut stops, ModelSettings::STOPS, |slider| {
                slider
            });
            if stops != holding {
                settings.exposure = Some(stops);
            }
        }
    }

    fn texture_controls(&mut self, ui: &mut Ui, settings: &mut ModelSettings, model: &Model, services: &mut Services) {
        let mut chosen = self.texture.show(ui, "Texture's path", "Pair", services);
        if model.file.is_guess
            && let ImageContent::File(guess) = &model.file.images[0].content
            && ui.button("Confirm the guess").on_hover_text(guess.to_string()).clicked()
        {
            chosen = Some(guess.clone());
        }
        if let Some(path) = chosen.as_ref().and_then(Source::disk_path) {
            settings.texture = std::path::absolute(path).ok();
        }
        if settings.texture.is_some() && ui.button("Use its own materials").clicked() {
            settings.texture = None;
        }
    }
}
