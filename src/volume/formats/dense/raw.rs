//! A dense array with no header.

use super::{Dense, GRID_NAME, byte_len};
use crate::support::error::invalid;
use crate::support::{Progress, Result, Source, text};
use crate::volume::formats::{Scalar, VolumeReadSettings};
use crate::volume::grid::{Grid, VolumeContents};
use crate::volume::limits;

pub(crate) fn read(source: &Source, settings: &VolumeReadSettings, progress: &Progress) -> Result<VolumeContents> {
    let no_size = || {
        invalid!("a raw volume needs its size: give --dims XxYxZ, or put it in the name, as in head_256x256x128.raw")
    };
    let size = settings.dims.or_else(|| source.sides_in_name().map(Into::into)).ok_or_else(no_size)?;
    let voxels = byte_len(size, 1, Scalar::U8)?;
    let len = source.byte_len()?;
    let named = source.stem().split(|letter: char| !letter.is_alphanumeric()).find_map(Scalar::named);
    let candidates = match settings.scalar.or(named) {
        Some(scalar) => vec![scalar],
        None => vec![Scalar::U8, Scalar::U16, Scalar::F32, Scalar::F64],
    };
    let Some(scalar) = candidates.iter().copied().find(|scalar| voxels * scalar.bytes() as u64 == len) else {
        let lengths = candidates
            .iter()
            .map(|scalar| format!("{} as {scalar:?}", text::count(voxels * scalar.bytes() as u64)).to_lowercase());
        return Err(invalid!(
            "it has {} bytes, but {} voxels take {}",
            text::count(len),
            text::sides(size),
            text::list(lengths)
        ));
    };
    let bytes = source.read_slab(limits::DENSE_BYTES)?;
    let tree = Dense { bytes: &bytes, scalar, size, components: 1 }.to_tree(progress)?;
    Ok(VolumeContents::new(vec![Grid::new(GRID_NAME, tree)]))
}
