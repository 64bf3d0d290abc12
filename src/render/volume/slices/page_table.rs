//! A slice of the page table, coloured by what each entry points at.

use image::RgbaImage;

use super::Slice;
use crate::volume::svt::{PageEntry, PageTable, Svt, SvtPage, TileUse};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
pub(crate) enum PageState {
    Resident,
    Fringe,
    Constant,
    Fallback,
    Empty,
    /// Only in another engine's table: it points outside the atlas.
    Broken,
}

impl PageState {
    pub(crate) fn classify(svt: &Svt, page: SvtPage, entry: PageEntry) -> Self {
        if entry == PageEntry::EMPTY {
            return Self::Empty;
        }
        match svt.tile_in(entry.slot()) {
            None => Self::Broken,
            _ if entry.mip() > page.mip => Self::Fallback,
            Some(TileUse::Data(_)) => Self::Resident,
            Some(TileUse::Fringe(_)) => Self::Fringe,
            Some(TileUse::Constant(_) | TileUse::Background | TileUse::Free) => Self::Constant,
        }
    }

    /// From Okabe and Ito's palette, which colour-blind eyes can tell apart.
    pub(crate) fn colour(self) -> [u8; 4] {
        match self {
            Self::Resident => [0x3d, 0x9c, 0xd6, 0xff],
            Self::Fringe => [0xe6, 0x9f, 0x00, 0xff],
            Self::Constant => [0x00, 0x9e, 0x73, 0xff],
            Self::Fallback => [0xcc, 0x79, 0xa7, 0xff],
            Self::Broken => [0xd5, 0x3e, 0x00, 0xff],
            Self::Empty => [0x26, 0x29, 0x31, 0xff],
        }
    }
}

pub(crate) fn page_table_picture(svt: &Svt, table: &PageTable, mip: u32, slice: Slice) -> RgbaImage {
    let mut image = slice.blank(PageState::Empty.colour());
    slice.paint(&mut image, slice.cells(), |_, index| {
        let page = SvtPage { mip, index };
        PageState::classify(svt, page, table.entry(page)).colour()
    });
    image
}
