//! Every method on the same frame, held against the same truth.

use std::path::Path;
use std::time::Duration;

use serde::Serialize;
use strum::VariantArray;

use super::{TruthCounts, truth};
use crate::support::output::{self, FileKind};
use crate::support::{Progress, Result, Source};
use crate::world::cull::{self, CullMethod, CullSettings, CulledView};

#[derive(Clone, Debug)]
pub struct MethodComparison {
    pub rows: Vec<MethodRow>,
}

/// A row of the CSV. It holds no text of the user's, so a spreadsheet has nothing to mistake for a formula.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct MethodRow {
    pub method: CullMethod,
    pub eye_x: f64,
    pub eye_y: f64,
    pub eye_z: f64,
    pub distance: u32,
    pub loaded: usize,
    pub with_faces: usize,
    pub candidates: usize,
    pub drawn: usize,
    pub visible: usize,
    pub wrong: usize,
    pub drawn_per_visible: f32,
    pub triangles: usize,
    pub cull_micros: f64,
    /// Drawing what it passed, until the GPU is done.
    pub draw_millis: f64,
    /// With culling and drawing one after the other.
    pub frames_per_second: f64,
}

impl MethodComparison {
    /// `time_drawing` draws a frame and says how long that took.
    pub fn of(
        frame: &CulledView,
        progress: &Progress,
        mut time_drawing: impl FnMut(&CulledView) -> Result<Duration>,
    ) -> Result<Self> {
        let visible = frame.truly_visible(truth::RAYS, progress)?;
        progress.begin("Timing each method", CullMethod::VARIANTS.len())?;
        let row = |method: &CullMethod| {
            let settings = CullSettings { method: *method, ..frame.settings };
            let frame = cull::run(&frame.snapshot, &frame.camera, &settings).warmed();
            let funnel = frame.funnel;
            let verdict = TruthCounts::of(&frame, &visible);
            let drawing = time_drawing(&frame)?;
            let [eye_x, eye_y, eye_z] = frame.camera.eye.to_array();
            progress.advance(1)?;
            Ok(MethodRow {
                method: *method,
                eye_x,
                eye_y,
                eye_z,
                distance: settings.distance,
                loaded: funnel.loaded,
                with_faces: funnel.with_faces,
                candidates: funnel.in_frustum,
                drawn: funnel.drawn,
                visible: verdict.visible,
                wrong: verdict.wrong,
                drawn_per_visible: verdict.ratio(funnel.drawn),
                triangles: funnel.triangles_drawn,
                cull_micros: frame.time.as_nanos() as f64 / 1e3,
                draw_millis: drawing.as_micros() as f64 / 1e3,
                frames_per_second: (10.0 / (frame.time + drawing).as_secs_f64()).round() / 10.0,
            })
        };
        Ok(Self { rows: CullMethod::VARIANTS.iter().map(row).collect::<Result<_>>()? })
    }

    pub fn row(&self, method: CullMethod) -> Option<&MethodRow> {
        self.rows.iter().find(|row| row.method == method)
    }
}

/// Writes any rows as CSV, whole or not at all.
pub fn write_csv(rows: &[impl Serialize], path: &Path, inputs: &[Source]) -> Result<()> {
    output::check_file(path, FileKind::Csv, inputs)?;
    output::write_atomically(path, inputs, |out| {
        let mut table = csv::Writer::from_writer(out);
        rows.iter().try_for_each(|row| table.serialize(row))?;
        table.flush()
    })
}
