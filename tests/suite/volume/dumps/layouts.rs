//! Random layouts: a sound one is described rightly and passes, and a planted bug is the one finding.

use glam::{DVec3, IVec3};
use seamscope::support::{Progress, Verdict};
use seamscope::volume::{self, BuiltSvt, Confidence, VolumeFindingKind};
use strum::VariantArray;

use super::engine::{Bug, Engine, Packing, Reach};
use super::field::{Dice, Field, Shape, cells};
use super::textures::{Entries, Format};
use super::{Capture, check, faults};
use crate::common::corpus;
use crate::volume::{first_grid, lanes, open};

fn random_engine(dice: &mut Dice) -> Engine {
    use Entries::*;
    let mut engine = Engine {
        tile: dice.pick(&[6, 7, 8, 8, 12, 14]),
        border: dice.pick(&[[1, 1], [1, 1], [0, 1], [2, 2], [0, 0]]),
        format: dice.pick(&[Format::R8, Format::R16, Format::Half, Format::Float, Format::Bc4]),
        entries: dice.pick(&[
            Index32,
            Index16FromOne,
            Xyz8,
            Xyz10,
            Xyz5WithValidBit,
            Rgba8WithValidAlpha,
            Rgba16,
            Ranged,
        ]),
        packing: dice.pick(&[
            Packing::Cubes,
            Packing::Cubes,
            Packing::Cubes,
            Packing::Rows(99),
            Packing::Rows(1),
            Packing::Flipbook,
        ]),
        is_pooled: dice.pick(&[false, true]),
        is_flipped: dice.pick(&[false, false, true]),
        ..Engine::USUAL
    };
    if engine.format == Format::Bc4 {
        // Otherwise its blocks make seams of their own.
        engine.tile = dice.pick(&[8, 12]);
        engine.border = if engine.entries == Ranged { [0, 0] } else { dice.pick(&[[0, 0], [2, 2]]) };
    }
    engine
}

fn random_capture(engine: &Engine, dice: &mut Dice) -> Capture {
    let pages = IVec3::from([(); 3].map(|()| dice.pick(&[4, 5])));
    let shape = dice.pick(&[Shape::Cloud, Shape::Fog, Shape::Wisps, Shape::Grainy]);
    Capture::new(engine, Field::new(shape, pages * engine.tile, dice), dice)
}

/// The most that a sample halfway between eight voxels is from their mean.
fn worst_sample(built: &BuiltSvt, field: &Field) -> f32 {
    let error_at = |voxel: IVec3| {
        let mean = cells(IVec3::splat(2)).map(|step| field.at(voxel + step)).sum::<f32>() / 8.0;
        (built.sample(0, voxel.as_dvec3() + DVec3::ONE, 0) - mean).abs()
    };
    cells(field.size - 1).step_by(7).map(error_at).fold(0.0, f32::max)
}

/// What is wrong with the outcome, if anything.
fn judge_sound(engine: &Engine, capture: &Capture) -> Result<(), String> {
    let found = capture.describe().map_err(|error| error.to_string())?;
    if [found.best.tile, found.best.slot] != [engine.tile as u32, engine.side() as u32] {
        return Err(found.best.summary);
    }
    let built = capture.build().unwrap();
    let report = check(&built);
    let error = worst_sample(&built, &capture.field);
    let is_right = report.verdict == Verdict::Clean && error < if engine.format == Format::Bc4 { 0.07 } else { 0.003 };
    if is_right { Ok(()) } else { Err(format!("{}: off by {error}, {:?}", found.best.summary, report.findings)) }
}

fn judge_bug(engine: &Engine, capture: &Capture) -> Result<(), String> {
    let report = check(&capture.build().map_err(|error| error.to_string())?);
    let bug = engine.bug.unwrap();
    let is_of_one_page = matches!(bug, Bug::SharedSlot | Bug::MissingTile | Bug::NonFinite);
    let is_placed = || report.findings[0].place.is_some_and(|seam| seam.page.index == capture.dumped.victim);
    if faults(&report) == [bug.to_string()] && (!is_of_one_page || is_placed()) {
        return Ok(());
    }
    Err(format!("{:?}", report.findings.iter().map(|finding| (finding.kind, &finding.symptom)).collect::<Vec<_>>()))
}

#[track_caller]
fn assert_none_failed(outcomes: impl Iterator<Item = (Engine, Result<(), String>)>) {
    let failures: Vec<String> =
        outcomes.filter_map(|(engine, outcome)| Some(format!("{}\n  {engine:?}", outcome.err()?))).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn every_sound_dump_is_described_rightly_and_passes() {
    /// One of its tiles joins a neighbour better when it is transposed.
    const NEAR_MISS: u64 = 70177;
    assert_none_failed((0..48).chain([NEAR_MISS]).map(|seed| {
        let dice = &mut Dice::new(seed);
        let engine = random_engine(dice);
        (engine, judge_sound(&engine, &random_capture(&engine, dice)))
    }));
}

/// A random engine that can have this bug.
fn engine_with(bug: Bug, dice: &mut Dice) -> Engine {
    let can_have_it = |engine: &Engine| match bug {
        Bug::NonFinite => matches!(engine.format, Format::Half | Format::Float),
        Bug::PerTileScale => engine.entries != Entries::Ranged,
        Bug::TransposedTiles | Bug::SharedSlot | Bug::MissingTile => true,
        // A shared border that is one voxel off is a tile of another size, with a voxel left out.
        Bug::ShiftedBorder => engine.border[0] > 0,
        _ => engine.border[1] > 0,
    };
    let engine = std::iter::repeat_with(|| random_engine(dice)).find(can_have_it).unwrap();
    let reach = dice.pick(&[Reach::Everywhere, Reach::Face(IVec3::X), Reach::Face(IVec3::Z)]);
    Engine { bug: Some(bug), reach, ..engine }
}

/// Plants a bug in a random engine and volume.
fn judge_planted((seed, bug): (u64, Bug)) -> (Engine, Result<(), String>) {
    let dice = &mut Dice::new(seed);
    let engine = engine_with(bug, dice);
    (engine, judge_bug(&engine, &random_capture(&engine, dice)))
}

#[test]
fn each_planted_bug_is_the_one_finding() {
    let bugs = Bug::VARIANTS.iter().copied().cycle().take(5 * Bug::VARIANTS.len());
    assert_none_failed((100..).zip(bugs).map(judge_planted));
}

/// In these 2D atlases the tiles join about as well if each entry is read as one less.
#[test]
fn slots_are_not_counted_from_one_if_that_puts_a_column_outside_the_atlas() {
    let planted = [(51002, Bug::SharedSlot), (51154, Bug::StaleBorder), (51307, Bug::WrappedBorder)];
    assert_none_failed(planted.into_iter().map(judge_planted));
}

/// Ranged bricks in a 2D atlas, with a shared border that was left at zero.
#[test]
fn bricks_that_join_are_believed_though_a_bug_hides_the_size_of_their_slots() {
    assert_none_failed([(51173, Bug::ZeroBorder)].into_iter().map(judge_planted));
}

#[test]
#[ignore = "needs the corpus"]
fn real_smoke_is_described_and_its_bugs_are_named() {
    let file = corpus("volume/real/openvdb_smoke.vdb");
    let grid = first_grid(&file, &[]);
    let [min, max] = grid.bbox.unwrap();
    let peak = lanes(grid.max.unwrap())[0] as f32;
    let smoke = volume::build(&open(&file).unwrap(), &Default::default(), &Progress::default()).unwrap();
    let bugs = Bug::VARIANTS.iter().copied().map(Some).chain([None; 8]);
    assert_none_failed((200..).zip(bugs).map(|(seed, bug)| {
        let dice = &mut Dice::new(seed);
        let engine = match bug {
            Some(bug) => engine_with(bug, dice),
            None => random_engine(dice),
        };
        let size = IVec3::splat(6 * engine.tile);
        let corner = (min + max - size) / 2 + IVec3::X * 20;
        let values = cells(size).map(|voxel| smoke.sample(0, (corner + voxel).as_dvec3() + 0.5, 0) / peak).collect();
        let capture = Capture::new(&engine, Field { size, values }, dice);
        (engine, if bug.is_some() { judge_bug(&engine, &capture) } else { judge_sound(&engine, &capture) })
    }));
}

/// In 8 bits, the junk reaches the top of the range in every slot.
#[test]
fn junk_in_wide_borders_is_not_taken_for_a_scale_in_each_tile() {
    assert_none_failed([(91383, Bug::Unexplained)].into_iter().map(judge_planted));
}

/// The junk coarsens the voxels that share its blocks, so only the tiles' cores join. The last three atlases are 2D, and
/// the last has junk on one face only.
#[test]
fn junk_in_bc4_borders_is_named_though_it_spoils_the_tiles_too() {
    let seeds = [111203, 111251, 111371, 200087, 200093, 301023];
    assert_none_failed(seeds.into_iter().map(|seed| (seed, Bug::Unexplained)).map(judge_planted));
}

#[test]
fn cleared_bc4_borders_spoil_the_tiles_as_junk_does() {
    assert_none_failed([(501245, Bug::ZeroBorder)].into_iter().map(judge_planted));
}

/// Only three bricks have a minimum above 0, and so tell "max, min" from "scale, bias".
#[test]
fn a_shared_slot_does_not_hide_what_the_ranges_hold() {
    assert_none_failed([(501374, Bug::SharedSlot)].into_iter().map(judge_planted));
}

/// The bug leaves the first slot blank, and only two pages are empty.
#[test]
fn a_valid_bit_is_believed_though_the_first_slot_is_blank() {
    assert_none_failed([(91079, Bug::WrappedBorder)].into_iter().map(judge_planted));
}

#[test]
fn a_finding_says_where_the_wrong_texels_sit() {
    for (bug, reach, words) in [
        (Bug::ClampedBorder, Reach::Face(IVec3::Z), "only +z faces"),
        (Bug::StaleBorder, Reach::Face(IVec3::NEG_X), "only -x faces"),
        (Bug::ZeroBorder, Reach::EdgesAndCorners, "only edges and corners"),
        (Bug::WrappedBorder, Reach::Everywhere, "every side"),
        (Bug::TransposedTiles, Reach::Everywhere, "x and z are exchanged"),
    ] {
        let report = check(&Capture::of_cloud(&Engine { bug: Some(bug), reach, ..Engine::USUAL }).build().unwrap());
        assert_eq!(faults(&report), [bug.to_string()]);
        assert!(report.findings[0].cause.contains(words), "{}", report.findings[0].cause);
    }
}

#[test]
fn bc4_blocks_that_straddle_borders_are_named_and_the_remedy_cures_them() {
    let faults_with = |tile: i32, border: i32, bug: Option<Bug>| {
        let engine = Engine { tile, border: [border; 2], format: Format::Bc4, bug, ..Engine::USUAL };
        faults(&check(&Capture::of_cloud(&engine).build().unwrap()))
    };
    assert_eq!(faults_with(14, 1, None), ["compression"]);
    assert_eq!(faults_with(14, 1, Some(Bug::MissingTile)), ["missing_tile", "compression"]);
    assert_eq!(faults_with(12, 2, None), [""; 0]);
}

#[test]
fn only_exact_copies_make_it_sure() {
    let confidence = |engine: Engine| Capture::of_cloud(&engine).describe().unwrap().confidence;
    assert_eq!(confidence(Engine::USUAL), Confidence::Sure);
    assert_eq!(confidence(Engine { border: [0, 0], ..Engine::USUAL }), Confidence::Likely);
    assert_eq!(confidence(Engine { bug: Some(Bug::ZeroBorder), ..Engine::USUAL }), Confidence::Likely);
}

#[test]
fn data_on_the_bounds_is_noted_and_its_clamped_borders_are_no_fault() {
    let dice = &mut Dice::new(2);
    let fog = Capture::new(&Engine::USUAL, Field::new(Shape::Fog, IVec3::splat(24), dice), dice);
    let report = check(&fog.build().unwrap());
    assert_eq!(report.verdict, Verdict::Clean);
    assert_eq!(report.findings[0].kind, VolumeFindingKind::TouchesBounds);
}

#[test]
fn the_source_adds_no_second_finding_for_a_bug_that_is_named() {
    for (format, bug) in
        [(Format::Bc4, None), (Format::R16, Some(Bug::TransposedTiles)), (Format::R8, Some(Bug::SharedSlot))]
    {
        let capture = Capture::of_cloud(&Engine { border: [2, 2], format, bug, ..Engine::USUAL });
        std::fs::write(capture.path("source.nrrd"), capture.field.to_nrrd()).unwrap();
        let built = capture.build().unwrap();
        let progress = &Progress::default();
        let source = volume::open_reference(&built, &capture.path("source.nrrd").into(), &Default::default(), progress);
        let report = volume::check(&built, Some(&source.unwrap()), &Default::default(), progress).unwrap();
        assert_eq!(faults(&report), Vec::from_iter(bug.map(|bug| bug.to_string())));
    }
}
