//! The World workspace's own commands, in the order of the View menu.

use egui::Key;

use crate::app::command::Description;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
pub enum Action {
    NextMethod,
    Freeze,
    CastRays,
    Fit,
}

impl Action {
    pub fn description(self) -> Description {
        match self {
            Self::NextMethod => Description::new("Next culler", "Step through the culling methods.").key(Key::C),
            Self::Freeze => {
                Description::new("Freeze", "Hold the culling camera where it is, and fly round what it drew.")
                    .key(Key::X)
            }
            Self::CastRays => {
                Description::new("Cast rays", "Find the truly visible sections of this frame by ray casting.")
                    .key(Key::R)
            }
            Self::Fit => Description::FIT,
        }
    }
}
