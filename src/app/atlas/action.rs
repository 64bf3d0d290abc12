//! The Atlas workspace's own commands, in the order of the View menu.

use crate::app::command::Description;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
pub enum Action {
    NextView,
    FinerMip,
    CoarserMip,
    Fit,
    ActualSize,
}

impl Action {
    pub fn description(self) -> Description {
        match self {
            Self::NextView => Description::NEXT_VIEW,
            Self::FinerMip => Description::FINER_MIP,
            Self::CoarserMip => Description::COARSER_MIP,
            Self::Fit => Description::FIT,
            Self::ActualSize => Description::ACTUAL_SIZE,
        }
    }
}
