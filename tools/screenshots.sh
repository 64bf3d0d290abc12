#!/usr/bin/env bash
# Takes docs/images from the real window, on the built-in samples.
#
# Needs Debian's xvfb, xdotool, imagemagick, libxkbcommon-x11-0, libxcursor1, libxi6 and libx11-xcb1.
set -euo pipefail
cd "$(dirname "$0")/.."
if [ "${1:-}" != --inside ]; then
    cargo build --release
    exec xvfb-run --auto-servernum --server-args='-screen 0 1400x800x24' tools/screenshots.sh --inside
fi

# No stored layout of the user's own.
XDG_DATA_HOME=$(mktemp -d)
export XDG_DATA_HOME
seamscope="${CARGO_TARGET_DIR:-target}/release/seamscope"
start() {
    "$seamscope" "$@" &
    window=$(timeout 30 xdotool search --sync --onlyvisible --name Seamscope | tail -n 1)
    sleep 2
    xdotool windowmove "$window" 0 0 windowfocus "$window"
}
trap 'kill $!; rm -r "$XDG_DATA_HOME"' EXIT
start

keys() { for key in "$@"; do xdotool key "$key" sleep 0.6; done; }
click() { xdotool mousemove "$1" "$2" sleep 0.3 click 1 sleep 0.6; }
palette() { keys ctrl+k && xdotool type --delay 60 "$1" && keys Return; }
shot() {
    xdotool mousemove 1399 799 sleep 5
    import -window "$window" -strip "docs/images/$1.png"
}

shot start
keys Escape
shot volume
palette 'sample clamped borders'
keys v
click 640 150
shot volume-seam

keys ctrl+2
sleep 1
keys bracketleft bracketleft
shot atlas
palette 'sample a model that seams'
sleep 2
keys bracketright bracketright
palette 'repair in place'
shot atlas-model

keys ctrl+3
sleep 3
shot world

project="$XDG_DATA_HOME/Dungeon"
mkdir -p "$project/decals" "$project/props" "$project/effects"
cp sample_data/decals{,_clean,_halo}.{json,png} "$project/decals"
cp sample_data/props*.glb "$project/props"
cp sample_data/fireball_*.vdb "$project/effects"
keys ctrl+l && xdotool type --delay 30 "$project" && keys Return
sleep 5
shot project

# Two textures that RenderDoc saved, with no description.
kill $!
wait $! || true
start tests/fixtures/volume/svt_version_2/{page_table,brick_atlas}.dds
sleep 3
palette 'go to the worst'
shot volume-capture

# The sample model as it is drawn from afar, its seams, and its repair.
"$seamscope" atlas repair sample:props.glb -o "$XDG_DATA_HOME" >/dev/null
draw() { "$seamscope" atlas render "$1" --view "$2" --lod 3 --size 420x380 -o "$XDG_DATA_HOME/$3.png"; }
draw sample:props.glb colour before
draw sample:props.glb bleed seams
draw "$XDG_DATA_HOME/props.glb" colour after
montage -background '#14161b' -fill white -pointsize 20 -label Before "$XDG_DATA_HOME/before.png" \
    -label 'What Seamscope finds' "$XDG_DATA_HOME/seams.png" -label After "$XDG_DATA_HOME/after.png" \
    -tile 3x1 -geometry +2+2 -depth 8 -strip docs/images/before-after.png
