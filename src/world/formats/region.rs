//! Region files (`r.X.Z.mca`): finding them in a save, and each chunk's bytes in them.

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use byteorder::{BE, ReadBytesExt};
use glam::IVec2;
use rustc_hash::FxHashMap;

use super::level::Dimension;
use super::{anvil, compression};
use crate::support::bits::set_bits;
use crate::support::error::invalid;
use crate::support::{InFile, Progress, Result, Source};
use crate::world::blocks::section::Column;
use crate::world::blocks::world::Columns;
use crate::world::{ColumnPos, limits};

const SECTOR_BYTES: u64 = 4096;
const CHUNKS_PER_SIDE: i32 = 32;
const CHUNKS: usize = 1024;
/// The world border lies within this many regions of the origin.
const FARTHEST_REGION: u32 = 60_000;
/// Added to the compression type of a chunk that is too large for its region, and has a file of its own.
const OUTSIDE: u8 = 128;

pub(crate) struct Regions {
    regions: FxHashMap<IVec2, Region>,
    /// If all the files in it were asked for.
    folder: Option<PathBuf>,
}

struct Region {
    path: PathBuf,
    /// A bit for each chunk that the file held when it was opened.
    has_chunk: [u32; CHUNKS / 32],
}

impl Regions {
    pub(crate) fn open(path: &Path, dimension: Dimension, progress: &Progress) -> Result<Self> {
        let files = find_files(path, dimension)?;
        progress.begin("Reading regions", files.len())?;
        let mut regions = FxHashMap::default();
        for (position, path) in files {
            let has_chunk = read_index(&path).in_file(path.display())?;
            regions.insert(position, Region { path, has_chunk });
            progress.advance(1)?;
        }
        let folder = regions.values().next().and_then(|region| region.path.parent()).filter(|_| path.is_dir());
        Ok(Self { folder: folder.map(Path::to_owned), regions })
    }
}

impl Columns for Regions {
    fn column(&self, ColumnPos(position): ColumnPos) -> Result<Option<Column>> {
        let within = position & (CHUNKS_PER_SIDE - 1);
        match self.regions.get(&(position >> 5)) {
            Some(region) if region.has_chunk[within.y as usize] >> within.x & 1 != 0 => {
                read_column(&region.path, position).in_file(Source::from(&region.path).file_name())
            }
            _ => Ok(None),
        }
    }

    fn stored(&self) -> Option<Vec<ColumnPos>> {
        let mut stored = Vec::new();
        for (position, region) in &self.regions {
            for (row, z) in region.has_chunk.iter().zip(0..) {
                let first = position * CHUNKS_PER_SIDE + IVec2::new(0, z);
                stored.extend(set_bits(*row).map(|x| ColumnPos(first + IVec2::X * x as i32)));
            }
        }
        Some(stored)
    }

    fn inputs(&self) -> Vec<Source> {
        self.regions.values().map(|region| &region.path).chain(&self.folder).map(Source::from).collect()
    }
}

fn find_files(path: &Path, dimension: Dimension) -> Result<Vec<(IVec2, PathBuf)>> {
    if !path.is_dir() {
        let position = region_position(path)
            .ok_or_else(|| invalid!("a region file must be named r.X.Z.mca, which says where it lies"))?;
        return Ok(vec![(position, path.to_owned())]);
    }
    for below in dimension.folders() {
        let entries = match fs::read_dir(Path::new(".").join(path).join(below)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
            entries => entries?,
        };
        let files: Vec<_> =
            entries.flatten().filter_map(|entry| Some((region_position(&entry.path())?, entry.path()))).collect();
        if !files.is_empty() {
            return Ok(files);
        }
    }
    let folders = dimension.folders();
    Err(match dimension {
        Dimension::Overworld => invalid!(
            "there is no world here: looked for r.X.Z.mca files in this folder, in region and in {}",
            folders[0]
        ),
        _ => invalid!("this save has no {dimension}: looked for r.X.Z.mca files in {}", folders.join(" and in ")),
    })
}

fn region_position(path: &Path) -> Option<IVec2> {
    let name = path.file_name()?.to_str()?.to_lowercase();
    let (x, z) = name.strip_prefix("r.")?.strip_suffix(".mca")?.split_once('.')?;
    let position = IVec2::new(x.parse().ok()?, z.parse().ok()?);
    (position.chebyshev_distance(IVec2::ZERO) <= FARTHEST_REGION).then_some(position)
}

/// The game leaves empty files behind. One cut short in its index has its missing chunks counted as
/// present, so that they are reported as damaged.
fn read_index(path: &Path) -> Result<[u32; CHUNKS / 32]> {
    let mut index = Vec::new();
    File::open(path)?.take(SECTOR_BYTES).read_to_end(&mut index)?;
    let locations = index.as_chunks::<4>().0;
    let is_present = |chunk: usize| !index.is_empty() && locations.get(chunk) != Some(&[0; 4]);
    Ok(std::array::from_fn(|z| (0..32).fold(0, |row, x| row | u32::from(is_present(z * 32 + x)) << x)))
}

/// The location is read afresh, since a running game moves chunks around in the file.
fn read_column(path: &Path, position: IVec2) -> Result<Option<Column>> {
    let within = position & (CHUNKS_PER_SIDE - 1);
    let mut file = File::open(path)?;
    file.seek(SeekFrom::Start(4 * (within.y * CHUNKS_PER_SIDE + within.x) as u64))?;
    let sector = file.read_u24::<BE>()?;
    file.seek(SeekFrom::Start(u64::from(sector) * SECTOR_BYTES))?;
    let mut file = BufReader::with_capacity(4 * SECTOR_BYTES as usize, file);
    let length = file.read_u32::<BE>()?;
    let kind = file.read_u8()?;
    let unpacked = if kind & OUTSIDE == 0 {
        compression::unpacking(kind, file.take(u64::from(length.saturating_sub(1))))?
    } else {
        let outside = Source::from(path.with_file_name(format!("c.{}.{}.mcc", position.x, position.y)));
        compression::unpacking(kind - OUTSIDE, outside.open()?)?
    };
    let mut nbt = Vec::with_capacity(1 << 16);
    compression::read_within(unpacked, limits::CHUNK_BYTES, &mut nbt)?;
    anvil::decode(&nbt)
}
