//! Who gets the keys. What is typed into a dialog or a field never reaches the shortcuts behind it.

use egui::{Context, Event, Key, Modifiers};

use super::command::Command;

/// What the keys are for, from the least exclusive to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum KeyOwner {
    Workspace,
    /// Takes all that can be text. Shortcuts with Ctrl still work, but for undo and redo.
    Field,
    Dialog,
    /// Another window. A key that arrives in this one was meant for that, and is dropped.
    SystemDialog,
}

impl KeyOwner {
    fn lets_through(self, key: Key, modifiers: Modifiers) -> bool {
        match self {
            Self::Workspace => true,
            // On Windows, AltGr is Ctrl and Alt, and types letters.
            Self::Field => modifiers.command && !modifiers.alt && ![Key::Z, Key::Y].contains(&key),
            Self::Dialog | Self::SystemDialog => false,
        }
    }

    /// Who has the keys once a command has run.
    fn after(command: Command) -> Self {
        match command {
            Command::TypePath => Self::Field,
            Command::Palette | Command::Shortcuts | Command::Start | Command::About | Command::SavePicture => {
                Self::Dialog
            }
            Command::OpenFile | Command::OpenFolder => Self::SystemDialog,
            _ => Self::Workspace,
        }
    }
}

#[derive(Default)]
pub(crate) struct Keyboard {
    /// The keys that went down for the workspace, and were still down in this frame.
    held: Vec<Key>,
    was_field_focused: bool,
}

impl Keyboard {
    /// Takes the key presses of the commands `available` out of this frame's input, in the order typed.
    /// `claimed` is an owner that egui doesn't know of.
    pub(crate) fn take_commands(&mut self, ctx: &Context, claimed: KeyOwner, available: &[Command]) -> Vec<Command> {
        let mut owner = self.owner(ctx).max(claimed);
        if owner != KeyOwner::Workspace {
            self.held.clear();
        }
        let mut may_have_entered_field = false;
        let mut commands = Vec::new();
        ctx.input_mut(|input| {
            // A slow frame holds many events, and the owner can change among them. The widgets get those that stay.
            input.events.retain(|event| match *event {
                Event::Key { .. } | Event::Text(_) | Event::Paste(_) if owner == KeyOwner::SystemDialog => false,
                Event::PointerButton { .. } | Event::Key { key: Key::Tab, .. } => {
                    may_have_entered_field = true;
                    true
                }
                Event::Key { key, modifiers, pressed: true, repeat, .. } => {
                    if owner == KeyOwner::Workspace && !modifiers.command && !repeat {
                        self.held.push(key);
                    }
                    let likely_owner = if may_have_entered_field { owner.max(KeyOwner::Field) } else { owner };
                    if !likely_owner.lets_through(key, modifiers) {
                        return true;
                    }
                    let Some(command) = bound_to(key, modifiers, available) else { return true };
                    owner = owner.max(KeyOwner::after(command));
                    commands.push(command);
                    false
                }
                _ => true,
            });
        });
        commands
    }

    /// Runs after all the widgets of a frame.
    pub(crate) fn end_frame(&mut self, ctx: &Context) {
        self.was_field_focused = ctx.text_edit_focused();
        ctx.input(|input| self.held.retain(|key| input.key_down(*key)));
    }

    /// Also for a tap that began and ended within one slow frame.
    pub(crate) fn is_held(&self, key: Key) -> bool {
        self.held.contains(&key)
    }

    fn owner(&self, ctx: &Context) -> KeyOwner {
        // Escape has taken the focus away before the frame begins, with the field's last letters still to come.
        let is_leaving_field = self.was_field_focused && ctx.input(|input| input.key_pressed(Key::Escape));
        if ctx.memory(|memory| memory.top_modal_layer().is_some()) {
            KeyOwner::Dialog
        } else if ctx.text_edit_focused() || is_leaving_field {
            KeyOwner::Field
        } else {
            KeyOwner::Workspace
        }
    }
}

fn bound_to(key: Key, modifiers: Modifiers, available: &[Command]) -> Option<Command> {
    let bound = available.iter().filter_map(|command| Some((*command, command.shortcut()?)));
    let matching =
        bound.filter(|(_, shortcut)| shortcut.logical_key == key && modifiers.matches_logically(shortcut.modifiers));
    // A shortcut also matches with Shift held, which some keyboards need; one that asks for it goes first.
    matching.min_by_key(|(_, shortcut)| !shortcut.modifiers.shift).map(|(command, _)| command)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The commands that Ctrl+R and W give, whether W is held, and how many events are left for the widgets.
    fn typed_for(claimed: KeyOwner) -> (Vec<Command>, bool, usize) {
        let press = |key, modifiers| Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers };
        let events = vec![press(Key::R, Modifiers::COMMAND), press(Key::W, Modifiers::NONE), Event::Text("w".into())];
        let ctx = Context::default();
        ctx.begin_pass(egui::RawInput { events, ..Default::default() });
        let mut keyboard = Keyboard::default();
        let commands = keyboard.take_commands(&ctx, claimed, &[Command::Reload]);
        (commands, keyboard.is_held(Key::W), ctx.input(|input| input.events.len()))
    }

    #[test]
    fn keys_that_arrive_while_a_system_dialog_is_open_reach_nothing() {
        assert_eq!(typed_for(KeyOwner::Workspace), (vec![Command::Reload], true, 2));
        assert_eq!(typed_for(KeyOwner::SystemDialog), (vec![], false, 0));
    }
}
