#!/usr/bin/env bash
# Lints the Python and shell scripts. It installs ruff under the build folder, and shellcheck if there is none.
set -euo pipefail
cd "$(dirname "$0")/.."

ruff_version=0.17.8
ruff_folder="${CARGO_TARGET_DIR:-target}/ruff-$ruff_version"
if [ ! -x "$ruff_folder/bin/ruff" ]; then
    python3 -m pip install --quiet --upgrade --target "$ruff_folder" "ruff==$ruff_version"
fi
"$ruff_folder/bin/ruff" check --no-cache tools
"$ruff_folder/bin/ruff" format --no-cache --check tools

if ! command -v shellcheck >/dev/null; then
    tools/install_packages.sh shellcheck shellcheck
fi
shellcheck --external-sources .ci/run tools/*.sh
