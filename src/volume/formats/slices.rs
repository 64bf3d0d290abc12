//! Volumes stored as pictures: a flipbook, or a folder with an image for each slice.
//!
//! Slices go along z, and the top of a picture is the highest y. Values run from 0 to 1.

use glam::UVec2;
use image::{DynamicImage, FlatSamples, GenericImageView};
use rayon::prelude::*;

use super::dense::{self, Dense};
use super::numbering::{Grouping, NumberedName};
use super::{Scalar, VolumeReadSettings};
use crate::support::error::invalid;
use crate::support::slab::Slab;
use crate::support::{InFile, Progress, Result, Source, text};
use crate::texture::images;

use crate::volume::grid::{Grid, VolumeContents};

const LANE_NAMES: [&str; 4] = ["red", "green", "blue", "alpha"];

/// A picture, or one cell of a flipbook.
struct SliceImage<'a> {
    image: &'a DynamicImage,
    top_left: UVec2,
}

pub(crate) fn read_flipbook(
    source: &Source,
    settings: &VolumeReadSettings,
    progress: &Progress,
) -> Result<VolumeContents> {
    let no_layout = || {
        invalid!(
            "a flipbook needs its columns and rows: give --flipbook CxR, or put them in the name, as in smoke_8x8.png"
        )
    };
    let cells = settings.flipbook.or_else(|| source.sides_in_name().map(UVec2::from)).ok_or_else(no_layout)?;
    let image = images::decode(source)?;
    // Tools leave a remainder unused, as with 12 columns in 2048 texels.
    let cell = UVec2::new(image.width(), image.height()) / cells;
    if cell.min_element() < 2 {
        return Err(invalid!(
            "{}x{} slices don't fit in {}x{} texels; give --flipbook CxR",
            cells.x,
            cells.y,
            image.width(),
            image.height()
        ));
    }
    let slice =
        |index: u32| SliceImage { image: &image, top_left: UVec2::new(index % cells.x, index / cells.x) * cell };
    to_volume(&(0..cells.element_product()).map(slice).collect::<Vec<_>>(), cell, progress)
}

pub(crate) fn read_folder(mut inputs: Vec<Source>, progress: &Progress) -> Result<VolumeContents> {
    inputs.retain(|file| images::EXTENSIONS.contains(&file.extension().as_str()));
    inputs.sort_by_cached_key(|file| (NumberedName::parse(file).map(|name| name.number), file.file_name()));
    let (files, note) = without_strays(&inputs);
    let no_slices = || invalid!("there is no volume here: looked for svt.json, numbered volume files and slice images");
    let first = UVec2::from(images::decode(files.first().ok_or_else(no_slices)?)?.dimensions());
    dense::byte_len(first.extend(files.len() as u32), LANE_NAMES.len(), Scalar::U16)?;
    progress.begin("Reading slices", files.len())?;
    let decode = |file: &Source| {
        let image = images::decode(file)?;
        let size = UVec2::from(image.dimensions());
        if size != first {
            return Err(invalid!("this slice is {}x{}, but the first is {}x{}", size.x, size.y, first.x, first.y))
                .in_file(file);
        }
        progress.advance(1)?;
        Ok(image)
    };
    let images: Vec<DynamicImage> = files.par_iter().map(decode).collect::<Result<_>>()?;
    let slices: Vec<SliceImage<'_>> = images.iter().map(|image| SliceImage { image, top_left: UVec2::ZERO }).collect();
    Ok(VolumeContents { inputs, notes: note.into_iter().collect(), ..to_volume(&slices, first, progress)? })
}

/// Where at least half of the images are numbered alike, the others would shift them, and a note names those.
fn without_strays(images: &[Source]) -> (Vec<Source>, Option<String>) {
    let grouping = Grouping::from_files(images);
    let Some((slices, others)) = grouping.sequences.split_first() else { return (images.to_vec(), None) };
    if 2 * slices.frames.len() < images.len() {
        return (images.to_vec(), None);
    }
    let strays = grouping.strays.iter().chain(others.iter().flat_map(|other| other.sources()));
    let names = text::first_few(strays.map(Source::file_name));
    let note = (!names.is_empty()).then(|| format!("The slices are {}. Left out: {names}.", slices.name()));
    (slices.sources().cloned().collect(), note)
}

/// A grid for each lane that says something new. If there is one, it is the density.
fn to_volume(slices: &[SliceImage<'_>], sides: UVec2, progress: &Progress) -> Result<VolumeContents> {
    let size = sides.extend(slices.len() as u32);
    let values_of = |lane: usize| -> Result<Slab<u16>> {
        let mut values = Slab::zeroed(size.as_usizevec3().element_product())?;
        let layers = values.par_chunks_mut(sides.element_product() as usize).zip(slices);
        layers.for_each(|(layer, slice)| slice.copy_lane(lane, sides.x as usize, layer));
        progress.advance(0)?;
        Ok(values)
    };
    let mut lanes: Vec<(usize, Slab<u16>)> = Vec::new();
    for lane in (0..LANE_NAMES.len()).filter(|lane| slices.iter().any(|slice| slice.has_own(*lane))) {
        let values = values_of(lane)?;
        if values.iter().any(|value| *value != values[0]) && lanes.iter().all(|(_, other)| other[..] != values[..]) {
            lanes.push((lane, values));
        }
    }
    if lanes.is_empty() {
        lanes.push((0, values_of(0)?));
    }
    let grid = |(lane, values): &(usize, Slab<u16>)| {
        let dense = Dense { bytes: bytemuck::cast_slice(values), scalar: Scalar::U16, size, components: 1 };
        let mut tree = dense.to_tree(progress)?;
        tree.blocks.par_iter_mut().for_each(|block| *block = block.map(|value| value / f32::from(u16::MAX)));
        Ok(Grid::new(if lanes.len() == 1 { dense::GRID_NAME } else { LANE_NAMES[*lane] }, tree))
    };
    Ok(VolumeContents::new(lanes.iter().map(grid).collect::<Result<_>>()?))
}

impl SliceImage<'_> {
    /// A grey picture's green and blue are its red, and one with no alpha is opaque.
    fn has_own(&self, lane: usize) -> bool {
        let colour = self.image.color();
        [true, colour.has_color(), colour.has_color(), colour.has_alpha()][lane]
    }

    /// Fills `layer`, whose rows are `width` long and go upwards.
    fn copy_lane(&self, lane: usize, width: usize, layer: &mut [u16]) {
        let is_alpha = LANE_NAMES[lane] == "alpha";
        if is_alpha && !self.has_own(lane) {
            layer.fill(u16::MAX);
            return;
        }
        let channel = if is_alpha {
            self.image.color().channel_count() - 1
        } else if self.has_own(lane) {
            lane as u8
        } else {
            0
        };
        match (self.image.as_flat_samples_u8(), self.image.as_flat_samples_u16()) {
            (Some(samples), _) => self.copy_channel(&samples, channel, width, layer, |value| u16::from(value) * 257),
            (_, Some(samples)) => self.copy_channel(&samples, channel, width, layer, |value| value),
            (None, None) => SliceImage { image: &self.image.to_rgba16().into(), ..*self }.copy_lane(lane, width, layer),
        }
    }

    fn copy_channel<T: Copy>(
        &self,
        samples: &FlatSamples<&[T]>,
        channel: u8,
        width: usize,
        layer: &mut [u16],
        widen: impl Fn(T) -> u16,
    ) {
        for (row, y) in layer.chunks_mut(width).rev().zip(self.top_left.y..) {
            let start = samples.in_bounds_index(channel, self.top_left.x, y);
            let stored = samples.samples[start..].iter().step_by(samples.layout.width_stride);
            for (value, stored) in row.iter_mut().zip(stored) {
                *value = widen(*stored);
            }
        }
    }
}
