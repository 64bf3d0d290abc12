//! Every metadata format, the containers, and images with no metadata.

use seamscope::atlas::Map;
use serde_json::{Value, json};

use crate::atlas::{FIXTURES, Scratch, fixture_text, load, noise, report, with_fixture};
use crate::common::run;

fn frames_of(name: &str) -> Value {
    with_fixture(name).run(&format!("info @{name} --json")).exits(0).json()["frames"].take()
}

#[test]
fn every_format_gives_the_same_two_frames() {
    for name in &FIXTURES[..8] {
        let frames = frames_of(name);
        let rotation = if name.ends_with(".atlas") { 270 } else { 90 };
        let plain = json!({"name": "plain", "page": 0, "rect": [1, 2, 10, 6], "rotation": 0, "source_size": [10, 6], "offset": [0, 0]});
        let turned = json!({"name": "turned", "page": 0, "rect": [14, 3, 5, 9], "rotation": rotation, "source_size": [12, 10], "offset": [2, 1]});
        assert_eq!([&frames[0], &frames[1]], [&plain, &turned], "{name}");
    }
}

#[test]
fn plist_aliases_format_0_and_unity_are_read() {
    let alias = &frames_of("format3.plist")[2];
    assert_eq!((&alias["name"], &alias["rect"]), (&json!("again"), &json!([14, 3, 5, 9])));
    assert_eq!(frames_of("format0.plist")[0]["offset"], json!([1, 0]));
    let unity = frames_of("page.png.meta");
    assert_eq!(
        json!([unity[0]["name"], unity[0]["rect"], unity[1]["name"], unity[1]["rect"]]),
        json!(["바위", [1, 2, 10, 6], "7", [14, 3, 5, 9]])
    );
}

#[test]
fn files_saved_on_windows_read_as_clean_ones_do() {
    for name in FIXTURES {
        let scratch = Scratch::new();
        let is_unity = name.ends_with(".meta");
        let text = format!(
            "\u{feff}{}",
            fixture_text(name).replace('\n', "\r\n").replace(
                "page.png",
                if name.ends_with(".json") { "그림 폴더\\\\Page.png" } else { "그림 폴더\\Page.png" }
            )
        );
        scratch
            .save(if is_unity { "내 지도/PAGE.PNG" } else { "내 지도/그림 폴더/PAGE.PNG" }, &noise(32, 16, false, 1));
        let path = scratch.write(&format!("내 지도/{}", name.to_uppercase()), text);
        assert_eq!(run(&[&"atlas", &"info", &path, &"--json"]).exits(0).json()["frames"], frames_of(name), "{name}");
    }
}

#[test]
fn an_image_finds_its_metadata_and_a_wrong_name_falls_back_to_the_stem() {
    let scratch = Scratch::new();
    scratch.save("sheet.png", &noise(32, 16, false, 1));
    scratch.save("sheet_N.png", &noise(16, 8, true, 2));
    scratch.write("sheet.xml", fixture_text("starling.xml"));
    for opened in ["sheet.png", "sheet_N.png", "sheet.xml"] {
        let ran = scratch.run(&format!("info @{opened} --json")).exits(0);
        assert_eq!(
            ran.json()["pages"],
            json!([{"file": "sheet.png", "size": [32, 16], "maps": {"normal": "sheet_N.png"}}])
        );
        assert!(ran.stderr.contains("\"page.png\" is missing") && ran.stderr.contains("resampled"), "{}", ran.stderr);
    }
    assert_eq!(scratch.run("info @sheet.xml --json --no-maps").json()["pages"][0].get("maps"), None);
}

#[test]
fn a_png_may_lack_its_end_chunk_but_no_texels() {
    let scratch = with_fixture("hash.json");
    let whole = scratch.bytes("page.png");
    scratch.write("page.png", &whole[..whole.len() - 12]);
    assert!(*load(scratch.path("hash.json")).pages[0].colour().image == noise(32, 16, false, 1));
    scratch.write("page.png", &whole[..whole.len() - 40]);
    scratch.run("info @hash.json").refuses(&["page.png", "cut short"]);
}

#[test]
fn a_grid_has_every_whole_cell() {
    let info = with_fixture("hash.json").run("info @page.png --grid 8x5 --margin 2 --spacing 3 --json").exits(0).json();
    let corners: Vec<_> =
        info["frames"].as_array().unwrap().iter().map(|frame| [&frame["rect"][0], &frame["rect"][1]]).collect();
    assert_eq!(json!(corners), json!([[2, 2], [13, 2], [24, 2], [2, 10], [13, 10], [24, 10]]));
}

#[test]
fn shipped_containers_have_a_full_chain_and_pass_their_own_check() {
    let scratch = Scratch::new();
    for (typed, file) in [
        ("--container dds", "dds"),
        ("--container ktx2 --kernel kaiser --srgb", "ktx2"),
        ("--compress bc3 --container dds", "dds"),
        ("--compress astc6x6", "ktx2"),
    ] {
        scratch.run(&format!("pack sample:decals_embossed.json --max-lod 2 -o @out {typed}")).exits(0);
        let png = load(scratch.path("out/decals_embossed.png"));
        let shipped = load(scratch.path(&format!("out/decals_embossed.{file}")));
        let colour = shipped.pages[0].colour();
        let normals = &shipped.pages[0].maps[&Map::Normal];
        assert_eq!(colour.stored.as_ref().unwrap().mips.last().unwrap().dimensions(), (1, 1));
        assert_eq!(colour.image == png.pages[0].colour().image, !typed.contains("compress"));
        assert!(normals.file.ends_with(file) && shipped.frames.len() == png.frames.len());
        let report = report(&shipped, "");
        assert!(report.passes() && report.clean_to_lod == Some(2), "{typed}: {:?}", report.findings);
    }
}

#[test]
fn a_dds_file_has_the_old_header_unless_it_needs_the_new() {
    let scratch = Scratch::new();
    // The four-character code, and after DX10 the DXGI format.
    for (typed, code, dxgi) in [
        ("--compress bc1", b"DXT1", None),
        ("--compress bc3", b"DXT5", None),
        ("", &[0; 4], None),
        ("--compress bc3 --srgb", b"DX10", Some(78)),
        ("--compress bc7", b"DX10", Some(99)),
    ] {
        scratch.run(&format!("pack sample:decals_embossed.json --max-lod 1 --container dds -o @out {typed}")).exits(0);
        let file = std::fs::read(scratch.path("out/decals_embossed.dds")).unwrap();
        assert_eq!((&file[84..88], dxgi.map(|_| file[128])), (&code[..], dxgi), "{typed}");
    }
}
