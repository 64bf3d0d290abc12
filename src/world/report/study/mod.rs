//! Every method, and a range of the outline's settings, over the same views and against the same truth.

mod chart;
mod contenders;
mod csv_line;
pub(crate) mod overhead;

use std::path::Path;
use std::sync::Arc;

use glam::DVec3;
use serde::Serialize;

pub use self::contenders::Contender;
use self::csv_line::CsvLine;
use self::overhead::OverheadMap;
use super::compare::write_csv;
use super::mismatch::Mismatch;
use super::verification::{Verification, drawn_per_visible};
use crate::support::error::invalid;
use crate::support::output::{self, FileKind};
use crate::support::{Progress, Result, Source, text};
use crate::world::cull::timing::{CullTimer, micros};
use crate::world::store::visit_each;
use crate::world::{CullSettings, CulledView, RecordedView, World};

/// How several cullers did on the same views. It is the JSON of `world compare`.
#[derive(Debug, Serialize)]
pub struct Study {
    /// The world's name.
    pub world: String,
    /// One for each culler: the recorded lists if there are any, the four methods, and then the outline's variants.
    pub rows: Vec<StudyRow>,
    /// In the order given.
    pub views: Vec<StudiedView>,
    #[serde(skip)]
    pub(crate) map: OverheadMap,
}

/// One view of a [`Study`].
#[derive(Debug, Serialize)]
pub struct StudiedView {
    /// As it was given.
    pub eye: DVec3,
    /// As it was given.
    pub forward: DVec3,
    /// The vertical field of view that was used, in degrees.
    pub fov: f64,
    /// The width over height that was used.
    pub aspect: f64,
    /// The sections whose bounds touch the frustum.
    pub candidates: usize,
    /// The truly visible ones.
    pub visible: usize,
    /// In the order of [`Study::rows`].
    pub results: Vec<Outcome>,
}

/// How one culler did on one view.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Outcome {
    /// Sections.
    pub drawn: usize,
    /// Truly visible sections that it culled.
    pub wrong: usize,
    /// In the drawn sections.
    pub triangles: usize,
    /// The cull with cold caches. `None` for a recorded list.
    pub cold_micros: Option<f64>,
    /// The cull with warm caches. `None` for a recorded list.
    pub warm_micros: Option<f64>,
}

/// How one culler did on all the views.
#[derive(Debug, Serialize)]
pub struct StudyRow {
    /// Which it is.
    #[serde(flatten)]
    pub contender: Contender,
    /// Wrong culls, in all.
    pub wrong: usize,
    /// Of all views together, with wrong culls counted as drawn.
    pub drawn_per_visible: f32,
    /// Sections.
    pub drawn: Spread,
    /// In the drawn sections.
    pub triangles: Spread,
    /// As a game meets it. `None` for recorded lists.
    pub cold_micros: Option<Spread>,
    /// At its best. `None` for recorded lists.
    pub warm_micros: Option<Spread>,
}

/// A figure over many views.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Spread {
    /// The mean.
    pub mean: f64,
    /// The least value that 95% of the views don't exceed.
    pub p95: f64,
}

/// A figure that is charted: its name, and its value in a row.
pub(crate) type Figure = (&'static str, fn(&StudyRow) -> Option<Spread>);

impl Spread {
    /// `None` of no values.
    fn of(values: impl Iterator<Item = f64>) -> Option<Self> {
        let mut values: Vec<f64> = values.collect();
        values.sort_by(f64::total_cmp);
        let p95 = values[(95 * values.len()).div_ceil(100).checked_sub(1)?];
        Some(Self { mean: values.iter().sum::<f64>() / values.len() as f64, p95 })
    }

    /// Such as `1,204 / 2,310`.
    pub(crate) fn text(self) -> String {
        format!("{} / {}", text::count(self.mean.round() as u64), text::count(self.p95.round() as u64))
    }
}

impl Study {
    pub(crate) const FIGURES: [Figure; 4] = [
        ("Sections", |row| Some(row.drawn)),
        ("Triangles", |row| Some(row.triangles)),
        ("Cold µs", |row| row.cold_micros),
        ("Warm µs", |row| row.warm_micros),
    ];

    pub(crate) fn measure(
        world: &Arc<World>,
        views: &[RecordedView],
        aspect: f64,
        settings: &CullSettings,
        progress: &Progress,
    ) -> Result<Self> {
        let contenders = Contender::all(settings, views.iter().all(|view| view.sections.is_some()));
        let timer = CullTimer::new();
        let mut map = OverheadMap::around(views.iter().map(|view| view.eye));
        let studied = visit_each(world, views, settings.distance, progress, |view, snapshot, progress| {
            map.fill_from(snapshot, world);
            let camera = view.camera(aspect);
            let first = CulledView::new(snapshot, &camera, settings, view.sections.as_deref());
            let Verification { visible, mismatch, .. } = Verification::cast(&first, progress)?;
            let outcome = |contender: &Contender| {
                let list = view.sections.as_deref().filter(|_| contender.is_recorded);
                let culled = CulledView::new(snapshot, &camera, &contender.settings, list);
                let times = list.is_none().then(|| timer.time(&culled));
                Outcome {
                    drawn: culled.funnel.drawn,
                    wrong: Verification::new(&culled, &visible).wrong.len(),
                    triangles: culled.funnel.triangles_drawn,
                    cold_micros: times.map(|times| micros(times.cold)),
                    warm_micros: times.map(|times| micros(times.warm)),
                }
            };
            let studied = StudiedView {
                eye: view.eye,
                forward: view.forward,
                fov: camera.vertical_fov,
                aspect: camera.aspect,
                candidates: first.funnel.in_frustum,
                visible: visible.len(),
                results: contenders.iter().map(outcome).collect(),
            };
            Ok((studied, mismatch))
        })?;
        let (views, mismatches): (Vec<_>, Vec<_>) = studied.into_iter().unzip();
        if let Some(reason) = Mismatch::summed_up(&mismatches).filter(|_| Mismatch::spoils_all(&mismatches)) {
            return Err(invalid!("{reason}"));
        }
        let rows = contenders.into_iter().enumerate().map(|(index, contender)| StudyRow::new(contender, index, &views));
        let rows = rows.collect::<Option<_>>().ok_or_else(|| invalid!("there are no views to compare on"))?;
        Ok(Self { world: world.name.clone(), rows, views, map })
    }

    /// A sentence that names the cullers with wrong culls, if any has one.
    pub fn wrong_culls(&self) -> Option<String> {
        let wrong = self.rows.iter().filter(|row| row.wrong > 0);
        let named = text::list(wrong.map(|row| format!("{} by \"{}\"", text::count(row.wrong), row.contender.name)));
        (!named.is_empty()).then(|| format!("Wrong culls: {named}."))
    }

    /// The index of the view on which a row does worst: the most wrong culls, or else the most needless draws.
    pub fn worst_view(&self, row: usize) -> Option<usize> {
        (0..self.views.len()).max_by_key(|view| (self.views[*view].results[row].wrong, self.views[*view].needless(row)))
    }

    /// The greatest p95 of a figure, which the bars of a chart are scaled to.
    pub(crate) fn greatest(&self, (_, figure): Figure) -> f64 {
        self.rows.iter().filter_map(figure).map(|spread| spread.p95.max(spread.mean)).fold(f64::MIN_POSITIVE, f64::max)
    }

    /// Writes a line for each row, with its settings. Fails as [`write_csv`] does.
    pub fn write_csv(&self, path: &Path, inputs: &[Source]) -> Result<()> {
        let lines: Vec<CsvLine<'_>> = self.rows.iter().map(|row| CsvLine::new(row, self.views.len())).collect();
        write_csv(&lines, path, inputs)
    }

    /// Writes the chart and the map as one page that needs no other file. Fails if `path` isn't an `.html`, or is
    /// among `inputs`.
    pub fn write_chart(&self, path: &Path, inputs: &[Source]) -> Result<()> {
        output::check_file(path, FileKind::Html, inputs)?;
        output::write_atomically(path, inputs, |out| out.write_all(chart::page(self)?.into_string().as_bytes()))
    }
}

impl StudiedView {
    /// How many sections a row draws that no ray reaches.
    pub fn needless(&self, row: usize) -> usize {
        (self.results[row].drawn + self.results[row].wrong).saturating_sub(self.visible)
    }
}

impl StudyRow {
    fn new(contender: Contender, index: usize, views: &[StudiedView]) -> Option<Self> {
        let outcomes = || views.iter().map(|view| view.results[index]);
        let wrong = outcomes().map(|outcome| outcome.wrong).sum();
        let drawn = outcomes().map(|outcome| outcome.drawn);
        Some(Self {
            contender,
            wrong,
            drawn_per_visible: drawn_per_visible(
                drawn.clone().sum(),
                wrong,
                views.iter().map(|view| view.visible).sum(),
            ),
            drawn: Spread::of(drawn.map(|drawn| drawn as f64))?,
            triangles: Spread::of(outcomes().map(|outcome| outcome.triangles as f64))?,
            cold_micros: Spread::of(outcomes().filter_map(|outcome| outcome.cold_micros)),
            warm_micros: Spread::of(outcomes().filter_map(|outcome| outcome.warm_micros)),
        })
    }
}
