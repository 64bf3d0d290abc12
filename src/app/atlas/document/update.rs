//! What the document does each frame: it takes finished work, starts what is due, and keeps the view valid.

use super::{AtlasDocument, AtlasFiles, OpenedSheet, files};
use crate::app::atlas::editor::FrameEditor;
use crate::app::atlas::focus::{self, Focus};
use crate::app::atlas::inspected::{self, InspectionKey, ShownSheet};
use crate::app::services::Services;
use crate::app::tasks::derived::{ByIdentity, Derived};
use crate::atlas::{CheckSettings, Fill, FixKind, Format, Map, Place, SamplingChoices, Sheet, Usage};
use crate::render::atlas::AtlasView;
use crate::render::model::ModelViewSettings;

impl AtlasDocument {
    pub(crate) fn update(&mut self, services: &mut Services) {
        let Some(opened) = self.update_opened(services) else { return };
        let sheet = &opened.value;
        if sheet.format == Format::Loose {
            self.settings.fix = Some(FixKind::Repack);
        } else {
            let key = InspectionKey {
                sheet: sheet.clone(),
                fixed: None,
                check: self.settings.check,
                viewed_lod: self.viewed_lod,
            };
            inspected::follow(&mut self.original, services, key, &opened.key.source.file_name());
        }
        self.update_trial(services, sheet);
        let shown = if self.shows_fixed { self.fixed().or(self.original()) } else { self.original().or(self.fixed()) };
        self.shown = shown.cloned();

        let Some(shown) = self.shown() else { return };
        self.fit_to(&shown);
        self.play(services, &shown);
        if self.view.lod > shown.value.measurement().last_lod as f32 {
            self.viewed_lod = self.viewed_lod.max(self.view.lod.ceil() as u32);
            services.ctx.request_repaint();
        }
        self.update_focus(&shown);
        self.companion.follow(services, shown, self.view);
    }

    fn update_opened(&mut self, services: &mut Services) -> Option<OpenedSheet> {
        if std::mem::take(&mut self.is_saving_frames) {
            self.save_frames(services);
        }
        let before = self.opened();
        let drawn = self.editor.drawn.clone();
        let mut wanted = AtlasFiles { source: self.source.clone()?, read: self.settings.read.clone(), drawn };
        let label = |files: &AtlasFiles| files.source.file_name();
        let found_way = self.found_way.clone();
        self.opened.update(services, &mut wanted, label, move |wanted, last, progress| {
            files::read(wanted, last, &found_way, progress).map(ByIdentity::new)
        });
        if !self.opened.is_running() {
            self.offer_way_to_open(services);
        }
        // After a failure it is what is still shown.
        self.ask_for(wanted);
        let opened = self.opened()?;
        if before.as_ref() != Some(&opened) {
            let path = Some(opened.key.source.to_string());
            if path != self.atlas_path {
                self.forget_last_atlas();
            }
            self.atlas_path = path;
            if opened.key.drawn.is_none() {
                self.as_in_files = Some(opened.value.clone());
            }
        }
        self.editor.is_on &= self.settings.fix.is_none();
        let was_read_now = before.as_ref().is_none_or(|before| before.key.source != opened.key.source);
        if was_read_now && let Some(check) = self.configured.take() {
            self.settings.check = check;
            self.is_configured = true;
        }
        Some(opened)
    }

    /// What was said of its use would override the next one's own files. The engine and the threshold stay.
    fn forget_last_atlas(&mut self) {
        if std::mem::take(&mut self.is_configured) {
            self.settings.check = CheckSettings::default();
        }
        self.settings.check.usage = Usage::default();
        self.settings.check.sampling = SamplingChoices::default();
        self.settings.fix = None;
        self.editor = FrameEditor::default();
        self.settings.fill = Fill::default();
        self.model_view = ModelViewSettings::default();
        self.original = Derived::default();
        self.fitted_to = None;
        self.viewed_lod = 0;
        self.forget_fix();
    }

    /// With the edges that were set for its frames, which the next fix may not have.
    fn forget_fix(&mut self) {
        self.trial.clear();
        self.settings.rules.tile.clear();
        self.settings.rules.cut_out.clear();
    }

    fn update_trial(&mut self, services: &mut Services, sheet: &ByIdentity<Sheet>) {
        self.trial.export.update(services);
        // The Pack panel asks them.
        let awaits_answers = self.settings.fix == Some(FixKind::Repack) && sheet.has_open_questions();
        match self.settings.fix_settings() {
            Some(settings) if !awaits_answers => self.trial.follow(services, sheet, settings, self.viewed_lod),
            _ => self.forget_fix(),
        }
    }

    /// Keeps the selection and the view valid when another sheet comes to be shown.
    fn fit_to(&mut self, shown: &ShownSheet) {
        let sheet = &shown.value.sheet;
        let last = self.fitted_to.replace(sheet.clone());
        if last.is_none() {
            let worst = shown.value.report().findings.iter().find_map(|finding| finding.place);
            self.selection = Some(worst.map_or(0, |place| place.frame));
            // A fault that shows only from afar would go unseen at LOD 0.
            let mut faults = shown.value.report().findings.iter().filter(|finding| finding.fails);
            let fault = faults.find_map(|finding| finding.place);
            self.view.lod = fault.map_or(0.0, |place| place.lod as f32);
            self.view.map = fault.map_or(Map::Colour, |place| place.map);
            if sheet.model.is_some() {
                self.view.view = if worst.is_some() { AtlasView::Bleed } else { AtlasView::Colour };
                self.selection = worst.map(|place| place.frame);
            }
        }
        if last.is_none_or(|last| last != *sheet && !self.editor.is_on && sheet.has_moved_from(&last)) {
            self.probe = None;
            self.view.page = self.selection.and_then(|index| sheet.frames.get(index)).map_or(0, |frame| frame.page);
            self.pane.fit();
        }
        self.selection = self.selection.filter(|frame| *frame < sheet.frames.len());
        self.view.page = self.view.page.min(sheet.pages.len() - 1);
        self.view.map = sheet.pages[self.view.page].map_or_colour(self.view.map);
        self.view.lod = self.view.lod.min(self.last_lod());
    }

    fn play(&mut self, services: &Services, shown: &ShownSheet) {
        let top = self.last_lod().min(shown.value.measurement().last_lod as f32);
        if top > 0.0
            && let Some(sweep) = &mut self.sweep
        {
            let now = services.ctx.input(|input| input.time);
            self.view.lod = sweep.lod_at(now, self.view.lod, top);
            services.ctx.request_repaint();
        }
    }

    fn update_focus(&mut self, shown: &ShownSheet) {
        let Some(frame) = self.selection else {
            self.focus = None;
            return;
        };
        let lod = (self.view.lod.round() as u32).min(shown.value.measurement().last_lod);
        let mut place = Place { frame, lod, map: self.view.map };
        if self.probe.is_none() {
            place.lod = focus::lod_to_explain(&shown.value, place);
        }
        if !self.focus.as_ref().is_some_and(|focus| focus.is_made_from(shown, place, self.probe)) {
            self.focus = Focus::new(shown, place, self.probe);
        }
    }
}
