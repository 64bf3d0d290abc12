//! The Atlas workspace's own commands, in the order of the View menu.

use egui::{Key, Modifiers};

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
    EditFrames,
    MergeFrames,
    DeleteFrames,
    Undo,
    Redo,
    SaveFrames,
    OpenSwapped,
    OpenWithoutMaps,
}

impl Action {
    /// Whether it is in no menu, and only a button on the error that it gets round.
    pub(crate) fn is_only_offered(self) -> bool {
        matches!(self, Self::OpenSwapped | Self::OpenWithoutMaps)
    }

    pub(crate) fn description(self) -> CommandInfo {
        match self {
            Self::NextView => CommandInfo::NEXT_VIEW,
            Self::FinerMip => CommandInfo::FINER_MIP,
            Self::CoarserMip => CommandInfo::COARSER_MIP,
            Self::PlayLods => CommandInfo::new("Play", "Sweep the forced LOD up and down, or stop.").key(Key::P),
            Self::Repair => CommandInfo::new(
                "Repair in place",
                "Dilate colours and extend edges, moving no rect; pad a model's islands.",
            ),
            Self::Repack => CommandInfo::new("Repack", "Give every frame the room that the max LOD needs. Rects move."),
            Self::BeforeOrAfter => {
                CommandInfo::new("Before or after", "Switch between the original and its repair or repack.").key(Key::B)
            }
            Self::Fit => CommandInfo::FIT,
            Self::ActualSize => CommandInfo::ACTUAL_SIZE,
            Self::EditFrames => {
                CommandInfo::new("Edit frames", "Draw, move, resize, merge and delete frames on the page, or stop.")
                    .key(Key::E)
            }
            Self::MergeFrames => CommandInfo::new("Merge frames", "Make the picked frames one.").key(Key::M),
            Self::DeleteFrames => {
                CommandInfo::new("Delete frames", "Delete the picked frames. One must be left.").key(Key::Delete)
            }
            Self::Undo => {
                CommandInfo::new("Undo", "Undo the last change to the frames.").keys(Modifiers::COMMAND, Key::Z)
            }
            Self::Redo => CommandInfo::new("Redo", "Make the last undone change again.")
                .keys(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z),
            Self::SaveFrames => CommandInfo::new(
                "Save frames",
                "Save the frames as JSON beside the image, where Seamscope finds them again.",
            ),
            Self::OpenSwapped => CommandInfo::new(
                "Open with rotated frames' sides swapped",
                "The file opens that way, as with --swap-rotated.",
            ),
            Self::OpenWithoutMaps => {
                CommandInfo::new("Open without its maps", "The file opens that way, as with --no-maps.")
            }
        }
    }
}
