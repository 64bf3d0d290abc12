//! Writing files so that nothing is lost: no input, no file of anyone else's, and on failure no earlier output.
//!
//! A file that the user named goes through [`write_atomically`], and files that we name through [`OutputFolder`].

mod batch;
mod digest;
mod folder;
#[cfg(feature = "cli")]
mod interrupts;
mod kind;
mod place;
mod record;
mod temporary;

use std::io::{self, Write};
use std::path::Path;

use image::{ImageEncoder, RgbaImage, codecs::png::PngEncoder};

pub use self::batch::Batch;
pub(crate) use self::folder::check_distinct;
pub use self::folder::{FolderSettings, OutputFolder, StaleFiles};
pub use self::kind::FileKind;
use self::place::Inputs;
pub(crate) use self::record::recorded_outputs;
pub use self::temporary::exit;
use super::{InFile, Result, Source};

/// Fails unless a file of this kind may be written at `path`. Call it before the slow work.
pub fn check_file(path: &Path, kind: FileKind, inputs: &[Source]) -> Result<()> {
    place::for_output(path, &Inputs::new(inputs)).in_file(path.display())?;
    kind.check(path).in_file(path.display())
}

/// Whether writing at `path` would replace something, however the path is spelled. Fails for a folder or a device.
pub fn is_taken(path: &Path) -> Result<bool> {
    let place = place::for_output(path, &Inputs::default()).in_file(path.display())?;
    Ok(place.symlink_metadata().is_ok())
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

/// As [`write_atomically`], for a picture. Fails if `path` has another kind's extension.
pub fn write_png(path: &Path, inputs: &[Source], image: &RgbaImage) -> Result<()> {
    check_file(path, FileKind::Png, inputs)?;
    write_atomically(path, inputs, |out| encode_png(image, out))
}

/// Writes the picture as an 8-bit RGBA PNG.
pub(crate) fn encode_png(image: &RgbaImage, out: impl Write) -> io::Result<()> {
    let colour = image::ExtendedColorType::Rgba8;
    PngEncoder::new(out).write_image(image, image.width(), image.height(), colour).map_err(io::Error::other)
}
