//! Opening what needs more than a path, and exporting.

use egui::{DragValue, Ui};
use glam::{UVec2, UVec3};

use crate::app::services::Services;
use crate::app::volume::document::VolumeDocument;
use crate::app::widgets::export::{Destination, Export, left_behind};
use crate::app::widgets::file_dialog::PathField;
use crate::app::widgets::form::{self, Choice, Help};
use crate::app::widgets::section;
use crate::support::text;

use crate::volume::{self, SvtSettings, VolumeReadSettings};

#[derive(Default)]
pub(crate) struct FilesPanel {
    import: PathField,
    read: VolumeReadSettings,
    reference: PathField,
    other_texture: PathField,
    export: Export,
}

impl FilesPanel {
    pub(crate) fn update(&mut self, services: &mut Services) {
        self.import.update(services);
        self.reference.update(services);
        self.other_texture.update(services);
        self.export.update(services);
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.export.is_running()
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, document: &mut VolumeDocument, services: &mut Services) {
        section(ui, "Open as a volume");
        ui.weak("A flipbook, a folder of slices, or a raw file whose name doesn't say its size.");
        self.read_settings(ui);
        if let Some(source) = self.import.show(ui, "File or folder", "Open as a volume", services) {
            document.open(source, self.read, &SvtSettings::default());
        }
        let Some(shown) = document.shown() else { return };
        if shown.value.built.is_plain_texture() {
            section(ui, "Open as bricks");
            ui.weak("If this texture is an engine's page table or tile atlas, give the other of the two.");
            if let Some(other) = self.other_texture.show(ui, "Other texture", "Open as bricks", services) {
                document.open_bricks(vec![shown.value.file().clone(), other]);
            }
        }
        if shown.value.built.is_imported() {
            section(ui, "Source of these bricks");
            ui.weak(shown.key.reference.as_ref().map_or_else(
                || "Without it, borders are compared with the neighbouring tiles.".to_owned(),
                |source| format!("Tiles are compared with {}.", source.file_name()),
            ));
            if let Some(source) = self.reference.show(ui, "Source volume", "Compare", services) {
                document.set_reference(Some(source));
            }
        } else {
            section(ui, "Compare");
            ui.weak("Another volume or sequence, such as an earlier take, for the Wipe and Difference views.");
            if let Some(source) = self.reference.show(ui, "Reference", "Compare", services) {
                document.compare_with(source);
            }
        }
        section(ui, "Export");
        ui.weak("The texture as it is shown: svt.json, a page table and tile atlases.");
        if let Some(folder) = self.export.show(ui, "Export", Destination::Folder, services) {
            self.export.start_folder(services, folder, move |folder, progress| {
                let report = volume::export(&shown.value.built, folder, progress)?;
                let exported = &report.volumes[0];
                let files = text::list(&exported.files);
                Ok(format!("Wrote {files} ({}).{}", text::bytes(exported.bytes), left_behind(&report.stale)))
            });
        }
    }

    fn read_settings(&mut self, ui: &mut Ui) {
        let read = &mut self.read;
        let help = Help::flag::<VolumeReadSettings>;
        read.flipbook =
            sides(ui, "Columns and rows", help("flipbook"), read.flipbook.map(Into::into), [8, 8]).map(UVec2::from);
        read.dims = sides(ui, "Raw size", help("dims"), read.dims.map(Into::into), [64; 3]).map(UVec3::from);
        let types = form::variants().into_iter().map(|scalar| Choice::new(Some(scalar.value), scalar.text));
        form::dropdown_row(
            ui,
            "Raw type",
            help("scalar"),
            &mut read.scalar,
            std::iter::once(Choice::new(None, "From the file")).chain(types).collect(),
        );
    }
}

/// A size that is either given here or left to the file's name.
fn sides<const N: usize>(
    ui: &mut Ui,
    label: &str,
    help: Help,
    given: Option<[u32; N]>,
    first: [u32; N],
) -> Option<[u32; N]> {
    let mut is_given = given.is_some();
    form::checkbox(ui, label, help, &mut is_given);
    if !is_given {
        return None;
    }
    let mut sides = given.unwrap_or(first);
    ui.horizontal(|ui| {
        for (side, axis) in sides.iter_mut().zip(["x", "y", "z"]) {
            help.attach(ui.add(DragValue::new(side).range(1..=16_384)).accessible_name(format!("{label} {axis}")));
        }
    });
    Some(sides)
}
