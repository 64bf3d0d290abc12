//! Reading the atlas, with any frames that were drawn on it, and saving those.

use std::sync::{Arc, OnceLock};

use super::{AtlasDocument, AtlasFiles};
use crate::app::command::Command;
use crate::app::command::atlas::Action;
use crate::app::services::{Offer, Services};
use crate::app::tasks::derived::{ByIdentity, Made};
use crate::atlas::{self, Guess, ReadSettings, Sheet};
use crate::support::{Error, Progress, Result};

type ReadChange = fn(&mut ReadSettings);

/// The actions that open a file with another setting, and what each sets.
const WAYS_TO_OPEN: [(Action, ReadChange); 2] =
    [(Action::OpenSwapped, |read| read.swap_rotated = true), (Action::OpenWithoutMaps, |read| read.no_maps = true)];

/// Another way to open files that failed to, which has been tried and works.
pub(super) struct WayToOpen {
    offer: Offer,
    files: AtlasFiles,
}

/// Where the job that reads the files leaves it.
pub(super) type FoundWay = Arc<OnceLock<WayToOpen>>;

/// `last` is what was read before. Its pages serve again if only the drawn frames differ.
pub(super) fn read(
    files: &AtlasFiles,
    last: Option<&Made<AtlasFiles, ByIdentity<Sheet>>>,
    found_way: &FoundWay,
    progress: &Progress,
) -> Result<Sheet> {
    let open = || {
        atlas::open(&files.source, &files.read, progress).inspect_err(|error| {
            if let Some(way) = way_to_open(files, error, progress) {
                found_way.get_or_init(|| way);
            }
        })
    };
    let Some(frames) = &files.drawn else { return open() };
    match last.filter(|last| last.key.source == files.source && last.key.read == files.read) {
        Some(last) => last.value.with_frames(frames),
        None => open()?.with_frames(frames),
    }
}

fn way_to_open(failed: &AtlasFiles, error: &Error, progress: &Progress) -> Option<WayToOpen> {
    WAYS_TO_OPEN.into_iter().find_map(|(action, change)| {
        let mut files = failed.clone();
        change(&mut files.read);
        let opens = files.read != failed.read && atlas::open(&files.source, &files.read, progress).is_ok();
        opens.then(|| WayToOpen { offer: Offer { error: error.to_string(), command: Command::Atlas(action) }, files })
    })
}

impl AtlasDocument {
    /// Puts a button on the error's card, if a way round it was found.
    pub(super) fn offer_way_to_open(&mut self, services: &mut Services) {
        if self.found_way.get().is_some() {
            self.way_to_open = std::mem::take(&mut self.found_way);
            services.offer = self.way_to_open.get().map(|way| way.offer.clone());
        }
    }

    pub(crate) fn open_as_offered(&mut self) {
        if let Some(way) = std::mem::take(&mut self.way_to_open).get() {
            self.ask_for(way.files.clone());
        }
    }

    /// Frames are edited on the original, so it ends any fix.
    pub(crate) fn toggle_editor(&mut self) {
        self.editor.is_on =
            !self.editor.is_on && self.opened().is_some_and(|opened| opened.value.can_take_other_frames());
        if self.editor.is_on {
            self.settings.fix = None;
            self.view.outlines = true;
        }
    }

    /// Then it opens the first page's image, which now has these frames for the command line too.
    pub(super) fn save_frames(&mut self, services: &mut Services) {
        let Some(opened) = self.opened().filter(|opened| opened.value.can_take_other_frames()) else { return };
        let frames = self.editor.drawn.as_ref().map_or(&opened.value.frames, |frames| frames);
        let saved = opened.value.with_frames(frames).and_then(|sheet| sheet.save_frames());
        let Some(files) = services.messages.report(saved) else { return };
        services.notice(format!("Saved {}", files[0]));

        let Some(image) = opened.value.pages[0].colour().read_from.clone() else { return };
        let ReadSettings { no_maps, with_map, not_map, .. } = opened.key.read.clone();
        let read = ReadSettings { no_maps, with_map, not_map, guess: Guess::Auto, ..ReadSettings::default() };
        let frames_in_files = self.as_in_files.as_ref().map(|sheet| ByIdentity::new(sheet.frames.clone()));
        self.editor.mark_saved(&frames_in_files);
        self.atlas_path = Some(image.to_string());
        self.ask_for(AtlasFiles { source: ByIdentity::new(image), read, drawn: None });
    }
}
