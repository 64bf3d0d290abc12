//! The Volume workspace, used as a person would.

mod bricks;
mod budget;
mod copied_commands;
mod looks;

use egui::accesskit::Role;
use egui::{Key, Modifiers, vec2};
use egui_kittest::kittest::Queryable;

use super::commands::faults_in;
use super::commands::sequences::write_sequence;
use super::pictures::hot_pixels;
use super::{SMOKE, write_half_damaged};
use crate::common::{Window, fixture, run, run_line};

#[test]
fn taking_the_border_away_lights_the_heatmap_and_the_remedy_darkens_it() {
    let mut window = Window::open(&[]);
    window.shows("No seams");
    window.click("View Bleed");
    // Clear of the legend and the axes.
    let hot = |window: &mut Window| {
        hot_pixels(&image::imageops::crop_imm(&window.picture("Raymarch view"), 200, 0, 400, 400).to_image())
    };
    assert_eq!(hot(&mut window), 0);
    window.click("Border 0");
    window.shows("Tiles have no border");
    assert!(hot(&mut window) > 1000);
    window.click("Try the remedy");
    window.shows("No seams");
    assert_eq!(hot(&mut window), 0);
}

#[test]
fn a_remedy_keeps_what_was_changed_after_its_check() {
    let mut window = Window::open(&[fixture("volume/half_blosc.vdb")]);
    window.click("Border 0");
    // In two frames running, so that the finding is still that of the larger tiles.
    for control in ["Tile 8", "Try the remedy"] {
        window.harness.get_by_label(control).click_accesskit();
        window.harness.step();
    }
    window.settle();
    window.shows("No seams");
    assert!(window.run_command("copy report").unwrap().ends_with(" --tile=8"));
}

#[test]
fn a_volume_with_a_damaged_grid_is_not_exported() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("damaged.vdb");
    let out = folder.path().join("out");
    write_half_damaged(&file);
    let mut window = Window::open(&[file]);
    window.click("Files");
    window.type_into("Export to", out.to_str().unwrap());
    window.click("Export");
    window.shows("damaged.vdb: grid \"mask\"");
    assert!(!out.exists());
}

#[test]
fn the_keys_force_the_mip() {
    let mut window = Window::open(&[]);
    let automatic = window.picture("Page table view");
    window.press(Modifiers::NONE, Key::CloseBracket);
    assert_ne!(window.picture("Page table view"), automatic);
    window.click_at(window.rect("Raymarch view").center() - vec2(0.0, 60.0));
    window.shows("of mip 1, resident");
    window.shows("as it should be");
    window.press(Modifiers::NONE, Key::OpenBracket);
    window.click_at(window.rect("Raymarch view").center() - vec2(0.0, 60.0));
    window.shows("of mip 0, resident");
}

#[test]
fn a_stepped_mip_or_layer_shows_in_the_very_next_frame() {
    let mut window = Window::open(&[]);
    window.click("Slice");
    window.harness.get_by_role_and_label(Role::Slider, "Slice layer").focus();
    window.settle();
    for key in [Key::ArrowRight, Key::CloseBracket] {
        let before = window.picture("Slice view");
        let event =
            |pressed| egui::Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: Modifiers::NONE };
        window.harness.input_mut().events.extend([true, false].map(event));
        window.harness.step();
        let next = window.picture("Slice view");
        window.settle();
        assert!(next != before && next == window.picture("Slice view"), "{key:?}");
    }
}

/// A picture that was part draft and part sharp would have a line across it.
#[test]
fn a_picture_that_is_being_sharpened_stays_its_draft_until_it_is_whole() {
    let mut window = Window::open(&[]);
    // Clear of the caption that counts the rows.
    let picture =
        |window: &mut Window| image::imageops::crop_imm(&window.picture("Raymarch view"), 200, 0, 300, 300).to_image();
    let mut pictures = vec![picture(&mut window)];
    window.harness.get_by_label("Skip empty pages").click_accesskit();
    for frame in 0.. {
        window.harness.step();
        pictures.push(picture(&mut window));
        if frame > 2 && !window.harness.state().is_busy() {
            break;
        }
    }
    pictures.dedup();
    assert!(pictures.len() <= 3, "beside the old picture, a draft and the new one, there were {}", pictures.len() - 3);
}

#[test]
fn a_changed_setting_reads_no_file_again() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("smoke.vdb");
    std::fs::copy(fixture("volume/half_zip.vdb"), &path).unwrap();
    let mut window = Window::open(std::slice::from_ref(&path));
    std::fs::remove_file(path).unwrap();
    for control in ["Tile 8", "Format f32", "Up Z", "Border 0"] {
        window.click(control);
    }
    window.shows("Tiles have no border");
    window.lacks("That didn't work");
}

#[test]
fn every_panel_and_view_draws() {
    let mut window = Window::open(&[fixture("volume/levelset_half.vdb")]);
    for control in [
        "Tile boxes",
        "Filter in software",
        "Clip X",
        "View Quantisation",
        "View Mip",
        "View Fallback",
        "View Tiles",
        "View Steps",
        "View Wipe",
    ] {
        let before = window.picture("Raymarch view");
        window.click(control);
        assert_ne!(window.picture("Raymarch view"), before, "{control}");
    }
    window.click("Slice");
    window.click("Slice Error");
    window.click_at(window.rect("Slice view").center());
    window.shows("THE EIGHT TEXELS");
    window.click("Cost");
    window.shows("larger than a dense texture");
    window.click("Tiles of 8 in f32");
    window.click("Faults");
    window.click("Limit resident tiles");
    window.shows("This is streaming, not bleeding");
    window.click("Switch all off");
    window.lacks("This is streaming");
    window.lacks("That didn't work");
}

#[test]
fn part_of_a_volume_past_a_limit_can_be_seen_in_full() {
    let mut window = Window::open(&[fixture("volume/far_apart.vdb")]);
    window.shows("each voxel here is the mean of 16³");
    window.click("Show this part in full");
    window.lacks("the finest that fits");
    let report = run_line(&(window.run_command("copy report").unwrap() + " --json"), &fixture("")).exits(0).json();
    assert!(report["pages"][0].as_u64() > Some(10), "one blob of the two has {}", report["pages"]);
    window.click("Show the whole");
    window.shows("the finest that fits");
}

/// An engineer has a dump with a seam, finds the texels to blame, and puts the check in a script.
#[test]
fn an_engineer_finds_the_cause_of_a_seam_in_dumped_bricks() {
    let folder = tempfile::tempdir().unwrap();
    run(&[&"volume", &"export", &SMOKE, &"-o", &folder.path(), &"--border-fill", &"clamp"]).exits(0);
    let mut window = Window::open(&[folder.path().join("svt.json")]);
    window.shows("Borders repeat the tile's own edge");
    window.click("Go to the worst");
    window.shows("off by");
    window.shows("own border");
    window.click("Files");
    window.enter("Source volume", SMOKE);
    window.shows("Tiles are compared with smoke_plume.vdb");
    assert_eq!(faults_in(&run(&[&"volume", &"check", &folder.path(), &"--json"]).exits(1).json()), ["clamped_border"]);
}

/// An artist asks whether a sequence will stream, and exports a frame.
#[test]
fn an_artist_checks_a_sequence_against_a_budget() {
    let folder = tempfile::tempdir().unwrap();
    let out = tempfile::tempdir().unwrap();
    write_sequence(folder.path());
    let mut window = Window::open(&[folder.path().to_owned()]);
    window.shows("All 4 frames fit the budget");
    window.shows("Missing frames: 11.");
    assert_eq!(window.harness.state().title(), "연기_12.vdb - Seamscope");
    for number in [13, 9, 10] {
        window.press(Modifiers::NONE, Key::Period);
        window.shows(&format!("Frame {number}"));
    }
    window.harness.key_press(Key::P);
    window.step_until(|window| {
        window.lacks("That didn't work");
        window.harness.state().title() == "연기_9.vdb - Seamscope"
    });
    window.press(Modifiers::NONE, Key::P);

    window.click("Files");
    window.type_into("Export to", out.path().to_str().unwrap());
    window.click("Export");
    window.shows("Wrote svt.json");
    run(&[&"volume", &"check", &out.path()]).exits(0);
}
