//! The Start card, its three lessons, and the rest of the Help menu.

use egui::accesskit::Role;
use egui_kittest::kittest::{NodeT, Queryable};

use crate::common::Window;

fn in_lesson(title: &str) -> Window {
    let mut window = Window::open(&[]);
    window.harness.state_mut().welcome();
    window.settle();
    window.shows("what a real-time renderer hides");
    window.click(title);
    window.lacks("what a real-time renderer hides");
    window
}

fn percent_culled(window: &Window) -> u32 {
    let text = window.text();
    let (before, _) = text.split_once("% culled").unwrap();
    before.rsplit(|letter: char| !letter.is_ascii_digit()).next().unwrap().parse().unwrap()
}

fn lod_in_view(window: &Window) -> Option<f64> {
    window.harness.get_by_role_and_label(Role::Slider, "LOD").accesskit_node().numeric_value()
}

#[test]
fn the_atlas_lesson_goes_from_bleeding_to_clean() {
    let mut window = in_lesson("Stop decals from bleeding");
    window.shows("frames bleed from LOD 1");
    assert!(window.run_command("copy picture as").unwrap().contains("--view=bleed"));
    window.click("Repack them");
    window.is_green("Clean to LOD 4");
    window.shows("Each decal has room now");
    window.run_command("sample dark halos");
    window.lacks("Each decal has room now");
}

#[test]
fn the_volume_lesson_goes_from_a_seam_to_none() {
    let mut window = in_lesson("Find a seam in a volume");
    window.shows("Fault: ");
    window.click("Mend the borders");
    window.is_green("No seams");
    window.click("Close the guide");
    window.lacks("Close the guide");
}

#[test]
fn the_world_lesson_goes_from_no_culling_to_most() {
    let mut window = in_lesson("Cull a hidden town");
    assert_eq!(percent_culled(&window), 0);
    window.click("Cull what is hidden");
    assert!(percent_culled(&window) > 50, "{}", window.text());
}

#[test]
fn an_atlas_opens_at_the_lod_of_its_worst_fault() {
    let mut window = Window::open(&["sample:decals.json".into()]);
    let report = crate::common::run_line("seamscope atlas check sample:decals.json --json", ".".as_ref()).json();
    let lod = &report["findings"][0]["place"]["lod"];
    assert_ne!(lod, 0);
    assert_eq!(lod_in_view(&window), lod.as_f64());
    window.run_command("sample decals with room");
    assert_eq!(lod_in_view(&window), Some(0.0));
}

#[test]
fn no_message_outlives_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let damaged = folder.path().join("damaged.vdb");
    std::fs::write(&damaged, "no volume").unwrap();
    let mut window = Window::open(&[damaged]);
    window.shows("damaged.vdb");
    window.run_command("sample decals with room");
    window.lacks("damaged.vdb");
}

#[test]
fn what_an_export_wrote_is_not_said_of_the_next_file() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open(&["sample:decals.json".into()]);
    window.click("Repack");
    window.enter("Export to", folder.path().to_str().unwrap());
    window.shows("Wrote ");
    window.run_command("sample decals with room");
    window.click("Repack");
    window.lacks("Wrote ");
}

#[test]
fn about_gives_the_version() {
    let mut window = Window::open(&[]);
    window.run_command("about seamscope");
    window.shows(env!("CARGO_PKG_VERSION"));
}
