//! The World workspace's own commands, in the order of the View menu.

use egui::Key;

use super::info::CommandInfo;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
pub(crate) enum Action {
    Tour,
    NextMethod,
    ToggleCulling,
    Freeze,
    CastRays,
    Compare,
    Overlay,
    NextTool,
    Bookmark,
    Home,
    Fit,
    ActualSize,
}

impl Action {
    pub(crate) fn description(self) -> CommandInfo {
        let (name, key, help) = match self {
            Self::Tour => ("Play tour", Key::T, "Fly over the surface, into a cave and up high, or pause that."),
            Self::NextMethod => ("Next culler", Key::C, "Step through the culling methods."),
            Self::ToggleCulling => ("Culling on or off", Key::Z, "Switch between the culler and the frustum alone."),
            Self::Freeze => ("Freeze", Key::X, "Hold the culling camera where it is, and fly round what it drew."),
            Self::CastRays => {
                ("Cast rays", Key::R, "Find the truly visible sections by ray casting, and follow the camera.")
            }
            Self::Compare => ("Compare methods", Key::M, "Run and time every method on this frame, against the truth."),
            Self::Overlay => ("Overlay", Key::O, "Lay the depth buffer over the camera's view."),
            Self::NextTool => ("Next tool", Key::G, "Step through what a click does: select, break or place."),
            Self::Bookmark => ("Add bookmark", Key::B, "Keep this view in the Tour panel's list."),
            Self::Home => ("Home", Key::H, "Go back to where the world opened."),
            Self::Fit => return CommandInfo::FIT,
            Self::ActualSize => return CommandInfo::ACTUAL_SIZE,
        };
        CommandInfo::new(name, help).key(key)
    }
}
