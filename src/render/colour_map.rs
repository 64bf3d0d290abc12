//! Perceptual colour maps, the same in shaders, CPU images and legends.

use std::sync::LazyLock;

use super::Gpu;

/// 256 colours in sRGB.
pub struct ColourMap([[u8; 4]; 256]);

/// For errors: dark where there is none.
pub static HEAT: LazyLock<ColourMap> = LazyLock::new(|| ColourMap::from_gradient(colorous::INFERNO));
/// For values and depths.
pub static VALUE: LazyLock<ColourMap> = LazyLock::new(|| ColourMap::from_gradient(colorous::VIRIDIS));

/// For things that are only told apart. Entry n is the nth colour, and they repeat after ten.
pub static CATEGORY: LazyLock<ColourMap> =
    LazyLock::new(|| ColourMap::from_fn(|index| colorous::TABLEAU10[index % colorous::TABLEAU10.len()]));

impl ColourMap {
    fn from_gradient(gradient: colorous::Gradient) -> Self {
        Self::from_fn(|index| gradient.eval_continuous(index as f64 / 255.0))
    }

    fn from_fn(colour: impl Fn(usize) -> colorous::Color) -> Self {
        Self(std::array::from_fn(colour).map(|colorous::Color { r, g, b }| [r, g, b, u8::MAX]))
    }

    /// The colour at an index, counted round and round.
    pub fn entry(&self, index: u32) -> [u8; 4] {
        self.0[index as usize % self.0.len()]
    }

    /// The sRGB colour of a share from 0 to 1.
    pub fn at(&self, share: f32) -> [u8; 4] {
        self.0[usize::from((share * 255.0 + 0.5) as u8)]
    }

    /// For `mapped` in `colour.wgsl`.
    pub(super) fn upload(&self, gpu: &Gpu) -> wgpu::TextureView {
        gpu.texture(
            "colour map",
            wgpu::TextureDimension::D2,
            wgpu::TextureFormat::Rgba8Unorm,
            glam::uvec3(256, 1, 1),
            &[self.0.as_flattened()],
        )
    }
}
