//! The Volume workspace's own commands, in the order of the View menu.

use egui::Key;

use super::Description;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
pub enum Action {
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
    pub fn description(self) -> Description {
        match self {
            Self::NextView => Description::NEXT_VIEW,
            Self::FinerMip => Description::FINER_MIP,
            Self::CoarserMip => Description::COARSER_MIP,
            Self::AutomaticMip => Description::new("Automatic mip", "Choose the mip by distance again.").key(Key::M),
            Self::Fit => Description::FIT,
            Self::ActualSize => Description::ACTUAL_SIZE,
            Self::Play => Description::new("Play", "Play or pause the sequence.").key(Key::P),
            Self::PreviousFrame => {
                Description::new("Previous frame", "Go to the sequence's frame before this.").key(Key::Comma)
            }
            Self::NextFrame => {
                Description::new("Next frame", "Go to the sequence's frame after this.").key(Key::Period)
            }
        }
    }
}
