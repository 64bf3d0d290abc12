//! Finding a command or a sample by its name.

use egui::{Button, Id, Key, Modal, Modifiers, ScrollArea, TextEdit, Ui};

use crate::app::command::Command;
use crate::app::theme;
use crate::app::widgets::set_dialog_width;

#[derive(Default)]
pub(crate) struct CommandPalette {
    search: String,
    highlighted: usize,
}

/// What the user did in a dialog this frame.
pub(crate) enum DialogState {
    Open,
    Closed,
    Chose(Command),
}

impl CommandPalette {
    pub(crate) fn show(&mut self, ctx: &egui::Context, available: impl Iterator<Item = Command>) -> DialogState {
        let pressed = |key: Key| ctx.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let step = isize::from(pressed(Key::ArrowDown)) - isize::from(pressed(Key::ArrowUp));
        let is_entered = pressed(Key::Enter);
        let area = Modal::default_area(Id::unique("palette")).anchor(egui::Align2::CENTER_TOP, [0.0, 70.0]);
        let dialog = Modal::new(Id::unique("palette")).area(area).show(ctx, |ui| {
            set_dialog_width(ui, 460.0);
            // Before the field, and the search after it, so that nothing typed within one slow frame is lost.
            let id = Id::unique("palette search");
            ui.memory_mut(|memory| memory.request_focus(id));
            let field = TextEdit::singleline(&mut self.search)
                .id(id)
                .hint_text("Type a command or a sample")
                .background_color(theme::palette(ui).frame);
            if ui.add(field.desired_width(f32::INFINITY)).accessible_name("Search commands").changed() {
                self.highlighted = 0;
            }
            let found = self.find(available);
            self.highlighted = self.highlighted.saturating_add_signed(step).min(found.len().saturating_sub(1));
            let highlighted = found.get(self.highlighted).copied();
            let list = ScrollArea::vertical()
                .min_scrolled_height(340.0)
                .max_height(340.0)
                .show(ui, |ui| self.list(ui, &found, step != 0));
            ui.separator();
            ui.weak(highlighted.map_or("No command has these words.", |command| command.description().help));
            let entered = if is_entered { highlighted } else { None };
            list.inner.or(entered)
        });
        match dialog.inner {
            Some(command) => DialogState::Chose(command),
            None if dialog.should_close() => DialogState::Closed,
            None => DialogState::Open,
        }
    }

    /// Those with every word of the search in their name, and then those with it in their help.
    fn find(&self, available: impl Iterator<Item = Command>) -> Vec<Command> {
        let search = self.search.to_lowercase();
        let has_words = |text: String| search.split_whitespace().all(|word| text.to_lowercase().contains(word));
        let mut found: Vec<Command> = available
            .filter(|command| has_words(format!("{} {}", command.title(), command.description().help)))
            .collect();
        found.sort_by_key(|command| !has_words(command.title()));
        found
    }

    fn list(&self, ui: &mut Ui, found: &[Command], has_moved: bool) -> Option<Command> {
        let mut clicked = None;
        for (index, command) in found.iter().enumerate() {
            let button =
                Button::selectable(index == self.highlighted, command.title()).shortcut_text(command.keys(ui.ctx()));
            let response =
                ui.add(button.min_size([ui.available_width(), 20.0].into())).accessible_name(command.title());
            if has_moved && index == self.highlighted {
                response.scroll_to_me(None);
            }
            if response.clicked() {
                clicked = Some(*command);
            }
        }
        clicked
    }
}
