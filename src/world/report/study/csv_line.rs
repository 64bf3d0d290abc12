//! A study as a table for a spreadsheet.

use serde::Serialize;

use super::{Contender, StudyRow};
use crate::world::{CullMethod, Shrink};

/// A [`StudyRow`] laid flat. It holds no text of the user's.
#[derive(Serialize)]
pub(super) struct CsvLine<'a> {
    name: &'a str,
    method: Option<CullMethod>,
    distance: u32,
    shrink: Option<Shrink>,
    buffer: Option<String>,
    radius_1: Option<u32>,
    radius_2: Option<u32>,
    radius_4: Option<u32>,
    views: usize,
    wrong: usize,
    drawn_per_visible: f32,
    drawn_mean: f64,
    drawn_p95: f64,
    triangles_mean: f64,
    triangles_p95: f64,
    cold_micros_mean: Option<f64>,
    cold_micros_p95: Option<f64>,
    warm_micros_mean: Option<f64>,
    warm_micros_p95: Option<f64>,
}

impl<'a> CsvLine<'a> {
    pub(super) fn new(row: &'a StudyRow, views: usize) -> Self {
        let Contender { name, is_recorded, settings } = &row.contender;
        let method = (!is_recorded).then_some(settings.method);
        let outline = (method == Some(CullMethod::Outline)).then_some(settings.outline);
        Self {
            name,
            method,
            distance: settings.distance,
            shrink: outline.map(|outline| outline.shrink),
            buffer: outline.map(|outline| format!("{}x{}", outline.buffer.x, outline.buffer.y)),
            radius_1: outline.map(|outline| outline.radius_1),
            radius_2: outline.map(|outline| outline.radius_2),
            radius_4: outline.map(|outline| outline.radius_4),
            views,
            wrong: row.wrong,
            drawn_per_visible: row.drawn_per_visible,
            drawn_mean: row.drawn.mean,
            drawn_p95: row.drawn.p95,
            triangles_mean: row.triangles.mean,
            triangles_p95: row.triangles.p95,
            cold_micros_mean: row.cold_micros.map(|spread| spread.mean),
            cold_micros_p95: row.cold_micros.map(|spread| spread.p95),
            warm_micros_mean: row.warm_micros.map(|spread| spread.mean),
            warm_micros_p95: row.warm_micros.map(|spread| spread.p95),
        }
    }
}
