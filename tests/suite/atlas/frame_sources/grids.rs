//! Cutting by the size or the number of cells.

use image::RgbaImage;
use seamscope::support::Verdict;

use super::{open, rects};
use crate::atlas::{Scratch, noise, rect, repaired, report};

#[test]
fn cells_share_out_the_whole_image() {
    let scratch = Scratch::new();
    scratch.save("a.png", &noise(32, 10, true, 1));
    let cut = |flags| open(&scratch, "a.png", flags).unwrap();
    assert_eq!(rects(&cut("--cells 2x1 --margin 1 --spacing 2")), [rect(1, 1, 14, 8), rect(17, 1, 14, 8)]);
    let thirds = cut("--cells 3x1");
    assert_eq!(rects(&thirds), [rect(0, 0, 11, 10), rect(11, 0, 10, 10), rect(21, 0, 11, 10)]);
    assert!(thirds.notes[0].contains("doesn't divide") && thirds.guess_to_confirm().is_none());
    assert!(open(&scratch, "a.png", "--cells 1x11").unwrap_err().to_string().contains("don't fit"));
}

#[test]
fn art_in_a_partial_cell_is_never_clean_and_survives_a_repair() {
    let scratch = Scratch::new();
    scratch.save("a.png", &noise(21, 8, true, 1));
    let sheet = open(&scratch, "a.png", "--grid 8x8").unwrap();
    assert!(sheet.notes[0].contains("5 more texels on the right"), "{:?}", sheet.notes);
    assert_eq!(report(&sheet, "--max-lod 0 --filter nearest").verdict, Verdict::NotChecked);
    assert!(repaired(&sheet, "").pages[0].colour().image == sheet.pages[0].colour().image);

    scratch.save("a.png", &RgbaImage::from_fn(21, 8, |x, _| [255 * u8::from(x < 16); 4].into()));
    let sheet = open(&scratch, "a.png", "--grid 8x8").unwrap();
    assert_eq!((sheet.notes.len(), report(&sheet, "--max-lod 0 --filter nearest").verdict), (1, Verdict::Clean));
}
