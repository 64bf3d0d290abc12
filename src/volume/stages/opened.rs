//! A volume as it was read from a file.

use std::sync::Arc;

use glam::IVec3;

use crate::support::error::invalid;
use crate::support::{InFile, Progress, Result, Source};
use crate::volume::bricks::description::BrickLayout;
use crate::volume::bricks::{self, Bricks, Dump, LayoutSearch};
use crate::volume::formats::{self, VolumeReadSettings};
use crate::volume::grid::bounds::Bounds;
use crate::volume::grid::tree::VoxelTree;
use crate::volume::grid::{Grid, VolumeContents, crop};

/// Named grids of voxels. A clone shares them.
#[derive(Clone, Debug)]
pub struct Volume {
    /// What was opened, by which errors name it.
    pub(crate) file: Source,
    pub(crate) contents: VolumeContents,
    /// For an `svt.json`, the texture itself. The grids are then what its tiles hold.
    pub(crate) bricks: Option<Bricks>,
}

impl Volume {
    /// One grid of fog with voxels of size 1, in which the given voxels are active. Fails past a limit.
    pub fn from_voxels(name: &str, background: f32, voxels: impl IntoIterator<Item = (IVec3, f32)>) -> Result<Self> {
        let grid = Grid::new(name, VoxelTree::from_voxels(background, voxels)?);
        Ok(Self { file: name.into(), contents: VolumeContents::new(vec![grid]), bricks: None })
    }

    /// Sentences on how it was read, such as which images weren't taken for slices.
    pub fn notes(&self) -> &[String] {
        &self.contents.notes
    }

    /// Fails if a grid was left out because it is damaged, and names each such grid.
    pub fn require_whole(&self) -> Result<()> {
        let damaged = self.contents.skipped.iter().filter(|grid| grid.damaged);
        let causes: Vec<String> = damaged.map(|grid| format!("grid {:?}: {}", grid.name, grid.reason)).collect();
        if causes.is_empty() {
            return Ok(());
        }
        Err(invalid!("{}", causes.join("; "))).in_file(&self.file)
    }

    pub(crate) fn read(file: &Source, settings: &VolumeReadSettings, progress: &Progress) -> Result<Self> {
        let mut volume = file.read_unchanged(|| Self::read_by_kind(file, settings, progress))?;
        if volume.contents.grids.is_empty() {
            volume.require_whole()?;
        }
        if let Some(corners) = settings.region {
            volume.crop(corners).in_file(file)?;
        }
        volume.contents.inputs.push(file.clone());
        Ok(volume)
    }

    fn read_by_kind(file: &Source, settings: &VolumeReadSettings, progress: &Progress) -> Result<Self> {
        // A file that is missing says so before its kind is judged.
        file.byte_len()?;
        if file.is_folder() {
            let files = file.files_around()?;
            if let Some(description) = files.iter().find(|file| file.file_name() == bricks::FILE_NAME) {
                return Ok(Self { file: file.clone(), ..Self::read(description, settings, progress)? });
            }
        } else if file.extension() == "json" {
            return Self::from_dump(file, Dump::from_description(file)?, None, progress);
        }
        let contents = formats::read(file, settings, progress)?;
        Ok(Self { file: file.clone(), contents, bricks: None })
    }

    /// `file` is what errors name it by.
    pub(crate) fn from_dump(
        file: &Source,
        dump: Dump,
        search: Option<Arc<LayoutSearch>>,
        progress: &Progress,
    ) -> Result<Self> {
        let (contents, bricks) = bricks::import(dump, search, progress).in_file(file)?;
        Ok(Self { file: file.clone(), contents, bricks: Some(bricks) })
    }

    /// Reads a dump's textures again, in another way. Any other volume stays as it is.
    pub(crate) fn with_layout(&self, layout: BrickLayout, progress: &Progress) -> Result<Self> {
        let Some(bricks) = &self.bricks else { return Ok(self.clone()) };
        let mut volume =
            Self::from_dump(&self.file, bricks.dump.with_layout(layout), bricks.fit.search.clone(), progress)?;
        volume.contents.inputs.clone_from(&self.contents.inputs);
        Ok(volume)
    }

    fn crop(&mut self, corners: [i32; 6]) -> Result<()> {
        if self.bricks.is_some() {
            return Err(invalid!("an svt.json is read whole; leave out --region"));
        }
        let first = IVec3::from_slice(&corners[..3]);
        let second = IVec3::from_slice(&corners[3..]);
        let region = Bounds { min: first.min(second), max: first.max(second) };
        for grid in &mut self.contents.grids {
            *grid = crop::cropped(grid, region)?;
        }
        Ok(())
    }
}
