//! Each fault is caught, and named from the measurement.

use glam::DVec3;
use proptest::prelude::*;

use super::{TestVoxels, build, check, sparse_voxels};
use crate::test_inputs::seeded;
use crate::volume::{BorderFill, MipSource, Precision, SvtChange, SvtSettings, TexelFormat, VolumeFindingKind};

#[test]
fn smoke_that_8_bits_round_away_is_counted_and_noted() {
    let settings = SvtSettings { format: Some(TexelFormat::Unorm8), ..Default::default() };
    let report = check(&build(&TestVoxels::faint().volume(), &settings));
    assert_eq!(report.quantisation[0].voxels_zeroed, 200);
    assert!((report.quantisation[0].density_lost - 0.2 / 1.2).abs() < 1e-5);
    assert!(report.passes());
    assert_eq!(report.findings[0].kind, VolumeFindingKind::RoundedAway);
    assert_eq!(report.findings[0].change, Some(SvtChange::StoreAsF16));
}

fn broken_settings() -> impl Strategy<Value = SvtSettings> {
    let faults: Vec<fn(&mut SvtSettings)> = vec![
        |settings| settings.border = Some(0),
        |settings| settings.border_fill = BorderFill::Zero,
        |settings| settings.border_fill = BorderFill::Clamp,
        |settings| settings.no_fringe = true,
        |settings| settings.mips = MipSource::Atlas,
        |settings| settings.sampling.half_texel = true,
        |settings| settings.sampling.coordinates = Precision::F16,
    ];
    prop::sample::select(faults).prop_map(|fault| {
        let mut settings = SvtSettings { tile: 8, format: Some(TexelFormat::F32), ..Default::default() };
        fault(&mut settings);
        settings
    })
}

proptest! {
    #![proptest_config(seeded(48))]

    /// The reported error is real, by the slow sampler; and where it is exact, no probe finds more.
    #[test]
    fn the_reported_seam_is_there_and_is_the_worst(
        voxels in sparse_voxels(),
        settings in broken_settings(),
        offsets in prop::collection::vec([-1.0..2.0, -1.0..2.0, -1.0..2.0], 40),
    ) {
        let built = build(&voxels.volume(), &settings);
        let report = check(&built);
        let origin = built.svt.layout.origin;
        let sampler = built.sampler();
        let error_at = |position: DVec3, mip: u32| (f64::from(sampler.sample(0, position, mip)) - voxels.sample(origin, position, mip)).abs() / voxels.span();
        if let Some(worst) = report.measurement.seams.first() {
            prop_assert!((error_at(worst.position, worst.mip) - f64::from(worst.error)).abs() < 1e-4, "{worst:?}");
        }
        let mut near: Vec<_> = voxels.values.keys().map(|voxel| voxel.to_array()).collect();
        near.sort_unstable();
        for (offset, voxel) in offsets.iter().zip(near.iter().cycle().step_by(13)).filter(|_| !settings.sampling.moves_samples()) {
            prop_assert!(error_at(glam::IVec3::from(*voxel).as_dvec3() + DVec3::from(*offset), 0) <= f64::from(report.errors.seam) + 1e-4);
        }
    }
}
