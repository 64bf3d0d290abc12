//! An open world, and keeping the part of it around the camera in memory.

use std::sync::{Arc, Mutex, PoisonError};

use crate::app::services::Services;
use crate::app::tasks::derived::{ByIdentity, Made};
use crate::app::tasks::jobs::{Failure, Task};
use crate::app::tasks::stale::Stale;
use crate::support::{Progress, Result};
use crate::world::{self, ColumnPos, Snapshot, Store, View, World, WorldSource};

pub(crate) struct Opened {
    pub world: Arc<World>,
    pub home: View,
    /// Held by the one streaming job that runs.
    store: Mutex<Store>,
}

/// A new source, even an equal one, opens the world again.
pub(crate) type OpenedWorld = ByIdentity<Made<ByIdentity<WorldSource>, Opened>>;

impl Opened {
    /// If `last` is the same world, whatever is declared of its blocks, this is a reload. That keeps its home and its edits.
    pub(crate) fn new(
        source: &ByIdentity<WorldSource>,
        last: Option<&Made<ByIdentity<WorldSource>, Self>>,
        progress: &Progress,
    ) -> Result<Self> {
        let reloaded = last.filter(|last| last.key.is_same_place(source));
        let world = match reloaded {
            Some(reloaded) => world::reopen(source, &reloaded.value.world, progress)?,
            None => world::open(source, progress)?,
        };
        let home = match reloaded {
            Some(reloaded) => reloaded.value.home,
            None => world::view(&world, None, None, progress)?,
        };
        Ok(Self { home, store: Mutex::new(Store::new(Arc::clone(&world))), world })
    }
}

/// The part of a world that is to be in memory.
#[derive(PartialEq)]
struct StreamedArea {
    opened: OpenedWorld,
    centre: ColumnPos,
    distance: u32,
}

#[derive(Default)]
pub(crate) struct ColumnStreaming {
    task: Task<Arc<Snapshot>>,
    /// What the task was last started for.
    started: Option<StreamedArea>,
    snapshot: Arc<Snapshot>,
    /// Whether the snapshot is from before the world was reloaded.
    is_stale: bool,
    /// How the task ended, if that was before all had arrived.
    failure: Option<Failure>,
}

impl ColumnStreaming {
    pub(crate) fn is_busy(&self) -> bool {
        self.task.is_running()
    }

    pub(crate) fn stale_files(&self) -> Option<Stale> {
        self.is_stale.then(|| self.failure.map_or(Stale::Reloading, Stale::after_reload))
    }

    /// The figures are of only a part of what is in range.
    pub(crate) fn stale_check(&self) -> Option<Stale> {
        self.failure.map(Stale::after_check)
    }

    /// Returns all that has arrived, with every edit in it.
    pub(crate) fn update(
        &mut self,
        opened: &OpenedWorld,
        centre: ColumnPos,
        distance: u32,
        services: &mut Services,
    ) -> Arc<Snapshot> {
        match self.started.as_ref().map(|area| &area.opened) {
            Some(old) if old == opened => match self.task.poll(&mut services.messages) {
                Some(Ok(snapshot)) => {
                    services.janitor.keep(snapshot.clone());
                    self.snapshot = snapshot;
                    self.is_stale = false;
                }
                Some(Err(failure)) => self.failure = Some(failure),
                None => {}
            },
            Some(old) if old.key.is_same_place(&opened.key) => self.is_stale = true,
            _ => *self = Self::default(),
        }
        let is_edited = !self.snapshot.has_edits_of(&opened.value.world);
        if is_edited {
            Arc::make_mut(&mut self.snapshot).catch_up(&opened.value.world);
        }
        let wanted = Some(StreamedArea { opened: opened.clone(), centre, distance });
        if self.started != wanted || is_edited {
            self.started = wanted;
            self.failure = None;
            // A reloaded world takes the place of the old one whole, so that the picture doesn't empty.
            let opened = opened.clone();
            let is_shown_in_parts = !self.is_stale;
            self.task.start(&mut services.jobs, opened.value.world.name.clone(), move |progress, publish| {
                let mut store = opened.value.store.lock().unwrap_or_else(PoisonError::into_inner);
                store.stream(centre, distance, progress, |snapshot| {
                    if is_shown_in_parts {
                        publish(Arc::new(snapshot.clone()));
                    }
                })
            });
        }
        Arc::clone(&self.snapshot)
    }
}
