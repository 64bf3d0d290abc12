//! What the files leave open, and the user must settle before a pack.

use std::fmt;

use glam::UVec2;

use super::{Grid, sides};
use crate::support::{Source, text};

/// A guess at the frames, as the user can confirm it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GuessedFrames {
    /// The cells of a grid, whose gaps are the same along both axes.
    Grid(Grid),
    /// This many columns and rows, which share out the image.
    Cells(UVec2),
    /// A frame round each of this many islands of visible texels.
    Islands(usize),
    /// One frame for the whole image.
    Whole,
}

impl fmt::Display for GuessedFrames {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Grid(Grid { cell, margin, spacing }) => {
                write!(out, "a grid of {} cells", sides(cell))?;
                if margin.x + spacing.x > 0 {
                    write!(out, " with margin {} and spacing {}", margin.x, spacing.x)?;
                }
                Ok(())
            }
            Self::Cells(count) => write!(out, "{} equal cells", sides(count)),
            Self::Islands(count) => write!(out, "{} of visible texels", text::counted(count, "island")),
            Self::Whole => out.write_str("one frame"),
        }
    }
}

/// An image that a pack would leave behind.
#[derive(Clone, Debug)]
pub enum UnplacedImage {
    /// It starts with a page's name, and has its size or a map's name.
    Lookalike(Source),
    /// A Unity secondary texture of this name, whose file wasn't found.
    Secondary(String),
    /// The page itself in another format. It is made from the page, so it doesn't stop a pack.
    Copy(Source),
}

impl UnplacedImage {
    /// Whether the user must say if it shares the layout before the frames can move.
    pub fn stops_a_pack(&self) -> bool {
        !matches!(self, Self::Copy(_))
    }
}

impl fmt::Display for UnplacedImage {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Lookalike(image) => write!(out, "{} may share the layout, by its name and size", image.file_name()),
            Self::Secondary(name) => write!(out, "the secondary texture {name} shares the layout, but wasn't found"),
            Self::Copy(image) => write!(out, "{} is a copy of the old page", image.file_name()),
        }
    }
}
