//! What a model's file, and its textures' import settings, say of the whole sheet.

use crate::atlas::formats::importers::on_models::TextureImport;
use crate::atlas::islands::wrap::Wrap;
use crate::atlas::model::layout::PageLayout;
use crate::atlas::{Map, SamplingChoices, Sheet, StatedUse, Statement};
use crate::support::Source;
use crate::texture::Addressing;

/// `imports` are those of its textures, which follow them already.
pub(super) fn add_to(sheet: &mut Sheet, model: &Source, layouts: &[PageLayout], imports: Vec<TextureImport>) {
    let mut import_files = Vec::new();
    for TextureImport { mut files, notes, inputs } in imports {
        sheet.engine_files.engine = sheet.engine_files.engine.or(files.engine);
        sheet.engine_files.unreadable.extend(files.unreadable);
        import_files.extend(files.statements.pop().map(|own| own.file));
        sheet.notes.extend(notes);
        sheet.inputs.extend(inputs);
    }
    sheet.notes.dedup();
    let model = model.file_name();
    let file = match &import_files[..] {
        [] => model,
        [only] => format!("{model} and {only}"),
        _ => format!("{model} and its textures' import settings"),
    };
    sheet.engine_files.statements.push(Statement { file, stated: stated_by_all(layouts) });
}

/// What holds for every texture. Where they differ, each one's own sampler holds for it.
fn stated_by_all(layouts: &[PageLayout]) -> StatedUse {
    let uses = || layouts.iter().flat_map(|layout| layout.textures.values());
    let samplers = || uses().map(|usage| usage.sampler);
    let filter = samplers().next().and_then(|first| first.filter);
    let is_wrapped = |addressing: &Addressing| samplers().all(|sampler| sampler.wrap == [Wrap::from(*addressing); 2]);
    let colours = || uses().filter(|usage| usage.map == Map::Colour);
    let sampling = SamplingChoices {
        srgb: Some(colours().next().is_none() || colours().any(|usage| usage.is_srgb)).into(),
        filter: filter.filter(|_| samplers().all(|sampler| sampler.filter == filter)),
        addressing: [Addressing::Repeat, Addressing::Clamp].into_iter().find(is_wrapped),
        ..SamplingChoices::default()
    };
    let has_mips = samplers().next().is_none() || samplers().any(|sampler| sampler.has_mips);
    StatedUse { has_mips: Some(has_mips), sampling, ..StatedUse::default() }
}
