//! Files that the user names.

use std::fs;

use seamscope::support::output::{self, Batch, FileKind};
use seamscope::world::View;
use seamscope::world::write_csv;

use super::tree;
#[cfg(feature = "cli")]
use crate::common::run;

#[test]
fn no_spelling_of_a_path_overwrites_an_input() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::create_dir_all(path("a/deep")).unwrap();
    fs::write(path("a/s.png"), "art").unwrap();
    let mut spellings = vec!["a/s.png", "a/./s.png", "a/new/../s.png", "x/y/../../a/deep/../s.png"];
    if path("A/S.PNG").exists() {
        spellings.push("A/new/../S.PNG");
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("a/s.png", path("soft.png")).unwrap();
        std::os::unix::fs::symlink("a/deep", path("linked")).unwrap();
        fs::hard_link(path("a/s.png"), path("hard.png")).unwrap();
        spellings.extend(["soft.png", "hard.png", "linked/../s.png", "new/../linked/new/../../s.png"]);
    }
    let before = tree(folder.path());
    for spelling in spellings {
        let written = output::write_atomically(&path(spelling), &[path("a/s.png").into()], |out| out.write_all(b"new"));
        assert!(written.is_err_and(|error| error.to_string().contains("is an input")), "{spelling}");
        assert_eq!(tree(folder.path()), before, "{spelling}");
    }
    output::write_atomically(&path("a/new/../t.png"), &[], |out| out.write_all(b"new")).unwrap();
    assert_eq!(super::listed(&path("a")), ["deep", "s.png", "t.png"]);
}

#[test]
#[cfg(feature = "cli")]
fn an_extension_is_checked_before_the_input_is_read() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    fs::write(path("broken.vdb"), "").unwrap();
    for subject in ["volume", "atlas", "world"] {
        run(&[&subject, &"render", &path("broken.vdb"), &"-o", &path("new/s.json")]).refuses(&["s.json", ".png"]);
    }
    assert_eq!(tree(folder.path()).len(), 1);
}

#[test]
fn an_extension_must_fit() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    assert!(View::write_all(&[], &path("level.dat"), &[]).unwrap_err().to_string().contains(".json"));
    assert!(write_csv(&[1], &path("views.json"), &[]).unwrap_err().to_string().contains(".csv"));
    assert!(tree(folder.path()).is_empty());
    for (name, fits) in [("a.HTML", true), ("a.htm", true), ("a", true), ("a.json", false), ("a.html/", false)] {
        assert_eq!(output::check_file(&path(name), FileKind::Html, &[]).is_ok(), fits, "{name}");
    }
}

#[test]
fn two_files_of_one_output_never_share_a_name() {
    let folder = tempfile::tempdir().unwrap();
    let mut batch = Batch::new(&[]);
    batch.add(&folder.path().join("page.png"), |_| Ok(())).unwrap();
    let second = batch.add(&folder.path().join("new/../PAGE.png"), |_| Ok(()));
    assert!(second.unwrap_err().to_string().contains("two files"));
}
