//! What is laid over a model's textures in the views that need more than them.

use glam::UVec2;
use rustc_hash::FxHashSet;

use crate::atlas::{Checked, Map, Sheet};
use crate::render::Gpu;
use crate::render::atlas::{AtlasView, PageTexture};
use crate::support::{Progress, Result};
use crate::texture::mips;

/// For each page of a model, the image that one view draws with.
pub enum Overlays {
    /// The view needs none.
    None,
    /// The neighbour test's, in place of the page.
    Neighbours(Vec<PageTexture>),
    /// At each LOD, the foreign colour or the reach of the border's samples, in the texels that they read.
    Heat(Vec<wgpu::TextureView>),
}

impl Overlays {
    /// `texture` gives a page's image of `map`, or its colour map if it has no such.
    pub fn upload<'a>(
        gpu: &Gpu,
        (sheet, checked): (&Sheet, &Checked),
        (view, map): (AtlasView, Map),
        texture: impl Fn(usize) -> &'a PageTexture,
        progress: &Progress,
    ) -> Result<Self> {
        let pages = 0..sheet.pages.len();
        let neighbours = |page: usize| {
            let levels = checked.levels(sheet, page, sheet.pages[page].map_or_colour(map), progress)?;
            let test = texture(page).companion(gpu, view, sheet, page, &levels, checked.report.max_lod);
            Ok(test.unwrap_or_else(|| texture(page).clone()))
        };
        let heat = |page: usize| progress.advance(0).map(|()| heat(gpu, sheet, checked, page, (view, map)));
        Ok(match view {
            AtlasView::Neighbours => Self::Neighbours(pages.map(neighbours).collect::<Result<_>>()?),
            AtlasView::Bleed | AtlasView::Reach => Self::Heat(pages.map(heat).collect::<Result<_>>()?),
            _ => Self::None,
        })
    }
}

fn heat(gpu: &Gpu, sheet: &Sheet, checked: &Checked, page: usize, (view, map): (AtlasView, Map)) -> wgpu::TextureView {
    let mut seen = FxHashSet::default();
    let frames = sheet.frames_on(page).map(|(index, _)| &*checked.measurement.frames[index]);
    let distinct = frames.filter(|frame| seen.insert(std::ptr::from_ref(*frame)));
    let borders: Vec<_> = distinct.filter_map(|frame| frame.map(map).border.as_ref()).collect();
    let size = if borders.is_empty() { UVec2::ONE } else { sheet.pages[page].size() };
    let last_held = borders.first().map_or(0, |border| border.reading.last_level).min(mips::last_level(size));

    let shown_map = sheet.pages[page].map_or_colour(map);
    let mut textures = checked.report.textures.iter();
    let verdict = textures.find(|texture| texture.page == page && texture.map_on_page == shown_map);
    let threshold = verdict.map_or(0.0, |texture| texture.threshold);
    // Every bake bleeds here and there. Lighting that up where it makes no seam would contradict the verdict.
    let is_clean = |lod: u32| verdict.is_some_and(|texture| texture.seams.get(lod as usize) == Some(&false));

    let level = |lod: u32| {
        let level_size = (size >> lod).max(UVec2::ONE);
        let mut heat = vec![0_u8; level_size.element_product() as usize];
        for border in borders.iter().filter(|_| view == AtlasView::Reach || !is_clean(lod)) {
            for (index, position) in border.island.samples().enumerate() {
                let Some(foreign) = border.sample(index, lod) else { continue };
                let value = if view == AtlasView::Reach { foreign.reach() } else { foreign.bleed() };
                if value <= threshold {
                    continue;
                }
                for texel in border.reading.taps(position, lod).texels() {
                    let texel = border.reading.level(lod).texel(texel);
                    let heat = &mut heat[(texel.y * level_size.x + texel.x) as usize];
                    *heat = ((value * 255.0).round() as u8).max(*heat);
                }
            }
        }
        heat
    };
    let levels: Vec<Vec<u8>> = (0..=checked.measurement.last_lod.min(last_held)).map(level).collect();
    let levels: Vec<&[u8]> = levels.iter().map(Vec::as_slice).collect();
    gpu.texture("model heat", wgpu::TextureDimension::D2, wgpu::TextureFormat::R8Unorm, size.extend(1), &levels)
}
