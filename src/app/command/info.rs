//! How a command appears to the user.

use egui::{Key, KeyboardShortcut, Modifiers};

#[derive(Clone, Copy)]
pub struct CommandInfo {
    pub name: &'static str,
    /// What it does, as a sentence.
    pub help: &'static str,
    pub shortcut: Option<KeyboardShortcut>,
}

impl CommandInfo {
    pub const fn new(name: &'static str, help: &'static str) -> Self {
        Self { name, help, shortcut: None }
    }

    pub const fn key(self, key: Key) -> Self {
        self.keys(Modifiers::NONE, key)
    }

    pub const fn keys(self, modifiers: Modifiers, key: Key) -> Self {
        Self { shortcut: Some(KeyboardShortcut::new(modifiers, key)), ..self }
    }

    // Those that mean the same in more than one workspace.
    pub const FIT: Self = Self::new("Fit", "Show the whole of it in every view.").key(Key::F);
    pub const ACTUAL_SIZE: Self =
        Self::new("Actual size", "Show one texel to a pixel.").keys(Modifiers::COMMAND, Key::Num0);
    pub const FINER_MIP: Self = Self::new("Finer mip", "Force the next finer mip level.").key(Key::OpenBracket);
    pub const COARSER_MIP: Self = Self::new("Coarser mip", "Force the next coarser mip level.").key(Key::CloseBracket);
    pub const NEXT_VIEW: Self =
        Self::new("Next view", "Step through the picture and its tests and heatmaps.").key(Key::V);
}
