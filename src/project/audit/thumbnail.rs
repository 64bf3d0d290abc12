//! Small pictures by which to tell assets apart.

use std::path::Path;

use glam::{DVec3, UVec2, UVec3};
use image::{RgbaImage, imageops};

use crate::atlas::formats::images;
use crate::texture::Texels;
use crate::volume::BuiltSvt;

/// In pixels, along the longer side.
const SIDE: u32 = 64;

pub(super) fn of_image(image: &RgbaImage) -> RgbaImage {
    // Picking texels first keeps the cost the same for any page.
    const PICKED_PER_PIXEL: u32 = 4;
    let fitting = |side: u32| (image.size() * side / image.size().max_element()).clamp(UVec2::ONE, image.size());
    let picked_size = fitting(SIDE * PICKED_PER_PIXEL);
    let pick = |x, y| image.at(UVec2::new(x, y) * image.size() / picked_size).into();
    let size = fitting(SIDE);
    imageops::thumbnail(&RgbaImage::from_fn(picked_size.x, picked_size.y, pick), size.x, size.y)
}

/// `None` if it can't be decoded.
pub(super) fn of_file(path: &Path) -> Option<RgbaImage> {
    Some(of_image(&images::read(&path.into()).ok()?.first()?.image))
}

/// The first channel, summed along z.
pub(super) fn of_volume(built: &BuiltSvt) -> RgbaImage {
    let data = built.mips.data();
    let span = f64::from(data.size().max_element());
    let corner = built.svt.layout.origin.as_dvec3() + data.min.as_dvec3() - (span - data.size().as_dvec3()) / 2.0;
    let mip = (span / f64::from(SIDE)).max(1.0).log2() as u32;
    let sample_at = |cell: UVec3| {
        let position = corner + (cell.as_dvec3() + DVec3::splat(0.5)) * span / f64::from(SIDE);
        built.sample(0, position, mip).abs()
    };
    let cells = crate::texture::TexelRect::sized(UVec2::ZERO, UVec2::splat(SIDE));
    let sums: Vec<f32> = cells.texels().map(|cell| (0..SIDE).map(|z| sample_at(cell.extend(z))).sum()).collect();
    let most = sums.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
    // Up is y.
    RgbaImage::from_fn(SIDE, SIDE, |x, y| {
        let share = sums[((SIDE - 1 - y) * SIDE + x) as usize] / most;
        [235, 238, 245, (share.sqrt() * 255.0) as u8].into()
    })
}
