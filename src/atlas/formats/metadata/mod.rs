//! Reading each kind of metadata file.

pub mod fields;
pub mod gdx;
pub mod json;
pub mod original;
pub mod plist;
pub mod shapes;
pub mod spine;
pub mod starling;
pub mod stated;
pub mod unity;
pub mod xml;
