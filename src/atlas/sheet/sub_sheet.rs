//! Working on a sheet a page at a time.

use super::{Frame, Page, Sheet};

/// Some of a sheet's pages and their frames, as a sheet of its own.
pub(crate) struct SubSheet {
    pub sheet: Sheet,
    /// The index in the whole sheet of each of its frames.
    pub frames: Vec<usize>,
}

impl SubSheet {
    pub(crate) fn whole(sheet: Sheet) -> Self {
        Self { frames: (0..sheet.frames.len()).collect(), sheet }
    }
}

impl Sheet {
    pub(crate) fn split_by_page(&self) -> Vec<SubSheet> {
        let without_frames = |page: &Page| {
            let empty = Self::new(self.format, &self.name);
            SubSheet::whole(Self {
                pages: vec![page.clone()],
                usage: self.usage,
                engine_files: self.engine_files.clone(),
                is_guess: self.is_guess,
                ..empty
            })
        };
        let mut parts: Vec<SubSheet> = self.pages.iter().map(without_frames).collect();
        for (index, frame) in self.frames.iter().enumerate() {
            let part = &mut parts[frame.page];
            part.sheet.frames.push(Frame { page: 0, ..frame.clone() });
            part.frames.push(index);
        }
        parts
    }
}
