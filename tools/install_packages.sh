#!/usr/bin/env bash
# install_packages.sh WHAT PACKAGE... : installs Debian packages. Where there is no apt, it asks for WHAT and fails.
set -euo pipefail
what=$1
shift

if ! command -v apt-get >/dev/null; then
    echo "Install $what, then run this again." >&2
    exit 2
fi
echo "Installing $*." >&2
as_root=$([ "$(id -u)" = 0 ] || echo sudo)
$as_root apt-get update -qq
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
