//! The World workspace's own commands, in the order of the View menu.

use egui::Key;

use super::info::CommandInfo;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
pub(crate) enum Action {
    Tour,
    Present,
    NextMethod,
    ToggleCulling,
    UseFrustum,
    UseSweep,
    Freeze,
    CastRays,
    Compare,
    Study,
    PlayRecording,
    PreviousView,
    NextView,
    NextWrong,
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
            Self::Tour => {
                ("Play tour", Key::T, "Tell the story of culling in a flight through this world, or pause that.")
            }
            Self::Present => {
                ("Present", Key::P, "Show only the Camera and the Observer, with one large number, or stop.")
            }
            Self::Study => (
                "Compare over views",
                Key::V,
                "Run every method, and a range of the outline's settings, on many views.",
            ),
            Self::PlayRecording => ("Play views", Key::Space, "Go through the open views file, or pause that."),
            Self::PreviousView => ("Previous view", Key::Comma, "Step back in the open views file."),
            Self::NextView => ("Next view", Key::Period, "Step on in the open views file."),
            Self::NextWrong => {
                ("Next wrong cull", Key::N, "Go to the next recorded view that lacks a visible section.")
            }
            Self::NextMethod => ("Next culler", Key::C, "Step through the culling methods."),
            Self::ToggleCulling => ("Culling on or off", Key::Z, "Switch between the culler and the frustum alone."),
            Self::Freeze => ("Freeze", Key::X, "Hold the culling camera where it is, and fly round what it drew."),
            Self::CastRays => {
                ("Cast rays", Key::R, "Find the truly visible sections by ray casting, and follow the camera.")
            }
            Self::Compare => ("Compare methods", Key::M, "Run and time every method on this frame, against the truth."),
            Self::Overlay => ("Overlay", Key::O, "Lay the depth buffer over the camera's view."),
            Self::NextTool => ("Next tool", Key::G, "Step through what a click does: select, break or place."),
            Self::Bookmark => ("Add bookmark", Key::B, "Keep this view in the Tour panel's list for this world."),
            Self::Home => ("Home", Key::H, "Go back to where the world opened."),
            Self::UseFrustum => return CommandInfo::new("Cull by the frustum alone", "Draw all that lies ahead."),
            Self::UseSweep => return CommandInfo::new("Cull with the sweep", "Switch to the quickest culler."),
            Self::Fit => return CommandInfo::FIT,
            Self::ActualSize => return CommandInfo::ACTUAL_SIZE,
        };
        CommandInfo::new(name, help).key(key)
    }
}
