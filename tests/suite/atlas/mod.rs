//! The Atlas workspace, its command line and its models.

mod app;
mod bad_input;
mod compression;
mod corpus;
mod depth;
mod documents;
mod drop_in;
mod findings;
mod folders;
mod formats;
mod gpu;
mod guesses;
mod hidden_colour;
mod map_files;
mod maps;
mod measure;
mod pack;
mod reference;
mod repack;
mod repair;

use std::path::{Path, PathBuf};

use clap::{Args, FromArgMatches};
use glam::UVec2;
use image::RgbaImage;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use seamscope::atlas::report::check::{Report, check};
use seamscope::atlas::sheet::Format;
use seamscope::atlas::{self, Frame, MapImage, Page, Sheet, TexelRect};
use seamscope::project::source_at;
use seamscope::support::Progress;

/// Settings as they are typed on the command line.
fn flags<Settings: Args + FromArgMatches>(typed: &str) -> Settings {
    let command = Settings::augment_args(clap::Command::new("test").no_binary_name(true));
    Settings::from_arg_matches(&command.try_get_matches_from(typed.split_whitespace()).unwrap()).unwrap()
}

fn load(path: impl AsRef<Path>) -> Sheet {
    atlas::load(&source_at(path.as_ref()), &flags(""), &Progress::default()).unwrap()
}

fn report(sheet: &Sheet, typed: &str) -> Report {
    check(sheet, &flags(typed), &Progress::default()).unwrap().report
}

fn packed(source: &Sheet, typed: &str) -> Sheet {
    atlas::fix::pack::pack(source, &flags(typed), &Progress::default()).unwrap()
}

fn repaired(source: &Sheet, typed: &str) -> Sheet {
    atlas::fix::repair::repair(source, &flags(typed), &Progress::default()).unwrap()
}

/// Opaque red in the first rect, opaque green in the others, and transparent between them.
fn red_among_green(side: u32, rects: &[TexelRect]) -> Sheet {
    let texel = |x, y| match rects.iter().position(|rect| rect.contains(UVec2::new(x, y))) {
        Some(0) => [255, 0, 0, 255],
        Some(_) => [0, 255, 0, 255],
        None => [0; 4],
    };
    sheet_of(RgbaImage::from_fn(side, side, |x, y| texel(x, y).into()), rects)
}

fn loose_decals() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("sample_data/decals")
}

fn rect(x: u32, y: u32, width: u32, height: u32) -> TexelRect {
    TexelRect::sized(UVec2::new(x, y), UVec2::new(width, height))
}

/// Random colours. Unless it is opaque, a third is transparent and a third soft.
fn noise(width: u32, height: u32, is_opaque: bool, seed: u64) -> RgbaImage {
    let mut random = Pcg32::seed_from_u64(seed);
    RgbaImage::from_fn(width, height, |_, _| {
        let [red, green, blue, alpha]: [u8; 4] = random.random();
        [red, green, blue, if is_opaque { 255 } else { [0, alpha, 255][random.random_range(0..3)] }].into()
    })
}

fn sheet_of(page: RgbaImage, rects: &[TexelRect]) -> Sheet {
    let mut sheet = Sheet::new(Format::JsonHash, "test");
    sheet.pages.push(Page::new(MapImage::new("test.png", page)));
    sheet.frames.extend(rects.iter().enumerate().map(|(index, rect)| Frame::new(format!("frame {index}"), 0, *rect)));
    sheet
}

fn loose_sheet(images: impl IntoIterator<Item = RgbaImage>) -> Sheet {
    let mut sheet = Sheet::new(Format::Loose, "test");
    for (index, image) in images.into_iter().enumerate() {
        sheet.frames.push(Frame::new(format!("{index}.png"), index, rect(0, 0, image.width(), image.height())));
        sheet.pages.push(Page::new(MapImage::new(&format!("{index}.png"), image)));
    }
    sheet
}

/// A frame as an engine draws it: upright, unmirrored and at its source size, with nothing under what is
/// transparent.
fn drawn(sheet: &Sheet, frame: &Frame) -> RgbaImage {
    use image::imageops;
    let [x, y, width, height] = frame.rect.to_array();
    let mut art = imageops::crop_imm(&*sheet.pages[frame.page].colour().image, x, y, width, height).to_image();
    for _ in 0..frame.rotation / 90 {
        art = imageops::rotate270(&art);
    }
    art = if frame.flip.x { imageops::flip_horizontal(&art) } else { art };
    art = if frame.flip.y { imageops::flip_vertical(&art) } else { art };
    art.pixels_mut().filter(|texel| texel[3] == 0).for_each(|texel| texel.0 = [0; 4]);
    let mut whole = RgbaImage::new(frame.source_size.x, frame.source_size.y);
    imageops::replace(&mut whole, &art, frame.offset.x.into(), frame.offset.y.into());
    whole
}

#[track_caller]
fn assert_draws_the_same(source: &Sheet, result: &Sheet) {
    assert_eq!(source.frames.len(), result.frames.len());
    for old in &source.frames {
        let new = result.frames.iter().find(|new| new.label() == old.label()).expect("every name is kept");
        assert!(drawn(source, old) == drawn(result, new), "{} has changed", old.name);
    }
}

/// A copy of a folder below `tests/fixtures/atlas`.
fn copy_of(folder: &str) -> Scratch {
    let scratch = Scratch::new();
    for file in crate::common::fixture("atlas").join(folder).read_dir().unwrap().flatten() {
        std::fs::copy(file.path(), scratch.path("").join(file.file_name())).unwrap();
    }
    scratch
}

/// A copy of an input that once came to harm.
fn case(name: &str) -> Scratch {
    copy_of(&format!("cases/{name}"))
}

/// A folder that goes away with the test.
struct Scratch(tempfile::TempDir);

impl Scratch {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
        self.path(name)
    }

    fn save(&self, name: &str, image: &RgbaImage) -> PathBuf {
        let mut bytes = std::io::Cursor::new(Vec::new());
        image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
        self.write(name, bytes.into_inner())
    }

    fn text(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    fn bytes(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    /// Of the files below a folder, but for hidden ones.
    fn names(&self, folder: &str) -> Vec<String> {
        let names = self.files(folder).into_iter().map(|(path, _)| path.to_str().unwrap().replace('\\', "/"));
        names.filter(|name| !name.starts_with('.') && !name.contains("/.")).collect()
    }

    /// Every file below a folder, with its content.
    fn files(&self, folder: &str) -> Vec<(PathBuf, Vec<u8>)> {
        let entries = walkdir::WalkDir::new(self.path(folder)).sort_by_file_name().into_iter().flatten();
        let files = entries.filter(|entry| entry.file_type().is_file());
        files
            .map(|file| {
                (file.path().strip_prefix(self.path(folder)).unwrap().into(), std::fs::read(file.path()).unwrap())
            })
            .collect()
    }

    /// Runs `seamscope atlas`, with each word that starts with `@` a path in this folder.
    fn run(&self, typed: &str) -> crate::common::Ran {
        let word = |word: &str| word.strip_prefix('@').map_or(word.into(), |name| self.path(name));
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_seamscope"));
        crate::common::Ran::from_command(command.arg("atlas").args(typed.split_whitespace().map(word)))
    }
}
