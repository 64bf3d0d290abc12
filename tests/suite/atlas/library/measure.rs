//! The measurements, against a brute-force sampler and cases worked out by hand.

use image::RgbaImage;
use proptest::prelude::*;

use seamscope::atlas::{Map, MapImage, StoredLevels, TexelRect};
use seamscope::texture::Kernel;

use crate::atlas::reference::{self, BOX, Bleed, Gpu, KAISER, PLAIN_GPU, Plane, TENT};
use crate::atlas::{has_opaque_edge, load, noise, rect, repaired, report, sheet_of};
use crate::common::seeded;

/// Far finer than the 1/255 that is promised.
const TOLERANCE: f64 = 2e-4;

/// A page of any size, odd or thin, with rects that may touch, overlap and repeat.
fn atlases() -> impl Strategy<Value = (RgbaImage, Vec<TexelRect>)> {
    (1..70_u32, 1..70_u32, any::<bool>(), any::<u64>()).prop_flat_map(|(width, height, is_opaque, seed)| {
        let one = (0..width, 0..height, 1..24_u32, 1..24_u32)
            .prop_map(move |(x, y, w, h)| rect(x, y, w.min(width - x), h.min(height - y)));
        (Just(noise(width, height, is_opaque, seed)), proptest::collection::vec(one, 1..6))
    })
}

#[track_caller]
fn assert_near(found: f32, expected: f64, what: &str) {
    assert!((f64::from(found) - expected).abs() < TOLERANCE, "{what} is {found}, not {expected}");
}

/// For bleed, where a mean of floats that falls midway between two bytes may round to either.
#[track_caller]
fn assert_within_a_step(found: f32, expected: f64, what: &str) {
    assert!((f64::from(found) - expected).abs() < 1.3 / 255.0, "{what} is {found}, not {expected}");
}

fn gpus() -> impl Strategy<Value = Gpu> {
    let rare = || prop::bool::weighted(0.25);
    (any::<bool>(), any::<bool>(), rare(), rare(), rare(), prop::sample::select(vec![1, 1, 1, 2, 8])).prop_map(
        |(is_premultiplied, is_srgb, is_tent, repeats, stretches, anisotropy)| {
            let kernel = if is_tent && !stretches { TENT } else { BOX };
            Gpu { kernel, is_premultiplied, is_srgb, repeats, stretches, anisotropy }
        },
    )
}

fn assert_bleed_is_exact(page: &RgbaImage, rects: &[TexelRect], gpu: Gpu, shrink: f64) {
    let typed = format!("--max-lod 5 --uv-shrink {shrink} {}", gpu.flags());
    for (own, frame) in rects.iter().zip(report(&sheet_of(page.clone(), rects), &typed).frames) {
        let bleed = Bleed::new(gpu, page, *own, 5);
        for (lod, level) in gpu.exact_levels(Plane::foreign(page, rects, *own), 5).iter().enumerate() {
            let level = level.magnitudes();
            let samples = level.peaks(*own, page.dimensions(), shrink).flat_map(|uv| gpu.samples(&level, uv));
            assert_near(frame.reach[lod], samples.map(|sample| sample.x).fold(0.0, f64::max), "reach");
            assert_within_a_step(frame.colour.bleed[lod], bleed.worst(lod, *own, shrink), "bleed");
        }
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn reach_and_bleed_equal_a_brute_force_samplers(
        (mut page, rects) in atlases(),
        gpu in gpus(),
        shrink in prop::sample::select(vec![0.0, 0.0, 0.0, 0.5, 1.25, 2.0]),
    ) {
        // Hidden colours would add tint.
        page.pixels_mut().filter(|texel| texel[3] == 0 && !gpu.is_premultiplied).for_each(|texel| texel.0 = [0; 4]);
        assert_bleed_is_exact(&page, &rects, gpu, shrink);
    }

    #[test]
    fn halo_equals_a_brute_force_samplers((page, rects) in atlases(), gpu in gpus()) {
        assert_halo_is_exact(&page, &rects, Gpu { is_premultiplied: false, ..gpu });
    }

    #[test]
    fn fade_equals_a_brute_force_samplers(
        (mut page, rects) in atlases(),
        kernel in prop::sample::select(vec![Kernel::Box, Kernel::Box, Kernel::Tent, Kernel::Kaiser]),
        repeats in prop::bool::weighted(0.25),
    ) {
        // Every other frame is a tile.
        for at in rects.iter().step_by(2).flat_map(|rect| rect.texels()) {
            page[at.into()][3] = 255;
        }
        let typed = format!("--kernel {kernel} --addressing {}", if repeats { "repeat" } else { "clamp" });
        for (own, frame) in rects.iter().zip(report(&sheet_of(page.clone(), &rects), &typed).frames) {
            let mut base = Plane::foreign(&page, &rects, *own);
            base.repeats = repeats;
            for (lod, level) in base.chain(reference_weights(kernel), 4).iter().enumerate() {
                let lost = level.magnitudes().worst(*own, page.dimensions()).z;
                assert_near(frame.fade[lod], if has_opaque_edge(&page, *own) { lost } else { 0.0 }, "fade");
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn under_kaiser_every_measurement_equals_a_brute_force_samplers((page, rects) in atlases()) {
        assert_bleed_is_exact(&page, &rects, Gpu { kernel: KAISER, is_premultiplied: true, ..PLAIN_GPU }, 0.0);
        assert_halo_is_exact(&page, &rects, Gpu { kernel: KAISER, ..PLAIN_GPU });
    }
}

fn reference_weights(kernel: Kernel) -> &'static [f64] {
    match kernel {
        Kernel::Box => BOX,
        Kernel::Tent => TENT,
        Kernel::Kaiser => KAISER,
        Kernel::Lanczos => panic!("the reference has no Lanczos"),
    }
}

fn assert_halo_is_exact(page: &RgbaImage, rects: &[TexelRect], gpu: Gpu) {
    // The sRGB curve is a polynomial in the product.
    let tolerance = if gpu.is_srgb { 0.5 / 255.0 } else { TOLERANCE };
    for (own, frame) in rects.iter().zip(report(&sheet_of(page.clone(), rects), &gpu.flags()).frames) {
        for (found, expected) in frame.halo.into_iter().zip(gpu.halo(page, *own, 4)) {
            assert!((f64::from(found) - expected).abs() < tolerance, "halo is {found}, not {expected}");
        }
    }
}

#[test]
fn halo_is_exact_where_a_long_page_is_measured_in_parts() {
    let along: Vec<_> = (0..150).map(|index| rect(490 + 4 * index, 5 + index % 9, 1 + index % 5, 2)).collect();
    let down: Vec<_> = along.iter().map(|along| rect(along.min.y, along.min.x, 2, along.size().x)).collect();
    assert_halo_is_exact(&noise(1101, 37, false, 1), &along, PLAIN_GPU);
    assert_halo_is_exact(&noise(37, 1101, false, 2), &down, Gpu { kernel: TENT, ..PLAIN_GPU });
}

/// A black and a mid-grey opaque square of side 8, this many transparent texels apart, on a page of 64.
fn two_tiles(gap: u32) -> seamscope::atlas::Sheet {
    let rects = [rect(16, 16, 8, 8), rect(24 + gap, 16, 8, 8)];
    let texel = |x, y| match rects.iter().position(|rect| rect.contains(glam::uvec2(x, y))) {
        Some(0) => [0, 0, 0, 255],
        Some(_) => [128, 128, 128, 255],
        None => [0; 4],
    };
    sheet_of(RgbaImage::from_fn(64, 64, |x, y| texel(x, y).into()), &rects)
}

#[test]
fn touching_tiles_take_half_of_each_other_and_fade_at_their_corners() {
    let frame = &report(&two_tiles(0), "--max-lod 0").frames[0];
    assert_near(frame.reach[0], 0.5, "reach");
    assert_near(frame.colour.bleed[0], 0.5 * 128.0 / 255.0, "bleed");
    assert_near(frame.fade[0], 0.75, "fade");
    assert_eq!(frame.colour.texels_over, [10]);
}

#[test]
fn each_sampler_setting_changes_what_is_reached() {
    let bleed = |gap, typed: &str| report(&two_tiles(gap), typed).frames[0].colour.bleed.last().copied().unwrap();
    assert_near(bleed(0, "--max-lod 0 --filter nearest"), 0.0, "bleed with one tap");
    // Half the light of sRGB 128 shows as 92.
    assert_within_a_step(bleed(0, "--max-lod 0 --srgb"), 92.4 / 255.0, "bleed in linear light");
    assert_near(bleed(0, "--max-lod 0 --clamp-frames true"), 0.0, "bleed with clamped frames");
    assert!(bleed(0, "--max-lod 1 --clamp-frames true") > 0.2);
    assert_near(bleed(2, "--max-lod 1"), 0.0, "bleed through a box");
    for kernel in ["lanczos", "kaiser"] {
        assert!(report(&two_tiles(2), &format!("--max-lod 1 --kernel {kernel}")).frames[0].reach[1] > 0.01);
    }
    // Eight taps along x from the edge: two are on the neighbour, and two on nothing.
    assert_near(bleed(2, "--max-lod 0 --anisotropy 8"), 2.0 / 8.0 * 128.0 / 255.0 * 0.75, "bleed with anisotropy");
}

#[test]
fn compressing_hides_nothing_that_anisotropy_or_wrapping_bring_in() {
    // Each has whole blocks to itself.
    let apart = two_tiles(4);
    let at_the_edges = sheet_of(
        RgbaImage::from_fn(32, 8, |x, _| if x < 16 { [0, 0, 0, 255] } else { [255; 4] }.into()),
        &[rect(0, 0, 8, 8), rect(24, 0, 8, 8)],
    );
    // Of sixteen taps from the edge, four are on the neighbour. A wrapped sample is half on it.
    for (sheet, typed, bleed) in
        [(&apart, "--anisotropy 16", 0.25 * 128.0 / 255.0 * 0.75), (&at_the_edges, "--addressing repeat", 0.5)]
    {
        let found =
            |typed: &str| report(sheet, &format!("--max-lod 0 --compress bc3 {typed}")).frames[0].colour.bleed[0];
        assert_near(found(""), 0.0, "bleed without it");
        assert_near(found(typed), bleed, typed);
    }
}

#[test]
fn dilated_halo_is_the_halo_of_the_repaired_page() {
    let mut rects: Vec<_> = (0..40).map(|index| rect(7 + 29 * (index % 20), 3 + 61 * index, 20 + index, 70)).collect();
    // Pairs that share a gutter, wherever a page might be cut into parts.
    rects.extend((1..19).flat_map(|cut| [rect(628, 128 * cut - 20, 4, 20), rect(628, 128 * cut + 12, 4, 2)]));
    let sheet = sheet_of(noise(640, 2500, false, 1), &rects);
    // With a threshold of 1, the repair holds nothing back.
    let repaired = repaired(&sheet, "--threshold 1");
    // A repair also clears the gutter's alpha, which dilation doesn't.
    let mut dilated = RgbaImage::clone(&sheet.pages[0].colour().image);
    for (texel, new) in dilated.pixels_mut().zip(repaired.pages[0].colour().image.pixels()) {
        *texel = if texel[3] == 0 { [new[0], new[1], new[2], 0].into() } else { *texel };
    }
    for (before, after) in report(&sheet, "").frames.iter().zip(report(&sheet_of(dilated, &rects), "").frames) {
        for lod in 0..=4 {
            assert_near(before.dilated_halo[lod], after.halo[lod].into(), "dilated halo");
        }
    }
}

#[test]
fn there_is_no_halo_in_premultiplied_art_or_in_one_unfiltered_texel() {
    let sheet = sheet_of(noise(32, 32, false, 1), &[rect(4, 4, 20, 20)]);
    let halo = |typed: &str| {
        report(&sheet, &format!("--max-lod 1 {typed}")).frames[0]
            .halo
            .iter()
            .map(|halo| *halo > 0.0)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        [halo(""), halo("--filter nearest"), halo("--alpha premultiplied")],
        [[true; 2], [false, true], [false; 2]]
    );
}

#[test]
fn the_halo_of_a_files_own_mip_is_that_of_its_own_texels() {
    let own = rect(5, 4, 20, 21);
    let mip = noise(16, 16, false, 2);
    let mut sheet = sheet_of(noise(32, 32, false, 1), &[own]);
    let stored = StoredLevels { mips: vec![mip.clone().into()], block: glam::UVec2::ONE };
    sheet.pages[0].maps.get_mut(&Map::Colour).unwrap().stored = Some(stored);
    let weighted = Plane::new((16, 16), |x, y| reference::premultiplied(reference::straight(&mip, x, y)));
    assert_near(report(&sheet, "").frames[0].halo[1], Plane::from_image(&mip).halo(&weighted, own, (32, 32)), "halo");
}

#[test]
fn srgb_mips_are_means_of_light() {
    let stripes = RgbaImage::from_fn(2, 2, |x, _| [255 * x as u8; 4].into());
    let recipe = seamscope::texture::Recipe { srgb: true, ..Default::default() };
    assert_eq!(recipe.halved(&stripes)[(0, 0)].0, [188, 188, 188, 128]);
}

#[test]
fn lanczos_has_the_weights_that_the_image_crate_gives_it() {
    for (tap, weight) in Kernel::Lanczos.weights().into_iter().enumerate() {
        let impulse =
            image::Rgb32FImage::from_fn(64, 1, |x, _| [0.5 + f32::from(x == 27 + tap as u32) / 2.0; 3].into());
        let halved = image::imageops::resize(&impulse, 32, 1, image::imageops::FilterType::Lanczos3);
        assert_near(weight, f64::from(halved.get_pixel(16, 0)[0] - 0.5) * 2.0, "the weight");
    }
}

#[test]
fn kaiser_has_the_weights_that_numpy_gives_it() {
    let weights = Kernel::Kaiser.weights();
    assert_eq!(weights.len(), KAISER.len());
    for (found, expected) in weights.into_iter().zip(KAISER) {
        assert!((f64::from(found) - expected).abs() < 1e-6, "a weight is {found}, not {expected}");
    }
}

#[test]
fn a_data_map_bleeds_where_its_colour_map_does_not() {
    let mut sheet =
        sheet_of(RgbaImage::from_pixel(16, 8, [9, 9, 9, 255].into()), &[rect(0, 0, 8, 8), rect(8, 0, 8, 8)]);
    // Its alpha of 0 is data, and hides nothing.
    let normals = RgbaImage::from_fn(16, 8, |x, _| [if x < 8 { 128 } else { 230 }, 128, 255, 0].into());
    sheet.pages[0].maps.insert(Map::Normal, MapImage::new("test_normal.png", normals));
    let report = report(&sheet, "--max-lod 0");
    assert_near(report.frames[0].colour.bleed[0], 0.0, "colour bleed");
    assert_near(report.frames[0].maps[&Map::Normal].bleed[0], 0.5 * 102.0 / 255.0, "normal bleed");
    assert_eq!((report.findings[0].place.unwrap().map, report.clean_to_lod), (Map::Normal, None));
}

#[test]
fn in_the_neighbour_test_no_frame_reads_its_own_colour_from_another() {
    let sheet = load("sample:decals.json");
    let test = seamscope::atlas::neighbour_test_image(&sheet, 0, 3);
    let colour = |rect: TexelRect| test.get_pixel(rect.min.x, rect.min.y).0;
    for (a, b) in sheet.frames.iter().flat_map(|a| sheet.frames.iter().map(move |b| (a.rect, b.rect))) {
        // LOD 3 reaches at least 4 texels.
        assert!(a == b || a.gap(b) >= 4 || colour(a) != colour(b), "{a} and {b} are alike");
        assert!(colour(a).iter().all(|channel| [0, 255].contains(channel)));
    }
}
