#!/usr/bin/env bash
# Fuzzes every parser, with the check and the fixes behind it, for a while each, starting from the fixtures. Needs cargo-fuzz and python3-pil.
#
# Usage: tools/fuzz.sh [SECONDS [PATTERN]]      (PATTERN picks parsers by file name, such as 'vdb|ktx2')
set -euo pipefail
cd "$(dirname "$0")/.."
seconds=${1:-60}
pattern=${2:-.}
fixtures=tests/fixtures
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
failed=0
# Safe Rust needs no sanitizer; overflow checks catch what it would get wrong.
target=(--fuzz-dir .fuzz --sanitizer none --debug-assertions --codegen-units 16 open)
cargo fuzz build "${target[@]}"

# The file to overwrite with each input, the folder of its companions, and the seeds.
fuzz() {
    local name=$1 companions=$2 && shift 2
    [[ $name =~ $pattern ]] || return 0
    mkdir -p "$scratch/$name/seeds"
    cp -r "$companions" "$scratch/$name/beside"
    cp "$@" "$scratch/$name/seeds"
    echo "== $name"
    SEAMSCOPE_FUZZ_FILE="$scratch/$name/beside/$name" RAYON_NUM_THREADS=1 \
        cargo fuzz run "${target[@]}" "$scratch/$name/seeds" -- -max_total_time="$seconds" -timeout=20 \
        -rss_limit_mb=2048 -close_fd_mask=1 -artifact_prefix=".fuzz/artifacts/$name-" 2>&1 |
        grep -a -E -A1 --no-group-separator 'panicked|ERROR|^Done|Test unit written' || failed=1
}

seeds=$scratch/seeds
tools/make_fuzz_seeds.py "$seeds"
mkdir -p .fuzz/artifacts "$scratch/nothing"
fuzz input.vdb "$scratch/nothing" $fixtures/volume/{empty,single_voxel,half_zip,vec3_half,bool_then_float}.vdb
fuzz input.nvdb "$scratch/nothing" $fixtures/volume/*.nvdb
fuzz bare.nvdb "$scratch/nothing" "$seeds"/bare.nvdb
fuzz svt.json $fixtures/volume/svt_version_1 $fixtures/volume/svt_version_1/svt.json
captured=$fixtures/volume/svt_version_2
fuzz captured.json $captured $captured/svt.json
fuzz page_table.dds $captured $captured/page_table.dds
fuzz brick_atlas.dds $captured $captured/brick_atlas.dds
fuzz dense.dds "$scratch/nothing" $captured/page_table.dds
for extension in nrrd vox schem litematic; do
    fuzz "input.$extension" "$scratch/nothing" "$seeds"/*."$extension"
done
for name in seamscope.toml baseline.json; do
    fuzz "$name" $fixtures/project_version_1 $fixtures/project_version_1/*"$name"
done
fuzz blocks_16x16x16.raw "$scratch/nothing" "$seeds"/blocks.grid
fuzz views.json "$scratch/nothing" "$seeds"/recording.views
fuzz level.dat "$seeds"/save "$seeds"/level.dat
fuzz r.0.0.mca "$scratch/nothing" "$seeds"/*.mca
for extension in gltf glb obj mtl fbx; do
    fuzz "model.$extension" "$seeds"/model "$seeds"/model/model."$extension"
done
cp $fixtures/atlas/cases/basis/*.ktx2 "$seeds"
for extension in ktx2 dds png tiff; do
    fuzz "input.$extension" "$scratch/nothing" "$seeds"/*."$extension"
done
for extension in json xml atlas plist; do
    fuzz "page.$extension" "$seeds"/page $fixtures/atlas/*."$extension"
done
for extension in tsx tmj ldtk fnt tscn; do
    fuzz "page.$extension" "$seeds"/page "$seeds"/*."$extension"
done
fuzz msdf.json "$seeds"/page "$seeds"/msdf.json
fuzz page.png.meta "$seeds"/page $fixtures/atlas/page.png.meta
exit $failed
