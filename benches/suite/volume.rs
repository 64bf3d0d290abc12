//! Loading, building and checking a volume.
//!
//! The large one is the file that `SEAMSCOPE_FOG` names, which `tools/make_fog.py` writes. Without it,
//! the large one is the sample plume.

use std::path::{Path, PathBuf};

use criterion::Criterion;
use seamscope::project::source_at;
use seamscope::support::Progress;
use seamscope::volume::{self, SvtSettings, VolumeCheckSettings, VolumeReadSettings};

pub fn benchmarks(criterion: &mut Criterion) {
    let small = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/volume/float_blosc.vdb");
    let large = std::env::var_os("SEAMSCOPE_FOG").map_or_else(|| "sample:smoke_plume.vdb".into(), PathBuf::from);
    let progress = Progress::default();
    let settings = SvtSettings::default();
    for source in [small, large].map(|path| source_at(&path)) {
        let name = source.file_name();
        let load = || volume::open(&source, &VolumeReadSettings::default(), &progress).unwrap();
        criterion.bench_function(&format!("volume load/{name}"), |bencher| bencher.iter(load));

        let volume = load();
        let build = || volume::build(&volume, &settings, &progress).unwrap();
        criterion.bench_function(&format!("svt build/{name}"), |bencher| bencher.iter(build));

        let built = build();
        let check = || volume::check(&built, None, &VolumeCheckSettings::default(), &progress).unwrap();
        criterion.bench_function(&format!("svt check/{name}"), |bencher| bencher.iter(check));
    }
}
