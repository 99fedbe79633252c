name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

env:
  DENO_VERSION: 2.9.6

jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: denoland/setup-deno@v2
        with:
          deno-version: ${{ env.DENO_VERSION }}
      - name: The tag is every package's version
        run: |
          for package in analysis gate mcp cli; do
            test "v$(jq -r .version "$package/deno.json")" = "$GITHUB_REF_NAME"
          done
      # The hosts' tests need a user namespace, which Ubuntu 24.04 restricts by default.
      - run: sudo sysctl --ignore -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run
      - run: deno task compile
      - uses: actions/upload-artifact@v4
        with:
          name: binaries
          path: dist/bin
      - run: deno task package
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: dist/packages

  smoke:
    needs: build
    strategy:
      matrix:
        include:
          - { os: ubuntu-latest, binary: ripple-x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, binary: ripple-aarch64-unknown-linux-gnu }
          - { os: macos-15-intel, binary: ripple-x86_64-apple-darwin }
          - { os: macos-latest, binary: ripple-aarch64-apple-darwin }
          - { os: windows-latest, binary: ripple-x86_64-pc-windows-msvc.exe }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: denoland/setup-deno@v2
        with:
          deno-version: ${{ env.DENO_VERSION }}
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/download-artifact@v4
        with:
          name: binaries
          path: dist/bin
      - run: python -m venv .cache/tools/venv && python -m pip --python .cache/tools/venv install pytest
      - env:
          BINARY: dist/bin/${{ matrix.binary }}
        run: chmod +x "$BINARY" && deno run -A scripts/smoke.ts "$BINARY"

  # Each destination is a job of its own, so that a refusal by one does not stop the others.
  github:
    needs: smoke
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
      - env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --generate-notes --verify-tag binaries/* packages/*

  jsr:
    needs: smoke
    runs-on: ubuntu-latest
    permissions:
      contents: read
      # The registries accept this workflow's identity in place of a token.
      id-token: write
    steps:
      - uses: actions/checkout@v4
      - uses: denoland/setup-deno@v2
        with:
          deno-version: ${{ env.DENO_VERSION }}
      - run: deno task publish

  npm:
    needs: smoke
    runs-on: ubuntu-latest
    permissions:
      id-token: write
    steps:
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - uses: actions/download-artifact@v4
        with:
          name: packages
      - run: npm publish --access public ./*.tgz

  pypi:
    needs: smoke
    runs-on: ubuntu-latest
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: packages
      - run: pipx run uv publish --trusted-publishing always ./*.whl
