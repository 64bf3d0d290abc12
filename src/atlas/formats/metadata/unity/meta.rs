//! What a texture's `.meta` says, with the place in its text of each number that may have to change.

use glam::DVec2;
use serde::Deserialize;
use serde_json::Value;
use serde_saphyr::Spanned;

use crate::atlas::formats::metadata::stated::StatedFrame;
use crate::atlas::{Frame, Page};
use crate::support::Result;
use crate::support::error::invalid;

/// The `spriteMode` of a texture that is cut into sprites.
const MULTIPLE: u32 = 2;

#[derive(Deserialize)]
pub(crate) struct Meta {
    /// `None` in the `.meta` of any other kind of asset, or of another editor.
    #[serde(rename = "TextureImporter")]
    pub importer: Option<Importer>,
}

/// Settings are taken as any value, so that one that is wrong doesn't hide the sprites.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Importer {
    sprite_mode: Option<u32>,
    sprite_sheet: Option<SpriteSheet>,
    pub max_texture_size: Option<Spanned<u32>>,
    pub platform_settings: Option<Vec<Platform>>,
    pub mipmaps: Option<Value>,
    pub texture_settings: Option<Value>,
    pub texture_type: Option<Value>,
    pub alpha_usage: Option<Value>,
    pub alpha_is_transparency: Option<Value>,
    #[serde(rename = "nPOTScale")]
    pub npot_scale: Option<Value>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Platform {
    pub build_target: Option<String>,
    pub overridden: Option<Value>,
    pub max_texture_size: Option<Spanned<u32>>,
    pub texture_format: Option<Value>,
    pub texture_compression: Option<Value>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SpriteSheet {
    sprites: Option<Vec<Sprite>>,
    secondary_textures: Option<Vec<SecondaryTexture>>,
}

#[derive(Deserialize)]
pub(crate) struct Sprite {
    name: Option<String>,
    pub rect: UnityRect,
}

/// From the bottom left.
#[derive(Deserialize)]
pub(crate) struct UnityRect {
    pub x: Spanned<f64>,
    pub y: Spanned<f64>,
    width: f64,
    height: f64,
}

#[derive(Deserialize)]
pub(crate) struct SecondaryTexture {
    pub texture: Reference,
    /// The shader's name for it, such as `_NormalMap`.
    pub name: Option<String>,
}

#[derive(Deserialize)]
pub(crate) struct Reference {
    /// `None` for an empty slot.
    pub guid: Option<String>,
}

impl Meta {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        // The file's size is limited already, and each sprite takes some fifty nodes.
        let budget = serde_saphyr::budget! { max_nodes: usize::MAX, max_events: usize::MAX };
        let options = serde_saphyr::options! { budget: budget, with_snippet: false };
        serde_saphyr::from_str_with_options(text, options).map_err(|error| invalid!("the YAML can't be read: {error}"))
    }

    fn sprite_mode(&self) -> Option<u32> {
        self.importer.as_ref()?.sprite_mode
    }

    fn sprite_sheet(&self) -> Option<&SpriteSheet> {
        self.importer.as_ref()?.sprite_sheet.as_ref()
    }

    pub(crate) fn sprites(&self) -> &[Sprite] {
        let is_cut = self.sprite_mode().is_none_or(|mode| mode == MULTIPLE);
        self.sprite_sheet().filter(|_| is_cut).and_then(|sheet| sheet.sprites.as_deref()).unwrap_or_default()
    }

    pub(crate) fn secondary_textures(&self) -> &[SecondaryTexture] {
        self.sprite_sheet().and_then(|sheet| sheet.secondary_textures.as_deref()).unwrap_or_default()
    }

    /// The sizes to which Unity scales the texture down, on one platform or another.
    pub(crate) fn size_caps(&self) -> impl Iterator<Item = &Spanned<u32>> {
        self.importer.iter().flat_map(|importer| {
            let platforms = importer.platform_settings.iter().flatten().map(|platform| &platform.max_texture_size);
            platforms.chain([&importer.max_texture_size]).flatten()
        })
    }
}

impl Sprite {
    pub(crate) fn frame(&self, index: usize, page: &Page) -> Result<Frame> {
        let name = self.name.clone().unwrap_or_default();
        let top = f64::from(page.size().y) - self.rect.y.value - self.rect.height;
        if top <= -1.0 {
            return Err(invalid!(
                "frame {name:?} lies outside {}: its top is {} above the page",
                page.colour().file,
                -top
            ));
        }
        let corner = DVec2::new(self.rect.x.value, top.max(0.0));
        let size = DVec2::new(self.rect.width, self.rect.height + top.min(0.0));
        StatedFrame { name, corner, size, rotation: 0, source_size: None }.on_page(index, page)
    }
}
