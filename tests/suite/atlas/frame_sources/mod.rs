//! Frames from tilesets, fonts, Godot projects, grids and guesses.

#[cfg(feature = "gpu")]
mod editor;
mod finding;
mod fonts;
mod godot;
mod grids;
mod guesses;
mod tilesets;

use seamscope::atlas::{self, FixSettings, Sheet, TexelRect};
use seamscope::support::output::FolderSettings;
use seamscope::support::{Progress, Result, Source};

use super::{Scratch, flags};

fn open(scratch: &Scratch, file: &str, typed: &str) -> Result<Sheet> {
    atlas::open(&Source::from(scratch.path(file)), &flags(typed), &Progress::default())
}

fn rects(sheet: &Sheet) -> Vec<TexelRect> {
    sheet.frames.iter().map(|frame| frame.rect).collect()
}

/// Writes a fix of a file into the folder `out`.
fn fix(scratch: &Scratch, file: &str, settings: FixSettings) -> Result<Sheet> {
    let progress = &Progress::default();
    let fixed = atlas::make_fix(&open(scratch, file, "")?, &settings, progress)?;
    atlas::export(&fixed, None, &FolderSettings { folder: scratch.path("out"), force: false }, progress)?;
    Ok(Sheet::clone(&fixed.sheet))
}

fn pack(scratch: &Scratch, file: &str, typed: &str) -> Result<Sheet> {
    fix(scratch, file, FixSettings::Pack(flags(typed)))
}

fn repair(scratch: &Scratch, file: &str, typed: &str) -> Result<Sheet> {
    fix(scratch, file, FixSettings::Repair(flags(typed)))
}

/// Frame for frame, they have the same names and show the same texels.
#[track_caller]
fn assert_same_art(old: &Sheet, new: &Sheet) {
    let art = |sheet: &Sheet| -> Vec<(String, Vec<[u8; 4]>)> {
        let shown = |texel: [u8; 4]| if texel[3] == 0 { [0; 4] } else { texel };
        let texels = |frame: &atlas::Frame| {
            let image = &sheet.pages[frame.page].colour().image;
            frame.rect.texels().map(|at| shown(image[(at.x, at.y)].0)).collect()
        };
        sheet.frames.iter().map(|frame| (frame.name.clone(), texels(frame))).collect()
    };
    assert!(art(old) == art(new));
}
