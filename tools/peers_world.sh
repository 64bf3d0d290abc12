#!/usr/bin/env bash
# Prints the World rows of docs/performance.md that need no other program: the sweep against the
# outline, and decoding against the fastanvil crate, which cargo installs.
#
# Usage: tools/peers_world.sh SAVE      (a Minecraft save folder, 1.18 or later)
set -euo pipefail
save=$(cd "${1:?name a Minecraft save folder}" && pwd)
cd "$(dirname "$0")/.."

# The mean microseconds of a view, and drawn / truly visible.
cull() {
    cargo run --quiet --release -- world cull "$save" --method "$1" --views "$2" --distance "$3" --verify |
        awk '/^All views/ { print $6, $8 }'
}

printf '%-22s %12s %12s %8s %18s\n' Work Ours Peer Ratio 'Drawn / visible'
for row in 'surface 12' 'cave 12' 'aerial 12' 'surface 32'; do
    read -r views distance <<<"$row"
    echo "$(cull sweep "$views" "$distance") $(cull outline "$views" "$distance")" |
        awk -v work="Sweep, $views at $distance" \
            '{ printf "%-22s %9d us %9d us %7.1fx %10.2f vs %.2f\n", work, $1, $3, $3 / $1, $2, $4 }'
done

SEAMSCOPE_SAVE=$save cargo bench --quiet --bench suite -- 'world decode' --output-format bencher |
    awk '{ gsub(",", "") } /bench:/ { ms[n++] = $(NF - 3) / 1e6 }
         END { printf "%-22s %9.1f ms %9.1f ms %7.1fx\n", "Decode every block", ms[0], ms[1], ms[1] / ms[0] }'
