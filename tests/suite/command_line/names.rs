//! Names stay text in the terminal, whatever is in them.

use serde_json::json;

use crate::common::{Ran, fixture, read_json, run};
use crate::outputs::copy_tree;

const NAME: &str = "a\u{1b}[31m\u{7}\r\u{7f}\u{9b}\u{202e}\t\nFORGED";
const SHOWN: &str = r"a\u{1b}[31m\u{7}\r\u{7f}\u{9b}\u{202e}\t\nFORGED";

#[track_caller]
fn assert_is_plain(ran: &Ran) {
    for text in [&ran.stdout, &ran.stderr] {
        assert!(
            !text.contains(|letter: char| letter != '\n' && (letter.is_control() || letter == '\u{202e}')),
            "{text:?}"
        );
        assert!(!text.contains("\nFORGED"), "{text:?}");
    }
}

#[track_caller]
fn assert_shows_the_name(ran: &Ran) {
    assert_is_plain(ran);
    assert!(ran.stdout.contains(SHOWN) || ran.stderr.contains(SHOWN), "{}{}", ran.stdout, ran.stderr);
}

#[test]
fn a_name_in_a_file_is_escaped_in_tables_and_exact_in_json() {
    let folder = tempfile::tempdir().unwrap();
    copy_tree(&fixture("volume/svt_version_1"), folder.path());
    let volume = folder.path().join("svt.json");
    let mut description = read_json(&volume);
    description["attributes"][0]["channels"][0]["grid"] = NAME.into();
    std::fs::write(&volume, description.to_string()).unwrap();

    let atlas = folder.path().join("sheet.json");
    let sheet = json!({"frames": {NAME: {"frame": {"x": 0, "y": 0, "w": 8, "h": 8}}}, "meta": {"image": "sheet.png"}});
    std::fs::write(&atlas, sheet.to_string()).unwrap();
    let halves = image::RgbaImage::from_fn(16, 16, |x, _| image::Rgba([if x < 8 { 255 } else { 0 }, 0, 0, 255]));
    halves.save(folder.path().join("sheet.png")).unwrap();

    for (subject, file, items) in [("volume", &volume, "grids"), ("atlas", &atlas, "frames")] {
        assert_shows_the_name(&run(&[&subject, &"info", file]));
        assert_is_plain(&run(&[&subject, &"check", file]));
        let ran = run(&[&subject, &"info", file, &"--json"]).exits(0);
        assert_is_plain(&ran);
        assert_eq!(ran.json()[items][0]["name"], NAME);
    }
}

#[test]
#[cfg(unix)]
fn a_files_name_is_escaped_in_reports_warnings_and_errors() {
    let folder = tempfile::tempdir().unwrap();
    let path = |ending: &str| folder.path().join(format!("{NAME}{ending}"));
    for ending in ["_1.vdb", "_3.vdb"] {
        std::fs::copy(fixture("volume/half_zip.vdb"), path(ending)).unwrap();
    }
    for command in ["info", "check", "cost"] {
        assert_shows_the_name(&run(&[&"volume", &command, &folder.path()]).exits(0));
    }
    assert_shows_the_name(&run(&[&"volume", &"export", &folder.path(), &"-o", &path("")]).exits(0));
    std::fs::write(path(".schem"), crate::world::small_schematic()).unwrap();
    assert_shows_the_name(&run(&[&"world", &"info", &path(".schem")]).exits(0));
    for subject in ["volume", "atlas", "world"] {
        assert_shows_the_name(&run(&[&subject, &"info", &path(".missing")]).exits(2));
        assert_shows_the_name(&run(&[&subject, &"info", &"one", &path(" too many")]).exits(2));
    }
}
