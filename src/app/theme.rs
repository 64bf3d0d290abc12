//! Every colour and spacing that is the app's own.

use egui::{Color32, CornerRadius, FontId, Stroke, TextStyle, Theme, Ui, Visuals, vec2};

pub(crate) const PANEL_MARGIN: i8 = 8;
/// Of the labels in a form.
pub(crate) const LABEL_WIDTH: f32 = 72.0;
/// Behind every picture, in both themes, as the shaders have it.
pub(crate) const CANVAS: Color32 = Color32::from_rgb(19, 21, 26);
/// For what is drawn over a picture.
pub(crate) const OVERLAY_FILL: Color32 = Color32::from_rgba_premultiplied(10, 11, 14, 205);
pub(crate) const OVERLAY_TEXT: Color32 = Color32::from_rgb(222, 226, 234);
pub(crate) const GRID_LINE: Color32 = Color32::from_rgba_premultiplied(0, 0, 0, 110);
pub(crate) const SELECTION: Stroke = Stroke { width: 2.0, color: Color32::WHITE };
/// Of x, y and z.
pub(crate) const AXES: [Color32; 3] =
    [Color32::from_rgb(240, 104, 96), Color32::from_rgb(130, 206, 98), Color32::from_rgb(98, 160, 250)];

pub(crate) struct Palette {
    /// The menu bar, tab bars and the gaps between panels.
    pub frame: Color32,
    pub panel: Color32,
    pub control: Color32,
    pub hovered: Color32,
    pub text: Color32,
    pub strong_text: Color32,
    pub weak_text: Color32,
    pub accent: Color32,
    pub selected: Color32,
    pub good: Color32,
    pub warning: Color32,
    pub bad: Color32,
}

const DARK: Palette = Palette {
    frame: Color32::from_rgb(17, 18, 22),
    panel: Color32::from_rgb(30, 33, 39),
    control: Color32::from_rgb(47, 51, 60),
    hovered: Color32::from_rgb(63, 69, 81),
    text: Color32::from_rgb(208, 213, 222),
    strong_text: Color32::from_rgb(248, 250, 253),
    weak_text: Color32::from_rgb(148, 156, 170),
    accent: Color32::from_rgb(92, 170, 245),
    selected: Color32::from_rgb(38, 98, 164),
    good: Color32::from_rgb(104, 208, 150),
    warning: Color32::from_rgb(240, 190, 90),
    bad: Color32::from_rgb(255, 128, 112),
};

const LIGHT: Palette = Palette {
    frame: Color32::from_rgb(219, 223, 230),
    panel: Color32::from_rgb(247, 248, 250),
    control: Color32::from_rgb(226, 230, 236),
    hovered: Color32::from_rgb(206, 213, 223),
    text: Color32::from_rgb(36, 41, 50),
    strong_text: Color32::BLACK,
    weak_text: Color32::from_rgb(70, 78, 92),
    accent: Color32::from_rgb(22, 104, 196),
    selected: Color32::from_rgb(168, 206, 248),
    good: Color32::from_rgb(14, 120, 68),
    warning: Color32::from_rgb(146, 94, 0),
    bad: Color32::from_rgb(190, 42, 30),
};

/// On the `Ui` around a result that may no longer hold.
pub(crate) const STALE_TAG: &str = "stale";
const STALE_DARK: Palette = Palette { good: DARK.weak_text, ..DARK };
const STALE_LIGHT: Palette = Palette { good: LIGHT.weak_text, ..LIGHT };

pub(crate) fn is_stale(ui: &Ui) -> bool {
    ui.stack().iter().any(|level| level.tags().contains(STALE_TAG))
}

/// Around a stale result `good` is grey, so that no panel can show a stale green.
pub(crate) fn palette(ui: &Ui) -> &'static Palette {
    if !is_stale(ui) {
        return palette_of(ui.visuals());
    }
    if ui.visuals().dark_mode { &STALE_DARK } else { &STALE_LIGHT }
}

pub(crate) fn palette_of(visuals: &Visuals) -> &'static Palette {
    if visuals.dark_mode { &DARK } else { &LIGHT }
}

/// A colour from the renderer, without its alpha.
pub(crate) fn opaque([red, green, blue, _]: [u8; 4]) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub(crate) fn install(ctx: &egui::Context) {
    for (theme, palette) in [(Theme::Dark, &DARK), (Theme::Light, &LIGHT)] {
        ctx.style_mut_of(theme, |style| {
            apply_palette(&mut style.visuals, palette);
            style.spacing.item_spacing = vec2(6.0, 5.0);
            style.spacing.button_padding = vec2(7.0, 2.0);
            style.spacing.tooltip_width = 320.0;
            // With no handle showing, a panel that scrolls looks cut off.
            style.spacing.scroll.dormant_handle_opacity = 0.4;
            style.interaction.selectable_labels = false;
            style.text_styles.insert(TextStyle::Small, FontId::proportional(11.0));
            style.text_styles.insert(TextStyle::Heading, FontId::proportional(16.0));
            style.text_styles.insert(TextStyle::Monospace, FontId::monospace(12.0));
        });
    }
}

fn apply_palette(visuals: &mut Visuals, palette: &Palette) {
    visuals.panel_fill = palette.frame;
    visuals.window_fill = palette.panel;
    visuals.extreme_bg_color = palette.frame;
    visuals.text_edit_bg_color = Some(palette.panel);
    visuals.faint_bg_color = palette.control.gamma_multiply(0.4);
    visuals.weak_text_color = Some(palette.weak_text);
    visuals.warn_fg_color = palette.warning;
    visuals.error_fg_color = palette.bad;
    visuals.selection.bg_fill = palette.selected;
    visuals.selection.stroke.color = palette.strong_text;
    visuals.slider_trailing_fill = true;
    let widgets = &mut visuals.widgets;
    for (widget, fill, text) in [
        (&mut widgets.noninteractive, palette.panel, palette.text),
        (&mut widgets.inactive, palette.control, palette.text),
        (&mut widgets.hovered, palette.hovered, palette.strong_text),
        (&mut widgets.active, palette.hovered, palette.strong_text),
        (&mut widgets.open, palette.control, palette.strong_text),
    ] {
        widget.bg_fill = fill;
        widget.weak_bg_fill = fill;
        widget.fg_stroke.color = text;
        widget.corner_radius = CornerRadius::same(3);
    }
    widgets.noninteractive.bg_stroke.color = palette.control;
}
