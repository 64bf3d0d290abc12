//! OpenVDB `.vdb` files, formats 222 to 225: the header, and the grids one after another.
//!
//! The file is read as a stream and never mapped, since a simulation may rewrite it meanwhile.

mod transform;
mod tree;
mod values;
mod write;

use std::sync::Arc;

use byteorder::{LE, ReadBytesExt};
use rustc_hash::FxHashMap;

use self::values::ValueEncoding;
pub(crate) use self::write::write;
use super::grid_name::GridName;
use super::input::FileStream;
use crate::support::error::invalid;
use crate::support::{Error, Progress, Result, Source};
use crate::volume::grid::metadata::{Metadata, MetadataEntry};
use crate::volume::grid::tree::VoxelTree;
use crate::volume::grid::{Grid, SkippedGrid, VolumeContents};

const MAGIC: u64 = 0x5644_4220;
const VERSIONS: std::ops::RangeInclusive<u32> = 222..=225;
const UUID_BYTES: u64 = 36;
/// Repeated names are told apart by this and a number.
const REPEAT_SEPARATOR: char = '\x1e';
/// Programs whose scenes have z up, as their names appear in a file's metadata.
const Z_UP_WRITERS: [&str; 3] = ["embergen", "jangafx", "blender"];
/// EmberGen doesn't always sign its files, but gives every grid this entry.
const EMBERGEN_ENTRY: &str = "simulation_time";
/// Nor does Blender sign its fluid caches, whose grids have this one.
const BLENDER_ENTRY: &str = "file_base_resolution";
/// Ours, for a volume that had z up before it became a VDB.
const Z_UP_ENTRY: &str = "seamscope_z_up";

pub(crate) fn read(source: &Source, progress: &Progress) -> Result<VolumeContents> {
    let mut input = FileStream::open(source)?;
    if input.read_u64::<LE>()? != MAGIC {
        return Err(invalid!("this is not an OpenVDB file"));
    }
    let version = input.read_u32::<LE>()?;
    if !VERSIONS.contains(&version) {
        return Err(invalid!(
            "VDB format {version} is not supported, only {} to {}; save it again with OpenVDB 3 to 13",
            VERSIONS.start(),
            VERSIONS.end()
        ));
    }
    let _library_version = input.read_u64::<LE>()?;
    let has_offsets = input.read_u8()? != 0;
    input.skip(UUID_BYTES)?;

    let mut reader = GridReader { progress, volume: VolumeContents::default(), trees: FxHashMap::default() };
    reader.volume.metadata = Arc::new(reader.read_metadata(&mut input)?);
    for _ in 0..input.read_u32::<LE>()? {
        let descriptor = Descriptor::read(&mut input)?;
        let start = input.position();
        let is_whole = !has_offsets || descriptor.end <= input.len();
        let loaded = if is_whole { reader.read_grid(&mut input, &descriptor) } else { Err(Error::CutShort) };
        let skipped =
            |reason: String, damaged: bool| SkippedGrid { name: descriptor.name().to_owned(), reason, damaged };
        let can_go_on = has_offsets && is_whole && descriptor.end >= start;
        match loaded {
            Ok(Some(grid)) => reader.volume.grids.push(grid),
            Ok(None) if can_go_on => reader.volume.skipped.push(skipped(descriptor.reason_to_skip(), false)),
            Ok(None) => {
                let reason =
                    format!("{}, and a file without offsets can't be read past it", descriptor.reason_to_skip());
                reader.volume.skipped.push(skipped(reason, true));
                break;
            }
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            Err(cause) => {
                reader.volume.skipped.push(skipped(cause.to_string(), true));
                if !can_go_on {
                    break;
                }
            }
        }
        if can_go_on {
            input.seek_to(descriptor.end)?;
        }
    }
    Ok(reader.volume)
}

struct Descriptor {
    unique_name: GridName,
    tree_type: String,
    /// The grid whose tree this one shares, or empty.
    instance_of: String,
    end: u64,
}

impl Descriptor {
    fn read(input: &mut FileStream) -> Result<Self> {
        let unique_name = GridName::decode(&input.read_counted()?);
        let tree_type = input.read_string()?;
        let instance_of = GridName::decode(&input.read_counted()?).text;
        // The offsets of the grid and of its values, which a reader that goes in order arrives at anyway.
        input.skip(16)?;
        Ok(Self { unique_name, tree_type, instance_of, end: input.read_u64::<LE>()? })
    }

    fn name(&self) -> &str {
        self.unique_name.text.split(REPEAT_SEPARATOR).next().unwrap_or_default()
    }

    fn reason_to_skip(&self) -> String {
        if self.tree_type.starts_with("Tree_pt") {
            "point grid".to_owned()
        } else {
            format!("unsupported grid type {:?}", self.tree_type)
        }
    }
}

struct GridReader<'a> {
    progress: &'a Progress,
    volume: VolumeContents,
    /// By unique name, for instances to find.
    trees: FxHashMap<String, Arc<VoxelTree>>,
}

impl GridReader<'_> {
    /// `None` for a type of grid that isn't a volume.
    fn read_grid(&mut self, input: &mut FileStream, descriptor: &Descriptor) -> Result<Option<Grid>> {
        let Some(encoding) = ValueEncoding::new(&descriptor.tree_type, input.read_u32::<LE>()?) else {
            return Ok(None);
        };
        let metadata = self.read_metadata(input)?;
        let transform = transform::read(input)?;
        let tree = match descriptor.instance_of.as_str() {
            "" => Arc::new(tree::read(input, encoding, self.progress)?),
            parent => match self.trees.get(parent) {
                Some(shared) => Arc::clone(shared),
                None => return Err(invalid!("it shares the values of grid {parent:?}, which didn't load")),
            },
        };
        self.trees.insert(descriptor.unique_name.text.clone(), Arc::clone(&tree));
        descriptor.unique_name.check()?;
        Ok(Some(Grid {
            is_level_set: tree.components == 1 && metadata.text("class").is_some_and(|class| class == "level set"),
            transform,
            metadata: Arc::new(metadata),
            precision: encoding.precision(),
            ..Grid::new(descriptor.name(), tree)
        }))
    }

    fn read_metadata(&mut self, input: &mut FileStream) -> Result<Metadata> {
        let mut metadata = Metadata::default();
        for _ in 0..input.read_u32::<LE>()? {
            let name = input.read_counted()?;
            let kind = input.read_counted()?;
            metadata.0.push(MetadataEntry { name, kind, value: input.read_counted()? });
        }
        self.volume.z_up |= says_z_is_up(&metadata);
        Ok(metadata)
    }
}

fn says_z_is_up(metadata: &Metadata) -> bool {
    let creator = metadata.text("creator").unwrap_or_default().to_lowercase();
    [EMBERGEN_ENTRY, BLENDER_ENTRY, Z_UP_ENTRY].iter().any(|entry| metadata.has(entry))
        || Z_UP_WRITERS.iter().any(|name| creator.contains(name))
}
