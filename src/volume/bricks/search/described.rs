//! The report of `volume describe`.

use std::path::Path;
use std::sync::Arc;

use glam::UVec3;
use serde::{Serialize, Serializer};

use super::ranking::{LayoutSearch, ScoredLayout};
use super::{candidates, entries};
use crate::support::error::invalid;
use crate::support::limits::METADATA_BYTES;
use crate::support::{Error, Progress, Result, Source, output, text};
use crate::volume::bricks::description::{RangeSpec, SlotGrid, SvtDescription, TextureSpec};
use crate::volume::bricks::dump::{self, Dump, DumpTextures};
use crate::volume::formats::texture::{self, TextureFile};
use crate::volume::svt::{InteriorFit, SlotBorder};

/// What the textures of a dump can't say of themselves.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
pub struct DescribeSettings {
    /// The size of a page table that was saved as a raw buffer of 32-bit entries, x fastest
    #[cfg_attr(feature = "cli", arg(long, value_name = "XxYxZ", value_parser = crate::volume::formats::parse_dims))]
    pub pages: Option<UVec3>,
}

/// How far a layout that was worked out can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
pub enum Confidence {
    /// Borders are exact copies of their neighbours, and no other layout comes near.
    Sure,
    /// It fits clearly best, but there are no exact copies to prove it.
    Likely,
    /// There were few bricks to compare, they join only loosely, or another layout fits nearly as well.
    Unsure,
}

/// One way to read a dump.
#[derive(Clone, Debug, Serialize)]
pub struct LayoutReading {
    /// Voxels along a tile's side.
    pub tile: u32,
    /// Texels along a slot's side.
    pub slot: u32,
    /// The whole layout, on one line.
    pub summary: String,
    /// From 1 for exact copies in many pairs of bricks, to 0 for bricks that have nothing to do with each other.
    pub score: f32,
    /// The `svt.json` that reads it so.
    #[serde(serialize_with = "description_only")]
    description: Dump,
}

/// The layout that fits a dump best, and the next best.
#[derive(Clone, Debug, Serialize)]
pub struct DescribedBricks {
    /// The layout that was chosen.
    #[serde(flatten)]
    pub best: LayoutReading,
    /// How far it can be trusted.
    pub confidence: Confidence,
    /// Why, in a sentence.
    pub evidence: String,
    /// Sentences on what the textures can't tell.
    pub assumed: Vec<String>,
    /// The next best, in order.
    pub runners_up: Vec<LayoutReading>,
    /// Each texture and each part of the layout, named and in words.
    #[serde(skip)]
    pub facts: Vec<(&'static str, String)>,
    #[serde(skip)]
    pub(crate) search: Arc<LayoutSearch>,
}

fn description_only<S: Serializer>(dump: &Dump, out: S) -> Result<S::Ok, S::Error> {
    dump.description.serialize(out)
}

impl LayoutReading {
    /// Writes it as an `svt.json` that names the textures from its own folder. Fails if that would replace one of them.
    pub fn write(&self, path: &Path) -> Result<()> {
        self.description.write_description(path)
    }

    /// Whether [`Self::write`] would replace a file that says something else, and that the user may have edited.
    pub fn would_replace_another(&self, path: &Path) -> Result<bool> {
        let own_text = self.description.description_at(path)?;
        let is_same = || Source::from(path).read_text(METADATA_BYTES).is_ok_and(|text| text == own_text);
        Ok(output::is_taken(path)? && !is_same())
    }

    pub(crate) fn dump(&self) -> &Dump {
        &self.description
    }

    fn new(scored: &ScoredLayout, unread: &Dump, textures: &DumpTextures) -> Self {
        let layout = scored.layout;
        let mut description = unread.with_layout(layout);
        let grid = SlotGrid::new(textures.atlases[0].size, layout.side(), layout.packing);
        let mips = grid.map(|grid| entries::tiled_levels(&layout.entry, textures, &grid));
        description.description.mips = mips.filter(|mips| *mips < textures.table_levels());
        Self { tile: layout.tile, slot: layout.side(), summary: layout.words(), score: scored.score(), description }
    }
}

impl DescribedBricks {
    pub(crate) fn find(files: &[Source], settings: &DescribeSettings, progress: &Progress) -> Result<Self> {
        let (unread, textures) = sort_files(files, settings, progress)?;
        let search = Arc::new(LayoutSearch::run(&textures, progress)?);
        let mut facts = vec![
            ("Page table", format!("{} ({})", unread.table, textures.table)),
            ("Tile atlas", format!("{} ({})", unread.atlases[0], textures.atlases[0])),
        ];
        let Some(best) = search.best() else { return Err(nothing_fits(&search, &facts)) };
        facts.extend(best.layout.facts());
        let reading = |scored: &ScoredLayout| LayoutReading::new(scored, &unread, &textures);
        Ok(Self {
            assumed: assumptions(&reading(best), &textures),
            best: reading(best),
            confidence: search.confidence(),
            evidence: best.evidence(),
            runners_up: search.readings[1..].iter().map(reading).collect(),
            facts,
            search,
        })
    }
}

/// Tells the files apart: the atlas has most texels, and ranges have two lanes of floats. The layout is left blank.
fn sort_files(files: &[Source], settings: &DescribeSettings, progress: &Progress) -> Result<(Dump, DumpTextures)> {
    if !(2..=3).contains(&files.len()) {
        return Err(invalid!("give a page table and a tile atlas, and their ranges if they have any"));
    }
    progress.begin("Reading textures", files.len())?;
    let mut read: Vec<(&Source, TextureFile)> = Vec::new();
    for file in files {
        file.ensure_exists()?;
        let texture = match settings.pages {
            _ if texture::has_texture_extension(file) => TextureFile::read(file, None)?,
            Some(pages) => dump::read_table(file, Some(pages))?,
            None => return Err(invalid!("{file}: it is neither DDS nor KTX2; for a raw page table, give --pages")),
        };
        read.push((file, texture));
        progress.advance(1)?;
    }
    read.sort_by_key(|(_, texture)| (texture.texel_count(), texture.texel.lanes == 2 && texture.texel.is_float()));
    let (table_file, table) = read.remove(0);
    let (atlas_file, atlas) = read.remove(read.len() - 1);
    let ranges_file = read.first().map(|(file, _)| Source::clone(file));

    let raw_size = settings.pages.filter(|_| !texture::has_texture_extension(table_file));
    let table_spec = TextureSpec::new(table_file.to_string(), raw_size);
    let mut description = SvtDescription::minimal(table_spec, atlas_file.to_string(), atlas.texel.lanes);
    description.ranges = ranges_file.as_ref().map(|file| RangeSpec::unread(file.to_string()));
    let ranges = ranges_file.as_ref().map(|file| dump::read_ranges(file, table.size)).transpose()?;
    let table = dump::as_table(table).map_err(|error| {
        invalid!("no layout fits: {table_file} is the smaller texture, and so should be the page table, but {error}")
    })?;
    let unread =
        Dump { description, table: table_file.clone(), atlases: vec![atlas_file.clone()], ranges: ranges_file };
    Ok((unread, DumpTextures { table, atlases: vec![atlas], ranges }))
}

fn nothing_fits(search: &LayoutSearch, textures: &[(&str, String)]) -> Error {
    let (fewest, most) = candidates::SIDES.into_inner();
    let tried = format!(
        "slots of {fewest} to {most} texels with borders of up to 4, as cubes or packed in 2D, named by number or by x, y and z"
    );
    let outcome = match search.readings.first() {
        _ if !search.has_neighbours => {
            "No two neighbouring pages have entries of their own, so there was nothing to join. \
            Check that every slice of the table was saved"
                .to_owned()
        }
        None => format!(
            "Tried: {tried}. In none do the entries point inside the atlas. Check that every slice of it was saved"
        ),
        Some(nearest) => format!(
            "Tried: {tried}. In {} of them the entries point inside the atlas, but neighbouring bricks don't join up; \
             the nearest was {}. Check that both are from the same frame, with every slice",
            text::count(search.tried),
            nearest.layout.tile_words()
        ),
    };
    invalid!("no layout fits the page table {} and the atlas {}. {outcome}", textures[0].1, textures[1].1)
}

fn assumptions(reading: &LayoutReading, textures: &DumpTextures) -> Vec<String> {
    let description = &reading.description.description;
    let mut assumed: Vec<String> = description.layout().assumption().into_iter().map(str::to_owned).collect();
    if let Some(mips) = description.mips {
        assumed.push(format!("The table's levels from {mips} on name no tiles of their own, and are left out."));
    }
    if textures.atlases[0].levels.len() > 1 {
        let words = "Only the atlas's first level is sampled. If your shader reads its mips, set \"atlas_mips\": true.";
        assumed.push(words.to_owned());
    }
    assumed
}

impl LayoutSearch {
    pub(crate) fn confidence(&self) -> Confidence {
        const FEWEST_PAIRS: usize = 6;
        const LEAST_LEAD: f32 = 0.03;
        let Some(best) = self.best() else { return Confidence::Unsure };
        let is_rivalled = self.readings.get(1).is_some_and(|next| next.fits() && next.cost < best.cost + LEAST_LEAD);
        if is_rivalled || best.score() < 0.45 || best.joins.pairs < FEWEST_PAIRS {
            Confidence::Unsure
        } else if best.is_proven() {
            Confidence::Sure
        } else {
            Confidence::Likely
        }
    }
}

impl ScoredLayout {
    /// Why it is believed, in a sentence.
    pub(crate) fn evidence(&self) -> String {
        let pairs = format!("{} of neighbouring bricks", text::counted(self.joins.pairs, "pair"));
        match self.joins.interior {
            InteriorFit::Transposed(_) => {
                format!("{pairs} join up, but only with the axes inside each tile exchanged.")
            }
            InteriorFit::Scaled => format!(
                "{pairs} join up, but only once each tile has its own scale. Give the texture of ranges too, if there is one."
            ),
            _ if self.layout.border == SlotBorder::NONE => {
                format!("Values run on across the faces of {pairs}, with no voxel repeated.")
            }
            _ if self.is_proven() => format!("The borders of {pairs} repeat each other's voxels."),
            InteriorFit::AsStored => {
                format!("The insides of {pairs} join up, but their borders aren't all exact copies.")
            }
        }
    }
}
