//! What passes from a window whose GPU device was lost to the one that stands in for it.

use std::cell::Cell;
use std::path::PathBuf;
use std::rc::Rc;

use crate::app::workspace::docked::AnySetup;
use crate::render::gpu::DeviceLoss;

/// What outlives a window, so that the next can take up where it stopped.
#[derive(Clone)]
pub struct Handover {
    pub(super) loss: DeviceLoss,
    /// Each workspace's setup, from the moment of the loss.
    pub(super) setups: Rc<Cell<[Option<AnySetup>; 3]>>,
    /// The folder of the project that was open.
    pub(super) project: Rc<Cell<Option<PathBuf>>>,
}
