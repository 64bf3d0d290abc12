//! The Comparison panel: every culler over a set of views, as a table of bars.

use std::sync::Arc;

use egui::{Align2, FontId, Grid, RichText, Sense, Ui, vec2};

use crate::app::command::Command;
use crate::app::services::Services;
use crate::app::tasks::derived::{ByIdentity, Derived};
use crate::app::tasks::stale::Stale;
use crate::app::theme;
use crate::app::widgets::export::{Destination, Export};
use crate::app::widgets::form::{self, Choice, Help};
use crate::app::widgets::{section, stale};
use crate::app::world::Action;
use crate::app::world::document::WorldDocument;
use crate::app::world::streaming::OpenedWorld;
use crate::support::output::{self, FileKind};
use crate::support::{Progress, Result, text};
use crate::world::{self, ASPECT, CullMethod, CullSettings, RecordedView, Spread, Study, ViewChoice, ViewSet};

/// Which views to compare on.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Over {
    #[default]
    Tour,
    Set(ViewSet),
    Bookmarks,
    Recording,
}

/// All that a study depends on.
#[derive(Clone, PartialEq)]
struct Asked {
    opened: OpenedWorld,
    edits: usize,
    settings: CullSettings,
    over: Over,
    /// The bookmarks or the recording.
    given: Vec<RecordedView>,
}

pub(crate) struct Studied {
    pub study: Study,
    pub views: Vec<RecordedView>,
}

#[derive(Default)]
pub(crate) struct StudyPanel {
    pub over: Over,
    is_wanted: bool,
    /// By identity, so that asking again times again.
    asked: Option<ByIdentity<Asked>>,
    studied: Derived<ByIdentity<Asked>, ByIdentity<Studied>>,
    export: Export,
}

impl Asked {
    fn run(&self, progress: &Progress) -> Result<Studied> {
        let world = &self.opened.value.world;
        let views = match self.over {
            Over::Tour => world::views(world, &ViewChoice::Tour { count: None }, progress)?,
            Over::Set(set) => world::views(world, &ViewChoice::Set { set, count: None, seed: 1 }, progress)?,
            Over::Bookmarks | Over::Recording => self.given.clone(),
        };
        Ok(Studied { study: world::study(world, &views, ASPECT, &self.settings, progress)?, views })
    }
}

/// Every method is run, so the chosen one doesn't count.
fn shared_settings(document: &WorldDocument) -> CullSettings {
    CullSettings { method: CullMethod::Outline, ..document.settings }
}

impl StudyPanel {
    pub(crate) fn ask(&mut self) {
        self.is_wanted = true;
    }

    pub(crate) fn clear(&mut self) {
        self.asked = None;
        self.studied = Derived::default();
    }

    pub(crate) fn studied(&self) -> Option<&ByIdentity<Studied>> {
        Some(&self.studied.last()?.value)
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.is_wanted || self.studied.is_running() || self.export.is_running()
    }

    pub(crate) fn update(&mut self, document: &WorldDocument, services: &mut Services) {
        self.export.update(services);
        if !choices(document).iter().any(|choice| choice.value == self.over) {
            self.over = Over::default();
        }
        if std::mem::take(&mut self.is_wanted)
            && let Some(opened) = document.opened().cloned()
        {
            let given = match self.over {
                Over::Bookmarks => document.bookmarks.views().iter().copied().map(RecordedView::from).collect(),
                Over::Recording => document.recording.views().to_vec(),
                Over::Tour | Over::Set(_) => Vec::new(),
            };
            let edits = opened.value.world.edits_from(0).len();
            let settings = shared_settings(document);
            self.asked = Some(ByIdentity::new(Asked { opened, edits, settings, over: self.over, given }));
        }
        if let Some(asked) = self.asked.clone() {
            self.studied.follow(services, asked, "Comparing cullers", |asked, progress| {
                asked.run(progress).map(ByIdentity::new)
            });
        }
    }

    pub(crate) fn stale(&self, document: &WorldDocument) -> Option<Stale> {
        let made = &self.studied.last()?.key;
        let holds = document.opened() == Some(&made.opened)
            && made.edits == made.opened.value.world.edits_from(0).len()
            && made.settings == shared_settings(document)
            && made.over == self.over
            && match made.over {
                Over::Bookmarks => {
                    made.given.iter().map(RecordedView::view).eq(document.bookmarks.views().iter().copied())
                }
                Over::Recording => made.given == document.recording.views(),
                Over::Tour | Over::Set(_) => true,
            };
        self.studied.stale().or((!holds).then_some(Stale::Overtaken))
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, document: &WorldDocument, services: &mut Services) {
        ui.horizontal_wrapped(|ui| {
            let help = Help::Text("The views to compare on. The tour and each kind of place give 30.");
            form::buttons(ui, "Over", help, &mut self.over, choices(document));
            Action::Study.button(ui, self.studied.is_running(), services);
        });
        let Some(studied) = self.studied().cloned() else {
            ui.weak("This runs every method, and a range of the outline's settings, on the same views. The Map then shows where each does worst.");
            return;
        };
        let study = &studied.study;
        let stale = self.stale(document);
        stale::card(ui, stale.as_ref(), Command::World(Action::Study), services);
        stale::part(ui, stale.as_ref(), |ui| {
            if let Some(wrong) = study.wrong_culls() {
                ui.colored_label(theme::palette(ui).bad, wrong);
            }
            table(ui, study);
        });
        ui.weak(format!(
            "Mean (bar) / p95 (tick) of {}. Cold is after the caches were emptied, as in a game; warm is the least of five runs.",
            text::counted(study.views.len(), "view")
        ));
        section(ui, "Export as .csv, .json or an .html chart");
        if let Some(path) = self.export.show(ui, "Export comparison", Destination::File("comparison.csv"), services) {
            let extension = crate::support::Source::from(&path).extension();
            let named = [FileKind::Json, FileKind::Html]
                .into_iter()
                .find(|kind| kind.extensions().contains(&extension.as_str()));
            let kind = named.unwrap_or(FileKind::Csv);
            let studied = Arc::clone(&studied.0);
            self.export.start_file(services, path, kind, document.inputs(), move |path, inputs, _| {
                match kind {
                    FileKind::Html => studied.study.write_chart(path, inputs)?,
                    FileKind::Json => {
                        output::write_atomically(path, inputs, |out| Ok(serde_json::to_writer(out, &studied.study)?))?
                    }
                    _ => studied.study.write_csv(path, inputs)?,
                }
                Ok(format!("Wrote the comparison to {}.", path.display()))
            });
        }
    }
}

fn choices(document: &WorldDocument) -> Vec<Choice<Over>> {
    let mut choices = vec![Choice::new(Over::Tour, "Tour")];
    let sets = form::variants::<ViewSet>().into_iter();
    choices.extend(sets.map(|Choice { value, text, help }| Choice { value: Over::Set(value), text, help }));
    choices.extend((!document.bookmarks.views().is_empty()).then(|| Choice::new(Over::Bookmarks, "Bookmarks")));
    choices.extend(document.recording.recording().map(|_| Choice::new(Over::Recording, "Recording")));
    choices
}

fn table(ui: &mut Ui, study: &Study) {
    /// What the columns of text take.
    const TEXT_WIDTH: f32 = 290.0;
    let width = ((ui.available_width() - TEXT_WIDTH) / Study::FIGURES.len() as f32).max(96.0);
    let small = |text: &str| RichText::new(text).size(12.0);
    egui::ScrollArea::horizontal().show(ui, |ui| {
        Grid::new("study").min_row_height(14.0).spacing([8.0, 3.0]).show(ui, |ui| {
            for name in ["Culler", "Wrong", "÷ visible"].into_iter().chain(Study::FIGURES.map(|(name, _)| name)) {
                ui.label(small(name).weak());
            }
            for row in &study.rows {
                ui.end_row();
                ui.label(small(&row.contender.name));
                let wrong = small(&text::count(row.wrong));
                ui.label(if row.wrong > 0 { wrong.color(theme::palette(ui).bad) } else { wrong });
                ui.label(small(&format!("{:.2}", row.drawn_per_visible)));
                for figure in Study::FIGURES {
                    match figure.1(row) {
                        Some(spread) => bar(ui, width, spread, study.greatest(figure)),
                        None => drop(ui.label(small("-").weak())),
                    }
                }
            }
        });
    });
}

fn bar(ui: &mut Ui, width: f32, spread: Spread, greatest: f64) {
    let (cell, response) = ui.allocate_exact_size(vec2(width, 18.0), Sense::hover());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Label, true, spread.text()));
    let palette = theme::palette(ui);
    let track = cell.with_min_y(cell.bottom() - 4.0);
    let x_of = |value: f64| track.left() + (value / greatest) as f32 * (track.width() - 1.0);
    let painter = ui.painter();
    painter.text(cell.left_top(), Align2::LEFT_TOP, spread.text(), FontId::proportional(11.0), palette.text);
    painter.rect_filled(track, 1.0, palette.control);
    painter.rect_filled(track.with_max_x(x_of(spread.mean)), 1.0, palette.accent);
    painter.vline(x_of(spread.p95), track.y_range().expand(1.0), (1.5, palette.strong_text));
}
