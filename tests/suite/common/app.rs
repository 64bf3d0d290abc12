//! The whole app, driven through its accessibility tree with no display.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use egui::accesskit::Role;
use egui::{Color32, Key, Modifiers, Pos2, Rect, Shape};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use image::RgbaImage;
use seamscope::app::{self, App, Preferences};
use seamscope::render::Gpu;

/// Only so that a hang fails instead of stopping the suite.
const PATIENCE: Duration = Duration::from_secs(180);

/// Of a verdict that all is well, in the dark theme.
const GREEN: Color32 = Color32::from_rgb(104, 208, 150);

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        Err("the app reads files by their paths".to_owned())
    }
}

/// Each action returns once the app has finished all that it started.
pub struct Window {
    pub harness: Harness<'static, App>,
    pub device: wgpu::Device,
}

impl Window {
    pub fn open(paths: &[PathBuf]) -> Self {
        Self::restored(paths, None)
    }

    pub fn restored(paths: &[PathBuf], storage: Option<&'static dyn eframe::Storage>) -> Self {
        let mut device = None;
        let mut theme = egui::Theme::Dark;
        let harness = Harness::builder()
            // Names in other scripts come from the system's fonts, which a test harness lacks.
            .allow_missing_glyphs()
            .with_size([1280.0, 720.0])
            .with_render_cursor(false)
            .wgpu_setup(app::wgpu_setup())
            .build_eframe(|creation| {
                creation.storage = storage;
                if let Some(storage) = storage {
                    app::restore_memory(&creation.egui_ctx, storage);
                    theme = creation.egui_ctx.theme();
                }
                device = creation.wgpu_render_state.as_ref().map(|state| state.device.clone());
                App::new(creation, paths).unwrap()
            });
        // The harness has set its own meanwhile.
        harness.ctx.set_theme(theme);
        let mut window = Self { harness, device: device.unwrap() };
        window.settle();
        window
    }

    /// What the app would store on closing.
    pub fn stored(&mut self) -> Preferences {
        let mut memory = Preferences::default();
        eframe::App::save(self.harness.state_mut(), &mut memory);
        memory
    }

    /// Runs frames until `is_done`, while the app may still be busy.
    pub fn step_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !is_done(self) {
            assert!(start.elapsed() < PATIENCE, "it never came to that:\n{}", self.text());
            std::thread::sleep(Duration::from_millis(5));
            self.harness.step();
        }
    }

    /// Also fails if any control on screen has no accessible name.
    pub fn settle(&mut self) {
        let start = Instant::now();
        let mut quiet_frames = 0;
        while quiet_frames < 4 {
            assert!(start.elapsed() < PATIENCE, "the app never finished its work");
            self.harness.step();
            quiet_frames = if self.harness.state().is_busy() { 0 } else { quiet_frames + 1 };
            std::thread::sleep(Duration::from_millis(if quiet_frames == 0 { 5 } else { 0 }));
        }
        self.harness.check_accessibility();
    }

    /// For what comes from outside, such as a change on disk.
    pub fn wait_for(&mut self, words: &str) {
        self.step_until(|window| window.text().contains(words));
        self.settle();
    }

    pub fn wait_until_current(&mut self) {
        self.step_until(|window| !["Out of date", "Checking…"].iter().any(|badge| window.text().contains(badge)));
        self.settle();
    }

    /// Clicks the control with this name. Of several, the last is the one on top.
    #[track_caller]
    pub fn click(&mut self, name: &str) {
        let mut controls =
            self.harness.query_all_by_label(name).filter(|node| node.accesskit_node().role() != Role::Label);
        controls.next_back().unwrap_or_else(|| panic!("no control is called {name:?} among: {}", self.text())).click();
        drop(controls);
        self.settle();
    }

    /// As assistive tools do, which also reach what is scrolled out of sight.
    pub fn click_unseen(&mut self, name: &str) {
        self.harness.get_by_label(name).click_accesskit();
        self.settle();
    }

    pub fn click_at(&mut self, point: Pos2) {
        self.harness.hover_at(point);
        self.harness.step();
        for pressed in [true, false] {
            self.harness.event(egui::Event::PointerButton {
                pos: point,
                button: egui::PointerButton::Primary,
                pressed,
                modifiers: Modifiers::NONE,
            });
        }
        self.settle();
    }

    /// Doesn't wait for it to load.
    pub fn drop_file(&mut self, path: &Path) {
        self.harness.input_mut().dropped_files.push(Arc::new(Dropped(path.to_owned())));
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    /// Types into the text field with this name, in place of what it held, and presses Enter.
    pub fn enter(&mut self, field: &str, text: &str) {
        self.replace_text(field, text);
        self.press(Modifiers::NONE, Key::Enter);
    }

    /// The same, but it leaves the field without pressing Enter.
    pub fn type_into(&mut self, field: &str, text: &str) {
        self.replace_text(field, text);
        self.harness.run_steps(2);
        self.harness.ctx.memory_mut(|memory| memory.stop_text_input());
        self.settle();
    }

    fn replace_text(&mut self, field: &str, text: &str) {
        self.harness.get_by_role_and_label(Role::TextInput, field).focus();
        self.harness.step();
        self.harness.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.harness.event(egui::Event::Text(text.to_owned()));
    }

    /// Runs a command by its name in the palette, and returns the text that it copied, if any.
    pub fn run_command(&mut self, name: &str) -> Option<String> {
        self.press(Modifiers::COMMAND, Key::K);
        self.harness.event(egui::Event::Text(name.to_owned()));
        self.harness.run_steps(2);
        // Straight into one frame's input, so that the frame that runs the command is the next.
        let enter = |pressed| egui::Event::Key {
            key: Key::Enter,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers: Modifiers::NONE,
        };
        self.harness.input_mut().events.extend([enter(true), enter(false)]);
        self.harness.run_steps(2);
        let copied = |command: &egui::OutputCommand| {
            if let egui::OutputCommand::CopyText(text) = command { Some(text.clone()) } else { None }
        };
        let text = self.harness.output().platform_output.commands.iter().find_map(copied);
        self.settle();
        text
    }

    /// Every name and text on screen, a line each.
    pub fn text(&self) -> String {
        let nodes = self
            .harness
            .root()
            .children_recursive()
            .map(|node| node.accesskit_node())
            .filter(|node| node.role() != Role::TextRun);
        nodes.filter_map(|node| node.label().or_else(|| node.value())).collect::<Vec<_>>().join("\n")
    }

    #[track_caller]
    pub fn shows(&self, words: &str) {
        assert!(self.text().contains(words), "{words:?} is not on screen:\n{}", self.text());
    }

    #[track_caller]
    pub fn lacks(&self, words: &str) {
        assert!(!self.text().contains(words), "{words:?} is on screen:\n{}", self.text());
    }

    /// All that is written in green, a line each.
    pub fn green_text(&self) -> String {
        let texts = self.harness.output().shapes.iter().filter_map(|clipped| match &clipped.shape {
            Shape::Text(text) => Some(&text.galley),
            _ => None,
        });
        let green = texts.filter(|galley| galley.job.sections.iter().any(|section| section.format.color == GREEN));
        green.map(|galley| galley.text()).collect::<Vec<_>>().join("\n")
    }

    #[track_caller]
    pub fn is_green(&self, verdict: &str) {
        assert!(self.green_text().contains(verdict), "{verdict:?} is not in green:\n{}", self.text());
        self.lacks("Out of date");
    }

    #[track_caller]
    pub fn is_stale(&self, reason: &str) {
        assert_eq!(self.green_text(), "");
        for words in [reason, "Out of date", "Check again"] {
            self.shows(words);
        }
    }

    pub fn rect(&self, name: &str) -> Rect {
        self.harness.get_by_label(name).rect()
    }

    /// What is on screen over the view with this name.
    pub fn picture(&mut self, view: &str) -> RgbaImage {
        let rect = self.rect(view);
        let screen = self.harness.render().unwrap();
        image::imageops::crop_imm(
            &screen,
            rect.left() as u32,
            rect.top() as u32,
            rect.width() as u32,
            rect.height() as u32,
        )
        .to_image()
    }
}

/// With no adapter this fails the test: a GPU test that is skipped has checked nothing.
pub fn gpu() -> &'static Gpu {
    static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::headless().unwrap_or_else(|error| panic!("{error}")));
    &GPU
}
