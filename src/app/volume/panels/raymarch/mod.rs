//! The live raymarch.

pub(super) mod controls;
mod histogram;
mod legend;

use std::time::Duration;

use egui::{Align2, Pos2, Rect, Stroke, Ui};
use glam::{DVec2, DVec3, UVec2};

use crate::app::services::Services;
use crate::app::theme;
use crate::app::volume::document::VolumeDocument;
use crate::app::volume::prepared::ShownVolume;
use crate::app::volume::progressive::Progressive;
use crate::app::volume::sampled::Sampled;
use crate::app::volume::true_copies::TrueCopy;
use crate::app::widgets::form::{self, Choice, Help};
use crate::app::widgets::picture::pixels_of;
use crate::app::widgets::{self, orbit, overlay};
use crate::render::volume::{RaymarchSettings, RaymarchView, Shot, VolumeRenderer};
use crate::support::camera::Camera;

use crate::volume::shading::inspect::{PickRay, SamplePoint};
use crate::volume::{ChannelLoss, VolumeCheckSettings};

/// More would wrap the toolbar in a window 1280 points wide.
const MOST_MIP_BUTTONS: u32 = 7;

/// All that the picture depends on, but for the filter.
#[derive(Clone, PartialEq)]
struct RaymarchKey {
    sampled: Sampled,
    truth: Option<TrueCopy>,
    settings: RaymarchSettings,
    camera: Camera,
}

#[derive(Clone, Copy, PartialEq)]
enum TileFiltering {
    Hardware,
    Software,
}

#[derive(Default)]
pub(crate) struct RaymarchPanel {
    picture: Progressive<(RaymarchKey, TileFiltering)>,
    /// What a picture took with the sampler, to set the software filter against.
    hardware_time: Option<(RaymarchKey, Duration)>,
    /// A panel that is hidden in this frame has nothing to refine.
    is_on_screen: bool,
    /// `None` until it is first shown.
    size: Option<UVec2>,
}

impl RaymarchPanel {
    pub(crate) fn begin_frame(&mut self) {
        self.is_on_screen = false;
    }

    pub(crate) fn is_refining(&self) -> bool {
        self.is_on_screen && self.picture.is_refining()
    }

    /// In pixels, as it last was.
    pub(crate) fn size(&self) -> UVec2 {
        self.size.unwrap_or(UVec2::new(1280, 720))
    }

    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        document: &mut VolumeDocument,
        shown: &ShownVolume,
        renderer: &mut VolumeRenderer,
        services: &mut Services,
    ) {
        self.is_on_screen = true;
        widgets::toolbar(ui, |ui| toolbar(ui, &mut document.view, shown));
        comparison(ui, document, shown);
        part_shown(ui, document, shown);
        let response = widgets::canvas(ui, "Raymarch view");
        let rect = response.rect;
        let size = pixels_of(ui, rect);
        self.size = Some(size);

        let aspect = orbit::aspect(rect);
        let mut orbit = document.orbit_for(shown, aspect);
        if orbit::steer(&mut orbit, &response) {
            document.orbit = Some(orbit);
        }
        let camera = orbit.camera(aspect);
        document.viewpoint = shown.value.look().viewpoint(&camera, size.y, document.view.mip);

        let sampled = document.sampled(shown);
        let truth = document.true_copies.get(shown, document.view.view);
        let settings = RaymarchSettings { software_filter: false, ..document.view };
        let key = RaymarchKey { sampled: sampled.clone(), truth: truth.clone(), settings, camera };
        // Each picture is drawn with the sampler first, so that both times are of the same one.
        let has_hardware_time = self.hardware_time.as_ref().is_some_and(|(timed, _)| *timed == key);
        let software_filter = document.view.software_filter && has_hardware_time;
        let filter = if software_filter { TileFiltering::Software } else { TileFiltering::Hardware };
        let shot = sampled.shot(truth.as_ref(), RaymarchSettings { software_filter, ..settings });
        renderer.prepare_raymarch(&shot);
        self.picture.show(ui, rect, services, (key.clone(), filter), |target, rows| {
            renderer.raymarch(&shot, &camera, size.y, target, rows)
        });
        if let Some(time) = self.picture.time() {
            overlay::caption(ui, rect, Align2::RIGHT_BOTTOM, self.timing(&shot, time));
            if filter == TileFiltering::Hardware {
                self.hardware_time = Some((key, time));
            }
        }

        if response.clicked()
            && let Some(pointer) = response.interact_pointer_pos()
        {
            document.select(pick(document, &sampled, &shot, &camera, rect, pointer));
        }
        marks(ui, rect, document, &sampled, &camera);
        legend::show(ui, rect, &shot);
        if shot.view() == RaymarchView::Wipe {
            legend::wipe(ui, rect, &mut document.view.wipe, &shown.value);
        }
        if let Some(reason) = document.true_copies.why_missing(shown, document.view.view) {
            overlay::caption(ui, rect, Align2::LEFT_BOTTOM, reason);
        }
        if response.hovered() {
            let hint = "Click to inspect a sample. Drag to orbit, right-drag to pan, scroll to zoom. \
                F frames; [ and ] step the mip.";
            services.status = Some(hint.to_owned());
        }
    }

    fn timing(&self, shot: &Shot<'_>, time: Duration) -> String {
        let milliseconds = |time: Duration| format!("{:.1} ms", time.as_secs_f64() * 1e3);
        match &self.hardware_time {
            // The heatmaps filter in software whatever is set.
            Some((_, hardware)) if shot.settings.software_filter && !shot.view().is_error() => {
                format!("Hardware filter {}, software {}", milliseconds(*hardware), milliseconds(time))
            }
            _ => milliseconds(time),
        }
    }
}

fn toolbar(ui: &mut Ui, view: &mut RaymarchSettings, shown: &ShownVolume) {
    let mips = shown.value.built.mip_count();
    let has_reference = shown.value.reference.is_some();
    let mut views = form::variants();
    views.retain(|choice| has_reference || choice.value != RaymarchView::Difference);
    let help = Help::flag::<RaymarchSettings>;
    form::buttons(ui, "View", help("view"), &mut view.view, views);
    ui.separator();
    ui.weak("Mip");
    view.mip = view.mip.map(|mip| mip.min(mips - 1));
    let forced = (0..mips).map(|mip| Choice::new(Some(mip), mip));
    let choices = std::iter::once(Choice::new(None, "Auto")).chain(forced).collect();
    if mips <= MOST_MIP_BUTTONS && !has_reference {
        form::buttons(ui, "Mip", help("mip"), &mut view.mip, choices);
    } else {
        form::dropdown(ui, "Mip", help("mip"), 60.0, &mut view.mip, choices);
    }
}

/// Says how far the channel that is drawn is from the reference.
fn comparison(ui: &mut Ui, document: &mut VolumeDocument, shown: &ShownVolume) {
    if !document.wants_reference() || shown.value.built.is_imported() {
        return;
    }
    let label = &shown.value.built.svt.channel(shown.value.look().channel).label;
    let report = document.report(shown);
    let loss = report.as_ref().and_then(|report| report.value.difference.iter().find(|loss| loss.channel == *label));
    widgets::toolbar(ui, |ui| {
        if ui.button("Stop comparing").on_hover_text("Close the reference.").clicked() {
            document.stop_comparing();
        }
        if let Some([psnr, worst, total]) = loss.map(ChannelLoss::figures) {
            ui.label(format!("{label} beside the reference: PSNR {psnr}, worst voxel {worst}, total {total}"));
        }
    });
    if let Some(reference) = shown.value.reference.as_ref().filter(|reference| !reference.notes().is_empty()) {
        widgets::toolbar(ui, |ui| widgets::notes(ui, reference.notes()));
    }
}

/// Says so if this isn't the whole volume as it is, and offers the other way to see it.
fn part_shown(ui: &mut Ui, document: &mut VolumeDocument, shown: &ShownVolume) {
    let built = &shown.value.built;
    let region = shown.key.read.region;
    if built.halvings == 0 && region.is_none() {
        return;
    }
    widgets::toolbar(ui, |ui| {
        if let Some(corners) = region {
            widgets::notes(ui, [format!("Only the voxels from {:?} to {:?} are shown.", &corners[..3], &corners[3..])]);
            if ui.button("Show the whole").clicked() {
                document.show_region(None);
            }
            return;
        }
        widgets::notes(
            ui,
            [format!("Too large to show as it is: each voxel here is the mean of {}³.", 1_u64 << built.halvings)],
        );
        let button = ui
            .button("Show this part in full")
            .on_hover_text("Read only what lies around the selection, or the middle of the view, at full resolution.");
        if button.clicked() {
            let middle = shown.value.look().middle + built.svt.layout.origin;
            let voxel = document.selection.map_or(middle, |pick| pick.position.floor().as_ivec3());
            document.show_region(Some(built.region_around(voxel)));
        }
    });
}

fn pick(
    document: &VolumeDocument,
    sampled: &Sampled,
    shot: &Shot<'_>,
    camera: &Camera,
    rect: Rect,
    pointer: Pos2,
) -> Option<SamplePoint> {
    let look = &shot.look.look;
    let on_screen = (pointer - rect.center()) / (rect.size() / 2.0);
    let in_scene = camera.ray(DVec2::new(on_screen.x.into(), (-on_screen.y).into()));
    let ray = PickRay {
        sampler: sampled.sampler(),
        truth: sampled.shown.value.truth(),
        look,
        viewpoint: document.viewpoint,
        direction: (look.voxels_to_scene.matrix3.inverse() * in_scene).normalize(),
        bounds: shot.bounds(&document.viewpoint),
        density: document.view.density,
    };
    ray.most_telling_sample(VolumeCheckSettings::default().threshold)
}

/// The axes, and the selected sample in its page.
fn marks(ui: &Ui, rect: Rect, document: &VolumeDocument, sampled: &Sampled, camera: &Camera) {
    let painter = ui.painter_at(rect);
    let look = sampled.shown.value.look();
    let sampler = sampled.sampler();
    orbit::axis_gizmo(
        &painter,
        camera,
        rect,
        DVec3::AXES.map(|axis| (look.voxels_to_scene.matrix3 * axis).normalize()),
    );
    if let Some(lookup) = document.selection.map(|pick| sampler.look_up(pick.position, pick.mip)) {
        orbit::wire_box(
            &painter,
            camera,
            rect,
            look.corners_of(&sampler.svt.layout, lookup.page),
            Stroke { width: 1.0, ..theme::SELECTION },
        );
        if let Some(point) = orbit::project(camera, rect, look.voxels_to_scene.transform_point3(lookup.position)) {
            overlay::ring(&painter, point);
        }
    }
    if look.data.is_empty() {
        overlay::caption(ui, rect, Align2::CENTER_CENTER, "This volume has no active voxels.");
    }
}
