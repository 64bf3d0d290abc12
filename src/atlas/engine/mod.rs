//! How the user's engine uses an atlas: what flags, files and each engine's defaults say, and which of them holds.

pub(crate) mod advice;
mod asked;
mod defaults;
mod origins;
mod resolved;
mod stated;
mod wording;

pub use self::asked::{CheckSettings, SamplingChoices, SrgbChoice};
pub use self::defaults::Engine;
pub use self::origins::{Origin, Origins};
pub use self::resolved::ResolvedSettings;
pub use self::stated::{EngineFiles, StatedUse, Statement};
