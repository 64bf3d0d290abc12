//! Each workspace on its first sample, against a small picture in `tests/snapshots`.
//!
//! After a change that is meant, `UPDATE_SNAPSHOTS=1 cargo test --test suite snapshots` writes them anew.

use egui::{Key, Modifiers, Rect, vec2};
use egui_kittest::kittest::Queryable;
use egui_kittest::{SnapshotOptions, image_snapshot_options};
use image::{Rgba, RgbaImage, imageops};

use crate::common::Window;

/// Averaging this many pixels each way hides how a driver rounds, dithers and fills edges.
const SHRINK: u32 = 3;
/// The squared distance of two colours that count as one: about 9 of 255 steps in brightness.
const COLOUR_TOLERANCE: f32 = 40.0;
/// Of about 100,000. Emptying the panel that shows least changes about 130.
const MOST_DIFFERING_PIXELS: usize = 50;
/// It names the adapter, so it is cut off.
const STATUS_BAR_HEIGHT: u32 = 27;

fn on_workspace(key: Key) -> Window {
    let mut window = Window::open(&[]);
    window.press(Modifiers::COMMAND, key);
    window
}

/// `timings` are painted over.
#[track_caller]
fn assert_looks_as_before(window: &mut Window, name: &str, timings: &[Rect]) {
    let mut screen = window.harness.render().unwrap();
    for rect in timings {
        let patch = RgbaImage::from_pixel(rect.width() as u32, rect.height() as u32, Rgba([0, 0, 0, u8::MAX]));
        imageops::replace(&mut screen, &patch, rect.left() as i64, rect.top() as i64);
    }
    let width = screen.width() / SHRINK;
    let height = (screen.height() - STATUS_BAR_HEIGHT) / SHRINK;
    let panels = imageops::crop_imm(&screen, 0, 0, width * SHRINK, height * SHRINK).to_image();
    let options = SnapshotOptions::new().threshold(COLOUR_TOLERANCE).max_failed_pixels(MOST_DIFFERING_PIXELS);
    image_snapshot_options(&imageops::thumbnail(&panels, width, height), name, &options);
}

#[test]
fn volume() {
    let mut window = on_workspace(Key::Num1);
    let corner = window.rect("Raymarch view").right_bottom();
    let drawing_time = Rect::from_min_max(corner - vec2(110.0, 32.0), corner);
    assert_looks_as_before(&mut window, "volume", &[drawing_time]);
}

#[test]
fn atlas() {
    assert_looks_as_before(&mut on_workspace(Key::Num2), "atlas", &[]);
}

#[test]
fn world() {
    let mut window = on_workspace(Key::Num3);
    let right_edge = window.harness.ctx.content_rect().right();
    let labels = [" ms", " µs"].into_iter().flat_map(|unit| window.harness.query_all_by_label_contains(unit));
    let timings: Vec<Rect> = labels.map(|label| label.rect().expand(2.0).with_max_x(right_edge)).collect();
    assert!(!timings.is_empty());
    assert_looks_as_before(&mut window, "world", &timings);
}
