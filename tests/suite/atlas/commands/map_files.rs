//! Which files are maps, and that all that share a layout move together.

use image::RgbaImage;
use seamscope::atlas::Map;
use seamscope::texture::Texels;
use serde_json::{Value, json};

use crate::atlas::{Scratch, assert_draws_the_same, case, fixture_text, load, noise, with_fixture};

fn frame_names(printed: &Value) -> Vec<&str> {
    printed["frames"].as_array().unwrap().iter().map(|frame| frame["name"].as_str().unwrap()).collect()
}

#[test]
fn a_file_is_a_map_only_if_it_can_be_one() {
    let scratch = case("suffixes");
    let flat = |texel: [u8; 4]| RgbaImage::from_pixel(32, 32, texel.into());
    for (name, texel) in [
        ("button", [40, 90, 200, 255]),
        ("button_normal", [120, 140, 220, 255]),
        ("gas", [40, 200, 90, 255]),
        ("gas_mask", [120, 80, 20, 255]),
        ("sword", [200, 200, 210, 255]),
        ("sword_rough", [120, 80, 20, 255]),
        ("wall", [90, 60, 50, 255]),
        ("wall_arm", [255, 200, 0, 255]),
        ("wall_n", [128, 128, 255, 255]),
        ("robot_arm_normal", [128, 128, 255, 255]),
    ] {
        scratch.save(&format!("{name}.png"), &flat(texel));
    }
    let printed = scratch.run("pack @. -o @out --json").exits(0).json();
    let frames = [
        "button",
        "button_normal",
        "gas",
        "gas_mask",
        "robot",
        "robot_arm",
        "robot_head",
        "robot_leg",
        "sword",
        "sword_rough",
        "wall",
    ];
    assert_eq!(frame_names(&printed), frames.map(|name| format!("{name}.png")));
    let maps = json!([
        {"file": "robot_arm_normal.png", "map": "normal", "of": "robot_arm.png"},
        {"file": "wall_n.png", "map": "normal", "of": "wall.png"},
        {"file": "wall_arm.png", "map": "orm", "of": "wall.png"},
    ]);
    assert_eq!(printed["source_maps"], maps);
    let ran = scratch.run("pack @. -o @out --not-map @wall_arm.png --with-map @sword_rough.png").exits(0);
    assert!(ran.stdout.contains("sword_rough.png (roughness of sword.png)") && !ran.stdout.contains("wall_arm"));
}

/// Each frame's texels in `map` are where that frame now is.
#[track_caller]
fn assert_moved(scratch: &Scratch, metadata: &str, map: &str, moved_map: &str) {
    let [old, new] = [map, moved_map].map(|name| image::open(scratch.path(name)).unwrap().into_rgba8());
    let [source, result] = [metadata.to_owned(), format!("out/{}", metadata.rsplit('/').next().unwrap())]
        .map(|name| load(scratch.path(&name)));
    assert!(result.has_moved_from(&source));
    for (before, after) in source.frames.iter().zip(&result.frames) {
        assert!(old.cropped(before.rect) == new.cropped(after.rect), "{}", before.name);
    }
}

#[test]
fn a_secondary_texture_moves_with_the_frames_or_the_pack_is_refused() {
    let scratch = case("secondary_texture");
    scratch.save("u_glow.png", &noise(256, 128, false, 1));
    scratch.run("pack @u.png -o @out").refuses(&["_EmissionTex", "u_glow.png", "--with-map"]);
    scratch.run("pack @u.png -o @out --with-map @u_glow.png").exits(0);
    assert_moved(&scratch, "u.png", "u_glow.png", "out/u_glow.png");

    // In a project it is found by its GUID, and its own sprites follow.
    let project = Scratch::new();
    let meta = scratch.text("u.png.meta");
    project.write("Assets/Hero/u.png", scratch.bytes("u.png"));
    project.write("Assets/Hero/u.png.meta", &meta);
    project.write("Assets/Lights/shine.png", scratch.bytes("u_glow.png"));
    let own_meta = meta.split("    secondaryTextures").next().unwrap();
    project.write(
        "Assets/Lights/shine.png.meta",
        own_meta.replace("0123456789abcdef0123456789abcdef", "11112222333344445555666677778888"),
    );
    project.run("pack @Assets/Hero/u.png -o @out").exits(0);
    assert_moved(&project, "Assets/Hero/u.png", "Assets/Lights/shine.png", "out/shine.png");
    let rects = |name: &str| load(project.path(name)).frames.iter().map(|frame| frame.rect).collect::<Vec<_>>();
    assert_eq!(rects("out/shine.png.meta"), rects("out/u.png.meta"));
    project.run("pack @Assets/Lights/shine.png -o @again").refuses(&["secondary texture of u.png"]);

    // A single sprite has them too.
    project.write("Assets/Hero/u.png.meta", meta.replace("spriteMode: 2", "spriteMode: 1"));
    let printed = project.run("pack @Assets/Hero/u.png -o @single --guess whole --json").exits(0).json();
    assert_eq!(printed["source_maps"][0]["file"], "shine.png");
}

#[test]
fn an_image_that_may_share_the_layout_is_asked_about() {
    let scratch = with_fixture("hash.json");
    // Neither another size, the next of a series, nor an atlas of its own.
    scratch.save("page_icon.png", &noise(8, 8, false, 2));
    scratch.save("page_2.png", &noise(32, 16, false, 3));
    scratch.save("page_hd.png", &noise(32, 16, false, 4));
    scratch.write("page_hd.xml", "");
    scratch.run("pack @hash.json -o @out").exits(0);

    scratch.save("page_team.png", &noise(32, 16, false, 5));
    scratch.run("pack @hash.json -o @out").refuses(&["page_team.png", "--with-map", "--not-map"]);
    scratch.run("pack @hash.json -o @out --with-map @page_team.png --rotate").exits(0);
    assert_moved(&scratch, "hash.json", "page_team.png", "out/page_team.png");
    scratch.run("pack @hash.json -o @out --not-map @page_team.png").exits(0);
    assert_eq!(scratch.names("out"), ["hash.json", "hash_uv.csv", "page.png"]);
}

#[test]
fn maps_are_noticed_however_they_are_named() {
    let scratch = Scratch::new();
    scratch.save("page@2x.png", &noise(32, 16, false, 1));
    scratch.write("page@2x.json", fixture_text("hash.json").replace("page.png", "page@2x.png"));
    scratch.save("page_n@2x.png", &noise(32, 16, true, 2));
    scratch.save("page_n.png", &noise(16, 8, true, 2));
    scratch.run("pack @page@2x.json -o @out").exits(0);
    assert_moved(&scratch, "page@2x.json", "page_n@2x.png", "out/page_n@2x.png");

    for (name, width) in [("pageNormal.png", 32), ("page_spec.png", 16)] {
        let scratch = with_fixture("hash.json");
        scratch.save(name, &noise(width, width / 2, true, 2));
        scratch.run("pack @hash.json -o @out").refuses(&[name, "--with-map"]);
    }
}

#[test]
fn the_sprites_of_other_metadata_on_the_same_page_are_not_gutter() {
    let scratch = with_fixture("hash.json");
    let frames = json!({"other": {"frame": {"x": 20, "y": 2, "w": 6, "h": 6}}});
    scratch.write("more.json", json!({"frames": frames, "meta": {"image": "page.png"}}).to_string());
    scratch.run("repair @hash.json -o @out").exits(0);
    scratch.write("out/more.json", scratch.bytes("more.json"));
    assert_draws_the_same(&load(scratch.path("more.json")), &load(scratch.path("out/more.json")));
    scratch.run("pack @hash.json -o @packed").refuses(&["more.json", "--name"]);
    scratch.run("pack @hash.json -o @packed --name new").exits(0);
}

#[test]
fn a_map_that_is_finer_than_its_page_loses_nothing() {
    let scratch = with_fixture("hash.json");
    scratch.save("page_roughness.png", &noise(64, 32, true, 2));
    scratch.run("repair @hash.json -o @out").exits(0);
    assert!(scratch.bytes("out/page_roughness.png") == scratch.bytes("page_roughness.png"));
    scratch.run("pack @hash.json -o @out").refuses(&["page_roughness.png", "lose detail"]);
}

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
