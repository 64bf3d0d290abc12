//! Volumes stored as pictures: a flipbook, or a folder with an image for each slice.
//!
//! Slices go along z, and the top of a picture is the highest y. Values run from 0 to 1.

use glam::{UVec2, UVec3};
use image::DynamicImage;

use super::dense::{self, Dense};
use super::{ReadSettings, Scalar, sides_in_name};
use crate::support::error::invalid;
use crate::support::{InFile, Progress, Result, Source, images};
use crate::volume::sequence::Numbered;
use crate::volume::{Grid, Volume};

const LANE_NAMES: [&str; 4] = ["red", "green", "blue", "alpha"];

/// Red, green, blue and alpha, each x fastest.
#[derive(Default)]
struct Lanes([Vec<u16>; 4]);

pub fn read_flipbook(source: &Source, settings: &ReadSettings, progress: &Progress) -> Result<Volume> {
    let no_layout = || {
        invalid!(
            "a flipbook needs its columns and rows: give --flipbook CxR, or put them in the name, as in smoke_8x8.png"
        )
    };
    let cells = settings.flipbook.or_else(|| sides_in_name(source).map(UVec2::from)).ok_or_else(no_layout)?;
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
    let mut lanes = Lanes::default();
    for slice in 0..cells.element_product() {
        lanes.push(&image.crop_imm(slice % cells.x * cell.x, slice / cells.x * cell.y, cell.x, cell.y));
    }
    lanes.into_volume(cell.extend(cells.element_product()), progress)
}

pub fn read_folder(mut files: Vec<Source>, progress: &Progress) -> Result<Volume> {
    files.retain(|file| images::EXTENSIONS.contains(&file.extension().as_str()));
    files.sort_by_cached_key(|file| (Numbered::of(file).map(|name| name.number), file.file_name()));
    let (mut lanes, mut first_size) = (Lanes::default(), None);
    progress.begin("Reading slices", files.len())?;
    for file in &files {
        let image = images::decode(file)?;
        let size = UVec2::new(image.width(), image.height());
        let first = *first_size.get_or_insert(size);
        dense::byte_len(first.extend(files.len() as u32), 4, Scalar::U16)?;
        if size != first {
            return Err(invalid!("this slice is {}x{}, but the first is {}x{}", size.x, size.y, first.x, first.y))
                .in_file(file);
        }
        lanes.push(&image);
        progress.advance(1)?;
    }
    let size = first_size.ok_or_else(|| {
        invalid!("there is no volume here: looked for svt.json, numbered volume files and slice images")
    })?;
    Ok(Volume { inputs: files.clone(), ..lanes.into_volume(size.extend(files.len() as u32), progress)? })
}

impl Lanes {
    fn push(&mut self, slice: &DynamicImage) {
        let texels = slice.flipv().into_rgba16();
        for (lane, values) in self.0.iter_mut().enumerate() {
            values.extend(texels.pixels().map(|texel| texel[lane]));
        }
    }

    /// A grid for each lane that says something new. If there is one, it is the density.
    fn into_volume(self, size: UVec3, progress: &Progress) -> Result<Volume> {
        let is_new = |lane: &usize| {
            self.0[*lane].iter().any(|value| *value != self.0[*lane][0]) && !self.0[..*lane].contains(&self.0[*lane])
        };
        let lanes = Some((0..4).filter(is_new).collect::<Vec<_>>())
            .filter(|lanes| !lanes.is_empty())
            .unwrap_or_else(|| vec![0]);
        let grid = |lane: &usize| {
            let mut tree =
                Dense { bytes: bytemuck::cast_slice(&self.0[*lane]), scalar: Scalar::U16, size, components: 1 }
                    .to_tree(progress)?;
            tree.blocks.as_flattened_mut().iter_mut().for_each(|value| *value /= f32::from(u16::MAX));
            Ok(Grid::new(if lanes.len() == 1 { dense::GRID_NAME } else { LANE_NAMES[*lane] }, tree))
        };
        Ok(Volume::of(lanes.iter().map(grid).collect::<Result<_>>()?))
    }
}
