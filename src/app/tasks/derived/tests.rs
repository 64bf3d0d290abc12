//! The keyed cache, driven a frame at a time with no window.

use crossbeam_channel::{Receiver, Sender, unbounded};

use super::*;
use crate::app::tasks::testing::{Gate, eventually};
use crate::support::error::invalid;

struct TestHost {
    jobs: Jobs,
    messages: Messages,
    janitor: Janitor,
}

impl Host for TestHost {
    fn jobs(&mut self) -> &mut Jobs {
        &mut self.jobs
    }

    fn messages(&mut self) -> &mut Messages {
        &mut self.messages
    }

    fn janitor(&mut self) -> &mut Janitor {
        &mut self.janitor
    }
}

#[derive(Clone, Debug, PartialEq)]
struct Key {
    file: ByIdentity<&'static str>,
    setting: u32,
}

impl ReadsFiles for Key {
    type Source = &'static str;

    fn source(&self) -> &ByIdentity<&'static str> {
        &self.file
    }
}

/// A setting that can't be met.
const IMPOSSIBLE: u32 = 0;

/// A panel whose value is ten times its setting.
struct Panel {
    host: TestHost,
    derived: Derived<Key, u32>,
    wanted: Key,
    /// The next job waits here.
    gate: Option<Gate>,
    /// Each job sends the last value that it was given.
    log: Sender<Option<u32>>,
    logged: Receiver<Option<u32>>,
}

impl Panel {
    /// With the value of setting 1 made.
    fn new() -> Self {
        let jobs = Jobs::new(&egui::Context::default());
        let host = TestHost { jobs, messages: Messages::default(), janitor: Janitor::default() };
        let wanted = Key { file: ByIdentity::new("smoke.vdb"), setting: 1 };
        let (log, logged) = unbounded();
        let mut panel = Self { host, derived: Derived::default(), wanted, gate: None, log, logged };
        panel.settle();
        panel
    }

    fn maker(&mut self) -> impl FnOnce(&Key, Option<u32>) -> Result<u32> + Send + use<> {
        let gate = self.gate.take();
        let log = self.log.clone();
        move |key, last| {
            // A cancelled job may outlive its test.
            let _ = log.send(last);
            if let Some(gate) = gate {
                gate.wait();
            }
            if key.setting == IMPOSSIBLE { Err(invalid!("impossible")) } else { Ok(10 * key.setting) }
        }
    }

    fn update(&mut self) {
        let make = self.maker();
        let label = |_: &Key| String::new();
        self.derived
            .update(&mut self.host, &mut self.wanted, label, |key, last, _| make(key, last.map(|last| last.value)));
    }

    fn follow(&mut self) {
        let make = self.maker();
        self.derived.follow(&mut self.host, self.wanted.clone(), "", |key, _| make(key, None));
    }

    /// Starts the job for what is wanted, and holds it.
    fn start_held(&mut self) -> Gate {
        let gate = Gate::new();
        self.gate = Some(gate.clone());
        self.update();
        gate
    }

    fn settle(&mut self) {
        self.settle_by(Self::update);
    }

    fn settle_by(&mut self, step: fn(&mut Self)) {
        eventually(|| {
            step(self);
            (!self.derived.is_running()).then_some(())
        });
    }

    fn reload(&mut self) {
        self.wanted.file = ByIdentity::new("smoke.vdb");
        self.derived.expire();
    }

    fn cancel_as_the_user(&mut self) {
        self.host.jobs.running().last().unwrap().progress.cancel();
    }

    fn shown(&self) -> (u32, Option<Stale>) {
        (self.derived.last().unwrap().value, self.derived.stale())
    }
}

#[test]
fn a_value_is_made_once_for_each_key_and_is_given_the_one_before() {
    let mut panel = Panel::new();
    panel.settle();
    panel.wanted.setting = 2;
    panel.settle();
    panel.settle();
    assert_eq!(panel.shown(), (20, None));
    assert_eq!(panel.logged.try_iter().collect::<Vec<_>>(), [None, Some(10)]);
}

#[test]
fn the_last_value_stays_and_is_stale_while_the_next_is_made() {
    let mut panel = Panel::new();
    panel.wanted.setting = 2;
    let gate = panel.start_held();
    assert_eq!(panel.shown(), (10, Some(Stale::Checking)));
    assert_eq!(panel.derived.pending().as_ref(), Some(&panel.wanted));
    assert!(panel.derived.made_from(&panel.wanted).is_none());
    gate.open();
    panel.settle();
    assert_eq!(panel.derived.made_from(&panel.wanted).unwrap().value, 20);
    assert_eq!(panel.derived.pending(), None);
}

#[test]
fn going_back_to_the_key_that_is_shown_cancels_the_job() {
    let mut panel = Panel::new();
    panel.wanted.setting = 2;
    let gate = panel.start_held();
    let progress = panel.host.jobs.running().last().unwrap().progress.clone();
    panel.wanted.setting = 1;
    panel.update();
    assert!(progress.is_cancelled());
    assert_eq!(panel.shown(), (10, None));
    gate.open();
}

#[test]
fn a_setting_that_fails_or_is_cancelled_goes_back() {
    let mut panel = Panel::new();
    panel.wanted.setting = IMPOSSIBLE;
    panel.settle();
    assert_eq!((panel.wanted.setting, panel.shown()), (1, (10, None)));
    assert_eq!(panel.host.messages.texts(), ["impossible"]);

    panel.wanted.setting = 2;
    let gate = panel.start_held();
    panel.cancel_as_the_user();
    panel.update();
    assert_eq!((panel.wanted.setting, panel.shown()), (1, (10, None)));
    gate.open();
}

#[test]
fn a_value_that_follows_others_stays_stale_after_a_failure_and_is_not_tried_again() {
    let mut panel = Panel::new();
    panel.wanted.setting = IMPOSSIBLE;
    panel.settle_by(Panel::follow);
    panel.follow();
    assert!(!panel.derived.is_running() && panel.derived.has_given_up(&panel.wanted));
    assert_eq!(panel.shown(), (10, Some(Stale::Failed)));

    panel.wanted.setting = 3;
    assert!(!panel.derived.has_given_up(&panel.wanted));
    panel.settle_by(Panel::follow);
    assert_eq!(panel.shown(), (30, None));
}

#[test]
fn after_a_failed_reload_only_a_new_reading_makes_the_value_current() {
    let mut panel = Panel::new();
    panel.reload();
    panel.wanted.setting = IMPOSSIBLE;
    assert_eq!(panel.shown(), (10, Some(Stale::Reloading)));
    panel.settle();
    assert_eq!(panel.shown(), (10, Some(Stale::ReloadFailed)));

    panel.wanted.setting = 2;
    panel.settle();
    assert_eq!(panel.shown(), (20, Some(Stale::ReloadFailed)));

    panel.reload();
    panel.settle();
    assert_eq!(panel.shown(), (20, None));
}

#[test]
fn a_cancelled_reload_says_so() {
    let mut panel = Panel::new();
    panel.reload();
    let gate = panel.start_held();
    panel.cancel_as_the_user();
    panel.update();
    assert_eq!(panel.derived.expiry(), Some(Stale::ReloadCancelled));
    gate.open();
}

#[test]
fn a_reading_that_another_reload_has_overtaken_is_shown_but_not_current() {
    let mut panel = Panel::new();
    panel.reload();
    panel.wanted.setting = 2;
    panel.update();
    // It finishes unseen, before the files change again.
    eventually(|| panel.host.jobs.running().next().is_none().then_some(()));
    panel.reload();
    let gate = panel.start_held();
    assert_eq!(panel.shown(), (20, Some(Stale::Reloading)));
    gate.open();
    panel.settle();
    assert_eq!(panel.shown(), (20, None));
}

#[test]
fn a_replaced_value_is_left_for_the_janitor_to_free() {
    let mut panel = Panel::new();
    let first = Arc::downgrade(&panel.derived.last().unwrap().0);
    panel.wanted.setting = 2;
    panel.settle();
    assert!(first.strong_count() > 0);
    eventually(|| {
        panel.host.janitor.sweep(|| {});
        (first.strong_count() == 0).then_some(())
    });
}
