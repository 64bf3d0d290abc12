//! Packing with no bleeding: find the content, extend its edges, place it, make the mips, and check.

mod arrange;
mod art;
pub mod cells;
mod pages;
mod pieces;
mod place;
mod settings;

use std::collections::BTreeSet;

use rayon::prelude::*;

use self::art::Art;
use self::cells::CellRule;
use self::pages::Placed;
pub use self::settings::{Layout, PackSettings};
use super::settings::Usage;
use super::sheet::Format;
use super::{Compression, Frame, Map, Sheet, export, limits};
use crate::support::error::invalid;
use crate::support::{Progress, Result};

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
    sheet.notes.extend(export::decompression_note(source, settings.compress));
    let (pieces, piece_of_frame) = job.distinct(arts, &mut sheet.frames);

    let (sizes, spots) = job.arrange(&pieces, progress)?;
    limits::ATLAS_TEXELS
        .check(sizes.iter().map(|size| size.as_u64vec2().element_product()).sum::<u64>() * job.maps.len() as u64)?;
    let placed: Vec<Placed> =
        pieces.into_par_iter().zip(spots).map(|(piece, spot)| job.settle(piece, spot, &sizes)).collect();
    for (frame, piece) in sheet.frames.iter_mut().zip(piece_of_frame) {
        job.point_at(frame, &placed[piece]);
    }
    let mut by_page = vec![Vec::new(); sizes.len()];
    placed.iter().for_each(|piece| by_page[piece.page].push(piece));
    let pages = sizes.into_par_iter().zip(by_page).enumerate();
    sheet.pages =
        pages.map(|(index, (size, pieces))| job.page(index, size, &pieces, progress)).collect::<Result<_>>()?;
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
            may_flip: !is_rigid && !format.is_gdx() && (settings.flip || has(|frame| frame.flip.any())),
        })
    }
}
