//! Perceptual colour maps, the same in shaders, CPU images and legends.

use std::sync::LazyLock;

use super::Gpu;

pub struct ColourMap([[u8; 4]; 256]);

/// For errors: dark where there is none.
pub static HEAT: LazyLock<ColourMap> = LazyLock::new(|| ColourMap::of(colorous::INFERNO));
/// For values and depths.
pub static VALUE: LazyLock<ColourMap> = LazyLock::new(|| ColourMap::of(colorous::VIRIDIS));

impl ColourMap {
    fn of(gradient: colorous::Gradient) -> Self {
        Self(std::array::from_fn(|index| {
            let colorous::Color { r, g, b } = gradient.eval_continuous(index as f64 / 255.0);
            [r, g, b, u8::MAX]
        }))
    }

    /// The sRGB colour of a share from 0 to 1.
    pub fn at(&self, share: f32) -> [u8; 4] {
        self.0[usize::from((share * 255.0 + 0.5) as u8)]
    }

    /// For `mapped` in `colour.wgsl`.
    pub fn upload(&self, gpu: &Gpu) -> wgpu::TextureView {
        gpu.texture(
            wgpu::TextureDimension::D2,
            wgpu::TextureFormat::Rgba8Unorm,
            glam::uvec3(256, 1, 1),
            &[self.0.as_flattened()],
        )
    }
}
