//! Named outputs in a folder.

use std::fs;
use std::path::PathBuf;

use seamscope::support::output::{FolderSettings, OutputFolder, StaleFiles};
use seamscope::support::{Error, Result, Source};

use super::{copy_tree, listed, tree};
use crate::common::fixture;

const RECORD: &str = ".seamscope-hero.json";

/// An output folder, with room around it.
struct Out {
    around: tempfile::TempDir,
    settings: FolderSettings,
    inputs: Vec<Source>,
}

impl Out {
    fn new() -> Self {
        let around = tempfile::tempdir().unwrap();
        let settings = FolderSettings::new(around.path().join("out"));
        Self { around, settings, inputs: Vec::new() }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.settings.folder.join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn put(&self, name: &str, content: &str) {
        fs::create_dir_all(&self.settings.folder).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    fn listed(&self) -> Vec<String> {
        listed(&self.settings.folder)
    }

    fn stage(&self, name: &str, files: &[(&str, &str)]) -> Result<OutputFolder> {
        let mut output = OutputFolder::new(&self.settings, name, &self.inputs)?;
        output.adopt(|_| vec!["old.png".to_owned(), "old-1.png".to_owned(), "../old.png".to_owned()]);
        files.iter().try_for_each(|(file, content)| output.add(file, content.as_bytes()))?;
        Ok(output)
    }

    fn write(&self, name: &str, files: &[(&str, &str)]) -> Result<StaleFiles> {
        self.stage(name, files)?.commit()
    }

    #[track_caller]
    fn needs_force(&self, name: &str, files: &[(&str, &str)], in_the_way: &[&str]) {
        let before = tree(self.around.path());
        let error = self.write(name, files).unwrap_err();
        assert!(error.to_string().contains("--force") && error.to_string().contains(in_the_way[0]), "{error}");
        let expected: Vec<PathBuf> = in_the_way.iter().map(|name| self.path(name)).collect();
        assert!(matches!(&error, Error::WouldReplace { files } if *files == expected), "{error:?}");
        assert_eq!(tree(self.around.path()), before);
    }
}

#[test]
fn earlier_output_is_replaced_whole_and_nothing_else_is_touched() {
    let out = Out::new();
    out.put("notes.txt", "mine");
    out.write("enemy", &[("enemy.png", "1")]).unwrap();
    out.write("hero", &[("hero.png", "1"), ("hero-1.png", "1"), ("maps/deep/normal.png", "1")]).unwrap();
    let stale = out.write("hero", &[("hero.png", "2")]).unwrap();
    assert_eq!(stale.removed, [out.path("hero-1.png"), out.path("maps/deep/normal.png")]);
    assert_eq!(out.listed(), ["enemy.png", "hero.png", "notes.txt"]);
    assert_eq!(out.read("hero.png"), "2");
    assert_eq!(tree(&out.settings.folder).len(), 5, "two records are all that is hidden");
}

#[test]
fn foreign_and_changed_files_are_replaced_only_with_force_and_never_removed() {
    let mut out = Out::new();
    out.write("hero", &[("hero.png", "1"), ("hero-1.png", "1")]).unwrap();
    for name in ["hero.png", "hero-1.png", "hero.json", "same.csv"] {
        out.put(name, "x");
    }
    let files = [("hero.json", "2"), ("hero.png", "2"), ("new/file", "2"), ("same.csv", "x")];
    out.needs_force("hero", &files, &["hero.json", "hero.png"]);
    out.settings.force = true;
    assert_eq!(out.write("hero", &files).unwrap().left, [out.path("hero-1.png")]);
    assert_eq!(["hero.json", "hero.png", "hero-1.png"].map(|name| out.read(name)), ["2", "2", "x"]);
}

#[test]
fn an_input_is_neither_replaced_nor_removed_even_with_force() {
    let mut out = Out::new();
    out.write("hero", &[("hero.png", "1")]).unwrap();
    out.inputs.push(out.path("hero.png").into());
    out.settings.force = true;
    assert!(out.write("hero", &[("hero.png", "2")]).unwrap_err().to_string().contains("is an input"));
    out.write("hero", &[("hero.ktx2", "2")]).unwrap();
    assert_eq!(out.read("hero.png"), "1");
}

#[test]
fn one_output_never_silently_breaks_another() {
    let mut out = Out::new();
    out.write("hero", &[("page.png", "1")]).unwrap();
    out.needs_force("enemy", &[("page.png", "2")], &["page.png"]);
    out.write("enemy", &[("page.png", "1")]).unwrap();
    out.needs_force("hero", &[("page.png", "2")], &["page.png"]);
    out.write("hero", &[("hero.png", "1")]).unwrap();
    assert_eq!(out.read("page.png"), "1");

    out.settings.force = true;
    out.write("enemy", &[("hero.png", "2")]).unwrap();
    out.settings.force = false;
    out.write("enemy", &[("hero.png", "3")]).unwrap();
    out.write("hero", &[("other.png", "1")]).unwrap();
    assert_eq!(out.listed(), ["hero.png", "other.png"]);
}

#[test]
fn unrecorded_output_counts_as_ours_until_there_is_a_record() {
    let out = Out::new();
    for name in ["old.png", "old-1.png", "../old.png"] {
        out.put(name, "1");
    }
    out.write("hero", &[("old.png", "2")]).unwrap();
    assert_eq!(out.listed(), ["old.png"]);
    assert_eq!(out.read("../old.png"), "1");
    out.needs_force("enemy", &[("old.png", "3")], &["old.png"]);
    out.put("old.png", "retouched");
    out.needs_force("hero", &[("old.png", "3")], &["old.png"]);
}

#[test]
fn a_record_that_cannot_be_read_loses_nothing() {
    let damage: [fn(&str) -> String; 2] =
        [|record| record[..40].to_owned(), |record| record.replace("\"version\": 1", "\"version\": 2")];
    for damage in damage {
        let out = Out::new();
        out.write("hero", &[("old.png", "1"), ("old-1.png", "1")]).unwrap();
        out.write("enemy", &[("old-1.png", "1")]).unwrap();
        out.put(RECORD, &damage(&out.read(RECORD)));
        out.write("enemy", &[("enemy.png", "1")]).unwrap();
        out.needs_force("hero", &[("old.png", "2")], &["old.png"]);
        out.write("hero", &[("old.png", "1")]).unwrap();
        assert_eq!(out.listed(), ["enemy.png", "old-1.png", "old.png"]);
    }
}

#[test]
fn nothing_outside_the_folder_is_written_or_removed() {
    let out = Out::new();
    let outside = out.around.path().join("art.png");
    fs::write(&outside, "1").unwrap();
    let mut names = vec!["../art.png", outside.to_str().unwrap()];
    #[cfg(unix)]
    {
        fs::create_dir(&out.settings.folder).unwrap();
        std::os::unix::fs::symlink("..", out.path("up")).unwrap();
        names.push("up/art.png");
    }
    for name in names {
        assert!(out.write("hero", &[(name, "2")]).unwrap_err().to_string().contains("outside"), "{name}");
        out.write("hero", &[("listed.png", "1")]).unwrap();
        out.put(RECORD, &out.read(RECORD).replace("\"listed.png\"", &format!("{name:?}")));
        out.write("hero", &[("hero.png", "1")]).unwrap();
        assert_eq!(fs::read(&outside).unwrap(), b"1", "{name}");
    }
}

#[test]
fn a_commit_that_fails_half_way_is_undone() {
    let out = Out::new();
    out.write("hero", &[("hero.png", "1"), ("stale.png", "1")]).unwrap();
    let before = tree(out.around.path());
    let output = out.stage("hero", &[("hero.png", "2"), ("new/page.png", "2"), ("last/page.png", "2")]).unwrap();
    // As a clean build would, at the wrong moment.
    fs::remove_dir_all(out.path("last")).unwrap();
    assert!(output.commit().unwrap_err().to_string().contains("page.png"));
    assert_eq!(tree(out.around.path()), before);
}

/// The fixture's digests are from the reference implementation of XXH64.
#[test]
fn version_1_of_the_record_is_read_and_written() {
    let stored = fixture("output_record_version_1");
    let out = Out::new();
    out.write("hero", &[("pages/hero-1.txt", "The second page.\n"), ("hero.json", "{}\n")]).unwrap();
    assert_eq!(tree(&out.settings.folder), tree(&stored));

    let out = Out::new();
    copy_tree(&stored, &out.settings.folder);
    out.write("hero", &[("hero.json", "[]")]).unwrap();
    assert_eq!(out.listed(), ["hero.json"]);
}
