//! Another engine's textures, dropped on the window.

use crate::common::{Window, fixture, run};
use crate::volume::dumps::Capture;
use crate::volume::dumps::engine::{Bug, Engine};
use crate::volume::pictures::hot_pixels;
use crate::volume::write_half_damaged;

#[test]
fn two_dropped_textures_are_described_diagnosed_and_saved() {
    let capture = Capture::of_cloud(&Engine { bug: Some(Bug::WrappedBorder), ..Engine::USUAL });
    let mut window = Window::open(&[]);
    capture.dumped.files.iter().for_each(|file| window.drop_file(file));
    window.settle();
    window.shows("neighbouring bricks join up");
    window.shows("as if each tile wrapped round");
    window.click("Go to the worst");
    window.shows("texel = slot * 10 + 1 + f * 8");
    window.shows("slot = a slot's number");

    window.type_into("Save svt.json to", capture.path("svt.json").to_str().unwrap());
    window.click("Save svt.json");
    assert_eq!(window.harness.state().title(), "svt.json - Seamscope");
    assert!(window.run_command("copy report").unwrap().ends_with("svt.json"));
    run(&[&"volume", &"check", &capture.path("svt.json")]).exits(1);
}

#[test]
fn a_description_that_does_not_fit_is_not_green_until_it_does() {
    let capture = Capture::of_cloud(&Engine::USUAL);
    let description = r#"{"tile": 6, "border": 2, "page_table": "table.dds", "entry": {"slot": [0, 24], "empty": -1},
        "attributes": [{"file": "atlas.dds"}]}"#;
    std::fs::write(capture.path("svt.json"), description).unwrap();
    let mut window = Window::open(&[capture.path("svt.json")]);
    window.shows("Not checked");
    window.lacks("Fault:");
    window.click("Use the layout that fits");
    window.is_green("No seams");
    window.click("Try the shader faults");
    window.click("Restart in each brick");
    window.shows("a ray's steps start afresh");
}

#[test]
fn sound_bricks_of_every_border_leave_the_heatmap_dark() {
    for border in [[0, 1], [0, 0]] {
        let capture = Capture::of_cloud(&Engine { border, is_pooled: true, ..Engine::USUAL });
        let mut window = Window::open(&capture.dumped.files);
        window.is_green("No seams");
        window.click("View Bleed");
        let hot = |window: &mut Window| {
            hot_pixels(&image::imageops::crop_imm(&window.picture("Raymarch view"), 200, 0, 400, 400).to_image())
        };
        assert_eq!(hot(&mut window), 0, "{border:?}");
        if border == [0, 0] {
            window.click("Filter Sampler");
            window.shows("Tiles have no border");
            assert!(hot(&mut window) > 1000);
        }
    }
}

#[test]
fn a_damaged_grid_or_a_coarser_mip_is_not_checked() {
    let folder = tempfile::tempdir().unwrap();
    let damaged = folder.path().join("damaged.vdb");
    write_half_damaged(&damaged);
    for file in [damaged, fixture("volume/far_apart.vdb")] {
        let window = Window::open(&[file]);
        window.shows("Not checked");
        window.lacks("No seams");
    }
}

#[test]
fn mips_from_the_atlas_show_as_its_levels_and_tile_lines_are_optional() {
    let mut window = Window::open(&[fixture("volume/half_blosc.vdb")]);
    window.click("Faults");
    window.click("Mips from Atlas");
    let finest = ["Tile atlas view", "Page table view"].map(|view| window.picture(view));
    window.click("Mip 1");
    assert_ne!(window.picture("Tile atlas view"), finest[0]);
    assert!(window.picture("Page table view") == finest[1], "every mip is read through the table's first level");

    window.click("Slice");
    let plain = window.picture("Slice view");
    window.click("Tile lines");
    assert!(window.picture("Slice view") != plain);
}
