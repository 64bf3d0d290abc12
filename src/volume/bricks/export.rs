//! Writing an SVT as `svt.json` and KTX2 files.

use serde::Serialize;

use super::description::{AttributeSpec, ChannelSpec, SvtDescription, TextureSpec, VERSION};
use super::texture_file::{Texel, to_ktx2};
use super::{FILE_NAME, earlier};
use crate::support::error::invalid;
use crate::support::output::{FolderSettings, OutputFolder, StaleFiles};
use crate::support::{Progress, Result};
use crate::volume::Volume;
use crate::volume::preview::BuiltSvt;
use crate::volume::svt::{Channel, ChannelSource};

/// A folder has room for one export, whatever it is made from.
const OUTPUT_NAME: &str = "volume.svt";
pub const TABLE_FILE: &str = "page_table.ktx2";
pub const ATLAS_FILES: [&str; 2] = ["tiles_a.ktx2", "tiles_b.ktx2"];

/// The report of `volume export`.
#[derive(Debug, Serialize)]
pub struct Exported {
    /// Relative to the folder, the description first.
    pub files: Vec<&'static str>,
    pub bytes: u64,
}

/// All the files appear together and replace an earlier export whole, or none does.
pub fn export(
    volume: &Volume,
    preview: &BuiltSvt,
    settings: &FolderSettings,
    progress: &Progress,
) -> Result<(Exported, StaleFiles)> {
    let mut output = OutputFolder::new(settings, OUTPUT_NAME, &volume.inputs)?;
    output.adopt(earlier::files_in);
    let exported = add_files(&mut output, "", volume, preview, progress)?;
    Ok((exported, output.commit()?))
}

/// `prefix` goes before each file's name.
pub fn add_files(
    output: &mut OutputFolder,
    prefix: &str,
    volume: &Volume,
    preview: &BuiltSvt,
    progress: &Progress,
) -> Result<Exported> {
    let BuiltSvt { svt, mips, .. } = preview;
    if preview.halvings > 0 {
        return Err(invalid!(
            "this volume is past a limit and is only shown at a coarser mip, so only a region of it can be exported"
        ));
    }
    if !svt.has_background_tile() {
        return Err(invalid!("this atlas has no background tile in slot 0, which an export needs"));
    }
    let mut exported = Exported { files: vec![FILE_NAME], bytes: 0 };
    progress.begin("Writing textures", svt.attributes.len() + 1)?;
    let mut write = |file: &'static str, bytes: Vec<u8>| {
        exported.files.push(file);
        exported.bytes += bytes.len() as u64;
        output.add(&format!("{prefix}{file}"), &bytes)?;
        progress.advance(1)
    };
    write(
        TABLE_FILE,
        to_ktx2(
            Texel::Entry(4),
            svt.layout.pages,
            (0..svt.layout.mips).map(|mip| bytemuck::cast_slice(svt.table.level(mip))),
        )?,
    )?;
    let mut attributes = Vec::new();
    for ((attribute, sources), file) in svt.attributes.iter().zip(&mips.channels.attributes).zip(ATLAS_FILES) {
        write(
            file,
            to_ktx2(
                Texel::Values(attribute.format(), attribute.lanes()),
                svt.atlas_size,
                attribute.levels.iter().map(|level| &level[..]),
            )?,
        )?;
        let channels = attribute.channels.iter().zip(sources).map(channel_spec).collect();
        attributes.push(AttributeSpec {
            file: file.to_owned(),
            size: None,
            format: Some(attribute.format()),
            channels,
        });
    }

    let to_world = glam::DMat4::from(mips.channels.first().grid.transform.index_to_world());
    let description = SvtDescription {
        version: VERSION,
        tile: svt.layout.tile,
        border: svt.border,
        origin: svt.layout.origin,
        mips: Some(svt.layout.mips),
        page_table: TextureSpec::Named(TABLE_FILE.to_owned()),
        entry: None,
        attributes,
        transform: Some([0, 1, 2].map(|row| to_world.row(row).to_array())),
        z_up: volume.z_up,
        atlas_mips: svt.has_atlas_mips(),
    };
    output.add(&format!("{prefix}{FILE_NAME}"), description.to_text()?.as_bytes())?;
    progress.advance(0)?;
    Ok(exported)
}

fn channel_spec((channel, source): (&Channel, &ChannelSource)) -> ChannelSpec {
    ChannelSpec {
        grid: source.grid_label.clone(),
        component: source.component,
        scale: channel.scale.into(),
        bias: channel.bias.into(),
        background: Some(channel.background.into()),
        level_set: source.grid.is_level_set,
    }
}
