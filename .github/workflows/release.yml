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
          # The program needs the C library that it was built with, or a newer one, so Linux builds in an older system.
          - { os: ubuntu-24.04, container: "rust:1.95-bookworm" }
          - { os: macos-latest }
          - { os: windows-latest }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    defaults:
      run:
        shell: bash
    env:
      RUSTUP_TOOLCHAIN: "1.95"
    steps:
      - uses: actions/checkout@v6
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: tools/package.sh archives
      - uses: actions/upload-artifact@v6
        with:
          name: seamscope-${{ matrix.os }}
          path: archives/*

  publish:
    if: startsWith(github.ref, 'refs/tags/')
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" --title "Seamscope $GITHUB_REF_NAME" seamscope-*
        env:
          GH_TOKEN: ${{ github.token }}
