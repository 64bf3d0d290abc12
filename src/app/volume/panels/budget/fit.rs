//! Making the volume or its sequence fit the budget, and what that lost.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use egui::{Grid, Ui};

use super::{BUDGET_HELP, budget_field};
use crate::app::services::Services;
use crate::app::volume::document::VolumeDocument;
use crate::app::volume::prepared::ShownVolume;
use crate::app::widgets::export::{Destination, Export, left_behind};
use crate::app::widgets::form::{self, Choice, Help};
use crate::app::widgets::{facts, notes, section};
use crate::support::{Source, text};
use crate::volume::{self, ChannelLoss, FitSettings, FittedAsset, SvtSettings, TexelFormat, VolumeReadSettings};

#[derive(Default)]
pub(crate) struct FitPanel {
    /// `None` leaves it to the search.
    format: Option<TexelFormat>,
    export: Export,
    /// The path of what was open when the folder was suggested.
    suggested_for: String,
    last: Option<LastFit>,
}

/// The fit that was last asked for.
struct LastFit {
    /// What was open.
    source: Source,
    read: VolumeReadSettings,
    settings: SvtSettings,
    /// What to open for the result.
    fitted: Source,
    /// Set once its files are written.
    asset: Arc<OnceLock<FittedAsset>>,
}

impl FitPanel {
    pub(crate) fn update(&mut self, services: &mut Services) {
        self.export.update(services);
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.export.is_running()
    }

    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        document: &mut VolumeDocument,
        shown: &ShownVolume,
        services: &mut Services,
    ) {
        let opened = shown.key.source.to_string();
        let shows_result = self.last.as_ref().is_some_and(|last| last.fitted.to_string() == opened);
        if !shows_result {
            self.form(ui, document, shown, services);
        }
        let Some(last) = self.last.as_ref().filter(|last| shows_result || last.source.to_string() == opened) else {
            return;
        };
        let Some(asset) = last.asset.get() else { return };
        if shows_result {
            if ui
                .button("Back to the source")
                .on_hover_text("Open what was fitted, to fit it in another way.")
                .clicked()
            {
                document.open(last.source.clone(), last.read, &last.settings);
            }
        } else if ui.button("Compare with the source").on_hover_text("Open the fitted files beside these.").clicked() {
            document.compare(last.fitted.clone(), last.source.clone());
        }
        report(ui, asset);
    }

    fn form(&mut self, ui: &mut Ui, document: &mut VolumeDocument, shown: &ShownVolume, services: &mut Services) {
        if self.suggested_for != shown.key.source.to_string() {
            self.suggested_for = shown.key.source.to_string();
            self.export.forget_outcome();
            self.export.suggest(suggested_folder(shown.value.file()).as_deref());
        }
        let mut budget = document.playback.budget;
        if form::row(ui, "Budget", BUDGET_HELP, |ui| budget_field(ui, "Budget to fit", &mut budget)) {
            document.set_budget(budget);
        }
        let formats = form::variants().into_iter().map(|format| Choice {
            value: Some(format.value),
            text: format.text,
            help: format.help,
        });
        let formats = std::iter::once(Choice::new(None, "Whichever loses least")).chain(formats).collect();
        form::dropdown_row(ui, "Import as", Help::flag::<FitSettings>("format"), &mut self.format, formats);

        let files = match &shown.value.place {
            Some(place) => format!("all {}", text::counted(place.sequence.frames.len(), "frame")),
            None => "the volume".to_owned(),
        };
        ui.weak(format!("Writes {files} as .vdb, with the grids and the tile size in Settings."));
        if let Some(folder) = self.export.show(ui, "Fit and write", Destination::Folder, services) {
            self.start(folder, budget, shown, services);
        }
    }

    fn start(&mut self, folder: PathBuf, budget: f32, shown: &ShownVolume, services: &mut Services) {
        let (files, pattern): (Vec<Source>, Source) = match &shown.value.place {
            Some(place) => (place.sequence.sources().cloned().collect(), place.sequence.name().into()),
            None => (vec![shown.value.file().clone()], shown.value.file().clone()),
        };
        let asset = Arc::new(OnceLock::new());
        self.last = Some(LastFit {
            source: Source::clone(&shown.key.source),
            read: shown.key.read,
            settings: shown.key.svt.clone(),
            fitted: folder.join(volume::fitted_name(&pattern)).into(),
            asset: Arc::clone(&asset),
        });
        let SvtSettings { tile, border, channels, .. } = shown.key.svt.without_faults();
        let settings = FitSettings { budget, format: self.format, tile, border, channels };
        let read = shown.key.read;
        self.export.start_folder(services, folder, move |folder, progress| {
            let mut report = volume::fit(&files, &read, &settings, folder, progress)?;
            asset.get_or_init(|| report.assets.remove(0));
            Ok(format!("Wrote {}.{}", text::counted(files.len(), "file"), left_behind(&report.stale)))
        });
    }
}

/// A subfolder beside the file. A sample has none.
fn suggested_folder(file: &Source) -> Option<PathBuf> {
    let file = std::path::absolute(file.disk_path()?).ok()?;
    file.parent().map(|folder: &Path| folder.join("fitted"))
}

fn losses(ui: &mut Ui, asset: &FittedAsset) {
    Grid::new("losses").spacing([10.0, 3.0]).min_col_width(0.0).show(ui, |ui| {
        for heading in std::iter::once("").chain(ChannelLoss::FIGURES) {
            ui.weak(heading);
        }
        for loss in &asset.loss {
            ui.end_row();
            ui.weak(&loss.channel);
            for figure in loss.figures() {
                ui.label(figure);
            }
        }
    });
}

fn report(ui: &mut Ui, asset: &FittedAsset) {
    section(ui, "What was lost");
    // A table that is wider than the panel would push the text under it out of sight too.
    egui::ScrollArea::horizontal().show(ui, |ui| losses(ui, asset));
    notes(ui, &asset.notes);
    section(ui, "What was done");
    facts(ui, asset.facts());
    section(ui, "Import settings");
    for sentence in &asset.import {
        ui.label(sentence);
    }
}
