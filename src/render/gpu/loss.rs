//! A lost device: a driver that was reset or updated, or a GPU that was unplugged.
//!
//! wgpu and egui panic in several calls on such a device. Those panics are no bugs of ours, so they are
//! turned into the error that they stand for.

use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, OnceLock};

use crate::support::Result;
use crate::support::error::invalid;

/// Why a device was lost, once it is. That is for good.
#[derive(Clone, Default)]
pub(crate) struct DeviceLoss(Arc<OnceLock<String>>);

impl DeviceLoss {
    pub(super) fn watch(device: &wgpu::Device) -> Self {
        let loss = Self::default();
        let name = device.adapter_info().name;
        let message = Arc::clone(&loss.0);
        device.set_device_lost_callback(move |reason, cause| {
            log::error!("the device, {name}, was lost ({reason:?}): {cause}");
            let cause = if cause.is_empty() { cause } else { format!(" ({cause})") };
            message.get_or_init(|| format!("the GPU device, {name}, was lost{cause}"));
        });
        loss
    }

    /// Fails, with the cause, once the device is lost.
    pub(crate) fn check(&self) -> Result<()> {
        match self.0.get() {
            Some(message) => Err(invalid!("{message}")),
            None => Ok(()),
        }
    }

    /// Runs `work`, and takes a panic on a lost device for that loss.
    pub(crate) fn guard<T>(&self, work: impl FnOnce() -> T) -> Result<T> {
        match panic::catch_unwind(AssertUnwindSafe(work)) {
            Ok(value) => Ok(value),
            Err(panic) => {
                self.check()?;
                panic::resume_unwind(panic)
            }
        }
    }

    /// Keeps panics off the console from the loss on, for as long as anything holds the device.
    pub(crate) fn silence_panics(&self) {
        let message = Arc::downgrade(&self.0);
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if message.upgrade().is_none_or(|message| message.get().is_none()) {
                report(panic);
            }
        }));
    }
}
