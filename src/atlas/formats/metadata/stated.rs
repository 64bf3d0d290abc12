//! A frame as metadata states it, in whatever numbers its packer wrote.

use glam::{DVec2, UVec2, Vec2Swizzles};

use crate::atlas::{Frame, Page, TexelRect};
use crate::support::Result;
use crate::support::error::invalid;
use crate::support::settings::parse;

/// Unity writes a side of 64 as 63.99998.
const ROUNDING_SLACK: f64 = 0.01;

pub(crate) struct StatedFrame {
    pub name: String,
    /// The top left of its rect.
    pub corner: DVec2,
    /// Upright.
    pub size: DVec2,
    pub rotation: u16,
    pub source_size: Option<DVec2>,
}

impl StatedFrame {
    /// For metadata that gives the sides of rotated frames the wrong way round.
    pub(crate) fn with_sides_swapped(mut self) -> Self {
        if self.rotation % 180 == 90 {
            self.source_size = self.source_size.filter(|source_size| *source_size != self.size);
            self.size = self.size.yx();
        }
        self
    }

    /// The frame at no offset. Its rect has every texel that the stated one touches.
    pub(crate) fn on_page(self, index: usize, page: &Page) -> Result<Frame> {
        let min = self.texels(self.corner, ["left edge", "top edge"])?;
        let stored_size = if self.rotation % 180 == 90 { self.size.yx() } else { self.size };
        let whole_texels = TexelRect::sized(min, self.texels(stored_size, ["width", "height"])?);
        let touched = (self.corner + stored_size - ROUNDING_SLACK).ceil().as_uvec2().min(page.size());
        let rect = TexelRect { min, max: whole_texels.max.max(touched) };

        let mut frame = Frame { rotation: self.rotation, ..Frame::new(self.name.clone(), index, rect) };
        frame.source_size = match self.source_size {
            Some(size) => self.texels(size, ["width", "height"])?,
            None => frame.upright_size(),
        };
        frame.has_fractions = [self.corner, self.size].into_iter().chain(self.source_size).any(has_fraction);
        Ok(frame)
    }

    fn texels(&self, numbers: DVec2, names: [&str; 2]) -> Result<UVec2> {
        let range = -ROUNDING_SLACK..=f64::from(i32::MAX);
        match numbers.to_array().into_iter().zip(names).find(|(number, _)| !range.contains(number)) {
            Some((number, what)) => Err(invalid!("frame {:?} has a {what} of {number}", self.name)),
            None => Ok((numbers + ROUNDING_SLACK).as_uvec2()),
        }
    }
}

/// Says where the trimmed art sits in its source size, from the top left. Halves round down.
pub(crate) fn set_offset(frame: &mut Frame, offset: DVec2) {
    frame.offset = offset.floor().as_ivec2();
    frame.has_fractions |= has_fraction(offset);
}

fn has_fraction(numbers: DVec2) -> bool {
    numbers != numbers.floor()
}

/// `N` numbers among commas, braces and spaces, such as `{{0,0},{4,4}}`.
pub(crate) fn numbers_in<const N: usize>(text: &str, key: &str, frame: &str) -> Result<[f64; N]> {
    parse::numbers(&text.replace(['{', '}'], ""))
        .map_err(|expected| invalid!("frame {frame:?} has {key} {text:?}: {expected}"))
}
