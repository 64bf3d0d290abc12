//! The report of `atlas info`.

use glam::{IVec2, UVec2};
use serde::Serialize;

use super::Sheet;

#[derive(Debug, Serialize)]
pub struct SheetInfo<'a> {
    pub pages: Vec<PageInfo<'a>>,
    pub frames: Vec<FrameInfo<'a>>,
}

#[derive(Debug, Serialize)]
pub struct PageInfo<'a> {
    pub file: &'a str,
    pub size: UVec2,
}

#[derive(Debug, Serialize)]
pub struct FrameInfo<'a> {
    pub name: &'a str,
    pub page: usize,
    pub rect: [u32; 4],
    pub rotation: u16,
    pub source_size: UVec2,
    pub offset: IVec2,
}

impl<'a> SheetInfo<'a> {
    pub fn of(sheet: &'a Sheet) -> Self {
        let pages = sheet.pages.iter().map(|page| PageInfo { file: &page.file, size: page.size() });
        let frames = sheet.frames.iter().map(|frame| FrameInfo {
            name: &frame.name,
            page: frame.page,
            rect: frame.rect.to_array(),
            rotation: frame.rotation,
            source_size: frame.source_size,
            offset: frame.offset,
        });
        Self { pages: pages.collect(), frames: frames.collect() }
    }
}
