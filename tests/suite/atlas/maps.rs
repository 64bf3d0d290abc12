//! Packing decals that have more maps than a colour.

use image::RgbaImage;
use seamscope::atlas::{Map, MapImage};
use serde_json::json;

use super::{Scratch, load, noise, packed, rect, sheet_of};

#[test]
fn maps_stay_together_and_each_is_treated_as_what_it_is() {
    let scratch = Scratch::new();
    let flat = |width, height, texel: [u8; 4]| RgbaImage::from_pixel(width, height, texel.into());
    // The slope faces up, and its alpha is data.
    let slope = [128, 218, 218, 0];
    scratch.save("in/walls/tall_albedo.png", &noise(6, 50, false, 1));
    scratch.save("in/walls/tall_Normal.png", &flat(6, 50, slope));
    scratch.save("in/wide.png", &noise(50, 6, false, 2));
    scratch.save("in/wide_orm.png", &flat(25, 3, [10, 20, 30, 255]));
    scratch.save("in/button_normal.png", &noise(50, 6, true, 3));
    let ran = scratch.run("pack @in -o @in/out --max-lod 1 --tight --rotate --container ktx2 --json").exits(0);
    assert!(ran.stderr.contains("wide_orm.png is 25x3") && ran.stderr.contains("No normal map"), "{}", ran.stderr);
    assert_eq!(ran.json()["pages"][0]["maps"], json!({"normal": "atlas_normal.png", "orm": "atlas_orm.png"}));

    let sheet = load(scratch.path("in/out/atlas.ktx2"));
    assert_eq!(
        sheet.frames.iter().map(|frame| &*frame.name).collect::<Vec<_>>(),
        ["button_normal.png", "walls/tall_albedo.png", "wide.png"]
    );
    let at = |frame: usize, map| {
        sheet.pages[0].maps[&map].image.get_pixel(sheet.frames[frame].rect.min.x, sheet.frames[frame].rect.min.y).0
    };
    assert_eq!((sheet.frames[1].rotation, at(1, Map::Normal)), (90, [218, 127, 218, 0]));
    assert_eq!([at(2, Map::Normal), at(2, Map::Orm)], [[128, 128, 255, 255], [10, 20, 30, 255]]);
    for texel in sheet.pages[0].maps[&Map::Normal].stored.as_ref().unwrap().mips.iter().flat_map(|level| level.pixels())
    {
        let normal = glam::Vec3::from_array([0, 1, 2].map(|at| f32::from(texel[at]) / 127.5 - 1.0));
        assert!((normal.length() - 1.0).abs() < 0.01, "{texel:?}");
    }
    // The first run's output is in the folder now, and isn't packed.
    assert_eq!(
        scratch.run("pack @in -o @in/out --no-maps --json").exits(0).json()["frames"].as_array().unwrap().len(),
        5
    );
}

#[test]
fn normals_follow_the_surface_when_a_frame_is_turned_or_mirrored() {
    for (typed, green) in [("", -1), ("--green-down", 1)] {
        // Of a surface whose height is the red channel.
        let normal = |image: &RgbaImage, x: u32, y: u32| {
            let fall = |from: (u32, u32), to: (u32, u32)| (i32::from(image[from][0]) - i32::from(image[to][0])) / 3;
            [fall((x - 1, y), (x + 1, y)), green * fall((x, y - 1), (x, y + 1))].map(|slope| (128 + slope) as u8)
        };
        for (rotation, flip) in [(90, [false, false]), (0, [true, false]), (270, [false, true])] {
            let heights = noise(16, 16, true, 1);
            let normals = RgbaImage::from_fn(16, 16, |x, y| {
                let [across, up] = normal(&heights, x.clamp(1, 14), y.clamp(1, 14));
                [across, up, 200, 255].into()
            });
            let mut source = sheet_of(heights, &[rect(0, 0, 16, 16)]);
            source.pages[0].maps.insert(Map::Normal, MapImage::new("test_normal.png", normals));
            source.frames[0].rotation = rotation;
            source.frames[0].flip = flip.into();
            let sheet = packed(&source, &format!("--flip {typed}"));
            assert!(sheet.frames[0].rotation == 0 && !sheet.frames[0].flip.any());
            for at in sheet.frames[0].rect.shrunk(1).texels() {
                let found = sheet.pages[0].maps[&Map::Normal].image[at.into()];
                let expected = normal(&sheet.pages[0].colour().image, at.x, at.y);
                assert!(found.0.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 1), "{rotation}, {flip:?} {typed}");
            }
        }
    }
}
