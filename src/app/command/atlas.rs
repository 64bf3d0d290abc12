//! The Atlas workspace's own commands, in the order of the View menu.

use egui::Key;

use super::Description;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
pub enum Action {
    NextView,
    FinerMip,
    CoarserMip,
    PlayLods,
    Repair,
    Repack,
    BeforeOrAfter,
    Fit,
    ActualSize,
}

impl Action {
    pub fn description(self) -> Description {
        match self {
            Self::NextView => Description::NEXT_VIEW,
            Self::FinerMip => Description::FINER_MIP,
            Self::CoarserMip => Description::COARSER_MIP,
            Self::PlayLods => Description::new("Play", "Sweep the forced LOD up and down, or stop.").key(Key::P),
            Self::Repair => Description::new("Repair in place", "Dilate colours and extend edges, moving no rect."),
            Self::Repack => Description::new("Repack", "Give every frame the room that the max LOD needs. Rects move."),
            Self::BeforeOrAfter => {
                Description::new("Before or after", "Switch between the original and its repair or repack.").key(Key::B)
            }
            Self::Fit => Description::FIT,
            Self::ActualSize => Description::ACTUAL_SIZE,
        }
    }
}
