//! The filters that make mips.

use std::f32::consts::PI;

use serde::{Deserialize, Serialize};

/// The filter that makes each mip from the one before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::VariantArray)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Kernel {
    /// The mean of 2x2 texels, as GPU drivers and most engines make mips
    #[default]
    Box,
    /// A triangle of radius 1
    Tent,
    /// A Kaiser-windowed sinc of radius 3 and alpha 4
    Kaiser,
    /// Lanczos of radius 3
    Lanczos,
}

impl Kernel {
    /// The finer texels that it reads on each side of the two that a box reads: 2R - 1 for a radius of R.
    pub fn overhang(self) -> u32 {
        match self {
            Self::Box => 0,
            Self::Tent => 1,
            Self::Kaiser | Self::Lanczos => 5,
        }
    }

    /// The base texels that it adds on each side of a frame's reach at this LOD.
    pub fn spread(self, lod: u32) -> u32 {
        self.overhang() * ((1 << lod) - 1)
    }

    /// For each finer texel that it reads, from the left. They sum to 1.
    pub fn weights(self) -> Vec<f32> {
        let sinc = |x: f32| (PI * x).sin() / (PI * x);
        let bessel = |x: f32| (1..16).rev().fold(1.0, |sum, k| 1.0 + sum * (x / 2.0 / k as f32).powi(2));
        let at = |x: f32| match self {
            Self::Box => 1.0,
            Self::Tent => 1.0 - x.abs(),
            Self::Kaiser => sinc(x) * bessel(4.0 * (1.0 - (x / 3.0).powi(2)).sqrt()),
            Self::Lanczos => sinc(x) * sinc(x / 3.0),
        };
        let half = self.overhang() as i32 + 1;
        let weights: Vec<f32> = (-half..half).map(|tap| at((tap as f32 + 0.5) / 2.0)).collect();
        let sum: f32 = weights.iter().sum();
        weights.into_iter().map(|weight| weight / sum).collect()
    }
}
