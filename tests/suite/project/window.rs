//! The Project panel, and the window under a configuration.

use egui::accesskit::Role;
use egui_kittest::kittest::Queryable;

use super::{run_in, tiles, write_atlas};
use crate::atlas::scratch::Scratch;
use crate::common::{Window, run_line};

fn place_of(window: &Window, words: &str) -> usize {
    window.text().find(words).unwrap_or_else(|| panic!("{words:?} is not on screen:\n{}", window.text()))
}

#[test]
fn a_dropped_project_is_listed_sorted_searched_opened_and_followed() {
    let project = Scratch::new();
    write_atlas(&project, "a_roomy", 12);
    write_atlas(&project, "b_tight", 2);
    let mut window = Window::open(&[]);
    window.drop_file(&project.path(""));
    window.wait_for("1 with a fault, 0 not checked, 1 clean");
    window.wait_for("Try the remedy");
    assert!(place_of(&window, "b_tight.json. Fault") < place_of(&window, "a_roomy.json. Clean"));
    window.click("a_roomy.json. Clean to LOD 4");
    assert_eq!(window.harness.state().title(), "a_roomy.json - Seamscope");
    window.click("Sort the project");
    window.click("By name");
    assert!(place_of(&window, "b_tight.json. Fault") > place_of(&window, "a_roomy.json. Clean"));
    window.enter("Search the project", "FAULT");
    window.lacks("a_roomy");

    window.click("b_tight.json. Fault: 2 frames bleed from LOD 3");
    assert_eq!(window.harness.state().title(), "b_tight.json - Seamscope");
    let picture = window.run_command("copy picture as").unwrap();
    assert!(picture.contains("--view=bleed") && picture.contains("--lod="), "{picture}");

    write_atlas(&project, "b_tight", 12);
    project.save("logo.png", &tiles(0));
    window.wait_for("0 with a fault, 1 not checked, 2 clean");
    window.click("Close the project");
    window.lacks("Search the project");
}

#[test]
fn a_folder_of_loose_sprites_still_opens_packed() {
    let sprites = Scratch::new();
    for name in ["a.png", "b.png"] {
        sprites.save(name, &tiles(1));
        sprites.write(&format!("{name}.meta"), "TextureImporter:\n  spriteMode: 1\n");
    }
    let window = Window::open(&[sprites.path("")]);
    window.shows("Packing 2 loose images");
    window.lacks("Search the project");
}

#[test]
fn the_window_obeys_the_configuration_and_saves_an_assets_settings_into_it() {
    let project = Scratch::new();
    let config =
        "# Ours.\nswap-rotated = false\nsrgb = true\n\n[[assets]]\nfiles = '*.json'\nmax-lod = 1  # Pixel art.\n";
    project.write("seamscope.toml", config);
    write_atlas(&project, "art/[v2] icons", 2);
    let mut window = Window::open(&[project.path("art/[v2] icons.png")]);
    window.is_green("Clean to LOD 1");

    for max_lod in [3, 2] {
        window.harness.get_by_role_and_label(Role::Slider, "Max LOD").set_value_accesskit(max_lod.into());
        window.settle();
        window.run_command("save settings");
    }
    let saved = project.text("seamscope.toml");
    assert!(saved.starts_with(config) && saved.matches("[[assets]]").count() == 2, "{saved}");
    window.click_unseen("Filter in linear light (sRGB)");
    let copied = run_line(&(window.run_command("copy report").unwrap() + " --json"), &project.path("")).json();
    assert_eq!(copied["conditions"]["srgb"], false);
    window.run_command("save settings");

    let report = run_in(&project, "check . --json").exits(0).json();
    assert_eq!(report["assets"][0]["settings"], "Trilinear, no compression (assumed); mips to LOD 2 (set)");
}

#[test]
fn an_open_asset_follows_its_configuration() {
    let project = Scratch::new();
    project.write("seamscope.toml", "max-lod = 1\n");
    write_atlas(&project, "icons", 2);
    let mut window = Window::open(&[project.path("icons.json")]);
    window.is_green("Clean to LOD 1");
    project.write("seamscope.toml", "max-lod = 3  # Seen from afar.\n");
    window.wait_for("2 frames bleed from LOD 3");
}

#[test]
fn a_project_on_the_command_line_opens_its_worst_asset_in_place_of_the_sample() {
    let project = Scratch::new();
    write_atlas(&project, "a_roomy", 12);
    write_atlas(&project, "b_tight", 2);
    let mut window = Window::open(&[project.path("")]);
    window.wait_for("Try the remedy");
    assert_eq!(window.harness.state().title(), "b_tight.json - Seamscope");
}

#[test]
fn the_window_builds_and_judges_a_volume_as_its_project_says() {
    let project = Scratch::new();
    project.write("seamscope.toml", "[[assets]]\nfiles = '*.vdb'\ntile = 8\nbudget = 0.0001\nwaive = 'over_budget'\n");
    let volume = project.write("spark.vdb", std::fs::read(crate::common::fixture("volume/single_voxel.vdb")).unwrap());
    let mut window = Window::open(&[volume]);
    window.shows("Passes, with over_budget waived");
    assert!(window.run_command("copy report").unwrap().contains("--tile=8"));
}
