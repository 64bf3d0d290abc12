//! Writing files so that a failure loses nothing.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use image::{ImageEncoder, RgbaImage, codecs::png::PngEncoder};
use tempfile::TempPath;

use super::error::invalid;
use super::{InFile, Result, Source};

/// Files that replace those of the same names together, once all are written. Dropped before
/// [`Self::commit`], it leaves earlier output as it was, and nothing of its own.
pub struct Batch<'a> {
    inputs: &'a [Source],
    staged: Vec<(TempPath, PathBuf)>,
    /// Those that weren't there before, each after its parent.
    new_folders: Vec<PathBuf>,
}

impl<'a> Batch<'a> {
    /// None of `inputs` will be overwritten.
    pub fn new(inputs: &'a [Source]) -> Self {
        Self { inputs, staged: Vec::new(), new_folders: Vec::new() }
    }

    pub fn add(&mut self, path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let is_output = |input: &Path| same_file::is_same_file(input, path).unwrap_or(false);
        if path.exists() && self.inputs.iter().filter_map(Source::disk_path).any(is_output) {
            return Err(invalid!("this file is an input; choose another place for the output")).in_file(path.display());
        }
        if path.is_dir() {
            return Err(invalid!("a folder has this name")).in_file(path.display());
        }
        let folder = Path::new(".").join(path.parent().unwrap_or(path));
        let missing: Vec<&Path> = folder.ancestors().take_while(|folder| !folder.exists()).collect();
        self.new_folders.extend(missing.into_iter().rev().map(Path::to_owned));
        self.staged.push((stage(&folder, write).in_file(path.display())?, path.to_owned()));
        Ok(())
    }

    pub fn commit(mut self) -> Result<()> {
        self.staged
            .drain(..)
            .try_for_each(|(staged, path)| staged.persist(&path).map_err(io::Error::from).in_file(path.display()))
    }
}

impl Drop for Batch<'_> {
    fn drop(&mut self) {
        self.staged.clear();
        // Only a folder that is still empty can be removed.
        self.new_folders.iter().rev().for_each(|folder| _ = std::fs::remove_dir(folder));
    }
}

fn stage(folder: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<TempPath> {
    std::fs::create_dir_all(folder)?;
    // Made like any other file, since a temporary file's own permissions are private.
    let mut file = tempfile::Builder::new().make_in(folder, |name| std::fs::File::create_new(name))?;
    let mut writer = BufWriter::new(file.as_file_mut());
    write(&mut writer)?;
    writer.into_inner()?.sync_all()?;
    Ok(file.into_temp_path())
}

/// Writes `path` whole or not at all, and never over one of `inputs`.
pub fn write_atomically(
    path: &Path,
    inputs: &[Source],
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let mut batch = Batch::new(inputs);
    batch.add(path, write)?;
    batch.commit()
}

pub fn write_png(path: &Path, inputs: &[Source], image: &RgbaImage) -> Result<()> {
    write_atomically(path, inputs, |out| encode_png(image, out))
}

pub fn encode_png(image: &RgbaImage, out: impl Write) -> io::Result<()> {
    let colour = image::ExtendedColorType::Rgba8;
    PngEncoder::new(out).write_image(image, image.width(), image.height(), colour).map_err(io::Error::other)
}
