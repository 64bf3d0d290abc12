#!/usr/bin/env bash
# Times Seamscope against OpenVDB, side by side, and prints the volume rows of docs/performance.md.
# usage: tools/peers_volume.sh SMOKE_VDB   (the smoke.vdb among OpenVDB's sample models)
# Needs Debian's python3-openvdb, python3-numpy, libopenvdb-tools and hyperfine; tools/peers.sh installs them.
set -euo pipefail
smoke=$(realpath "$1")
cd "$(dirname "$0")/.."
cargo build --quiet --release
seamscope="${CARGO_TARGET_DIR:-target}/release/seamscope"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
fog="$scratch/fog.vdb"
/usr/bin/python3 tools/make_fog.py "$fog" >&2

row() { awk -v work="$1" -v ours="$2" -v peer="$3" 'BEGIN { printf "| %s | %.3f s | %.3f s | %.1fx |\n", work, ours, peer, peer / ours }'; }

# The medians of two whole commands.
compare() {
    hyperfine --shell=none --warmup 1 --runs 7 --export-csv "$scratch/times.csv" -n ours "$2" -n peer "$3" >/dev/null 2>&1
    # shellcheck disable=SC2046 # two numbers
    row "$1" $(awk -F, 'NR > 1 { print $4 }' "$scratch/times.csv")
}

echo "| Work | Seamscope | Peer | As fast |"
echo "|---|---|---|---|"
ours=$(SEAMSCOPE_FOG="$fog" cargo bench --quiet --bench suite -- --output-format bencher 'volume load/fog' | awk '/bench:/ { gsub(",", ""); print $(NF - 3) / 1e9 }')
row "Load the fog, against OpenVDB" "$ours" "$(/usr/bin/python3 tools/time_openvdb_load.py "$fog" | sed 's/.*wall min=//')"
compare "\`volume info\`, against \`vdb_print -l\`" "$seamscope volume info $fog" "vdb_print -l $fog"
compare "\`volume check\`, against \`vdb_print -l\`" "$seamscope volume check $fog" "vdb_print -l $fog"
# Seamscope's 35° lens sees from 222 units what vdb_render's 45° lens sees from 170.
compare "Lit 512x512 render of the smoke, against \`vdb_render\`" \
    "$seamscope volume render '$smoke' -o $scratch/ours.png --size 512x512 --heading 0,0 --target -7,40,0 --distance 222" \
    "vdb_render '$smoke' $scratch/peer.ppm -res 512x512 -translate -7,40,170"
/usr/bin/python3 tools/make_puffs.py "$scratch/puffs.vdb" >&2
compare "1920x1080 render of scattered puffs, against \`--no-skip\`" \
    "$seamscope volume render $scratch/puffs.vdb -o $scratch/ours.png --size 1920x1080" \
    "$seamscope volume render $scratch/puffs.vdb -o $scratch/peer.png --size 1920x1080 --no-skip"
