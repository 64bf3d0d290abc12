//! The report of `atlas info`.

use std::collections::BTreeMap;

use glam::{IVec2, UVec2};
use serde::Serialize;

use crate::atlas::{Map, Sheet};

#[derive(Debug, Serialize)]
pub(crate) struct SheetInfo<'a> {
    pub pages: Vec<PageInfo<'a>>,
    pub frames: Vec<FrameInfo<'a>>,
    /// Whether the frames were guessed from an image with no metadata, and not yet confirmed.
    pub guessed: bool,
}

#[derive(Debug, Serialize)]
pub(crate) struct PageInfo<'a> {
    pub file: &'a str,
    pub size: UVec2,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub maps: BTreeMap<Map, &'a str>,
}

#[derive(Debug, Serialize)]
pub(crate) struct FrameInfo<'a> {
    pub name: &'a str,
    pub page: usize,
    pub rect: [u32; 4],
    pub rotation: u16,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flip: Option<[bool; 2]>,
    pub source_size: UVec2,
    pub offset: IVec2,
}

impl<'a> SheetInfo<'a> {
    pub(crate) fn new(sheet: &'a Sheet) -> Self {
        let pages = sheet.pages.iter().map(|page| PageInfo {
            file: &page.colour().file,
            size: page.size(),
            maps: page.maps.iter().skip(1).map(|(map, texture)| (*map, texture.file.as_str())).collect(),
        });
        let frames = sheet.frames.iter().map(|frame| FrameInfo {
            name: &frame.name,
            page: frame.page,
            rect: frame.rect.to_array(),
            rotation: frame.rotation,
            flip: frame.flip.any().then(|| frame.flip.into()),
            source_size: frame.source_size,
            offset: frame.offset,
        });
        let mut frames: Vec<FrameInfo<'_>> = frames.collect();
        // A packed sheet keeps its source's order, but every format lists frames page by page.
        frames.sort_by_key(|frame| frame.page);
        Self { pages: pages.collect(), frames, guessed: sheet.guess_to_confirm().is_some() }
    }
}
