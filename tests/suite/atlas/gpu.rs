//! The GPU's real sampler, held against the CPU's models.

use std::sync::{Arc, LazyLock};

use glam::{DVec2, DVec3, UVec2};
use image::RgbaImage;

use seamscope::atlas::{self, Map, Sheet, TexelRect};
use seamscope::render::atlas::scene::{self, SceneRenderer, SceneSettings, Side};
use seamscope::render::atlas::{AtlasRenderer, AtlasViewSettings, HeatBuffers, PageTexture};
use seamscope::render::{Target, colour_map};
use seamscope::support::Progress;
use seamscope::support::camera::FlatView;

use super::reference::{self, BOX, Bleed, Gpu, PLAIN_GPU, Plane};
use super::{Scratch, flags, load, loose_sheet, noise, packed, recoloured, rect, sheet_of};
use crate::common::gpu;

/// Pixels to a texel.
const ZOOM: u32 = 2;

fn draw(sheet: &Sheet, area: TexelRect, view: &str, conditions: &str) -> RgbaImage {
    static RENDERER: LazyLock<AtlasRenderer> = LazyLock::new(|| AtlasRenderer::new(gpu()));
    let view: AtlasViewSettings = flags(view);
    let progress = &Progress::default();
    let checked = atlas::check(sheet, &flags(&format!("--max-lod 5 {conditions}")), progress).unwrap();
    let levels = checked.levels(sheet, 0, Map::Colour, progress).unwrap();
    let texture = PageTexture::upload(gpu(), sheet, 0, Map::Colour, &levels, &checked.measurement.conditions).unwrap();
    let companion = texture.companion(gpu(), view.view, sheet, 0, &levels, 4);
    let frames = HeatBuffers::upload(gpu(), sheet, 0, Map::Colour, &checked.measurement);
    let target = Target::new(gpu(), area.size() * ZOOM).unwrap();
    let flat = FlatView::fitting(area.min.as_dvec2(), area.max.as_dvec2(), target.size.as_dvec2());
    RENDERER.draw(&texture, companion.as_ref(), &frames, &view, flat, &target);
    target.image(gpu()).unwrap()
}

fn uv_of(x: u32, y: u32, picture: &RgbaImage) -> DVec2 {
    (UVec2::new(x, y).as_dvec2() + 0.5) / UVec2::from(picture.dimensions()).as_dvec2()
}

/// The value that a heatmap's pixel shows at a range of 1, unless it is too faint to be opaque.
fn heat(pixel: [u8; 4]) -> f64 {
    let distance = |step: &u8| {
        colour_map::HEAT
            .at(f32::from(*step) / 255.0)
            .iter()
            .zip(pixel)
            .map(|(a, b)| u32::from(a.abs_diff(b)))
            .sum::<u32>()
    };
    (f64::from((0..=255).min_by_key(distance).unwrap()) / 255.0).powi(2)
}

#[test]
fn the_page_is_sampled_as_the_model_samples_it() {
    let page = noise(45, 38, false, 1);
    let sheet = sheet_of(page.clone(), &[rect(0, 0, 4, 4)]);
    let whole = rect(0, 0, 45, 38);
    let levels = Plane::from_image(&page).chain(BOX, 4);
    for (lod, channel, view) in [(0.0_f64, 0, "red"), (1.0, 1, "green"), (2.5, 2, "blue"), (3.25, 3, "alpha")] {
        let picture = draw(&sheet, whole, &format!("--view {view} --lod {lod}"), "");
        for (x, y, pixel) in picture.enumerate_pixels() {
            let at = |lod: f64| levels[lod as usize].bilinear(uv_of(x, y, &picture));
            let expected = at(lod.floor()).lerp(at(lod.ceil()), lod.fract())[channel] * 255.0;
            assert!((f64::from(pixel[0]) - expected).abs() < 3.0, "{view} at {x}, {y} is {}, not {expected}", pixel[0]);
        }
    }
}

#[test]
fn the_heatmaps_show_the_models_values() {
    let page = noise(45, 38, false, 2);
    let own = rect(0, 9, 21, 17);
    let rects = [own, rect(22, 3, 23, 30)];
    let sheet = sheet_of(page.clone(), &rects);
    let whole = rect(0, 0, 45, 38);
    let foreign = |repeats: bool| {
        let mut base = Plane::foreign(&page, &rects, own);
        base.repeats = repeats;
        base.chain(BOX, 3).remove(3)
    };
    let clamped = foreign(false);
    let wrapped = foreign(true);
    let straight = Plane::from_image(&page).halved(BOX);
    let weighted =
        Plane::new(page.dimensions(), |x, y| reference::premultiplied(reference::straight(&page, x, y))).halved(BOX);
    let bleed = Bleed::new(Gpu { is_premultiplied: true, ..PLAIN_GPU }, &page, own, 3);
    let stops = bleed.real[3].stops(own, page.dimensions(), 0.0);
    let between_samples = |uv: DVec2| {
        let [[left, right], [top, bottom]] = [0, 1].map(|axis| {
            let after = stops[axis].partition_point(|stop| *stop < uv[axis]);
            [stops[axis][after - 1], stops[axis][after]]
        });
        let mix = |from: f64, to: f64, share: f64| from + (to - from) * share;
        let along = |v: f64| {
            mix(bleed.at(3, DVec2::new(left, v)), bleed.at(3, DVec2::new(right, v)), (uv.x - left) / (right - left))
        };
        mix(along(top), along(bottom), (uv.y - top) / (bottom - top))
    };
    type Expected<'a> = &'a dyn Fn(DVec2) -> f64;
    let cases: [(&str, &str, Expected<'_>); 4] = [
        ("reach --lod 3", "", &|uv| clamped.bilinear(uv).x),
        ("bleed --lod 3", "--alpha premultiplied", &between_samples),
        ("reach --lod 3", "--addressing repeat", &|uv| wrapped.bilinear(uv).x),
        ("halo --lod 1", "", &|uv| {
            (reference::premultiplied(straight.bilinear(uv)) - weighted.bilinear(uv)).abs().max_element()
        }),
    ];
    for (view, conditions, expected) in cases {
        let picture = draw(&sheet, whole, &format!("--range 1 --view {view}"), conditions);
        let inside = own.scaled(UVec2::splat(ZOOM)).shrunk(1).texels();
        let hot: Vec<_> =
            inside.map(|at| (at, expected(uv_of(at.x, at.y, &picture)))).filter(|(_, value)| *value > 0.06).collect();
        assert!(hot.len() > 50, "{view} has too little to compare");
        for (at, value) in hot {
            let shown = heat(picture.get_pixel(at.x, at.y).0);
            assert!((shown - value).abs() < 0.015, "{view} at {at} is {shown}, not {value}");
        }
    }
}

#[test]
fn a_heatmap_is_dim_and_grey_wherever_the_model_has_no_heat() {
    let rects = [rect(0, 2, 30, 34), rect(33, 4, 28, 30)];
    // There is no halo well inside what is opaque.
    let mut page = noise(64, 40, false, 3);
    for at in rect(4, 6, 50, 20).texels() {
        page[at.into()][3] = 255;
    }
    let sheet = sheet_of(page.clone(), &rects);
    let straight = Plane::from_image(&page).chain(BOX, 2).remove(2);
    let premultiplied = |x, y| reference::premultiplied(reference::straight(&page, x, y));
    let weighted = Plane::new(page.dimensions(), premultiplied).chain(BOX, 2).remove(2);
    let foreign = rects.map(|own| Plane::foreign(&page, &rects, own).chain(BOX, 2).remove(2));

    for view in ["reach", "bleed", "halo"] {
        // The narrowest range makes the most of any false heat.
        let picture = draw(&sheet, rect(0, 0, 64, 40), &format!("--view {view} --lod 2 --range 0.01"), "");
        let mut cold_by_frame = [0; 2];
        for (x, y, pixel) in picture.enumerate_pixels() {
            let uv = uv_of(x, y, &picture);
            let at = UVec2::new(x, y);
            let frame = rects.iter().position(|rect| rect.contains(at / ZOOM));
            // A frame's outermost pixels show its edge, and not their own place.
            if frame.is_some_and(|frame| !rects[frame].scaled(UVec2::splat(ZOOM)).shrunk(1).contains(at)) {
                continue;
            }
            let shown = reference::premultiplied(straight.bilinear(uv));
            let heat = match (view, frame) {
                ("halo", _) => (shown - weighted.bilinear(uv)).abs().max_element(),
                ("reach", Some(frame)) => foreign[frame].bilinear(uv).x,
                (_, Some(frame)) => foreign[frame].bilinear(uv).y,
                (_, None) => 0.0,
            };
            if heat < 1e-9 {
                let grey = 255.0 * (0.1 + 0.1 * shown.w + 0.22 * shown.truncate().dot(DVec3::new(0.3, 0.59, 0.11)));
                let is_grey = pixel.0[..3].iter().all(|channel| (f64::from(*channel) - grey).abs() < 3.0);
                assert!(is_grey, "{view} glows at {at}: {pixel:?} is not a grey of {grey:.0}");
                if let Some(frame) = frame {
                    cold_by_frame[frame] += 1;
                }
            }
        }
        assert!(cold_by_frame.iter().all(|count| *count > 200), "{view} has too little to compare");
    }
}

#[test]
fn recolouring_the_others_changes_no_sample_of_a_packed_frame() {
    let source = loose_sheet((0..9).map(|seed| noise(14 + 8 * (seed as u32 % 2), 14, seed % 3 == 0, seed)));
    for (options, conditions) in [("--tight", ""), ("", "--compress bc3"), ("--tight --compress bc7", "--compress bc7")]
    {
        let mut sheet = packed(&source, &format!("--max-lod 3 {options}"));
        // Shipped mips wouldn't follow the recolouring.
        sheet.pages[0].maps.get_mut(&Map::Colour).unwrap().stored = None;
        let mut leaks_further = false;
        for frame in [0, 4, 7] {
            let mut other = sheet.clone();
            other.pages[0].maps.get_mut(&Map::Colour).unwrap().image = Arc::new(recoloured(&sheet, frame));
            let differs = |lod: f32| {
                let [a, b] = [&sheet, &other]
                    .map(|sheet| draw(sheet, sheet.frames[frame].rect, &format!("--lod {lod}"), conditions));
                a != b
            };
            assert!(![0.0, 1.0, 2.5, 3.0].into_iter().any(differs), "{options}: frame {frame} changed");
            leaks_further |= differs(4.0);
        }
        assert!(leaks_further, "{options}: this test can't see a leak");
    }
}

fn draw_scene(sheet: &Sheet, max_lod: f32, distance: f64) -> RgbaImage {
    let progress = &Progress::default();
    let checked = atlas::check(sheet, &flags("--max-lod 0"), progress).unwrap();
    let conditions = &checked.report.conditions;
    let levels = checked.levels(sheet, 0, Map::Colour, progress).unwrap();
    let texture = PageTexture::upload(gpu(), sheet, 0, Map::Colour, &levels, conditions).unwrap();
    let settings =
        SceneSettings { forced_lod: None, max_lod, is_trilinear: true, anisotropy: 1, wipe: 0.5, selection: None };
    let target = Target::new(gpu(), UVec2::new(320, 200)).unwrap();
    let orbit = scene::first_orbit();
    let camera = seamscope::support::camera::Orbit { distance, ..orbit }.camera(target.aspect());
    SceneRenderer::new(gpu()).draw(
        &[Side { sheet, conditions, texture: &|_| &texture, margin: 0 }],
        &settings,
        &camera,
        &target,
    );
    target.image(gpu()).unwrap()
}

#[test]
fn the_scenes_function_undoes_rotation_and_flips_and_keeps_to_the_max_lod() {
    let art = RgbaImage::from_fn(40, 14, |x, y| [6 * x as u8, 18 * y as u8, 0, 255].into());
    let mut upright = packed(&loose_sheet([art.clone()]), "--max-lod 2 --tight");
    let stored = image::imageops::rotate90(&image::imageops::flip_horizontal(&art));
    let mut posed = packed(&loose_sheet([stored]), "--max-lod 2 --tight");
    let frame = &mut posed.frames[0];
    frame.rotation = 90;
    frame.flip.x = true;
    frame.source_size = UVec2::new(40, 14);
    let a = draw_scene(&upright, 0.0, 8.0);
    let b = draw_scene(&posed, 0.0, 8.0);
    assert!(
        a.iter().zip(b.iter()).all(|(a, b)| a.abs_diff(*b) <= 3)
            && a.pixels().any(|pixel| pixel[0] > 200 && pixel[2] == 0)
    );

    upright =
        packed(&loose_sheet([art, RgbaImage::from_pixel(40, 14, [0, 0, 255, 255].into())]), "--max-lod 2 --tight");
    upright.frames.truncate(1);
    let has_blue = |max_lod| {
        draw_scene(&upright, max_lod, 30.0)
            .pixels()
            .any(|pixel| pixel[2] > 8 && pixel[2].abs_diff(pixel[0]) > 20 && pixel[2].abs_diff(pixel[1]) > 20)
    };
    assert!(!has_blue(2.0) && has_blue(16.0));
}

#[test]
fn render_writes_each_view_with_no_display() {
    let scratch = Scratch::new();
    let render = |typed: &str| {
        scratch.run(&format!("render sample:decals_embossed.json -o @view.png {typed}")).exits(0);
        image::open(scratch.path("view.png")).unwrap().into_rgba8()
    };
    let test = render("--view neighbours");
    let frame = load("sample:decals_embossed.json").frames[0].rect;
    assert_eq!(test.dimensions(), (256, 192));
    assert!(test.get_pixel(frame.min.x + 5, frame.min.y + 5).0.iter().all(|channel| [0, 255].contains(channel)));
    assert_eq!(render("--map normal").get_pixel(255, 191).0, [128, 128, 255, 255]);
    assert!(render("--view compression --compress bc1 --wipe 1") == render(""));
    assert!(render("--view compression --compress bc1 --wipe 0") != render(""));
    assert_eq!(render("--scene --size 96x64").dimensions(), (96, 64));
    scratch.run("render sample:decals.json -o @view.png --page 1").refuses(&["no page 1"]);
}
