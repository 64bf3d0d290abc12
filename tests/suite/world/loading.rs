//! Progress and cancelling, while a world is opened and loaded.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use glam::{DVec3, IVec3};
use seamscope::support::{Error, Progress, Result};
use seamscope::world::{
    self, ASPECT, Block, ColumnPos, CullMethod, ReportSettings, Store, View, ViewChoice, ViewSet, World, WorldSource,
};

use super::files::{Vox, gzip, hill_save, schematic, write};
use super::scenes::{around, cull_from, settings, world_of};

const VIEW: View = View { eye: DVec3::new(0.5, 12.5, 0.5), forward: DVec3::new(1.0, -0.2, 0.0) };

fn is_cancelled<T>(result: Result<T>) -> bool {
    matches!(result, Err(Error::Cancelled))
}

/// Level ground, which calls `on_column` for each column that is asked for.
fn watched_ground(on_column: impl Fn() + Send + Sync + 'static) -> Arc<World> {
    let stone = Block::named("stone");
    world_of(0..1, move |at| {
        if at & 15 == IVec3::ZERO {
            on_column();
        }
        if at.y < 8 { stone } else { Block::AIR }
    })
}

#[test]
fn every_kind_of_file_and_every_slow_function_stops_on_a_cancel() {
    let cancelled = &Progress::default();
    cancelled.cancel();
    let folder = tempfile::tempdir().unwrap();
    let files = [
        hill_save(folder.path()),
        write(&folder, "a.schem", &gzip(&schematic(2))),
        write(&folder, "a.vox", &Vox::scene()),
    ];
    for source in files.map(WorldSource::saved) {
        assert!(is_cancelled(world::open(&source, cancelled)), "{source:?}");
    }

    let world = watched_ground(|| ());
    let settings = settings(CullMethod::Sweep, 1);
    let culled = cull_from(&around(&world, VIEW.eye, 1), VIEW, CullMethod::Sweep, 1);
    assert!(is_cancelled(world::info(&world, &[], cancelled)));
    assert!(is_cancelled(world::view(&world, None, None, cancelled)));
    assert!(is_cancelled(world::views(
        &world,
        &ViewChoice::Set { set: ViewSet::Aerial, count: None, seed: 1 },
        cancelled
    )));
    assert!(is_cancelled(world::plan_tour(&world, VIEW, cancelled)));
    assert!(is_cancelled(world::cull(&world, &culled.camera, &settings, cancelled)));
    assert!(is_cancelled(world::verify(&culled, cancelled)));
    assert!(is_cancelled(world::compare(&culled, cancelled, |_| panic!("nothing is drawn"))));
    assert!(is_cancelled(world::check(
        &world,
        &[VIEW.into()],
        ASPECT,
        &settings,
        ReportSettings::default(),
        cancelled
    )));
    assert!(is_cancelled(world::study(&world, &[VIEW.into()], ASPECT, &settings, cancelled)));
}

#[test]
fn a_load_that_is_cancelled_part_way_stops_soon_and_can_be_finished() {
    const DISTANCE: u32 = 10;
    /// With the ring that is loaded but not built.
    const COLUMNS: usize = 23 * 23;
    let progress = Progress::default();
    let loads = Arc::new(AtomicUsize::new(0));
    let world = watched_ground({
        let progress = progress.clone();
        let loads = Arc::clone(&loads);
        move || {
            if loads.fetch_add(1, Ordering::Relaxed) == 100 {
                progress.cancel();
            }
        }
    });
    let mut store = Store::new(world);
    let centre = ColumnPos::containing(VIEW.eye);
    assert!(is_cancelled(store.around(centre, DISTANCE, &progress)));
    assert!((101..COLUMNS / 2).contains(&loads.load(Ordering::Relaxed)), "{loads:?}");

    let finished = store.around(centre, DISTANCE, &Progress::default()).unwrap();
    assert_eq!(loads.load(Ordering::Relaxed), COLUMNS, "no column is loaded twice");
    let afresh = around(&watched_ground(|| ()), VIEW.eye, DISTANCE);
    let [finished, afresh] = [finished, afresh].map(|snapshot| cull_from(&snapshot, VIEW, CullMethod::Sweep, DISTANCE));
    assert_eq!((finished.funnel, finished.drawn), (afresh.funnel, afresh.drawn));
}

#[test]
fn the_progress_of_a_check_counts_its_views() {
    let progress = Progress::default();
    let (sender, seen) = std::sync::mpsc::channel();
    let watched = progress.clone();
    let world = watched_ground(move || sender.send((watched.stage(), watched.fraction())).unwrap());
    let views = [0.0, 1000.0, 2000.0, 3000.0].map(|x| View { eye: VIEW.eye.with_x(x), ..VIEW }.into());
    world::check(&world, &views, ASPECT, &settings(CullMethod::Sweep, 1), ReportSettings::default(), &progress)
        .unwrap();

    let mut seen: Vec<_> = seen.try_iter().collect();
    seen.dedup();
    assert_eq!(seen, [0.0, 0.25, 0.5, 0.75].map(|done| ("Culling views", done)));
    assert_eq!(progress.fraction(), 1.0);
}
