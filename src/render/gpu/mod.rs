//! The device, and the errors that it reports.

mod loss;
mod upload;

use std::sync::{Arc, Mutex, PoisonError};

pub(crate) use self::loss::DeviceLoss;
pub(super) use self::upload::extent;
use crate::support::Result;
use crate::support::error::invalid;

pub(crate) const NO_ADAPTER: &str = "no graphics adapter was found. Install your GPU's driver, or a software one (on Debian and Ubuntu: \
    apt install mesa-vulkan-drivers). The info, check and cull commands work without one";

/// A device with its queue. Clones share both.
#[derive(Clone)]
pub struct Gpu {
    /// Its errors go to [`Gpu::check`].
    pub device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) adapter: wgpu::AdapterInfo,
    /// What WebGPU requires, and an older GPU may yet lack.
    pub(super) downlevel: wgpu::DownlevelFlags,
    /// Whether the device has been lost.
    pub(crate) loss: DeviceLoss,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    /// The first error since the last [`Gpu::check`]. wgpu would panic on it otherwise.
    error: Mutex<Option<String>>,
    /// Each pass holds a clone of this while it is compiled.
    compiling: Arc<()>,
}

impl Gpu {
    /// What sampling a 3D texture in BC4 takes.
    pub(crate) const BLOCKS_IN_3D: wgpu::Features =
        wgpu::Features::TEXTURE_COMPRESSION_BC.union(wgpu::Features::TEXTURE_COMPRESSION_BC_SLICED_3D);

    /// Asks for all that the adapter can do, since the default limits are far below real volumes.
    pub(crate) fn device_descriptor(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
        wgpu::DeviceDescriptor {
            label: Some("Seamscope's device"),
            required_features: adapter.features() & (wgpu::Features::FLOAT32_FILTERABLE | Self::BLOCKS_IN_3D),
            required_limits: adapter.limits(),
            // Small blocks: freeing a large one would cost a whole frame.
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        }
    }

    /// A device of its own, which needs no display. Fails, saying what to install, if there is no adapter.
    pub fn headless() -> Result<Self> {
        let power_preference = wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance);
        let adapter_among = |backends: wgpu::Backends| {
            let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
            descriptor.backends &= backends;
            let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
            pollster::block_on(wgpu::Instance::new(descriptor).request_adapter(&options))
        };
        // Merely starting GL takes a tenth of a small render's time.
        let adapter = adapter_among(wgpu::Backends::PRIMARY).or_else(|_| adapter_among(wgpu::Backends::SECONDARY));
        let adapter = adapter.map_err(|cause| {
            log::error!("no adapter: {cause}");
            invalid!("{NO_ADAPTER}")
        })?;
        let opened = pollster::block_on(adapter.request_device(&Self::device_descriptor(&adapter)));
        let (device, queue) = opened.map_err(|error| invalid!("{} can't be used: {error}", adapter.get_info().name))?;
        Ok(Self::new(&adapter, device, queue))
    }

    /// Takes over the errors of a device that was opened elsewhere, such as eframe's.
    pub(crate) fn new(adapter: &wgpu::Adapter, device: wgpu::Device, queue: wgpu::Queue) -> Self {
        let info = adapter.get_info();
        log::info!(
            "adapter: {} ({:?}) through {}, driver {} {}",
            info.name,
            info.device_type,
            info.backend,
            info.driver,
            info.driver_info
        );
        let downlevel = adapter.get_downlevel_capabilities().flags;
        let shared = Arc::<Shared>::default();
        let reported = Arc::clone(&shared);
        device.on_uncaptured_error(Arc::new(move |error| {
            log::error!("the device reported: {error}");
            reported.error.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert_with(|| error.to_string());
        }));
        Self { loss: DeviceLoss::watch(&device), device, queue, adapter: info, downlevel, shared }
    }

    /// Fails if the device is lost, or has reported an error since the last call.
    pub fn check(&self) -> Result<()> {
        self.loss.check()?;
        let error = self.shared.error.lock().unwrap_or_else(PoisonError::into_inner).take();
        match error {
            Some(error) => Err(invalid!("{} failed: {error}", self.adapter.name)),
            None => Ok(()),
        }
    }

    /// Blocks until all submitted work is done.
    pub fn wait(&self) -> Result<()> {
        self.poll(wgpu::PollType::wait_indefinitely())?;
        self.check()
    }

    /// As [`Self::wait`], but whatever goes wrong is left for [`Self::check`] to report.
    pub(crate) fn wait_quietly(&self) {
        let _ = self.poll(wgpu::PollType::wait_indefinitely());
    }

    /// Asks the device, without waiting for it.
    pub fn is_lost(&self) -> bool {
        // Polling is what runs the callback of a loss.
        let _ = self.poll(wgpu::PollType::Poll);
        self.loss.check().is_err()
    }

    fn poll(&self, how: wgpu::PollType) -> Result<()> {
        let polled = self.loss.guard(|| self.device.poll(how))?;
        polled.map_err(|error| invalid!("{} stopped answering: {error}", self.adapter.name))?;
        Ok(())
    }

    /// Whether a drawing might have to wait for a shader to compile.
    pub fn is_compiling(&self) -> bool {
        Arc::strong_count(&self.shared.compiling) > 1
    }

    /// [`Self::is_compiling`] holds until this is dropped.
    pub(super) fn begin_compiling(&self) -> Arc<()> {
        Arc::clone(&self.shared.compiling)
    }
}
