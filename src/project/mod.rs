//! Which subject a path belongs to, a project's configuration and its audit, and the built-in samples.

mod asset;
#[cfg(feature = "cli")]
pub(crate) mod audit;
mod built_in;
#[cfg(feature = "cli")]
pub(crate) mod config;
#[cfg(feature = "gpu")]
mod folder;
#[cfg(feature = "cli")]
mod root;
pub mod samples;
mod subject;

pub use self::asset::{Asset, asset_at, bricks_at};
pub use self::built_in::source_at;
#[cfg(feature = "gpu")]
pub(crate) use self::folder::is_project;
pub use self::subject::Subject;
