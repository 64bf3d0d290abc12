//! The settings that hold, in words, each with where it came from.

use std::collections::BTreeMap;

use super::{Origin, ResolvedSettings};
use crate::atlas::{Alpha, Compression, Filter, OnImport, Sheet};
use crate::support::text;
use crate::texture::Addressing;
use crate::texture::mips::Kernel;

/// One setting.
struct Described {
    /// Its key in a report.
    key: &'static str,
    origin: Origin,
    /// `None` if it has its plainest value, which goes without saying.
    words: Option<String>,
}

impl ResolvedSettings {
    /// Where each setting came from, by its key in a report.
    pub(crate) fn sources(&self, sheet: &Sheet) -> BTreeMap<&'static str, String> {
        self.described(sheet).into_iter().map(|setting| (setting.key, setting.origin.name(sheet))).collect()
    }

    /// One line, such as "Bilinear, no mips (hero.atlas); no compression (assumed)".
    pub fn summary(&self, sheet: &Sheet) -> String {
        let mut groups: Vec<(String, Vec<String>)> = Vec::new();
        for Described { origin, words, .. } in self.described(sheet) {
            let Some(words) = words else { continue };
            let source = origin.name(sheet);
            match groups.iter_mut().find(|(other, _)| *other == source) {
                Some((_, phrases)) => phrases.push(words),
                None => groups.push((source, vec![words])),
            }
        }
        let groups: Vec<String> =
            groups.into_iter().map(|(source, phrases)| format!("{} ({source})", text::list(phrases))).collect();
        groups.join("; ")
    }

    fn described(&self, sheet: &Sheet) -> Vec<Described> {
        let origins = self.origins;
        let conditions = self.conditions;
        let sampling = conditions.sampling;
        let has_mips = self.max_lod > 0;
        let setting = |key, origin, words| Described { key, origin, words };
        let when = |holds: bool, words: &str| holds.then(|| words.to_owned());
        vec![
            setting("filter", origins.filter, Some(self.filter_words().to_owned())),
            setting("max_lod", origins.max_lod, Some(self.mip_words())),
            setting("pin_lod", origins.pin_lod, self.pin_lod.map(|lod| format!("pinned to LOD {lod}"))),
            setting(
                "kernel",
                origins.kernel,
                when(has_mips && sampling.kernel != Kernel::Box, &format!("{} mip filter", sampling.kernel)),
            ),
            setting("odd_sizes", origins.odd_sizes, None),
            setting(
                "anisotropy",
                origins.anisotropy,
                when(sampling.anisotropy > 1, &format!("anisotropy {}", sampling.anisotropy)),
            ),
            setting("addressing", origins.addressing, when(sampling.addressing == Addressing::Repeat, "repeating")),
            setting("srgb", origins.srgb, when(sampling.srgb, "sRGB")),
            self.described_alpha(sheet),
            setting("on_import", origins.on_import, self.import_words().map(str::to_owned)),
            setting(
                "alpha_test",
                origins.alpha_test,
                sampling.alpha_test.map(|cutoff| format!("alpha test at {cutoff}")),
            ),
            setting("clamp_frames", origins.clamp_frames, when(sampling.clamp_frames, "samples kept inside frames")),
            setting(
                "uv_shrink",
                origins.uv_shrink,
                when(conditions.uv_shrink > 0.0, &format!("UVs pulled in by {}", conditions.uv_shrink)),
            ),
            setting("compress", origins.compress, self.compression_words(sheet)),
        ]
    }

    fn filter_words(&self) -> &'static str {
        match self.conditions.sampling.filter {
            Filter::Nearest => "Nearest",
            Filter::Trilinear if self.max_lod > 0 => "Trilinear",
            Filter::Bilinear | Filter::Trilinear => "Bilinear",
        }
    }

    fn mip_words(&self) -> String {
        if self.max_lod == 0 { "no mips".to_owned() } else { format!("mips to LOD {}", self.max_lod) }
    }

    fn import_words(&self) -> Option<&'static str> {
        match self.conditions.sampling.on_import {
            OnImport::Keep => None,
            OnImport::Premultiply => Some("premultiplied on upload"),
            OnImport::Dilate | OnImport::DilateBorder => Some("dilated on import"),
        }
    }

    fn compression_words(&self, sheet: &Sheet) -> Option<String> {
        match self.conditions.compress {
            _ if sheet.pages[0].colour().is_compressed() => None,
            Compression::None => Some("no compression".to_owned()),
            format => Some(format!("compressed to {format}")),
        }
    }

    /// With no flag, each page says for itself.
    fn described_alpha(&self, sheet: &Sheet) -> Described {
        let asked = self.conditions.sampling.alpha;
        let page = sheet.pages.iter().find(|page| page.premultiplied).unwrap_or(&sheet.pages[0]);
        let origin = match asked {
            Alpha::Auto if page.colour().encoding.is_premultiplied.is_some() => Origin::Container,
            Alpha::Auto if page.is_alpha_stated => Origin::Metadata,
            _ => self.origins.alpha,
        };
        let is_premultiplied = asked == Alpha::Premultiplied || (asked == Alpha::Auto && page.premultiplied);
        Described { key: "alpha", origin, words: is_premultiplied.then(|| "premultiplied".to_owned()) }
    }
}
