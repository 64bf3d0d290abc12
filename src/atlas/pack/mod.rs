//! Packing with no bleeding: find the content, extend its edges, place it, make the mips, and check.

mod art;
pub mod cells;
mod place;
pub mod report;
mod settings;

use std::collections::BTreeSet;

use glam::{BVec2, UVec2};
use image::RgbaImage;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde_json::Value;

use self::art::{Art, Pose};
use self::cells::CellRule;
use self::place::{Cell, PageRule, Spot};
pub use self::settings::{Layout, PackSettings};
use super::alone::filtered_apart;
use super::extend::{self, Edge, Extended};
use super::settings::Usage;
use super::sheet::{Fields, Format, about_frames, sides, turned_size};
use super::texels::Texels;
use super::{Compression, Frame, Map, Page, Sheet, TexelRect, Texture, export, limits};
use crate::support::error::invalid;
use crate::support::limits::IMAGE_SIDE;
use crate::support::{Progress, Result, text};

/// Engines cap textures at this on import unless told otherwise.
const USUAL_PAGE_SIDE: u32 = 2048;

/// A new sheet with the frames of `source`, in their order.
pub fn pack(source: &Sheet, settings: &PackSettings, progress: &Progress) -> Result<Sheet> {
    let job = Job::new(source, settings)?;
    let mut sheet = Sheet { pages: Vec::new(), notes: Vec::new(), is_guess: false, ..source.clone() };
    let compress = Some(settings.compress).filter(|format| *format != Compression::None);
    sheet.usage = Usage { max_lod: Some(settings.max_lod), compress, ..Usage::default() };

    progress.begin("Finding the content", source.frames.len())?;
    let cut = |frame: &mut Frame| progress.advance(1).map(|()| job.cut(frame));
    let arts: Vec<Art> = sheet.frames.par_iter_mut().map(cut).collect::<Result<_>>()?;
    sheet.notes.extend(job.notes(&arts));
    let (pieces, piece_of_frame) = job.distinct(arts, &mut sheet.frames);

    let (sizes, spots) = job.place(&pieces, progress)?;
    limits::ATLAS_TEXELS
        .check(sizes.iter().map(|size| size.as_u64vec2().element_product()).sum::<u64>() * job.maps.len() as u64)?;
    let placed: Vec<Placed> =
        pieces.into_par_iter().zip(spots).map(|(piece, spot)| job.settle(piece, spot, &sizes)).collect();
    for (frame, piece) in sheet.frames.iter_mut().zip(piece_of_frame) {
        job.point_at(frame, &placed[piece]);
    }
    let mut by_page = vec![Vec::new(); sizes.len()];
    placed.iter().for_each(|piece| by_page[piece.page].push(piece));
    for (index, (size, pieces)) in sizes.into_iter().zip(by_page).enumerate() {
        sheet.pages.push(job.page(index, size, &pieces, progress)?);
    }
    export::convert(&mut sheet, job.format)?;
    export::name_files(&mut sheet, source, &settings.output)?;
    Ok(sheet)
}

struct Job<'a> {
    source: &'a Sheet,
    settings: &'a PackSettings,
    format: Format,
    rule: CellRule,
    /// Every map that any frame has.
    maps: Vec<Map>,
    is_premultiplied: bool,
    /// Whether frames must keep their size and pose, and a cell each.
    is_rigid: bool,
    is_grid: bool,
    may_turn: bool,
    may_flip: bool,
}

/// Art that is stored once, however many frames show it.
struct Piece {
    art: Art,
    /// The first frame that shows it.
    frame: usize,
    /// A polygon's UVs hold its pose, so its art stays as it was stored.
    is_polygon: bool,
    may_turn: bool,
}

struct Placed {
    page: usize,
    cell: TexelRect,
    /// `None` if its frames keep the pose that they had.
    rotation: Option<u16>,
    /// In the order of [`Job::maps`].
    maps: Vec<Extended>,
}

impl<'a> Job<'a> {
    fn new(source: &'a Sheet, settings: &'a PackSettings) -> Result<Self> {
        if let Some(frame) = source.repeats().next() {
            return Err(invalid!(
                "the name {:?} is repeated, so an engine would lose a frame; rename one",
                frame.label()
            ));
        }
        let is_a_frame = |name: &&String| source.frames.iter().any(|frame| frame.label() == **name);
        if let Some(name) = settings.tile.iter().chain(&settings.cut_out).find(|name| !is_a_frame(name)) {
            return Err(invalid!("there is no frame called {name:?}"));
        }
        let is_premultiplied = settings.sampling.is_premultiplied(&source.pages[0]);
        if let Some(page) =
            source.pages.iter().find(|page| settings.sampling.is_premultiplied(page) != is_premultiplied)
        {
            let files = [&page.colour().file, &source.pages[0].colour().file];
            return Err(invalid!(
                "only one of {} and {} is premultiplied; say which they are with --alpha",
                files[0],
                files[1]
            ));
        }
        let format = if settings.array { Format::JsonPages } else { settings.output.format_for(source) };
        let is_grid = source.format == Format::Grid && source.pages.len() == 1 && !settings.array;
        let is_rigid = is_grid || format == Format::Unity;
        let has = |is_so: fn(&Frame) -> bool| source.frames.iter().any(is_so);
        let maps: BTreeSet<Map> = source.pages.iter().flat_map(|page| page.maps.keys().copied()).collect();
        Ok(Self {
            source,
            settings,
            format,
            rule: CellRule::of(settings),
            maps: maps.into_iter().collect(),
            is_premultiplied,
            is_rigid,
            is_grid,
            may_turn: !is_rigid && (settings.rotate || has(|frame| frame.rotation != 0)),
            may_flip: !is_rigid && !is_gdx(format) && (settings.flip || has(|frame| frame.flip.any())),
        })
    }

    /// A frame's upright art. Its offset follows the trimming.
    fn cut(&self, frame: &mut Frame) -> Art {
        let mut art = Art::cut(&self.source.pages[frame.page], frame, &self.maps);
        if art::triangles(frame).is_none() {
            art = art.unposed(Pose { flip: frame.flip, rotation: frame.rotation }, self.settings.green_down);
            frame.flip = BVec2::FALSE;
            if self.settings.trim && !self.is_rigid && !is_nine_patch(frame) && !frame.rect.is_empty() {
                // A tight trim would cut off the edge that the coarsest level blurs outwards.
                let margin = (1 << self.settings.max_lod) / 2;
                let content = art.content(self.is_premultiplied).map(|content| content.grown(margin));
                let kept = content.unwrap_or(TexelRect::sized(UVec2::ZERO, UVec2::ONE)).within(art.colour().bounds());
                art.crop(kept);
                frame.offset = frame.offset.saturating_add(kept.min.as_ivec2());
            }
        }
        for (names, edge) in [(&self.settings.tile, Edge::Tile), (&self.settings.cut_out, Edge::CutOut)] {
            if names.iter().any(|name| *name == frame.label()) {
                art.edge = edge;
            }
        }
        art
    }

    fn notes(&self, arts: &[Art]) -> Vec<String> {
        let (source, settings) = (self.source, self.settings);
        let frames = source.frames.iter().zip(arts);
        let empty = frames.filter(|(_, art)| !self.is_grid && art.content(self.is_premultiplied).is_none());
        let mut notes =
            Vec::from_iter(about_frames("Empty image, with no visible texel", empty.map(|(frame, _)| frame)));
        for map in &self.maps {
            let lacking = source.frames.iter().filter(|frame| !source.pages[frame.page].maps.contains_key(map));
            notes.extend(about_frames(&format!("No {map} map, so it is filled with the neutral value"), lacking));
        }
        if self.is_rigid && (settings.trim || settings.rotate || settings.flip) {
            notes.push(format!("Frames are not trimmed, turned or flipped, since a {} can't say so.", source.format));
        }
        notes
    }

    /// The pieces, and the index of each frame's. A frame that mirrors its piece gets the flip.
    fn distinct(&self, arts: Vec<Art>, frames: &mut [Frame]) -> (Vec<Piece>, Vec<usize>) {
        let digests: Vec<u64> = arts.par_iter().map(Art::digest).collect();
        let (mut pieces, mut piece_of_frame): (Vec<Piece>, _) = (Vec::new(), Vec::new());
        let mut by_digest: FxHashMap<u64, usize> = FxHashMap::default();
        for (index, ((art, digest), frame)) in arts.into_iter().zip(digests).zip(frames).enumerate() {
            let is_polygon = art::triangles(frame).is_some();
            let is_shared = !self.is_grid && !is_polygon;
            let find = |art: &Art, digest: u64| {
                by_digest.get(&digest).copied().filter(|piece| is_shared && pieces[*piece].art == *art)
            };
            let mirror = |flip: BVec2| {
                let mirrored = art.clone().posed(Pose { flip, rotation: 0 }, self.settings.green_down);
                Some((find(&mirrored, mirrored.digest())?, flip))
            };
            let flips = [BVec2::new(true, false), BVec2::new(false, true), BVec2::TRUE];
            let mirrored = || flips.into_iter().filter(|_| self.may_flip && !is_nine_patch(frame)).find_map(mirror);
            let found = find(&art, digest).map(|piece| (piece, frame.flip)).or_else(mirrored);
            let (piece, flip) = found.unwrap_or((pieces.len(), frame.flip));
            if found.is_none() {
                by_digest.extend(is_shared.then_some((digest, piece)));
                pieces.push(Piece { art, frame: index, is_polygon, may_turn: self.may_turn && !is_polygon });
            }
            pieces[piece].may_turn &= !is_nine_patch(frame);
            frame.flip = flip;
            piece_of_frame.push(piece);
        }
        (pieces, piece_of_frame)
    }

    fn place(&self, pieces: &[Piece], progress: &Progress) -> Result<(Vec<UVec2>, Vec<Spot>)> {
        let (settings, widest) = (self.settings, IMAGE_SIDE.most as u32);
        // These name their frames by position, in one image.
        let is_one_page = self.is_rigid || self.source.pages[0].fields.contains_key("frameTags");
        let usual = if settings.tight || is_one_page { widest } else { USUAL_PAGE_SIDE };
        let rule = PageRule {
            cells: self.rule,
            is_power_of_two: !settings.tight,
            longest_side: settings.max_size.unwrap_or(usual),
        };
        let room = PageRule { longest_side: settings.max_size.unwrap_or(widest), ..rule }.usable_side();
        let mut cells = Vec::new();
        for piece in pieces {
            let art = piece.art.colour().size();
            let size = if settings.array { art } else { self.rule.cell(art) };
            if size.max_element() > room {
                let name = self.source.frames[piece.frame].label();
                return Err(invalid!(
                    "frame {name:?} is larger than a page: it is {} and needs {}, but a page holds {room}x{room}",
                    sides(art),
                    sides(size)
                ));
            }
            cells.push(Cell { size, may_turn: piece.may_turn });
        }
        let largest = cells.iter().fold(UVec2::ONE, |most, cell| most.max(cell.size));
        let (sizes, spots) = if settings.array {
            limits::ARRAY_LAYERS.check(cells.len() as u64)?;
            let side = |side: u32| {
                if settings.tight {
                    side.next_multiple_of(settings.compress.block())
                } else {
                    side.max(4).next_power_of_two()
                }
            };
            (
                vec![largest.map(side); cells.len()],
                (0..cells.len()).map(|page| Spot { page, ..Spot::default() }).collect(),
            )
        } else if self.is_grid {
            let frames = &self.source.frames;
            let columns = frames.iter().take_while(|frame| frame.rect.min.y == frames[0].rect.min.y).count() as u32;
            let grid = TexelRect::sized(UVec2::ZERO, UVec2::new(columns, frames.len() as u32 / columns));
            let size = (grid.max * largest).map(|side| side.next_multiple_of(self.rule.page_step));
            (vec![size], grid.texels().map(|cell| Spot { corner: cell * largest, ..Spot::default() }).collect())
        } else {
            place::place(&cells, rule, progress)?
        };
        if is_one_page && !settings.array && (sizes.len() > 1 || sizes[0].max_element() > room) {
            let frames = text::counted(pieces.len(), "frame");
            return Err(invalid!(
                "{frames} don't fit one page of {room}x{room}, and this kind of atlas has only one; lower the max LOD"
            ));
        }
        Ok((sizes, spots))
    }

    fn settle(&self, piece: Piece, spot: Spot, sizes: &[UVec2]) -> Placed {
        let rotation = match spot.is_turned {
            true if is_gdx(self.format) => 270,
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

    fn point_at(&self, frame: &mut Frame, piece: &Placed) {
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

    fn page(&self, index: usize, size: UVec2, pieces: &[&Placed], progress: &Progress) -> Result<Page> {
        let like = &self.source.pages[index.min(self.source.pages.len() - 1)];
        let mut fields: Fields = like.fields.clone();
        // TexturePacker's digest is of a sheet that this no longer is.
        fields.retain(|key, _| key != "smartupdate" && key != "layer");
        fields.extend(self.settings.array.then(|| ("layer".to_owned(), index.into())));
        let ships_mips =
            self.settings.ships_mips() || (self.source.format != Format::Loose && like.colour().stored.is_some());
        let texture = |(slot, &map): (usize, &Map)| {
            progress.begin("Extending edges", pieces.len())?;
            let mut image = RgbaImage::new(size.x, size.y);
            if map != Map::Colour {
                image.texels_mut().fill(map.neutral());
            }
            for Placed { cell, maps, .. } in pieces {
                for y in cell.rows() {
                    maps[slot].paint_row(y, cell.columns(), &mut image.row_mut(y)[cell.columns()], extend::replace);
                }
                progress.advance(1)?;
            }
            let frames: Vec<_> = pieces.iter().map(|piece| (&piece.maps[slot], Some(piece.cell))).collect();
            let recipe = self.settings.sampling.recipe(map).careful(map, self.is_premultiplied);
            let stored = ships_mips.then(|| filtered_apart(&image, &frames, recipe, self.settings.max_lod, progress));
            Ok((map, Texture { stored: stored.transpose()?, ..Texture::new("", image) }))
        };
        let maps = self.maps.iter().enumerate().map(texture).collect::<Result<_>>()?;
        Ok(Page { maps, premultiplied: self.is_premultiplied, fields })
    }
}

fn is_gdx(format: Format) -> bool {
    matches!(format, Format::Gdx | Format::OldGdx)
}

/// Its borders are counted from the edges of its rect, as it lies.
fn is_nine_patch(frame: &Frame) -> bool {
    ["split", "scale9Borders", "borders"].iter().any(|key| frame.fields.contains_key(*key))
}
