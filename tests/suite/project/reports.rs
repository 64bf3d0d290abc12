//! The reports that `--report` writes.

use quick_xml::events::Event;

use super::{run_in, tiles, write_atlas};
use crate::atlas::scratch::Scratch;
use crate::common::read_json;

/// It means something in HTML, in XML and in a URI.
const AWKWARD: &str = "a&b #1 'é'";

#[test]
fn one_run_writes_each_kind_with_names_as_text_and_changes_nothing_in_the_project() {
    let project = Scratch::new();
    write_atlas(&project, &format!("game/{AWKWARD}"), 0);
    write_atlas(&project, "game/roomy", 12);
    project.save("game/logo.png", &tiles(1));
    project.write("game/bad.atlas", "gone.png\nframe\nbounds: 0,0,1,1\n");
    let before = project.files("game");
    run_in(&project, "check game --report r.html --report r.sarif --report r.xml").exits(1);
    assert!(project.files("game") == before);

    let page = project.text("r.html");
    let place = |words: &str| page.find(words).unwrap_or_else(|| panic!("{words} is not in {page}"));
    assert!(
        place("a&amp;b") < place("bad.atlas") && place("bad.atlas") < place("roomy") && place("roomy") < place("logo")
    );
    assert_eq!(page.matches("data:image/png").count(), 2);

    let results = &read_json(&project.path("r.sarif"))["runs"][0]["results"];
    assert_eq!(
        [&results[0]["ruleId"], &results[0]["level"], &results[1]["ruleId"]],
        ["narrow_gutter", "error", "unreadable"]
    );
    assert_eq!(
        results[0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        "a%26b%20%231%20%27%C3%A9%27.json"
    );

    let xml = project.text("r.xml");
    let mut reader = quick_xml::Reader::from_str(&xml);
    let mut tags = Vec::new();
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) | Event::Empty(tag) => tags.push(tag.name().as_ref().to_owned()),
            Event::Eof => break,
            _ => {}
        }
    }
    assert_eq!(tags.join(" "), "testsuites testsuite testcase failure testcase error testcase testcase skipped");
    assert!(xml.contains(r#"tests="4" failures="1" errors="1" skipped="1""#), "{xml}");
}

#[test]
fn a_report_of_no_known_kind_is_refused_before_any_work() {
    run_in(&Scratch::new(), "check . --report r.txt").refuses(&[".sarif"]);
}
