//! What a pack takes from a folder, and what it does to the folder that it writes in.

use serde_json::json;

use crate::atlas::{Scratch, case, copy_of, load, noise, report, with_fixture};

#[test]
fn a_pack_takes_every_image_or_names_what_it_left_out() {
    let scratch = Scratch::new();
    scratch.save("elsewhere/linked.png", &noise(4, 4, true, 1));
    for name in ["in/notes.psd", "in/._a.bmp", "in/.DS_Store", "in/a.bmp.meta"] {
        scratch.write(name, "not an image");
    }
    for name in ["a.bmp", "b.gif", "c.tif", "d.TIFF"] {
        noise(4, 4, true, 2).save(scratch.path("in").join(name)).unwrap();
    }
    let mut frames = vec!["a.bmp", "b.gif", "c.tif", "d.TIFF"];
    let mut left_out = vec!["notes.psd"];
    #[cfg(unix)]
    {
        for (target, link) in [("elsewhere", "in/more"), ("in", "in/self"), ("gone.png", "in/void.png")] {
            std::os::unix::fs::symlink(scratch.path(target), scratch.path(link)).unwrap();
        }
        frames.push("more/linked.png");
        left_out.extend(["self", "void.png"]);
    }
    let ran = scratch.run("pack @in -o @out --json").exits(0);
    assert_eq!(load(scratch.path("out/atlas.json")).frames.iter().map(|frame| &frame.name).collect::<Vec<_>>(), frames);
    assert_eq!(ran.json()["left_out"], json!(left_out));
    assert!(ran.stderr.contains("notes.psd"));

    scratch.run("pack @in -o @in/packed").exits(0);
    let again = scratch.run("pack @in -o @out --json").exits(0).json();
    assert_eq!(again["frames"], ran.json()["frames"]);
    assert!(again["left_out"].to_string().contains("packed/atlas.png"));
}

#[test]
fn earlier_output_is_replaced_whole_and_other_files_only_by_force() {
    let scratch = with_fixture("hash.json");
    scratch.write("out/notes.txt", "mine");
    scratch.run("pack @hash.json -o @out --max-size 16 --max-lod 1 --container ktx2").exits(0);
    assert_eq!(scratch.names("out").len(), 8);
    scratch.run("repair @hash.json -o @out").exits(0);
    assert_eq!(scratch.names("out"), ["hash.json", "notes.txt", "page.png"]);

    scratch.save("out/page.png", &noise(4, 4, true, 9));
    let before = scratch.files("out");
    scratch.run("pack @hash.json -o @out").refuses(&["page.png", "--force"]);
    assert!(scratch.files("out") == before);
    scratch.run("pack @hash.json -o @out --force").exits(0);
}

#[test]
fn the_output_of_0_1_0_still_opens_and_counts_as_ours() {
    let sprites = case("suffixes");
    let packed = copy_of("written_by_0.1.0/packed");
    let old = load(packed.path("atlas.json"));
    let old_report = report(&old, "");
    assert_eq!((old.frames.len(), old.pages.len(), old_report.max_lod), (4, 4, 2));
    assert!(
        old.frames.iter().all(|frame| frame.has_cell_fields()) && old_report.conditions.compress.to_string() == "bc3"
    );
    packed.write("atlas-9.png", "mine");
    packed.run(&format!("pack {} -o @.", sprites.path("").display())).exits(0);
    assert_eq!(packed.names(""), ["atlas-9.png", "atlas.json", "atlas.png", "atlas_uv.csv"]);

    let source = case("nearest_filter");
    let repaired = copy_of("written_by_0.1.0/repaired");
    repaired.run(&format!("repair {} -o @.", source.path("px.atlas").display())).exits(0);
    assert_eq!(repaired.names(""), ["px.atlas", "px.png"]);
}

#[test]
fn the_users_own_atlas_of_the_same_name_is_not_taken_for_ours() {
    for (folder, file) in [("nearest_filter", "px.atlas"), ("colour_profile", "s.json"), ("extra_data", "kids.xml")] {
        let source = case(folder);
        let game = case(folder);
        let before = game.files("");
        game.run(&format!("pack {} -o @.", source.path(file).display())).refuses(&[file, "--force"]);
        assert!(game.files("") == before);
    }
}

#[test]
fn a_page_from_our_encoder_does_not_make_the_users_metadata_ours() {
    let scratch = with_fixture("hash.json");
    scratch.save("out/mine.png", &noise(8, 8, true, 1));
    scratch.write("out/hash.atlas", "mine.png\nhand\nbounds:0,0,4,4\n");
    scratch.run("pack @hash.json -o @out").exits(0);
    assert_eq!(scratch.names("out"), ["hash.atlas", "hash.json", "hash_uv.csv", "mine.png", "page.png"]);
}

#[test]
fn names_stay_text_in_the_terminal_and_in_xml() {
    let scratch = case("control_characters");
    for command in
        ["info @ctl.json", "check @ctl.json", "repair @ctl.json -o @out", "pack @ctl.json -o @xml --metadata xml"]
    {
        let ran = scratch.run(command);
        let printed = ran.stdout + &ran.stderr;
        assert!(
            !printed.contains(|letter: char| letter.is_control() && letter != '\n') && !printed.contains("\nbreak")
        );
    }
    assert!(!scratch.path("xml").exists());
}
