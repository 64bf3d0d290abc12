//! Rows of settings. A row's tooltip is the help of its command-line flag, so each is written once.

use std::ops::RangeInclusive;

use clap::{Args, ValueEnum};
use egui::emath::Numeric;
use egui::{Button, ComboBox, Label, Response, Slider, Ui, vec2};

use crate::app::theme;

/// Room for the number beside a slider.
const NUMBER_WIDTH: f32 = 56.0;
/// What a unit adds to that.
const UNIT_WIDTH: f32 = 32.0;
const LEAST_TRACK_WIDTH: f32 = 24.0;
/// The room that most controls need.
pub(crate) const CONTROL_WIDTH: f32 = LEAST_TRACK_WIDTH + NUMBER_WIDTH;

/// What a setting does to the picture.
#[derive(Clone, Copy)]
pub(crate) enum Help {
    Text(&'static str),
    /// Looked up only when the pointer asks for it.
    Flag(fn(&str) -> String, &'static str),
}

impl Help {
    /// The help of a field of the settings `S`.
    pub(crate) fn flag<S: Args>(field: &'static str) -> Self {
        debug_assert!(!flag_help::<S>(field).is_empty(), "the setting {field} has no help");
        Self::Flag(flag_help::<S>, field)
    }

    /// Makes this the tooltip of a control.
    pub(crate) fn attach(self, response: Response) -> Response {
        response.on_hover_ui(|ui| {
            match self {
                Self::Text(text) => ui.label(text),
                Self::Flag(look_up, field) => ui.label(look_up(field)),
            };
        })
    }
}

fn flag_help<S: Args>(field: &str) -> String {
    let command = S::augment_args(clap::Command::new("help"));
    let flag = command.get_arguments().find(|flag| flag.get_id() == field);
    flag.and_then(|flag| Some(format!("{}.\nOn the command line: --{}", flag.get_help()?, flag.get_long()?)))
        .unwrap_or_default()
}

/// A label, and then a control that takes the rest of the row.
pub(crate) fn row<R>(ui: &mut Ui, label: &str, help: Help, control: impl FnOnce(&mut Ui) -> R) -> R {
    row_needing(ui, CONTROL_WIDTH, label, help, control)
}

/// In a panel that hasn't `control_width` left beside the label, the control goes under it.
pub(crate) fn row_needing<R>(
    ui: &mut Ui,
    control_width: f32,
    label: &str,
    help: Help,
    control: impl FnOnce(&mut Ui) -> R,
) -> R {
    let room_beside = ui.available_width() - theme::LABEL_WIDTH - ui.spacing().item_spacing.x;
    if room_beside < control_width {
        help.attach(ui.add(Label::new(label).truncate()));
        return ui.horizontal(control).inner;
    }
    let row = ui.horizontal(|ui| {
        ui.allocate_ui(vec2(theme::LABEL_WIDTH, ui.spacing().interact_size.y), |ui| {
            ui.set_width(theme::LABEL_WIDTH);
            help.attach(ui.add(Label::new(label).truncate()));
        });
        control(ui)
    });
    row.inner
}

pub(crate) fn slider<N: Numeric>(
    ui: &mut Ui,
    label: &str,
    help: Help,
    value: &mut N,
    range: RangeInclusive<N>,
    dress: impl FnOnce(Slider<'_>) -> Slider<'_>,
) {
    row(ui, label, help, |ui| {
        let slider = dress(Slider::new(value, range));
        help.attach(wide_slider(ui, label, ui.available_width(), slider));
    });
}

/// As [`slider`], with a unit such as "blocks" after its number.
pub(crate) fn slider_in<N: Numeric>(
    ui: &mut Ui,
    label: &str,
    unit: &str,
    help: Help,
    value: &mut N,
    range: RangeInclusive<N>,
    dress: impl FnOnce(Slider<'_>) -> Slider<'_>,
) {
    row_needing(ui, CONTROL_WIDTH + UNIT_WIDTH, label, help, |ui| {
        let slider = dress(Slider::new(value, range).suffix(format!(" {unit}")));
        help.attach(wide_slider(ui, label, ui.available_width() - UNIT_WIDTH, slider));
    });
}

/// A slider that, with its number, is this wide.
pub(crate) fn wide_slider(ui: &mut Ui, name: &str, width: f32, slider: Slider<'_>) -> Response {
    ui.spacing_mut().slider_width = (width - NUMBER_WIDTH).max(LEAST_TRACK_WIDTH);
    ui.add(slider).accessible_name(name)
}

pub(crate) fn checkbox(ui: &mut Ui, label: &str, help: Help, value: &mut bool) {
    help.attach(ui.checkbox(value, label));
}

/// A checkbox for a setting that is stored as its opposite.
pub(crate) fn inverted_checkbox(ui: &mut Ui, label: &str, help: Help, opposite: &mut bool) {
    let mut value = !*opposite;
    checkbox(ui, label, help, &mut value);
    *opposite = !value;
}

/// One of a setting's values.
pub(crate) struct Choice<T> {
    pub value: T,
    pub text: String,
    /// Shown in place of the setting's own help.
    pub help: Option<String>,
}

impl<T> Choice<T> {
    pub(crate) fn new(value: T, text: impl ToString) -> Self {
        Self { value, text: text.to_string(), help: None }
    }

    fn tooltip(&self, help: Help, response: Response) -> Response {
        match &self.help {
            Some(own) => response.on_hover_text(own),
            None => help.attach(response),
        }
    }
}

/// Each value of a command-line enum.
pub(crate) fn variants<T: ValueEnum>() -> Vec<Choice<T>> {
    let choice = |value: &T| {
        let possible = value.to_possible_value()?;
        let (first, rest) = possible.get_name().split_at(1);
        // Names such as f16 are terms, and keep their case.
        let first =
            if rest.contains(|letter: char| letter.is_ascii_digit()) { first.to_owned() } else { first.to_uppercase() };
        Some(Choice {
            value: value.clone(),
            text: first + &rest.replace('-', " "),
            help: possible.get_help().map(|help| format!("{help}.")),
        })
    };
    T::value_variants().iter().filter_map(choice).collect()
}

pub(crate) fn numbers(values: impl IntoIterator<Item = u32>) -> Vec<Choice<u32>> {
    values.into_iter().map(|value| Choice::new(value, value)).collect()
}

/// A row of buttons, of which one is down. Each is named after `label` for assistive tools.
pub(crate) fn buttons<T: PartialEq>(ui: &mut Ui, label: &str, help: Help, value: &mut T, choices: Vec<Choice<T>>) {
    let spacing = std::mem::replace(&mut ui.spacing_mut().item_spacing.x, 2.0);
    let last = choices.len().saturating_sub(1);
    for (index, choice) in choices.into_iter().enumerate() {
        if index == last {
            ui.spacing_mut().item_spacing.x = spacing;
        }
        let button = ui
            .add(Button::new(&choice.text).selected(*value == choice.value))
            .accessible_name(format!("{label} {}", choice.text));
        if choice.tooltip(help, button).clicked() {
            *value = choice.value;
        }
    }
}

pub(crate) fn button_row<T: PartialEq>(ui: &mut Ui, label: &str, help: Help, value: &mut T, choices: Vec<Choice<T>>) {
    row(ui, label, help, |ui| {
        ui.spacing_mut().button_padding.x = 5.0;
        ui.horizontal_wrapped(|ui| buttons(ui, label, help, value, choices));
    });
}

pub(crate) fn dropdown<T: PartialEq>(
    ui: &mut Ui,
    label: &str,
    help: Help,
    width: f32,
    value: &mut T,
    choices: Vec<Choice<T>>,
) {
    let current =
        choices.iter().find(|choice| choice.value == *value).map(|choice| choice.text.clone()).unwrap_or_default();
    let list =
        ComboBox::from_id_salt(label).selected_text(current).width(width).height(400.0).truncate().show_ui(ui, |ui| {
            for choice in choices {
                if choice.tooltip(help, ui.selectable_label(*value == choice.value, &choice.text)).clicked() {
                    *value = choice.value;
                }
            }
        });
    help.attach(list.response.accessible_name(label));
}

pub(crate) fn dropdown_row<T: PartialEq>(ui: &mut Ui, label: &str, help: Help, value: &mut T, choices: Vec<Choice<T>>) {
    row(ui, label, help, |ui| dropdown(ui, label, help, ui.available_width(), value, choices));
}

/// Edits a setting whose default is fitted to the data. It stays unset until it is changed.
pub(crate) fn override_default<T: Clone + PartialEq>(setting: &mut Option<T>, fitted: T, edit: impl FnOnce(&mut T)) {
    let current = setting.clone().unwrap_or(fitted);
    let mut edited = current.clone();
    edit(&mut edited);
    if edited != current {
        *setting = Some(edited);
    }
}
