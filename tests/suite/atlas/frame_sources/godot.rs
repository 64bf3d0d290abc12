//! Godot's frames and settings.

use seamscope::atlas::{CheckSettings, Compression, Engine, Filter, Format, OnImport, ResolvedSettings};
use seamscope::support::Verdict;

use super::{open, pack, rects, repair};
use crate::atlas::{Scratch, case, load, noise, rect, report};
use crate::common::corpus;

const HEADER: &str = "[gd_scene format=3]\n\n[ext_resource type=\"Texture2D\" path=\"res://art/a.png\" id=\"1_a\"]\n";
const IMPORT: &str = "[remap]\nimporter=\"texture\"\nmetadata={\n\"vram_texture\": false\n}\n[params]\n";
const SPRITE: &str = "[node name=\"S\" type=\"Sprite2D\"]\ntexture = ExtResource(\"1_a\")\nhframes = 2\n";
const SOURCE: &str = "[sub_resource type=\"TileSetAtlasSource\" id=\"s\"]\ntexture = ExtResource(\"1_a\")\n\
    margins = Vector2i(1, 2)\nseparation = Vector2i(2, 1)\ntexture_region_size = Vector2i(4, 4)\n1:0/0 = 0\n";

/// A project whose one scene has `sections`, and whose image is imported with `params`.
fn project(sections: &str, params: &str, rendering: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.save("art/a.png", &noise(32, 16, true, 1));
    scratch.write("art/a.png.import", format!("{IMPORT}{params}"));
    scratch.write("scenes/deep/s.tscn", format!("{HEADER}{sections}"));
    scratch.write("project.godot", format!("; A comment (\nconfig_version=5\n[rendering]\n{rendering}"));
    scratch
}

fn settings(scratch: &Scratch) -> ResolvedSettings {
    CheckSettings::default().resolve(&load(scratch.path("art/a.png")))
}

#[test]
fn a_lone_atlas_texture_takes_the_feet_of_the_sprite_above() {
    let scratch = case("godot");
    for file in ["hero.tres", "hero.png"] {
        let sheet = load(scratch.path(file));
        assert_eq!((rects(&sheet), sheet.engine_files.engine), (vec![rect(0, 16, 16, 16)], Some(Engine::Godot)));
        let report = report(&sheet, "");
        assert_eq!((report.verdict, report.max_lod, report.clean_to_lod), (Verdict::Fault, 0, None));
        assert!(!report.findings[0].remedy.starts_with("Repair"), "{}", report.findings[0].remedy);
    }
    // No file names that sprite, but it is art all the same.
    let repaired = repair(&scratch, "hero.png", "").unwrap();
    let old = load(scratch.path("hero.png"));
    let mut texels = old.pages[0].colour().image.pixels().zip(repaired.pages[0].colour().image.pixels());
    assert!(texels.all(|(old, new)| old[3] == 0 || old == new));
}

#[test]
fn frames_come_from_tiles_sprites_and_animations() {
    let animated = "0:1/size_in_atlas = Vector2i(2, 1)\n0:1/animation_separation = Vector2i(1, 0)\n\
        0:1/animation_frame_0/duration = 1.0\n0:1/animation_frame_1/duration = 1.0\n0:1/0 = 0\n";
    let nested = "[sub_resource type=\"AtlasTexture\" id=\"t\"]\natlas = ExtResource(\"1_a\")\nregion = Rect2(8, 4, 8, 4)\n\
        [node name=\"S\" type=\"Sprite3D\"]\ntexture = SubResource(\"t\")\nvframes = 2\n";
    let moving = "[sub_resource type=\"Animation\" id=\"w\"]\ntracks/0/path = NodePath(\".:region_rect\")\n\
        tracks/0/keys = {\n\"values\": [Rect2(4.5, 0, 4, 4)]\n}\n[node name=\"S\" type=\"Sprite2D\"]\n\
        texture = ExtResource(\"1_a\")\nregion_enabled = true\nregion_rect = Rect2(0, 0, 99, 4)\n";
    let godot_3 = "[ext_resource path=\"../../art/a.png\" type=\"Texture\" id=2]\n[sub_resource type=\"TileSet\" id=1]\n\
        0/texture = ExtResource( 2 )\n0/region = Rect2( 2, 0, 9, 4 )\n0/tile_mode = 1\n\
        0/autotile/tile_size = Vector2( 4, 4 )\n0/autotile/spacing = 1\n";
    for (sections, expected) in [
        (format!("{SOURCE}{animated}"), vec![rect(1, 7, 10, 4), rect(19, 7, 10, 4), rect(7, 2, 4, 4)]),
        (SPRITE.to_owned(), vec![rect(0, 0, 16, 16), rect(16, 0, 16, 16)]),
        (SPRITE.replace("hframes = 2", ""), vec![rect(0, 0, 32, 16)]),
        (nested.to_owned(), vec![rect(8, 4, 8, 2), rect(8, 6, 8, 2)]),
        (moving.to_owned(), vec![rect(0, 0, 32, 4), rect(4, 0, 5, 4)]),
        (godot_3.to_owned(), vec![rect(2, 0, 4, 4), rect(7, 0, 4, 4)]),
    ] {
        let scratch = project(&sections, "", "");
        for file in ["art/a.png", "scenes/deep/s.tscn"] {
            let sheet = load(scratch.path(file));
            assert_eq!((rects(&sheet), sheet.format), (expected.clone(), Format::Godot), "{sections}");
        }
    }
    let on_mesh = project(&SPRITE.replace("Sprite2D", "Polygon2D"), "", "");
    assert!(load(on_mesh.path("art/a.png")).is_guess);
}

#[test]
fn a_filter_comes_from_the_node_its_parents_its_instances_or_the_project() {
    let nearest = "textures/canvas_textures/default_texture_filter=0";
    let filter = |scratch: &Scratch| settings(scratch).conditions.sampling.filter;
    assert_eq!(filter(&project(SPRITE, "", "")), Filter::Bilinear);
    assert_eq!(filter(&project(&format!("{SPRITE}texture_filter = 2"), "", nearest)), Filter::Bilinear);

    let scratch = project(SPRITE, "", nearest);
    assert_eq!(filter(&scratch), Filter::Nearest);
    for (between, expected) in
        [("Node2D", Filter::Bilinear), ("CanvasLayer", Filter::Nearest), ("SubViewport", Filter::Bilinear)]
    {
        let level = format!(
            "[ext_resource path=\"res://scenes/deep/s.tscn\" id=\"1\"]\n[node name=\"L\" type=\"Node2D\"]\n\
             texture_filter = 2\n[node name=\"B\" type=\"{between}\" parent=\".\"]\n\
             [node name=\"I\" parent=\"B\" instance=ExtResource(\"1\")]\n"
        );
        scratch.write("level.tscn", level);
        assert_eq!(filter(&scratch), expected, "{between}");
    }
}

#[test]
fn mips_are_sampled_only_if_they_are_made_and_the_filter_reads_them() {
    let in_3d = SPRITE.replace("2D", "3D");
    for (sections, params, max_lod, filter) in [
        (SPRITE.to_owned(), "mipmaps/generate=true", 0, Filter::Bilinear),
        (format!("{SPRITE}texture_filter = 4"), "mipmaps/generate=true", 4, Filter::Trilinear),
        (format!("{SPRITE}texture_filter = 4"), "mipmaps/generate=false", 0, Filter::Bilinear),
        (in_3d.clone(), "mipmaps/generate=true", 4, Filter::Trilinear),
        (format!("{in_3d}texture_filter = 0"), "mipmaps/generate=true", 0, Filter::Nearest),
        (SPRITE.to_owned(), "flags/filter=false\nflags/mipmaps=true", 4, Filter::Nearest),
    ] {
        let resolved = settings(&project(&sections, params, ""));
        assert_eq!((resolved.max_lod, resolved.conditions.sampling.filter), (max_lod, filter), "{sections}{params}");
    }
}

#[test]
fn import_steps_and_padding_are_read_whatever_the_metadata() {
    let scratch = project("", "process/premult_alpha=true\ncompress/mode=2", "");
    scratch.write("art/a.json", r#"{"frames": {"a": {"frame": {"x": 0, "y": 0, "w": 4, "h": 4}}}}"#);
    let conditions = settings(&scratch).conditions;
    assert_eq!((conditions.sampling.on_import, conditions.compress), (OnImport::Premultiply, Compression::Bc1));

    let clamps = |sections: &str| settings(&project(sections, "", "")).conditions.sampling.clamp_frames;
    let clipped = "[sub_resource type=\"AtlasTexture\" id=\"t\"]\natlas = ExtResource(\"1_a\")\nfilter_clip = true\n";
    assert!(clamps(SOURCE));
    for (version, clips) in [("4.3", false), ("4.4", true), ("4.10", true)] {
        let application = format!("[application]\nconfig/features=PackedStringArray(\"{version}\", \"Mobile\")");
        assert_eq!(settings(&project(clipped, "", &application)).conditions.sampling.clamp_frames, clips);
    }
    assert!(!clamps(&format!("{SOURCE}use_texture_padding = false")) && !clamps(&format!("{SOURCE}{SPRITE}")));
}

#[test]
fn settings_that_cant_be_read_are_not_checked() {
    for (scratch, words) in [
        (project(SPRITE, "mipmaps/generate=maybe", ""), ["a.png.import", "maybe"]),
        (project(SPRITE, "process/size_limit=16", ""), ["a.png.import", "size limit"]),
        (project(SPRITE, "", "textures/canvas_textures/default_texture_filter=9"), ["project.godot", "is 9"]),
        (project(SPRITE, "", "<<<<<<< HEAD"), ["project.godot", "line 4"]),
        (project(&format!("{SPRITE}texture_filter = 9"), "", ""), ["s.tscn", "texture_filter"]),
    ] {
        let sheet = load(scratch.path("art/a.png"));
        let said = sheet.engine_files.unreadable.concat();
        assert!(words.iter().all(|word| said.contains(word)), "{said}");
        assert_eq!(report(&sheet, "").verdict, Verdict::NotChecked);
    }
    let cut_short = project(&format!("{SPRITE}position = Vector2(1,"), "", "");
    assert!(open(&cut_short, "art/a.png", "").unwrap_err().to_string().contains("never closed"));
}

#[test]
fn a_scene_that_includes_itself_is_read() {
    let sections = format!(
        "[ext_resource path=\"s.tscn\" id=\"2\"]\n[sub_resource type=\"AtlasTexture\" id=\"t\"]\n\
         atlas = SubResource(\"t\")\n{SPRITE}[node name=\"I\" parent=\".\" instance=ExtResource(\"2\")]\nvframes = 2\n"
    );
    assert_eq!(load(project(&sections, "", "").path("art/a.png")).frames.len(), 6);
}

#[test]
fn a_repack_says_what_to_change() {
    let scratch = project(&format!("{SOURCE}3:1/0 = 0\nuse_texture_padding = false"), "", "");
    let [first, second] = rects(&pack(&scratch, "art/a.png", "").unwrap())[..] else { panic!() };
    // They are in columns 1 and 3, and rows 0 and 1.
    let pitch = (second.min - first.min) / glam::uvec2(2, 1);
    let margin = first.min - pitch.with_y(0);
    let told = format!(
        "s.tscn, s: set margins to Vector2i({}, {}) and separation to Vector2i({}, {})",
        margin.x,
        margin.y,
        pitch.x - 4,
        pitch.y - 4
    );
    assert!(scratch.text("out/a_changes.txt").contains(&told));

    let scratch = case("godot");
    let [x, y, ..] = pack(&scratch, "hero.tres", "").unwrap().frames[0].rect.to_array();
    let told = format!("hero.tres: change its region from Rect2(0, 16, 16, 16) to Rect2({x}, {y}, 16, 16).\n");
    assert_eq!(scratch.text("out/hero_changes.txt"), told);
}

#[test]
#[ignore = "needs the corpus"]
fn the_demo_projects_pixel_art_has_no_fault() {
    let files = walkdir::WalkDir::new(corpus("projects/godot-platformer")).into_iter().flatten();
    for image in files.map(|file| file.into_path()).filter(|path| path.extension().is_some_and(|it| it == "webp")) {
        let verdict = report(&load(&image), "").verdict;
        let is_in_no_scene =
            ["icon.webp", "touch_button", "one_way"].iter().any(|name| image.to_str().unwrap().contains(name));
        let expected = if is_in_no_scene { Verdict::NotChecked } else { Verdict::Clean };
        assert_eq!(verdict, expected, "{}", image.display());
    }
    // It has mips, but its AnimatedSprite3D reads the nearest texel of level 0.
    let characters = report(&load(corpus("projects/godot-sprites/textures/small_8_direction_characters.png")), "");
    assert_eq!((characters.verdict, characters.max_lod), (Verdict::Clean, 0));
}
