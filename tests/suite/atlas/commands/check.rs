//! What `check` prints and writes, and what a fix says of its result.

use crate::atlas::Scratch;

#[test]
fn check_exits_by_its_verdict_and_prints_a_line_for_each_file() {
    let scratch = Scratch::new();
    assert!(scratch.run("check sample:decals_clean.json").exits(0).stdout.contains("Clean to LOD 4"));
    scratch.run("check sample:decals.json --max-lod 0").exits(0);
    scratch.run("check sample:decals.json --threshold 1").exits(0);
    scratch.run("check sample:decals_tiles_bc1.json --compress none").exits(0);
    let ran = scratch.run("check sample:decals_halo.json sample:decals_tiles_bc1.json --json").exits(1);
    let reports: Vec<serde_json::Value> = ran.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!([&reports[0]["method"], &reports[1]["method"]], ["filtered", "alone"]);
    assert_eq!(reports[0]["frames"][0]["halo"].as_array().unwrap().len(), 5);
    assert!(reports[1]["frames"][0]["compression_error"][0].as_f64().unwrap() > 0.0);
}

#[test]
fn a_fix_says_what_would_undo_it() {
    let scratch = Scratch::new();
    let warns = |typed: &str| scratch.run(&format!("{typed} -o @out")).exits(0).stdout.contains("Don't block-compress");
    assert!(!warns("pack sample:decals.json") && warns("pack sample:decals.json --tight"));
    assert!(warns("repair sample:decals_clean.json") && !warns("repair sample:decals_clean.json --max-lod 2"));
    assert!(scratch.run("repair sample:decals.json -o @out").exits(0).stdout.contains("too narrow for LOD 4"));

    scratch.run("pack sample:decals_embossed.json --compress bc3 -o @blocks").exits(0);
    let ran = scratch.run("repair @blocks/decals_embossed.ktx2 -o @again --compress none").exits(0);
    assert!(ran.stderr.contains("decals_embossed.ktx2 is block-compressed"), "{}", ran.stderr);
}

#[test]
fn the_html_report_lists_every_files_verdict_first() {
    let scratch = Scratch::new();
    scratch.run("check sample:decals_clean.json sample:decals_halo.json @gone.json --report @all.html").exits(2);
    let page = scratch.text("all.html");
    let list = page.split_once("</nav>").unwrap().0;
    assert!(
        ["1 of 3 files pass", "Clean to LOD 4", "Halos, but", "Not checked"].iter().all(|part| list.contains(part))
    );
    assert!(page.contains(r#"<td class="bad">"#), "the halos are marked");
    scratch.run("check @gone.json --report @all.html").exits(2);
    assert_eq!(scratch.text("all.html"), page);
}
