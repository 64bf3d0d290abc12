//! `seamscope atlas render`.

use std::path::PathBuf;

use clap::Args;
use glam::DVec2;

use super::{PictureFile, with_gpu};
use crate::atlas::{CheckSettings, GridSettings, bleed, neighbours};
use crate::cli::atlas::load;
use crate::open::source_at;
use crate::render::Target;
use crate::render::atlas::{AtlasRenderer, AtlasView, AtlasViewSettings, FrameBuffers, PageTexture};
use crate::support::camera::FlatView;
use crate::support::error::invalid;
use crate::support::{InFile, Progress, Result, text};

#[derive(Args, Debug)]
pub struct AtlasPicture {
    /// The image or its metadata
    file: PathBuf,
    #[command(flatten)]
    picture: PictureFile,
    #[command(flatten)]
    grid: GridSettings,
    #[command(flatten)]
    view: AtlasViewSettings,
}

impl AtlasPicture {
    pub fn render(self) -> Result<()> {
        let (source, view) = (source_at(&self.file), self.view);
        let (sheet, gpu) = with_gpu(|| load(&source, &self.grid))?;
        let no_page = || {
            invalid!(
                "it has {}, counted from 0, so there is no page {}",
                text::counted(sheet.pages.len(), "page"),
                view.page
            )
        };
        let page = sheet.pages.get(view.page).ok_or_else(no_page).in_file(&source)?;
        let last_lod = view.lod.ceil() as u32;
        let texture = match view.view {
            AtlasView::Neighbours => {
                let test = neighbours::test_image(&sheet, view.page, last_lod.max(CheckSettings::default().max_lod));
                PageTexture::upload(&gpu, &test, true)
            }
            _ => PageTexture::upload(&gpu, &page.image, page.premultiplied),
        };
        let frames =
            FrameBuffers::upload(&gpu, &sheet, view.page, &bleed::measure(&sheet, last_lod, &Progress::default())?);

        let target = Target::new(&gpu, self.picture.size.unwrap_or(page.size()))?;
        let whole_page = FlatView::fitting(DVec2::ZERO, page.size().as_dvec2(), target.size.as_dvec2());
        AtlasRenderer::new(&gpu).draw(&texture.in_file(&source)?, &frames, &view, whole_page, &target);
        self.picture.write(&sheet.inputs, &target.image(&gpu)?)
    }
}
