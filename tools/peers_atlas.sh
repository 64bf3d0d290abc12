#!/usr/bin/env bash
# Prints the Atlas rows of docs/performance.md: packing against free-tex-packer-core, which npm installs
# in a temporary folder, and checking against decoding the same PNG. Each is a whole process.
#
# Usage: tools/peers_atlas.sh SPRITES      (a folder of PNGs; needs npm, hyperfine and python3-pil)
set -euo pipefail
sprites=$(cd "${1:?name a folder of sprites}" && pwd)
cd "$(dirname "$0")/.."
cargo build --quiet --release
seamscope=${CARGO_TARGET_DIR:-$PWD/target}/release/seamscope
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
tools/tile_atlas.py "$sprites" 4096 "$scratch/tiled.json"
cd "$scratch"
cp tiled.png bare.png
ln -s "$sprites" sprites
ln -s "$seamscope" seamscope

npm install --silent --prefix . free-tex-packer-core@0.3.9
cat >peer.js <<'JS'
const fs = require("fs");
const images = fs.readdirSync("sprites").map((path) => ({ path, contents: fs.readFileSync(`sprites/${path}`) }));
const options = { packer: "OptimalPacker", padding: 9, allowRotation: false, allowTrim: false, width: 2048, height: 2048 };
require("free-tex-packer-core")(images, options, (files, error) => {
  if (error) throw error;
  files.forEach((file) => fs.writeFileSync(file.name, file.buffer));
});
JS

# A check that finds bleeding exits with 1, so the timing ignores failures and these runs show them.
node peer.js
./seamscope atlas pack sprites -o ours >/dev/null
./seamscope atlas check tiled.json >/dev/null || [ $? = 1 ]

# The medians of our command and the peer's.
row() {
    hyperfine --shell none --warmup 1 --runs "$2" --ignore-failure --export-csv times.csv "$3" "$4" >/dev/null 2>&1
    awk -F, -v work="$1" 'NR > 1 { ms[NR] = $4 * 1000 }
        END { printf "%-34s %7.0f ms %7.0f ms %12.2f\n", work, ms[2], ms[3], ms[3] / ms[2] }' times.csv
}

printf '%-34s %10s %10s %12s\n' Work Ours Peer 'Peer / ours'
row 'Pack at LOD 4, check included' 5 './seamscope atlas pack sprites -o ours' 'node peer.js'
row 'The same with --tight' 3 './seamscope atlas pack sprites -o ours --tight' 'node peer.js'
row 'Check 4096x4096, LOD 0-5; decode' 15 './seamscope atlas check tiled.json --max-lod 5' \
    './seamscope atlas info bare.png --guess whole'
