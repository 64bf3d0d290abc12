//! What to quote in a bug report.

use egui::{Id, Modal};

use crate::app::services::Services;
use crate::app::shell::command_palette::DialogState;
use crate::app::widgets::{facts, set_dialog_width};

const CREDIT: &str = "The tables of Minecraft blocks are derived from PrismarineJS's minecraft-data (MIT).";

pub(crate) fn show(ctx: &egui::Context, services: &Services) -> DialogState {
    let adapter = &services.gpu.adapter;
    let rows = [
        ("Version", env!("CARGO_PKG_VERSION").to_owned()),
        ("System", format!("{}, {}", std::env::consts::OS, std::env::consts::ARCH)),
        ("GPU", format!("{}, through {}", adapter.name, adapter.backend)),
        ("Driver", format!("{} {}", adapter.driver, adapter.driver_info)),
        ("Licence", "MIT or Apache-2.0, as you choose".to_owned()),
    ];
    let dialog = Modal::new(Id::unique("about")).show(ctx, |ui| {
        set_dialog_width(ui, 440.0);
        ui.heading("About Seamscope");
        ui.label(concat!(env!("CARGO_PKG_DESCRIPTION"), "."));
        ui.add_space(6.0);
        facts(ui, rows.clone());
        ui.add_space(6.0);
        ui.weak(CREDIT);
        ui.separator();
        let buttons = ui.horizontal(|ui| {
            if ui.button("Copy for a bug report").clicked() {
                ctx.copy_text(rows.iter().map(|(name, value)| format!("{name}: {value}\n")).collect());
            }
            ui.button("Close").clicked()
        });
        buttons.inner
    });
    if dialog.inner || dialog.should_close() { DialogState::Closed } else { DialogState::Open }
}
