//! Writing an SVT as `svt.json` and KTX2 files.

use std::ops::Range;
use std::path::{Path, PathBuf};

use glam::{DMat4, UVec3};
use serde::Serialize;

use super::description::{AttributeSpec, ChannelSpec, FIRST_VERSION, LATEST_VERSION, SvtDescription, TextureSpec};
use super::dump::texel_kind;
use super::{FILE_NAME, earlier};
use crate::support::error::invalid;
use crate::support::output::{FolderSettings, OutputFolder, StaleFiles};
use crate::support::{Progress, Result, Source};
use crate::volume::formats::Scalar;
use crate::volume::formats::texture::{TexelKind, blocks_to_ktx2, to_ktx2};
use crate::volume::grid::VolumeContents;
use crate::volume::svt::{Attribute, Channel, ChannelSet, ChannelSource, Svt, TexelFormat};

/// A folder has room for one export, whatever it is made from.
const OUTPUT_NAME: &str = "volume.svt";
pub(crate) const TABLE_FILE: &str = "page_table.ktx2";
/// One for each attribute, or in BC4 for each channel.
pub(crate) const ATLAS_FILES: [&str; 8] = [
    "tiles_a.ktx2",
    "tiles_b.ktx2",
    "tiles_c.ktx2",
    "tiles_d.ktx2",
    "tiles_e.ktx2",
    "tiles_f.ktx2",
    "tiles_g.ktx2",
    "tiles_h.ktx2",
];

/// What an export did.
#[derive(Debug)]
pub struct ExportReport {
    /// Those that were written, in the order in which they were given.
    pub volumes: Vec<ExportedVolume>,
    /// What became of the files that only the earlier export had.
    pub stale: StaleFiles,
}

/// What was written for one volume.
#[derive(Debug, Serialize)]
pub struct ExportedVolume {
    /// The file that it was read from.
    #[serde(skip)]
    pub source: Source,
    /// Where its files are.
    #[serde(skip)]
    pub folder: PathBuf,
    /// Relative to the folder, the description first.
    pub files: Vec<&'static str>,
    /// The size of its textures' files.
    pub bytes: u64,
}

/// A texture, with what its description says of the volume.
pub(crate) struct SvtToExport<'a> {
    pub file: &'a Source,
    pub contents: &'a VolumeContents,
    pub svt: &'a Svt,
    pub channels: &'a ChannelSet,
}

/// All the files appear together and replace an earlier export whole, or none does.
pub(crate) fn export(export: &SvtToExport<'_>, settings: &FolderSettings, progress: &Progress) -> Result<ExportReport> {
    let mut output = OutputFolder::new(settings, OUTPUT_NAME, &export.contents.inputs)?;
    output.adopt(earlier::files_in);
    let exported = export.add_files(&mut output, &settings.folder, None, progress)?;
    Ok(ExportReport { volumes: vec![exported], stale: output.commit()? })
}

impl SvtToExport<'_> {
    /// `folder` is that of `output`.
    pub(crate) fn add_files(
        &self,
        output: &mut OutputFolder,
        folder: &Path,
        subfolder: Option<&str>,
        progress: &Progress,
    ) -> Result<ExportedVolume> {
        let svt = self.svt;
        if !svt.has_background_tile() {
            return Err(invalid!("this atlas has no background tile in slot 0, which an export needs"));
        }
        let prefix = subfolder.map(|subfolder| format!("{subfolder}/")).unwrap_or_default();
        let folder = subfolder.map_or_else(|| folder.to_owned(), |subfolder| folder.join(subfolder));
        let mut exported = ExportedVolume { source: self.file.clone(), folder, files: vec![FILE_NAME], bytes: 0 };

        progress.begin("Writing textures", self.atlases().count() + 1)?;
        let mut add_texture = |file: &'static str, bytes: Vec<u8>| {
            exported.files.push(file);
            exported.bytes += bytes.len() as u64;
            output.add(&format!("{prefix}{file}"), &bytes)?;
            progress.advance(1)
        };
        let table_levels = (0..svt.layout.mips).map(|mip| bytemuck::cast_slice(svt.table.level(mip)));
        add_texture(TABLE_FILE, to_ktx2(TexelKind::plain(Scalar::U32, 1), svt.layout.pages, table_levels)?)?;
        for (atlas, file) in self.atlases().zip(ATLAS_FILES) {
            add_texture(file, atlas.to_ktx2(svt.atlas_size)?)?;
        }

        output.add(&format!("{prefix}{FILE_NAME}"), self.description().to_text()?.as_bytes())?;
        progress.advance(0)?;
        Ok(exported)
    }

    fn atlases(&self) -> impl Iterator<Item = ExportedAtlas<'_>> {
        self.svt.attributes.iter().zip(&self.channels.attributes).flat_map(|(attribute, sources)| {
            let per_file = if attribute.format() == TexelFormat::Bc4 { 1 } else { sources.len() };
            let first_lanes = (0..sources.len()).step_by(per_file);
            first_lanes.map(move |first| ExportedAtlas { attribute, sources, lanes: first..first + per_file })
        })
    }

    fn description(&self) -> SvtDescription {
        let svt = self.svt;
        let to_world = DMat4::from(self.channels.first().grid.transform.index_to_world());
        let is_usual = svt.border.before == svt.border.after
            && svt.filter.is_hardware()
            && !svt.has_own_blocks()
            && svt.attributes.len() <= 2;
        SvtDescription {
            version: if is_usual { FIRST_VERSION } else { LATEST_VERSION },
            tile: svt.layout.tile,
            border: svt.border,
            filter: svt.filter,
            origin: svt.layout.origin,
            mips: Some(svt.layout.mips),
            page_table: TextureSpec::Named(TABLE_FILE.to_owned()),
            entry: None,
            attributes: self.atlases().zip(ATLAS_FILES).map(|(atlas, file)| atlas.spec(file)).collect(),
            packing: None,
            ranges: None,
            flip_y: false,
            transform: Some([0, 1, 2].map(|row| to_world.row(row).to_array())),
            z_up: self.contents.z_up,
            atlas_mips: svt.has_atlas_mips(),
        }
    }
}

/// The lanes of an attribute that go into one file.
struct ExportedAtlas<'a> {
    attribute: &'a Attribute,
    /// One for each of the attribute's channels.
    sources: &'a [ChannelSource],
    lanes: Range<usize>,
}

impl ExportedAtlas<'_> {
    fn to_ktx2(&self, size: UVec3) -> Result<Vec<u8>> {
        let attribute = self.attribute;
        if attribute.format() == TexelFormat::Bc4 {
            return blocks_to_ktx2(size, &attribute.blocks(size, self.lanes.clone()));
        }
        let levels = attribute.levels.iter().map(|level| &level[..]);
        to_ktx2(texel_kind(attribute.format(), attribute.lanes()), size, levels)
    }

    fn spec(&self, file: &str) -> AttributeSpec {
        let channel_in = |lane: usize| channel_spec(&self.attribute.channels[lane], &self.sources[lane]);
        let channels = self.lanes.clone().map(channel_in).collect();
        AttributeSpec { file: file.to_owned(), size: None, format: Some(self.attribute.format()), channels }
    }
}

fn channel_spec(channel: &Channel, source: &ChannelSource) -> ChannelSpec {
    ChannelSpec {
        grid: source.grid_label.clone(),
        component: source.component,
        scale: channel.scale.into(),
        bias: channel.bias.into(),
        background: Some(channel.background.into()),
        level_set: source.grid.is_level_set,
    }
}
