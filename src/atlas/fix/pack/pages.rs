//! Putting the pieces in their spots: the new pages, and the frames that point at them.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{BVec2, UVec2};
use image::RgbaImage;

use super::art::{ExactImage, Pose};
use super::job::PackJob;
use super::pieces::Piece;
use super::place::Spot;
use crate::atlas::sampling::extend::{self, ExtendedArt};
use crate::atlas::sampling::isolated::{self, IsolatedFrame, ShippedMips};
use crate::atlas::sheet::encoding::Depth;
use crate::atlas::sheet::{CELL_FIELDS, Format, StoredLevels, turned_size};
use crate::atlas::{Frame, Grid, Map, MapImage, Page, TexelRect};
use crate::support::{Progress, Result};
use crate::texture::deep::{self, DeepImage};
use crate::texture::texels::{self, Texels};

pub(crate) struct PlacedPiece {
    pub page: usize,
    cell: TexelRect,
    rect: TexelRect,
    /// By how much the pack turned it. Only upright frames show a piece that is turned.
    rotation: u16,
    maps: BTreeMap<Map, ExtendedArt>,
    deep: BTreeMap<Map, ExactImage>,
}

impl PackJob<'_> {
    pub(super) fn settle(&self, piece: Piece, spot: Spot, sizes: &[UVec2]) -> PlacedPiece {
        let quarter_turn = if self.format.is_gdx() { 270 } else { 90 };
        let rotation = if spot.is_turned { quarter_turn } else { 0 };
        let art = piece.art.posed(Pose { flip: BVec2::FALSE, rotation }, self.plan.rules.green_down);
        let size = art.colour().size();
        let cell_size = if self.plan.rules.array { sizes[spot.page] } else { self.rule.cell(size) };
        let padding = if self.plan.rules.array { 0 } else { self.rule.padding };
        let rect = TexelRect::sized(spot.corner + padding, size);
        let shows_hidden_colour = self.is_premultiplied || art.shows_hidden_colour;
        let extend =
            |(map, image)| (map, ExtendedArt::new(image, rect, map, art.edge, shows_hidden_colour).filled(art.fill));
        PlacedPiece {
            page: spot.page,
            cell: TexelRect::sized(spot.corner, cell_size),
            rect,
            rotation,
            maps: art.maps.into_iter().map(extend).collect(),
            deep: art.deep,
        }
    }

    pub(super) fn point_at(&self, frame: &mut Frame, piece: &PlacedPiece) {
        frame.page = piece.page;
        frame.rect = TexelRect::sized(piece.rect.min, turned_size(frame.rect.size(), piece.rotation));
        frame.rotation += piece.rotation;

        let is_wanted = self.is_new_metadata || self.plan.rules.mark_cells || frame.has_cell_fields();
        if is_wanted && self.format != Format::OldGdx {
            let [padding, outer] = CELL_FIELDS.map(str::to_owned);
            frame.fields.insert(padding, (piece.rect.min - piece.cell.min).x.into());
            frame.fields.insert(outer, piece.cell.to_array().as_slice().into());
        }
    }

    pub(super) fn page(&self, index: usize, size: UVec2, pieces: &[&PlacedPiece], progress: &Progress) -> Result<Page> {
        let like = &self.source.pages[0];
        let mut fields = like.fields.clone();
        fields.shift_remove("layer");
        if self.plan.rules.array {
            fields.insert("layer".to_owned(), index.into());
        }
        let texture = |map: &Map| Ok((*map, self.texture(*map, size, pieces, progress)?));
        Ok(Page {
            maps: self.maps.keys().map(texture).collect::<Result<_>>()?,
            premultiplied: self.is_premultiplied,
            is_alpha_stated: self.source.pages.iter().any(|page| page.is_alpha_stated),
            holds_data: like.holds_data,
            grid: like.grid.filter(|_| self.is_grid).map(|Grid { cell, .. }| Grid {
                cell,
                margin: UVec2::splat(self.rule.padding),
                spacing: self.rule.cell(cell) - cell,
            }),
            source_page: like.source_page,
            fields,
        })
    }

    fn texture(&self, map: Map, size: UVec2, pieces: &[&PlacedPiece], progress: &Progress) -> Result<MapImage> {
        progress.begin("Extending edges", 1)?;
        let encoding = &self.maps[&map];
        let mut texture = MapImage { encoding: Arc::clone(encoding), ..MapImage::new("", painted(map, size, pieces)) };
        if encoding.depth != Depth::Byte {
            texture.deep.push(Arc::new(deepened(&texture.image, map, pieces).into()));
        }
        if self.plan.ships_mips() || encoding.has_mips() {
            let frames: Vec<_> =
                pieces.iter().map(|piece| IsolatedFrame { art: &piece.maps[&map], cell: Some(piece.cell) }).collect();
            let rects: Vec<TexelRect> = pieces.iter().map(|piece| piece.rect).collect();
            let like = &self.source.pages[0];
            let shipped = ShippedMips::new(self.plan.sampling, self.plan.max_lod, like, map, self.is_premultiplied);
            isolated::give_mips(&mut texture, &rects, &frames, &shipped, progress)?;
        } else if encoding.container.is_some() {
            texture.stored = Some(StoredLevels { mips: Vec::new(), block: UVec2::ONE });
        }
        Ok(texture)
    }
}

fn painted(map: Map, size: UVec2, pieces: &[&PlacedPiece]) -> RgbaImage {
    let mut image = RgbaImage::new(size.x, size.y);
    texels::in_bands(image.texels_mut(), size, |band, texels| {
        if map != Map::Colour {
            texels.fill(map.neutral());
        }
        for PlacedPiece { cell, maps, .. } in pieces.iter().filter(|piece| piece.cell.overlaps(band)) {
            let art = &maps[&map];
            for y in cell.within(band).rows() {
                let row = &mut texels[((y - band.min.y) * size.x) as usize..][cell.columns()];
                art.paint_row(y, cell.columns(), row, extend::replace);
            }
        }
    });
    image
}

/// The page with the exact values of each piece that has them, in its rect and where its edge is extruded.
fn deepened(page: &RgbaImage, map: Map, pieces: &[&PlacedPiece]) -> DeepImage {
    let mut image = deep::deepened(page, |_, texel| deep::widened(texel));
    for piece in pieces {
        let Some(ExactImage(exact)) = piece.deep.get(&map) else { continue };
        for at in piece.cell.texels() {
            let nearest = deep::at(exact, piece.maps[&map].source(at) - piece.rect.min);
            // Only a colour map has texels that aren't copies.
            let texel = if map == Map::Colour { deep::restored(page.at(at), [nearest]) } else { nearest };
            image.put_pixel(at.x, at.y, texel.into());
        }
    }
    image
}
