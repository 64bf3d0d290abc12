//! Which subject a path belongs to, and the built-in samples.

mod asset;
mod built_in;
pub mod samples;
mod subject;

pub use self::asset::{Asset, asset_at};
pub use self::built_in::source_at;
pub use self::subject::Subject;
