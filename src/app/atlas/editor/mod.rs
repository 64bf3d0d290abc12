//! Drawing, moving, merging and deleting frames by hand.

mod changes;
pub(crate) mod pointer;
pub(crate) mod toolbar;

use self::pointer::Drag;
use crate::app::tasks::derived::ByIdentity;
use crate::atlas::{Frame, Sheet};

/// Each step keeps all the frames.
const MOST_UNDO_STEPS: usize = 200;

/// Frames that take the place of those in the files.
pub(crate) type DrawnFrames = Option<ByIdentity<Vec<Frame>>>;

#[derive(Default)]
pub(crate) struct FrameEditor {
    /// Whether the pointer edits frames in the Atlas panel.
    pub is_on: bool,
    /// They aren't saved: once they are, they are read from their file.
    pub drawn: DrawnFrames,
    /// Indices into the frames, in the order in which they were picked.
    picked: Vec<usize>,
    drag: Option<Drag>,
    undo_steps: Vec<DrawnFrames>,
    redo_steps: Vec<DrawnFrames>,
}

impl FrameEditor {
    /// The newest frames, which `sheet` may not have yet.
    fn frames<'a>(&'a self, sheet: &'a Sheet) -> &'a [Frame] {
        self.drawn.as_ref().map_or(&sheet.frames, |frames| frames)
    }

    /// Makes one step that can be undone.
    fn step_to(&mut self, drawn: DrawnFrames, picked: Vec<usize>) {
        self.undo_steps.push(std::mem::replace(&mut self.drawn, drawn));
        if self.undo_steps.len() > MOST_UNDO_STEPS {
            self.undo_steps.remove(0);
        }
        self.redo_steps.clear();
        self.picked = picked;
    }

    pub(crate) fn undo(&mut self) {
        if let Some(earlier) = self.undo_steps.pop() {
            self.redo_steps.push(std::mem::replace(&mut self.drawn, earlier));
            self.let_go();
        }
    }

    pub(crate) fn redo(&mut self) {
        if let Some(later) = self.redo_steps.pop() {
            self.undo_steps.push(std::mem::replace(&mut self.drawn, later));
            self.let_go();
        }
    }

    /// Goes back to the frames that the files have.
    pub(crate) fn discard(&mut self) {
        self.step_to(None, Vec::new());
    }

    /// The files have the drawn frames now. Undo still leads to earlier ones, and to `first`, which the files had.
    pub(crate) fn mark_saved(&mut self, first: &DrawnFrames) {
        for step in self.undo_steps.iter_mut().chain(&mut self.redo_steps).filter(|step| step.is_none()) {
            step.clone_from(first);
        }
        self.drawn = None;
    }

    fn let_go(&mut self) {
        self.picked.clear();
        self.drag = None;
    }

    /// Those that are picked, of the frames that there are now.
    fn picked_in(&self, sheet: &Sheet) -> Vec<usize> {
        self.picked.iter().copied().filter(|index| *index < self.frames(sheet).len()).collect()
    }
}
