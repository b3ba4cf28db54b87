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
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v6
      - run: rustup default stable && rustup update stable --no-self-update
      - run: cargo test --locked

  build:
    needs: test
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    env:
      NAME: katalog-${{ matrix.target }}
    steps:
      - uses: actions/checkout@v6
      # On Linux this builds in a container, so that a newer runner does not raise the glibc that users need.
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: "2_28"
          args: --release --out wheels
      - uses: actions/setup-python@v6
        with:
          python-version: "3.x"
      - name: Try the wheel on a new project
        run: |
          python -m pip install --no-index --find-links wheels katalog
          katalog init trial
          katalog build trial
      - name: Pack the same program as an archive
        run: |
          python -m zipfile --extract wheels/*.whl unpacked
          mkdir -p "$NAME/bin"
          install unpacked/*.data/scripts/katalog* "$NAME/bin"
          cp README.md CHANGELOG.md LICENSE "$NAME"
          tar czf "$NAME.tar.gz" "$NAME"
          cp wheels/*.whl .
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ env.NAME }}
          path: |
            *.tar.gz
            *.whl

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          sha256sum -- *.tar.gz *.whl > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" ./*.tar.gz ./*.whl SHA256SUMS --repo "$GITHUB_REPOSITORY" --generate-notes
