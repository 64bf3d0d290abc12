//! The CSV file from which UVs that are stored elsewhere can be updated.

use crate::atlas::{Conditions, Frame, Sheet};

pub(crate) fn file_name(sheet_name: &str) -> String {
    format!("{sheet_name}_uv.csv")
}

pub(crate) fn header() -> Vec<String> {
    const COLUMNS: [&str; 8] =
        ["page", "rotation", "flip", "scale_u", "scale_v", "offset_u", "offset_v_top", "offset_v_bottom"];
    let numbers = ["old", "new"].into_iter().flat_map(|age| COLUMNS.map(|column| format!("{age}_{column}")));
    std::iter::once("name".to_owned()).chain(numbers).collect()
}

/// Each frame's old and new UV scale and offset, for V counted from the top and from the bottom.
pub(crate) fn content(sheet: &Sheet, source: &Sheet, conditions: &Conditions) -> csv::Result<Vec<u8>> {
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(header())?;
    for (old, new) in source.frames.iter().zip(&sheet.frames) {
        // A spreadsheet would run a name that starts as a formula does.
        let guard = if new.name.starts_with(['=', '+', '-', '@', '\t', '\r']) { "'" } else { "" };
        let mut row = vec![format!("{guard}{}", new.label())];
        row.extend(columns(source, old, &Conditions::default()));
        row.extend(columns(sheet, new, conditions));
        table.write_record(row)?;
    }
    table.into_inner().map_err(|error| error.into_error().into())
}

/// The old or the new half of a row.
fn columns(sheet: &Sheet, frame: &Frame, conditions: &Conditions) -> Vec<String> {
    let page_size = sheet.pages[frame.page].size().as_dvec2();
    let [first, last] = conditions.addressed(frame.rect);
    let scale = (last - first) / page_size;
    let offset = first / page_size;
    let offset_from_bottom = 1.0 - offset.y - scale.y;
    let flip = match (frame.flip.x, frame.flip.y) {
        (false, false) => "",
        (true, false) => "x",
        (false, true) => "y",
        (true, true) => "xy",
    };
    let mut columns = vec![frame.page.to_string(), frame.rotation.to_string(), flip.to_owned()];
    columns.extend([scale.x, scale.y, offset.x, offset.y, offset_from_bottom].map(|number| number.to_string()));
    columns
}
