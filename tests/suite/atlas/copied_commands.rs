//! A command that is copied from the window writes the same files, and gives the same verdict.

use egui::accesskit::Role;
use egui_kittest::kittest::Queryable;
use image::RgbaImage;
use serde_json::Value;

use super::{Scratch, case, noise};
use crate::common::{Ran, Window, run_line};

fn set_number(window: &mut Window, role: Role, name: &str, value: f64) {
    window.harness.get_by_role_and_label(role, name).set_value_accesskit(value);
    window.settle();
}

fn choose(window: &mut Window, dropdown: &str, choice: &str) {
    window.harness.get_by_role_and_label(Role::ComboBox, dropdown).click_accesskit();
    window.settle();
    window.click_unseen(choice);
}

/// Runs a copied command in the scratch folder. What the window would have it write in its working folder goes there.
fn run_copied(window: &mut Window, scratch: &Scratch, command: &str, more: &str) -> Ran {
    let line = window.run_command(command).unwrap_or_else(|| panic!("nothing was copied:\n{}", window.text()));
    let fixed = std::path::absolute("fixed").unwrap();
    run_line(&format!("{} {more}", line.replace(fixed.to_str().unwrap(), "fixed")), &scratch.path(""))
}

/// Exports the fix, runs its copied command, and returns what that printed.
#[track_caller]
fn assert_copies_the_fix(window: &mut Window, scratch: &Scratch) -> Value {
    window.type_into("Export to", scratch.path("exported").to_str().unwrap());
    window.click_unseen("Export");
    window.shows("Wrote ");
    let printed = run_copied(window, scratch, "copy report", "--json").json();
    assert_eq!(scratch.names("fixed"), scratch.names("exported"));
    for name in scratch.names("exported") {
        assert!(
            scratch.bytes(&format!("fixed/{name}")) == scratch.bytes(&format!("exported/{name}")),
            "{name} differs"
        );
    }
    let findings = printed["findings"].as_array().unwrap();
    assert_eq!(window.text().matches("Try the remedy").count(), findings.len(), "{findings:?}");
    for finding in findings {
        window.shows(finding["symptom"].as_str().unwrap());
    }
    for line in printed["import_settings"].as_array().unwrap() {
        window.shows(line.as_str().unwrap());
    }
    run_copied(window, scratch, "copy picture as", "").exits(0);
    printed
}

#[test]
fn a_copied_pack_has_the_layout_the_engine_and_the_threshold() {
    let scratch = Scratch::new();
    // Its metadata says BC1 and LOD 1.
    let mut window = Window::open(&["sample:decals_tiles_bc1.json".into()]);
    window.click("Repack");
    choose(&mut window, "Compress", "None");
    choose(&mut window, "Pinned LOD", "2");
    choose(&mut window, "Mip kernel", "Tent");
    choose(&mut window, "Metadata", "XML");
    for control in ["Tight", "Rotate", "Edge Cut-out"] {
        window.click_unseen(control);
    }
    window.shows("The first LOD that bleeds is 3.");
    set_number(&mut window, Role::Slider, "Threshold", 1.0);
    window.lacks("The first LOD that bleeds");

    let printed = assert_copies_the_fix(&mut window, &scratch);
    assert_eq!(printed["max_lod"], 2);
    assert_eq!(printed["first_bleeding_lod"], Value::Null);
}

#[test]
fn a_copied_repair_has_the_grid_the_shrink_and_the_files_and_a_margin_goes_with_its_grid() {
    let scratch = Scratch::new();
    let mut window = Window::open(&[scratch.save("tiles.png", &noise(64, 64, true, 1))]);
    window.click_unseen("Cut as a grid");
    for (name, texels) in [("Cell width", 12.0), ("Cell height", 12.0), ("Margin", 2.0), ("Spacing", 4.0)] {
        set_number(&mut window, Role::SpinButton, name, texels);
    }
    window.click("Repair in place");
    set_number(&mut window, Role::Slider, "Max LOD", 3.0);
    set_number(&mut window, Role::Slider, "Shrink UVs", 1.0);
    choose(&mut window, "Ship mips", "DDS");
    window.click_unseen("Filter in linear light (sRGB)");

    let printed = assert_copies_the_fix(&mut window, &scratch);
    assert_eq!(printed["frames"][1]["rect"], serde_json::json!([18, 2, 12, 12]));
    assert_eq!(scratch.names("fixed"), ["tiles.dds", "tiles.json", "tiles.png", "tiles_uv.csv"]);

    window.click_unseen("Cut as a grid");
    let line = window.run_command("copy report").unwrap();
    assert!(!line.contains("--margin") && !line.contains("--grid"), "{line}");
}

#[test]
fn a_lone_sprite_is_packed_as_a_loose_image_by_both() {
    let scratch = Scratch::new();
    let dot = RgbaImage::from_fn(9, 9, |x, y| [255 * u8::from(x / 3 == 1 && y / 3 == 1); 4].into());
    let mut window = Window::open(&[scratch.save("dot.png", &dot)]);
    window.click("Repack");
    assert_eq!(assert_copies_the_fix(&mut window, &scratch)["metadata"], "atlas.json");
}

#[test]
fn the_copied_picture_of_a_fix_finds_a_map_that_the_user_named() {
    let scratch = case("fonts");
    scratch.save("f_team colours.png", &noise(32, 32, true, 1));
    let mut window = Window::open(&[scratch.path("f.png")]);
    for control in ["Repack", "These frames are right", "Move it too"] {
        window.click(control);
    }
    choose(&mut window, "Map", "other1");
    assert!(window.run_command("copy picture as").unwrap().contains("--map=other1"));
    assert_copies_the_fix(&mut window, &scratch);
}
