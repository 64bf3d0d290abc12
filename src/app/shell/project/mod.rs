//! The Project panel, which stands beside whichever workspace is in view.

mod auditor;
mod list;

use std::path::PathBuf;
use std::sync::Arc;

use egui::{Align, Layout, RichText, TextEdit, Ui};
use strum::VariantArray;

use self::auditor::Auditor;
use self::list::RowList;
use crate::app::services::Services;
use crate::app::theme;
use crate::app::widgets::form::{self, Choice, Help};
use crate::project::audit::{Counts, Row};
use crate::support::{Source, Verdict, text};

/// What the user asks of the panel.
pub(crate) enum Request {
    /// To open this file at its worst place.
    Open(PathBuf),
    Close,
}

/// The orders that the rows can be in.
#[derive(Clone, Copy, PartialEq, Eq, strum::Display, VariantArray)]
enum Order {
    #[strum(to_string = "Worst first")]
    Worst,
    #[strum(to_string = "By name")]
    Name,
    #[strum(to_string = "By kind")]
    Kind,
}

pub(crate) struct ProjectPanel {
    auditor: Auditor,
    search: String,
    order: Order,
    /// The rows that the search leaves, in their order.
    shown: Vec<Arc<Row>>,
    list: RowList,
    /// Whether no asset has been opened since it was.
    is_fresh: bool,
}

impl ProjectPanel {
    pub(crate) fn open(folder: PathBuf, services: &mut Services) -> Self {
        let auditor = Auditor::start(folder, services);
        Self {
            auditor,
            search: String::new(),
            order: Order::Worst,
            shown: Vec::new(),
            list: RowList::default(),
            is_fresh: true,
        }
    }

    pub(crate) fn folder(&self) -> PathBuf {
        self.auditor.folder.clone()
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.auditor.is_checking()
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, services: &mut Services) -> Option<Request> {
        let has_new_rows = self.auditor.update(services);
        let before = (self.search.clone(), self.order);
        let is_closed = self.header(ui, services);
        if has_new_rows || before != (self.search.clone(), self.order) {
            self.arrange();
        }
        ui.separator();
        if self.shown.is_empty() && !self.auditor.is_checking() {
            ui.weak(if self.auditor.rows().is_empty() {
                "No asset was found here."
            } else {
                "Nothing matches the search."
            });
        }
        let clicked = self.list.show(ui, &self.shown);
        if is_closed { Some(Request::Close) } else { clicked.or_else(|| self.first_to_show()).map(Request::Open) }
    }

    /// The user has opened an asset, which the end of the check must not replace.
    pub(crate) fn leave_the_view(&mut self) {
        self.is_fresh = false;
    }

    /// The worst asset, once the first check ends. Until then the workspace shows a verdict that isn't the project's.
    fn first_to_show(&mut self) -> Option<PathBuf> {
        if self.auditor.is_checking() || !std::mem::take(&mut self.is_fresh) {
            return None;
        }
        let worst = self.auditor.rows().iter().find(|row| row.verdict != Verdict::NotChecked)?;
        self.list.selected = Some(worst.file.clone());
        Some(worst.path.clone())
    }

    /// Returns whether the user closes the panel.
    fn header(&mut self, ui: &mut Ui, services: &mut Services) -> bool {
        let title = ui.horizontal(|ui| {
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let is_closed = ui.button("Close").accessible_name("Close the project").clicked();
                let name =
                    RichText::new(format!("Project: {}", Source::from(&self.auditor.folder).file_name())).strong();
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| ui.add(egui::Label::new(name).truncate()));
                is_closed
            })
        });
        let counts = Counts::of(self.auditor.rows().iter().map(Arc::as_ref));
        if self.auditor.is_checking() {
            ui.weak(format!("Checking… {} to go", text::count(self.auditor.waiting())));
        } else if self.auditor.was_stopped() {
            ui.horizontal_wrapped(|ui| {
                ui.colored_label(
                    crate::app::widgets::findings::verdict_colour(ui, Verdict::NotChecked),
                    "The check didn't finish.",
                );
                if ui.button("Check again").clicked() {
                    self.auditor.check_again(services);
                }
            });
        } else {
            ui.weak(counts.to_string());
        }
        ui.horizontal(|ui| {
            const ORDER_WIDTH: f32 = 96.0;
            let field = TextEdit::singleline(&mut self.search).hint_text("Search");
            let field = field.background_color(theme::palette(ui).frame);
            ui.add(field.desired_width(ui.available_width() - ORDER_WIDTH - 24.0))
                .accessible_name("Search the project");
            let orders = Order::VARIANTS.iter().map(|order| Choice::new(*order, order)).collect();
            form::dropdown(
                ui,
                "Sort the project",
                Help::Text("The order of the assets."),
                ORDER_WIDTH,
                &mut self.order,
                orders,
            );
        });
        title.inner.inner
    }

    fn arrange(&mut self) {
        let words: Vec<String> = self.search.split_whitespace().map(str::to_lowercase).collect();
        let matches = |row: &&Arc<Row>| {
            let searched = || format!("{} {} {} {}", row.file, row.kind, row.verdict, row.summary).to_lowercase();
            words.is_empty() || words.iter().all(|word| searched().contains(word))
        };
        self.shown = self.auditor.rows().iter().filter(matches).cloned().collect();
        match self.order {
            // The rows come so.
            Order::Worst => {}
            Order::Name => self.shown.sort_by(|a, b| a.file.cmp(&b.file)),
            Order::Kind => self.shown.sort_by_key(|row| row.kind),
        }
    }
}
