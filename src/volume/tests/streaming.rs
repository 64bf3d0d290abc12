//! Which tiles a memory budget holds, and what stands in for the rest.

use glam::DVec3;

use super::{SMOKE, TestVoxels, build, load};
use crate::volume::SvtSettings;
use crate::volume::svt::{Residency, SvtSampler, SvtViewpoint};

#[test]
fn a_tile_that_is_not_resident_falls_back_to_its_nearest_resident_ancestor() {
    let built = build(&load(SMOKE), &SvtSettings::default());
    let svt = &built.svt;
    let layout = built.svt.layout;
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
                residency.is_resident
                    [svt.slot_index(SvtSampler::exact(svt).look_up(position, *mip).entry.slot()).unwrap()]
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
    let svt =
        build(&TestVoxels::new((0..8).map(|page| ([page * 16 + 8, 8, 8], 1.0))).volume(), &SvtSettings::default()).svt;
    let position = |page: i32| DVec3::new(f64::from(page) * 16.0 + 8.0, 8.0, 8.0);
    let eye = position(3) + DVec3::X * 8.0 - svt.layout.origin.as_dvec3();
    for (forward, first_three) in [(DVec3::X, [3, 4, 5]), (DVec3::NEG_X, [2, 3, 4])] {
        let viewpoint = SvtViewpoint { forward, half_angle: 0.2, ..SvtViewpoint::all_round(eye) };
        let resident_pages = |tiles: u64| {
            let table = Residency::within_budget(&svt, (tiles * svt.tile_bytes()) as f32 / 1e6, &viewpoint).table;
            (0..8)
                .filter(|page| table.entry(SvtSampler::exact(&svt).look_up(position(*page), 0).page).mip() == 0)
                .collect::<Vec<_>>()
        };
        // The two pages that the eye stands between, and then the next ahead.
        assert_eq!((0..40).map(resident_pages).find(|pages| pages.len() == 3).unwrap(), first_three);
    }
}
