//! The frames that a project's scenes and resources cut from an image.

use glam::UVec2;
use rustc_hash::FxHashSet;

use super::cut::Cut;
use super::project::Project;
use super::uses::Use;
use crate::atlas::formats::names::page_stem;
use crate::atlas::formats::page::PageReader;
use crate::atlas::sheet::{Format, OriginalFile};
use crate::atlas::{Frame, Grid, Sheet, TexelRect, limits};
use crate::support::error::invalid;
use crate::support::{InFile, Result, Source};

/// A page for each image that the file draws. Each has the frames that any file of the project cuts from it.
pub(crate) fn read(sheet: &mut Sheet, original: OriginalFile, pages: &mut PageReader<'_>) -> Result<()> {
    let file = original.source;
    let Some(project) = pages.index.godot_project(&file) else { return Ok(()) };
    sheet.format = Format::Godot;
    let images = match pages.opened {
        Some(image) => {
            sheet.name = image.stem();
            vec![image.clone()]
        }
        None => project.images_of(&file),
    };
    let mut names = FxHashSet::default();
    for image in images {
        let Some(page) = pages.add_file_if_wanted(sheet, &image)? else { continue };
        let uses = project.uses_of(&image);
        add_frames(sheet, page, &uses, &project, &mut names)?;
        sheet.pages[page].grid = shared_grid(&uses, &sheet.rects_on(page));
        sheet.inputs.extend(project.files_of(uses.into_iter()));
    }
    if let Some((_, cause)) = project.damage_around(&file).find(|(index, _)| project.file(*index).is_same_file(&file)) {
        return Err(invalid!("{cause}"));
    }
    if !sheet.inputs.iter().any(|input| input.is_same_file(&file)) {
        sheet.inputs.push(file);
    }
    Ok(())
}

/// One for each rect, however many uses have it. `names` are those that are taken.
fn add_frames(
    sheet: &mut Sheet,
    page: usize,
    uses: &[&Use],
    project: &Project,
    names: &mut FxHashSet<String>,
) -> Result<()> {
    let mut rects = FxHashSet::default();
    for used in uses {
        let file = project.file(used.file);
        let parts = parts_of(used, sheet.pages[page].size()).in_file(&file)?;
        for (index, rect) in parts.iter().enumerate().filter(|(_, rect)| !rect.is_empty() && rects.insert(**rect)) {
            let wanted = frame_name(used, &file, index, parts.len());
            let name = if names.contains(&wanted) { page_stem(&wanted, sheet.frames.len()) } else { wanted };
            names.insert(name.clone());
            sheet.frames.push(Frame::new(name, page, *rect));
        }
        limits::ATLAS_FRAMES.check(sheet.frames.len() as u64)?;
    }
    Ok(())
}

pub(super) fn parts_of(used: &Use, page: UVec2) -> Result<Vec<TexelRect>> {
    used.cut.as_ref().map_err(|cause| invalid!("{cause}"))?.rects(page)
}

fn frame_name(used: &Use, file: &Source, index: usize, count: usize) -> String {
    let owner = if used.name.is_empty() { file.stem() } else { format!("{}/{}", file.stem(), used.name) };
    match &used.cut {
        Ok(Cut::Tiles { blocks, .. }) => format!("{owner} {}:{}", blocks[index].min.x, blocks[index].min.y),
        _ if count > 1 => format!("{owner} {index}"),
        _ => owner,
    }
}

/// A tileset's grid, if every frame is one of its cells.
fn shared_grid(uses: &[&Use], rects: &[TexelRect]) -> Option<Grid> {
    let own =
        uses.iter().find_map(|used| if let Ok(Cut::Tiles { grid, .. }) = &used.cut { Some(*grid) } else { None })?;
    // Another source may start further left or further up.
    let grid = Grid { margin: own.margin % own.pitch(), ..own };
    rects.iter().all(|rect| grid.cell_at(grid.position_of(*rect)) == *rect).then_some(grid)
}
