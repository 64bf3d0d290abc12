//! Putting the pieces in their spots: the new pages, and the frames that point at them.

use glam::{BVec2, UVec2};
use image::RgbaImage;
use serde_json::Value;

use super::Job;
use super::art::Pose;
use super::pieces::Piece;
use super::place::Spot;
use crate::atlas::alone::filtered_apart;
use crate::atlas::extend::{self, Extended};
use crate::atlas::sheet::{Fields, Format, turned_size};
use crate::atlas::texels::{self, Texels};
use crate::atlas::{Frame, Map, Page, TexelRect, Texture};
use crate::support::{Progress, Result};

pub struct Placed {
    pub page: usize,
    cell: TexelRect,
    /// `None` if its frames keep the pose that they had.
    rotation: Option<u16>,
    /// In the order of [`Job::maps`].
    maps: Vec<Extended>,
}

impl Job<'_> {
    pub(super) fn settle(&self, piece: Piece, spot: Spot, sizes: &[UVec2]) -> Placed {
        let rotation = match spot.is_turned {
            true if self.format.is_gdx() => 270,
            true => 90,
            false => 0,
        };
        let art = piece.art.posed(Pose { flip: BVec2::FALSE, rotation }, self.settings.green_down);
        let size = art.colour().size();
        let (cell, padding) =
            if self.settings.array { (sizes[spot.page], 0) } else { (self.rule.cell(size), self.rule.padding) };
        let rect = TexelRect::sized(spot.corner + padding, size);
        let extend = |(map, image)| Extended::new(image, rect, map, art.edge, self.is_premultiplied);
        Placed {
            page: spot.page,
            cell: TexelRect::sized(spot.corner, cell),
            rotation: (!piece.is_polygon).then_some(rotation),
            maps: art.maps.into_iter().map(extend).collect(),
        }
    }

    pub(super) fn point_at(&self, frame: &mut Frame, piece: &Placed) {
        let (old, rect) = (frame.rect, piece.maps[0].rect);
        let moved = rect.min.as_dvec2() - old.min.as_dvec2();
        let corners = frame.fields.get_mut("verticesUV").and_then(Value::as_array_mut).into_iter().flatten();
        for (number, by) in
            corners.filter_map(Value::as_array_mut).flat_map(|corner| corner.iter_mut().zip(moved.to_array()))
        {
            *number = number.as_i64().map_or_else(
                || (number.as_f64().unwrap_or_default() + by).into(),
                |whole| whole.saturating_add(by as i64).into(),
            );
        }
        let rotation = piece.rotation.unwrap_or(frame.rotation);
        let size = if old.is_empty() { turned_size(frame.upright_size(), rotation) } else { rect.size() };
        (frame.page, frame.rect, frame.rotation) = (piece.page, TexelRect::sized(rect.min, size), rotation);
        if self.format != Format::OldGdx {
            frame.fields.insert("padding".to_owned(), (rect.min - piece.cell.min).x.into());
            frame.fields.insert("outer".to_owned(), piece.cell.to_array().as_slice().into());
        }
    }

    pub(super) fn page(&self, index: usize, size: UVec2, pieces: &[&Placed], progress: &Progress) -> Result<Page> {
        let like = &self.source.pages[index.min(self.source.pages.len() - 1)];
        let mut fields: Fields = like.fields.clone();
        // TexturePacker's digest is of a sheet that this no longer is.
        fields.retain(|key, _| key != "smartupdate" && key != "layer");
        fields.extend(self.settings.array.then(|| ("layer".to_owned(), index.into())));
        let ships_mips =
            self.settings.ships_mips() || (self.source.format != Format::Loose && like.colour().stored.is_some());
        let texture = |(slot, &map): (usize, &Map)| {
            progress.begin("Extending edges", 1)?;
            let mut image = RgbaImage::new(size.x, size.y);
            texels::in_bands(image.texels_mut(), size, |band, texels| {
                if map != Map::Colour {
                    texels.fill(map.neutral());
                }
                for Placed { cell, maps, .. } in pieces {
                    for y in cell.within(band).rows() {
                        let row = &mut texels[((y - band.min.y) * size.x) as usize..][cell.columns()];
                        maps[slot].paint_row(y, cell.columns(), row, extend::replace);
                    }
                }
            });
            let frames: Vec<_> = pieces.iter().map(|piece| (&piece.maps[slot], Some(piece.cell))).collect();
            let recipe = self.settings.sampling.recipe(map).careful(map, self.is_premultiplied);
            let stored = ships_mips.then(|| filtered_apart(&image, &frames, recipe, self.settings.max_lod, progress));
            Ok((map, Texture { stored: stored.transpose()?, ..Texture::new("", image) }))
        };
        let maps = self.maps.iter().enumerate().map(texture).collect::<Result<_>>()?;
        Ok(Page { maps, premultiplied: self.is_premultiplied, fields })
    }
}
