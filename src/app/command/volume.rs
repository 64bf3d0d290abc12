//! The Volume workspace's own commands, in the order of the View menu.

use egui::Key;

use super::info::CommandInfo;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
pub(crate) enum Action {
    NextView,
    FinerMip,
    CoarserMip,
    AutomaticMip,
    Fit,
    ActualSize,
    Play,
    PreviousFrame,
    NextFrame,
}

impl Action {
    pub(crate) fn description(self) -> CommandInfo {
        match self {
            Self::NextView => CommandInfo::NEXT_VIEW,
            Self::FinerMip => CommandInfo::FINER_MIP,
            Self::CoarserMip => CommandInfo::COARSER_MIP,
            Self::AutomaticMip => CommandInfo::new("Automatic mip", "Choose the mip by distance again.").key(Key::M),
            Self::Fit => CommandInfo::FIT,
            Self::ActualSize => CommandInfo::ACTUAL_SIZE,
            Self::Play => CommandInfo::new("Play", "Play or pause the sequence.").key(Key::P),
            Self::PreviousFrame => {
                CommandInfo::new("Previous frame", "Go to the sequence's frame before this.").key(Key::Comma)
            }
            Self::NextFrame => {
                CommandInfo::new("Next frame", "Go to the sequence's frame after this.").key(Key::Period)
            }
        }
    }
}
