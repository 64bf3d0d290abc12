//! The window. The UI is derived from the data each frame; no analysis lives here.

mod atlas;
mod capture;
mod command;
mod derived;
mod dialog;
mod dock;
mod jobs;
mod menu_bar;
mod messages;
mod opener;
mod palette;
mod services;
mod shell;
mod status_bar;
mod theme;
mod volume;
mod watcher;
mod widgets;
mod workspace;
mod world;

use std::path::PathBuf;
use std::sync::Arc;

pub use shell::App;

use crate::render::Gpu;
use crate::render::gpu::NO_ADAPTER;
use crate::support::Result;
use crate::support::error::invalid;

/// Opens the window on `paths`, or on the samples, and returns when it is closed.
pub fn run(paths: Vec<PathBuf>) -> Result<()> {
    let viewport = egui::ViewportBuilder::default()
        .with_app_id("seamscope")
        .with_icon(eframe::icon_data::from_png_bytes(include_bytes!("icon.png")).unwrap_or_default())
        .with_inner_size([1280.0, 720.0])
        .with_min_inner_size([800.0, 480.0]);
    let wgpu_options = egui_wgpu::WgpuConfiguration { wgpu_setup: wgpu_setup(), ..Default::default() };
    let options = eframe::NativeOptions { viewport, wgpu_options, ..Default::default() };
    let result =
        eframe::run_native("Seamscope", options, Box::new(|creation| Ok(Box::new(App::new(creation, &paths)?))));
    result.map_err(|error| match error {
        eframe::Error::Wgpu(cause) => invalid!("{NO_ADAPTER} ({cause})"),
        eframe::Error::WinitEventLoop(_) | eframe::Error::Winit(_) => invalid!(
            "no window can be opened: there is no display, or its libraries are missing (on Debian and Ubuntu: apt install \
             libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1). The volume, atlas and world commands need no display; see \
             seamscope --help"
        ),
        other => invalid!("the window failed: {other}"),
    })
}

/// The device that the app needs, for eframe and for a test harness.
pub fn wgpu_setup() -> egui_wgpu::WgpuSetup {
    let defaults = egui_wgpu::WgpuSetupCreateNew::without_display_handle();
    egui_wgpu::WgpuSetupCreateNew { device_descriptor: Arc::new(Gpu::device_descriptor), ..defaults }.into()
}
