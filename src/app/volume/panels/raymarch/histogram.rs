//! A value window over the histogram of its channel.

use egui::{DragValue, Rect, Role, Sense, Stroke, Ui, WidgetInfo, lerp, remap, remap_clamp, vec2};

use crate::app::theme;
use crate::app::widgets::form::{self, Help};
use crate::support::text;
use crate::volume::shading::histogram::Histogram;

const BINS: usize = 64;
const HEIGHT: f32 = 34.0;
/// Room for two numbers as long as 0.002165.
const ENDS_WIDTH: f32 = 130.0;

/// Edits the ends, which are `fitted` until they are set, by dragging over the bars or by their numbers.
pub(super) fn value_window(
    ui: &mut Ui,
    label: &str,
    help: Help,
    setting: &mut Option<[f32; 2]>,
    fitted: [f32; 2],
    values: &Histogram,
) {
    let before = setting.unwrap_or(fitted);
    let mut ends = before;
    let [low, high] = values.range;
    form::row_needing(ui, ENDS_WIDTH, label, help, |ui| {
        ui.spacing_mut().button_padding.x = 2.0;
        let width = (ui.available_width() - ui.spacing().item_spacing.x) / 2.0;
        for (end, name) in ends.iter_mut().zip(["from", "to"]) {
            let number = DragValue::new(end).speed((high - low) / 300.0);
            let number = number.custom_formatter(|value, _| text::value(value));
            let field = ui.add_sized(vec2(width, ui.spacing().interact_size.y), number);
            help.attach(field.accessible_name(format!("{label} {name}")));
        }
    });

    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::click_and_drag());
    response.widget_info(|| WidgetInfo::labeled(Role::Image, ui.is_enabled(), format!("{label} histogram")));
    if low >= high {
        return;
    }
    let bars = rect.shrink2(vec2(3.0, 0.0));
    let x_of = |value: f32| remap_clamp(value, low..=high, bars.x_range());
    if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged()) {
        let held = ui.data_mut(|data| {
            let [from, to] = before.map(|end| (x_of(end) - pointer.x).abs());
            let nearer = usize::from(to < from);
            let held = data.get_temp_mut_or(response.id, nearer);
            *held = if response.drag_started() { nearer } else { *held };
            *held
        });
        ends[held] = remap(pointer.x, bars.x_range(), low..=high);
    }
    paint(ui, rect, bars, &values.bins::<BINS>(values.range), ends.map(x_of));

    if response.double_clicked() {
        *setting = None;
    } else if ends != before && (ends[1] - ends[0]).is_normal() {
        *setting = Some(ends);
    }
    response.on_hover_text(format!(
        "How many voxels have each value from {} to {}, on a logarithmic scale and without the background. \
         Drag an end of the window, or double-click to fit it to the data again.",
        text::value(low),
        text::value(high)
    ));
}

/// `ends` are places on screen.
fn paint(ui: &Ui, rect: Rect, bars: Rect, bins: &[f32], ends: [f32; 2]) {
    /// A bar for this share of the fullest bin is just visible.
    const FAINTEST: f32 = 1e-4;
    let palette = theme::palette(ui);
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, 2.0, palette.control);
    let window = ends[0].min(ends[1])..=ends[0].max(ends[1]);
    let fullest = bins.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
    for (index, share) in bins.iter().enumerate() {
        let [left, right] = [index, index + 1].map(|edge| lerp(bars.x_range(), edge as f32 / bins.len() as f32));
        let height = (share / fullest / FAINTEST).ln_1p() / FAINTEST.recip().ln_1p() * (bars.height() - 2.0);
        let colour = if window.contains(&f32::midpoint(left, right)) { palette.accent } else { palette.weak_text };
        painter.rect_filled(Rect::from_x_y_ranges(left..=right, bars.bottom() - height..=bars.bottom()), 0.0, colour);
    }
    for end in ends {
        painter.vline(end, rect.y_range(), Stroke::new(2.0, palette.strong_text));
    }
}
