//! Folders of input files, which go away with the test.

use std::path::PathBuf;

use image::RgbaImage;

use super::noise;
use crate::common::fixture;

/// Each describes the same two frames, but for the last two.
pub const FIXTURES: [&str; 10] = [
    "hash.json",
    "array.json",
    "phaser.json",
    "starling.xml",
    "new.atlas",
    "old.atlas",
    "format2.plist",
    "format3.plist",
    "format0.plist",
    "page.png.meta",
];

pub fn fixture_text(name: &str) -> String {
    std::fs::read_to_string(fixture(&format!("atlas/{name}"))).unwrap()
}

/// A folder with one fixture and its page.
pub fn with_fixture(name: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.save("page.png", &noise(32, 16, false, 1));
    scratch.write(name, fixture_text(name));
    scratch
}

/// A copy of a folder below `tests/fixtures/atlas`.
pub fn copy_of(folder: &str) -> Scratch {
    let scratch = Scratch::new();
    for file in fixture("atlas").join(folder).read_dir().unwrap().flatten() {
        std::fs::copy(file.path(), scratch.path("").join(file.file_name())).unwrap();
    }
    scratch
}

/// A copy of an input that once came to harm.
pub fn case(name: &str) -> Scratch {
    copy_of(&format!("cases/{name}"))
}

/// A folder that goes away with the test.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
        self.path(name)
    }

    pub fn save(&self, name: &str, image: &RgbaImage) -> PathBuf {
        let mut bytes = std::io::Cursor::new(Vec::new());
        image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
        self.write(name, bytes.into_inner())
    }

    pub fn text(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    /// Of the files below a folder, but for hidden ones.
    pub fn names(&self, folder: &str) -> Vec<String> {
        let names = self.files(folder).into_iter().map(|(path, _)| path.to_str().unwrap().replace('\\', "/"));
        names.filter(|name| !name.starts_with('.') && !name.contains("/.")).collect()
    }

    /// Every file below a folder, with its content.
    pub fn files(&self, folder: &str) -> Vec<(PathBuf, Vec<u8>)> {
        let entries = walkdir::WalkDir::new(self.path(folder)).sort_by_file_name().into_iter().flatten();
        let files = entries.filter(|entry| entry.file_type().is_file());
        files
            .map(|file| {
                (file.path().strip_prefix(self.path(folder)).unwrap().into(), std::fs::read(file.path()).unwrap())
            })
            .collect()
    }

    /// Runs `seamscope atlas`, with each word that starts with `@` a path in this folder.
    #[cfg(feature = "cli")]
    pub fn run(&self, typed: &str) -> crate::common::Ran {
        let word = |word: &str| word.strip_prefix('@').map_or(word.into(), |name| self.path(name));
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_seamscope"));
        crate::common::Ran::from_command(command.arg("atlas").args(typed.split_whitespace().map(word)))
    }
}
