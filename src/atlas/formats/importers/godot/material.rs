//! How Godot uses an image that an imported model's material has.

use super::import::Import;
use super::sampler::Sampler;
use super::text::Values;
use super::{in_effect, stated_by_import, stated_by_sampler};
use crate::atlas::{DescriptionIndex, Engine, Sheet, Statement};

/// Adds what the `.import` beside a sheet's first page says, if there is one.
pub(crate) fn read_settings(sheet: &mut Sheet, index: &DescriptionIndex) {
    let page = &sheet.pages[0];
    let Some(image) = &page.colour().read_from else { return };
    let Some(file) = image.sibling(&format!("{}.import", image.file_name())) else { return };
    let Some(project) = index.godot_project(image) else { return };
    sheet.engine_files.engine = Some(Engine::Godot);
    sheet.inputs.push(file.clone());
    sheet.inputs.extend(project.project_file());
    let import = match Import::read(&file, page) {
        Ok(import) => import,
        Err(error) => {
            sheet.engine_files.unreadable.push(super::unusable(&file.file_name(), &error.to_string()));
            return;
        }
    };
    let sampler = in_effect(Sampler::usual_in_3d(), import, &project);
    let sampling = stated_by_sampler(&sampler, project.rendering.as_ref().unwrap_or(&Values::new())).sampling;
    let mut stated = stated_by_import(import);
    stated.sampling.srgb = sampling.srgb;
    let has_mips = import.has_mips || import.gets_mips_in_3d || page.colour().level_count() > 1;
    if import.flags.is_some() {
        stated.has_mips = Some(has_mips);
        stated.sampling.filter = sampling.filter;
        stated.sampling.addressing = sampling.addressing;
    } else {
        // Since Godot 4 the sampler is the material's, so the model says whether it reads the mips that there are.
        stated.has_mips = (!has_mips).then_some(false);
    }
    sheet.engine_files.statements.push(Statement { file: file.file_name(), stated });
}
