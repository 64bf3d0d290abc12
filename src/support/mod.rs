//! What two or more subjects share. Nothing here knows about volumes, atlases or worlds.

pub(crate) mod bits;
pub mod camera;
pub(crate) mod error;
pub(crate) mod finding;
pub(crate) mod limits;
pub mod output;
pub(crate) mod progress;
pub(crate) mod settings;
pub(crate) mod slab;
pub(crate) mod source;
pub(crate) mod text;

pub use self::error::{Error, InFile, Result};
pub use self::finding::{Finding, FindingKinds, Verdict, Waivers};
pub use self::progress::Progress;
pub use self::source::Source;
