//! Volumes with no smooth shape to go by, rarer layouts, and bugs in only a few tiles.

use glam::IVec3;

use super::engine::{Bug, Engine, Packing, Reach};
use super::field::{Dice, Field, Shape, cells};
use super::textures::{Entries, Format};
use super::{Capture, assert_found, check, faults};

const BORDERLESS: Engine = Engine { border: [0, 0], is_pooled: true, ..Engine::USUAL };

/// A cloud of 6x5x6 pages, with each voxel put through `change`.
fn changed_cloud(engine: &Engine, change: impl Fn(IVec3, f32, &mut Dice) -> f32) -> Capture {
    let dice = &mut Dice::new(11);
    let mut field = Field::new(Shape::Cloud, IVec3::new(6, 5, 6) * engine.tile, dice);
    for (voxel, value) in cells(field.size).zip(&mut field.values) {
        *value = change(voxel, *value, dice);
    }
    Capture::new(engine, field, dice)
}

fn white_noise(engine: &Engine) -> Capture {
    changed_cloud(engine, |_, value, dice| if value > 0.0 { dice.unit() } else { 0.0 })
}

fn saturated(engine: &Engine) -> Capture {
    changed_cloud(engine, |_, value, _| (8.0 * value).min(1.0))
}

#[test]
fn a_flipbook_may_have_texels_left_over_in_each_slice() {
    for (spare_texels, is_flipped) in [(3, false), (4, true)] {
        let engine = Engine { packing: Packing::Flipbook, spare_texels, is_flipped, ..Engine::USUAL };
        assert_found(&engine, &Capture::of_cloud(&engine));
    }
}

#[test]
fn entries_may_count_the_texels_of_a_2d_atlas() {
    for columns in [3, 99] {
        let engine = Engine { entries: Entries::Texels16, packing: Packing::Rows(columns), ..Engine::USUAL };
        assert_found(&engine, &Capture::of_cloud(&engine));
    }
}

#[test]
fn a_wider_border_after_the_tile_is_not_taken_for_a_shifted_one() {
    let engine = Engine { border: [1, 2], entries: Entries::Ranged, format: Format::R8, ..Engine::USUAL };
    assert_found(&engine, &white_noise(&engine));
}

#[test]
fn noise_with_no_border_joins_by_its_outline() {
    let engine = Engine { tile: 12, ..BORDERLESS };
    assert_found(&engine, &white_noise(&engine));
}

#[test]
fn noise_in_tiny_tiles_with_no_border_is_refused_and_not_guessed_at() {
    let error = white_noise(&Engine { tile: 4, ..BORDERLESS }).describe().unwrap_err().to_string();
    assert!(error.contains("the nearest was tiles of 4 with no border"), "{error}");
}

#[test]
fn a_volume_may_end_on_a_plane_of_faces() {
    let halved = |voxel: IVec3, value: f32, _: &mut Dice| if voxel.y < 16 { 0.0 } else { value };
    assert_found(&BORDERLESS, &changed_cloud(&BORDERLESS, halved));
}

#[test]
fn hard_edges_are_no_holes() {
    for level in [0.1, 0.2, 0.3, 0.4] {
        let engine = Engine { tile: 4, ..BORDERLESS };
        assert_found(&engine, &changed_cloud(&engine, |_, value, _| f32::from(value > level)));
    }
}

/// Every tile of noise reaches the top of the range, as normalised tiles do.
#[test]
fn wrong_borders_in_noise_are_not_taken_for_a_scale_in_each_tile() {
    for bug in [Bug::ClampedBorder, Bug::WrappedBorder, Bug::ShiftedBorder] {
        let engine = Engine { tile: 14, bug: Some(bug), reach: Reach::Face(IVec3::X), ..Engine::USUAL };
        assert_found(&engine, &white_noise(&engine));
    }
}

#[test]
fn a_scale_for_each_tile_is_named_in_a_saturated_volume() {
    for engine in [Engine::USUAL, BORDERLESS] {
        let engine = Engine { bug: Some(Bug::PerTileScale), format: Format::R8, ..engine };
        assert_found(&engine, &saturated(&engine));
    }
}

#[test]
fn a_few_transposed_tiles_are_named_even_side_by_side() {
    let victims: fn(IVec3) -> bool = |page| page.y == 1 && page.z == 1 && page.x < 3;
    for border in [[1, 1], [0, 1], [0, 0]] {
        let engine = Engine { border, bug: Some(Bug::TransposedTiles), victims: Some(victims), ..BORDERLESS };
        assert_found(&engine, &Capture::of_cloud(&engine));
    }
}

/// As when the atlas or the upload runs out.
#[test]
fn the_last_tiles_are_named_missing_whether_blank_or_empty() {
    let victims: fn(IVec3) -> bool = |page| page.z > 3 || (page.z == 3 && page.y > 1);
    for (border, is_left_blank) in [([1, 1], true), ([0, 1], true), ([0, 1], false)] {
        let engine =
            Engine { border, is_left_blank, bug: Some(Bug::MissingTile), victims: Some(victims), ..BORDERLESS };
        assert_found(&engine, &saturated(&engine));
    }
    let engine = Engine { bug: Some(Bug::MissingTile), victims: Some(victims), ..BORDERLESS };
    assert_found(&engine, &white_noise(&engine));
}

#[test]
fn a_small_tile_with_no_border_is_found_missing_at_a_steep_edge() {
    let victims: fn(IVec3) -> bool = |page| page == IVec3::new(1, 1, 1);
    let engine = Engine { tile: 4, bug: Some(Bug::MissingTile), victims: Some(victims), ..BORDERLESS };
    assert_found(&engine, &saturated(&engine));
}

#[test]
fn a_bug_tells_that_a_shared_layer_is_before_the_tile() {
    let one_page: fn(IVec3) -> bool = |page| page == IVec3::splat(2);
    for (reach, victims) in [(Reach::EdgesAndCorners, None), (Reach::Face(IVec3::NEG_X), Some(one_page))] {
        let engine = Engine { border: [1, 0], bug: Some(Bug::WrappedBorder), reach, victims, ..Engine::USUAL };
        assert_found(&engine, &Capture::of_cloud(&engine));
    }
}

/// Half of the borders of so few pages are copied from outside the table.
#[test]
fn swapped_borders_in_bc4_are_not_taken_for_wrapped_ones() {
    let engine =
        Engine { tile: 14, border: [2, 2], format: Format::Bc4, bug: Some(Bug::SwappedBorder), ..Engine::USUAL };
    let dice = &mut Dice::new(12);
    let mut field = Field::new(Shape::Fog, IVec3::splat(42), dice);
    for (voxel, value) in cells(field.size).zip(&mut field.values) {
        *value = 0.1 * *value + voxel.element_sum() as f32 / 140.0;
    }
    let report = check(&Capture::new(&engine, field, dice).build().unwrap());
    assert_eq!(faults(&report)[0], "swapped_border");
}
