//! Reading each kind of metadata file.

pub(crate) mod fields;
pub(crate) mod fonts;
pub(crate) mod gdx;
pub(crate) mod json;
pub(crate) mod plist;
pub(crate) mod shapes;
pub(crate) mod starling;
pub(crate) mod stated;
pub(crate) mod tilesets;
pub(crate) mod unity;
pub(crate) mod xml;
