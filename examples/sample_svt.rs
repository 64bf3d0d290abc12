//! Builds a sparse volume texture and samples it on the CPU, as a GPU would.
//!
//! `cargo run --no-default-features --example sample_svt -- [smoke.vdb]`
#![allow(clippy::print_stdout, reason = "it prints its samples")]

use std::error::Error;
use std::path::PathBuf;

use seamscope::project::source_at;
use seamscope::support::Progress;
use seamscope::volume::{self, SvtSettings, VolumeReadSettings};

fn main() -> Result<(), Box<dyn Error>> {
    let path = PathBuf::from(std::env::args_os().nth(1).unwrap_or("sample:smoke_plume.vdb".into()));
    let progress = Progress::default();

    let smoke = volume::open(&source_at(&path), &VolumeReadSettings::default(), &progress)?;
    let svt = volume::build(&smoke, &SvtSettings::default(), &progress)?;
    let channel = svt.channel_names().next().ok_or("it has no channel")?;
    println!("{channel}, with {} mips", svt.mip_count());

    // Up the middle of the first grid. Voxel i has its centre at i + 0.5.
    let info = volume::describe(&smoke, &[]);
    let [min, max] = info.grids[0].bbox.ok_or("its first grid is empty")?;
    let low = min.as_dvec3();
    let high = max.as_dvec3() + 1.0;
    for share in [0.1, 0.3, 0.5, 0.7, 0.9] {
        let position = low.midpoint(high).with_y(low.y + share * (high.y - low.y));
        let fine = svt.sample(0, position, 0);
        let coarse = svt.sample(0, position, 2);
        println!("at {position:.1}: {fine:.4} at mip 0, {coarse:.4} at mip 2");
    }
    Ok(())
}
