//! What the pointer does to frames on a page.

use egui::{CursorIcon, PointerButton, Ui};
use glam::{BVec2, DVec2, UVec2};

use super::FrameEditor;
use crate::app::widgets::flat_pane::FlatCanvas;
use crate::atlas::{Sheet, TexelRect};

/// In points: how near to an edge the pointer grips it.
const GRIP: f64 = 5.0;

#[derive(Clone, Copy)]
pub(super) struct Drag {
    gesture: Gesture,
    /// In texels.
    from: DVec2,
    to: DVec2,
}

#[derive(Clone, Copy, PartialEq)]
enum Gesture {
    Draw,
    /// Picks the frames that a box touches.
    Pick,
    /// Moves the picked frames, and this one.
    Move(usize),
    /// Moves these edges of one frame.
    Resize {
        frame: usize,
        near: BVec2,
        far: BVec2,
    },
}

impl Gesture {
    fn cursor(self) -> CursorIcon {
        match self {
            Self::Draw | Self::Pick => CursorIcon::Crosshair,
            Self::Move(_) => CursorIcon::Move,
            Self::Resize { near, far, .. } => match <[bool; 2]>::from(near | far) {
                [true, false] => CursorIcon::ResizeHorizontal,
                [false, true] => CursorIcon::ResizeVertical,
                _ if near.x == near.y => CursorIcon::ResizeNwSe,
                _ => CursorIcon::ResizeNeSw,
            },
        }
    }
}

impl FrameEditor {
    /// Follows the pointer over a page, and marks the picked frames. Returns the frame that was picked last.
    pub(crate) fn interact(&mut self, ui: &Ui, canvas: &FlatCanvas, sheet: &Sheet, page: usize) -> Option<usize> {
        let response = &canvas.response;
        self.picked =
            self.picked_in(sheet).into_iter().filter(|index| self.frames(sheet)[*index].page == page).collect();
        if response.drag_started_by(PointerButton::Primary)
            && let Some(pressed) = ui.input(|input| input.pointer.press_origin())
        {
            let from = canvas.to_texels(pressed);
            self.start_drag(Drag { gesture: self.gesture_at(ui, canvas, sheet, page, from), from, to: from });
        }
        if let Some(at) = response.interact_pointer_pos().map(|pointer| canvas.to_texels(pointer)) {
            if let Some(drag) = &mut self.drag {
                drag.to = at;
            } else if response.clicked() {
                self.pick(self.frame_at(sheet, page, at), ui.input(|input| input.modifiers.shift));
            }
        }
        if let Some(drag) = self.drag.take_if(|_| !response.dragged()) {
            self.finish_drag(drag, sheet, page);
            ui.ctx().request_repaint();
        }

        let hovering = response.hover_pos().map(|at| self.gesture_at(ui, canvas, sheet, page, canvas.to_texels(at)));
        if let Some(gesture) = self.drag.map(|drag| drag.gesture).or(hovering) {
            ui.ctx().set_cursor_icon(gesture.cursor());
        }
        for rect in self.marked_rects(sheet, page) {
            canvas.outline(rect.min.as_dvec2(), rect.max.as_dvec2());
        }
        self.picked.last().copied()
    }

    fn gesture_at(&self, ui: &Ui, canvas: &FlatCanvas, sheet: &Sheet, page: usize, at: DVec2) -> Gesture {
        let modifiers = ui.input(|input| input.modifiers);
        if modifiers.shift {
            return Gesture::Pick;
        }
        if modifiers.command {
            return Gesture::Draw;
        }
        if let [frame] = self.picked[..] {
            let rect = self.frames(sheet)[frame].rect;
            let outside = DVec2::splat(GRIP / canvas.points_per_texel);
            // A small frame keeps a middle to be moved by.
            let inside = outside.min(rect.size().as_dvec2() / 4.0);
            let is_close =
                at.cmpge(rect.min.as_dvec2() - outside).all() && at.cmple(rect.max.as_dvec2() + outside).all();
            let near = at.cmplt(rect.min.as_dvec2() + inside);
            let far = at.cmpgt(rect.max.as_dvec2() - inside);
            if is_close && (near | far).any() {
                return Gesture::Resize { frame, near, far };
            }
        }
        self.frame_at(sheet, page, at).map_or(Gesture::Draw, Gesture::Move)
    }

    /// The smallest.
    fn frame_at(&self, sheet: &Sheet, page: usize, at: DVec2) -> Option<usize> {
        let frames = self.frames(sheet).iter().enumerate().filter(|_| at.min_element() >= 0.0);
        let holding = frames.filter(|(_, frame)| frame.page == page && frame.rect.contains(at.as_uvec2()));
        holding.min_by_key(|(_, frame)| frame.rect.area()).map(|(index, _)| index)
    }

    /// If it `adds`, the others stay picked, and a frame that was picked no longer is.
    fn pick(&mut self, frame: Option<usize>, adds: bool) {
        let was_picked = frame.is_some_and(|frame| self.picked.contains(&frame));
        self.picked.retain(|other| adds && Some(*other) != frame);
        self.picked.extend(frame.filter(|_| !(adds && was_picked)));
    }

    fn start_drag(&mut self, drag: Drag) {
        if let Gesture::Move(frame) = drag.gesture
            && !self.picked.contains(&frame)
        {
            self.picked = vec![frame];
        }
        self.drag = Some(drag);
    }

    fn finish_drag(&mut self, drag: Drag, sheet: &Sheet, page: usize) {
        let size = sheet.pages[page].size();
        let spanned = drag.spanned(size);
        match drag.gesture {
            Gesture::Draw | Gesture::Pick if spanned.is_empty() => {}
            Gesture::Draw => self.add(sheet, page, spanned),
            Gesture::Pick => {
                let frames = self.frames(sheet).iter().enumerate();
                let touched = frames.filter(|(_, frame)| frame.page == page && frame.rect.overlaps(spanned));
                self.picked = touched.map(|(index, _)| index).collect();
            }
            Gesture::Move(_) | Gesture::Resize { .. } => self.place(sheet, &self.picked_rects(sheet, Some(drag), size)),
        }
    }

    /// Where the picked frames are, or where a drag has them.
    fn picked_rects(&self, sheet: &Sheet, drag: Option<Drag>, page_size: UVec2) -> Vec<(usize, TexelRect)> {
        let rects = self.picked.iter().map(|index| (*index, self.frames(sheet)[*index].rect));
        let all = rects.clone().map(|(_, rect)| rect).reduce(TexelRect::union);
        match drag.zip(all) {
            Some((drag, all)) => rects.map(|(index, rect)| (index, drag.applied_to(rect, all, page_size))).collect(),
            None => rects.collect(),
        }
    }

    fn marked_rects(&self, sheet: &Sheet, page: usize) -> Vec<TexelRect> {
        let size = sheet.pages[page].size();
        let boxed = self.drag.filter(|drag| matches!(drag.gesture, Gesture::Draw | Gesture::Pick));
        let picked = self.picked_rects(sheet, self.drag, size).into_iter().map(|(_, rect)| rect);
        picked.chain(boxed.map(|drag| drag.spanned(size))).collect()
    }
}

impl Drag {
    /// The box between its ends, to the nearest texels and within the page.
    fn spanned(self, page_size: UVec2) -> TexelRect {
        let [from, to] = [self.from, self.to].map(|end| end.round().as_uvec2().min(page_size));
        TexelRect { min: from.min(to), max: from.max(to) }
    }

    /// What it makes of one of the picked rects. `all` covers them, and stays on the page.
    fn applied_to(self, rect: TexelRect, all: TexelRect, page_size: UVec2) -> TexelRect {
        let step = (self.to - self.from).round().as_ivec2();
        match self.gesture {
            Gesture::Draw | Gesture::Pick => rect,
            Gesture::Move(_) => {
                let step = step.max(-all.min.as_ivec2()).min(page_size.saturating_sub(all.max).as_ivec2());
                TexelRect::sized(rect.min.saturating_add_signed(step), rect.size())
            }
            Gesture::Resize { near, far, .. } => {
                let min = rect.min.saturating_add_signed(step).min(rect.max.saturating_sub(UVec2::ONE));
                let max = rect.max.saturating_add_signed(step).max(rect.min + 1).min(page_size);
                TexelRect { min: UVec2::select(near, min, rect.min), max: UVec2::select(far, max, rect.max) }
            }
        }
    }
}
