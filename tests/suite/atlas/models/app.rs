//! A model in the window.

use super::pictures::is_hot;
use crate::atlas::{Scratch, load, report};
use crate::common::{Window, run_line};

fn hot_pixels(window: &mut Window) -> usize {
    let picture = window.picture("Model view");
    // The legend is at the bottom.
    picture.enumerate_pixels().filter(|(_, y, pixel)| *y < picture.height() * 3 / 4 && is_hot(pixel.0)).count()
}

#[test]
fn an_artist_sees_the_seams_light_up_and_exports_a_model_without_them() {
    let mut window = Window::open(&["sample:props.glb".into()]);
    window.shows("Seams show even close up");
    window.shows("The gutter is black");
    let before = hot_pixels(&mut window);
    window.click("Try the remedy");
    window.is_green("Clean to LOD 4");
    let half_repaired = hot_pixels(&mut window);
    assert!(before > 500 && (100..before * 4 / 5).contains(&half_repaired), "{before} and {half_repaired}");

    let scratch = Scratch::new();
    window.type_into("Export to", scratch.path("out").to_str().unwrap());
    window.click_unseen("Export");
    window.shows("Wrote props.glb");
    assert!(report(&load(scratch.path("out/props.glb")), "").passes());
    let line = window.run_command("copy picture as").unwrap();
    assert!(line.contains("--with-repair"), "{line}");
    run_line(&line, &scratch.path("")).exits(0);
}

#[test]
fn a_click_on_the_model_selects_its_island_everywhere() {
    let mut window = Window::open(&["sample:props_clean.glb".into()]);
    window.lacks("PICKED SAMPLE");
    let view = window.rect("Model view");
    // The stripes on the drum.
    window.click_at(view.center() + egui::vec2(0.27, 0.22) * view.height());
    window.shows("PICKED SAMPLE");
    let sheet = load("sample:props_clean.glb");
    let selected: Vec<_> =
        sheet.frames.iter().filter(|frame| window.text().contains(&frame.rect.to_string())).collect();
    assert!(matches!(selected[..], [frame] if frame.name == "Decals #3"), "{}", window.text());
}
