use super::run_within;
use crate::atlas::scratch::Scratch;

#[test]
fn a_dense_line_is_refused_before_it_is_cut_into_leaves() {
    let scratch = Scratch::new();
    scratch.write("line_4000000x1x1.raw", vec![7; 4_000_000]);
    run_within(100, &scratch.path(""), "volume check line_4000000x1x1.raw").refuses(&["side of a dense volume"]);
}
