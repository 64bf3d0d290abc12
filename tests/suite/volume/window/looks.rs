//! The value window, and comparing two volumes.

use egui::{Modifiers, Pos2, pos2};
use glam::Vec3;

use crate::common::Window;
use crate::volume::pictures::{hot_pixels, puff, write_cube};

fn drag(window: &mut Window, from: Pos2, to: Pos2) {
    let button = |pos, pressed| egui::Event::PointerButton {
        pos,
        button: egui::PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    let moves = [0.3, 0.6, 1.0].map(|share| egui::Event::PointerMoved(from.lerp(to, share)));
    for event in
        [egui::Event::PointerMoved(from), button(from, true)].into_iter().chain(moves).chain([button(to, false)])
    {
        window.harness.event(event);
        window.harness.step();
    }
    window.settle();
}

#[test]
fn dragging_over_the_histogram_moves_the_nearer_end_of_the_window() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open(&[write_cube(folder.path().join("puff.nrrd"), 25, puff(Vec3::ZERO, 0.9))]);
    let fitted = window.picture("Raymarch view");
    let bars = window.rect("Window histogram");
    drag(&mut window, pos2(bars.left() + 4.0, bars.center().y), bars.center());
    assert!(window.picture("Raymarch view") != fitted);
    let command = window.run_command("copy picture as").unwrap();
    assert!(command.contains("--window=0.5") || command.contains("--window=0.49"), "{command}");
}

#[test]
fn a_second_volume_is_compared_until_that_is_stopped() {
    let folder = tempfile::tempdir().unwrap();
    let after = write_cube(folder.path().join("after.nrrd"), 12, puff(Vec3::ZERO, 0.6));
    let before = write_cube(folder.path().join("before.nrrd"), 40, puff(Vec3::ZERO, 0.9));
    let mut window = Window::open(&[after]);
    window.lacks("View Difference");
    window.click("Files");
    window.enter("Reference", before.to_str().unwrap());
    window.shows("PSNR");
    window.is_green("No seams");
    let line = window.rect("Wipe line").center();
    drag(&mut window, line, line - egui::vec2(100.0, 0.0));
    assert!((window.rect("Wipe line").center().x - (line.x - 100.0)).abs() < 2.0);

    window.click("View Difference");
    assert!(
        hot_pixels(&image::imageops::crop_imm(&window.picture("Raymarch view"), 200, 0, 300, 300).to_image()) > 1000
    );
    let command = window.run_command("copy picture as").unwrap();
    assert!(command.contains("--view=difference") && command.contains("before.nrrd"), "{command}");
    window.click("Slice");
    window.click("Slice Difference");
    assert!(hot_pixels(&window.picture("Slice view")) > 100);

    window.click("Stop comparing");
    window.lacks("PSNR");
    window.lacks("That didn't work");
}
