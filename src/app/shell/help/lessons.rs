//! Three things to try first. Each opens a sample at its fault, and then fixes it.

use egui::{Button, Frame, Label, Margin, Panel, RichText, Sides, Ui};

use crate::app::command::{Command, world};
use crate::app::services::Services;
use crate::app::theme;
use crate::project::Subject;
use crate::project::samples::Sample;

pub(crate) struct Lesson {
    pub subject: Subject,
    pub title: &'static str,
    /// What the user will see.
    pub summary: &'static str,
    /// The name of one of the subject's samples.
    sample: &'static str,
    /// Shows the fault, once the sample is open.
    pub reveal: Command,
    fault: &'static str,
    fix: Command,
    fix_label: &'static str,
    fixed: &'static str,
}

pub(crate) const LESSONS: &[Lesson] = &[
    Lesson {
        subject: Subject::Atlas,
        title: "Stop decals from bleeding",
        summary: "See decals take their neighbours' colours at a distance, and pack that away.",
        sample: "Decals that bleed",
        reveal: Command::GoToWorst,
        fault: "This is the decal that bleeds most, as it is drawn from far away. The glow is colour from its neighbours.",
        fix: Command::TryRemedy,
        fix_label: "Repack them",
        fixed: "Each decal has room now, and none glows. Press B for before and after. Then drop an atlas or a model of \
                your own on the window.",
    },
    Lesson {
        subject: Subject::Volume,
        title: "Find a seam in a volume",
        summary: "See the lines that wrong tile borders leave in smoke, and find their cause.",
        sample: "Clamped borders",
        reveal: Command::GoToWorst,
        fault: "Each tile of this smoke repeats its own edge in its border. The glowing lines are the seams that this \
                leaves.",
        fix: Command::TryRemedy,
        fix_label: "Mend the borders",
        fixed: "The borders hold the neighbours' texels now, and nothing glows. Press V for the other views. Then drop \
                a .vdb file of your own on the window.",
    },
    Lesson {
        subject: Subject::World,
        title: "Cull a hidden town",
        summary: "See a renderer draw streets that nobody can see, and cull them.",
        sample: "Generated town",
        reveal: Command::World(world::Action::UseFrustum),
        fault: "With no occlusion culling, all that lies ahead is drawn. The Observer shows that most of it is \
                behind the nearest walls.",
        fix: Command::World(world::Action::UseSweep),
        fix_label: "Cull what is hidden",
        fixed: "The Camera shows the same picture, and the Observer marks what is no longer drawn. Press T for the \
                tour, or drop a Minecraft save on the window.",
    },
];

impl Lesson {
    pub(crate) fn sample(&self) -> Option<&'static Sample> {
        Sample::for_subject(self.subject).iter().find(|sample| sample.name == self.sample)
    }
}

/// The strip above the panels that leads through a lesson.
pub(crate) struct Guide {
    lesson: &'static Lesson,
    is_fixed: bool,
}

impl Guide {
    pub(crate) fn new(lesson: &'static Lesson) -> Self {
        Self { lesson, is_fixed: false }
    }

    /// Returns whether it stays. The fix waits while the workspace `is_busy`, since its finding may be yet to come.
    pub(crate) fn show(&mut self, ui: &mut Ui, is_busy: bool, services: &mut Services) -> bool {
        let lesson = self.lesson;
        let palette = theme::palette(ui);
        let frame = Frame::new().fill(palette.control).inner_margin(Margin::symmetric(theme::PANEL_MARGIN, 6));
        let text = RichText::new(if self.is_fixed { lesson.fixed } else { lesson.fault }).color(palette.strong_text);
        let buttons = |ui: &mut Ui| {
            let stays = !ui.button("Close the guide").clicked();
            if self.is_fixed {
                services.command_button(ui, Command::Start, |button| button);
            } else if ui.add_enabled(!is_busy, Button::new(lesson.fix_label).selected(true)).clicked() {
                services.commands.push(lesson.fix);
                self.is_fixed = true;
            }
            stays
        };
        let strip = |ui: &mut Ui| Sides::new().shrink_left().show(ui, |ui| ui.add(Label::new(text).wrap()), buttons).1;
        Panel::top("guide").frame(frame).show(ui, strip).inner
    }
}
