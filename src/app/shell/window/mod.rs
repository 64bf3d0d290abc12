//! The native window, and opening it again on a new device if the GPU's is lost.

pub(crate) mod preferences;

use std::cell::OnceCell;
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use self::preferences::Preferences;
use super::app::App;
use super::handover::Handover;
use crate::render::Gpu;
use crate::render::gpu::NO_ADAPTER;
use crate::support::error::invalid;
use crate::support::{Error, Result};

pub(super) const APP_ID: &str = "seamscope";
/// A second loss this soon will come again, from the same file or the same driver.
const SOONEST_SECOND_LOSS: Duration = Duration::from_secs(60);

/// Opens the window on `paths`, or with none on its Start card, and returns when it is closed.
///
/// Fails if there is no display or no adapter, or if the device is lost twice within a minute.
pub fn run(paths: Vec<PathBuf>) -> Result<()> {
    let mut handover = show(&paths, None)?;
    let mut last_loss: Option<Instant> = None;
    while let Err(loss) = handover.loss.check() {
        if last_loss.is_some_and(|then| then.elapsed() < SOONEST_SECOND_LOSS) {
            return Err(invalid!("{loss} again. No file was changed; update its driver, or try WGPU_BACKEND=gl"));
        }
        last_loss = Some(Instant::now());
        handover = show(&[], Some(handover))?;
    }
    Ok(())
}

fn show(paths: &[PathBuf], last: Option<Handover>) -> Result<Handover> {
    let ctx = egui::Context::default();
    preferences::restore_memory(&ctx, &Preferences::read(APP_ID));
    let zoom = ctx.zoom_factor();
    let icon = eframe::icon_data::from_png_bytes(include_bytes!("icon.png")).unwrap_or_default();
    let options = eframe::NativeOptions {
        viewport: egui::ViewportBuilder::default().with_app_id(APP_ID).with_icon(icon),
        window_builder: Some(Box::new(move |stored| preferences::sound_window(stored, zoom))),
        wgpu_options: egui_wgpu::WgpuConfiguration { wgpu_setup: wgpu_setup(), ..Default::default() },
        ..Default::default()
    };
    let handover = OnceCell::new();
    let create: eframe::AppCreator<'_> = Box::new(|creation| {
        let mut app = App::new(creation, paths)?;
        handover.get_or_init(|| app.handover()).loss.silence_panics();
        match last {
            Some(last) => app.take_over(&last),
            None if paths.is_empty() => app.welcome(),
            None => {}
        }
        Ok(Box::new(app))
    });
    let ended =
        panic::catch_unwind(AssertUnwindSafe(|| eframe::run_native_ext("Seamscope", options, Some(ctx), create)));
    match (ended, handover.into_inner()) {
        (Ok(Ok(())), handover) => handover.ok_or_else(|| invalid!("the window closed before it opened")),
        (Ok(Err(error)), _) => Err(explain(error)),
        // A loss in the midst of egui's painting leaves no event loop to open another window in.
        (Err(panic), handover) => match handover.and_then(|handover| handover.loss.check().err()) {
            Some(loss) => Err(invalid!("{loss}. No file was changed; start Seamscope again")),
            None => panic::resume_unwind(panic),
        },
    }
}

fn explain(error: eframe::Error) -> Error {
    match error {
        eframe::Error::Wgpu(cause) => invalid!("{NO_ADAPTER} ({cause})"),
        eframe::Error::WinitEventLoop(_) | eframe::Error::Winit(_) => invalid!(
            "no window can be opened: there is no display, or its libraries are missing (on Debian and Ubuntu: apt install \
             libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1). The volume, atlas and world commands need no display; see \
             seamscope --help"
        ),
        other => invalid!("the window failed: {other}"),
    }
}

/// The device that the app needs, for eframe and for a test harness.
pub fn wgpu_setup() -> egui_wgpu::WgpuSetup {
    let defaults = egui_wgpu::WgpuSetupCreateNew::without_display_handle();
    egui_wgpu::WgpuSetupCreateNew { device_descriptor: Arc::new(Gpu::device_descriptor), ..defaults }.into()
}
