//! How much of a sample's foreign colour a player sees.
//!
//! Bakers fill a gutter with the surface that lies across the border, and with the detail along the edge itself. Both
//! are outside the island's own range, and neither makes a seam.

use glam::{BVec4A, Vec4};

use super::range::{Bounds, OwnRange};
use super::{AlphaUse, BorderSampler, Effect};

/// A line is lost in art whose own values differ by twice as much as it does from them.
const MASKED_SHARE: f32 = 0.5;
/// From this brightness of the base colour on, occlusion and metalness count in full.
const FULL_BRIGHTNESS: f32 = 0.55;
/// Foreign colour up to this, in 255ths, is far from showing, and isn't looked into.
const NEGLIGIBLE: u8 = 2;

/// What one sample measures, in 255ths and rounded up. Each is no more than the one before.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Shown {
    /// How far it lies outside its own range.
    pub foreign: u8,
    /// What is left of that once it may blend into the surface across the border.
    pub bleed: u8,
    /// What is left of that beside the contrast that the art has there.
    pub standing_out: u8,
}

/// The colour map at a sample of another map. Each is from 0 to 1.
#[derive(Clone, Copy)]
pub(super) struct Surface {
    /// How much of the surface its alpha leaves.
    pub visibility: f32,
    /// Of its brightest channel, as displayed.
    pub brightness: f32,
}

impl BorderSampler<'_> {
    /// `across` gives the filtered range across the border.
    pub(super) fn shown(
        &self,
        sample: Vec4,
        own: &OwnRange,
        Surface { visibility, brightness }: Surface,
        across: impl FnOnce() -> Option<Bounds>,
    ) -> Shown {
        let displayed = self.displayed(sample);
        let own_bounds = own.displayed();
        let weights = Vec4::select(BVec4A::from_array(self.reading.channels), Vec4::ONE, Vec4::ZERO);
        let foreign = self.error(displayed, own_bounds, weights, visibility);
        if foreign <= NEGLIGIBLE {
            return Shown { foreign, bleed: foreign, standing_out: foreign };
        }
        let weights = weights * self.sensitivity(displayed, own_bounds, brightness);
        let blended = across().map(|across| self.nearest_blend(sample, own.filtered, across));
        let least_error = |masked_share: f32| {
            let error = |bounds: Bounds| self.error(displayed, bounds.widened(masked_share), weights, visibility);
            blended.map_or(u8::MAX, error).min(error(own_bounds))
        };
        Shown { foreign, bleed: least_error(0.0), standing_out: least_error(MASKED_SHARE) }
    }

    /// Of the ranges between two filtered ones, that which comes nearest to a sample, as it is displayed.
    fn nearest_blend(&self, sample: Vec4, own: Bounds, across: Bounds) -> Bounds {
        let start = own.nearest_to(sample);
        let way = Vec4::select(self.reading.used_channels(), across.nearest_to(sample) - start, Vec4::ZERO);
        let share = (sample - start).dot(way) / way.length_squared().max(f32::MIN_POSITIVE);
        let Bounds { least, most } = own.lerp(across, share.clamp(0.0, 1.0));
        Bounds { least: self.displayed(least), most: self.displayed(most) }
    }

    /// How much a change in each channel counts, from 0 to 1.
    fn sensitivity(&self, displayed: Vec4, own: Bounds, brightness: f32) -> Vec4 {
        let smoothness = 1.0 - displayed.midpoint(own.nearest_to(displayed));
        let of_channel = |channel: usize| match self.reading.effects[channel] {
            Effect::Plain => 1.0,
            Effect::Roughness => 2.0 * smoothness[channel],
            Effect::Shade => brightness / FULL_BRIGHTNESS,
        };
        Vec4::from_array(std::array::from_fn(of_channel)).min(Vec4::ONE)
    }

    /// How far a sample lies outside a range on screen, in its worst channel.
    fn error(&self, displayed: Vec4, bounds: Bounds, weights: Vec4, visibility: f32) -> u8 {
        /// Rounds up, but for what floats add to a whole number of 255ths.
        const ROUNDING_UP: f32 = 0.99;
        let least = match self.reading.alpha {
            _ if self.reading.counts_fade => bounds.least,
            AlphaUse::Ignored => bounds.least,
            AlphaUse::Premultiplied => Vec4::ZERO,
            AlphaUse::Blended | AlphaUse::Tested(_) => bounds.least.with_w(0.0),
        };
        let nearest = Bounds { least, ..bounds }.nearest_to(displayed);
        let errors = (displayed - nearest).abs() * weights;
        let opacity = self.opacity(displayed.w);
        let weight = if self.reading.alpha == AlphaUse::Premultiplied { 1.0 } else { opacity };
        let error = (errors.max_element() * weight).max((opacity - self.opacity(nearest.w)).abs());
        (error * visibility * 255.0 + ROUNDING_UP) as u8
    }
}
