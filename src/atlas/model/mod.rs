//! Models. One opens as a [`Sheet`](super::Sheet) whose pages are its textures and whose frames are its UV islands.
//!
//! [`formats`] reads meshes and materials, and [`assemble`] makes the sheet. Images that lie on the same meshes in the
//! same way, and are of one size, are the maps of one page. [`measure`] samples the islands' borders, [`seams`] sums
//! that up by texture, and [`diagnose`] finds each cause by trying [`repair`].

pub(super) mod assemble;
pub(super) mod diagnose;
pub(super) mod export;
pub(crate) mod formats;
pub(crate) mod layout;
pub(super) mod measure;
pub(crate) mod part;
pub(super) mod repair;
pub(crate) mod seams;
pub(crate) mod textures;
pub(crate) mod unwrap;

use glam::Vec3;

use self::formats::ModelFile;
use self::layout::PageLayout;

/// The meshes whose islands are a sheet's frames.
#[derive(Debug)]
pub struct Model {
    pub(crate) file: ModelFile,
    /// For each page.
    pub(crate) layouts: Vec<PageLayout>,
    /// The corners of the box that it fills, in metres.
    pub(crate) bounds: [Vec3; 2],
}

impl Model {
    /// In all its meshes, each counted once however often it is drawn.
    pub fn triangle_count(&self) -> usize {
        self.file.parts.iter().map(|part| part.triangles.len()).sum()
    }

    /// The names of its meshes, each once.
    pub fn mesh_names(&self) -> Vec<&str> {
        let mut names: Vec<&str> = self.file.parts.iter().map(|part| part.name.as_str()).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    /// The most that any of its meshes has.
    pub fn uv_set_count(&self) -> usize {
        self.file.parts.iter().map(|part| part.uv_sets.len()).max().unwrap_or(0)
    }
}
