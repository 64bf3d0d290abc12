#!/usr/bin/env bash
# Runs the tests. On a machine with no graphics adapter it installs a software one first, since the
# GPU tests fail rather than skip. Arguments go to the test binaries.
set -euo pipefail
cd "$(dirname "$0")/.."

# `cargo test` builds the binary too, so asking it for a picture costs no further build.
cargo test --locked --no-run
seamscope="${CARGO_TARGET_DIR:-target}/debug/seamscope"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Not GL: the tests hold the Vulkan, Metal or Direct3D sampler against the CPU models.
if ! WGPU_BACKEND=vulkan,metal,dx12 "$seamscope" atlas render sample:decals.json -o "$scratch/probe.png" --size 8x8; then
    tools/install_packages.sh "a Vulkan driver (Mesa's lavapipe will do)" mesa-vulkan-drivers libvulkan1
fi

cargo test --locked -- "$@"
