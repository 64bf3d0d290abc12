//! `seamscope atlas render`.

use std::path::PathBuf;

use clap::Args;
use glam::DVec2;

use super::{PictureFile, with_gpu};
use crate::atlas::sampling::levels::LevelCache;
use crate::atlas::sampling::settings::Filter;
use crate::atlas::sheet::Format;
use crate::atlas::{CheckSettings, Map, ReadSettings, measure};
use crate::cli::atlas::load;
use crate::project::source_at;
use crate::render::Target;
use crate::render::atlas::scene::{self, SceneRenderer, SceneSettings, Side};
use crate::render::atlas::{AtlasRenderer, AtlasViewSettings, HeatBuffers, PageTexture};
use crate::support::camera::FlatView;
use crate::support::error::invalid;
use crate::support::{InFile, Progress, Result, text};

#[derive(Args, Debug)]
pub struct AtlasPicture {
    /// The image or its metadata
    file: PathBuf,
    #[command(flatten)]
    picture: PictureFile,
    /// Draw the frames as decals on a ground and a wall, at the LODs that the GPU picks unless --lod is over 0
    #[arg(long)]
    scene: bool,
    #[command(flatten)]
    view: AtlasViewSettings,
    #[command(flatten)]
    read: ReadSettings,
    #[command(flatten)]
    check: CheckSettings,
}

impl AtlasPicture {
    pub fn render(self) -> Result<()> {
        let source = source_at(&self.file);
        let view = self.view;
        let progress = &Progress::default();
        self.picture.check(std::slice::from_ref(&source))?;
        let (sheet, gpu) = &with_gpu(|| load(&source, &self.read))?;
        self.picture.check(&sheet.inputs)?;
        let pages = text::counted(sheet.pages.len(), "page");
        let page = match sheet.pages.get(view.page) {
            _ if sheet.format == Format::Loose => Err(invalid!("loose images have no page to draw; pack them first")),
            None => Err(invalid!("it has {pages}, counted from 0, so there is no page {}", view.page)),
            Some(page) if !page.maps.contains_key(&view.map) => Err(invalid!("it has no {} map", view.map)),
            Some(page) => Ok(page),
        };
        let page = page.in_file(&source)?;
        let conditions = &self.check.conditions(sheet);
        let cache = LevelCache::new(conditions);
        let max_lod = self.check.max_lod(sheet);
        let upload = |page: usize, map: Map| {
            let levels = cache.get_or_make(sheet, page, map, progress)?;
            PageTexture::upload(gpu, sheet, page, map, &levels, conditions).map(|texture| (texture, levels))
        };

        let target =
            Target::new(gpu, if self.scene { self.picture.size() } else { self.picture.size.unwrap_or(page.size()) })?;
        if self.scene {
            let textures: Vec<_> =
                (0..sheet.pages.len()).map(|page| upload(page, Map::Colour)).collect::<Result<_>>()?;
            let settings = SceneSettings {
                forced_lod: Some(view.lod).filter(|lod| *lod > 0.0),
                max_lod: max_lod as f32,
                is_trilinear: conditions.sampling.filter == Filter::Trilinear,
                anisotropy: conditions.sampling.anisotropy,
                wipe: view.wipe,
                selection: None,
            };
            let side = Side { sheet, conditions, texture: &|page| &textures[page].0, margin: 0 };
            SceneRenderer::new(gpu).draw(&[side], &settings, &scene::first_orbit().camera(target.aspect()), &target);
        } else {
            let last_lod = view.lod.ceil() as u32;
            let (texture, levels) = upload(view.page, view.map)?;
            let companion = texture.companion(gpu, view.view, sheet, view.page, &levels, last_lod.max(max_lod));
            let measurement = measure::measure(sheet, conditions, last_lod, &cache, progress)?;
            let frames = HeatBuffers::upload(gpu, sheet, view.page, view.map, &measurement);
            let whole_page = FlatView::fitting(DVec2::ZERO, page.size().as_dvec2(), target.size.as_dvec2());
            AtlasRenderer::new(gpu).draw(&texture, companion.as_ref(), &frames, &view, whole_page, &target);
        }
        self.picture.write(&sheet.inputs, &target.image(gpu)?)
    }
}
