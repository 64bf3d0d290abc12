//! The import settings in the `.meta` beside a texture, as they hold for a desktop build.

use std::path::Path;

use glam::UVec2;
use serde_json::Value;

use super::glance::{has_line, text_of};
use crate::atlas::formats::metadata::unity::meta::{Importer, Meta, Platform};
use crate::atlas::formats::metadata::unity::meta_beside;
use crate::atlas::sheet::sides;
use crate::atlas::{Compression, Engine, Filter, OnImport, Page, Sheet, StatedUse, Statement};
use crate::support::error::invalid;
use crate::support::{InFile, Result, Source, limits};
use crate::texture::Addressing;
use crate::texture::mips::Kernel;

/// The `textureType` of sprites.
const SPRITE_TYPE: i64 = 8;
/// That of normal maps.
const NORMAL_MAP_TYPE: i64 = 1;
/// What a setting holds until somebody changes it.
const UNSET: i64 = -1;

/// Reads the `.meta` beside the first page, if there is one and the frames didn't come from it.
pub(super) fn read(sheet: &mut Sheet) {
    let Some(file) = sheet.pages[0].colour().read_from.as_ref().and_then(meta_beside) else { return };
    if sheet.engine_files.engine == Some(Engine::Unity) {
        return;
    }
    let meta = file.read_text(limits::METADATA_BYTES).and_then(|text| Meta::parse(&text)).in_file(&file);
    match meta {
        Ok(meta) => take_settings(sheet, &meta, &file),
        Err(error) => sheet.engine_files.unreadable.push(format!("{error}.")),
    }
}

/// Adds what `meta`, which was read from `file`, says of the sheet's first page.
pub(crate) fn take_settings(sheet: &mut Sheet, meta: &Meta, file: &Source) {
    let Some(importer) = &meta.importer else { return };
    sheet.engine_files.engine = Some(Engine::Unity);
    if let Some(project_settings) = gamma_project_settings(file) {
        let mut stated = StatedUse::default();
        stated.sampling.srgb = Some(false).into();
        sheet.engine_files.statements.push(Statement { file: project_settings.file_name(), stated });
    }
    if importer.texture_type.as_ref().and_then(Value::as_i64) == Some(NORMAL_MAP_TYPE) {
        // Unity drops its alpha, so no hidden colour is blended into an edge.
        sheet.pages[0].holds_data = true;
    }
    let import = Import { importer, page: &sheet.pages[0] };
    match import.stated().and_then(|stated| Ok((stated, import.scaling_note()?))) {
        Ok((stated, note)) => {
            sheet.engine_files.statements.push(Statement { file: file.file_name(), stated });
            sheet.notes.extend(note);
        }
        Err(error) => sheet.engine_files.unreadable.push(format!("{} {error}.", file.file_name())),
    }
}

/// The settings of the project that a file is in, if it renders in gamma space. No texture is then read as sRGB.
fn gamma_project_settings(file: &Source) -> Option<Source> {
    let path = std::path::absolute(file.disk_path()?).ok()?;
    let settings_in = |folder: &Path| folder.join("ProjectSettings").join("ProjectSettings.asset");
    let settings = Source::from(path.ancestors().map(settings_in).find(|settings| settings.is_file())?);
    has_line(&text_of(settings.clone()), "m_ActiveColorSpace: 0").then_some(settings)
}

struct Import<'a> {
    importer: &'a Importer,
    page: &'a Page,
}

/// A setting's number. `None` if it is missing or was never set.
fn number(value: Option<&Value>, key: &str) -> Result<Option<i64>> {
    let Some(value) = value.filter(|value| !value.is_null()) else { return Ok(None) };
    let number = value.as_i64().ok_or_else(|| invalid!("has {key} {value}, which is not a whole number"))?;
    Ok((number != UNSET).then_some(number))
}

/// The meaning of a setting that counts through `choices` from 0.
fn choice<T: Copy>(value: Option<&Value>, key: &str, choices: &[T]) -> Result<Option<T>> {
    let Some(number) = number(value, key)? else { return Ok(None) };
    let chosen = usize::try_from(number).ok().and_then(|index| choices.get(index));
    chosen.copied().map(Some).ok_or_else(|| invalid!("has {key} {number}, which is unknown"))
}

impl Import<'_> {
    fn mip_setting<T: Copy>(&self, key: &str, choices: &[T]) -> Result<Option<T>> {
        choice(self.importer.mipmaps.as_ref().and_then(|settings| settings.get(key)), key, choices)
    }

    fn sampler_setting(&self, key: &str) -> Option<&Value> {
        self.importer.texture_settings.as_ref()?.get(key)
    }

    fn is_sprite(&self) -> Result<bool> {
        Ok(number(self.importer.texture_type.as_ref(), "textureType")? == Some(SPRITE_TYPE))
    }

    fn stated(&self) -> Result<StatedUse> {
        let uses_own_alpha = choice(self.importer.alpha_usage.as_ref(), "alphaUsage", &[false, true, false])?;
        if uses_own_alpha == Some(false) && !self.page.colour().encoding.lacks_alpha {
            return Err(invalid!("has an Alpha Source other than the image's own alpha, which isn't modelled"));
        }
        let has_mips = self.mip_setting("enableMipMap", &[false, true])?.unwrap_or(!self.is_sprite()?);
        let filters = [Filter::Nearest, Filter::Bilinear, Filter::Trilinear];
        let filter = choice(self.sampler_setting("filterMode"), "filterMode", &filters)?.unwrap_or(Filter::Bilinear);
        let steps = [OnImport::Keep, OnImport::Dilate];

        let mut stated = StatedUse { has_mips: Some(has_mips), ..StatedUse::default() };
        // A page that is scaled down starts at a coarser level of the file's texels.
        stated.usage.max_lod = Some(self.halvings()).filter(|halvings| *halvings > 0 && !has_mips);
        stated.usage.compress = self.compression(has_mips)?;
        stated.sampling.kernel = self.mip_setting("mipMapMode", &[Kernel::Box, Kernel::Kaiser])?;
        stated.sampling.srgb = self.is_srgb()?.into();
        stated.sampling.on_import =
            choice(self.importer.alpha_is_transparency.as_ref(), "alphaIsTransparency", &steps)?;
        stated.sampling.filter = Some(filter);
        stated.sampling.anisotropy = Some(if has_mips && filter != Filter::Nearest { self.anisotropy()? } else { 1 });
        stated.sampling.addressing = Some(self.addressing()?);
        Ok(stated)
    }

    fn is_srgb(&self) -> Result<Option<bool>> {
        // Before Unity 5.5 there was only the opposite setting.
        Ok(self.mip_setting("sRGBTexture", &[false, true])?.or(self.mip_setting("linearTexture", &[true, false])?))
    }

    fn anisotropy(&self) -> Result<u32> {
        let level = number(self.sampler_setting("aniso"), "aniso")?.unwrap_or(1);
        Ok((level.clamp(1, 16) as u32).next_power_of_two())
    }

    fn addressing(&self) -> Result<Addressing> {
        // The two mirroring modes read the edge's own texels, as clamping does.
        let repeats_by_mode = [true, false, false, false];
        let mut stated = Vec::new();
        for key in ["wrapU", "wrapV", "wrapMode"] {
            stated.extend(choice(self.sampler_setting(key), key, &repeats_by_mode)?);
        }
        let repeats = if stated.is_empty() { !self.is_sprite()? } else { stated.contains(&true) };
        Ok(if repeats { Addressing::Repeat } else { Addressing::Clamp })
    }

    /// The settings that a desktop build takes.
    fn platform(&self) -> Option<&Platform> {
        let platforms = self.importer.platform_settings.as_deref().unwrap_or_default();
        let named = |name: &str| platforms.iter().find(|platform| platform.build_target.as_deref() == Some(name));
        let is_overridden = |platform: &&Platform| platform.overridden.as_ref().and_then(Value::as_i64) == Some(1);
        named("Standalone").filter(is_overridden).or_else(|| named("DefaultTexturePlatform"))
    }

    fn max_size(&self) -> Option<u32> {
        let for_platform = self.platform().and_then(|platform| platform.max_texture_size.as_ref());
        Some(for_platform.or(self.importer.max_texture_size.as_ref())?.value.max(1))
    }

    /// How often the page has to be halved to fit its max size.
    fn halvings(&self) -> u32 {
        let longest = self.page.size().max_element();
        self.max_size().map_or(0, |most| longest.div_ceil(most).next_power_of_two().ilog2())
    }

    fn scaling_note(&self) -> Result<Option<String>> {
        let is_rounded = number(self.importer.npot_scale.as_ref(), "nPOTScale")?.is_some_and(|rule| rule > 0);
        let is_resized = self.halvings() > 0 || (is_rounded && !self.is_sprite()? && !self.has_power_of_two_sides());
        Ok(is_resized.then(|| {
            format!(
                "Unity resizes this {} page on import, by a filter that may reach further than the one measured.",
                sides(self.page.size())
            )
        }))
    }

    fn has_power_of_two_sides(&self) -> bool {
        self.page.size().to_array().into_iter().all(u32::is_power_of_two)
    }

    fn compression(&self, has_mips: bool) -> Result<Option<Compression>> {
        let Some(platform) = self.platform() else { return Ok(None) };
        let usual = if self.page.colour().encoding.lacks_alpha { Compression::Bc1 } else { Compression::Bc3 };
        let format = match number(platform.texture_format.as_ref(), "textureFormat")? {
            Some(format) => named_format(format)?,
            None => {
                let by_quality = [Compression::None, usual, Compression::Bc7, usual];
                let quality = platform.texture_compression.as_ref();
                let Some(format) = choice(quality, "textureCompression", &by_quality)? else { return Ok(None) };
                format
            }
        };
        // Unity leaves a texture uncompressed unless every level is whole blocks.
        let is_whole_blocks = self.page.size() % Compression::USUAL_BLOCK == UVec2::ZERO;
        let can_compress = if has_mips { self.has_power_of_two_sides() } else { is_whole_blocks };
        Ok(Some(if can_compress { format } else { Compression::None }))
    }
}

/// By its number in Unity's `TextureImporterFormat`.
fn named_format(format: i64) -> Result<Compression> {
    Ok(match format {
        10 | 28 => Compression::Bc1,
        12 | 29 => Compression::Bc3,
        25 => Compression::Bc7,
        27 => Compression::Bc5,
        ..=9 | 13..=22 | 62 | 63 | 72..=74 => Compression::None,
        other => return Err(invalid!("has textureFormat {other}, which isn't modelled")),
    })
}
