//! A lost device, a cancelled job and a file that changes while it is read lose nothing, and say so.

use std::path::Path;

use egui::{Key, Modifiers, ViewportCommand};
use seamscope::render::target::Start;
use seamscope::render::{Gpu, Target};
use seamscope::support::output::Batch;
use seamscope::support::{Error, Progress, Source};

use crate::common::{Window, fixture};

#[test]
fn a_lost_device_closes_the_window_and_the_next_goes_on_as_it_was() {
    let paths = ["sample:decals_clean.png".into(), fixture("volume/half_zip.vdb")];
    let changes: [(Key, &[Key], &str); 3] = [
        (Key::Num1, &[Key::CloseBracket, Key::V], "Border 0"),
        (Key::Num2, &[Key::CloseBracket, Key::V], "Repack"),
        (Key::Num3, &[Key::C, Key::W, Key::B], "Remove bookmark 1"),
    ];
    let commands = |window: &mut Window| {
        ["report", "picture"].map(|kind| window.run_command(&format!("Copy {kind} as command")).unwrap())
    };
    for (workspace, keys, control) in changes {
        let mut window = Window::open(&paths);
        window.press(Modifiers::COMMAND, workspace);
        let defaults = commands(&mut window);
        keys.iter().for_each(|key| window.press(Modifiers::NONE, *key));
        window.click(control);
        window.press(Modifiers::NONE, Key::B);
        let changed = commands(&mut window);
        assert_ne!(changed, defaults);

        window.1.destroy();
        window.step_until(|window| {
            window.0.output().viewport_output.values().any(|output| output.commands.contains(&ViewportCommand::Close))
        });
        assert!(window.0.output().shapes.is_empty(), "egui can't paint on a lost device");

        let handover = window.0.state().handover();
        let stored = Box::leak(Box::new(window.stored()));
        let mut next = Window::restored(&[], Some(stored));
        next.0.state_mut().take_over(&handover);
        next.wait_for("was lost");
        assert_eq!(next.0.state().title(), window.0.state().title());
        next.click("Dismiss");
        assert_eq!(commands(&mut next), changed);
        assert_eq!(next.text().contains("Bookmark 1"), workspace == Key::Num3);
    }
}

#[test]
fn a_picture_on_a_lost_device_is_an_error() {
    let gpu = Gpu::headless().unwrap();
    let target = Target::new(&gpu, glam::UVec2::splat(8)).unwrap();
    gpu.device.destroy();
    gpu.uniform("a number", 1.0_f32);
    target.draw(&gpu, "nothing", Start::Cleared, |_| ());
    assert!(target.image(&gpu).unwrap_err().to_string().contains("was lost"));
    assert!(gpu.loss.guard(|| panic!("as wgpu does on a lost device")).is_err());
}

#[test]
#[cfg(unix)]
fn a_cancelled_load_keeps_what_was_open() {
    let folder = tempfile::tempdir().unwrap();
    // Opening a pipe waits for a writer, so this load lasts until it is cancelled.
    let slow = folder.path().join("slow.vdb");
    assert!(std::process::Command::new("mkfifo").arg(&slow).status().unwrap().success());
    let mut window = Window::open(&[fixture("volume/half_zip.vdb")]);
    window.drop_file(&slow);
    window.step_until(|window| window.text().contains("Cancel"));
    window.click("Cancel");
    window.shows("Cancelled: slow.vdb.");
    window.lacks("That didn't work");
    assert_eq!(window.0.state().title(), "half_zip.vdb - Seamscope");
    window.click("Border 0");
    window.shows("Tiles have no border");
    std::fs::write(slow, "").unwrap();
}

fn files_below(folder: &Path) -> Vec<String> {
    let entries = walkdir::WalkDir::new(folder).min_depth(1).sort_by_file_name().into_iter();
    entries.map(|entry| entry.unwrap().file_name().to_str().unwrap().to_owned()).collect()
}

#[test]
fn an_export_stopped_half_way_leaves_the_folder_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let earlier = folder.path().join("earlier.txt");
    std::fs::write(&earlier, "old").unwrap();
    let mut batch = Batch::new(&[]);
    for path in [&earlier, &folder.path().join("new/deeper/file.txt")] {
        batch.add(path, |out| out.write_all(b"new")).unwrap();
    }
    assert_eq!(files_below(folder.path()).len(), 5, "two temporary files and two folders have come");
    drop(batch);
    assert_eq!(files_below(folder.path()), ["earlier.txt"]);
    assert_eq!(std::fs::read(earlier).unwrap(), b"old");
}

#[test]
fn a_file_written_while_it_is_read_is_refused_unless_the_read_was_cancelled() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sim.vdb");
    let source = Source::from(&path);
    let progress = Progress::default();
    std::fs::write(&path, "first").unwrap();
    assert!(source.read_unchanged(|| Ok(())).is_ok());
    let error = source.read_unchanged(|| Ok(std::fs::write(&path, "second")?)).unwrap_err().to_string();
    assert!(error.contains("sim.vdb") && error.contains("changed while it was read"), "{error}");
    progress.cancel();
    let cancelled = source.read_unchanged(|| std::fs::write(&path, "and third").map(|()| progress.advance(0))?);
    assert!(matches!(cancelled, Err(Error::Cancelled)));
}

#[test]
fn a_reload_that_finds_only_the_first_grid_keeps_both() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sim.vdb");
    let whole = std::fs::read(fixture("volume/bool_then_float.vdb")).unwrap();
    std::fs::write(&path, &whole).unwrap();
    let mut window = Window::open(std::slice::from_ref(&path));
    std::fs::write(&path, &whole[..whole.len() - 100]).unwrap();
    window.wait_for("cut short");
    for words in ["What was read before stays open", "GRID MASK", "GRID DENSITY"] {
        window.shows(words);
    }
}
