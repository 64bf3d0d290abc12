//! `seamscope atlas render`, for a model.

use clap::Args;

use crate::atlas::{self, CheckSettings, Checked, Model, RepairSettings, Sheet};
use crate::cli::progress_bar::progress;
use crate::render::atlas::{AtlasViewSettings, PageTexture};
use crate::render::model::{
    ModelMeshes, ModelRenderer, ModelShot, ModelSide, ModelViewSettings, Overlays, RepairPicture,
};
use crate::render::{Gpu, Target};
use crate::support::Result;

#[derive(Args, Debug)]
#[command(next_help_heading = "Model view options")]
pub(super) struct ModelPicture {
    /// Draw a model's texture with its islands, as for any atlas, and not the model
    #[arg(long, conflicts_with_all = ["scene", "with_repair"])]
    pub flat: bool,
    #[command(flatten)]
    repair: RepairPicture,
    #[command(flatten)]
    view: ModelViewSettings,
}

/// One version of the model's textures, on the GPU.
struct Uploaded<'a> {
    sheet: &'a Sheet,
    checked: Checked,
    textures: Vec<PageTexture>,
    overlays: Overlays,
}

impl<'a> Uploaded<'a> {
    fn new(gpu: &Gpu, sheet: &'a Sheet, check: &CheckSettings, view: &AtlasViewSettings) -> Result<Self> {
        let settings = check.resolve(sheet);
        let last_lod = settings.lod_past_max().max(view.lod.ceil() as u32);
        let checked = atlas::recheck(sheet, &settings, last_lod, None, &progress())?;
        let mut textures = Vec::new();
        for (index, page) in sheet.pages.iter().enumerate() {
            let map = page.map_or_colour(view.map);
            let levels = checked.levels(sheet, index, map, &progress())?;
            textures.push(PageTexture::upload(gpu, sheet, index, map, &levels, &settings.conditions)?);
        }
        let overlays =
            Overlays::upload(gpu, (sheet, &checked), (view.view, view.map), |page| &textures[page], &progress())?;
        Ok(Self { sheet, checked, textures, overlays })
    }
}

impl ModelPicture {
    pub(super) fn draw(
        &self,
        gpu: &Gpu,
        (sheet, model): (&Sheet, &Model),
        check: &CheckSettings,
        view: &AtlasViewSettings,
        target: &Target,
    ) -> Result<()> {
        let renderer = ModelRenderer::new(gpu);
        let settings = RepairSettings { check: *check, fill: self.repair.fill, ..RepairSettings::default() };
        let repaired = self.repair.with_repair.then(|| atlas::repair(sheet, &settings, &progress())).transpose()?;
        let sheets = std::iter::once(sheet).chain(repaired.as_ref().map(|fixed| &*fixed.sheet));
        let versions: Vec<Uploaded<'_>> =
            sheets.map(|sheet| Uploaded::new(gpu, sheet, check, view)).collect::<Result<_>>()?;
        let textures: Vec<_> = versions.iter().map(|version| |page: usize| &version.textures[page]).collect();
        let sides = versions.iter().zip(&textures).map(|(version, texture)| ModelSide {
            sheet: version.sheet,
            report: &version.checked.report,
            texture,
            overlays: &version.overlays,
        });
        let orbit = self.view.orbit(model, target.aspect());
        let shot = ModelShot { view: *view, pick_lod: self.view.pick_lod, orbit, selection: None };
        renderer.draw(
            &ModelMeshes::upload(gpu, model, view.page, &progress())?,
            &sides.collect::<Vec<_>>(),
            &shot,
            target,
        );
        Ok(())
    }
}
