//! From a sequence that is over budget to files that fit.

use super::copied_commands::set_number;
use crate::common::{Window, fixture, run};

#[test]
fn an_artist_reads_one_answer_and_fits_the_sequence() {
    let out = tempfile::tempdir().unwrap();
    let mut window = Window::open(&["sample:fireball_02.vdb".into()]);
    window.click("Measure all 8 frames");
    window.is_green("All 8 frames fit");
    window.shows("/s at 24 fps");
    window.shows("are the smallest that lose nothing that shows");

    set_number(&mut window, "Budget", "0.05");
    window.shows("Fault: Frames ");
    window.lacks("All 8 frames fit");
    window.click("Make it fit…");
    window.type_into("Fit and write to", out.path().to_str().unwrap());
    window.click("Fit and write");
    window.shows("Wrote 8 files");
    window.shows(" dB");
    run(&[&"volume", &"check", &out.path(), &"--budget", &"0.05"]).exits(0);

    window.click("Compare with the source");
    window.is_green("All 8 frames fit");
}

#[test]
fn findings_names_the_frame_that_lacks_a_grid() {
    Window::open(&[fixture("volume/lacks_grid")]).shows("Frame 1002 has no temperature");
}

#[test]
fn bc4_is_drawn_with_no_seam_until_its_blocks_are_put_out_of_line() {
    let mut window = Window::open(&[fixture("volume/half_blosc.vdb")]);
    window.click("Format bc4");
    window.shows("No seams");
    window.click("Border 1");
    window.shows("different BC4 blocks");
    window.click("Try the remedy");
    window.shows("No seams");
}
