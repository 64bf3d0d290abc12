//! The SVT against a plain map of voxels.

use std::collections::HashSet;

use glam::{DVec3, IVec3};
use proptest::prelude::*;

use super::{TestVoxels, build, check, load, sparse_voxels};
use crate::support::Progress;
use crate::test_inputs::{fixture, seeded};
use crate::volume::grid::tree::VoxelTree;
use crate::volume::grid::{Grid, reduce};
use crate::volume::svt::{ChannelSet, PageEntry, SvtSampler, TileUse};
use crate::volume::{self, ChannelMapping, SvtSampling, SvtSettings, TableAddressing, TexelFormat};

fn healthy_settings() -> impl Strategy<Value = SvtSettings> {
    let formats = prop::sample::select(&[TexelFormat::Unorm8, TexelFormat::F16, TexelFormat::F32]);
    (prop_oneof![prop::sample::select(&SvtSettings::TILES), 4..=21_u32], 1..=2_u32, formats).prop_map(
        |(tile, border, format)| SvtSettings { tile, border: Some(border), format: Some(format), ..Default::default() },
    )
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn a_healthy_svt_has_no_seam_and_samples_as_its_voxels_do(
        voxels in sparse_voxels(),
        settings in healthy_settings(),
        offsets in prop::collection::vec([-1.5..1.5, -1.5..1.5, -1.5..1.5], 6),
    ) {
        let built = build(&voxels.volume(), &settings);
        let report = check(&built);
        prop_assert_eq!(report.errors.seam, 0.0);
        prop_assert!(report.passes());

        let rounding = match settings.attribute_format(0) { TexelFormat::Bc4 | TexelFormat::Unorm8 => 1.0 / 250.0, TexelFormat::F16 => 1e-3, TexelFormat::F32 => 1e-5 };
        prop_assert!(f64::from(report.errors.quantisation) <= rounding);
        let layout = built.svt.layout;
        let sampler = SvtSampler::exact(&built.svt);
        let mut near: Vec<IVec3> = voxels.values.keys().copied().collect();
        near.sort_by_key(IVec3::to_array);
        for mip in 0..layout.mips {
            for (offset, voxel) in offsets.iter().zip(near.iter().cycle().step_by(37)) {
                let position = voxel.as_dvec3() + DVec3::from(*offset) * f64::from(1 << mip);
                let difference = f64::from(sampler.sample(0, position, mip)) - voxels.sample(layout.origin, position, mip);
                prop_assert!(difference.abs() <= rounding * voxels.span() + 1e-6, "off by {difference} at {position}, mip {mip}");
            }
        }
        let far_away = sampler.sample(0, layout.origin.as_dvec3() - 500.0, 0);
        prop_assert!((far_away - voxels.background).abs() < 1e-6 && (built.svt.channel(0).quantise(voxels.background) - voxels.background).abs() < 1e-6);
    }

    #[test]
    fn a_page_has_a_tile_exactly_if_its_bordered_block_has_data(voxels in sparse_voxels(), settings in healthy_settings()) {
        let svt = build(&voxels.volume(), &settings).svt;
        let layout = svt.layout;
        let border = settings.border() as i32;
        let corners = || (0..8).map(move |corner| (IVec3::new(corner & 1, corner >> 1 & 1, corner >> 2) * 2 - 1) * border);
        let reached = voxels.values.keys().flat_map(|voxel| corners().map(move |offset| *voxel + offset - layout.origin));
        let wanted: HashSet<IVec3> = reached.map(|voxel| voxel.div_euclid(IVec3::splat(layout.tile as i32))).filter(|page| layout.pages_at(0).contains(*page)).collect();
        prop_assert_eq!(svt.table.occupied(0).map(|(page, _)| page.index).collect::<HashSet<_>>(), wanted);
        prop_assert_eq!(layout.origin % layout.tile as i32, IVec3::ZERO);
        prop_assert!(layout.pages.to_array().iter().all(|side| side.is_power_of_two()));
        prop_assert_eq!(layout.pages_at(layout.mips - 1).cell_count(), 1);
    }
}

#[test]
fn tiles_of_one_value_share_a_slot() {
    let svt = build(&load(fixture("volume/tiles.vdb")), &SvtSettings::default()).svt;
    let is_constant = |entry: &PageEntry| matches!(svt.tile_in(entry.slot()), Some(TileUse::Constant(_)));
    let slots: Vec<_> =
        svt.table.occupied(0).map(|(_, entry)| entry).filter(is_constant).map(|entry| entry.slot().0).collect();
    // The 128³ tile is 8³ pages, of which those not on its faces have constant borders too.
    assert_eq!(slots.len(), 6 * 6 * 6);
    assert_eq!(slots.iter().collect::<HashSet<_>>().len(), 1);
}

#[test]
fn inactive_voxels_are_background_except_inside_a_level_set() {
    let sample = |name: &str, position: [f64; 3]| {
        build(&load(fixture(name)), &SvtSettings::default()).sample(0, position.into(), 0)
    };
    assert_eq!(load(fixture("volume/inactive_values.vdb")).contents.grids[0].tree.probe(IVec3::new(83, 3, 3))[0], 2.0);
    assert_eq!(sample("volume/inactive_values.vdb", [83.5, 3.5, 3.5]), 0.0);
    assert_eq!(sample("volume/levelset_half.vdb", [3.0, -4.0, 1.0]), -1.5);
}

#[test]
fn every_grid_that_fits_is_mapped_and_the_rest_are_named() {
    let scalar = |name: &str| Grid::new(name, VoxelTree::from_voxels(0.0, [(IVec3::ZERO, 1.0)]).unwrap());
    let velocity =
        Grid { transform: scalar("").transform, ..load(fixture("volume/vec3_half.vdb")).contents.grids.remove(0) };
    let elsewhere = load(fixture("volume/xform_rotated.vdb")).contents.grids.remove(0);
    let mut volume = TestVoxels::new([]).volume();
    volume.contents.grids =
        vec![scalar("heat"), scalar("density"), velocity, Grid { name: "far".to_owned(), ..elsewhere }, scalar("heat")];
    let labels = |channels: &ChannelSet| {
        channels
            .attributes
            .iter()
            .map(|sources| sources.iter().map(|source| source.label.as_str()).collect::<Vec<_>>().join(" "))
            .collect::<Vec<_>>()
    };
    let channels = ChannelSet::choose(&volume.contents, &ChannelMapping::default()).unwrap();
    assert_eq!(labels(&channels), ["density heat #4", "vel.x vel.y vel.z"]);
    assert!(channels.left_out[0].sentence().starts_with("Grid far is left out: the transform"));

    let mapping = |a: &[&str]| ChannelMapping {
        grid: None,
        attribute_a: a.iter().map(|name| (*name).to_owned()).collect(),
        attribute_b: vec!["#4".to_owned()],
    };
    let settings = SvtSettings {
        channels: mapping(&["vel.y", "density"]),
        format_b: Some(TexelFormat::Unorm8),
        ..Default::default()
    };
    let built = build(&volume, &settings);
    assert_eq!(labels(&built.mips.channels), ["vel.y density", "#4"]);
    assert_eq!(built.svt.texel_bits(), 2 * 16 + 8);
    let voxel = IVec3::new(13, 14, 14);
    let stored = volume.contents.grids[2].tree.probe(voxel)[1];
    assert!(stored < -0.5);
    assert_eq!(built.sample(0, voxel.as_dvec3() + 0.5, 0), stored);
    assert!(
        ChannelSet::choose(&volume.contents, &mapping(&["density", "far"]))
            .unwrap_err()
            .to_string()
            .contains("different transforms")
    );
}

#[test]
fn halves_hold_values_far_outside_their_own_range() {
    for size in [1e-9, 3e7] {
        let built =
            build(&TestVoxels::new([([3, 4, 5], size), ([4, 4, 5], size / 3.0)]).volume(), &SvtSettings::default());
        let sample = built.sample(0, DVec3::new(4.5, 4.5, 5.5), 0);
        assert!((sample * 3.0 / size - 1.0).abs() < 1e-3, "{sample} for a third of {size}");
    }
}

#[test]
fn a_halved_voxel_lies_in_the_middle_of_the_eight_that_it_stands_for() {
    let halved = reduce::halved(&TestVoxels::new([([-3, 4, 7], 8.0)]).volume().contents.grids[0]).unwrap();
    let voxel = IVec3::new(-2, 2, 3);
    assert_eq!(halved.tree.probe(voxel)[0], 1.0);
    assert_eq!(halved.transform.index_to_world().transform_point3(voxel.as_dvec3()), DVec3::new(-3.5, 4.5, 6.5));
}

#[test]
fn the_mips_are_made_again_only_for_other_channels_or_another_tile_size() {
    let volume = load(fixture("volume/vec3_half.vdb"));
    let defaults = SvtSettings::default();
    let first = build(&volume, &defaults);
    let one_channel = ChannelMapping { grid: Some("vel.y".to_owned()), ..Default::default() };
    for (settings, keeps_them) in [
        (SvtSettings { border: Some(2), format: Some(TexelFormat::Unorm8), no_fringe: true, ..defaults.clone() }, true),
        (SvtSettings { tile: 8, ..defaults.clone() }, false),
        (SvtSettings { channels: one_channel, ..defaults.clone() }, false),
    ] {
        let next = volume::build_to_fit(&volume, &settings, Some(&first), 2048, &Progress::default()).unwrap();
        assert_eq!(std::sync::Arc::ptr_eq(&first.mips, &next.mips), keeps_them, "{settings:?}");
        assert_eq!(next.svt.attributes[0].levels[0][..], build(&volume, &settings).svt.attributes[0].levels[0][..]);
    }
}

#[test]
fn addressing_repeats_or_mirrors_the_table() {
    let voxels = TestVoxels { background: 0.0, values: [(IVec3::new(3, 4, 5), 1.0)].into() };
    let built = build(&voxels.volume(), &SvtSettings::default());
    assert_eq!(built.svt.layout.origin, IVec3::ZERO);
    assert_eq!(built.svt.layout.pages, glam::UVec3::ONE);
    let at = |addressing: TableAddressing, x: f64| {
        let addressed = built.clone().with_sampling(SvtSampling { addressing, ..SvtSampling::EXACT });
        addressed.sample(0, DVec3::new(x, 4.5, 5.5), 0)
    };
    assert_eq!([19.5, -12.5, 28.5, -3.5].map(|x| at(TableAddressing::Wrap, x)), [1.0, 1.0, 0.0, 0.0]);
    assert_eq!([19.5, -12.5, 28.5, -3.5].map(|x| at(TableAddressing::Mirror, x)), [0.0, 0.0, 1.0, 1.0]);
    assert_eq!([at(TableAddressing::Background, 19.5), at(TableAddressing::Clamp, 19.5)], [0.0, 0.0]);
}

#[test]
fn a_volume_past_a_limit_is_shown_at_the_finest_mip_that_fits_and_keeps_its_mass() {
    let volume = load(fixture("volume/far_apart.vdb"));
    let built = volume::build_to_fit(&volume, &SvtSettings::default(), None, 2048, &Progress::default()).unwrap();
    assert!(built.notes()[0].contains("the finest that fits"), "{:?}", built.notes());
    let mass = |grid: &Grid| grid.tree.statistics().components[0].sum * grid.transform.voxel_size().element_product();
    assert!((mass(&built.mips.channels.first().grid) / mass(&volume.contents.grids[0]) - 1.0).abs() < 1e-5);
}

#[test]
fn values_that_are_not_finite_are_counted_and_spoil_nothing() {
    let values = [0.5, f32::NAN, f32::INFINITY, 2.0, f32::NEG_INFINITY];
    let volume = TestVoxels::new((0..).zip(values).map(|(x, value)| ([x, 0, 0], value))).volume();
    let info = serde_json::to_value(volume::describe(&volume, &[])).unwrap();
    let figures = ["non_finite", "min", "max", "sum"].map(|field| info["grids"][0][field].as_f64().unwrap());
    assert_eq!(figures, [3.0, 0.5, 2.0, 2.5]);
    let built = build(&volume, &SvtSettings::default());
    assert!(built.notes()[0].contains("3 voxels"));
    assert_eq!(built.svt.channel(0).range, [0.0, 2.0]);
    let errors = check(&built).errors;
    assert!(errors.seam == 0.0 && errors.quantisation < 1e-3);
}
