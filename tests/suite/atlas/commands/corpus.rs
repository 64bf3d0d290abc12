//! Files that other programs wrote.

use crate::atlas::{Scratch, assert_draws_the_same, corpus_sheets, load, report};
use crate::common::{corpus, run};

#[test]
#[ignore = "needs the corpus"]
fn every_sheet_repacks_clean_with_its_art_unchanged() {
    for (path, _) in corpus_sheets() {
        let scratch = Scratch::new();
        let printed = run(&[&"atlas", &"pack", &path, &"-o", &scratch.path(""), &"--json"]).exits(0).json();
        let sheet = load(scratch.path(printed["metadata"].as_str().unwrap()));
        assert_draws_the_same(&load(&path), &sheet);
        let report = report(&sheet, "");
        assert!(report.passes() && printed["max_lod"] == report.max_lod, "{}", path.display());
    }
}

#[test]
#[ignore = "needs the corpus"]
fn dds_and_ktx2_files_open() {
    let files = ["dds", "ktx2"].into_iter().flat_map(|kind| corpus("atlas/gpu").join(kind).read_dir().unwrap());
    for path in files.map(|file| file.unwrap().path()).filter(|path| !path.ends_with("LICENSE.md")) {
        let ran = run(&[&"atlas", &"check", &path, &"--json"]);
        let name = path.to_str().unwrap();
        assert_eq!(ran.json()["method"], "alone", "{name}");
    }
    assert_eq!(load(corpus("atlas/gpu/ktx2/astc_ldr_6x6_arraytex_7_mipmap.ktx2")).pages.len(), 7);
}
