//! A lost device, a cancelled load and a file that is half written lose nothing, and say so.

use egui::{Key, Modifiers, ViewportCommand};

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
        for key in keys {
            window.press(Modifiers::NONE, *key);
        }
        window.click(control);
        window.press(Modifiers::NONE, Key::B);
        let changed = commands(&mut window);
        assert_ne!(changed, defaults);

        window.device.destroy();
        window.step_until(|window| {
            window
                .harness
                .output()
                .viewport_output
                .values()
                .any(|output| output.commands.contains(&ViewportCommand::Close))
        });
        assert!(window.harness.output().shapes.is_empty(), "egui can't paint on a lost device");

        let handover = window.harness.state().handover();
        let stored = Box::leak(Box::new(window.stored()));
        let mut next = Window::restored(&[], Some(stored));
        next.harness.state_mut().take_over(&handover);
        next.wait_for("was lost");
        assert_eq!(next.harness.state().title(), window.harness.state().title());
        next.click("Dismiss");
        if workspace == Key::Num3 {
            // The button lay over another view, and the copied picture is of the one last pointed at.
            next.harness.hover_at(next.rect("Camera view").center());
            next.settle();
        }
        assert_eq!(commands(&mut next), changed);
        assert_eq!(next.text().contains("Bookmark 1"), workspace == Key::Num3);
    }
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
    assert_eq!(window.harness.state().title(), "half_zip.vdb - Seamscope");
    window.click("Border 0");
    window.shows("Tiles have no border");
    std::fs::write(slow, "").unwrap();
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
