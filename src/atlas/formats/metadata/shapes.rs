//! A frame's polygon and nine-patch, as each format states them.
//!
//! Their fields stay among the frame's others, so that new metadata has them in the same order and spelling.

use std::borrow::Cow;

use glam::DVec2;
use serde::Deserialize;
use serde_json::Value;

use crate::atlas::Frame;
use crate::atlas::sheet::{Fields, NinePatch, Polygon};
use crate::support::settings::parse;

/// A polygon's corners, in texels of the page.
pub(crate) const CORNERS_KEY: &str = "verticesUV";
pub(crate) const TRIANGLES_KEY: &str = "triangles";

/// Gives a frame the shapes that its fields state.
pub(crate) fn read(frame: &mut Frame) {
    frame.polygon = polygon(frame);
    frame.nine_patch = nine_patch(frame);
}

fn polygon(frame: &Frame) -> Option<Polygon> {
    let on_page = Vec::<DVec2>::deserialize(frame.fields.get(CORNERS_KEY)?).ok()?;
    let corners: Vec<DVec2> = on_page.iter().map(|corner| corner - frame.rect.min.as_dvec2()).collect();
    let stated_triangles = frame.fields.get(TRIANGLES_KEY).unwrap_or_default();
    let mut triangles = Vec::<[usize; 3]>::deserialize(stated_triangles).unwrap_or_default();
    if triangles.iter().flatten().any(|index| *index >= corners.len()) {
        triangles.clear();
    }
    Some(Polygon { corners, triangles })
}

/// A border that can't be read counts as 0, since the frame must still keep its rect.
fn nine_patch(frame: &Frame) -> Option<NinePatch> {
    // libGDX.
    if let Some(split) = frame.fields.get("split") {
        let [left, right, top, bottom] = parse::numbers(split.as_str().unwrap_or_default()).unwrap_or_default();
        return Some(NinePatch { left, right, top, bottom });
    }
    // Phaser states the part that stretches.
    if let Some(middle) = frame.fields.get("scale9Borders") {
        let [left, top, width, height] = numbers_at(middle, ["x", "y", "w", "h"]);
        let size = frame.upright_size().as_dvec2();
        return Some(NinePatch { left, right: size.x - left - width, top, bottom: size.y - top - height });
    }
    // PixiJS.
    let [left, right, top, bottom] = numbers_at(frame.fields.get("borders")?, ["left", "right", "top", "bottom"]);
    Some(NinePatch { left, right, top, bottom })
}

fn numbers_at(object: &Value, keys: [&str; 4]) -> [f64; 4] {
    keys.map(|key| object[key].as_f64().unwrap_or_default())
}

/// A frame's fields for new metadata, with its polygon's corners where the frame now is.
pub(crate) fn current_fields(frame: &Frame) -> Cow<'_, Fields> {
    let Some(polygon) = &frame.polygon else { return Cow::Borrowed(&frame.fields) };
    let on_page = |corner: &DVec2| {
        let corner = corner + frame.rect.min.as_dvec2();
        Value::from_iter(corner.to_array().map(json_number))
    };
    let mut fields = frame.fields.clone();
    fields.insert(CORNERS_KEY.to_owned(), polygon.corners.iter().map(on_page).collect());
    Cow::Owned(fields)
}

/// A whole number is written without a fraction.
fn json_number(number: f64) -> Value {
    if number.fract() == 0.0 { Value::from(number as i64) } else { Value::from(number) }
}
