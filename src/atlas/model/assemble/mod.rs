//! From a model's file to a sheet.

mod stated;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{UVec2, Vec3};
use image::RgbaImage;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Model;
use super::formats::references::{ImageContent, ImageFile};
use super::formats::{ModelFile, ModelSettings};
use super::layout::PageLayout;
use super::part::{Binding, Part};

use super::textures::TextureUse;
use super::unwrap::{Surface, Unwrap};
use crate::atlas::formats::images;
use crate::atlas::formats::importers::on_models::TextureImport;
use crate::atlas::islands::wrap::{Wrap, WrappedGrid};
use crate::atlas::{DescriptionIndex, Map, MapImage, Page, Sheet, Unknown, limits};
use crate::support::camera::box_corners;
use crate::support::error::invalid;
use crate::support::{InFile, Progress, Result, Source, text};
use crate::texture::texels::Texels;

/// The side of the page that shows the islands of a model with no texture.
const BLANK_SIDE: u32 = 1024;

/// One image, with every surface that it lies on.
struct BoundImage {
    usage: TextureUse,
    /// An index into the lists of surfaces, which many images share.
    surfaces: usize,
}

pub(crate) fn open(
    source: &Source,
    settings: &ModelSettings,
    index: &DescriptionIndex,
    progress: &Progress,
) -> Result<Sheet> {
    let file = ModelFile::read(source, settings, progress).in_file(source)?;
    let sheet = Sheet::new(file.format(), &source.stem());
    let mut assembly = Assembly { file, sheet, layouts: Vec::new(), imports: Vec::new() };
    assembly.add_pages(settings, index, progress).in_file(source)?;
    if assembly.layouts.is_empty() {
        assembly.add_blank_page(settings).in_file(source)?;
    }
    Ok(assembly.finish())
}

struct Assembly {
    file: ModelFile,
    sheet: Sheet,
    layouts: Vec<PageLayout>,
    imports: Vec<TextureImport>,
}

impl Assembly {
    fn add_pages(&mut self, settings: &ModelSettings, index: &DescriptionIndex, progress: &Progress) -> Result<()> {
        let (bound, surface_lists) = bound_images(&self.file.parts);
        let parts = &self.file.parts;
        let traced = surface_lists.iter().flatten().map(|surface| parts[surface.part].triangles.len() as u64);
        limits::MODEL_MAPPED_TRIANGLES.check(traced.sum())?;
        progress.begin("Reading textures and tracing islands", bound.len())?;
        let trace = |surfaces: Vec<Surface>| Arc::new(Unwrap::new(parts, surfaces));
        let (decoded, unwraps) = rayon::join(
            || decode_all(&bound, &self.file.images, progress),
            || surface_lists.into_par_iter().map(trace).collect::<Vec<_>>(),
        );
        self.file.problems.extend(unwraps.iter().flat_map(|unwrap| unwrap.problems.clone()));

        let mut page_with = FxHashMap::default();
        for (BoundImage { mut usage, surfaces }, texture) in bound.into_iter().zip(decoded?) {
            let name = self.file.images[usage.image].name.clone();
            let unwrap = &unwraps[surfaces];
            progress.advance(0)?;
            let added = texture.and_then(|texture| {
                let import = TextureImport::read(&texture, index);
                usage.follow(import.stated());
                self.imports.push(import);
                let grid = WrappedGrid { size: texture.image.size(), wrap: usage.sampler.wrap };
                if !unwrap.outlines.islands.is_empty() {
                    let page = self.add_map(page_with.get(&(surfaces, grid)).copied(), unwrap, grid, usage, texture)?;
                    page_with.insert((surfaces, grid), page);
                }
                Ok(())
            });
            if let Err(cause) = added {
                let remedy = "Mend the image or its path, or give one with --texture.";
                self.sheet.unmeasured.push(unknown(format!("The texture {name} can't be checked: {cause}."), remedy));
            }
        }
        for (layout, page) in self.layouts.iter_mut().zip(&self.sheet.pages) {
            for (map, usage) in &mut layout.textures {
                usage.expose(&page.maps[map], &layout.used, settings.exposure);
            }
        }
        Ok(())
    }

    /// Puts an image on a page that has its layout, or else on a new one. Returns the page.
    fn add_map(
        &mut self,
        page: Option<usize>,
        unwrap: &Arc<Unwrap>,
        grid: WrappedGrid,
        usage: TextureUse,
        texture: MapImage,
    ) -> Result<usize> {
        let free_map = |page: usize| {
            let mut wanted = std::iter::once(usage.map).chain(Map::ALL.into_iter().filter(|map| map.is_other()));
            Some((page, wanted.find(|map| !self.sheet.pages[page].maps.contains_key(map))?))
        };
        let (page, map) = match page.and_then(free_map) {
            Some((page, map)) => {
                self.sheet.pages[page].maps.insert(map, texture);
                (page, map)
            }
            None => (self.add_page(unwrap, grid, texture)?, Map::Colour),
        };
        self.layouts[page].textures.insert(map, usage);
        Ok(page)
    }

    fn add_page(&mut self, unwrap: &Arc<Unwrap>, grid: WrappedGrid, texture: MapImage) -> Result<usize> {
        let layout = PageLayout::new(&self.file.parts, Arc::clone(unwrap), grid, self.sheet.frames.len())?;
        let page = self.sheet.add_page(Page::new(texture));
        self.sheet.frames.extend(layout.frames(&self.file.parts, page));
        self.layouts.push(layout);
        Ok(page)
    }

    /// So that the mesh and its islands can be seen, and a texture picked for them.
    fn add_blank_page(&mut self, settings: &ModelSettings) -> Result<()> {
        if self.file.problems.is_empty() && self.sheet.unmeasured.is_empty() {
            let has_uvs = self.file.parts.iter().any(|part| !part.uv_sets.is_empty());
            self.sheet.unmeasured.push(match has_uvs {
                true => unknown("It has no texture.".to_owned(), "Give one with --texture."),
                false => {
                    unknown("It has no texture and no UVs.".to_owned(), "Unwrap it, and give a texture with --texture.")
                }
            });
        }
        let binding = Binding { uv_set: settings.uv_set.unwrap_or(0) as usize, ..Binding::new(0, Map::Colour) };
        let surfaces = (0..self.file.parts.len()).map(|part| Surface::new(part, &binding)).collect();
        let unwrap = Arc::new(Unwrap::new(&self.file.parts, surfaces));
        let grid = WrappedGrid { size: UVec2::splat(BLANK_SIDE), wrap: [Wrap::Repeat; 2] };
        let blank =
            MapImage::new("no texture", RgbaImage::from_pixel(BLANK_SIDE, BLANK_SIDE, [150, 150, 150, 255].into()));
        if self.add_page(&unwrap, grid, blank.clone()).is_err() {
            self.add_page(&Arc::new(Unwrap::new(&[], Vec::new())), grid, blank)?;
        }
        Ok(())
    }

    fn finish(self) -> Sheet {
        let Self { mut file, mut sheet, layouts, imports } = self;
        let images = file.images.iter().filter_map(|image| match &image.content {
            ImageContent::File(source) => Some(source.clone()),
            _ => None,
        });
        sheet.inputs = file.inputs.iter().cloned().chain(images).collect();
        if file.is_guess {
            let name = &file.images[0].name;
            let cause = format!("It names no texture, so {name} is a guess.");
            sheet.unmeasured.push(unknown(cause, &format!("Confirm it with --texture {name}, or give the right one.")));
        }
        sheet.notes = std::mem::take(&mut file.notes);
        sheet.notes.extend(notes(&sheet, &layouts));
        file.problems.dedup();
        sheet
            .unmeasured
            .extend(file.problems.drain(..).map(|cause| unknown(cause, "Mend the model, or export it again.")));
        stated::add_to(&mut sheet, &file.source, &layouts, imports);
        sheet.model = Some(Arc::new(Model { bounds: bounds(&file.parts), file, layouts }));
        sheet
    }
}

fn unknown(cause: String, remedy: &str) -> Unknown {
    Unknown { cause, remedy: remedy.to_owned(), change: None }
}

/// The images that are bound, colour maps first, and the lists of surfaces that they lie on.
fn bound_images(parts: &[Part]) -> (Vec<BoundImage>, Vec<Vec<Surface>>) {
    let mut by_image: BTreeMap<usize, (TextureUse, Vec<Surface>)> = BTreeMap::new();
    for (index, part) in parts.iter().enumerate() {
        for binding in &part.bindings {
            let (usage, surfaces) = by_image.entry(binding.image).or_insert((TextureUse::new(binding), Vec::new()));
            usage.take_in(binding);
            surfaces.push(Surface::new(index, binding));
        }
    }
    let mut list_with = FxHashMap::default();
    let mut lists = Vec::new();
    let mut bound = Vec::new();
    for (usage, mut surfaces) in by_image.into_values() {
        surfaces.sort_by_key(Surface::identity);
        surfaces.dedup_by_key(|surface| surface.identity());
        let index = *list_with.entry(surfaces.iter().map(Surface::identity).collect::<Vec<_>>()).or_insert(lists.len());
        if index == lists.len() {
            lists.push(surfaces);
        }
        bound.push(BoundImage { usage, surfaces: index });
    }
    bound.sort_by_key(|image| image.usage.map);
    (bound, lists)
}

/// Each image, or why it can't be read. Fails once those that can are past the limit.
fn decode_all(bound: &[BoundImage], images: &[ImageFile], progress: &Progress) -> Result<Vec<Result<MapImage>>> {
    let texels = std::sync::atomic::AtomicU64::new(0);
    let decode_one = |image: &BoundImage| {
        progress.advance(1)?;
        let decoded = decode(&images[image.usage.image]);
        let weight = decoded.as_ref().map_or(0, MapImage::weight);
        limits::ATLAS_TEXELS.check(texels.fetch_add(weight, std::sync::atomic::Ordering::Relaxed) + weight)?;
        Ok(decoded)
    };
    bound.par_iter().map(decode_one).collect()
}

fn decode(image: &ImageFile) -> Result<MapImage> {
    let mut layers = match &image.content {
        ImageContent::File(source) => images::read(source)?,
        ImageContent::Embedded(bytes) => images::decode(bytes.clone(), &Source::from(&image.name).extension())?,
        ImageContent::Missing(cause) => return Err(invalid!("{cause}")),
    };
    if layers.len() > 1 {
        return Err(invalid!("it has {}, and UVs pick none", text::counted(layers.len(), "layer")));
    }
    Ok(MapImage { file: image.name.clone(), ..layers.swap_remove(0) })
}

fn notes(sheet: &Sheet, layouts: &[PageLayout]) -> Vec<String> {
    let mut notes = Vec::new();
    for (page, layout) in sheet.pages.iter().zip(layouts).filter(|(_, layout)| !layout.textures.is_empty()) {
        let degenerate = layout.unwrap.outlines.degenerate;
        if degenerate > 0 && !layout.tiles() {
            let triangles = text::counted(degenerate, "triangle");
            let file = &page.colour().file;
            notes.push(format!("Degenerate UVs on {file}, with no area and so no border to measure: {triangles}."));
        }
        for (map, usage) in &layout.textures {
            let file = &page.maps[map].file;
            let stops = usage.exposure.map(f32::log2);
            notes.extend(
                stops.map(|stops| format!("{file} is HDR, and is judged at an exposure of {stops:+.1} stops.")),
            );
        }
    }
    notes
}

fn bounds(parts: &[Part]) -> [Vec3; 2] {
    let grow = |[min, max]: [Vec3; 2], point: Vec3| [min.min(point), max.max(point)];
    let nothing = [Vec3::INFINITY, Vec3::NEG_INFINITY];
    let mut bounds = nothing;
    for part in parts {
        let corners = part.triangles.iter().flatten().map(|vertex| part.positions[*vertex as usize]);
        let [min, max] = corners.fold(nothing, grow);
        let corners = box_corners(min.as_dvec3(), max.as_dvec3());
        let placed =
            part.placements.iter().flat_map(|place| corners.map(|corner| place.transform_point3(corner.as_vec3())));
        bounds = placed.filter(|corner| corner.is_finite()).fold(bounds, grow);
    }
    if bounds == nothing { [Vec3::ZERO; 2] } else { bounds }
}
