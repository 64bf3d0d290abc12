//! What two or more subjects share. Nothing here knows about volumes, atlases or worlds.

pub mod bits;
pub mod camera;
pub mod error;
pub mod finding;
pub mod limits;
pub mod output;
pub mod progress;
pub mod settings;
pub mod slab;
pub mod source;
pub mod text;

pub use error::{Error, InFile, Result};
pub use progress::Progress;
pub use source::Source;
