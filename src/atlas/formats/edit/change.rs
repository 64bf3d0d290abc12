//! What a repair or a repack changed, and so all that may change in the metadata.

use glam::DVec2;
use rustc_hash::{FxHashMap, FxHashSet};

use super::record::FieldChange;
use crate::atlas::formats::metadata::fields::usage_fields;
use crate::atlas::sheet::CELL_FIELDS;
use crate::atlas::{Frame, Page, Sheet, TexelRect};

/// A page of the result, against the page of the source whose metadata it takes over.
pub(crate) struct PageChange<'a> {
    pub old: &'a Page,
    pub new: &'a Page,
    /// For each frame of the old page in its order: what became of it, unless it went to another page.
    pub frames: Vec<Option<FrameChange<'a>>>,
    /// The names of those that went to other pages.
    pub departed: FxHashSet<&'a str>,
    /// Those that the user's flags changed.
    pub usage: Vec<FieldChange>,
    /// Whether this is the first of the pages that the old one became.
    pub is_first: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct FrameChange<'a> {
    pub old: &'a Frame,
    pub new: &'a Frame,
    /// Whether the metadata has the old frame's sides the wrong way round.
    was_misstated: bool,
}

impl<'a> PageChange<'a> {
    /// For each page of `sheet`, which has the frames of `source` in their order.
    pub(crate) fn all(sheet: &'a Sheet, source: &'a Sheet) -> Vec<Self> {
        let mut frames_by_page = vec![Vec::new(); source.pages.len()];
        for (old, new) in source.frames.iter().zip(&sheet.frames) {
            let was_misstated = source.has_swapped_sides && old.rotation % 180 == 90;
            frames_by_page[old.page].push(FrameChange { old, new, was_misstated });
        }
        let old_usage = usage_fields(&source.usage);
        let changed_usage = usage_fields(&sheet.usage).into_iter().filter(|field| !old_usage.contains(field));
        let usage: Vec<FieldChange> = changed_usage.map(|(key, value)| FieldChange { key, value }).collect();
        let change = |(index, new): (usize, &'a Page)| {
            let frames = frames_by_page[new.source_page].iter();
            let departed = frames.clone().filter(|frame| frame.new.page != index);
            Self {
                old: &source.pages[new.source_page],
                new,
                departed: departed.map(|frame| frame.new.name.as_str()).collect(),
                frames: frames.map(|frame| (frame.new.page == index).then_some(*frame)).collect(),
                usage: usage.clone(),
                is_first: index == 0 || sheet.pages[index - 1].source_page != new.source_page,
            }
        };
        sheet.pages.iter().enumerate().map(change).collect()
    }

    pub(crate) fn new_size(&self) -> Option<DVec2> {
        (self.new.size() != self.old.size()).then(|| self.new.size().as_dvec2())
    }

    /// The image's name, unless the metadata has it already. One that names no image stays so.
    pub(crate) fn new_file(&self, stated: Option<&str>) -> Option<&'a str> {
        let stated = stated.filter(|stated| !stated.is_empty())?.replace('\\', "/");
        Some(self.new.colour().file.as_str()).filter(|file| *file != stated)
    }

    /// For each frame of the old page, whether it is on the new one.
    pub(crate) fn is_kept(&self) -> Vec<bool> {
        self.frames.iter().map(Option::is_some).collect()
    }
}

impl FrameChange<'_> {
    /// How far its rect moved.
    pub(crate) fn step(&self) -> DVec2 {
        self.new.rect.min.as_dvec2() - self.old.rect.min.as_dvec2()
    }

    /// Whether the pack cut margins off.
    pub(crate) fn was_trimmed(&self) -> bool {
        self.new.upright_size() != self.old.upright_size()
    }

    /// Whether any size that the metadata states of it no longer holds.
    pub(crate) fn was_resized(&self) -> bool {
        self.was_misstated || self.was_trimmed() || self.new.rect.size() != self.old.rect.size()
    }

    /// The fields of its pose that differ, and of its cell, as JSON and Starling both name them.
    pub(crate) fn pose_and_cell(&self) -> Vec<FieldChange> {
        let switches = [
            ("rotated", self.old.rotation != 0, self.new.rotation != 0),
            ("flipX", self.old.flip.x, self.new.flip.x),
            ("flipY", self.old.flip.y, self.new.flip.y),
        ];
        let switched = switches.into_iter().filter(|(_, old, new)| old != new);
        switched.map(|(key, _, new)| FieldChange::set(key, new)).chain(self.cell()).collect()
    }

    /// Seamscope's own fields, where the pack set them.
    pub(crate) fn cell(&self) -> impl Iterator<Item = FieldChange> {
        let changed = CELL_FIELDS.into_iter().filter(|key| self.new.fields.get(*key) != self.old.fields.get(*key));
        changed.map(|key| FieldChange { key, value: self.new.fields.get(key).cloned() })
    }
}

/// Where each rect went, for files whose entries aren't the frames one for one.
pub(crate) struct Moves(FxHashMap<(usize, TexelRect), TexelRect>);

impl Moves {
    /// `sheet` has the frames of `source` in their order.
    pub(crate) fn new(sheet: &Sheet, source: &Sheet) -> Self {
        Self(source.frames.iter().zip(&sheet.frames).map(|(old, new)| ((old.page, old.rect), new.rect)).collect())
    }

    /// `None` if no frame had this rect on this page.
    pub(crate) fn get(&self, page: usize, rect: TexelRect) -> Option<TexelRect> {
        self.0.get(&(page, rect)).copied()
    }
}
