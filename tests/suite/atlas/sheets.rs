//! Sheets made for tests, and what an engine would draw of them.

use std::path::{Path, PathBuf};

use glam::UVec2;
use image::RgbaImage;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use seamscope::atlas::{Compression, Format, Frame, Map, MapImage, Page, Sheet, TexelRect};
use seamscope::support::Progress;
use serde_json::Value;

use crate::common::{corpus, read_json};

/// Opaque red in the first rect, opaque green in the others, and transparent between them.
pub fn red_among_green(side: u32, rects: &[TexelRect]) -> Sheet {
    let texel = |x, y| match rects.iter().position(|rect| rect.contains(UVec2::new(x, y))) {
        Some(0) => [255, 0, 0, 255],
        Some(_) => [0, 255, 0, 255],
        None => [0; 4],
    };
    sheet_of(RgbaImage::from_fn(side, side, |x, y| texel(x, y).into()), rects)
}

pub fn loose_decals() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("sample_data/decals")
}

pub fn rect(x: u32, y: u32, width: u32, height: u32) -> TexelRect {
    TexelRect::sized(UVec2::new(x, y), UVec2::new(width, height))
}

/// Random colours. Unless it is opaque, a third is transparent and a third soft.
pub fn noise(width: u32, height: u32, is_opaque: bool, seed: u64) -> RgbaImage {
    let mut random = Pcg32::seed_from_u64(seed);
    RgbaImage::from_fn(width, height, |_, _| {
        let [red, green, blue, alpha]: [u8; 4] = random.random();
        [red, green, blue, if is_opaque { 255 } else { [0, alpha, 255][random.random_range(0..3)] }].into()
    })
}

pub fn sheet_of(page: RgbaImage, rects: &[TexelRect]) -> Sheet {
    let mut sheet = Sheet::new(Format::JsonHash, "test");
    sheet.pages.push(Page::new(MapImage::new("test.png", page)));
    sheet.frames.extend(rects.iter().enumerate().map(|(index, rect)| Frame::new(format!("frame {index}"), 0, *rect)));
    sheet
}

pub fn loose_sheet(images: impl IntoIterator<Item = RgbaImage>) -> Sheet {
    let mut sheet = Sheet::new(Format::Loose, "test");
    for (index, image) in images.into_iter().enumerate() {
        sheet.frames.push(Frame::new(format!("{index}.png"), index, rect(0, 0, image.width(), image.height())));
        sheet.pages.push(Page::new(MapImage::new(&format!("{index}.png"), image)));
    }
    sheet
}

/// A frame as an engine draws it: upright, unmirrored and at its source size, with nothing under what is
/// transparent.
fn drawn(sheet: &Sheet, frame: &Frame) -> RgbaImage {
    use image::imageops;
    let [x, y, width, height] = frame.rect.to_array();
    let mut art = imageops::crop_imm(&*sheet.pages[frame.page].colour().image, x, y, width, height).to_image();
    for _ in 0..frame.rotation / 90 {
        art = imageops::rotate270(&art);
    }
    art = if frame.flip.x { imageops::flip_horizontal(&art) } else { art };
    art = if frame.flip.y { imageops::flip_vertical(&art) } else { art };
    art.pixels_mut().filter(|texel| texel[3] == 0).for_each(|texel| texel.0 = [0; 4]);
    let mut whole = RgbaImage::new(frame.source_size.x, frame.source_size.y);
    imageops::replace(&mut whole, &art, frame.offset.x.into(), frame.offset.y.into());
    whole
}

#[track_caller]
pub fn assert_draws_the_same(source: &Sheet, result: &Sheet) {
    assert_eq!(source.frames.len(), result.frames.len());
    for old in &source.frames {
        let new = result.frames.iter().find(|new| new.label() == old.label()).expect("every name is kept");
        assert!(drawn(source, old) == drawn(result, new), "{} has changed", old.name);
    }
}

pub fn corpus_sheets() -> impl Iterator<Item = (PathBuf, Value)> {
    let Value::Object(expected) = read_json(&corpus("atlas/sheets/expected.json")) else { panic!("it is an object") };
    expected.into_iter().map(|(name, sheet)| (corpus("atlas/sheets").join(name), sheet))
}

pub fn cell_of(sheet: &Sheet, frame: usize) -> TexelRect {
    let [x, y, width, height] = serde_json::from_value(sheet.frames[frame].fields["outer"].clone()).unwrap();
    rect(x, y, width, height)
}

/// The frame's page, with every texel outside its cell changed.
pub fn recoloured(sheet: &Sheet, frame: usize) -> RgbaImage {
    let mut page = RgbaImage::clone(&sheet.pages[sheet.frames[frame].page].colour().image);
    let cell = cell_of(sheet, frame);
    let others = page.enumerate_pixels_mut().filter(|(x, y, _)| !cell.contains(glam::uvec2(*x, *y)));
    others.for_each(|(_, _, texel)| texel.0 = texel.0.map(|channel| channel ^ 0x80));
    page
}

/// Encoded and decoded again.
pub fn compressed(image: &RgbaImage, format: Compression, map: Map) -> RgbaImage {
    format.round_trip(image, map.meaning(), &Progress::default()).unwrap()
}

pub fn has_hidden_colour(image: &RgbaImage) -> bool {
    image.pixels().any(|texel| texel[3] == 0 && texel.0 != [0; 4])
}

/// Whether the art in a rect is a tile.
pub fn has_opaque_edge(page: &RgbaImage, rect: TexelRect) -> bool {
    let is_on_edge = |at: &UVec2| at.cmpeq(rect.min).any() || at.cmpeq(rect.max - 1).any();
    rect.texels().filter(is_on_edge).all(|at| page[at.into()][3] == 255)
}
