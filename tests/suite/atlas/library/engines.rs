//! The settings that an atlas's own files and its engine give it, and the verdicts that follow.

use seamscope::atlas::{self, Compression, Engine, Filter, FindingKind, OnImport, Report};
use seamscope::support::{Progress, Verdict};
use seamscope::texture::{Addressing, Kernel};

use crate::atlas::{Scratch, case, flags, load, noise, report, with_fixture};
use crate::common::corpus;

/// The case `no_mips`, with this in place of the `filter` line of its `linear.atlas`.
fn with_page_fields(fields: &str, typed: &str) -> Report {
    let scratch = case("no_mips");
    let path = scratch.write("linear.atlas", scratch.text("linear.atlas").replace("filter:Linear,Linear\n", fields));
    report(&load(path), typed)
}

/// The case `unity_import`, with each of these replacements made in its `.meta`.
fn unity_case(replacements: &[(&str, &str)]) -> Scratch {
    let scratch = case("unity_import");
    let mut meta = scratch.text("u.png.meta");
    for (old, new) in replacements {
        assert!(meta.contains(old), "{old}");
        meta = meta.replace(old, new);
    }
    scratch.write("u.png.meta", meta);
    scratch
}

fn unity_report(replacements: &[(&str, &str)]) -> Report {
    report(&load(unity_case(replacements).path("u.png")), "")
}

#[test]
fn a_libgdx_atlas_bleeds_only_if_its_filter_makes_mips() {
    // At LOD 1, one transparent texel holds the hidden colours of both frames.
    let scratch = case("no_mips");
    for (name, verdict, clean_to_lod) in
        [("nearest", Verdict::Clean, 0), ("linear", Verdict::Clean, 0), ("mipmap", Verdict::Fault, 0)]
    {
        let report = report(&load(scratch.path(&format!("{name}.atlas"))), "");
        assert_eq!((report.verdict, report.clean_to_lod), (verdict, Some(clean_to_lod)), "{name}");
    }
}

#[test]
fn each_libgdx_filter_and_repeat_is_read() {
    for (fields, max_lod, filter, addressing) in [
        ("", 0, Filter::Nearest, Addressing::Clamp),
        ("filter: Linear, Nearest\nrepeat: none\n", 0, Filter::Bilinear, Addressing::Clamp),
        ("filter:MipMapNearestLinear,Nearest\nrepeat:x\n", 4, Filter::Nearest, Addressing::Repeat),
        ("filter:MipMapLinearNearest,Linear\n", 4, Filter::Bilinear, Addressing::Clamp),
        ("filter:mipmap,linear\nrepeat:XY\n", 4, Filter::Trilinear, Addressing::Repeat),
    ] {
        let report = with_page_fields(fields, "");
        let sampling = report.conditions.sampling;
        assert_eq!((report.max_lod, sampling.filter, sampling.addressing), (max_lod, filter, addressing), "{fields}");
    }
}

#[test]
fn a_flag_outranks_a_file_and_a_file_the_engine_and_the_report_says_which_held() {
    let report = with_page_fields("filter:Linear,Linear\n", "--engine three --addressing repeat");
    assert_eq!((report.max_lod, report.conditions.sampling.srgb), (0, true));
    for (setting, source) in
        [("addressing", "set"), ("max_lod", "linear.atlas"), ("srgb", "three.js's default"), ("compress", "assumed")]
    {
        assert_eq!(report.sources[setting], source);
    }
    assert_eq!(
        report.settings,
        "Bilinear, no mips (linear.atlas); repeating (set); sRGB (three.js's default); no compression (assumed)"
    );
    assert!(!with_page_fields("", "--engine three --no-srgb").conditions.sampling.srgb);
    assert_eq!(with_page_fields("filter:MipMap,Linear\n", "--engine pixi").max_lod, 4);
}

#[test]
fn metadata_that_one_engine_reads_gets_that_engines_defaults() {
    let maker = "https://www.codeandweb.com/texturepacker";
    for (name, signature, engine, max_lod) in [
        ("hash.json", ["", ""], None, 4),
        ("hash.json", [r#""animations""#, &format!(r#""app": "{maker}", "animations""#)], Some(Engine::Pixi), 0),
        ("phaser.json", ["", ""], Some(Engine::Phaser), 0),
        ("starling.xml", ["", ""], None, 4),
        ("starling.xml", ["<TextureAtlas", &format!("<!-- {maker} --><TextureAtlas")], Some(Engine::Starling), 0),
        ("format2.plist", ["", ""], Some(Engine::Cocos), 0),
    ] {
        let scratch = with_fixture(name);
        let sheet = load(scratch.write(name, scratch.text(name).replacen(signature[0], signature[1], 1)));
        let report = |typed| report(&sheet, typed);
        assert_eq!((report("").engine, report("").max_lod), (engine, max_lod), "{name}");
        assert_eq!((report("--engine generic").engine, report("--engine generic").max_lod), (None, 4), "{name}");
    }
}

#[test]
fn a_setting_that_cannot_be_read_is_not_checked_until_flags_stand_in_for_it() {
    let unknown_filter = with_page_fields("filter:Cubic,Linear\n", "");
    assert_eq!(unknown_filter.verdict, Verdict::NotChecked);
    assert!(unknown_filter.unknowns[0].cause.contains(r#"linear.atlas has the filter "Cubic""#));
    assert_eq!(with_page_fields("filter:Cubic,Linear\n", "--max-lod 0 --filter bilinear").verdict, Verdict::Clean);

    for (old, new, cause) in [
        ("filterMode: 1", "filterMode: 7", "filterMode 7"),
        ("enableMipMap: 0", "enableMipMap: perhaps", "enableMipMap"),
        ("  maxTextureSize", "<<<<<<< HEAD\n  maxTextureSize", "YAML"),
    ] {
        let sheet = load(unity_case(&[(old, new)]).path("u.png"));
        let report = report(&sheet, "");
        assert_eq!(report.verdict, Verdict::NotChecked, "{new}");
        assert!(report.unknowns[0].cause.contains(cause), "{:?}", report.unknowns);
        let refusal = atlas::repair(&sheet, &flags(""), &Progress::default()).unwrap_err();
        assert!(refusal.to_string().contains(cause), "{refusal}");
    }
}

#[test]
fn unitys_import_settings_are_read() {
    let as_it_is = unity_report(&[]);
    let sampling = as_it_is.conditions.sampling;
    assert_eq!((as_it_is.max_lod, sampling.filter, sampling.on_import), (0, Filter::Bilinear, OnImport::Dilate));
    assert_eq!((sampling.srgb, sampling.addressing), (true, Addressing::Clamp));

    let as_a_decal = unity_report(&[
        ("enableMipMap: 0", "enableMipMap: 1"),
        ("mipMapMode: 0", "mipMapMode: 1"),
        ("sRGBTexture: 1", "sRGBTexture: 0"),
        ("filterMode: 1", "filterMode: 2"),
        ("aniso: 1", "aniso: 3\n    wrapU: 0"),
        ("alphaIsTransparency: 1", "alphaIsTransparency: 0"),
    ]);
    let sampling = as_a_decal.conditions.sampling;
    assert_eq!((as_a_decal.max_lod, sampling.filter, sampling.on_import), (4, Filter::Trilinear, OnImport::Keep));
    assert_eq!((sampling.kernel, sampling.anisotropy, sampling.srgb), (Kernel::Kaiser, 4, false));
    assert_eq!(sampling.addressing, Addressing::Repeat);

    assert_eq!(
        unity_report(&[("maxTextureSize: 2048", "maxTextureSize: 64")]).max_lod,
        2,
        "256 texels are halved twice"
    );
}

#[test]
fn unity_compresses_as_a_desktop_build_does_and_a_fix_leaves_that_to_it() {
    let with_platforms = |overridden: u8| {
        let platforms = format!(
            "  platformSettings:\n  - buildTarget: DefaultTexturePlatform\n    textureCompression: 1\n  - buildTarget: \
             Standalone\n    textureCompression: 2\n    overridden: {overridden}\n  spriteMode"
        );
        unity_case(&[("  spriteMode", &platforms)])
    };
    for (overridden, format) in [(0, Compression::Bc3), (1, Compression::Bc7)] {
        let sheet = load(with_platforms(overridden).path("u.png"));
        assert_eq!(report(&sheet, "").conditions.compress, format);
        let packed = atlas::pack(&sheet, &flags(""), &Progress::default()).unwrap();
        assert_eq!((packed.settings.conditions.compress, packed.sheet.usage.compress), (format, None));
        assert!(packed.sheet.pages[0].colour().stored.is_none());
    }
}

#[test]
fn a_unity_project_in_gamma_space_reads_no_texture_as_srgb() {
    let scratch = unity_case(&[]);
    for (colour_space, is_srgb) in [(0, false), (1, true)] {
        scratch.write(
            "ProjectSettings/ProjectSettings.asset",
            format!("PlayerSettings:\r\n  m_ActiveColorSpace: {colour_space}\r\n"),
        );
        assert_eq!(report(&load(scratch.path("u.png")), "").conditions.sampling.srgb, is_srgb);
    }
}

#[test]
fn unitys_settings_hold_over_those_of_the_atlas_that_it_imports() {
    let scratch = case("no_mips");
    scratch.write("linear.png.meta", "TextureImporter:\n  mipmaps:\n    enableMipMap: 1\n");
    let report = report(&load(scratch.path("linear.atlas")), "");
    assert_eq!((report.engine, report.max_lod, report.verdict), (Some(Engine::Unity), 4, Verdict::Fault));
}

#[test]
fn guessed_frames_are_never_clean_until_a_file_or_the_user_confirms_them() {
    let scratch = Scratch::new();
    let path = scratch.save("wall.png", &noise(40, 40, true, 1));
    let guessed = report(&load(&path), "");
    assert_eq!((guessed.verdict, guessed.guessed), (Verdict::NotChecked, true));
    assert!(!guessed.headline().contains("Clean") && guessed.unknowns[0].remedy.contains("--guess whole"));

    let mut settings = atlas::AtlasSettings::default();
    settings.apply(guessed.unknowns[0].change.unwrap());
    let confirmed = report(&atlas::open(&path.clone().into(), &settings.read, &Progress::default()).unwrap(), "");
    assert_eq!((confirmed.verdict, confirmed.guessed), (Verdict::Clean, false));

    scratch.write("wall.png.meta", "TextureImporter:\n  spriteMode: 1\n  textureType: 8\n");
    let one_sprite = report(&load(&path), "");
    assert_eq!((one_sprite.verdict, one_sprite.guessed, one_sprite.max_lod), (Verdict::Clean, false, 0));
}

#[test]
fn spines_old_form_is_read_as_premultiplied_if_its_texels_are() {
    let sheet = load(case("unflagged_premultiplied").path("glow.atlas"));
    let inferred = report(&sheet, "--max-lod 3");
    assert!(inferred.settings.contains("premultiplied"));
    assert!(inferred.findings.iter().all(|finding| finding.kind != FindingKind::AlphaMixedUp));
    assert_eq!(report(&sheet, "--max-lod 3 --alpha straight").findings[0].kind, FindingKind::AlphaMixedUp);
}

#[test]
fn advice_on_import_is_in_the_engines_own_words_and_names_the_lod_that_is_clean() {
    let sheet = load("sample:decals.json");
    let progress = &Progress::default();
    for (typed, words) in [
        ("", "Limit sampling to LOD 4: set the sampler's max LOD to 4."),
        ("--engine three --max-lod 2", "only levels 0 to 2 in texture.mipmaps"),
        ("--engine unity --max-lod 3", "mipCount is 4"),
        ("--engine godot", "turn off Mipmaps > Generate"),
    ] {
        let packed = atlas::pack(&sheet, &flags(typed), progress).unwrap();
        let checked = atlas::recheck(&packed.sheet, &packed.settings, 0, None, progress).unwrap();
        let advice = atlas::assess(&packed, &checked, progress).unwrap().import_settings;
        assert!(advice[0].contains(words), "{typed}: {advice:?}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn unitys_pixel_art_has_no_fault() {
    let files = walkdir::WalkDir::new(corpus("projects/unity")).into_iter().flatten();
    let images = files.filter(|file| file.path().extension().is_some_and(|extension| extension == "png"));
    let mut pixel_art = 0;
    for image in images {
        let report = report(&load(image.path()), "");
        if report.conditions.sampling.filter == Filter::Nearest {
            assert_eq!(report.verdict, Verdict::Clean, "{}: {:?}", image.path().display(), report.findings);
            pixel_art += 1;
        }
    }
    assert_eq!(pixel_art, 13);
}

#[test]
fn a_games_code_names_its_engine_within_its_own_repository() {
    let engine_with = |files: &[(&str, &str)]| {
        let scratch = Scratch::new();
        scratch.save("game/public/art/page.png", &noise(32, 32, true, 1));
        for (name, text) in files {
            scratch.write(name, text);
        }
        report(&load(scratch.path("game/public/art/page.png")), "").engine
    };
    let repository = ("game/.git/HEAD", "");
    let phaser = r#"{"dependencies": {"phaser": "^3.90.0"}}"#;
    let pixi_page = r#"<script src="lib/pixi.min.js"></script>"#;
    let gradle = r#"api "com.badlogicgames.gdx:gdx:$gdxVersion""#;
    assert_eq!(engine_with(&[("game/package.json", phaser)]), Some(Engine::Phaser));
    assert_eq!(
        engine_with(&[("game/package.json", phaser), ("game/public/index.html", pixi_page)]),
        Some(Engine::Pixi)
    );
    assert_eq!(engine_with(&[repository, ("game/core/build.gradle", gradle)]), Some(Engine::Libgdx));
    let unzipped = [("game/settings.gradle", ""), ("game/build.gradle", gradle), ("game/public/build.gradle", "")];
    assert_eq!(engine_with(&unzipped), Some(Engine::Libgdx));
    assert_eq!(engine_with(&[repository, ("game/core/build.gradle.kts", gradle)]), Some(Engine::Libgdx));
    assert_eq!(engine_with(&[("game/pom.xml", "<groupId>com.badlogicgames.gdx</groupId>")]), Some(Engine::Libgdx));
    assert_eq!(engine_with(&[repository, ("game/a/package.json", phaser), ("game/b/index.html", pixi_page)]), None);
    assert_eq!(engine_with(&[repository, ("package.json", phaser)]), None);
    assert_eq!(engine_with(&[("game/other/index.html", pixi_page)]), None);
    assert_eq!(engine_with(&[repository, ("game/index.html", "<p>Made without 'three.js'</p>")]), None);
}

#[test]
fn a_sheet_that_unity_packs_again_is_not_checked() {
    let case = unity_case(&[]);
    let project = Scratch::new();
    let [own, folder, other] = ["a", "b", "c"].map(|digit| digit.repeat(32));
    project.write("Assets/Tiles/u.png", std::fs::read(case.path("u.png")).unwrap());
    project.write("Assets/Tiles/u.png.meta", format!("guid: {own}\n") + &without_guid(&case.text("u.png.meta")));
    project.write("Assets/Tiles.meta", format!("guid: {folder}\n"));
    let verdict_when_listing = |guid: &str| {
        project.write("Assets/Atlases/World.spriteatlasv2", format!("packables:\n- {{guid: {guid}, type: 3}}\n"));
        let report = report(&load(project.path("Assets/Tiles/u.png")), "");
        (report.verdict, report.unknowns.iter().any(|unknown| unknown.cause.contains("World.spriteatlasv2")))
    };
    let as_it_stands = (unity_report(&[]).verdict, false);
    assert_eq!(verdict_when_listing(&other), as_it_stands);
    assert_eq!(verdict_when_listing(&folder), (Verdict::NotChecked, true));
    assert_eq!(verdict_when_listing(&own), (Verdict::NotChecked, true));
    project.write("ProjectSettings/EditorSettings.asset", "  m_SpritePackerMode: 0\n");
    assert_eq!(verdict_when_listing(&own), as_it_stands);
}

fn without_guid(meta: &str) -> String {
    meta.lines().filter(|line| !line.starts_with("guid:")).collect::<Vec<_>>().join("\n")
}
