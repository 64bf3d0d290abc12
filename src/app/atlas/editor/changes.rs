//! The changes that can be made to frames. Each is one step of undo.

use rustc_hash::FxHashSet;

use super::FrameEditor;
use crate::app::tasks::derived::ByIdentity;
use crate::atlas::{Frame, Sheet, TexelRect};

impl FrameEditor {
    fn change_to(&mut self, frames: Vec<Frame>, picked: Vec<usize>) {
        self.step_to(Some(ByIdentity::new(frames)), picked);
    }

    pub(super) fn add(&mut self, sheet: &Sheet, page: usize, rect: TexelRect) {
        let mut frames = self.frames(sheet).to_vec();
        let taken: FxHashSet<&str> = frames.iter().map(|frame| frame.name.as_str()).collect();
        let name = (0..).map(|number| format!("frame_{number}")).find(|name| !taken.contains(name.as_str()));
        let index = frames.len();
        frames.push(Frame::new(name.unwrap_or_default(), page, rect));
        self.change_to(frames, vec![index]);
    }

    /// Gives each of these frames its new rect.
    pub(super) fn place(&mut self, sheet: &Sheet, rects: &[(usize, TexelRect)]) {
        let mut frames = self.frames(sheet).to_vec();
        if rects.iter().all(|(index, rect)| frames[*index].rect == *rect) {
            return;
        }
        for (index, rect) in rects {
            frames[*index] = with_rect(&frames[*index], *rect);
        }
        self.change_to(frames, self.picked.clone());
    }

    pub(super) fn can_merge(&self, sheet: &Sheet) -> bool {
        let picked = self.picked_in(sheet);
        let page_of = |index: &usize| self.frames(sheet)[*index].page;
        picked.len() > 1 && picked.iter().all(|index| page_of(index) == page_of(&picked[0]))
    }

    /// The first of the picked frames grows to cover them all, and the others go.
    pub(crate) fn merge(&mut self, sheet: &Sheet) {
        let mut picked = self.picked_in(sheet);
        picked.sort_unstable();
        let Some((first, others)) = picked.split_first().filter(|_| self.can_merge(sheet)) else { return };
        let frames = self.frames(sheet);
        let all = others.iter().fold(frames[*first].rect, |all, index| all.union(frames[*index].rect));
        let mut kept = without(frames, others);
        kept[*first] = with_rect(&frames[*first], all);
        self.change_to(kept, vec![*first]);
    }

    /// An atlas has at least one frame.
    pub(super) fn can_delete(&self, sheet: &Sheet) -> bool {
        (1..self.frames(sheet).len()).contains(&self.picked_in(sheet).len())
    }

    pub(crate) fn delete(&mut self, sheet: &Sheet) {
        if self.can_delete(sheet) {
            self.change_to(without(self.frames(sheet), &self.picked), Vec::new());
        }
    }
}

fn without(frames: &[Frame], indices: &[usize]) -> Vec<Frame> {
    let gone: FxHashSet<&usize> = indices.iter().collect();
    frames.iter().enumerate().filter(|(index, _)| !gone.contains(index)).map(|(_, frame)| frame.clone()).collect()
}

/// Its trim and its shape hold only for a rect of the old size.
fn with_rect(frame: &Frame, rect: TexelRect) -> Frame {
    if rect.size() == frame.rect.size() {
        return Frame { rect, ..frame.clone() };
    }
    let plain = Frame::new(frame.label().into_owned(), frame.page, rect);
    let mut resized = Frame { rotation: frame.rotation, flip: frame.flip, ..plain };
    resized.source_size = resized.upright_size();
    resized
}
