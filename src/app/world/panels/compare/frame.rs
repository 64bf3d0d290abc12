//! The part of the statistics that sets every method side by side, and exports it.

use std::sync::{Arc, Weak};

use egui::{Grid, RichText, Ui};
use glam::UVec2;

use crate::app::command::Command;
use crate::app::services::Services;
use crate::app::tasks::jobs::{Failure, Task};
use crate::app::tasks::stale::Stale;
use crate::app::theme;
use crate::app::widgets::export::{Destination, Export};
use crate::app::widgets::{section, stale};
use crate::app::world::Action;
use crate::app::world::culling::SharedCull;
use crate::app::world::document::WorldDocument;
use crate::render::world::{MeshBuffer, WorldRenderer};
use crate::render::{Gpu, Target};
use crate::support::camera::Camera;
use crate::support::output::FileKind;
use crate::support::{Progress, Result, text};
use crate::world::{self, CullMethod, CullSettings, MethodComparison, MethodRow, Snapshot};

/// Frames are timed at this many lines, whatever the panel's size, so that comparisons compare.
const TIMED_HEIGHT: u32 = 720;

/// A row of the table: its name, and its cell for a method.
type Measure = (&'static str, fn(&MethodRow) -> String);

/// A comparison, with all that it depends on.
struct Compared {
    comparison: MethodComparison,
    /// Weak, so that an old part of the world doesn't stay in memory.
    snapshot: Weak<Snapshot>,
    camera: Camera,
    settings: CullSettings,
}

impl Compared {
    fn measure(culled: &SharedCull, gpu: &Gpu, progress: &Progress) -> Result<Self> {
        Ok(Self {
            comparison: compare(culled, gpu, progress)?,
            snapshot: Arc::downgrade(&culled.snapshot),
            camera: culled.camera,
            settings: culled.settings,
        })
    }

    /// Whichever method made that cull.
    fn holds_for(&self, culled: &SharedCull) -> bool {
        let has_same_settings = CullSettings { method: culled.settings.method, ..self.settings } == culled.settings;
        has_same_settings && self.camera == culled.camera && self.snapshot.as_ptr() == Arc::as_ptr(&culled.snapshot)
    }
}

#[derive(Default)]
pub(crate) struct ComparisonView {
    is_wanted: bool,
    task: Task<Compared>,
    shown: Option<Compared>,
    /// How the newest comparison ended, if not with a result.
    failure: Option<Failure>,
    methods_export: Export,
    history_export: Export,
}

fn compare(culled: &SharedCull, gpu: &Gpu, progress: &Progress) -> Result<MethodComparison> {
    let width = (f64::from(TIMED_HEIGHT) * culled.camera.aspect.clamp(0.25, 4.0)) as u32;
    let mut buffer = MeshBuffer::new(gpu);
    let renderer = WorldRenderer::new(gpu);
    let target = Target::new(gpu, UVec2::new(width, TIMED_HEIGHT))?;
    world::compare(culled, progress, |culled| renderer.time_camera(culled, &buffer.upload(culled)?, &target))
}

impl ComparisonView {
    pub(crate) fn ask(&mut self) {
        self.is_wanted = true;
    }

    pub(crate) fn clear(&mut self) {
        self.shown = None;
        self.task.cancel();
    }

    pub(crate) fn update(&mut self, culled: Option<&SharedCull>, services: &mut Services) {
        self.methods_export.update(services);
        self.history_export.update(services);
        match self.task.poll(&mut services.messages) {
            Some(Ok(compared)) => self.shown = Some(compared),
            Some(Err(failure)) => self.failure = Some(failure),
            None => {}
        }
        if self.is_wanted
            && let Some(culled) = culled.cloned()
        {
            self.is_wanted = false;
            let gpu = services.gpu.clone();
            let label = "Comparing methods".to_owned();
            self.failure = None;
            self.task.start(&mut services.jobs, label, move |progress, _| Compared::measure(&culled, &gpu, progress));
        }
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.task.is_running() || self.methods_export.is_running() || self.history_export.is_running()
    }

    pub(crate) fn table(&self, ui: &mut Ui, culled: &SharedCull, services: &mut Services) {
        let Some(compared) = &self.shown else { return };
        let stale = match self.failure {
            _ if self.task.is_running() => Some(Stale::Checking),
            Some(failure) => Some(Stale::after_check(failure)),
            None => (!compared.holds_for(culled)).then_some(Stale::Overtaken),
        };
        ui.add_space(7.0);
        stale::part(ui, stale.as_ref(), |ui| section(ui, "Methods compared"));
        stale::card(ui, stale.as_ref(), Command::World(Action::Compare), services);
        table(ui, &compared.comparison, culled);
    }

    pub(crate) fn exports(
        &mut self,
        ui: &mut Ui,
        document: &WorldDocument,
        culled: &SharedCull,
        services: &mut Services,
    ) {
        section(ui, "Export as CSV");
        if let Some(path) = self.methods_export.show(ui, "Export methods", Destination::File("methods.csv"), services) {
            let culled = culled.clone();
            let gpu = services.gpu.clone();
            self.methods_export.start_file(
                services,
                path,
                FileKind::Csv,
                document.inputs(),
                move |path, inputs, progress| {
                    world::write_csv(&compare(&culled, &gpu, progress)?.rows, path, inputs)?;
                    Ok(format!("Wrote every method on this frame to {}.", path.display()))
                },
            );
        }
        if let Some(path) = self.history_export.show(ui, "Export history", Destination::File("history.csv"), services) {
            let rows: Vec<_> = document.history.iter().copied().collect();
            self.history_export.start_file(services, path, FileKind::Csv, document.inputs(), move |path, inputs, _| {
                world::write_csv(&rows, path, inputs)?;
                Ok(format!("Wrote {} to {}.", text::counted(rows.len(), "frame"), path.display()))
            });
        }
    }
}

fn table(ui: &mut Ui, comparison: &MethodComparison, culled: &SharedCull) {
    let measures: [Measure; 7] = [
        ("Drawn", |row| text::count(row.drawn)),
        ("÷ visible", |row| format!("{:.2}", row.drawn_per_visible)),
        ("Wrong", |row| text::count(row.wrong)),
        ("Cold µs", |row| text::count(row.cold_cull_micros.round() as u64)),
        ("Warm µs", |row| text::count(row.cull_micros.round() as u64)),
        ("Draw ms", |row| format!("{:.1}", row.draw_millis)),
        ("FPS", |row| format!("{:.0}", row.frames_per_second)),
    ];
    let accent = theme::palette(ui).accent;
    let cell = |ui: &mut Ui, row: &MethodRow, text: String| {
        let text = RichText::new(text).size(12.0);
        ui.label(if row.method == culled.settings.method { text.color(accent) } else { text });
    };
    Grid::new("methods").min_col_width(36.0).min_row_height(14.0).spacing([7.0, 2.0]).show(ui, |ui| {
        ui.label("");
        for row in &comparison.rows {
            cell(ui, row, row.method.to_string());
        }
        for (name, value) in measures {
            ui.end_row();
            ui.label(RichText::new(name).size(12.0).weak());
            for row in &comparison.rows {
                cell(ui, row, value(row));
            }
        }
    });
    if let Some((on, off)) = comparison.row(culled.settings.method).zip(comparison.row(CullMethod::Frustum)) {
        let micros = |row: &MethodRow| row.draw_millis * 1e3 + row.cold_cull_micros;
        ui.weak(format!("{:.1} times as fast as with culling off, at {TIMED_HEIGHT}p.", micros(off) / micros(on)));
    }
}
