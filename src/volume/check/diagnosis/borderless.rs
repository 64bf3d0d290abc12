//! Bricks that are filtered by hand hold no voxel twice, so nothing can be compared exactly. What is left is how much
//! more their values jump at a face than just behind it.

use glam::{DVec3, IVec3};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::fading::{self, Fading};
use super::scales::{Jumps, Peaks};
use super::tiles::{Tile, Tiles, beside};
use super::turned;
use crate::volume::check::{Seam, SeamCause};
use crate::volume::grid::bounds::faces;
use crate::volume::svt::{InteriorFit, SvtPage};

/// A face is cut if the jump across it is this many times the steps behind it, and at least this share of the range.
const CUT_RATIO: f32 = 3.0;
const LEAST_CUT: f32 = 0.002;

/// One face of a tile.
struct Face {
    page: SvtPage,
    side: IVec3,
    /// The mean jump across it, and the mean step behind it.
    jump: f32,
    step: f32,
    /// How many of its voxels have data, and at how many the values would run on well above the background.
    with_data: usize,
    running_on: usize,
    /// At how many the data ends more abruptly than it often does inside tiles, and than it ever does.
    unusual_ends: usize,
    unheard_of_ends: usize,
    /// Whether the mean of each layer bends far more at the face than on either side of it.
    is_kinked: bool,
    /// The largest jump, and the voxel before it.
    peak: (f32, IVec3),
}

impl Face {
    /// `None` if it has no data, or nothing is known of the neighbour.
    fn measure(tiles: &Tiles<'_>, page: SvtPage, side: IVec3, fading: Fading) -> Option<Self> {
        let neighbour = beside(page, side);
        let has_tile = tiles.tile_of(neighbour).is_some();
        let is_known =
            has_tile || (tiles.is_empty(neighbour) && tiles.svt.layout.pages_at(page.mip).contains(neighbour.index));
        if !is_known {
            return None;
        }
        let voxels = tiles.inside().layer_towards(side);
        let mut face = Self {
            page,
            side,
            jump: 0.0,
            step: 0.0,
            with_data: 0,
            running_on: 0,
            unusual_ends: 0,
            unheard_of_ends: 0,
            is_kinked: false,
            peak: (0.0, voxels.min),
        };
        // The rougher side counts, or a solid tile would make any neighbour look cut.
        let mut steps = [0.0; 2];
        let mut layers = [0.0; 8];
        for voxel in voxels.cells() {
            let long_line =
                [-3, -2, -1, 0, 1, 2, 3, 4].map(|along| tiles.true_value(page, voxel + side * along).unwrap_or(0.0));
            layers = std::array::from_fn(|layer| layers[layer] + long_line[layer]);
            let line = &long_line[1..];
            let [far, near, jump, next, farthest] = [0, 1, 2, 3, 4].map(|index| (line[index + 1] - line[index]).abs());
            face.jump += jump;
            steps[0] += (far + near) / 2.0;
            steps[1] += (next + farthest) / 2.0;
            let bend = (line[0] - 2.0 * line[1] + line[2]).abs();
            face.with_data += usize::from(line[2] > 0.0);
            let run_on = fading::run_on(line[1], line[2]);
            face.running_on += usize::from(run_on > bend + 0.02);
            face.unusual_ends += usize::from(!fading.is_usual(run_on));
            face.unheard_of_ends += usize::from(fading.is_unheard_of(run_on));
            if jump > face.peak.0 {
                face.peak = (jump, voxel);
            }
        }
        let kink = |four: &[f32]| (four[0] - 3.0 * four[1] + 3.0 * four[2] - four[3]).abs();
        face.is_kinked = kink(&layers[2..]) > 2.0 * kink(&layers).max(kink(&layers[4..]));
        let count = voxels.cell_count() as f32;
        face.jump /= count;
        face.step = steps[0].max(steps[1]) / count;
        (face.jump + face.step > 0.0).then_some(face)
    }

    fn is_cut(&self, ratio: f32) -> bool {
        self.jump > ratio * self.step && self.jump > LEAST_CUT
    }

    /// Whether much of its data, however sparse, shows no sign of fading out before the neighbour.
    fn runs_on(&self) -> bool {
        self.running_on >= 4 && 5 * self.running_on > self.with_data
    }

    /// Just inside `page`, which is on either side of the face.
    fn to_seam(&self, tiles: &Tiles<'_>, page: SvtPage, cause: SeamCause) -> Seam {
        let layout = tiles.svt.layout;
        let (error, voxel) = self.peak;
        let centre = (layout.voxels_of(self.page).min + voxel).as_dvec3() + DVec3::splat(0.5);
        let position = centre + self.side.as_dvec3() * if page == self.page { 0.499 } else { 0.501 };
        let slot = tiles.svt.stored_slot(tiles.svt.table.entry(page).slot());
        let position = layout.to_index_space(position, page.mip);
        Seam { page, slot, mip: page.mip, channel: tiles.channel, position, error, cause, is_knock_on: false }
    }
}

/// The pages of mip 0 whose values don't run on into their neighbours'.
pub(super) fn find_seams(tiles: &Tiles<'_>, interior: InteriorFit) -> Vec<Seam> {
    let tiled = tiles.svt.table.occupied(0).filter_map(|(page, _)| Some((page, tiles.tile_of(page)?)));
    let (pages, own_tiles): (Vec<SvtPage>, Vec<Tile>) = tiled.unzip();
    let fading = Fading::measure(tiles, &own_tiles);
    let measure_all = |page: SvtPage| faces().filter_map(move |side| Face::measure(tiles, page, side, fading));
    let all: Vec<Face> = pages.into_par_iter().flat_map_iter(measure_all).collect();
    let cause_of_all = match interior {
        InteriorFit::AsStored if Peaks::measure(tiles).show_normalising(jumps_between_tiles(tiles, &all)) => {
            SeamCause::PerTileScale
        }
        InteriorFit::AsStored => return odd_pages(tiles, &all),
        InteriorFit::Transposed(_) => SeamCause::TransposedTiles,
        InteriorFit::Scaled => SeamCause::PerTileScale,
    };
    let by_page = all.chunk_by(|a, b| a.page == b.page);
    let worst = by_page.filter_map(|faces| worst_of(faces.iter().filter(|face| face.is_cut(1.0))));
    worst.map(|face| face.to_seam(tiles, face.page, cause_of_all)).collect()
}

fn jumps_between_tiles(tiles: &Tiles<'_>, all: &[Face]) -> Jumps {
    let faces = || all.iter().filter(|face| !tiles.is_empty(beside(face.page, face.side)));
    // About one face in eight is kinked by chance.
    if 4 * faces().filter(|face| face.is_kinked).count() <= faces().count() {
        Jumps::Unseen
    } else if 16 * faces().filter(|face| face.is_cut(2.0)).count() <= faces().count() {
        Jumps::Slight
    } else {
        Jumps::Clear
    }
}

fn worst_of<'a>(faces: impl Iterator<Item = &'a Face>) -> Option<&'a Face> {
    faces.max_by(|a, b| a.peak.0.total_cmp(&b.peak.0))
}

/// Single pages that stand out. `all` has each page's faces together.
fn odd_pages(tiles: &Tiles<'_>, all: &[Face]) -> Vec<Seam> {
    let mut towards: Vec<(SvtPage, &Face)> = all.iter().map(|face| (beside(face.page, face.side), face)).collect();
    towards.sort_by_key(|(page, _)| page.index.to_array());
    let around: Vec<(SvtPage, Vec<&Face>)> = towards
        .chunk_by(|a, b| a.0 == b.0)
        .map(|faces| (faces[0].0, faces.iter().map(|(_, face)| *face).collect()))
        .collect();
    // A volume of blocks is cut everywhere, and is meant to be.
    let between_tiles = || all.iter().filter(|face| !tiles.is_empty(beside(face.page, face.side)));
    let is_blocky = 3 * between_tiles().filter(|face| face.is_cut(CUT_RATIO)).count() > between_tiles().count();

    let intruders = intruders(tiles, &around);
    // Once some slots are known to be shared by mistake, any may be.
    let groups = if intruders.is_empty() { Vec::new() } else { tiles.slot_groups() };
    let sharers: FxHashSet<SvtPage> = groups.into_iter().flatten().collect();
    let turned = turned_pages(tiles, &around);
    let seam_in = |(page, faces): &(SvtPage, Vec<&Face>)| {
        let is_blank = || tiles.tile_of(*page).is_none_or(|tile| tiles.constant(tile) == Some(0.0));
        let cuts = faces.iter().filter(|face| face.is_cut(CUT_RATIO)).count();
        let is_further_intruder = sharers.contains(page) && (cuts >= 4 || turned.contains(page));
        let cause = match cuts {
            _ if intruders.contains(page) || is_further_intruder => SeamCause::SharedSlot,
            _ if turned.contains(page) => SeamCause::TransposedTiles,
            _ if is_blocky || faces.iter().any(|face| turned.contains(&face.page)) => return None,
            _ if is_data_cut_off(tiles, faces) && is_blank() => SeamCause::MissingTile,
            4.. if !is_blank() => SeamCause::Unexplained,
            _ => return None,
        };
        Some(worst_of(faces.iter().copied())?.to_seam(tiles, *page, cause))
    };
    around.iter().filter_map(seam_in).collect()
}

/// Whether the data around a blank page would have run on into it. One face alone may be where a simulation ends.
fn is_data_cut_off(tiles: &Tiles<'_>, faces: &[&Face]) -> bool {
    let area = tiles.tile_side().pow(2);
    // A volume with hard edges ends abruptly anywhere, but seldom over much of a face.
    let is_telling = |face: &Face| face.unusual_ends > 0 || 2 * face.with_data as i32 >= area;
    let count =
        |is_counted: fn(&Face) -> bool| faces.iter().filter(|face| is_telling(face) && is_counted(face)).count();
    // However rough the data is, it doesn't stop dead on most sides of a page.
    let is_walled_in = count(|face| face.is_cut(1.3)) >= 4;
    let is_abrupt = count(|face| face.is_cut(CUT_RATIO)) >= 2 || count(|face| face.unheard_of_ends >= 2) >= 2;
    // A rounded outline doesn't cover two sides of a page and stay out of it.
    let is_cornered = faces.iter().filter(|face| 10 * face.with_data as i32 >= 9 * area).count() >= 2;
    is_walled_in || is_cornered || is_abrupt || count(Face::runs_on) >= 3
}

/// The tiles that join their neighbours far better with their axes exchanged. Once one does, less is asked of the rest,
/// which may lie beside each other.
fn turned_pages(tiles: &Tiles<'_>, around: &[(SvtPage, Vec<&Face>)]) -> FxHashSet<SvtPage> {
    struct Suspect {
        page: SvtPage,
        cut_faces: usize,
        jumps_left: f32,
    }
    let as_suspect = |(page, faces): &(SvtPage, Vec<&Face>)| {
        let cut_faces = faces.iter().filter(|face| face.is_cut(1.5)).count();
        (cut_faces > 0).then(|| Suspect { page: *page, cut_faces, jumps_left: turned::jumps_left(tiles, *page) })
    };
    let suspects: Vec<Suspect> = around.par_iter().filter_map(as_suspect).collect();
    // One face alone may join better by chance.
    let is_proven = suspects.iter().any(|suspect| suspect.cut_faces >= 2 && suspect.jumps_left < 0.45);
    let turned = suspects.iter().filter(|suspect| is_proven && suspect.jumps_left < 0.75);
    turned.map(|suspect| suspect.page).collect()
}

/// The pages that share a slot with one that suits its tile far better. An engine that stores equal tiles once has
/// many such slots, or has next to nothing in them.
fn intruders(tiles: &Tiles<'_>, around: &[(SvtPage, Vec<&Face>)]) -> FxHashSet<SvtPage> {
    let misfit = |page: &SvtPage| {
        let found = around.binary_search_by_key(&page.index.to_array(), |(other, _)| other.index.to_array());
        let faces = found.map_or(&[][..], |index| &around[index].1);
        let [jump, step] = [faces.iter().map(|face| face.jump).sum::<f32>(), faces.iter().map(|face| face.step).sum()];
        jump / step.max(f32::MIN_POSITIVE)
    };
    let mut intruders = FxHashSet::default();
    let groups = tiles.slot_sharers();
    let is_rare = groups.len() <= 2;
    for mut sharers in groups {
        sharers.retain(|page| page.mip == 0);
        sharers.sort_by(|a, b| misfit(a).total_cmp(&misfit(b)));
        let Some((owner, others)) = sharers.split_first() else { continue };
        let with_data = tiles.inside().cells().filter(|voxel| tiles.true_value(*owner, *voxel) != Some(0.0)).count();
        let is_accident = is_rare && 10 * with_data as u64 > tiles.inside().cell_count();
        intruders.extend(others.iter().filter(|page| is_accident || misfit(page) > 1.25 * misfit(owner).max(0.9)));
    }
    intruders
}
