//! Every method on the same view, held against the same truth.

use std::path::Path;
use std::time::Duration;

use serde::Serialize;
use strum::VariantArray;

use super::verification::Verification;
use crate::support::output::{self, FileKind};
use crate::support::{Progress, Result, Source};
use crate::world::{CullMethod, CullSettings, CulledView};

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
    /// 1 at best, unless some are culled wrongly.
    pub drawn_per_visible: f32,
    /// In the drawn sections.
    pub triangles: usize,
    /// The whole cull, frustum included, with warm caches.
    pub cull_micros: f64,
    /// Drawing what it passed, until the GPU is done.
    pub draw_millis: f64,
    /// With culling and drawing one after the other.
    pub frames_per_second: f64,
}

impl MethodComparison {
    pub(crate) fn measure(
        culled: &CulledView,
        progress: &Progress,
        mut time_drawing: impl FnMut(&CulledView) -> Result<Duration>,
    ) -> Result<Self> {
        let visible = Verification::cast(culled, progress)?.visible;
        progress.begin("Timing each method", CullMethod::VARIANTS.len())?;
        let mut rows = Vec::new();
        for &method in CullMethod::VARIANTS {
            let settings = CullSettings { method, ..culled.settings };
            let culled = CulledView::new(&culled.snapshot, &culled.camera, &settings).warmed();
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
                cull_micros: culled.micros(),
                draw_millis: drawing.as_micros() as f64 / 1e3,
                frames_per_second: (10.0 / (culled.time + drawing).as_secs_f64()).round() / 10.0,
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
