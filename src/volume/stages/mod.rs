//! What the interface hands from one step to the next: a volume that is read, and a texture that is built.

mod built;
mod difference;
mod opened;
mod pairing;
mod reference;

pub use self::built::BuiltSvt;
pub use self::opened::Volume;
pub use self::reference::ReferenceVolume;
