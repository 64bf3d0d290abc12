//! The CSV file from which UVs that are stored elsewhere can be updated.

use glam::DVec2;

use crate::atlas::{Conditions, Frame, Sheet, TexelRect};

pub fn file_name(sheet_name: &str) -> String {
    format!("{sheet_name}_uv.csv")
}

pub fn header() -> Vec<String> {
    const COLUMNS: [&str; 8] =
        ["page", "rotation", "flip", "scale_u", "scale_v", "offset_u", "offset_v_top", "offset_v_bottom"];
    let numbers = ["old", "new"].into_iter().flat_map(|age| COLUMNS.map(|column| format!("{age}_{column}")));
    std::iter::once("name".to_owned()).chain(numbers).collect()
}

/// Each frame's old and new UV scale and offset, for V counted from the top and from the bottom.
pub fn content(sheet: &Sheet, source: &Sheet, conditions: &Conditions) -> csv::Result<Vec<u8>> {
    let cells = |sheet: &Sheet, frame: &Frame, rect: TexelRect| {
        let [scale, offset]: [DVec2; 2] =
            [rect.size(), rect.min].map(|texels| texels.as_dvec2() / sheet.pages[frame.page].size().as_dvec2());
        let flip =
            [(frame.flip.x, 'x'), (frame.flip.y, 'y')].into_iter().filter_map(|(is_set, axis)| is_set.then_some(axis));
        let uvs = [scale.x, scale.y, offset.x, offset.y, 1.0 - offset.y - scale.y].map(|number| number.to_string());
        [frame.page.to_string(), frame.rotation.to_string(), flip.collect()].into_iter().chain(uvs)
    };
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(header())?;
    for (old, new) in source.frames.iter().zip(&sheet.frames) {
        // A spreadsheet would run a name that starts as a formula does.
        let guard = if new.name.starts_with(['=', '+', '-', '@', '\t', '\r']) { "'" } else { "" };
        let numbers = cells(source, old, old.rect).chain(cells(sheet, new, conditions.sampled(new.rect)));
        table.write_record(std::iter::once(format!("{guard}{}", new.label())).chain(numbers))?;
    }
    table.into_inner().map_err(|error| error.into_error().into())
}
