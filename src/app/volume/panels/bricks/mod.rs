//! The description of another engine's bricks: how sure it is, the other layouts on offer, and saving it.

mod layout_form;

use std::path::PathBuf;

use egui::Ui;

use crate::app::services::Services;
use crate::app::volume::document::VolumeDocument;
use crate::app::volume::prepared::ShownVolume;
use crate::app::widgets::export::{Destination, Export};
use crate::app::widgets::form::{self, Choice, Help};
use crate::app::widgets::section;
use crate::support::output::FileKind;
use crate::support::text;
use crate::volume::bricks::description::BrickLayout;
use crate::volume::bricks::{self, LayoutSearch};

#[derive(Default)]
pub(crate) struct DescriptionEditor {
    export: Export,
    /// Where the description is being saved. That file is opened once it is there.
    saving_to: Option<PathBuf>,
}

impl DescriptionEditor {
    pub(crate) fn update(&mut self, document: &mut VolumeDocument, services: &mut Services) {
        self.export.update(services);
        if self.export.has_written()
            && let Some(path) = self.saving_to.take()
        {
            document.open_saved_description(path.into());
        }
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.export.is_running()
    }

    /// Shows nothing unless the volume is a dump.
    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        document: &mut VolumeDocument,
        shown: &ShownVolume,
        services: &mut Services,
    ) {
        let Some(dumped) = &shown.value.built.volume.bricks else { return };
        let Some(recipe) = document.recipe.as_mut().filter(|recipe| recipe.source == shown.key.source) else { return };
        let current = recipe.layout.unwrap_or_else(|| dumped.dump.description.layout());
        let mut layout = current;
        section(ui, "Description");
        if let Some(search) = &dumped.fit.search {
            readings(ui, search, &mut layout);
        }
        layout_form::show(
            ui,
            &mut layout,
            dumped.svt.dump.as_ref().and_then(|form| form.entries.as_ref()).map_or(32, |entries| entries.bits),
        );
        if layout != current {
            recipe.layout = Some(layout);
            self.export.forget_outcome();
        }

        if let Some(path) = self.export.show(ui, "Save svt.json", Destination::File(bricks::FILE_NAME), services) {
            let dump = dumped.dump.clone();
            let path = if path.extension().is_some() || path.is_dir() { path } else { path.with_extension("json") };
            self.saving_to = Some(path.clone());
            self.export.start_file(services, path, FileKind::Json, dump.files(), move |path, _, _| {
                dump.write_description(path)?;
                Ok(format!("Wrote {}.", path.display()))
            });
        }
        ui.add_space(7.0);
    }
}

/// The layouts that the search found, to pick from.
fn readings(ui: &mut Ui, search: &LayoutSearch, layout: &mut BrickLayout) {
    if let Some(best) = search.best().filter(|best| best.layout == *layout) {
        ui.weak(format!("{}: {}", search.confidence(), best.evidence()));
    }
    let mut choices = Vec::new();
    for reading in &search.readings {
        let text = format!("Tile {}, {}", reading.layout.tile, text::percent(reading.score()));
        choices.push(Choice { value: reading.layout, text, help: Some(reading.layout.words()) });
    }
    if !choices.iter().any(|choice| choice.value == *layout) {
        choices.push(Choice::new(*layout, "Your own"));
    }
    let help = Help::Text("The layouts under which the bricks join up best, each with its score.");
    form::dropdown_row(ui, "Layout", help, layout, choices);
}
