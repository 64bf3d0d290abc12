# Builds an archive for each platform, and attaches them to a draft release when a tag is pushed.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

jobs:
  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-22.04, platform: linux-x86_64 }
          - { os: macos-latest, platform: macos-arm64 }
          - { os: windows-latest, platform: windows-x86_64 }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      PACKAGE: seamscope-${{ matrix.platform }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal
      - run: cargo +1.95 install --locked --path . --root "$PACKAGE" --no-track
      - name: Try the binary on its samples
        run: |
          "$PACKAGE/bin/seamscope" volume check sample:smoke_plume.vdb
          "$PACKAGE/bin/seamscope" atlas check sample:decals_clean.json
          "$PACKAGE/bin/seamscope" world cull --generate terrain --count 2 --verify
      - name: Add completions, the icon and the manual
        run: |
          mkdir "$PACKAGE/completions"
          for pair in bash:seamscope.bash zsh:_seamscope fish:seamscope.fish powershell:seamscope.ps1; do
            "$PACKAGE/bin/seamscope" completions "${pair%:*}" > "$PACKAGE/completions/${pair#*:}"
          done
          cp src/app/shell/window/icon.png "$PACKAGE/seamscope.png"
          cp -r README.md CHANGELOG.md LICENSE-* docs "$PACKAGE"
          if [ "$RUNNER_OS" = Windows ]; then 7z a "$PACKAGE.zip" "$PACKAGE"; else tar czf "$PACKAGE.tar.gz" "$PACKAGE"; fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ env.PACKAGE }}
          path: ${{ env.PACKAGE }}.*

  publish:
    if: startsWith(github.ref, 'refs/tags/')
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" --title "Seamscope $GITHUB_REF_NAME" seamscope-*
        env:
          GH_TOKEN: ${{ github.token }}
