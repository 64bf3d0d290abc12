//! The packing of frames that may share pages, and what it is allowed to do to them.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::UVec2;
use rayon::prelude::*;

use super::PackPlan;
use super::art::Art;
use super::cells::CellRule;
use super::pages::PlacedPiece;
use super::pieces::Cut;
use super::place::CellArrangement;
use crate::atlas::sheet::Format;
use crate::atlas::sheet::encoding::Encoding;
use crate::atlas::{Frame, Map, Page, Sheet, limits};
use crate::support::error::invalid;
use crate::support::{Progress, Result};

pub(crate) struct PackJob<'a> {
    pub source: &'a Sheet,
    pub plan: &'a PackPlan<'a>,
    pub format: Format,
    /// Whether the metadata will be new, and not the user's own.
    pub is_new_metadata: bool,
    pub rule: CellRule,
    /// Every map that any frame has, with how its pages will be saved.
    pub maps: BTreeMap<Map, Arc<Encoding>>,
    pub is_premultiplied: bool,
    /// Whether every frame keeps its row and column, and a cell of its own.
    pub is_grid: bool,
}

pub(crate) struct PackedPart {
    pub pages: Vec<Page>,
    /// In the order of the source's.
    pub frames: Vec<Frame>,
    pub notes: Vec<String>,
}

impl<'a> PackJob<'a> {
    pub(crate) fn new(
        source: &'a Sheet,
        plan: &'a PackPlan<'a>,
        format: Format,
        is_new_metadata: bool,
    ) -> Result<Self> {
        let first = &source.pages[0];
        let has_alpha = |page: &&Page| !page.colour().encoding.lacks_alpha;
        let leader = source.pages.iter().find(has_alpha).unwrap_or(first);
        if let Some(page) =
            source.pages.iter().filter(has_alpha).find(|page| page.premultiplied != leader.premultiplied)
        {
            return Err(invalid!(
                "only one of {} and {} is premultiplied; say which they are with --alpha",
                page.colour().file,
                leader.colour().file
            ));
        }
        let encoding_of = |map: Map| {
            let mut encodings = source.pages.iter().filter_map(|page| Some(&page.maps.get(&map)?.encoding)).peekable();
            let first = Arc::clone(encodings.peek()?);
            let is_merged = source.format == Format::Loose;
            Some((map, if is_merged { Arc::new(Encoding::shared(encodings.map(Arc::as_ref))) } else { first }))
        };
        let grid = first.grid.filter(|_| source.pages.len() == 1 && !plan.rules.array);
        Ok(Self {
            source,
            plan,
            format,
            is_new_metadata,
            rule: CellRule::new(plan).with_one_spacing_for(grid),
            maps: Map::ALL.into_iter().filter_map(encoding_of).collect(),
            is_premultiplied: leader.premultiplied,
            is_grid: grid.is_some(),
        })
    }

    pub(crate) fn run(&self, progress: &Progress) -> Result<PackedPart> {
        let twins = self.twins();
        let first_frames = || twins.firsts.iter().map(|frame| &self.source.frames[*frame]);
        // Frames that overlap can have far more texels between them than their page has.
        self.check_texels(first_frames().map(|frame| frame.rect.size()))?;
        progress.begin("Finding the content", twins.firsts.len())?;
        let cut = |frame: &usize| {
            progress.advance(1)?;
            Ok(self.cut(*frame))
        };
        let (arts, mut cuts): (Vec<Art>, Vec<Cut>) = twins.firsts.par_iter().map(cut).collect::<Result<_>>()?;
        let notes = self.notes(&arts, &twins.set_of);
        let (pieces, piece_of_set) = self.distinct(arts, &mut cuts);

        let CellArrangement { page_sizes: sizes, spots } = self.arrange(&pieces, progress)?;
        self.check_texels(sizes.iter().copied())?;
        let placed: Vec<PlacedPiece> =
            pieces.into_par_iter().zip(spots).map(|(piece, spot)| self.settle(piece, spot, &sizes)).collect();
        let mut frames = self.source.frames.clone();
        for (frame, set) in frames.iter_mut().zip(twins.set_of) {
            cuts[set].apply_to(frame);
            self.point_at(frame, &placed[piece_of_set[set]]);
        }

        let mut by_page = vec![Vec::new(); sizes.len()];
        for piece in &placed {
            by_page[piece.page].push(piece);
        }
        let pages = sizes.into_par_iter().zip(by_page).enumerate();
        let pages = pages.map(|(index, (size, pieces))| self.page(index, size, &pieces, progress));
        Ok(PackedPart { pages: pages.collect::<Result<_>>()?, frames, notes })
    }

    /// Fails if images of these sizes, in every map, are past the limit on an atlas.
    fn check_texels(&self, sizes: impl Iterator<Item = UVec2>) -> Result<()> {
        let area: u64 = sizes.map(|size| size.as_u64vec2().element_product()).sum();
        let weight: u64 = self.maps.values().map(|encoding| limits::texel_weight(encoding.depth)).sum();
        limits::ATLAS_TEXELS.check(area * weight)
    }

    /// Why no frame is trimmed, whatever the settings.
    pub(crate) fn bar_to_trimming(&self) -> Option<&'static str> {
        if self.source.format.is_gdx() {
            Some("a Spine mesh or a font may address all of a region, and the atlas doesn't say which do")
        } else if self.source.pages.iter().any(|page| page.holds_data) {
            Some("the margins of a distance field or a normal map hold values too")
        } else {
            self.bar_to_any_change()
        }
    }

    /// Why no frame is turned or flipped, whatever the settings.
    pub(crate) fn bar_to_turning(&self) -> Option<&'static str> {
        let is_unturnable = |(map, encoding): (&Map, &Arc<Encoding>)| {
            map.is_other() || (*map == Map::Normal && encoding.depth.is_float())
        };
        if self.format == Format::Plist {
            Some("older plists can't say so")
        } else if self.maps.iter().any(is_unturnable) {
            Some("a map may hold directions, in a form that isn't known")
        } else {
            self.bar_to_any_change()
        }
    }

    fn bar_to_any_change(&self) -> Option<&'static str> {
        match self.format {
            Format::Unity => Some("a Unity .meta can't say so"),
            _ if self.keeps_own_format() => Some("its own files can't say so"),
            _ => self.is_grid.then_some("a grid can't say so"),
        }
    }

    /// Whether the result is for the tileset, the font or the project that the frames came from.
    pub(crate) fn keeps_own_format(&self) -> bool {
        self.format.spans_folders() || matches!(self.source.format, Format::Ldtk | Format::Godot)
    }

    pub(crate) fn may_turn(&self) -> bool {
        self.plan.rules.rotate && self.bar_to_turning().is_none()
    }

    pub(crate) fn may_flip(&self) -> bool {
        self.plan.rules.flip && self.bar_to_turning().is_none() && !self.format.is_gdx()
    }

    /// A frame stays as it was stored, unless new poses are asked for or the new metadata can't say its own.
    pub(crate) fn is_set_upright(&self, frame: &Frame) -> bool {
        let is_asked = (self.may_turn() || self.may_flip()) && !frame.is_rigid();
        let is_sayable = self.format.can_state_pose(frame) && !self.plan.rules.array;
        is_asked || (!is_sayable && frame.polygon.is_none())
    }
}
