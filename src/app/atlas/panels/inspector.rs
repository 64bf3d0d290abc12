//! Why a sample of the selected frame has its value; with no frame selected, the whole atlas.

use egui::{Ui, vec2};
use glam::UVec2;

use crate::app::atlas::document::AtlasDocument;
use crate::app::atlas::focus::Focus;
use crate::app::atlas::inspected::{InspectedSheet, ShownSheet};
use crate::app::theme;
use crate::app::widgets::form::{self, Choice, Help};
use crate::app::widgets::{bar, facts, section};

use crate::atlas::sampling::extend::Edge;
use crate::atlas::sheet::sides;
use crate::atlas::{FixKind, Frame, PackRules, Sheet, TexelOwner, TexelRect};
use crate::support::text;
use crate::texture::texels::Texels;

/// How many of the frames under one tap are named.
const OWNERS_NAMED: usize = 3;

pub(crate) fn show(ui: &mut Ui, document: &mut AtlasDocument, shown: &ShownSheet) {
    let inspected = &shown.value;
    let sheet = &inspected.sheet;
    let report = inspected.report();
    let palette = theme::palette(ui);
    let Some(index) = document.selection else {
        section(ui, "Frames that bleed");
        for (lod, count) in report.bleeding_frames.iter().enumerate() {
            bar(
                ui,
                &format!("LOD {lod}"),
                *count as f32 / sheet.frames.len() as f32,
                &text::count(*count),
                palette.bad,
            );
        }
        ui.add_space(6.0);
        ui.weak("Click a frame, in the atlas or in the table, for its own numbers.");
        return;
    };
    let frame = &sheet.frames[index];
    ui.strong(frame.label());
    let mut rows = frame_facts(frame);
    let focus = document.focus.as_ref().filter(|focus| focus.place.frame == index);
    if let Some(Focus { gutter, .. }) = focus {
        let none = if frame.island.is_some() { "None near" } else { "None" };
        let texels = |count: u32| text::counted(count as usize, "texel");
        rows.push(("Neighbour", gutter.has.map_or(none.to_owned(), |gap| format!("{} away", texels(gap)))));
        rows.push(match frame.island {
            Some(_) => ("Needs", format!("{} to it, for LOD {}", texels(gutter.needs), report.max_lod)),
            None => ("Reads", format!("{} out, to LOD {}", texels(gutter.needs), report.max_lod)),
        });
    }
    facts(ui, rows);
    if document.settings.fix == Some(FixKind::Repack) {
        section(ui, "When packed");
        edge_override(ui, &mut document.settings.rules, frame);
    }
    if let Some(focus) = focus
        && let Some(culprit) = sample(ui, focus, inspected, document.probe.is_some())
    {
        document.go_to(sheet, culprit);
    }
    let maps = &report.frames[index].maps;
    if !maps.is_empty() {
        section(ui, "Worst bleed in other maps");
        for (map, measured) in maps {
            let worst = measured.bleed.iter().copied().fold(0.0, f32::max);
            bar(ui, &map.to_string(), worst, &text::percent(worst), palette.bad);
        }
    }
}

/// Where it is, and how it is stored.
fn frame_facts(frame: &Frame) -> Vec<(&'static str, String)> {
    let mut rows = vec![("Rect", frame.rect.to_string())];
    if frame.rotation != 0 {
        rows.push(("Turned", format!("{}° clockwise", frame.rotation)));
    }
    if frame.flip.any() {
        let axes = [("x", frame.flip.x), ("y", frame.flip.y)];
        let mirrored = axes.into_iter().filter(|(_, is_mirrored)| *is_mirrored).map(|(axis, _)| axis);
        rows.push(("Mirrored", text::list(mirrored)));
    }
    if frame.is_trimmed() {
        rows.push(("Trimmed", format!("from {} at {}", sides(frame.source_size), text::list(frame.offset.to_array()))));
    }
    rows
}

/// Returns the neighbour to blame if the user asks to see it.
fn sample(ui: &mut Ui, focus: &Focus, inspected: &InspectedSheet, is_probed: bool) -> Option<usize> {
    let Focus { place, explanation, culprit, .. } = focus;
    let sheet = &inspected.sheet;
    let page = sheet.frames.get(place.frame)?.page;
    section(ui, &format!("{} at LOD {}", if is_probed { "Picked sample" } else { "Worst sample" }, place.lod));
    let measured = inspected.measurement().frames[place.frame].map(place.map);
    let foreign = measured.sample(explanation.position, sheet.pages[page].size(), place.lod as f32)?;
    let at = format!("{:.1}, {:.1}", explanation.position.x, explanation.position.y);
    facts(
        ui,
        [
            ("At", at),
            ("Takes", format!("bleed {}, reach {}", text::percent(foreign.bleed()), text::percent(foreign.reach()))),
        ],
    );
    let mut asked = None;
    if let Some(culprit) = *culprit {
        let help = Help::Text("The frame that gives this sample most of its foreign colour. Click to go to it.");
        let button = egui::Button::new(sheet.frames[culprit].label()).truncate();
        let response = form::row(ui, "To blame", help, |ui| {
            help.attach(ui.add(button).accessible_name("Go to the neighbour to blame"))
        });
        if response.clicked() {
            asked = Some(culprit);
        }
    }
    let levels = &inspected.map(page, place.map).levels;
    let lod = levels.clamp(place.lod) as usize;
    for tap in &explanation.taps {
        let texel = tap.texel.min(levels.sampled[lod].size() - 1);
        let value = levels.sampled[lod].at(texel);
        let plain = levels.plain[lod].at(texel);
        let mut details = format!("RGBA {}; {}", text::list(value), owners(sheet, place.frame, &tap.owners));
        if value != plain {
            let corner = texel - texel % levels.compression.block_side();
            let block = TexelRect::sized(corner, UVec2::splat(levels.compression.block_side()));
            details +=
                &format!(". It was {} before {}, in the block of {block}", text::list(plain), levels.compression);
        }
        ui.horizontal_top(|ui| {
            let (swatch, _) = ui.allocate_exact_size(vec2(14.0, 28.0), egui::Sense::hover());
            ui.painter().rect_filled(swatch, 2.0, theme::opaque(value));
            ui.vertical(|ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                ui.label(format!("{} of texel {}, {}", text::percent(tap.weight), tap.texel.x, tap.texel.y));
                ui.label(egui::RichText::new(details).small().weak());
            });
        });
    }
    asked
}

/// Such as "own 50%, rock.png 25%, gutter 25%".
fn owners(sheet: &Sheet, own: usize, owners: &[TexelOwner]) -> String {
    let total = |owners: &[TexelOwner]| owners.iter().map(|owner| owner.share).sum::<f32>();
    let (named, others) = owners.split_at(owners.len().min(OWNERS_NAMED));
    let mut parts = Vec::new();
    let mut add = |name: &str, share: f32| {
        if share > 1e-6 {
            parts.push(format!("{name} {}", text::percent(share)));
        }
    };
    for owner in named {
        let name = if owner.frame == own { "own".into() } else { sheet.frames[owner.frame].label() };
        add(&name, owner.share);
    }
    add("others", total(others));
    add("gutter", 1.0 - total(owners));
    text::list(parts)
}

fn edge_override(ui: &mut Ui, rules: &mut PackRules, frame: &Frame) {
    let name = frame.label().into_owned();
    let lists = [(Edge::Tile, &mut rules.tile), (Edge::CutOut, &mut rules.cut_out)];
    let before = lists.iter().find(|(_, names)| names.contains(&name)).map(|(edge, _)| *edge);
    let choices =
        [Choice::new(None, "Auto"), Choice::new(Some(Edge::Tile), "Tile"), Choice::new(Some(Edge::CutOut), "Cut-out")];
    let help = "A tile's edge is extruded, and a cut-out gets a transparent gutter. Auto goes by the edge's alpha.";
    let mut chosen = before;
    form::button_row(ui, "Edge", Help::Text(help), &mut chosen, choices.into());
    if chosen == before {
        return;
    }
    for (edge, names) in lists {
        names.retain(|other| *other != name);
        if chosen == Some(edge) {
            names.push(name.clone());
        }
    }
}
