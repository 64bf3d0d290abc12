//! The sampler that a libGDX or Spine atlas asks for.

use crate::atlas::formats::metadata::fields::plain_text;
use crate::atlas::sheet::alpha::AlphaEvidence;
use crate::atlas::{Filter, Format, Page, Sheet, StatedUse, Statement};
use crate::texture::Addressing;

/// A page's sampler.
#[derive(Clone, Copy, PartialEq)]
struct PageSampler {
    has_mips: bool,
    filter: Filter,
    repeats: bool,
}

impl PageSampler {
    /// That of a page that says nothing.
    const UNSTATED: Self = Self { has_mips: false, filter: Filter::Nearest, repeats: false };

    /// The sampler that reaches as far as either does.
    fn widest(self, other: Self) -> Self {
        Self {
            has_mips: self.has_mips || other.has_mips,
            filter: std::cmp::max_by_key(self.filter, other.filter, |filter| *filter as u8),
            repeats: self.repeats || other.repeats,
        }
    }
}

pub(crate) fn read(sheet: &mut Sheet) {
    let Some(file) = sheet.originals.first().map(|original| original.source.file_name()) else { return };
    if sheet.format == Format::OldGdx {
        infer_premultiplied_pages(sheet);
    }
    let samplers = match sheet.pages.iter().map(sampler_of).collect::<Result<Vec<_>, _>>() {
        Ok(samplers) => samplers,
        Err(cause) => return sheet.engine_files.unreadable.push(format!("{file} has {cause}.")),
    };
    let widest = samplers.iter().copied().fold(PageSampler::UNSTATED, PageSampler::widest);
    if samplers.iter().any(|sampler| *sampler != widest) {
        sheet.notes.push(
            "Its pages ask for different samplers. All are checked with the one that reaches furthest.".to_owned(),
        );
    }
    let mut stated = StatedUse { has_mips: Some(widest.has_mips), ..StatedUse::default() };
    stated.sampling.filter = Some(widest.filter);
    stated.sampling.addressing = Some(if widest.repeats { Addressing::Repeat } else { Addressing::Clamp });
    sheet.engine_files.statements.push(Statement { file, stated });
}

/// Spine premultiplies by default, and the old form has no way to say so: the game's code does.
fn infer_premultiplied_pages(sheet: &mut Sheet) {
    for page in sheet.pages.iter_mut().filter(|page| !page.is_alpha_stated) {
        page.premultiplied = AlphaEvidence::in_image(&page.colour().image).is_premultiplied() == Some(true);
    }
}

/// An error names the field that can't be understood.
fn sampler_of(page: &Page) -> Result<PageSampler, String> {
    let field = |key: &str| page.fields.get(key).and_then(plain_text);
    let mut sampler = PageSampler::UNSTATED;
    if let Some(filters) = field("filter") {
        for name in filters.split(',') {
            let named = sampler_named(name).ok_or_else(|| format!("the filter {:?}, which is unknown", name.trim()))?;
            sampler = sampler.widest(named);
        }
    }
    sampler.repeats = match field("repeat").map(|axes| axes.to_lowercase()).as_deref() {
        None | Some("none") => false,
        Some("x" | "y" | "xy") => true,
        Some(other) => return Err(format!("repeat {other:?}, which is not x, y, xy or none")),
    };
    Ok(sampler)
}

/// After `MipMap` comes the filter within a level, and then the one between levels.
fn sampler_named(name: &str) -> Option<PageSampler> {
    let (has_mips, filter) = match name.trim().to_lowercase().as_str() {
        "nearest" => (false, Filter::Nearest),
        "linear" => (false, Filter::Bilinear),
        "mipmapnearestnearest" | "mipmapnearestlinear" => (true, Filter::Nearest),
        "mipmaplinearnearest" => (true, Filter::Bilinear),
        "mipmap" | "mipmaplinearlinear" => (true, Filter::Trilinear),
        _ => return None,
    };
    Some(PageSampler { has_mips, filter, repeats: false })
}
