//! How a volume stands in the scene, and what a click in it selects.

use glam::DVec3;

use super::{SMOKE, TestVoxels, build, check, load};
use crate::volume::shading::inspect::{PickRay, SamplePoint, SampleTrace};
use crate::volume::svt::{SvtSampler, SvtViewpoint};
use crate::volume::{self, BorderFill, SvtSettings};

#[test]
fn a_volume_with_z_up_is_stood_upright() {
    let in_scene = |z_up: bool| {
        let mut volume = TestVoxels::new([([3, 4, 5], 1.0)]).volume();
        volume.contents.z_up = z_up;
        let built = build(&volume, &SvtSettings::default());
        let centre = DVec3::new(3.5, 4.5, 5.5) - built.svt.layout.origin.as_dvec3();
        let look = volume::fit_look(&built, &Default::default(), None).unwrap();
        look.voxels_to_scene.transform_point3(centre)
    };
    assert_eq!(in_scene(false), DVec3::new(3.0, 4.0, 5.0));
    assert_eq!(in_scene(true), DVec3::new(3.0, 5.0, -4.0));
}

#[test]
fn a_click_picks_the_seam_on_its_ray_and_otherwise_the_near_side_of_the_smoke() {
    let voxels =
        TestVoxels::new((10..40).flat_map(|x| (0..25).map(move |index| ([x, 4 + index % 5, 4 + index / 5], 1.0))));
    let picked_x = |border_fill: BorderFill| {
        let built = build(&voxels.volume(), &SvtSettings { border_fill, ..Default::default() });
        let eye = DVec3::new(-50.0, 6.5, 6.5) - built.svt.layout.origin.as_dvec3();
        let ray = PickRay {
            sampler: SvtSampler::exact(&built.svt),
            truth: &built.mips,
            look: &volume::fit_look(&built, &Default::default(), None).unwrap(),
            viewpoint: SvtViewpoint::all_round(eye),
            direction: DVec3::new(1.0, 1e-4, 1e-4).normalize(),
            bounds: [DVec3::ZERO, DVec3::splat(64.0)],
            density: 1.0,
        };
        ray.most_telling_sample(0.001).unwrap().position.x
    };
    assert!((10.0..12.0).contains(&picked_x(BorderFill::Copy)));
    assert!((picked_x(BorderFill::Zero) - 16.0).abs() < 0.6);
}

#[test]
fn the_trace_of_a_seam_names_the_foreign_tile() {
    let settings = SvtSettings { border: Some(0), ..Default::default() };
    let built = build(&load(SMOKE), &settings);
    let worst = check(&built).measurement.seams[0];
    let trace = SampleTrace::new(
        &SvtSampler::exact(&built.svt),
        &built.mips,
        0,
        SamplePoint { position: worst.position, mip: worst.mip },
    );
    assert!((trace.taps.iter().map(|tap| tap.weight).sum::<f64>() - 1.0).abs() < 1e-9);
    assert!(
        (trace.taps.iter().map(|tap| tap.weight * f64::from(tap.value)).sum::<f64>() - f64::from(trace.value)).abs()
            < 1e-6
    );
    assert!(((trace.value - trace.reference).abs() / built.svt.channel(0).span() - worst.error).abs() < 1e-5);
    let wrong: Vec<_> = trace.taps.iter().filter(|tap| tap.value != tap.reference).collect();
    assert!(
        !wrong.is_empty()
            && wrong.iter().all(|tap| tap.place.is_some_and(|place| place.is_foreign && place.slot != worst.slot))
    );
}
