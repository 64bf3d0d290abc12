//! Tiles in BC4.

use std::collections::HashSet;
use std::fs;

use glam::{DVec3, IVec3};
use seamscope::support::Progress;
use seamscope::volume::{self, SvtSettings, TexelFormat};

use super::{Field, fit, number, report, worst_megabytes};
use crate::common::{fixture, read_json, run};
use crate::volume::commands::export_reader::Ktx2;
use crate::volume::commands::faults_in;
use crate::volume::{SMOKE, open};

#[test]
fn blocks_that_line_up_with_the_tiles_leave_no_seam_and_others_do() {
    let file = fixture("volume/float_blosc.vdb");
    for tile in ["4", "12", "16", "64"] {
        let checked = report("check", &file, &["--format", "bc4", "--tile", tile], 0);
        assert!(checked["errors"]["seam"] == 0.0 && number(&checked["errors"]["quantisation"]) > 1.0 / 255.0);
    }
    for (tile, border) in [("14", "1"), ("16", "1"), ("14", "2")] {
        let checked = report("check", &file, &["--format", "bc4", "--tile", tile, "--border", border], 1);
        assert_eq!(faults_in(&checked), ["compression"], "tiles of {tile} with a border of {border}");
    }
    run(&[&"volume", &"check", &file, &"--tile", &"65"]).refuses(&["from 4 to 64"]);
    run(&[&"volume", &"check", &file, &"--format=bc4", &"--mips=atlas"]).refuses(&["in bc4"]);
}

#[test]
fn a_fit_for_bc4_is_checked_as_bc4() {
    let out = tempfile::tempdir().unwrap();
    let file = fixture("volume/float_blosc.vdb");
    let budget = worst_megabytes(&file, &["--format", "bc4"]) * 0.7;
    assert_eq!(fit(&file, budget, out.path(), &["--format", "bc4"])["format"], "bc4");
    run(&[&"volume", &"fit", &file, &"--format=bc4", &"--tile=14", &"-o", &out.path()]).refuses(&["4 divides"]);
}

#[test]
fn it_takes_about_a_third_of_f16() {
    let [halves, blocks] =
        ["f16", "bc4"].map(|format| number(&report("check", SMOKE, &["--format", format], 0)["bytes"]["tiles"]));
    assert!((2.5..3.5).contains(&(halves / blocks)), "{halves} against {blocks}");
}

#[test]
fn it_streams_each_block_that_has_data() {
    let file = fixture("volume/moving/smoke_0001.vdb");
    let field = Field::open(&file);
    let checked = report("check", &file, &["--format", "bc4", "--tile", "64"], 0);
    let mut bytes = 0;
    for (mip, tiles) in checked["pages"].as_array().unwrap().iter().enumerate() {
        let with_data = field.voxels(0).filter(|voxel| field.voxel(*voxel) != 0.0);
        let block_of = |voxel: IVec3| ((voxel >> mip as i32) + IVec3::new(2, 2, 0)) >> IVec3::new(2, 2, 0);
        let blocks: HashSet<IVec3> = with_data.map(block_of).collect();
        bytes += 64 * blocks.len() + number(tiles) as usize * 17 * 17 * 68;
    }
    assert_eq!(checked["bytes"]["streamed"], bytes / 8);
}

#[test]
fn another_decoder_reads_from_an_export_what_is_sampled_here() {
    let file = fixture("volume/vec3_half.vdb");
    let out = tempfile::tempdir().unwrap();
    run(&[&"volume", &"export", &file, &"--format", &"bc4", &"-o", &out.path()]).exits(0);
    let description = read_json(&out.path().join("svt.json"));
    let origin: IVec3 = serde_json::from_value(description["origin"].clone()).unwrap();
    let table = Ktx2(fs::read(out.path().join("page_table.ktx2")).unwrap());
    let settings = SvtSettings { format: Some(TexelFormat::Bc4), ..Default::default() };
    let built = volume::build(&open(&file).unwrap(), &settings, &Progress::default()).unwrap();

    assert_eq!(description["attributes"].as_array().unwrap().len(), 3);
    for channel in 0..3 {
        let attribute = &description["attributes"][channel];
        let atlas = Ktx2(fs::read(out.path().join(attribute["file"].as_str().unwrap())).unwrap());
        let size = atlas.size(0).as_usizevec3();
        let mut texels = vec![0; size.element_product()];
        texture2ddecoder::decode_bc4(&atlas.0[atlas.word(80) as usize..], size.x, size.y * size.z, &mut texels)
            .unwrap();
        let [scale, bias] = ["scale", "bias"].map(|name| number(&attribute["channels"][0][name]));
        for voxel in Field::open(&file).voxels(0) {
            let entry = table.word(table.offset(0, (voxel - origin) / 16)).to_le_bytes();
            let slot = IVec3::new(entry[0].into(), entry[1].into(), entry[2].into());
            let texel = (slot * 20 + 2 + (voxel - origin) % 16).as_usizevec3();
            let red = texels[(texel.z * size.y + texel.y) * size.x + texel.x].to_le_bytes()[2];
            let sampled = f64::from(built.sample(channel, voxel.as_dvec3() + DVec3::splat(0.5), 0));
            assert!((f64::from(red) - (sampled - bias) / scale * 255.0).abs() < 1.01, "{voxel} of channel {channel}");
        }
    }
    let reopened = report("check", out.path(), &["--reference", file.to_str().unwrap()], 0);
    assert_eq!(reopened["errors"]["seam"], 0.0);
    assert_eq!(reopened["bytes"]["tiles"], report("check", &file, &["--format", "bc4"], 0)["bytes"]["tiles"]);
}
