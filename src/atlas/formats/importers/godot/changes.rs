//! What to change in a project once its image has been repacked.

use glam::UVec2;

use super::cut::Cut;
use super::frames::parts_of;
use crate::atlas::formats::edit::Moves;
use crate::atlas::{DescriptionIndex, Grid, Sheet, TexelRect};
use crate::support::Result;
use crate::support::error::invalid;

/// A sentence for each node and resource that draws from a page of `source`.
pub(crate) fn after_repack(sheet: &Sheet, source: &Sheet) -> Result<Vec<String>> {
    let index = DescriptionIndex::default();
    let moves = Moves::new(sheet, source);
    let mut changes = Vec::new();
    for (page, old) in source.pages.iter().enumerate() {
        let Some(image) = &old.colour().read_from else { continue };
        let Some(project) = index.godot_project(image) else { continue };
        for used in project.uses_of(image) {
            let file = project.file_name(used.file);
            let place = if used.name.is_empty() { file } else { format!("{file}, {}", used.name) };
            let old_rects = parts_of(used, old.size())?;
            let new_rects: Vec<Option<TexelRect>> = old_rects.iter().map(|rect| moves.get(page, *rect)).collect();
            match (&used.cut, new_rects.as_slice()) {
                (Ok(Cut::Tiles { blocks, .. }), _) => {
                    changes.extend(for_tiles(&place, blocks, &new_rects, sheet.pages[page].grid)?);
                }
                (_, [Some(new)]) => {
                    changes.push(format!(
                        "{place}: change its region from {} to {}.",
                        rect2(old_rects[0]),
                        rect2(*new)
                    ));
                }
                _ => changes.extend(for_cells(&place, &new_rects)),
            }
        }
    }
    changes.dedup();
    Ok(changes)
}

fn for_cells(place: &str, rects: &[Option<TexelRect>]) -> Option<String> {
    let regions = rects.iter().enumerate().filter_map(|(frame, rect)| Some(format!("{frame} is {}", rect2((*rect)?))));
    let regions: Vec<String> = regions.collect();
    (!regions.is_empty()).then(|| {
        format!("{place}: set hframes and vframes to 1, and show each frame as a region: {}.", regions.join("; "))
    })
}

/// The tiles keep their coordinates, so that no map changes.
fn for_tiles(
    place: &str,
    blocks: &[TexelRect],
    rects: &[Option<TexelRect>],
    page: Option<Grid>,
) -> Result<Option<String>> {
    let moved: Vec<(TexelRect, TexelRect)> =
        blocks.iter().zip(rects).filter_map(|(block, rect)| Some((*block, (*rect)?))).collect();
    let Some((first_block, first_rect)) = moved.first() else { return Ok(None) };
    let page = page.unwrap_or(Grid { cell: first_rect.size(), margin: UVec2::ZERO, spacing: UVec2::ZERO });
    let grid = Grid { margin: first_rect.min.saturating_sub(first_block.min.saturating_mul(page.pitch())), ..page };
    if moved.iter().any(|(block, rect)| grid.span(*block) != *rect) {
        return Err(invalid!(
            "the tiles of {place} can't keep their coordinates, since the image's frames aren't all cells of one \
             grid; turn on its Use Texture Padding instead"
        ));
    }
    let all = moved.iter().fold(grid.cell_at(UVec2::ZERO), |all, (_, rect)| all.union(*rect));
    Ok(Some(format!(
        "{place}: set margins to {} and separation to {}. In Godot 3, set its region to {} and its spacing to {}.",
        vector2i(grid.margin),
        vector2i(grid.spacing),
        rect2(all),
        grid.spacing.x
    )))
}

fn rect2(rect: TexelRect) -> String {
    let [x, y, width, height] = rect.to_array();
    format!("Rect2({x}, {y}, {width}, {height})")
}

fn vector2i(pair: UVec2) -> String {
    format!("Vector2i({}, {})", pair.x, pair.y)
}
