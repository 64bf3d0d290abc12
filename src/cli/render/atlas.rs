//! `seamscope atlas render`.

use std::path::PathBuf;

use clap::Args;
use glam::DVec2;

use super::model::ModelPicture;
use super::{PictureFile, with_gpu};
use crate::atlas::sampling::levels::LevelCache;
use crate::atlas::{self, CheckSettings, Filter, Format, Map, ReadSettings, ResolvedSettings, Sheet};
use crate::cli::atlas::open;
use crate::cli::configured::Configured;
use crate::cli::progress_bar::progress;
use crate::project::source_at;
use crate::render::atlas::scene::{self, SceneRenderer, SceneSettings, Side};
use crate::render::atlas::{AtlasRenderer, AtlasViewSettings, HeatBuffers, PageTexture};
use crate::render::{Gpu, Target};
use crate::support::camera::FlatView;
use crate::support::error::invalid;
use crate::support::{InFile, Result, text};

#[derive(Args, Debug)]
pub struct AtlasPicture {
    /// The image, its metadata, or a model
    file: PathBuf,
    #[command(flatten)]
    picture: PictureFile,
    /// Draw the frames as decals on a ground and a wall, at the LODs that the GPU picks unless --lod is over 0
    #[arg(long)]
    scene: bool,
    #[command(flatten)]
    view: AtlasViewSettings,
    #[command(flatten)]
    model: ModelPicture,
    #[command(flatten)]
    read: Configured<ReadSettings>,
    #[command(flatten)]
    check: Configured<CheckSettings>,
}

impl AtlasPicture {
    pub fn render(self) -> Result<()> {
        let source = source_at(&self.file);
        self.picture.check(std::slice::from_ref(&source))?;
        let (sheet, gpu) = &with_gpu(|| open(&source, &self.read))?;
        self.picture.check(&sheet.inputs)?;
        self.ensure_page_exists(sheet).in_file(&source)?;
        let check = &self.check.for_asset(&source)?;
        let settings = &check.resolve(sheet);
        let target = match &sheet.model {
            Some(model) if !self.model.flat => {
                let target = Target::new(gpu, self.picture.size())?;
                self.model.draw(gpu, (sheet, model), check, &self.view, &target).in_file(&source)?;
                target
            }
            _ if self.scene => self.draw_scene(gpu, sheet, settings)?,
            _ => self.draw_page(gpu, sheet, settings)?,
        };
        self.picture.write(&sheet.inputs, &target.image(gpu)?)
    }

    fn ensure_page_exists(&self, sheet: &Sheet) -> Result<()> {
        let AtlasViewSettings { page, map, .. } = self.view;
        if sheet.format == Format::Loose {
            return Err(invalid!("loose images have no page to draw; pack them first"));
        }
        if page >= sheet.pages.len() {
            let pages = text::counted(sheet.pages.len(), "page");
            return Err(invalid!("it has {pages}, counted from 0, so there is no page {page}"));
        }
        if !sheet.pages[page].maps.contains_key(&map) {
            return Err(invalid!("it has no {map} map"));
        }
        Ok(())
    }

    fn draw_page(&self, gpu: &Gpu, sheet: &Sheet, settings: &ResolvedSettings) -> Result<Target> {
        let AtlasViewSettings { page, map, view, lod, .. } = self.view;
        let page_size = sheet.pages[page].size();
        let target = Target::new(gpu, self.picture.size.unwrap_or(page_size))?;
        // Levels past the one that is drawn needn't be measured.
        let last_lod = lod.ceil() as u32;
        let as_drawn = ResolvedSettings { max_lod: last_lod, ..*settings };
        let checked = atlas::recheck(sheet, &as_drawn, last_lod, None, &progress())?;
        let levels = checked.levels(sheet, page, map, &progress())?;

        let texture = PageTexture::upload(gpu, sheet, page, map, &levels, &settings.conditions)?;
        let companion = texture.companion(gpu, view, sheet, page, &levels, last_lod.max(settings.max_lod));
        let heat = HeatBuffers::upload(gpu, sheet, page, map, &checked.measurement);
        let whole_page = FlatView::fitting(DVec2::ZERO, page_size.as_dvec2(), target.size.as_dvec2());
        AtlasRenderer::new(gpu).draw(&texture, companion.as_ref(), &heat, &self.view, whole_page, &target);
        Ok(target)
    }

    /// This takes only the mips, and no check.
    fn draw_scene(&self, gpu: &Gpu, sheet: &Sheet, settings: &ResolvedSettings) -> Result<Target> {
        let target = Target::new(gpu, self.picture.size())?;
        let conditions = &settings.conditions;
        let cache = LevelCache::new(conditions);
        let mut textures = Vec::new();
        for page in 0..sheet.pages.len() {
            let levels = cache.get_or_make(sheet, page, Map::Colour, &progress())?;
            textures.push(PageTexture::upload(gpu, sheet, page, Map::Colour, &levels, conditions)?);
        }
        let scene_settings = SceneSettings {
            forced_lod: Some(self.view.lod).filter(|lod| *lod > 0.0),
            max_lod: settings.max_lod as f32,
            is_trilinear: conditions.sampling.filter == Filter::Trilinear,
            anisotropy: conditions.sampling.anisotropy,
            wipe: self.view.wipe,
            selection: None,
        };
        let side = Side { sheet, conditions, texture: &|page| &textures[page], margin: 0 };
        let camera = scene::first_orbit().camera(target.aspect());
        SceneRenderer::new(gpu).draw(&[side], &scene_settings, &camera, &target);
        Ok(target)
    }
}
