//! How a command appears to the user.

use egui::{Key, KeyboardShortcut, Modifiers};

#[derive(Clone, Copy)]
pub(crate) struct CommandInfo {
    pub name: &'static str,
    /// What it does, as a sentence.
    pub help: &'static str,
    pub shortcut: Option<KeyboardShortcut>,
}

impl CommandInfo {
    pub(crate) const fn new(name: &'static str, help: &'static str) -> Self {
        Self { name, help, shortcut: None }
    }

    pub(crate) const fn key(self, key: Key) -> Self {
        self.keys(Modifiers::NONE, key)
    }

    pub(crate) const fn keys(self, modifiers: Modifiers, key: Key) -> Self {
        Self { shortcut: Some(KeyboardShortcut::new(modifiers, key)), ..self }
    }

    // Those that mean the same in more than one workspace.
    pub(crate) const FIT: Self = Self::new("Fit", "Show the whole of it in every view.").key(Key::F);
    pub(crate) const ACTUAL_SIZE: Self =
        Self::new("Actual size", "Show one texel to a pixel.").keys(Modifiers::COMMAND, Key::Num0);
    pub(crate) const FINER_MIP: Self = Self::new("Finer mip", "Force the next finer mip level.").key(Key::OpenBracket);
    pub(crate) const COARSER_MIP: Self =
        Self::new("Coarser mip", "Force the next coarser mip level.").key(Key::CloseBracket);
    pub(crate) const NEXT_VIEW: Self =
        Self::new("Next view", "Step through the picture and its tests and heatmaps.").key(Key::V);
}
