//! The workspace, driven as its users drive it.

use egui::accesskit::Role;
use egui::{Key, Modifiers};
use egui_kittest::kittest::{NodeT, Queryable};
use image::RgbaImage;
use seamscope::atlas::Map;

use super::{Scratch, assert_draws_the_same, load, loose_decals, noise, report};
use crate::common::{Window, run_line};

fn lod(window: &Window) -> f64 {
    window.harness.get_by_role_and_label(Role::Slider, "LOD").accesskit_node().numeric_value().unwrap()
}

/// Of the worst finding.
fn click_first(window: &mut Window, button: &str) {
    window.harness.get_all_by_label(button).next().unwrap().click();
    window.settle();
}

fn share(picture: &RgbaImage, is_counted: impl Fn([u8; 4]) -> bool) -> f32 {
    picture.pixels().filter(|pixel| is_counted(pixel.0)).count() as f32 / picture.pixels().len() as f32
}

#[test]
fn the_lod_steps_by_key_slider_and_strip_and_the_tests_show_the_bleeding() {
    let mut window = Window::open(&["sample:decals.json".into()]);
    window.shows("32 frames bleed from LOD 1");
    let is_mixed = |pixel: [u8; 4]| pixel[..3].iter().any(|channel| (70..200).contains(channel));
    window.click("View Neighbours");
    window.click("Force LOD 0");
    let mixed_at_first = share(&window.picture("Atlas view"), is_mixed);
    for _ in 0..4 {
        window.press(Modifiers::NONE, Key::CloseBracket);
    }
    assert_eq!(lod(&window), 4.0);
    assert!(share(&window.picture("Atlas view"), is_mixed) > 2.0 * mixed_at_first);

    let is_hot = |[red, _, blue, _]: [u8; 4]| red > 150 && blue < 100;
    window.click("View Bleed");
    let hot_at_4 = share(&window.picture("Atlas view"), is_hot);
    window.click("Force LOD 0");
    assert!(lod(&window) == 0.0 && hot_at_4 > 3.0 * share(&window.picture("Atlas view"), is_hot));

    let slider = window.harness.get_by_role_and_label(Role::Slider, "LOD").rect();
    window.click_at(slider.left_center() + egui::vec2(slider.width() * 0.3, 0.0));
    assert!(lod(&window) > 1.0 && lod(&window).fract() != 0.0, "the LOD is {}", lod(&window));
    window.press(Modifiers::NONE, Key::OpenBracket);
    let stepped = lod(&window);
    window.press(Modifiers::NONE, Key::P);
    assert!(stepped.fract() == 0.0 && lod(&window) != stepped, "it plays");
}

#[test]
fn one_selection_runs_through_the_panels_and_the_worst_is_blamed_on_a_neighbour() {
    let mut window = Window::open(&["sample:decals.json".into()]);
    click_first(&mut window, "Go to the worst");
    window.shows("WORST SAMPLE AT LOD");
    let sheet = load("sample:decals.json");
    let worst = report(&sheet, "").worst_frames()[0];
    window.shows(&sheet.frames[worst].rect.to_string());
    window.click_at(window.rect("Atlas view").center());
    window.shows("PICKED SAMPLE");
    click_first(&mut window, "Go to the worst");
    window.click("Go to the neighbour to blame");
    window.lacks(&sheet.frames[worst].rect.to_string());

    window.enter("Search frames", "gears");
    window.shows("No frame has that");
    window.enter("Search frames", "GEAR_g");
    window.shows("1 of 32");
    window.click("gear_green.png");
    window.shows(&sheet.frames.iter().find(|frame| frame.name == "gear_green.png").unwrap().rect.to_string());
    window.click("Padding calculator");
    window.shows("drawn at 50% of its size");
}

#[test]
fn an_artist_exports_clean_atlases_from_a_folder_of_decals_and_from_one_that_bleeds() {
    let scratch = Scratch::new();
    for name in ["splat_red", "gear_steel", "vent_blue"] {
        let decal = image::open(loose_decals().join(format!("{name}.png"))).unwrap().into_rgba8();
        scratch.save(
            &format!("내 데칼/{name}_normal.png"),
            &RgbaImage::from_pixel(decal.width(), decal.height(), [128, 128, 255, 255].into()),
        );
        scratch.save(&format!("내 데칼/{name}.png"), &decal);
    }
    let mut window = Window::open(&[scratch.path("내 데칼")]);
    window.shows("Packing 3 loose images");
    let export = |window: &mut Window, folder: &str, metadata: &str| {
        window.shows("Clean to LOD 4");
        window.type_into("Export to", scratch.path(folder).to_str().unwrap());
        window.click("Export");
        window.shows(&format!("Wrote {metadata}"));
        let sheet = load(scratch.path(folder).join(metadata));
        assert!(report(&sheet, "").passes() && sheet.pages[0].maps.contains_key(&Map::Normal));
        sheet
    };
    assert_draws_the_same(&load(scratch.path("내 데칼")), &export(&mut window, "packed", "atlas.json"));

    window.enter("Path to open", "sample:decals_embossed.json");
    window.shows("The gutter is too narrow");
    window.click("Repair in place");
    window.shows("After the repair");
    window.shows("The gutter is too narrow");
    click_first(&mut window, "Try the remedy");
    window.lacks("The gutter is too narrow");
    assert_draws_the_same(
        &load("sample:decals_embossed.json"),
        &export(&mut window, "repacked", "decals_embossed.json"),
    );
    window.click("Show Before");
    window.shows("The gutter is too narrow");

    window.click("Scene");
    let before = window.picture("Scene view");
    window.click("Trilinear");
    assert!(window.text().contains("Wipe") && window.picture("Scene view") != before);
}

#[test]
fn a_repack_asks_about_a_guess_and_a_lookalike_and_its_copied_command_has_the_answers() {
    let scratch = super::case("fonts");
    scratch.save("f_team colours.png", &noise(32, 32, true, 1));
    let mut window = Window::open(&[scratch.path("f.png")]);
    window.run_command("repack");
    window.shows("a repack would cut the image up");
    window.lacks("That didn't work");
    window.click("These frames are right");
    window.shows("f_team colours.png may share the layout");
    window.click("Move it too");
    window.shows("Taken as maps: f_team colours.png");
    let copied = window.run_command("copy report").unwrap();
    let (command, _) = copied.split_once(" --output=").unwrap();
    let printed = run_line(&format!("{command} -o out --json"), &scratch.path("")).exits(0).json();
    assert_eq!(printed["pages"][0]["maps"]["other1"], "f_team colours.png");
}

#[test]
fn a_repack_goes_to_the_max_lod_that_the_slider_shows() {
    let scratch = Scratch::new();
    let mut file = Vec::new();
    dds::header::Header::new_image(64, 64, dds::Format::R8G8B8A8_UNORM).with_mipmap_count(6).write(&mut file).unwrap();
    for level in 0..6 {
        file.extend(noise(64 >> level, 64 >> level, true, 1).into_raw());
    }
    scratch.write("tiles.dds", file);
    let frames =
        r#"{"a": {"frame": {"x": 0, "y": 0, "w": 16, "h": 16}}, "b": {"frame": {"x": 16, "y": 0, "w": 16, "h": 16}}}"#;
    let with_own_mips = scratch.write("tiles.json", format!(r#"{{"frames": {frames}}}"#));

    let mut window = Window::open(&[]);
    for (path, max_lod) in [(with_own_mips.to_str().unwrap(), 5), ("sample:decals_pinned.json", 3)] {
        window.enter("Path to open", path);
        window.click("Repack");
        let slider = window.harness.get_by_role_and_label(Role::Slider, "Max LOD");
        assert_eq!(slider.accesskit_node().numeric_value(), Some(max_lod.into()));
        window.shows("After the pack");
        window.is_green(&format!("Clean to LOD {max_lod}"));
    }
}

#[test]
fn the_remedies_that_are_settings_apply_in_place() {
    let mut window = Window::open(&[]);
    for (sample, symptom) in [("rotated", "wrong way round"), ("premultiplied", "mixed up")] {
        window.enter("Path to open", &format!("sample:decals_{sample}.json"));
        window.shows(symptom);
        click_first(&mut window, "Try the remedy");
        window.shows("Clean to LOD 4");
    }
}

#[test]
fn a_copied_command_gives_what_is_shown() {
    let scratch = Scratch::new();
    let mut window = Window::open(&["sample:decals_tiles_bc1.json".into()]);
    let report = run_line(&(window.run_command("copy report").unwrap() + " --json"), &scratch.path("")).exits(1).json();
    window.shows(report["findings"][0]["symptom"].as_str().unwrap());
    run_line(&window.run_command("copy picture as").unwrap(), &scratch.path("")).exits(0);

    window.click("Repack");
    window.click("Tight");
    window.click("Edge Cut-out");
    let line = window.run_command("copy report").unwrap();
    assert!(["atlas pack", "--tight", "--cut-out="].iter().all(|part| line.contains(part)), "{line}");
    // The file's own max LOD and compression hold with no flag.
    let (without_output, _) = line.split_once(" --output").unwrap();
    let packed = run_line(&format!("{without_output} --output=fixed --json"), &scratch.path("")).exits(0).json();
    assert_eq!(packed["max_lod"], 1);
}

#[test]
fn an_engineer_follows_a_seam_to_the_block_that_made_it() {
    let mut window = Window::open(&["sample:decals_tiles_bc1.json".into()]);
    click_first(&mut window, "Go to the worst");
    window.shows("before bc1, in the block of 4x4 at");
    assert!(window.run_command("copy picture as").unwrap().contains("--blocks"));
}

#[test]
fn an_image_added_to_an_open_folder_joins_it_and_a_removed_one_leaves() {
    let folder = tempfile::tempdir().unwrap();
    let save =
        |name: &str| image::RgbaImage::from_pixel(8, 8, image::Rgba([200; 4])).save(folder.path().join(name)).unwrap();
    ["first.png", "second.png"].into_iter().for_each(save);
    let mut window = Window::open(&[folder.path().to_owned()]);
    window.shows("second.png");
    save("third.png");
    window.wait_for("third.png");
    std::fs::remove_file(folder.path().join("second.png")).unwrap();
    window.step_until(|window| !window.text().contains("second.png"));
    window.lacks("That didn't work");
}
