//! The views drawn in this frame, for taking a picture of one.

use egui::{Context, Id, Pos2, Rect, Response};

#[derive(Clone, Default)]
pub(crate) struct Canvases {
    pub all: Vec<CanvasInSight>,
    /// The name of the one under the pointer.
    pub hovered: Option<String>,
}

#[derive(Clone)]
pub(crate) struct CanvasInSight {
    pub name: String,
    /// The part of it that can be seen.
    pub rect: Rect,
}

impl Canvases {
    /// Ends the frame's list.
    pub(crate) fn take(ctx: &Context) -> Self {
        ctx.data_mut(|data| data.remove_temp(Id::NULL)).unwrap_or_default()
    }

    /// Whether a view drawn so far lies at this point.
    pub(super) fn cover(ctx: &Context, point: Pos2) -> bool {
        Self::with(ctx, |canvases| canvases.all.iter().any(|canvas| canvas.rect.contains(point)))
    }

    pub(super) fn add(response: &Response, name: &str) {
        let in_sight = response.interact_rect.intersect(response.ctx.content_rect());
        if in_sight.size().min_elem() <= 1.0 {
            return;
        }
        let is_hovered = response.hovered();
        Self::with(&response.ctx, |canvases| {
            canvases.all.push(CanvasInSight { name: name.to_owned(), rect: in_sight });
            if is_hovered {
                canvases.hovered = Some(name.to_owned());
            }
        });
    }

    fn with<R>(ctx: &Context, work: impl FnOnce(&mut Self) -> R) -> R {
        ctx.data_mut(|data| work(data.get_temp_mut_or_default(Id::NULL)))
    }
}
