//! Why a sample of the selected frame has its value; with no frame selected, the whole atlas.

use egui::{Ui, vec2};
use glam::UVec2;

use crate::app::atlas::fix::Way;
use crate::app::atlas::model::{Focus, Model};
use crate::app::atlas::scene::{Scene, Shown};
use crate::app::theme;
use crate::app::widgets::form::{self, Choice, Help};
use crate::app::widgets::{bar, facts, section};
use crate::atlas::fix::pack::PackSettings;
use crate::atlas::sampling::extend::Edge;
use crate::atlas::sheet::sides;
use crate::atlas::{Frame, Sheet, TexelRect};
use crate::support::text;
use crate::texture::texels::Texels;

/// How many of the frames under one tap are named.
const OWNERS_NAMED: usize = 3;

pub fn show(ui: &mut Ui, model: &mut Model, shown: &Shown) {
    let scene @ Scene { sheet, report, .. } = &shown.value;
    let palette = theme::palette(ui);
    let Some(index) = model.selection else {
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
    let mut rows = vec![("Rect", frame.rect.to_string())];
    rows.extend((frame.rotation != 0).then(|| ("Turned", format!("{}° clockwise", frame.rotation))));
    rows.extend(frame.flip.any().then(|| {
        (
            "Mirrored",
            text::list(["x", "y"].iter().zip(0..).filter_map(|(axis, at)| frame.flip.test(at).then_some(axis))),
        )
    }));
    rows.extend(
        frame.is_trimmed().then(|| {
            ("Trimmed", format!("from {} at {}", sides(frame.source_size), text::list(frame.offset.to_array())))
        }),
    );
    let focus = model.focus.as_ref().filter(|focus| focus.place.frame == index);
    if let Some(Focus { gutter, .. }) = focus {
        let has = gutter.has.map_or("no neighbour".to_owned(), |(texels, _)| format!("has {texels}"));
        rows.push(("Gutter", format!("{has}, needs {} for LOD {}", gutter.needs, report.max_lod)));
    }
    facts(ui, rows);
    if model.fix.way == Some(Way::Repack) {
        section(ui, "When packed");
        edge_override(ui, &mut model.fix.pack, frame);
    }
    if let Some(culprit) = focus.and_then(|focus| sample(ui, focus, scene, model.probe.is_some())) {
        model.go_to(sheet, culprit);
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

/// Returns the neighbour to blame if the user asks to see it.
fn sample(ui: &mut Ui, focus: &Focus, scene: &Scene, is_probed: bool) -> Option<usize> {
    let Focus { place, explanation, culprit, .. } = focus;
    let sheet = &scene.sheet;
    let page = sheet.frames.get(place.frame)?.page;
    section(ui, &format!("{} at LOD {}", if is_probed { "Picked sample" } else { "Worst sample" }, place.lod));
    let measured = scene.measurement.frames[place.frame].map(place.map);
    let foreign = measured.sample(explanation.position, sheet.pages[page].size(), place.lod as f32)?;
    let at = format!("{:.1}, {:.1}", explanation.position.x, explanation.position.y);
    facts(
        ui,
        [("At", at), ("Takes", format!("bleed {}, reach {}", text::percent(foreign.y), text::percent(foreign.x)))],
    );
    let asked = culprit.filter(|culprit| {
        let help = Help::Text("The frame that gives this sample most of its foreign colour. Click to go to it.");
        let button = egui::Button::new(sheet.frames[*culprit].label()).truncate();
        form::row(ui, "To blame", help, |ui| {
            help.attach(ui.add(button).accessible_name("Go to the neighbour to blame")).clicked()
        })
    });
    let levels = &scene.image(page, place.map).levels;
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
fn owners(sheet: &Sheet, own: usize, owners: &[(usize, f32)]) -> String {
    let name = |frame: usize| if frame == own { "own".into() } else { sheet.frames[frame].label() };
    let named = owners.iter().take(OWNERS_NAMED).map(|(frame, share)| (name(*frame), *share));
    let shares = |skipped: usize| owners.iter().skip(skipped).map(|(_, share)| share).sum::<f32>();
    let rest = [("others".into(), shares(OWNERS_NAMED)), ("gutter".into(), 1.0 - shares(0))];
    text::list(
        named
            .chain(rest)
            .filter(|(_, share)| *share > 1e-6)
            .map(|(name, share)| format!("{name} {}", text::percent(share))),
    )
}

fn edge_override(ui: &mut Ui, pack: &mut PackSettings, frame: &Frame) {
    let name = frame.label().into_owned();
    let lists = [(Edge::Tile, &mut pack.tile), (Edge::CutOut, &mut pack.cut_out)];
    let before = lists.iter().find(|(_, names)| names.contains(&name)).map(|(edge, _)| *edge);
    let choices =
        [Choice::new(None, "Auto"), Choice::new(Some(Edge::Tile), "Tile"), Choice::new(Some(Edge::CutOut), "Cut-out")];
    let help = "A tile's edge is extruded, and a cut-out gets a transparent gutter. Auto goes by the edge's alpha.";
    let mut chosen = before;
    form::button_row(ui, "Edge", Help::Text(help), &mut chosen, choices.into());
    for (edge, names) in lists.into_iter().filter(|_| chosen != before) {
        names.retain(|other| *other != name);
        names.extend((chosen == Some(edge)).then(|| name.clone()));
    }
}
