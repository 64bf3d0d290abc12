//! `cargo bench --bench frames -- PATH...`: the UI thread's CPU time a frame, while the app loads each
//! path and is then worked with keys and the pointer. It counts the driver's share of that thread too.
#![allow(clippy::unwrap_used, clippy::print_stdout, reason = "a benchmark fails by panicking, and prints its figures")]

use std::path::PathBuf;
use std::time::Duration;

use cpu_time::ThreadTime;
use egui::accesskit::{Action, ActionData, ActionRequest, Role};
use egui::{Event, Key, Modifiers, PointerButton, Pos2, pos2, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use seamscope::app::{self, App};

const IN_MAIN_VIEW: Pos2 = pos2(600.0, 250.0);

struct Driver {
    harness: Harness<'static, App>,
    frames: Vec<Duration>,
}

impl Driver {
    fn frame(&mut self, events: impl IntoIterator<Item = Event>) {
        self.harness.input_mut().events.extend(events);
        let start = ThreadTime::now();
        self.harness.step();
        self.harness.ctx.tessellate(self.harness.output().shapes.clone(), 1.0);
        self.frames.push(start.elapsed());
        std::thread::sleep(Duration::from_millis(16));
    }

    fn settle(&mut self) {
        let mut quiet = 0;
        while quiet < 3 {
            self.frame([]);
            quiet = if self.harness.state().is_busy() { 0 } else { quiet + 1 };
        }
    }

    fn has(&self, view: &str) -> bool {
        self.harness.query_by_label(view).is_some()
    }

    fn set_slider(&mut self, name: &str, value: f64) {
        let (target_node, target_tree) =
            self.harness.get_by_role_and_label(Role::Slider, name).accesskit_node().locate();
        let action = Action::SetValue;
        let data = Some(ActionData::NumericValue(value));
        self.frame([Event::AccessKitActionRequest(ActionRequest { action, target_tree, target_node, data })]);
        self.settle();
        assert_eq!(
            self.harness.get_by_role_and_label(Role::Slider, name).accesskit_node().numeric_value(),
            Some(value)
        );
    }

    fn press(&mut self, pressed: Key) {
        self.frame([key(pressed, true), key(pressed, false)]);
        self.settle();
    }

    fn print(&mut self, path: &std::path::Path, phase: &str) {
        let mut frames = std::mem::take(&mut self.frames);
        frames.sort();
        let at = |share: f64| frames[((frames.len() - 1) as f64 * share) as usize].as_secs_f64() * 1e3;
        let name = path.file_name().unwrap().display();
        println!(
            "| {name} | {phase} | {} | {:.1} ms | {:.1} ms | {:.1} ms |",
            frames.len(),
            at(0.5),
            at(0.95),
            at(1.0)
        );
    }
}

fn key(key: Key, pressed: bool) -> Event {
    Event::Key { key, physical_key: None, pressed, repeat: false, modifiers: Modifiers::NONE }
}

/// The primary button, over the main view.
fn button(pressed: bool) -> Event {
    Event::PointerButton { pos: IN_MAIN_VIEW, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE }
}

/// Drags the main view and holds W, which flies in a world; steps the mip now and then.
fn drag_and_fly(driver: &mut Driver) {
    driver.frame([Event::PointerMoved(IN_MAIN_VIEW), button(true), key(Key::W, true)]);
    for frame in 0..200_u8 {
        let mut events = Vec::new();
        if frame % 10 == 0 {
            let step = if frame % 80 < 40 { Key::CloseBracket } else { Key::OpenBracket };
            events.extend([key(step, true), key(step, false)]);
        }
        events.push(Event::PointerMoved(IN_MAIN_VIEW + vec2(f32::from(frame), 0.0)));
        driver.frame(events);
    }
    driver.frame([button(false), key(Key::W, false)]);
    driver.settle();
}

/// Each view has a shader of its own, and each of these settings rebuilds the texture.
fn change_views_and_settings(driver: &mut Driver) {
    for _ in 0..8 {
        driver.press(Key::V);
    }
    if driver.has("Camera view") {
        // Every culler, the rays, the overlay, a broken block, and then a reload.
        for key in [Key::C, Key::R, Key::C, Key::C, Key::C, Key::R, Key::O, Key::G] {
            driver.press(key);
        }
        driver.frame([Event::PointerMoved(IN_MAIN_VIEW), button(true), button(false)]);
        driver.settle();
        driver.harness.key_press_modifiers(Modifiers::COMMAND, Key::R);
        driver.settle();
    }
    for control in ["Tile 32", "Format unorm8", "Border 0", "Tile atlas axis X", "Slice", "Slice Error", "Cost"] {
        if let Some(control) = driver.harness.query_all_by_label(control).next_back() {
            control.click_accesskit();
        }
        driver.settle();
    }
}

fn play(driver: &mut Driver) {
    driver.frame([key(Key::P, true), key(Key::P, false)]);
    for _ in 0..300 {
        driver.frame([]);
    }
}

fn main() {
    println!("| Input | While | Frames | Median | 95th percentile | Worst |\n|---|---|---|---|---|---|");
    for path in std::env::args_os().skip(1).filter(|argument| argument != "--bench").map(PathBuf::from) {
        let builder =
            Harness::builder().with_size([1280.0, 720.0]).with_step_dt(1.0 / 60.0).wgpu_setup(app::wgpu_setup());
        let harness = builder.build_eframe(|creation| App::new(creation, std::slice::from_ref(&path)).unwrap());
        let mut driver = Driver { harness, frames: Vec::new() };
        driver.settle();
        if driver.has("Camera view") {
            driver.set_slider("Distance", 32.0);
        }
        driver.print(&path, "loading");
        drag_and_fly(&mut driver);
        driver.print(&path, "working");
        change_views_and_settings(&mut driver);
        driver.print(&path, "changing views and settings");
        if driver.has("Timeline view") {
            play(&mut driver);
            driver.print(&path, "playing");
        }
    }
}
