//! What a project's `seamscope.toml` says of the asset that a workspace has open.

use crate::app::workspace::docked::AnyWorkspace;
use crate::project::config::{self, Flags};
use crate::support::{Result, Source};

#[derive(Default)]
pub(super) struct Configuration {
    /// The file that the rules are matched against.
    asset: Option<Source>,
    /// It is watched with the asset's own files.
    pub file: Option<Source>,
    pub flags: Flags,
}

impl Configuration {
    pub(super) fn read(asset: Source) -> Result<Self> {
        Ok(Self { flags: config::flags_for(&asset)?, file: config::file_for(&asset), asset: Some(asset) })
    }

    pub(super) fn sets_anything(&self) -> bool {
        !self.flags.0.is_empty()
    }

    /// Reads it again for a workspace that is reloading. What the user has set stays, unless it says something new.
    pub(super) fn follow(&mut self, workspace: &mut dyn AnyWorkspace) -> Result<()> {
        let Some(asset) = self.asset.clone() else { return Ok(()) };
        let earlier = std::mem::replace(self, Self::read(asset)?);
        if earlier.flags == self.flags { Ok(()) } else { workspace.configure(&self.flags) }
    }
}
