//! The SVT against a plain map of voxels.

use std::collections::HashSet;

use glam::{DVec3, IVec3};
use proptest::prelude::*;
use seamscope::support::Progress;
use seamscope::volume::grid::tree::VoxelTree;
use seamscope::volume::preview::BuiltSvt;
use seamscope::volume::shading::look::Look;
use seamscope::volume::svt::settings::{ChannelMapping, SvtSampling, TableAddressing};
use seamscope::volume::svt::{ChannelSet, PageEntry, Residency, SvtSampler, SvtViewpoint, TexelFormat, TileUse};
use seamscope::volume::{Grid, SvtSettings, Volume};

use super::{SMOKE, Voxels, build, check, load, sparse_voxels};
use crate::common::{fixture, seeded};

fn healthy_settings() -> impl Strategy<Value = SvtSettings> {
    let formats = prop::sample::select(&[TexelFormat::Unorm8, TexelFormat::F16, TexelFormat::F32]);
    (prop::sample::select(&SvtSettings::TILES), 1..=2_u32, formats).prop_map(|(tile, border, format)| SvtSettings {
        tile,
        border,
        format,
        ..Default::default()
    })
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn a_healthy_svt_has_no_seam_and_samples_as_its_voxels_do(
        voxels in sparse_voxels(),
        settings in healthy_settings(),
        offsets in prop::collection::vec([-1.5..1.5, -1.5..1.5, -1.5..1.5], 6),
    ) {
        let preview = build(&voxels.volume(), &settings);
        let report = check(&preview, &settings);
        prop_assert_eq!(report.errors.seam, 0.0);
        prop_assert!(report.passes());

        let rounding = match settings.format { TexelFormat::Unorm8 => 1.0 / 250.0, TexelFormat::F16 => 1e-3, TexelFormat::F32 => 1e-5 };
        prop_assert!(f64::from(report.errors.quantisation) <= rounding);
let layout = preview.svt.layout;
let sampler = SvtSampler::exact(&preview.svt);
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
        prop_assert!((far_away - voxels.background).abs() < 1e-6 && (preview.svt.channel(0).quantise(voxels.background) - voxels.background).abs() < 1e-6);
    }

    #[test]
    fn a_page_has_a_tile_exactly_if_its_bordered_block_has_data(voxels in sparse_voxels(), settings in healthy_settings()) {
        let svt = build(&voxels.volume(), &settings).svt;
let layout = svt.layout;
let border = settings.border as i32;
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
        SvtSampler::exact(&build(&load(fixture(name)), &SvtSettings::default()).svt).sample(0, position.into(), 0)
    };
    assert_eq!(load(fixture("volume/inactive_values.vdb")).grids[0].tree.probe(IVec3::new(83, 3, 3))[0], 2.0);
    assert_eq!(sample("volume/inactive_values.vdb", [83.5, 3.5, 3.5]), 0.0);
    assert_eq!(sample("volume/levelset_half.vdb", [3.0, -4.0, 1.0]), -1.5);
}

#[test]
fn every_grid_that_fits_is_mapped_and_the_rest_are_named() {
    let scalar = |name: &str| Grid::new(name, VoxelTree::from_voxels(0.0, [(IVec3::ZERO, 1.0)]).unwrap());
    let velocity = Grid { transform: scalar("").transform, ..load(fixture("volume/vec3_half.vdb")).grids.remove(0) };
    let elsewhere = load(fixture("volume/xform_rotated.vdb")).grids.remove(0);
    let volume = Volume::of(vec![
        scalar("heat"),
        scalar("density"),
        velocity,
        Grid { name: "far".to_owned(), ..elsewhere },
        scalar("heat"),
    ]);
    let labels = |channels: &ChannelSet| {
        channels
            .attributes
            .iter()
            .map(|sources| sources.iter().map(|source| source.label.as_str()).collect::<Vec<_>>().join(" "))
            .collect::<Vec<_>>()
    };
    let channels = ChannelSet::choose(&volume, &ChannelMapping::default()).unwrap();
    assert_eq!(labels(&channels), ["density heat #4", "vel.x vel.y vel.z"]);
    assert!(channels.notes[0].contains("far") && channels.notes[0].contains("transform"));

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
    let preview = build(&volume, &settings);
    assert_eq!(labels(&preview.mips.channels), ["vel.y density", "#4"]);
    assert_eq!(preview.svt.texel_bytes(), 2 * 2 + 1);
    let voxel = IVec3::new(13, 14, 14);
    let stored = volume.grids[2].tree.probe(voxel)[1];
    assert!(stored < -0.5);
    assert_eq!(SvtSampler::exact(&preview.svt).sample(0, voxel.as_dvec3() + 0.5, 0), stored);
    assert!(
        ChannelSet::choose(&volume, &mapping(&["density", "far"]))
            .unwrap_err()
            .to_string()
            .contains("different transforms")
    );
}

#[test]
fn a_tile_that_is_not_resident_falls_back_to_its_nearest_resident_ancestor() {
    let preview = build(&load(SMOKE), &SvtSettings::default());
    let svt = &preview.svt;
    let layout = preview.svt.layout;
    for megabytes in [0.0, 0.4, 2.5] {
        let residency = Residency::within_budget(svt, megabytes, &SvtViewpoint::all_round(DVec3::splat(40.0)));
        assert!(
            residency.resident_tiles() as u64 * svt.tile_bytes() <= (megabytes * 1e6) as u64 + 2 * svt.tile_bytes()
        );
        let streamed = SvtSampler { table: &residency.table, ..SvtSampler::exact(svt) };
        let mut fallbacks = 0;
        for (page, _) in svt.table.occupied(0) {
            let position = layout.to_index_space(layout.voxels_of(page).min.as_dvec3() + DVec3::new(3.3, 9.1, 15.8), 0);
            let is_resident = |mip: &u32| {
                residency.is_resident[svt.slot_index(svt.table.entry(layout.page_at(position, *mip)).slot()).unwrap()]
            };
            let mip = (0..layout.mips).find(is_resident).unwrap();
            assert_eq!(residency.table.entry(page).mip(), mip);
            assert_eq!(streamed.sample(0, position, 0), SvtSampler::exact(svt).sample(0, position, mip));
            fallbacks += usize::from(mip > 0);
        }
        assert!(fallbacks > 0);
    }
}

#[test]
fn streaming_keeps_what_the_camera_faces_and_of_that_the_nearest() {
    let svt = build(&Voxels::of((0..8).map(|page| ([page * 16 + 8, 8, 8], 1.0))).volume(), &SvtSettings::default()).svt;
    let position = |page: i32| DVec3::new(f64::from(page) * 16.0 + 8.0, 8.0, 8.0);
    let eye = position(3) + DVec3::X * 8.0 - svt.layout.origin.as_dvec3();
    for (forward, first_three) in [(DVec3::X, [3, 4, 5]), (DVec3::NEG_X, [2, 3, 4])] {
        let viewpoint = SvtViewpoint { forward, half_angle: 0.2, ..SvtViewpoint::all_round(eye) };
        let resident_pages = |tiles: u64| {
            let table = Residency::within_budget(&svt, (tiles * svt.tile_bytes()) as f32 / 1e6, &viewpoint).table;
            (0..8).filter(|page| table.entry(svt.layout.page_at(position(*page), 0)).mip() == 0).collect::<Vec<_>>()
        };
        // The two pages that the eye stands between, and then the next ahead.
        assert_eq!((0..40).map(resident_pages).find(|pages| pages.len() == 3).unwrap(), first_three);
    }
}

#[test]
fn halves_hold_values_far_outside_their_own_range() {
    for size in [1e-9, 3e7] {
        let preview =
            build(&Voxels::of([([3, 4, 5], size), ([4, 4, 5], size / 3.0)]).volume(), &SvtSettings::default());
        let sample = SvtSampler::exact(&preview.svt).sample(0, DVec3::new(4.5, 4.5, 5.5), 0);
        assert!((sample * 3.0 / size - 1.0).abs() < 1e-3, "{sample} for a third of {size}");
    }
}

#[test]
fn a_volume_with_z_up_is_stood_upright() {
    let preview = build(&Voxels::of([([3, 4, 5], 1.0)]).volume(), &SvtSettings::default());
    let centre = DVec3::new(3.5, 4.5, 5.5) - preview.svt.layout.origin.as_dvec3();
    let in_scene = |z_up: bool| {
        Look::fitted(&preview.mips, &Default::default(), z_up, None).unwrap().voxels_to_scene.transform_point3(centre)
    };
    assert_eq!([false, true].map(in_scene), [DVec3::new(3.0, 4.0, 5.0), DVec3::new(3.0, 5.0, -4.0)]);
}

#[test]
fn a_halved_voxel_lies_in_the_middle_of_the_eight_that_it_stands_for() {
    let halved = seamscope::volume::grid::reduce::halved(&Voxels::of([([-3, 4, 7], 8.0)]).volume().grids[0]).unwrap();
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
        (SvtSettings { border: 2, format: TexelFormat::Unorm8, no_fringe: true, ..defaults.clone() }, true),
        (SvtSettings { tile: 8, ..defaults.clone() }, false),
        (SvtSettings { channels: one_channel, ..defaults.clone() }, false),
    ] {
        let next = BuiltSvt::fitted(&volume, &settings, Some(&first), 2048, &Progress::default()).unwrap();
        assert_eq!(std::sync::Arc::ptr_eq(&first.mips, &next.mips), keeps_them, "{settings:?}");
        assert_eq!(next.svt.attributes[0].levels[0][..], build(&volume, &settings).svt.attributes[0].levels[0][..]);
    }
}

#[test]
fn addressing_repeats_or_mirrors_the_table() {
    let voxels = Voxels { background: 0.0, values: [(IVec3::new(3, 4, 5), 1.0)].into() };
    let svt = build(&voxels.volume(), &SvtSettings::default()).svt;
    assert_eq!((svt.layout.origin, svt.layout.pages), (IVec3::ZERO, glam::UVec3::ONE));
    let at = |addressing: TableAddressing, x: f64| {
        SvtSampler { settings: SvtSampling { addressing, ..SvtSampling::EXACT }, ..SvtSampler::exact(&svt) }.sample(
            0,
            DVec3::new(x, 4.5, 5.5),
            0,
        )
    };
    assert_eq!([19.5, -12.5, 28.5, -3.5].map(|x| at(TableAddressing::Wrap, x)), [1.0, 1.0, 0.0, 0.0]);
    assert_eq!([19.5, -12.5, 28.5, -3.5].map(|x| at(TableAddressing::Mirror, x)), [0.0, 0.0, 1.0, 1.0]);
    assert_eq!([at(TableAddressing::Background, 19.5), at(TableAddressing::Clamp, 19.5)], [0.0, 0.0]);
}

#[test]
fn a_volume_past_a_limit_is_shown_at_the_finest_mip_that_fits_and_keeps_its_mass() {
    let volume = load(fixture("volume/far_apart.vdb"));
    let preview = BuiltSvt::fitted(&volume, &SvtSettings::default(), None, 2048, &Progress::default()).unwrap();
    assert!(preview.notes[0].contains("the finest that fits"), "{:?}", preview.notes);
    let mass = |grid: &Grid| grid.tree.statistics().components[0].sum * grid.transform.voxel_size().element_product();
    assert!((mass(&preview.mips.channels.first().grid) / mass(&volume.grids[0]) - 1.0).abs() < 1e-5);
}
