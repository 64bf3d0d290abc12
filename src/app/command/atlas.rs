//! The Atlas workspace's own commands, in the order of the View menu.

use egui::Key;

use super::info::CommandInfo;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
pub(crate) enum Action {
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
    pub(crate) fn description(self) -> CommandInfo {
        match self {
            Self::NextView => CommandInfo::NEXT_VIEW,
            Self::FinerMip => CommandInfo::FINER_MIP,
            Self::CoarserMip => CommandInfo::COARSER_MIP,
            Self::PlayLods => CommandInfo::new("Play", "Sweep the forced LOD up and down, or stop.").key(Key::P),
            Self::Repair => CommandInfo::new("Repair in place", "Dilate colours and extend edges, moving no rect."),
            Self::Repack => CommandInfo::new("Repack", "Give every frame the room that the max LOD needs. Rects move."),
            Self::BeforeOrAfter => {
                CommandInfo::new("Before or after", "Switch between the original and its repair or repack.").key(Key::B)
            }
            Self::Fit => CommandInfo::FIT,
            Self::ActualSize => CommandInfo::ACTUAL_SIZE,
        }
    }
}
