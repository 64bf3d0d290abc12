//! KTX2 files of Basis Universal, which are transcoded to plain texels.

use std::sync::Arc;

use basisu::{DecodeFlags, TargetFormat, Transcoder};
use dds::Format as Dds;
use ktx2::TransferFunction;

use super::container;
use crate::atlas::MapImage;
use crate::atlas::sheet::encoding::ContainerHeader;
use crate::support::error::invalid;
use crate::support::{Error, Result};
use crate::texture::ktx2_file::Ktx2File;
use crate::texture::mips;

fn damaged(error: basisu::Error) -> Error {
    match error {
        basisu::Error::Truncated => Error::CutShort,
        basisu::Error::InvalidData => invalid!("its Basis Universal data is damaged, or of a kind that isn't read"),
        error => invalid!("its Basis Universal data can't be transcoded: {error:?}"),
    }
}

/// The layers of `file`, which is made of `bytes`. `header` is what is kept of it.
pub(super) fn read(bytes: &[u8], file: &Ktx2File<'_>, header: ContainerHeader) -> Result<Vec<MapImage>> {
    let size = file.size().truncate();
    let faces = file.header().face_count;
    container::check_size(size, file.layer_count(), &Default::default())?;
    file.ensure_levels_fit_blocks()?;
    let transcoder = Transcoder::new(bytes).map_err(damaged)?;
    let (target, format) = match transcoder.supports(TargetFormat::Rgba32) {
        true => (TargetFormat::Rgba32, Dds::R8G8B8A8_UNORM),
        false => (TargetFormat::RgbaHalf, Dds::R16G16B16A16_FLOAT),
    };
    let is_srgb = header.annotations.transfer_function == Some(TransferFunction::SRGB);
    let is_premultiplied = header.annotations.is_premultiplied.then_some(true);
    let header = ContainerHeader { is_srgb: Some(is_srgb), is_basis: true, ..header };
    let mut encoding = container::encoding_of(format, header, faces > 1);
    encoding.is_premultiplied = is_premultiplied;
    encoding.lacks_alpha = !transcoder.has_alpha();
    container::check_size(size, file.layer_count(), &encoding)?;
    let encoding = Arc::new(encoding);

    let level_count = transcoder.level_count().clamp(1, mips::last_level(size) + 1);
    let decode_layer = |layer: u32| {
        let transcode =
            |lod: u32| transcoder.transcode_image(lod, layer / faces, layer % faces, target, DecodeFlags::NONE);
        let levels: Vec<Vec<u8>> = (0..level_count).map(transcode).collect::<Result<_, _>>().map_err(damaged)?;
        let levels: Vec<&[u8]> = levels.iter().map(Vec::as_slice).collect();
        let mut texture = container::decode_layer(&levels, size, format, &encoding)?;
        if let Some(stored) = &mut texture.stored {
            stored.block = transcoder.source_format().block_dims().into();
        }
        Ok(texture)
    };
    (0..file.layer_count()).map(decode_layer).collect()
}
