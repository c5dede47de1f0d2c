# Builds the command, with its page, for each system. A tag such as v0.2.0 also drafts a release.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: linux-x86_64, os: ubuntu-24.04 }
          - { name: linux-aarch64, os: ubuntu-24.04-arm }
          - { name: macos-x86_64, os: macos-15-intel }
          - { name: macos-aarch64, os: macos-15 }
          - { name: windows-x86_64, os: windows-2025 }
    runs-on: ${{ matrix.os }}
    env:
      NAME: gclens-${{ matrix.name }}
    steps:
      # The binary embeds files, among them the dictionary of links, which must keep their bytes.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: rustup update stable --no-self-update && rustup target add wasm32-unknown-unknown
      - run: cargo install --locked --path . --root installed
      - name: Try the page
        run: installed/bin/gclens report tests/fixtures/events/every-event.jsonl --html "$RUNNER_TEMP/report.html"
      - name: Try the command, through the action
        uses: ./
        with:
          gclens: installed/bin/gclens
          files: tests/fixtures/events/every-event.jsonl
          budgets: --run 1 --max-pause 6ms
      - name: Pack
        run: |
          mkdir "$NAME" packed
          cp installed/bin/* README.md LICENSE-* "$NAME"
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "packed/$NAME.zip" "$NAME"
          else
            tar -czf "packed/$NAME.tar.gz" "$NAME"
          fi
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ env.NAME }}
          path: packed
          if-no-files-found: error

  draft:
    needs: build
    if: github.ref_type == 'tag'
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: sha256sum gclens-* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes gclens-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
