//! A dump from an engine: its files, what they are said to be, and their textures as they were stored.

use std::path::{Component, Path, PathBuf};

use glam::{IVec3, UVec3};

use super::description::{BrickLayout, BrickRange, RangeLanes, SvtDescription, TextureSpec};
use crate::support::error::invalid;
use crate::support::output::{self, FileKind};
use crate::support::{InFile, Progress, Result, Source, text};
use crate::texture::mips;
use crate::volume::formats::Scalar;
use crate::volume::formats::texture::{TexelKind, TextureFile};
use crate::volume::grid::bounds::Bounds;
use crate::volume::limits;
use crate::volume::svt::{Attribute, StoredEntry, TexelFormat};

/// Textures and their description. It holds no texels.
#[derive(Clone, Debug)]
pub(crate) struct Dump {
    pub description: SvtDescription,
    pub table: Source,
    /// One for each attribute.
    pub atlases: Vec<Source>,
    pub ranges: Option<Source>,
}

impl Dump {
    pub(crate) fn from_description(source: &Source) -> Result<Self> {
        let description = SvtDescription::read(source)?;
        let find = |name: &str| source.sibling(name).ok_or_else(|| invalid!("its texture {name:?} is missing"));
        Ok(Self {
            table: find(description.page_table.file())?,
            atlases: description.attributes.iter().map(|spec| find(&spec.file)).collect::<Result<_>>()?,
            ranges: description.ranges.as_ref().map(|spec| find(&spec.file)).transpose()?,
            description,
        })
    }

    pub(crate) fn with_layout(&self, layout: BrickLayout) -> Self {
        Self { description: self.description.with_layout(layout), ..self.clone() }
    }

    pub(crate) fn files(&self) -> Vec<Source> {
        std::iter::once(&self.table).chain(&self.atlases).chain(&self.ranges).cloned().collect()
    }

    pub(crate) fn read_textures(&self, progress: &Progress) -> Result<DumpTextures> {
        progress.begin("Reading textures", self.atlases.len() + 1)?;
        let table = read_table(&self.table, self.description.page_table.size())?;
        let mut atlases = Vec::new();
        for (file, spec) in self.atlases.iter().zip(&self.description.attributes) {
            progress.advance(1)?;
            let lanes = Attribute::lanes_for(spec.channels.len());
            let texel = spec.format.map(|format| texel_kind(format, lanes));
            atlases.push(TextureFile::read(file, spec.size.zip(texel))?);
        }
        let ranges = self.ranges.as_ref().map(|file| read_ranges(file, table.size)).transpose()?;
        Ok(DumpTextures { table, atlases, ranges })
    }

    pub(crate) fn write_description(&self, path: &Path) -> Result<()> {
        let inputs = self.files();
        output::check_file(path, FileKind::Json, &inputs)?;
        let text = self.description_at(path)?;
        output::write_atomically(path, &inputs, |out| out.write_all(text.as_bytes()))
    }

    /// The text of an `svt.json` at `path`, which names the textures from its own folder.
    pub(crate) fn description_at(&self, path: &Path) -> Result<String> {
        let folder = resolved_folder(path).in_file(path.display())?;
        let name = |file: &Source| name_from(&folder, file).in_file(file);
        let mut description = self.description.clone();
        description.page_table = TextureSpec::new(name(&self.table)?, description.page_table.size());
        for (spec, file) in description.attributes.iter_mut().zip(&self.atlases) {
            spec.file = name(file)?;
        }
        if let (Some(spec), Some(file)) = (&mut description.ranges, &self.ranges) {
            spec.file = name(file)?;
        }
        description.to_short_text()
    }
}

/// The folder that a file is in or will be in, with no link on the way.
fn resolved_folder(file: &Path) -> Result<PathBuf> {
    let file = std::path::absolute(file)?;
    let folder = file.parent().unwrap_or(&file);
    let existing = folder.ancestors().find(|ancestor| ancestor.exists()).unwrap_or(folder);
    Ok(existing.canonicalize()?.join(folder.strip_prefix(existing).unwrap_or(folder)))
}

/// A relative name with forward slashes, or an absolute one for a file on another drive.
fn name_from(folder: &Path, file: &Source) -> Result<String> {
    let target = file.real_path().ok_or_else(|| invalid!("it isn't on disk, so an svt.json can't name it"))?;
    let shared = folder.components().zip(target.components()).take_while(|(own, other)| own == other).count();
    let ups = folder.components().skip(shared).map(|_| Component::ParentDir);
    let relative: PathBuf = ups.chain(target.components().skip(shared)).collect();
    let name = if shared == 0 { &target } else { &relative };
    let name = name.to_str().ok_or_else(|| invalid!("its name isn't UTF-8, so an svt.json can't hold it"))?;
    Ok(name.replace(std::path::MAIN_SEPARATOR, "/"))
}

pub(crate) fn texel_kind(format: TexelFormat, lanes: usize) -> TexelKind {
    match format {
        TexelFormat::Bc4 | TexelFormat::Unorm8 => TexelKind::normalised(Scalar::U8, lanes),
        TexelFormat::F16 => TexelKind::plain(Scalar::F16, lanes),
        TexelFormat::F32 => TexelKind::plain(Scalar::F32, lanes),
    }
}

/// `raw_size` is for a file with no header, whose entries have 32 bits.
pub(crate) fn read_table(file: &Source, raw_size: Option<UVec3>) -> Result<TextureFile> {
    let raw = raw_size.map(|size| (size, TexelKind::plain(Scalar::U32, 1)));
    as_table(TextureFile::read(file, raw)?).in_file(file)
}

/// Floats that are whole numbers become integers of the same width, as a shader casts them.
pub(crate) fn as_table(mut table: TextureFile) -> Result<TextureFile> {
    limits::TEXTURE_SIDE_3D.check(table.size.max_element().into())?;
    limits::PAGE_TABLE_ENTRIES.check(table.texel_count() as u64)?;
    let holds_values = invalid!("it holds values ({table}), where a page table holds whole numbers");
    if table.is_compressed {
        return Err(holds_values);
    }
    if !table.texel.is_float() {
        return Ok(table);
    }
    let lane = TexelKind { lanes: 1, ..table.texel };
    for bytes in table.levels.iter_mut().flat_map(|level| level.chunks_exact_mut(lane.bytes())) {
        let mut value = [0.0];
        lane.convert(bytes, &mut value);
        if value[0].fract() != 0.0 {
            return Err(holds_values);
        }
        bytes.copy_from_slice(&(value[0] as i32).to_le_bytes()[..lane.bytes()]);
    }
    Ok(table)
}

pub(crate) fn read_ranges(file: &Source, table_size: UVec3) -> Result<TextureFile> {
    let ranges = TextureFile::read(file, None)?;
    if ranges.size != table_size || ranges.texel.lanes < 2 {
        let table = text::sides(table_size);
        return Err(invalid!("ranges have two lanes and the page table's size, {table}, but this is {ranges}"))
            .in_file(file);
    }
    Ok(ranges)
}

/// A dump's textures, with their rows as the files have them.
pub(crate) struct DumpTextures {
    pub table: TextureFile,
    /// One for each attribute.
    pub atlases: Vec<TextureFile>,
    pub ranges: Option<TextureFile>,
}

impl DumpTextures {
    pub(crate) fn entry_bits(&self) -> u32 {
        8 * self.table.texel.bytes() as u32
    }

    pub(crate) fn pages_at(&self, mip: u32) -> Bounds {
        Bounds::sized(IVec3::ZERO, mips::level_size(self.table.size, mip))
    }

    /// A level's entries, x fastest.
    pub(crate) fn entries(&self, mip: u32) -> impl Iterator<Item = StoredEntry> {
        self.table.levels[mip as usize].chunks_exact(self.table.texel.bytes()).map(StoredEntry::from_bytes)
    }

    /// That of the page at an index into a level of the table.
    pub(crate) fn range_at(&self, lanes: Option<RangeLanes>, mip: u32, page: usize) -> BrickRange {
        match self.ranges.as_ref().zip(lanes) {
            Some((ranges, lanes)) => lanes.range(ranges.lanes_at(mip as usize, page)),
            None => BrickRange::UNIT,
        }
    }

    /// How many levels of the table can be read.
    pub(crate) fn table_levels(&self) -> u32 {
        let levels = self.ranges.iter().chain([&self.table]).map(|texture| texture.levels.len());
        levels.min().unwrap_or(1) as u32
    }

    /// Undoes RenderDoc's flip, which leaves compressed textures alone.
    pub(crate) fn flip_rows(&mut self) {
        let textures = self.atlases.iter_mut().chain(&mut self.ranges).chain([&mut self.table]);
        textures.filter(|texture| !texture.is_compressed).for_each(TextureFile::flip_rows);
    }
}
