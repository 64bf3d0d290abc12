//! Every method on the same view, held against the same truth.

use std::path::Path;
use std::time::Duration;

use serde::Serialize;
use strum::VariantArray;

use super::verification::Verification;
use crate::support::output::{self, FileKind};
use crate::support::{Progress, Result, Source};
use crate::world::cull::timing::{CullTimer, micros};
use crate::world::{CullMethod, CullSettings, CulledView, Shrink};

/// Every method on one view.
#[derive(Clone, Debug)]
pub struct MethodComparison {
    /// One for each method.
    pub rows: Vec<MethodRow>,
}

/// How one method did, as a row of the CSV. It holds no text of the user's, so a spreadsheet has nothing to mistake
/// for a formula.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct MethodRow {
    /// The culler.
    pub method: CullMethod,
    /// The eye's x, in blocks.
    pub eye_x: f64,
    /// The eye's height, in blocks.
    pub eye_y: f64,
    /// The eye's z, in blocks.
    pub eye_z: f64,
    /// The render distance, in columns.
    pub distance: u32,
    /// Sections in range that aren't all air.
    pub loaded: usize,
    /// Those with a visible face or an entity.
    pub with_faces: usize,
    /// Those whose bounds touch the frustum.
    pub candidates: usize,
    /// Those that the culler passed.
    pub drawn: usize,
    /// Truly visible sections.
    pub visible: usize,
    /// Those of them that were culled.
    pub wrong: usize,
    /// 1 at best. Wrong culls count as drawn.
    pub drawn_per_visible: f32,
    /// In the drawn sections.
    pub triangles: usize,
    /// The whole cull, frustum included, with warm caches.
    pub cull_micros: f64,
    /// Drawing what it passed, until the GPU is done.
    pub draw_millis: f64,
    /// With a cold cull and the drawing one after the other.
    pub frames_per_second: f64,
    /// The whole cull with cold caches.
    pub cold_cull_micros: f64,
    /// The outline's.
    pub shrink: Shrink,
    /// Of the outline's buffer.
    pub buffer_width: u32,
    /// Of the outline's buffer.
    pub buffer_height: u32,
    /// The outline's, in blocks.
    pub radius_1: u32,
    /// The outline's, in sections.
    pub radius_2: u32,
    /// The outline's, in sections.
    pub radius_4: u32,
}

impl MethodComparison {
    pub(crate) fn measure(
        culled: &CulledView,
        progress: &Progress,
        mut time_drawing: impl FnMut(&CulledView) -> Result<Duration>,
    ) -> Result<Self> {
        let visible = Verification::cast(culled, progress)?.visible;
        progress.begin("Timing each method", CullMethod::VARIANTS.len())?;
        let timer = CullTimer::new();
        let mut rows = Vec::new();
        for &method in CullMethod::VARIANTS {
            let settings = CullSettings { method, ..culled.settings };
            let culled = CulledView::new(&culled.snapshot, &culled.camera, &settings, None);
            let times = timer.time(&culled);
            let funnel = culled.funnel;
            let verification = Verification::new(&culled, &visible);
            let drawing = time_drawing(&culled)?;
            let [eye_x, eye_y, eye_z] = culled.camera.eye.to_array();
            progress.advance(1)?;
            rows.push(MethodRow {
                method,
                eye_x,
                eye_y,
                eye_z,
                distance: settings.distance,
                loaded: funnel.loaded,
                with_faces: funnel.with_faces,
                candidates: funnel.in_frustum,
                drawn: funnel.drawn,
                visible: visible.len(),
                wrong: verification.wrong.len(),
                drawn_per_visible: verification.drawn_per_visible(),
                triangles: funnel.triangles_drawn,
                cull_micros: micros(times.warm),
                draw_millis: drawing.as_micros() as f64 / 1e3,
                frames_per_second: (10.0 / (times.cold + drawing).as_secs_f64()).round() / 10.0,
                cold_cull_micros: micros(times.cold),
                shrink: settings.outline.shrink,
                buffer_width: settings.outline.buffer.x,
                buffer_height: settings.outline.buffer.y,
                radius_1: settings.outline.radius_1,
                radius_2: settings.outline.radius_2,
                radius_4: settings.outline.radius_4,
            });
        }
        Ok(Self { rows })
    }

    /// The row of a method.
    pub fn row(&self, method: CullMethod) -> Option<&MethodRow> {
        self.rows.iter().find(|row| row.method == method)
    }
}

/// Writes any rows as CSV, whole or not at all. Fails if `path` isn't a `.csv`, or is among `inputs`.
pub fn write_csv(rows: &[impl Serialize], path: &Path, inputs: &[Source]) -> Result<()> {
    output::check_file(path, FileKind::Csv, inputs)?;
    output::write_atomically(path, inputs, |out| {
        let mut table = csv::Writer::from_writer(out);
        rows.iter().try_for_each(|row| table.serialize(row))?;
        table.flush()
    })
}
