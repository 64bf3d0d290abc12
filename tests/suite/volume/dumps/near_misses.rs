//! Dumps that a wrong reading nearly fits, so that their bug could pass for none.

use glam::IVec3;
use seamscope::support::{Progress, Verdict};
use seamscope::volume;

use super::engine::{Bug, Engine};
use super::field::{Dice, Field, Shape, cells};
use super::textures::{Entries, Format};
use super::{Capture, assert_found, check};

const SHAPES: [Shape; 4] = [Shape::Cloud, Shape::Fog, Shape::Wisps, Shape::Grainy];

#[test]
fn stale_borders_on_every_side_are_not_taken_for_part_of_the_tile() {
    for (shape, tile, width) in
        [(Shape::Grainy, 8, 1), (Shape::Grainy, 12, 1), (Shape::Grainy, 8, 2), (Shape::Fog, 14, 2)]
    {
        let engine = Engine { tile, border: [width; 2], bug: Some(Bug::StaleBorder), is_pooled: true, ..Engine::USUAL };
        assert_found(&engine, &Capture::of_shape(&engine, shape, 5));
    }
}

#[test]
fn a_scale_for_each_tile_is_named_with_no_border_and_in_coarse_formats() {
    let layouts = [(8, 0, Format::Half), (14, 0, Format::R8), (12, 2, Format::Bc4)];
    for (shape, (tile, width, format)) in SHAPES.into_iter().flat_map(|shape| layouts.map(|layout| (shape, layout))) {
        let engine = Engine { tile, border: [width; 2], format, bug: Some(Bug::PerTileScale), ..Engine::USUAL };
        assert_found(&engine, &Capture::of_shape(&engine, shape, 6));
    }
}

/// Every tile but a few reaches the top of the range, as normalised tiles do.
#[test]
fn a_saturated_volume_is_not_taken_for_normalised_tiles() {
    let dice = &mut Dice::new(7);
    let engine = Engine { tile: 12, border: [0, 0], format: Format::R8, ..Engine::USUAL };
    let mut field = Field::new(Shape::Wisps, IVec3::splat(48), dice);
    field.values.iter_mut().for_each(|value| *value = (*value * 8.0).min(1.0));
    assert_found(&engine, &Capture::new(&engine, field, dice));
}

/// Read one slot off, tiles that were stored in the table's order still have nearly all their neighbours.
#[test]
fn slots_that_are_counted_from_one_are_not_read_one_off() {
    for bug in [None, Some(Bug::SharedSlot), Some(Bug::PerTileScale)] {
        let engine = Engine { tile: 14, border: [0, 0], entries: Entries::Index16FromOne, bug, ..Engine::USUAL };
        assert_found(&engine, &Capture::of_shape(&engine, Shape::Cloud, 8));
    }
}

#[test]
fn the_table_of_one_dump_fits_the_atlas_of_no_other() {
    let engines = [
        Engine { tile: 6, ..Engine::USUAL },
        Engine { tile: 14, border: [0, 0], entries: Entries::Index16FromOne, ..Engine::USUAL },
        Engine { tile: 7, border: [0, 1], entries: Entries::Xyz8, ..Engine::USUAL },
        Engine { tile: 12, border: [2, 2], entries: Entries::Rgba16, is_pooled: true, ..Engine::USUAL },
    ];
    let dice = &mut Dice::new(9);
    let pages = [[6, 6, 6], [3, 4, 7], [5, 3, 4], [4, 5, 5]].map(IVec3::from);
    let captures = [0, 1, 2, 3].map(|index| {
        let field = Field::new(SHAPES[index], pages[index] * engines[index].tile, dice);
        Capture::new(&engines[index], field, dice)
    });
    for (table, atlas) in (0..4).flat_map(|table| (1..4).map(move |step| (table, (table + step) % 4))) {
        let files = [captures[table].path("table.dds").into(), captures[atlas].path("atlas.dds").into()];
        match volume::describe_bricks(&files, &Default::default(), &Progress::default()) {
            Ok(found) => panic!("table {table} and atlas {atlas} fit {}", found.best.summary),
            Err(error) => assert!(error.to_string().contains("no layout fits"), "{error}"),
        }
    }
}

/// A volume that really has a ripple with the period of its tiles, or borders that are all a little off.
#[test]
fn two_layouts_that_fit_alike_are_not_checked_until_the_source_decides() {
    let engine = Engine { tile: 12, border: [0, 0], is_pooled: true, ..Engine::USUAL };
    let capture_with = |ripple: f32| {
        let dice = &mut Dice::new(10);
        let mut field = Field::new(Shape::Fog, IVec3::splat(48), dice);
        for (voxel, value) in cells(field.size).zip(&mut field.values) {
            let is_on_edge = (voxel + 1).rem_euclid(IVec3::splat(12)).min_element() < 2;
            *value += 0.06 * dice.unit() - if is_on_edge { ripple } else { 0.0 };
        }
        Capture::new(&engine, field, dice)
    };
    let open_as_borderless = |capture: &Capture| {
        let description = r#"{"tile": 12, "border": 0, "filter": "manual", "page_table": "table.dds",
            "entry": {"slot": [0, 32], "empty": -1}, "attributes": [{"file": "atlas.dds"}]}"#;
        std::fs::write(capture.path("svt.json"), description).unwrap();
        let volume = crate::volume::open(capture.path("svt.json")).unwrap();
        volume::build(&volume, &Default::default(), &Progress::default()).unwrap()
    };
    assert_eq!(check(&open_as_borderless(&capture_with(0.0))).verdict, Verdict::Clean);

    let rippled = (4..16).map(|step| capture_with(0.004 * step as f32));
    let mut with_reports = rippled.map(|capture| (check(&open_as_borderless(&capture)), capture));
    let (report, capture) = with_reports.find(|(report, _)| report.verdict != Verdict::Clean).unwrap();
    assert_eq!(report.verdict, Verdict::NotChecked);
    assert!(report.summary[0].contains("the source volume to compare with"), "{:?}", report.summary);

    std::fs::write(capture.path("source.nrrd"), capture.field.to_nrrd()).unwrap();
    let built = open_as_borderless(&capture);
    let progress = &Progress::default();
    let source = volume::open_reference(&built, &capture.path("source.nrrd").into(), &Default::default(), progress);
    assert!(volume::check(&built, Some(&source.unwrap()), &Default::default(), progress).unwrap().passes());
}
