//! From an image to the files that describe it.

use std::time::{Duration, SystemTime};

use seamscope::atlas::{DescriptionIndex, Format, Frame};
use seamscope::support::Source;

use super::{open, pack, rects};
use crate::atlas::{Scratch, fixture_text, load, noise, rect, with_fixture};

#[test]
fn a_neighbour_that_is_no_atlas_is_passed_over() {
    let scratch = with_fixture("new.atlas");
    std::fs::rename(scratch.path("new.atlas"), scratch.path("page.atlas")).unwrap();
    scratch.write("page.json", "{ com.badlogic.gdx.graphics.Color: { white: { r: 1, g: 1, b: 1, a: 1 } } }");
    scratch.write("page.tsx", "export const Page = () => <img src=\"page.png\" />; // 1 < 2");
    assert_eq!(load(scratch.path("page.png")).format, Format::Gdx);
    std::fs::remove_file(scratch.path("page.atlas")).unwrap();
    assert!(load(scratch.path("page.png")).is_guess);

    // A damaged atlas is not.
    scratch.write("page.json", &fixture_text("hash.json")[..80]);
    assert!(open(&scratch, "page.png", "").unwrap_err().to_string().contains("page.json"));
}

#[test]
fn a_spine_atlas_may_be_a_unity_text_asset() {
    let scratch = with_fixture("new.atlas");
    std::fs::rename(scratch.path("new.atlas"), scratch.path("page.atlas.txt")).unwrap();
    let sheet = load(scratch.path("page.png"));
    assert_eq!((sheet.format, &*sheet.name), (Format::Gdx, "page"));
    pack(&scratch, "page.atlas.txt", "--name new").unwrap();
    assert_eq!(load(scratch.path("out/new.atlas.txt")).frames.len(), 2);
}

#[test]
fn the_index_names_the_files_of_each_image_without_decoding_any() {
    let scratch = Scratch::new();
    for image in ["page.png", "page_2.png", "art/tiles.png"] {
        scratch.write(image, "no image");
    }
    scratch.write("page.json", fixture_text("hash.json"));
    scratch.write("a.tsx", r#"<tileset tilewidth="8" tileheight="8"><image source="art\TILES.png"/></tileset>"#);
    let index = DescriptionIndex::default();
    let names = |files: Vec<Source>| files.iter().map(Source::file_name).collect::<Vec<_>>();
    assert_eq!(names(index.describing(&scratch.path("page.png").into())), ["page.json"]);
    assert_eq!(names(index.describing(&scratch.path("art/tiles.png").into())), ["a.tsx"]);
    assert!(index.describing(&scratch.path("page_2.png").into()).is_empty());
    assert_eq!(names(index.described_by(&scratch.path("a.tsx").into())), ["tiles.png"]);
}

#[test]
#[cfg(unix)]
fn a_folder_is_listed_once_until_it_changes() {
    let scratch = Scratch::new();
    let image = Source::from(scratch.save("a.png", &noise(4, 4, true, 1)));
    let long_ago = SystemTime::now() - Duration::from_secs(60);
    let backdate = || std::fs::File::open(scratch.path("")).unwrap().set_modified(long_ago).unwrap();
    backdate();
    assert!(image.sibling("b.json").is_none());
    scratch.write("B.JSON", "");
    backdate();
    assert!(cfg!(target_os = "macos") || image.sibling("b.json").is_none());
    scratch.write("c.json", "");
    assert!(image.sibling("b.json").is_some());
}

#[test]
fn saved_frames_are_found_before_any_other_metadata_and_replace_no_one_elses_file() {
    let scratch = Scratch::new();
    scratch.save("one/a.png", &noise(8, 8, true, 1));
    scratch.save("two/b.png", &noise(8, 8, true, 2));
    let font = load(scratch.write(
        "f.fnt",
        "page id=0 file=\"one/a.png\"\npage id=1 file=\"two/b.png\"\nchar id=65 x=0 y=0 width=2 height=2",
    ));
    let drawn = [Frame::new("x".into(), 0, rect(1, 1, 3, 3)), Frame::new("x".into(), 1, rect(0, 0, 5, 5))];
    font.with_frames(&drawn).unwrap().save_frames().unwrap();
    assert_eq!(rects(&load(scratch.path("one/a.png"))), [drawn[0].rect, drawn[1].rect]);
    assert_eq!(rects(&load(scratch.path("two/b.png"))), [drawn[1].rect, drawn[0].rect]);

    scratch.write("two/b.frames.json", "{}");
    assert!(font.save_frames().unwrap_err().to_string().contains("didn't write"));
}

#[test]
fn frames_that_an_earlier_release_saved_still_open() {
    let scratch = with_fixture("page.frames.json");
    assert_eq!(rects(&load(scratch.path("page.png"))), [rect(1, 2, 3, 4)]);
}
