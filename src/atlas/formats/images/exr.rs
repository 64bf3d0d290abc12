//! OpenEXR files: grey or RGB, with or without alpha, in halves or floats.

use std::io::Cursor;

use exr::image::{AnyChannel, AnyChannels, FlatSamples, Image, Layer};
use exr::meta::MetaData;
use exr::meta::attribute::IntegerBounds;
use exr::prelude::{ReadChannels, ReadLayers, WritableImage};
use glam::UVec2;

use super::raster::{self, Raster};
use crate::atlas::sheet::encoding::{Channels, Depth, Encoding, ExrHeader};
use crate::atlas::{MapImage, limits};
use crate::support::error::invalid;
use crate::support::{Error, Result};
use crate::texture::deep::DeepImage;

const LANE_NAMES: [&str; 4] = ["R", "G", "B", "A"];
const GREY_NAME: &str = "Y";

fn explain(error: exr::error::Error) -> Error {
    match error {
        exr::error::Error::Io(error) => error.into(),
        error => invalid!("the EXR file can't be read or written: {error}"),
    }
}

pub(crate) fn read(bytes: &[u8]) -> Result<MapImage> {
    let headers = MetaData::read_from_buffered(bytes, false).map_err(explain)?.headers;
    for header in &headers {
        let size = [header.layer_size.x(), header.layer_size.y()].map(|side| side.try_into().unwrap_or(u32::MAX));
        limits::check_image(size.into(), header.channels.list.len() as u64 + limits::DEEP_TEXEL_WEIGHT)?;
    }
    let reader = exr::prelude::read().no_deep_data().largest_resolution_level().all_channels().first_valid_layer();
    let file = reader.all_attributes().from_buffered(Cursor::new(bytes)).map_err(explain)?;
    let layer = file.layer_data;
    let all = &layer.channel_data.list;

    let named = |name: &str| all.iter().find(|channel| channel.name == *name);
    let [red, green, blue, alpha] = LANE_NAMES.map(named);
    let all_but_alpha: Vec<_> = all.iter().filter(|channel| channel.name != *LANE_NAMES[3]).collect();
    let grey = match all_but_alpha[..] {
        [only] => Some(only),
        _ if red.is_some() => None,
        _ => return Err(invalid!("it has no R, G and B channels; save it as grey, RGB or RGBA")),
    };
    let lanes = [grey.or(red), grey.or(green), grey.or(blue), alpha];
    let mut image = DeepImage::from_pixel(layer.size.x() as u32, layer.size.y() as u32, [0.0, 0.0, 0.0, 1.0].into());
    for (lane, channel) in lanes.iter().enumerate() {
        let values = channel.iter().flat_map(|channel| channel.sample_data.values_as_f32());
        for (texel, value) in image.pixels_mut().zip(values) {
            texel[lane] = value;
        }
    }

    let is_read = |channel: &AnyChannel<FlatSamples>| {
        let is_a_lane = lanes.iter().flatten().any(|lane| lane.name == channel.name);
        is_a_lane && !matches!(channel.sample_data, FlatSamples::U32(_))
    };
    let is_whole_window = file.attributes.display_window == layer.absolute_bounds();
    let unread = if headers.len() > 1 || !all.iter().all(is_read) {
        Some("layers or channels other than its colour and alpha")
    } else {
        (!is_whole_window).then_some("a display window that differs from its data window")
    };
    let is_half = all.iter().all(|channel| matches!(channel.sample_data, FlatSamples::F16(_)));
    let grey_channel = grey.map(|channel| channel.name.to_string());
    let encoding = Encoding {
        depth: if is_half { Depth::Half } else { Depth::Float },
        channels: if grey.is_some() { Channels::Grey } else { Channels::Rgb },
        lacks_alpha: alpha.is_none(),
        // The format's specification has it so.
        is_premultiplied: image.pixels().any(|texel| texel[3] < 1.0).then_some(true),
        exr: Some(ExrHeader { image: file.attributes, layer: layer.attributes, grey_channel }),
        unread,
        ..Encoding::default()
    };
    Ok(super::texture_of(image.into(), encoding))
}

pub(crate) fn write(texture: &MapImage) -> Result<Vec<u8>> {
    let header = texture.encoding.exr.as_ref();
    let depth = texture.encoding.depth.holding(Depth::Half);
    let lanes = raster::lanes_for(texture);
    let grey_name = header.and_then(|header| header.grey_channel.as_deref()).unwrap_or(GREY_NAME);
    let channel = |lane: &'static usize| {
        let bytes = Raster::new(texture, 0, std::slice::from_ref(lane), depth).bytes;
        let samples = match depth {
            Depth::Half => FlatSamples::F16(bytemuck::pod_collect_to_vec(&bytes)),
            _ => FlatSamples::F32(bytemuck::pod_collect_to_vec(&bytes)),
        };
        let is_grey = *lane == 0 && lanes.len() < raster::RGB.len();
        let name = exr::meta::attribute::Text::new_or_none(if is_grey { grey_name } else { LANE_NAMES[*lane] });
        AnyChannel::new(name.unwrap_or_else(|| GREY_NAME.into()), samples)
    };
    let channels = AnyChannels::sort(lanes.iter().map(channel).collect());

    let size = UVec2::from(texture.image.dimensions()).as_usizevec2();
    let attributes = header.map(|header| header.layer.clone()).unwrap_or_default();
    let layer = Layer::new((size.x, size.y), attributes, exr::image::Encoding::SMALL_LOSSLESS, channels);
    let window: IntegerBounds = layer.absolute_bounds();
    let mut image = Image::from_layer(layer);
    if let Some(header) = header {
        image.attributes = header.image.clone();
    }
    image.attributes.display_window = window;
    let mut file = Cursor::new(Vec::new());
    image.write().to_buffered(&mut file).map_err(explain)?;
    Ok(file.into_inner())
}
