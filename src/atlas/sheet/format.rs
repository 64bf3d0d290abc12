//! The kinds of metadata that an atlas can have.

use glam::BVec2;

use super::Frame;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Format {
    #[strum(to_string = "TexturePacker JSON (hash)")]
    JsonHash,
    #[strum(to_string = "TexturePacker JSON (array)")]
    JsonArray,
    /// Several pages in one file, as Phaser 3 reads them.
    #[strum(to_string = "Phaser 3 JSON")]
    JsonPages,
    #[strum(to_string = "Starling XML")]
    Starling,
    #[strum(to_string = "libGDX or Spine")]
    Gdx,
    /// With `xy` and `size` in place of `bounds`, and every field in a fixed order.
    #[strum(to_string = "libGDX or Spine (old)")]
    OldGdx,
    #[strum(to_string = "Cocos plist")]
    Plist,
    #[strum(to_string = "Unity .meta")]
    Unity,
    #[strum(to_string = "grid")]
    Grid,
    #[strum(to_string = "image with no metadata")]
    Plain,
    /// Each page is one frame's own file.
    #[strum(to_string = "loose images")]
    Loose,
}

impl Format {
    pub fn is_gdx(self) -> bool {
        matches!(self, Self::Gdx | Self::OldGdx)
    }

    /// Whether it has words for how the frame is turned and flipped.
    pub fn can_state_pose(self, frame: &Frame) -> bool {
        if self.is_gdx() { frame.flip == BVec2::FALSE } else { matches!(frame.rotation, 0 | 90) }
    }
}
