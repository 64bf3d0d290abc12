//! The `.import` file that Godot keeps beside each image.

use std::str::FromStr;

use super::sampler::TextureFilter;
use super::text::{self, Document, Values};
use crate::atlas::sheet::sides;
use crate::atlas::{Compression, OnImport, Page};
use crate::support::error::invalid;
use crate::support::{Result, Source};
use crate::texture::texels::Texels;

/// What Godot makes of an image. The default is what Godot 4 does with a new one.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Import {
    pub has_mips: bool,
    /// Whether the editor will import it again, with mips, when it first sees it in 3D.
    pub gets_mips_in_3d: bool,
    pub step: OnImport,
    pub compression: Compression,
    /// In Godot 3 a texture has its own sampler, and no node has a say.
    pub flags: Option<OldFlags>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct OldFlags {
    pub filter: TextureFilter,
    pub repeats: bool,
}

impl Default for Import {
    fn default() -> Self {
        Self {
            has_mips: false,
            gets_mips_in_3d: true,
            step: OnImport::DilateBorder,
            compression: Compression::None,
            flags: None,
        }
    }
}

impl Import {
    pub(super) fn read(file: &Source, page: &Page) -> Result<Self> {
        let mut sections = Document::read(file).into_sections()?;
        let importer = sections.get("remap").and_then(|remap| remap.get("importer")).map(|name| text::unquoted(name));
        match importer.as_deref() {
            Some("texture") => {}
            Some(other) => return Err(invalid!("it imports the image as {other:?}, and only a texture's are known")),
            None => return Err(invalid!("it names no importer")),
        }
        let params = Params(sections.remove("params").ok_or_else(|| invalid!("it has no [params]"))?);

        let limit = params.get("process/size_limit", params.get("size_limit", 0)?)?;
        if limit > 0 && page.size().max_element() > limit {
            return Err(invalid!(
                "its size limit of {limit} scales this {} image down, so other texels are sampled; set the limit to 0, \
                 or check the image at that size",
                sides(page.size())
            ));
        }
        let step = match (params.get("process/premult_alpha", false)?, params.get("process/fix_alpha_border", true)?) {
            (true, _) => OnImport::Premultiply,
            (false, true) => OnImport::DilateBorder,
            (false, false) => OnImport::Keep,
        };
        let flags = params.old_flags()?;
        let has_mips = flags.map_or(params.get("mipmaps/generate", false)?, |flags| flags.filter.has_mips);
        let gets_mips_in_3d = params.get("detect_3d", params.get("detect_3d/compress_to", 0)? > 0)?;
        Ok(Self { has_mips, gets_mips_in_3d, step, compression: params.compression(page)?, flags })
    }
}

struct Params(Values);

impl Params {
    fn get<T: FromStr>(&self, key: &str, default: T) -> Result<T> {
        let Some(value) = self.0.get(key) else { return Ok(default) };
        value.parse().map_err(|_| invalid!("{key} is {value}"))
    }

    fn old_flags(&self) -> Result<Option<OldFlags>> {
        if !self.0.keys().any(|key| key.starts_with("flags/")) {
            return Ok(None);
        }
        let filter = TextureFilter {
            has_mips: self.get("flags/mipmaps", false)?,
            is_linear: self.get("flags/filter", true)?,
            is_anisotropic: self.get("flags/anisotropic", false)?,
        };
        // Early versions wrote it as a switch.
        let repeats = self.0.get("flags/repeat").is_some_and(|mode| mode == "1" || mode == "true");
        Ok(Some(OldFlags { filter, repeats }))
    }

    /// The format on a desktop GPU.
    fn compression(&self, page: &Page) -> Result<Compression> {
        const VRAM_COMPRESSED: u32 = 2;
        const BASIS_UNIVERSAL: u32 = 4;
        let is_opaque = || page.colour().image.texels().iter().all(|texel| texel[3] == u8::MAX);
        Ok(match self.get("compress/mode", 0)? {
            VRAM_COMPRESSED if self.get("compress/high_quality", false)? => Compression::Bc7,
            VRAM_COMPRESSED if is_opaque() => Compression::Bc1,
            VRAM_COMPRESSED => Compression::Bc3,
            BASIS_UNIVERSAL => Compression::Bc7,
            ..BASIS_UNIVERSAL => Compression::None,
            other => return Err(invalid!("compress/mode is {other}")),
        })
    }
}
