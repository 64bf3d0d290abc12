//! The kinds of metadata that an atlas can have.

use glam::BVec2;

use super::Frame;

/// How an atlas says where its frames are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
pub enum Format {
    /// TexturePacker JSON, with the frames by name.
    #[strum(to_string = "TexturePacker JSON (hash)")]
    JsonHash,
    /// TexturePacker JSON, with the frames in a list.
    #[strum(to_string = "TexturePacker JSON (array)")]
    JsonArray,
    /// Several pages in one file, as Phaser 3 reads them.
    #[strum(to_string = "Phaser 3 JSON")]
    JsonPages,
    /// The XML of Starling and Sparrow.
    #[strum(to_string = "Starling XML")]
    Starling,
    /// The `.atlas` of libGDX and Spine.
    #[strum(to_string = "libGDX or Spine")]
    Gdx,
    /// With `xy` and `size` in place of `bounds`, and every field in a fixed order.
    #[strum(to_string = "libGDX or Spine (old)")]
    OldGdx,
    /// A Cocos2d property list, of any format from 0 to 3.
    #[strum(to_string = "Cocos plist")]
    Plist,
    /// The `.meta` beside a Unity sprite sheet.
    #[strum(to_string = "Unity .meta")]
    Unity,
    /// A tileset or a map of Tiled's, as XML or JSON.
    Tiled,
    /// The tilesets of an LDtk project.
    #[strum(to_string = "LDtk")]
    Ldtk,
    /// What the scenes and resources of a Godot project draw.
    Godot,
    /// AngelCode's bitmap font, in any of its forms.
    #[strum(to_string = "BMFont")]
    BmFont,
    /// The JSON of msdf-atlas-gen.
    #[strum(to_string = "msdf-atlas-gen")]
    Msdf,
    /// The cells of a regular grid.
    #[strum(to_string = "grid")]
    Grid,
    /// An image alone, whose frames are islands of texels or the whole of it.
    #[strum(to_string = "image with no metadata")]
    Plain,
    /// Each page is one frame's own file.
    #[strum(to_string = "loose images")]
    Loose,
    /// A model's UV islands, from a `.gltf` or `.glb` file.
    #[strum(to_string = "glTF")]
    Gltf,
    /// The same from a Wavefront file.
    #[strum(to_string = "OBJ")]
    Obj,
    /// The same from an Autodesk file.
    #[strum(to_string = "FBX")]
    Fbx,
}

impl Format {
    /// Whether it is either form of `.atlas`.
    pub fn is_gdx(self) -> bool {
        matches!(self, Self::Gdx | Self::OldGdx)
    }

    /// Whether it is a tileset's, a font's or an editor's. Such files may lie in other folders than their images, and
    /// know a frame only as an upright, untrimmed rect on its own page.
    pub fn spans_folders(self) -> bool {
        matches!(self, Self::Tiled | Self::Ldtk | Self::Godot | Self::BmFont | Self::Msdf)
    }

    /// Whether it has words for how the frame is turned and flipped.
    pub fn can_state_pose(self, frame: &Frame) -> bool {
        if self.is_gdx() { frame.flip == BVec2::FALSE } else { matches!(frame.rotation, 0 | 90) }
    }
}
