//! Every shader goes through naga.

use std::collections::BTreeSet;

use super::files::{PASSES, PIECES, Shader, WORLD_MARKS};

#[test]
fn every_pass_is_valid_with_any_two_switches_and_with_all() {
    for pass in PASSES {
        let all = (1_u32 << pass.switches.len()) - 1;
        for variant in (0..=all).filter(|variant| variant.count_ones() <= 2 || *variant == all) {
            let is_on = |(index, _): &(usize, &&str)| variant >> index & 1 != 0;
            let switches: Vec<&str> = pass.switches.iter().enumerate().filter(is_on).map(|(_, name)| *name).collect();
            let module =
                pass.compose(&switches).unwrap_or_else(|error| panic!("{} with {switches:?}: {error}", pass.file));
            assert_eq!(module.entry_points.len(), 2, "{} has a vertex and a fragment stage", pass.file);
        }
    }
}

#[test]
fn a_broken_shader_or_an_unknown_switch_is_refused() {
    let broken = Shader { file: "broken.wgsl", source: "fn half() -> f32 { return vec2f(0.5); }", switches: &[] };
    assert!(broken.compose(&[]).is_err());
    assert!(WORLD_MARKS.compose(&["LINE"]).unwrap_err().contains("no switch LINE"));
}

#[test]
fn every_file_and_switch_is_listed() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders")).unwrap();
    let files: BTreeSet<String> = folder.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    assert_eq!(files, PASSES.iter().chain(PIECES).map(|shader| shader.file.to_owned()).collect());
    for pass in PASSES {
        for switch in pass.source.lines().filter_map(|line| Some(line.strip_prefix('#')?.split_once("def ")?.1)) {
            assert!(pass.switches.contains(&switch), "{} doesn't list {switch}", pass.file);
        }
    }
}
