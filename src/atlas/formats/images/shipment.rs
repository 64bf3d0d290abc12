//! Writing a page's levels as a DDS or KTX2 file.

use image::imageops;

use super::container::{Container, DEEP_FORMATS, DeepFormat};
use super::raster::{self, Lanes, Raster};
use crate::atlas::sheet::encoding::{Channels, ContainerHeader, Depth};
use crate::atlas::{Map, MapImage};
use crate::support::{Progress, Result};
use crate::texture::Compression;
use crate::texture::dds_file::{self, ColourNotes};
use crate::texture::ktx2_file::{self, Annotations};
use crate::texture::texels::Texels;

/// One map of a page, or of every layer of an array, on its way into a DDS or KTX2 file.
pub(crate) struct Shipment<'a> {
    /// All of one size, and with their mips.
    pub layers: Vec<&'a MapImage>,
    pub map: Map,
    pub compression: Compression,
    /// For each layer, the blocks of any first levels that are compressed already.
    pub blocks: Vec<&'a [Vec<u8>]>,
    /// Whether the file is to say that it is.
    pub is_premultiplied: bool,
    /// Whether the engine is known to filter in linear light.
    pub is_filtered_as_srgb: bool,
}

impl Shipment<'_> {
    pub(crate) fn write(&self, container: Container, progress: &Progress) -> Result<Vec<u8>> {
        let first = self.layers[0];
        let mut header = first.encoding.container.clone().unwrap_or_default();
        // Only KTX2 can say so.
        header.is_bottom_up &= container == Container::Ktx2;
        let deep_format = if self.compression == Compression::None { self.deep_format() } else { None };

        let mut layers = Vec::new();
        for (layer, texture) in self.layers.iter().enumerate() {
            let mut levels = Vec::new();
            for lod in 0..first.level_count() {
                levels.push(match self.compression {
                    Compression::None => raw_level(texture, lod, deep_format, &header),
                    _ => self.compressed_level(layer, lod, &header, progress)?,
                });
            }
            layers.push(levels);
        }

        let size = first.image.size();
        let names = match deep_format {
            Some(format) => format.names,
            None => self.compression.suited_to(self.map.meaning()).format_names(),
        };
        let is_srgb = header.is_srgb.unwrap_or(self.map.is_srgb()) && deep_format.is_none();
        let is_premultiplied = self.is_premultiplied && self.map == Map::Colour;
        match container {
            Container::Dds => {
                let must_state_srgb = self.is_filtered_as_srgb || header.is_srgb == Some(true);
                dds_file::write(names.dds, size, &layers, ColourNotes { is_srgb, must_state_srgb, is_premultiplied })
            }
            Container::Ktx2 => {
                let format = match ktx2_file::srgb_twin(names.ktx2) {
                    Some(twin) if is_srgb => twin,
                    _ => names.ktx2,
                };
                let annotations = Annotations { is_premultiplied, ..header.annotations };
                ktx2_file::write(format, size.extend(0), &layers, &annotations)
            }
        }
    }

    fn compressed_level(
        &self,
        layer: usize,
        lod: usize,
        header: &ContainerHeader,
        progress: &Progress,
    ) -> Result<Vec<u8>> {
        let level = self.layers[layer].level(lod);
        if header.is_bottom_up {
            return self.compression.encode(&imageops::flip_vertical(level), self.map.meaning(), progress);
        }
        match self.blocks[layer].get(lod) {
            Some(blocks) => Ok(blocks.clone()),
            None => self.compression.encode(level, self.map.meaning(), progress),
        }
    }

    /// `None` for an image of 8 bits.
    fn deep_format(&self) -> Option<DeepFormat> {
        let encoding = &self.layers[0].encoding;
        let all_fit = |lanes: Lanes| self.layers.iter().all(|layer| raster::lanes_for(layer) == lanes);
        // A sampler reads one channel as red, so a grey image stays grey only in all three.
        let is_like_its_source = encoding.container.is_some() || self.map != Map::Colour;
        let lanes = match encoding.channels {
            Channels::Grey if is_like_its_source && all_fit(raster::GREY) => raster::GREY,
            Channels::RedGreen if all_fit(raster::RGB) => raster::RED_GREEN,
            _ => raster::RGBA,
        };
        DEEP_FORMATS.into_iter().find(|format| format.depth == encoding.depth && format.lanes == lanes)
    }
}

fn raw_level(texture: &MapImage, lod: usize, deep_format: Option<DeepFormat>, header: &ContainerHeader) -> Vec<u8> {
    let raster = match deep_format {
        Some(format) => Raster::new(texture, lod, format.lanes, format.depth),
        None => Raster::new(texture, lod, raster::RGBA, Depth::Byte),
    };
    if !header.is_bottom_up {
        return raster.bytes.into_owned();
    }
    let row_bytes = raster.size.x as usize * raster.lanes.len() * raster.depth.bytes();
    raster.bytes.chunks(row_bytes).rev().flatten().copied().collect()
}
