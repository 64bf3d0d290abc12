//! One measurement of every frame at every LOD, as a table to sort and search.

use egui::{Align2, Color32, FontId, Rangef, Rect, Response, ScrollArea, Sense, TextEdit, Ui, vec2};
use strum::VariantArray;

use crate::app::atlas::document::AtlasDocument;
use crate::app::atlas::inspected::{InspectedSheet, ShownSheet};
use crate::app::theme;
use crate::app::widgets::{self, form};

use crate::atlas::{Compression, FrameReport, Map};
use crate::render::atlas::AtlasView;
use crate::render::colour_map;
use crate::support::text;

const ROW_HEIGHT: f32 = 18.0;
const CELL_WIDTHS: Rangef = Rangef { min: 38.0, max: 76.0 };
/// For the names and the margins.
const LEAST_WIDTH_BESIDE_CELLS: f32 = 110.0;

#[derive(Clone, Copy, Default, PartialEq)]
enum Order {
    #[default]
    WorstFirst,
    Name,
    Lod(usize),
}

#[derive(Clone, Copy, Default, PartialEq, strum::Display, VariantArray)]
enum Metric {
    #[default]
    Bleed,
    Reach,
    Halo,
    Fade,
    #[strum(to_string = "Block error")]
    CompressionError,
    #[strum(to_string = "Lost coverage")]
    LostCoverage,
}

impl Metric {
    /// The view that shows it.
    fn view(self) -> AtlasView {
        match self {
            Self::Bleed => AtlasView::Bleed,
            Self::Reach => AtlasView::Reach,
            Self::Halo => AtlasView::Halo,
            Self::Fade | Self::LostCoverage => AtlasView::Alpha,
            Self::CompressionError => AtlasView::Compression,
        }
    }
}

#[derive(Clone, Default, PartialEq)]
struct Query {
    search: String,
    metric: Metric,
    /// That of the view.
    map: Option<Map>,
    order: Order,
}

#[derive(Default)]
pub(crate) struct FramesPanel {
    query: Query,
    /// The frames that the query finds, in its order.
    rows: Vec<usize>,
    listed: Option<(ShownSheet, Query)>,
    /// The selection that the table last scrolled to.
    followed: Option<usize>,
}

impl Query {
    fn values<'a>(&self, frame: &'a FrameReport) -> &'a [f32] {
        let map = frame.map(self.map.unwrap_or(Map::Colour));
        match self.metric {
            Metric::Bleed => &map.bleed,
            Metric::Reach => &frame.reach,
            Metric::Halo => &frame.halo,
            Metric::Fade => &frame.fade,
            Metric::LostCoverage => &frame.lost_coverage,
            Metric::CompressionError => &map.compression_error,
        }
    }

    fn rows(&self, inspected: &InspectedSheet) -> Vec<usize> {
        let sheet = &inspected.sheet;
        let report = inspected.report();
        let search = self.search.to_lowercase();
        let frames = &report.frames;
        let mut rows: Vec<usize> =
            (0..frames.len()).filter(|row| sheet.frames[*row].label().to_lowercase().contains(&search)).collect();
        // Shares are never negative, so they order as their bits do.
        let largest_first = |value: f32| std::cmp::Reverse(value.to_bits());
        match self.order {
            Order::Name => rows.sort_by_key(|row| &frames[*row].name),
            Order::Lod(lod) => {
                rows.sort_by_key(|row| largest_first(self.values(&frames[*row]).get(lod).copied().unwrap_or(0.0)))
            }
            Order::WorstFirst => rows.sort_by_cached_key(|row| {
                largest_first(self.values(&frames[*row]).iter().copied().fold(0.0, f32::max))
            }),
        }
        rows
    }
}

impl FramesPanel {
    pub(crate) fn show(&mut self, ui: &mut Ui, document: &mut AtlasDocument, shown: &ShownSheet) {
        let report = shown.value.report();
        let sheet = &shown.value.sheet;
        let frames = &report.frames;
        self.query.map = Some(document.view.map);
        let mut offered = Metric::VARIANTS.to_vec();
        if report.conditions.compress == Compression::None {
            offered.retain(|metric| *metric != Metric::CompressionError);
        }
        if report.conditions.sampling.alpha_test.is_none() {
            offered.retain(|metric| *metric != Metric::LostCoverage);
        }
        if sheet.model.is_some() {
            offered = vec![Metric::Bleed, Metric::Reach];
        }
        if !offered.contains(&self.query.metric) {
            self.query.metric = Metric::Bleed;
        }
        widgets::toolbar(ui, |ui| {
            let metrics = offered.iter().map(|metric| form::Choice::new(*metric, metric));
            let help = form::Help::Text("Which measurement the table lists.");
            form::dropdown(ui, "Table of", help, 70.0, &mut self.query.metric, metrics.collect());
            let search = TextEdit::singleline(&mut self.query.search)
                .hint_text("Search frames")
                .background_color(theme::palette(ui).frame);
            ui.add(search.desired_width(120.0))
                .accessible_name("Search frames")
                .on_hover_text("List only frames with this in their name.");
            ui.weak(format!("{} of {}", text::count(self.rows.len()), text::count(frames.len())));
        });
        let wanted = Some((shown.clone(), self.query.clone()));
        if self.listed != wanted {
            // Another result has the selected frame in another row.
            if self.listed.as_ref().is_some_and(|(listed, _)| listed != shown) {
                self.followed = None;
            }
            self.rows = self.query.rows(&shown.value);
            self.listed = wanted;
            ui.ctx().request_repaint();
        }
        if self.rows.is_empty() {
            return widgets::placeholder(ui, "No frame has that in its name.");
        }
        let least_width = LEAST_WIDTH_BESIDE_CELLS + CELL_WIDTHS.min * (report.max_lod + 1) as f32;
        widgets::at_least_as_wide(ui, least_width, |ui| self.table(ui, document, shown));
    }

    fn table(&mut self, ui: &mut Ui, document: &mut AtlasDocument, shown: &ShownSheet) {
        let sheet = &shown.value.sheet;
        let lods = shown.value.report().max_lod as usize + 1;
        ui.spacing_mut().item_spacing.y = 0.0;
        self.header(ui, lods);

        let mut table = ScrollArea::vertical().auto_shrink(false);
        let is_new_selection = self.followed != document.selection;
        self.followed = document.selection;
        if is_new_selection && let Some(row) = self.rows.iter().position(|frame| Some(*frame) == document.selection) {
            table = table.vertical_scroll_offset(
                (row as f32 * ROW_HEIGHT - ui.available_height() / 2.0 + ROW_HEIGHT / 2.0).max(0.0),
            );
        }
        table.show_rows(ui, ROW_HEIGHT, self.rows.len(), |ui, visible| {
            for index in self.rows[visible].iter().copied() {
                let response = self.row(ui, &shown.value, document, index);
                if response.clicked()
                    && let Some(pointer) = response.interact_pointer_pos()
                {
                    document.go_to(sheet, index);
                    self.followed = Some(index);
                    if let Some(lod) = (0..lods).find(|lod| cell(response.rect, lods, *lod).contains(pointer)) {
                        document.step_to(lod as f32);
                        document.view.view = self.query.metric.view();
                    }
                }
            }
        });
    }

    fn header(&mut self, ui: &mut Ui, lods: usize) {
        let (row, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT + 2.0), Sense::hover());
        let name = (name_cell(row, lods), Order::Name, "Frame".to_owned(), Align2::LEFT_CENTER);
        let columns =
            (0..lods).map(|lod| (cell(row, lods, lod), Order::Lod(lod), format!("LOD {lod}"), Align2::CENTER_CENTER));
        for (rect, order, title, align) in std::iter::once(name).chain(columns) {
            let response = ui.interact(rect, ui.scope_id().with(&title), Sense::click());
            response.widget_info(|| {
                egui::WidgetInfo::labeled(egui::accesskit::Role::Button, true, format!("Sort by {title}"))
            });
            let palette = theme::palette(ui);
            let colour =
                if self.query.order == order || response.hovered() { palette.accent } else { palette.weak_text };
            ui.painter().text(align.pos_in_rect(&rect), align, title, FontId::proportional(12.0), colour);
            if response.on_hover_text("Sort by this column; again for worst first.").clicked() {
                self.query.order = if self.query.order == order { Order::WorstFirst } else { order };
            }
        }
    }

    fn row(&self, ui: &mut Ui, inspected: &InspectedSheet, document: &AtlasDocument, index: usize) -> Response {
        let frame = &inspected.report().frames[index];
        let label = inspected.sheet.frames[index].label();
        let threshold = inspected.report().threshold;
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::accesskit::Role::Button, true, &label));
        let palette = theme::palette(ui);
        let font = FontId::proportional(12.5);
        let values = self.query.values(frame);
        if document.selection == Some(index) || response.hovered() {
            ui.painter().rect_filled(
                rect,
                0.0,
                if document.selection == Some(index) { palette.selected } else { palette.control },
            );
        }
        let name = name_cell(rect, inspected.report().max_lod as usize + 1);
        ui.painter_at(name).text(name.left_center(), Align2::LEFT_CENTER, &label, font.clone(), palette.text);
        for (lod, value) in values.iter().enumerate() {
            let cell = cell(rect, values.len(), lod);
            let share = (value / document.view.range).sqrt();
            let mut colour = palette.weak_text;
            if *value > threshold {
                ui.painter().rect_filled(cell.shrink(1.0), 2.0, theme::opaque(colour_map::HEAT.at(share)));
                colour = if share > 0.6 { Color32::BLACK } else { Color32::WHITE };
            }
            ui.painter().text(cell.center(), Align2::CENTER_CENTER, text::percent(*value), font.clone(), colour);
        }
        response
    }
}

/// The cells stand at the right, clear of the scroll bar, and leave the rest of the row for the name.
fn cell(row: Rect, lods: usize, lod: usize) -> Rect {
    let width = CELL_WIDTHS.clamp(row.width() * 0.6 / lods as f32);
    let left = row.right() - 14.0 - width * (lods - lod) as f32;
    Rect::from_x_y_ranges(left..=left + width, row.y_range())
}

fn name_cell(row: Rect, lods: usize) -> Rect {
    Rect::from_x_y_ranges(row.left() + f32::from(theme::PANEL_MARGIN)..=cell(row, lods, 0).left() - 4.0, row.y_range())
}
