#!/usr/bin/env bash
# Builds the release archive for this system into a folder (default: the build folder), and tries it in an empty one.
#
# On Windows it needs Git's bash, 7z and llvm-rc.
set -euo pipefail
cd "$(dirname "$0")/.."

target="${CARGO_TARGET_DIR:-target}"
mkdir -p "${1:-$target}"
output=$(cd "${1:-$target}" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

case "$(uname -s)" in
    Linux) system=linux ;;
    Darwin) system=macos ;;
    *) system=windows ;;
esac
name="seamscope-$system-$(uname -m)"
package="$scratch/$name"
mkdir -p "$package/bin" "$package/completions"

if [ "$system" = windows ]; then
    # With the C runtime linked in, it starts where no Visual C++ redistributable is installed.
    export RUSTFLAGS="${RUSTFLAGS:-} -C target-feature=+crt-static"
    cp src/app/shell/window/icon.ico "$scratch"
    (cd "$scratch" && echo '1 ICON "icon.ico"' >icon.rc && llvm-rc -no-preprocess icon.rc)
    cargo rustc --locked --release --bin seamscope -- -C "link-arg=$(cygpath --windows "$scratch/icon.res")"
    cp "$target/release/seamscope.exe" "$package/bin"
else
    cargo build --locked --release
    cp "$target/release/seamscope" "$package/bin"
fi

for pair in bash:seamscope.bash zsh:_seamscope fish:seamscope.fish powershell:seamscope.ps1; do
    "$package/bin/seamscope" completions "${pair%:*}" >"$package/completions/${pair#*:}"
done
cp src/app/shell/window/icon.png "$package/seamscope.png"
cp -r README.md ARCHITECTURE.md CHANGELOG.md LICENSE-* docs shaders "$package"

cd "$scratch"
mkdir empty
if [ "$system" = windows ]; then
    archive="$name.zip"
    7z a "$archive" "$name" >/dev/null
    7z x -oempty "$archive" >/dev/null
else
    archive="$name.tar.gz"
    tar -czf "$archive" "$name"
    tar -xzf "$archive" -C empty
fi

# None of these needs a GPU.
(
    cd empty
    seamscope="$name/bin/seamscope"
    "$seamscope" atlas pack sample:decals.json -o assets/decals
    "$seamscope" atlas repair sample:props.glb -o assets/props
    "$seamscope" volume export sample:smoke_plume.vdb -o assets/smoke
    "$seamscope" check assets
    "$seamscope" world cull --generate terrain --count 2 --verify
)
mv "$archive" "$output"
echo "Wrote $output/$archive"
