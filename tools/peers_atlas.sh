#!/usr/bin/env bash
# Prints the Atlas rows of docs/performance.md: a pack, a check against decoding the same PNG, and a check with BC7
# against one without. Each is a whole process. The pack's peer is in no registry, and that page says how it was run.
#
# Usage: tools/peers_atlas.sh SPRITES      (a folder of PNGs; needs hyperfine and python3-pil)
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

/usr/bin/python3 - <<'PYTHON'
import json
import random

from PIL import Image

Image.frombytes("RGB", (4096, 4096), random.Random(1).randbytes(3 * 4096**2)).convert("RGBA").save("noisy.png")
corners = [(x, y) for y in range(2, 4096, 128) for x in range(2, 4096, 128)]
frames = {f"{x}_{y}": {"frame": {"x": x, "y": y, "w": 124, "h": 124}} for x, y in corners}
with open("noisy.json", "w") as out:
    json.dump({"frames": frames, "meta": {"image": "noisy.png"}}, out)
PYTHON

# A check that finds bleeding exits with 1, so the timing ignores failures and these runs show them.
./seamscope atlas pack sprites -o ours >/dev/null
./seamscope atlas check tiled.json >/dev/null || [ $? = 1 ]
./seamscope atlas check noisy.json --compress bc7 >/dev/null || [ $? = 1 ]

# The medians of two commands.
row() {
    hyperfine --shell none --warmup 1 --runs "$2" --ignore-failure --export-csv times.csv "$3" "$4" >/dev/null 2>&1
    awk -F, -v work="$1" 'NR > 1 { ms[NR] = $4 * 1000 }
        END { printf "%-34s %7.0f ms %7.0f ms %12.2f\n", work, ms[2], ms[3], ms[3] / ms[2] }' times.csv
}

printf '%-34s %10s %10s %12s\n' Work First Second 'Second / first'
row 'Pack at LOD 4; with --tight' 15 './seamscope atlas pack sprites -o ours' \
    './seamscope atlas pack sprites -o tight --tight'
row 'Check noise; with BC7' 5 './seamscope atlas check noisy.json' './seamscope atlas check noisy.json --compress bc7'
row 'Check 4096x4096, LOD 0-5; decode' 15 './seamscope atlas check tiled.json --max-lod 5' \
    './seamscope atlas info bare.png --guess whole'
