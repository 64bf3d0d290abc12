//! Repair in place: the remedy that moves no rect, so that meshes and projectors keep their UVs.

mod guard;
mod page;

use serde::{Deserialize, Serialize};

use self::page::PageRepair;
use super::export::{self, OutputSettings};
use crate::atlas::sheet::{Format, alpha, note_about_frames};
use crate::atlas::{CheckSettings, Compression, Fill, Frame, ResolvedSettings, Sheet, formats};
use crate::support::error::invalid;
use crate::support::{Progress, Result};
use crate::texture::Texels;

/// All that can be asked of a repair.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct RepairSettings {
    /// The use that the result should be clean in.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub check: CheckSettings,
    /// Which of a model's unused texels to pad its islands into
    #[cfg_attr(
        feature = "cli",
        arg(long, value_enum, default_value_t, value_name = "TEXELS", help_heading = "Model options")
    )]
    pub fill: Fill,
    /// Which files it is written as.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub output: OutputSettings,
}

/// Dilates under transparent texels, extends edges into the gutter that no frame's rect has, and for a
/// DDS or KTX2 file filters the mips frame by frame. No frame comes out looking worse at any LOD that is checked.
pub(crate) fn repair(
    source: &Sheet,
    settings: &ResolvedSettings,
    output: &OutputSettings,
    progress: &Progress,
) -> Result<Sheet> {
    if source.format == Format::Loose {
        return Err(invalid!("loose images have no gutter to repair; pack them"));
    }
    source.ensure_wholly_read()?;
    let conditions = settings.conditions;
    let mut sheet = alpha::settled(source, conditions.sampling.alpha);
    sheet.usage.uv_shrink = Some(conditions.uv_shrink).filter(|texels| *texels > 0.0);
    sheet.usage.compress = Some(conditions.shipped_compression()).filter(|format| *format != Compression::None);

    // Other art on these pages is repaired as frames too, which are then left out of the result.
    for (page, rect) in formats::unlisted_art(source) {
        // That metadata may be damaged, or made for an older page of another size.
        let on_page = rect.within(sheet.pages[page].colour().image.bounds());
        sheet.frames.push(Frame::new(String::new(), page, on_page));
    }
    let mut held_back = Vec::new();
    for (index, part) in sheet.split_by_page().iter().enumerate() {
        let repaired = PageRepair { source: &part.sheet, settings, output, progress }.run()?;
        sheet.pages[index] = repaired.page;
        held_back.extend(repaired.held_back.into_iter().map(|frame| part.frames[frame]));
    }
    sheet.frames.truncate(source.frames.len());

    let problem = format!(
        "Left partly as it was, since more would look worse at some LOD up to {}. A repack makes room, and a lower \
         --max-lod needs less",
        settings.max_lod
    );
    sheet.notes.extend(note_about_frames(&problem, held_back.iter().filter_map(|frame| source.frames.get(*frame))));
    if source.is_guess {
        sheet.notes.push("The frames are a guess, so only the colour under alpha 0 is changed.".to_owned());
    }
    sheet.notes.extend(export::decompression_note(&sheet, source, conditions.shipped_compression()));
    export::convert(&mut sheet, output.format_for(source))?;
    export::name_files(&mut sheet, source, output)?;
    Ok(sheet)
}
