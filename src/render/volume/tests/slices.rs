//! The pictures of the page table and the tile atlas, against one entry or texel at a time.

use glam::{DVec3, IVec3, UVec2};

use crate::render::colour_map;
use crate::render::volume::slices::{
    AtlasColouring, AtlasPainter, Axis, FREE_SLOT_COLOUR, PageState, Slice, page_table_picture,
};
use crate::test_inputs::fixture;
use crate::volume::svt::{Residency, Slot, SvtViewpoint, TileUse};
use crate::volume::tests::{TestVoxels, build, check, load};
use crate::volume::{BorderFill, SvtSettings};

#[test]
fn the_page_table_has_y_up_and_tells_its_states_apart() {
    // On the top face of its page, so that the page above is a fringe.
    let svt = build(&TestVoxels::new([([8, 15, 8], 1.0), ([24, 8, 8], 1.0)]).volume(), &SvtSettings::default()).svt;
    let picture = |table| page_table_picture(&svt, table, 0, Slice::new(Axis::Z, 0, svt.layout.pages));
    let states = [PageState::Fringe, PageState::Empty, PageState::Resident, PageState::Resident];
    assert_eq!(*picture(&svt.table), states.map(PageState::colour).concat());
    let coarsest_only = Residency::within_budget(&svt, 0.0, &SvtViewpoint::all_round(DVec3::ZERO));
    assert_eq!(picture(&coarsest_only.table)[(0, 1)].0, PageState::Fallback.colour());
}

#[test]
fn each_pixel_of_the_tile_atlas_has_its_texel_and_errors_light_only_wrong_ones() {
    let settings = SvtSettings { tile: 8, border_fill: BorderFill::Zero, ..Default::default() };
    let volume = load(fixture("volume/half_blosc.vdb"));
    let built = build(&volume, &settings);
    let healthy = build(&volume, &SvtSettings { tile: 8, ..Default::default() });
    let svt = &*built.svt;
    let seams = check(&built).measurement.seams;
    let values = AtlasPainter {
        svt,
        truth: &built.mips,
        channel: 0,
        colouring: AtlasColouring::Values,
        tints_borders: false,
        is_resident: None,
        seams: &seams,
        heat_range: 0.5,
    };
    let errors = AtlasPainter { colouring: AtlasColouring::Error, ..values };
    let is_near =
        |shown: [u8; 4], wanted: [u8; 4]| shown.iter().zip(wanted).all(|(shown, wanted)| shown.abs_diff(wanted) < 5);
    for axis in [Axis::X, Axis::Y, Axis::Z] {
        let slice = Slice::new(axis, 24, svt.atlas_size);
        let span = svt.channel(0).span();
        let error_picture = errors.picture(slice, 0);
        let mut wrong = 0;
        for (x, y, pixel) in values.picture(slice, 0).enumerate_pixels() {
            let texel: IVec3 = slice.cell_at(UVec2::new(x, y));
            let is_free = svt.tile_in(Slot(texel.as_uvec3() / 10)) == Some(TileUse::Free);
            let value = svt.texel(0, 0, texel);
            let wanted = if is_free { FREE_SLOT_COLOUR } else { colour_map::VALUE.at((value / span).sqrt()) };
            assert!(is_near(pixel.0, wanted), "{axis:?} at {texel}");
            let error = (value - healthy.svt.texel(0, 0, texel)).abs() / span;
            if error > 0.0 {
                assert!(
                    is_near(error_picture[(x, y)].0, colour_map::HEAT.at((error / 0.5).sqrt())),
                    "{axis:?} at {texel}"
                );
                wrong += 1;
            } else {
                assert!(error_picture[(x, y)][0] < 160, "{axis:?} at {texel} is lit");
            }
        }
        assert!(wrong > 50, "{wrong}");
    }
}
