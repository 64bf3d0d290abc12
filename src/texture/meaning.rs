//! What an image's texels stand for.

/// What an image's texels stand for, which decides how they are filtered and compressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// Colour, with coverage in alpha.
    Colour,
    /// Unit vectors, as in a normal map.
    Direction,
    /// Channels that have nothing to do with each other.
    Data,
}
