//! The parts of an image that one node or resource draws.

use glam::{DVec2, UVec2};

use super::scenes::{Object, Property, Target};
use super::text;
use crate::atlas::formats::undescribed::grid;
use crate::atlas::{Grid, TexelRect, limits};
use crate::support::Result;
use crate::support::error::invalid;
use crate::support::limits::IMAGE_SIDE;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Cut {
    /// A mesh, a shader or a script decides.
    Unknown,
    /// A region in columns and rows.
    Cells { region: Region, count: UVec2 },
    /// Blocks of a grid's cells, each drawn as one tile.
    Tiles { grid: Grid, blocks: Vec<TexelRect> },
}

/// A `Rect2` of an image. A side of 0 is the whole of the image's.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Region {
    corner: DVec2,
    size: DVec2,
}

impl Region {
    pub(super) fn parse(value: &str) -> Result<Self> {
        let [x, y, width, height] = text::numbers(value).ok_or_else(|| invalid!("{value:?} is not a region"))?;
        // A negative side flips the picture.
        Ok(Self { corner: DVec2::new(x, y), size: DVec2::new(width, height).abs() })
    }

    /// The whole image, if the object has no such property.
    pub(super) fn stated_by(object: Object<'_>, key: &str) -> Result<Self> {
        object.property(key).map_or(Ok(Self::default()), |stated| Self::parse(stated.value))
    }

    /// The part of the image that `inner` is, where that is given from this region's corner.
    pub(super) fn narrowed(self, inner: Self) -> Self {
        let size = DVec2::select(inner.size.cmpeq(DVec2::ZERO), self.size, inner.size);
        Self { corner: self.corner + inner.corner, size }
    }

    /// Every texel that it touches. A region may run past the image, which then repeats or is clamped.
    fn texels(self, page: UVec2) -> TexelRect {
        let size = DVec2::select(self.size.cmpeq(DVec2::ZERO), page.as_dvec2(), self.size);
        let is_tiled = size.cmpgt(page.as_dvec2());
        let min = UVec2::select(is_tiled, UVec2::ZERO, self.corner.floor().as_uvec2());
        TexelRect { min: min.min(page), max: (self.corner + size).ceil().as_uvec2().min(page) }
    }
}

impl Cut {
    pub(super) fn region(region: Region) -> Self {
        Self::Cells { region, count: UVec2::ONE }
    }

    pub(super) fn is_whole(&self) -> bool {
        *self == Self::region(Region::default())
    }

    /// Whether it says where frames are, and they are less than the image.
    pub(super) fn is_of_parts(&self) -> bool {
        *self != Self::Unknown && !self.is_whole()
    }

    /// Each part, in order. Those outside the page are empty.
    pub(super) fn rects(&self, page: UVec2) -> Result<Vec<TexelRect>> {
        Ok(match self {
            Self::Unknown => Vec::new(),
            Self::Cells { region, count } => {
                limits::ATLAS_FRAMES.check(count.as_u64vec2().element_product())?;
                grid::shares(region.texels(page), *count).collect()
            }
            Self::Tiles { grid, blocks } => {
                let on_page = |block: &TexelRect| grid.span(*block).within(TexelRect::sized(UVec2::ZERO, page));
                blocks.iter().map(on_page).collect()
            }
        })
    }

    /// That of a `Sprite2D` or `Sprite3D` that shows `region`.
    pub(super) fn of_sprite(sprite: Object<'_>, region: Region) -> Result<Self> {
        let frames = |key: &str| -> Result<u32> { Ok(count(sprite.property(key), 1)?.max(1)) };
        Ok(Self::Cells { region, count: UVec2::new(frames("hframes")?, frames("vframes")?) })
    }

    /// That of 2D particles. Their material may play the texture as a flipbook.
    pub(super) fn of_particles(particles: Object<'_>, region: Region) -> Result<Self> {
        let material = match particles.property("material").and_then(|stated| stated.targets().next()) {
            Some(Target::Resource(material)) if material.class() != "CanvasItemMaterial" => return Ok(Self::Unknown),
            Some(Target::Resource(material)) if material.is_on("particles_animation") => material,
            _ => return Ok(Self::region(region)),
        };
        let frames = |key: &str| -> Result<u32> { Ok(count(material.property(key), 1)?.max(1)) };
        Ok(Self::Cells {
            region,
            count: UVec2::new(frames("particles_anim_h_frames")?, frames("particles_anim_v_frames")?),
        })
    }

    /// That of a `TileSetAtlasSource` whose texture starts at `within`.
    pub(super) fn of_atlas_source(source: Object<'_>, within: Region) -> Result<Self> {
        const USUAL_TILE: u32 = 16;
        let grid = Grid {
            cell: pair(source.property("texture_region_size"), USUAL_TILE)?.max(UVec2::ONE),
            margin: pair(source.property("margins"), 0)? + whole_texels(within.corner),
            spacing: pair(source.property("separation"), 0)?,
        };
        let mut blocks = Vec::new();
        // Each tile has a first alternative, such as `3:1/0`.
        for tile in source.own_properties().filter_map(|(key, _)| key.strip_suffix("/0")) {
            let Some(position) = text::numbers(&tile.replace(':', ",")) else { continue };
            let position = whole_texels(position.into());
            let property = |key: &str| source.property(&format!("{tile}/{key}"));
            let size = pair(property("size_in_atlas"), 1)?.max(UVec2::ONE);
            let step = size + pair(property("animation_separation"), 0)?;
            let columns = count(property("animation_columns"), 0)?;
            let has_frame =
                |frame: &u32| *frame == 0 || property(&format!("animation_frame_{frame}/duration")).is_some();
            for frame in (0..IMAGE_SIDE.most as u32).take_while(has_frame) {
                let place =
                    if columns == 0 { UVec2::new(frame, 0) } else { UVec2::new(frame % columns, frame / columns) };
                blocks.push(TexelRect::sized(position + place * step, size));
            }
        }
        Ok(Self::Tiles { grid, blocks })
    }

    /// That of the tile with this id in a Godot 3 `TileSet`.
    pub(super) fn of_old_tile(tileset: Object<'_>, id: &str, within: Region) -> Result<Self> {
        const USUAL_SUBTILE: u32 = 64;
        let property = |key: &str| tileset.property(&format!("{id}/{key}"));
        let region = within.narrowed(Region::stated_by(tileset, &format!("{id}/region"))?);
        if count(property("tile_mode"), 0)? == 0 {
            return Ok(Self::region(region));
        }
        let grid = Grid {
            cell: pair(property("autotile/tile_size"), USUAL_SUBTILE)?.max(UVec2::ONE),
            margin: whole_texels(region.corner),
            spacing: UVec2::splat(count(property("autotile/spacing"), 0)?),
        };
        let cells = TexelRect::sized(UVec2::ZERO, grid.count_in(grid.margin + whole_texels(region.size)));
        limits::ATLAS_FRAMES.check(cells.area() as u64)?;
        Ok(Self::Tiles { grid, blocks: cells.texels().map(|cell| TexelRect::sized(cell, UVec2::ONE)).collect() })
    }
}

fn whole_texels(numbers: DVec2) -> UVec2 {
    numbers.as_uvec2().min(UVec2::splat(IMAGE_SIDE.most as u32))
}

fn pair(stated: Option<Property<'_>>, default: u32) -> Result<UVec2> {
    let Some(Property { value, .. }) = stated else { return Ok(UVec2::splat(default)) };
    let numbers = text::numbers(value).ok_or_else(|| invalid!("{value:?} is not a pair of numbers"))?;
    Ok(whole_texels(numbers.into()))
}

fn count(stated: Option<Property<'_>>, default: u32) -> Result<u32> {
    let Some(Property { value, .. }) = stated else { return Ok(default) };
    value.parse::<u16>().map(u32::from).map_err(|_| invalid!("{value:?} is not a count"))
}
