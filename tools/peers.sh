#!/usr/bin/env bash
# Installs the peers, times Seamscope against each in the same run, and prints the rows of docs/performance.md.
#
# Usage: tools/peers.sh SMOKE_VDB SPRITES SAVE      (on Debian or Ubuntu)
set -euo pipefail
tools=$(dirname "$0")
packages=(python3-openvdb python3-numpy python3-pil libopenvdb-tools hyperfine)
if ! dpkg --status "${packages[@]}" >/dev/null 2>&1; then
    as_root=$([ "$(id -u)" = 0 ] || echo sudo)
    $as_root apt-get update -qq
    $as_root apt-get install -y -qq "${packages[@]}" >&2
fi
"$tools/peers_volume.sh" "${1:?name the smoke.vdb of the OpenVDB sample models}"
echo
"$tools/peers_atlas.sh" "${2:?name a folder of sprites}"
echo
"$tools/peers_world.sh" "${3:?name a Minecraft save folder}"
