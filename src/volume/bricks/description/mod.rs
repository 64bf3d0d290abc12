//! `svt.json`. Users store these, so a change here must keep every earlier version readable.

mod entry;
mod layout;

use glam::{IVec3, UVec3};
use serde::{Deserialize, Serialize};

pub(crate) use self::entry::{BitField, EntryFields, all_ones};
pub(crate) use self::layout::{BrickLayout, BrickRange, Packing, RangeLanes, SlotGrid};
use crate::support::error::invalid;
use crate::support::limits::METADATA_BYTES;
use crate::support::{Error, Result, Source};
use crate::volume::formats::lane_name;
use crate::volume::svt::{SlotBorder, TexelFormat, TileFilter};

/// It has all that an export of our own needs, so those are still written in it.
pub(crate) const FIRST_VERSION: u32 = 1;
pub(crate) const LATEST_VERSION: u32 = 2;

const FIELDS: [&str; 15] = [
    "version",
    "tile",
    "border",
    "filter",
    "origin",
    "mips",
    "page_table",
    "entry",
    "attributes",
    "packing",
    "ranges",
    "flip_y",
    "transform",
    "z_up",
    "atlas_mips",
];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SvtDescription {
    #[serde(default = "first_version")]
    pub version: u32,
    pub tile: u32,
    pub border: SlotBorder,
    #[serde(default, skip_serializing_if = "TileFilter::is_hardware")]
    pub filter: TileFilter,
    #[serde(default)]
    pub origin: IVec3,
    /// Left out, as many as the page table's file has.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mips: Option<u32>,
    pub page_table: TextureSpec,
    /// Left out, entries are ours: `x | y << 8 | z << 16 | mip << 24`, with 0 for empty.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entry: Option<EntryFields>,
    pub attributes: Vec<AttributeSpec>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub packing: Option<Packing>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ranges: Option<RangeSpec>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub flip_y: bool,
    /// The top three rows of the matrix that takes index space to the world.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transform: Option<[[f64; 4]; 3]>,
    #[serde(default)]
    pub z_up: bool,
    /// Whether coarser mips are levels of the atlas, read through mip 0's page table.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub atlas_mips: bool,
}

impl SvtDescription {
    /// Of a table and one atlas with this many lanes, with every other field left out.
    pub(crate) fn minimal(page_table: TextureSpec, atlas: String, lanes: usize) -> Self {
        let channel = |lane| ChannelSpec { grid: lane_name(lane, lanes).to_owned(), ..ChannelSpec::default() };
        let channels = (0..lanes).map(channel).collect();
        Self {
            version: LATEST_VERSION,
            tile: 0,
            border: SlotBorder::NONE,
            filter: TileFilter::Hardware,
            origin: IVec3::ZERO,
            mips: None,
            page_table,
            entry: None,
            attributes: vec![AttributeSpec { file: atlas, size: None, format: None, channels }],
            packing: None,
            ranges: None,
            flip_y: false,
            transform: None,
            z_up: false,
            atlas_mips: false,
        }
    }

    pub(crate) fn read(source: &Source) -> Result<Self> {
        let text = source.read_text(METADATA_BYTES)?;
        let explain = |error: serde_json::Error| {
            if error.is_eof() { Error::CutShort } else { invalid!("this is not a valid svt.json: {error}") }
        };
        // A later version may not parse as this one, and deserves the better message.
        check_version(&serde_json::from_str(&text).map_err(explain)?)?;
        let mut description: Self = serde_json::from_str(&text).map_err(explain)?;
        description.layout().check()?;
        if description.origin.as_i64vec3().abs().max_element() > 1 << 30 {
            return Err(invalid!("its origin is more than 2^30 voxels from the index origin"));
        }
        let channels = || description.attributes.iter().map(|attribute| attribute.channels.len().max(1));
        if !(1..=8).contains(&channels().sum::<usize>()) || channels().any(|count| count > 4) {
            return Err(invalid!("there must be one to eight channels, and up to four in each of the attributes"));
        }
        for attribute in description.attributes.iter_mut().filter(|attribute| attribute.channels.is_empty()) {
            attribute.channels.push(ChannelSpec::default());
        }
        Ok(description)
    }

    /// As an export writes it.
    pub(crate) fn to_text(&self) -> Result<String> {
        let json = serde_json::to_string_pretty(self).map_err(std::io::Error::from)?;
        Ok(json + "\n")
    }

    /// With a line to a field, for the user to edit.
    pub(crate) fn to_short_text(&self) -> Result<String> {
        let mut short = String::new();
        for line in self.to_text()?.lines() {
            let starts_field = line.starts_with("  \"");
            if starts_field || line == "}" {
                short.push('\n');
            } else if short.ends_with(',') {
                short.push(' ');
            }
            short.push_str(if starts_field { line } else { line.trim_start() });
        }
        Ok(short + "\n")
    }

    pub(crate) fn layout(&self) -> BrickLayout {
        let Self { tile, border, filter, packing, flip_y, .. } = *self;
        let entry = self.entry.unwrap_or_else(EntryFields::ours);
        let range_lanes = self.ranges.as_ref().map(|ranges| ranges.lanes);
        BrickLayout { tile, border, filter, entry, packing, flip_y, range_lanes }
    }

    /// The same files and channels, read in another way.
    pub(crate) fn with_layout(&self, layout: BrickLayout) -> Self {
        let BrickLayout { tile, border, filter, entry, packing, flip_y, range_lanes } = layout;
        let ranges = self.ranges.clone().zip(range_lanes).map(|(ranges, lanes)| RangeSpec { lanes, ..ranges });
        let entry = Some(entry);
        Self { version: LATEST_VERSION, tile, border, filter, entry, packing, flip_y, ranges, ..self.clone() }
    }
}

fn first_version() -> u32 {
    FIRST_VERSION
}

/// The first version ignores a field that it doesn't know. Later ones refuse it, as it is most often a misspelling.
fn check_version(json: &serde_json::Value) -> Result<()> {
    let Some(version) = json.get("version").and_then(serde_json::Value::as_u64) else { return Ok(()) };
    if !(FIRST_VERSION.into()..=LATEST_VERSION.into()).contains(&version) {
        return Err(invalid!("it is of version {version}, and this Seamscope reads up to version {LATEST_VERSION}"));
    }
    let mut names = json.as_object().into_iter().flat_map(serde_json::Map::keys);
    match names.find(|name| !FIELDS.contains(&name.as_str())) {
        Some(name) if version > FIRST_VERSION.into() => {
            Err(invalid!("it has a field {name:?}, which is none of {}", FIELDS.join(", ")))
        }
        _ => Ok(()),
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged, expecting = "page_table is a file name, or {\"file\": ..., \"size\": [x, y, z]}")]
pub(crate) enum TextureSpec {
    Named(String),
    Raw { file: String, size: Option<UVec3> },
}

impl TextureSpec {
    pub(crate) fn file(&self) -> &str {
        let (Self::Named(file) | Self::Raw { file, .. }) = self;
        file
    }

    pub(crate) fn size(&self) -> Option<UVec3> {
        match self {
            Self::Named(_) => None,
            Self::Raw { size, .. } => *size,
        }
    }

    pub(crate) fn new(file: String, size: Option<UVec3>) -> Self {
        if size.is_some() { Self::Raw { file, size } } else { Self::Named(file) }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct AttributeSpec {
    pub file: String,
    /// For a raw file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<UVec3>,
    /// For a raw file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub format: Option<TexelFormat>,
    /// Left out, one channel called `density`.
    #[serde(default)]
    pub channels: Vec<ChannelSpec>,
}

/// A texture of the page table's size, with each brick's range of values.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct RangeSpec {
    pub file: String,
    pub lanes: RangeLanes,
}

impl RangeSpec {
    /// With lanes that a layout has yet to replace.
    pub(crate) fn unread(file: String) -> Self {
        Self { file, lanes: RangeLanes::MaxMin }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ChannelSpec {
    pub grid: String,
    pub component: usize,
    pub scale: f64,
    pub bias: f64,
    /// Left out, it is worked out from the texels.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub background: Option<f64>,
    pub level_set: bool,
}

impl Default for ChannelSpec {
    fn default() -> Self {
        Self { grid: "density".to_owned(), component: 0, scale: 1.0, bias: 0.0, background: None, level_set: false }
    }
}
