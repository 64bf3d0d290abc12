//! The menus, the workspace switch and the path field.

use egui::{Align, Layout, Ui};
use strum::VariantArray;

use super::opener::Opener;
use crate::app::command::Command;
use crate::app::services::Services;
use crate::app::workspace::docked::AnyWorkspace;
use crate::project::Subject;
use crate::project::samples::Sample;

pub(crate) fn show(
    ui: &mut Ui,
    active: Subject,
    workspace: &mut dyn AnyWorkspace,
    opener: &mut Opener,
    services: &mut Services,
) {
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 7.0;
        ui.menu_button("File", |ui| {
            items(ui, Command::OPEN_MENU, services);
            opener.recent_menu(ui);
            ui.separator();
            items(ui, Command::SHARE_MENU, services);
            ui.separator();
            items(ui, &[Command::Quit], services);
        });
        ui.menu_button("View", |ui| {
            items(ui, &workspace.commands(), services);
            ui.separator();
            workspace.panel_menu(ui);
            ui.separator();
            items(ui, Command::WINDOW_MENU, services);
        });
        ui.menu_button("Samples", |ui| samples(ui, services));
        ui.menu_button("Help", |ui| items(ui, Command::HELP_MENU, services));
        ui.separator();
        for subject in Subject::VARIANTS {
            services.command_button(ui, Command::Show(*subject), |button| {
                button.selected(*subject == active).min_size([72.0, 20.0].into())
            });
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| opener.field(ui));
    });
}

fn items(ui: &mut Ui, commands: &[Command], services: &mut Services) {
    ui.set_min_width(210.0);
    for command in commands {
        let keys = command.keys(ui.ctx());
        services.command_button(ui, *command, |button| button.shortcut_text(keys));
    }
}

fn samples(ui: &mut Ui, services: &mut Services) {
    for subject in Subject::VARIANTS {
        ui.menu_button(format!("{subject} samples"), |ui| {
            let commands: Vec<_> = Sample::for_subject(*subject).iter().map(Command::OpenSample).collect();
            items(ui, &commands, services);
        });
    }
}
