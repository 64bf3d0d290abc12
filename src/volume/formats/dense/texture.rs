//! A plain 3D texture, with a grid for each lane.

use super::{Dense, byte_len, lane_name};
use crate::support::error::invalid;
use crate::support::{Progress, Result, Source};
use crate::volume::formats::Scalar;
use crate::volume::formats::texture::TextureFile;
use crate::volume::grid::{Grid, VolumeContents};

pub(crate) fn read(source: &Source, progress: &Progress) -> Result<VolumeContents> {
    let texture = TextureFile::read(source, None)?;
    let TextureFile { texel, size, .. } = texture;
    if size.z == 1 {
        return Err(invalid!(
            "it is a 2D texture ({texture}); if it holds bricks, give it with its page table to `volume describe`"
        ));
    }
    byte_len(size, 1, Scalar::F32)?;
    let mut grids = Vec::new();
    for lane in 0..texel.lanes {
        let values = (0..texture.texel_count()).map(|index| texture.lanes_at::<4>(0, index)[lane]);
        let bytes: Vec<u8> = values.flat_map(f32::to_le_bytes).collect();
        let tree = Dense { bytes: &bytes, scalar: Scalar::F32, size, components: 1 }.to_tree(progress)?;
        grids.push(Grid::new(lane_name(lane, texel.lanes), tree));
    }
    Ok(VolumeContents::new(grids))
}
