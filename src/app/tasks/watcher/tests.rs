//! The watcher on real files, with a clock that the test turns.

use std::fs;

use tempfile::TempDir;

use super::*;
use crate::app::tasks::testing::eventually;

#[derive(Debug, PartialEq)]
enum Seen {
    NothingNew,
    Current,
    Stale(Stale),
    Reload,
}

/// A folder with `a.png` in it, and a lookout that has had its first look.
struct Watching {
    folder: TempDir,
    lookout: Lookout,
    now: Instant,
}

impl Watching {
    /// `input` is a name in the folder, or empty for the folder itself.
    fn new(subject: Subject, input: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("a.png"), "first").unwrap();
        let inputs = vec![folder.path().join(input)];
        let lookout = Lookout::new(Arc::new(Watched { subject, inputs, read_after: SystemTime::now() }));
        let mut watching = Self { folder, lookout, now: Instant::now() };
        assert_eq!(watching.look_after(Duration::ZERO), Seen::Current);
        watching
    }

    /// Tests change a file's length too, since its time may not have ticked.
    fn write(&self, name: &str, text: &str) {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn remove(&self, name: &str) {
        fs::remove_file(self.folder.path().join(name)).unwrap();
    }

    fn look_after(&mut self, pause: Duration) -> Seen {
        self.now += pause;
        match self.lookout.look(|| self.now) {
            None => Seen::NothingNew,
            Some(Sighting { calls_for_reload: true, .. }) => Seen::Reload,
            Some(Sighting { stale: Some(stale), .. }) => Seen::Stale(stale),
            Some(_) => Seen::Current,
        }
    }

    #[track_caller]
    fn assert_reloads_once(&mut self) {
        let seen = [QUIET; 3].map(|pause| self.look_after(pause));
        assert_eq!(seen, [Seen::Stale(Stale::Reloading), Seen::Reload, Seen::NothingNew]);
    }
}

#[test]
fn a_file_is_read_again_only_once_its_writes_have_stopped() {
    let mut watching = Watching::new(Subject::Atlas, "a.png");
    assert_eq!(watching.look_after(QUIET), Seen::NothingNew);
    watching.write("a.png", "ha");
    assert_eq!(watching.look_after(QUIET), Seen::Stale(Stale::Reloading));
    watching.write("a.png", "half");
    assert_eq!(watching.look_after(QUIET), Seen::NothingNew);
    assert_eq!(watching.look_after(QUIET / 2), Seen::NothingNew);
    assert_eq!(watching.look_after(QUIET / 2), Seen::Reload);
    assert_eq!(watching.look_after(QUIET), Seen::NothingNew);
}

#[test]
fn a_file_that_is_gone_is_named_and_not_read_until_it_is_back() {
    let mut watching = Watching::new(Subject::Atlas, "a.png");
    watching.remove("a.png");
    assert_eq!(watching.look_after(QUIET), Seen::Stale(Stale::Gone("a.png".to_owned())));
    assert_eq!(watching.look_after(QUIET), Seen::NothingNew);
    watching.write("a.png", "first");
    watching.assert_reloads_once();
}

#[test]
fn a_folder_is_read_again_when_an_image_comes_or_goes_and_not_for_other_files() {
    let mut watching = Watching::new(Subject::Atlas, "");
    for name in ["._a.png", ".cache/b.png", "a.png.tmp", "notes"] {
        watching.write(name, "");
    }
    assert_eq!(watching.look_after(QUIET), Seen::NothingNew);
    watching.write("deeper/b.png", "");
    watching.assert_reloads_once();
    watching.remove("a.png");
    watching.assert_reloads_once();
}

#[test]
fn a_volumes_folder_is_watched_only_one_level_deep() {
    let mut watching = Watching::new(Subject::Volume, "");
    watching.write("deeper/smoke_2.vdb", "");
    assert_eq!(watching.look_after(QUIET), Seen::NothingNew);
    watching.write("smoke_2.vdb", "");
    watching.assert_reloads_once();
}

#[test]
fn a_new_input_is_read_again_only_if_it_was_written_after_the_reading_began() {
    let mut watching = Watching::new(Subject::Atlas, "a.png");
    let turn_to = |watching: &mut Watching, name: &str, read_ago: Duration| {
        watching.write(name, "");
        let inputs = vec![watching.folder.path().join(name)];
        let read_after = SystemTime::now() - read_ago;
        watching.lookout.turn_to(Arc::new(Watched { subject: Subject::Atlas, inputs, read_after }));
    };
    turn_to(&mut watching, "b.png", Duration::ZERO);
    assert_eq!(watching.look_after(QUIET), Seen::Current);
    turn_to(&mut watching, "c.png", Duration::from_secs(3600));
    watching.assert_reloads_once();
}

#[test]
fn the_thread_tells_the_window_of_a_change_and_of_a_loss() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.png");
    fs::write(&path, "first").unwrap();
    let inputs = [Source::from(&path)];
    let ctx = egui::Context::default();
    let mut watcher = Watcher::new(Subject::Atlas);
    eventually(|| {
        assert!(!watcher.calls_for_reload(&ctx, &inputs, false));
        (!watcher.is_busy()).then_some(())
    });

    fs::write(&path, "the second").unwrap();
    eventually(|| watcher.calls_for_reload(&ctx, &inputs, false).then_some(()));
    assert_eq!(watcher.stale(), None);

    fs::remove_file(&path).unwrap();
    let stale = eventually(|| {
        watcher.calls_for_reload(&ctx, &inputs, false);
        watcher.stale()
    });
    assert_eq!(stale, Stale::Gone("a.png".to_owned()));
}
