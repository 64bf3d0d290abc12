//! A slanted slice through noise. It goes through the page table and the 3D sampler, as the raymarch does.

use glam::{DVec3, IVec3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::comparison::{ExpectedPicture, Trial};
use super::{PICTURE_SIZE, on_screen};
use crate::render::volume::{LookTextures, RaymarchSettings, Shot, SlicePlane, SvtTextures, VolumeRenderer};
use crate::render::{Gpu, Target, colour_map};
use crate::support::{Progress, Result};
use crate::volume::grid::bounds::Bounds;
use crate::volume::shading::content::LookSettings;
use crate::volume::{self, BuiltSvt, SvtSettings, Volume};

/// Three tiles each way.
const SIDE: u32 = 24;
const TILE: u32 = 8;
/// The slice, in index space. It stays inside the noise.
const CENTRE: DVec3 = DVec3::new(12.1, 11.9, 12.3);
const RIGHT: DVec3 = DVec3::new(9.0, 0.0, 4.0);
const UP: DVec3 = DVec3::new(0.0, 8.0, 5.0);
/// The colour goes by a value's square root, which near 0 would magnify a sampler's rounding.
const LOWEST_VALUE: f32 = 0.4;
/// A real sampler's weights have 8 bits. That can move a sample by two entries of the colour map, of up to 4 steps each.
const ALLOWANCE: u8 = 8;

pub(crate) fn trial(gpu: &Gpu) -> Result<Trial> {
    let built = noise()?;
    Ok(Trial { drawn: draw(gpu, &built)?, answer: answer(&built, DVec3::ZERO), allowance: ALLOWANCE })
}

pub(crate) fn noise() -> Result<BuiltSvt> {
    let mut random = Pcg32::seed_from_u64(1);
    let mut voxels = Vec::new();
    for voxel in Bounds::sized(IVec3::ZERO, glam::UVec3::splat(SIDE)).cells() {
        // One voxel of 0, out of the slice's way, starts the colour map there.
        let value = if voxel == IVec3::ZERO { 0.0 } else { random.random_range(LOWEST_VALUE..1.0) };
        voxels.push((voxel, value));
    }
    let volume = Volume::from_voxels("noise", 0.0, voxels)?;
    volume::build(&volume, &SvtSettings { tile: TILE, ..SvtSettings::default() }, &Progress::default())
}

fn draw(gpu: &Gpu, built: &BuiltSvt) -> Result<image::RgbaImage> {
    let svt = &built.svt;
    let look = volume::fit_look(built, &LookSettings::default(), None)?;
    let shot = Shot {
        svt,
        textures: &SvtTextures::upload(gpu, svt)?,
        look: &LookTextures::upload(gpu, look),
        truth: None,
        sampling: built.settings.sampling,
        settings: RaymarchSettings::default(),
    };
    let table_size = (svt.layout.pages * svt.layout.tile).as_dvec3();
    let centre = CENTRE - svt.layout.origin.as_dvec3();
    let plane = SlicePlane { centre, right: RIGHT, up: UP, bounds: [DVec3::ZERO, table_size], mip: 0 };
    let target = Target::new(gpu, PICTURE_SIZE)?;
    VolumeRenderer::new(gpu).slice(&shot, &plane, &target);
    target.image(gpu)
}

/// With every sample moved by `offset` voxels.
pub(crate) fn answer(built: &BuiltSvt, offset: DVec3) -> ExpectedPicture {
    let channel = built.svt.channel(0);
    ExpectedPicture::from_fn(|pixel| {
        let screen = on_screen(pixel);
        let value = built.sample(0, CENTRE + RIGHT * screen.x + UP * screen.y + offset, 0);
        let share = (value - channel.range[0]) / channel.span();
        Some(colour_map::VALUE.at(share.sqrt()))
    })
}
