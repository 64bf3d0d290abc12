//! Pictures as egui textures. Each is made again only when what it shows has changed.

use std::time::Duration;

use egui::{Color32, ColorImage, Rect, TextureFilter, TextureHandle, TextureId, TextureOptions, Ui, pos2};
use glam::UVec2;
use image::RgbaImage;

use crate::app::services::Services;
use crate::render::Target;
use crate::support::Result;

/// The pixels that a rect of points covers.
pub(crate) fn pixels_of(ui: &Ui, rect: Rect) -> UVec2 {
    let size = rect.size() * ui.pixels_per_point();
    glam::vec2(size.x, size.y).round().as_uvec2().max(UVec2::ONE)
}

/// A render target that egui can show.
pub(crate) struct Surface {
    pub target: Target,
    id: TextureId,
    render_state: egui_wgpu::RenderState,
}

impl Surface {
    /// The surface in `slot`, made anew if it isn't of this size.
    pub(crate) fn sized<'a>(slot: &'a mut Option<Self>, size: UVec2, services: &Services) -> Result<&'a Self> {
        let surface = match slot.take().filter(|surface| surface.target.size == size) {
            Some(surface) => surface,
            None => Self::new(size, services)?,
        };
        Ok(slot.insert(surface))
    }

    fn new(size: UVec2, services: &Services) -> Result<Self> {
        let target = Target::new(&services.gpu, size)?;
        let render_state = services.render_state.clone();
        let device = &services.gpu.device;
        let id = render_state.renderer.write().register_native_texture(device, &target.view, wgpu::FilterMode::Linear);
        Ok(Self { target, id, render_state })
    }

    /// Stretches the picture over `rect`.
    pub(crate) fn paint(&self, ui: &Ui, rect: Rect) {
        ui.painter().image(self.id, rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        self.render_state.renderer.write().free_texture(&self.id);
    }
}

/// What a picture was last drawn from, and its size in pixels.
pub(crate) struct LastDrawn<Key>(Option<(Key, UVec2)>);

/// When a picture is to be drawn again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Redraw {
    Never,
    Now,
    /// Once the shaders are compiled. The old picture stays meanwhile.
    Soon,
}

impl<Key> Default for LastDrawn<Key> {
    fn default() -> Self {
        Self(None)
    }
}

impl<Key: PartialEq> LastDrawn<Key> {
    /// Takes on the key and the size if it answers [`Redraw::Now`].
    pub(crate) fn update(&mut self, key: Key, size: UVec2, services: &Services) -> Redraw {
        let wanted = Some((key, size));
        if self.0 == wanted {
            Redraw::Never
        } else if services.gpu.is_compiling() {
            services.ctx.request_repaint_after(Duration::from_millis(10));
            Redraw::Soon
        } else {
            self.0 = wanted;
            Redraw::Now
        }
    }

    pub(crate) fn size(&self) -> Option<UVec2> {
        self.0.as_ref().map(|(_, size)| *size)
    }
}

/// A picture drawn by the GPU. `Key` is all that it depends on, but for its size.
pub(crate) struct GpuPicture<Key> {
    surface: Option<Surface>,
    drawn: LastDrawn<Key>,
}

impl<Key> Default for GpuPicture<Key> {
    fn default() -> Self {
        Self { surface: None, drawn: LastDrawn::default() }
    }
}

impl<Key: PartialEq> GpuPicture<Key> {
    /// The passes that `draw` uses are made before this call, so that it never waits for one.
    pub(crate) fn show(
        &mut self,
        ui: &Ui,
        rect: Rect,
        services: &mut Services,
        key: Key,
        draw: impl FnOnce(&Target) -> Result<()>,
    ) {
        let size = pixels_of(ui, rect);
        if self.drawn.update(key, size, services) == Redraw::Now {
            let drawn = Surface::sized(&mut self.surface, size, services).and_then(|surface| draw(&surface.target));
            services.messages.report(drawn);
        }
        if let Some(surface) = &self.surface {
            surface.paint(ui, rect);
        }
    }
}

/// A picture made on the CPU, whose texels stay square when it is magnified.
pub(crate) struct CpuPicture<Key>(Option<(Key, TextureHandle)>);

impl<Key> Default for CpuPicture<Key> {
    fn default() -> Self {
        Self(None)
    }
}

impl<Key: PartialEq> CpuPicture<Key> {
    pub(crate) fn texture(&mut self, ui: &Ui, key: Key, make: impl FnOnce() -> RgbaImage) -> TextureId {
        if let Some((made_from, texture)) = &self.0
            && *made_from == key
        {
            return texture.id();
        }
        // The old picture is freed before the new one is made.
        self.0 = None;
        let image = make();
        let texels = ColorImage::from_rgba_unmultiplied([image.width() as usize, image.height() as usize], &image);
        let options = TextureOptions { magnification: TextureFilter::Nearest, ..TextureOptions::LINEAR };
        let texture = ui.ctx().load_texture("picture made on the CPU", texels, options);
        let id = texture.id();
        self.0 = Some((key, texture));
        id
    }
}
