//! Bad files get a message that names them and the cause, and bad runs lose nothing.

use rand::{RngExt, SeedableRng};
use seamscope::atlas;
use seamscope::support::Progress;
use seamscope::support::output::FolderSettings;

use crate::atlas::{FIXTURES, Scratch, fixture_text, flags, noise, report, with_fixture};

#[test]
fn each_fault_in_metadata_is_named() {
    let hash = fixture_text("hash.json");
    let cases = [
        ("a.json", hash.replace("\"x\": 14", "\"x\": 30"), ["\"turned\"", "outside page.png"]),
        ("a.json", hash.replace("\"x\": 1,", "\"x\": -1,"), ["\"plain\"", "left edge of -1"]),
        ("a.json", hash.replace("page.png", "gone.png"), ["gone.png", "missing"]),
        ("a.json", hash[..90].to_owned(), ["a.json", "cut short"]),
        ("a.json", "{\"name\": \"a package\"}".to_owned(), ["a.json", "not an atlas"]),
        ("a.xml", fixture_text("starling.xml").replace("</TextureAtlas>", ""), ["a.xml", "cut short"]),
        ("a.xml", fixture_text("starling.xml").replace("\"10\"", "\"ten\""), ["\"plain\"", "not a number"]),
        ("a.atlas", fixture_text("new.atlas").replace("bounds:14,3,9,5", ""), ["\"turned\"", "no bounds"]),
        ("a.plist", fixture_text("format2.plist").replace("{9,5}", "{9}"), ["\"turned\"", "4 numbers"]),
        ("page.png.meta", fixture_text("page.png.meta").replace("y: 8", "y: 11"), ["바위", "outside"]),
        ("a.png", String::new(), ["a.png", "empty"]),
        ("a.ktx2", "not a texture".repeat(9), ["a.ktx2", "can't be read"]),
        ("a.dds", "DDS |".to_owned(), ["a.dds", "cut short"]),
        ("a.psd", "layers".to_owned(), ["a.psd", "not a supported"]),
    ];
    for (name, content, words) in cases {
        let scratch = with_fixture("array.json");
        scratch.write(name, content);
        scratch.run(&format!("check @{name}")).refuses(&[name, words[0], words[1]]);
    }
}

#[test]
fn what_cannot_be_packed_is_named_and_nothing_is_written() {
    let scratch = with_fixture("hash.json");
    scratch.write("twice.json", fixture_text("hash.json").replace("\"turned\": {", "\"plain\": {"));
    scratch.run("pack @twice.json -o @out").refuses(&["\"plain\"", "repeated"]);
    for folder in ["a", "b"] {
        scratch.save(&format!("{folder}/rock.png"), &noise(300, 20, false, 1));
    }
    scratch.run("pack @a @b -o @out").refuses(&["rock.png", "repeated"]);
    scratch.run("pack @a -o @out --max-size 256").refuses(&["rock.png", "larger than a page"]);
    scratch.run("pack @a -o @out --tile stone.png").refuses(&["stone.png", "no frame"]);
    scratch.write("b/void.png", "");
    scratch.run("pack @b -o @out").refuses(&["void.png", "empty"]);
    assert!(!scratch.path("out").exists());

    scratch.save("a/clear.png", &image::RgbaImage::new(5, 5));
    let warned = scratch.run("pack @a -o @out --trim").exits(0).stderr;
    assert!(warned.contains("clear.png") && warned.contains("Empty image"), "{warned}");
}

#[test]
fn a_pack_onto_thousands_of_pages_is_refused() {
    let scratch = Scratch::new();
    scratch.save("page.png", &noise(64 * 8, 33 * 8, true, 1));
    let cell = |index: u32| serde_json::json!({"frame": {"x": index % 64 * 8, "y": index / 64 * 8, "w": 8, "h": 8}});
    let frames: serde_json::Map<_, _> = (0..2049).map(|index| (index.to_string(), cell(index))).collect();
    scratch.write("page.json", serde_json::json!({"frames": frames, "meta": {"image": "page.png"}}).to_string());
    scratch.run("pack @page.json -o @out --max-lod 0 --max-size 16").refuses(&["pages", "2,048"]);
    assert!(!scratch.path("out").exists());
}

#[test]
fn an_input_is_never_overwritten_and_a_failure_leaves_earlier_output_whole() {
    let scratch = with_fixture("hash.json");
    let before = scratch.files("");
    for command in ["pack", "repair"] {
        scratch.run(&format!("{command} @hash.json -o @.")).refuses(&["is an input"]);
    }
    scratch.run("check @hash.json --report @page.png").refuses(&["page.png"]);
    scratch.run("render @hash.json -o @new/../page.png").refuses(&["is an input"]);
    scratch.run("repair @hash.json -o @new/.. --force").refuses(&["is an input"]);
    scratch.run("check --report @hash.json @hash.json").refuses(&["is an input"]);
    scratch.run("check --report @other.json @hash.json").refuses(&[".html"]);
    assert!(scratch.files("") == before);

    scratch.run("pack @hash.json -o @out --max-lod 1").exits(0);
    std::fs::create_dir(scratch.path("out/page.ktx2")).unwrap();
    let earlier = scratch.files("out");
    scratch.run("pack @hash.json -o @out --container ktx2").refuses(&["page.ktx2"]);
    assert!(scratch.files("out") == earlier);
}

#[test]
fn nothing_is_written_outside_the_folder_whatever_the_names_say() {
    let scratch = Scratch::new();
    scratch.save("page.png", &noise(32, 16, false, 1));
    scratch.write(
        "in/a.json",
        fixture_text("hash.json").replace("page.png", "../page.png").replace("\"plain\"", "\"../../x\""),
    );
    for command in ["repair", "pack"] {
        scratch.run(&format!("{command} @in/a.json -o @deep/out")).exits(0);
    }
    scratch.run("pack @in/a.json -o @deep/out --name ../x").refuses(&["plain file name"]);
    assert_eq!(
        scratch.names(""),
        ["deep/out/a.json", "deep/out/a_uv.csv", "deep/out/page.png", "in/a.json", "page.png"]
    );
}

#[test]
fn names_stay_text_in_html_xml_and_csv() {
    let scratch = with_fixture("hash.json");
    let name = "=<b>\"a\" & 바위</b>,";
    scratch.write("a.json", fixture_text("hash.json").replace("\"plain\"", &serde_json::json!(name).to_string()));
    scratch.run("check @a.json --report @report.html").exits(1);
    let html = scratch.text("report.html");
    assert!(
        html.contains("=&lt;b&gt;&quot;a&quot; &amp; 바위")
            && !html.contains("<b>")
            && html.contains("src=\"data:image/png;base64,")
    );
    scratch.run("pack @a.json -o @out --metadata xml").exits(0);
    assert_eq!(crate::atlas::load(scratch.path("out/a.xml")).frames[0].name, name);
    let row = csv::Reader::from_path(scratch.path("out/a_uv.csv")).unwrap().records().next().unwrap().unwrap();
    assert_eq!((&row[0], row.len()), (format!("'{name}").as_str(), 17));
}

/// A refusal is a right answer for a damaged file, and a panic is not.
fn export_if_packed(source: &atlas::Sheet) {
    let progress = &Progress::default();
    if let Ok(packed) = atlas::pack(source, &flags("--max-lod 0 --trim --rotate"), progress) {
        let scratch = Scratch::new();
        let _ = atlas::export(&packed, None, &FolderSettings { folder: scratch.path("out"), force: false }, progress);
    }
}

#[test]
fn cut_and_damaged_files_are_refused_or_read_and_never_panic() {
    let scratch = with_fixture("hash.json");
    let mut random = rand_pcg::Pcg32::seed_from_u64(7);
    let mut files: Vec<(String, Vec<u8>)> =
        FIXTURES.iter().map(|name| ((*name).to_owned(), fixture_text(name).into())).collect();
    for kind in ["dds", "ktx2"] {
        scratch.run(&format!("repair @hash.json -o @out --compress bc3 --container {kind}")).exits(0);
        files.push((format!("lone.{kind}"), std::fs::read(scratch.path(&format!("out/page.{kind}"))).unwrap()));
    }
    for (name, whole) in files {
        let cut = (0..whole.len()).step_by(3).map(|length| whole[..length].to_vec());
        let damaged = (0..150).map(|_| {
            let mut bytes = whole.clone();
            let at = random.random_range(0..if name.starts_with("lone") { 200 } else { bytes.len() });
            bytes[at] = if random.random() { random.random() } else { b"0179-e.,:\n"[random.random_range(0..10)] };
            bytes
        });
        let mut refused = 0;
        for bytes in cut.chain(damaged) {
            match atlas::open(&scratch.write(&name, bytes).into(), &flags(""), &Progress::default()) {
                Ok(sheet) => {
                    assert_eq!(report(&sheet, "--max-lod 2").frames.len(), sheet.frames.len());
                    export_if_packed(&sheet);
                }
                Err(error) => refused += usize::from(error.to_string().contains(&name)),
            }
        }
        assert!(refused > 20, "only {refused} versions of {name} were refused by name");
    }
}
