name: Release
on:
  push:
    tags: ["v*"]

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"

defaults:
  run:
    shell: bash

jobs:
  version:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Refuse a tag that differs from the version
        run: |
          for manifest in Cargo.toml python/Cargo.toml js/package.json; do
            version=$(awk -F '"' '/^(version =|  "version":) / { print $(NF - 1); exit }' "$manifest")
            if [ "$GITHUB_REF_NAME" != "v$version" ]; then
              echo "::error file=$manifest::The tag is $GITHUB_REF_NAME, but $manifest has version $version."
              exit 1
            fi
          done

  test:
    needs: version
    uses: ./.github/workflows/test.yml

  build:
    needs: version
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, platform: linux-x86_64 }
          - { os: macos-latest, platform: macos-arm64 }
          - { os: windows-latest, platform: windows-x86_64 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      ARCHIVE: promptc-${{ github.ref_name }}-${{ matrix.platform }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install Rust
        run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --no-self-update --profile minimal
      - run: mkdir dist

      - name: Build the static binary for Linux
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update -q
          sudo apt-get install -qy just
          just dist
          target/dist/promptc check --strict --no-user
          tar -czf "dist/$ARCHIVE.tar.gz" -C target/dist promptc

      - name: Build the binary for macOS
        if: runner.os == 'macOS'
        run: |
          cargo build --profile dist --locked
          target/dist/promptc check --strict --no-user
          tar -czf "dist/$ARCHIVE.tar.gz" -C target/dist promptc

      # It needs no C runtime to be installed.
      - name: Build the binary for Windows
        if: runner.os == 'Windows'
        run: |
          cargo rustc --profile dist --locked --bin promptc -- -C target-feature=+crt-static
          target/dist/promptc.exe check --strict --no-user
          cd target/dist
          7z a "../../dist/$ARCHIVE.zip" promptc.exe

      # maturin takes what is in this folder. python/build_backend.py does the same for pip.
      - name: Put the binary into the wheel
        run: |
          mkdir -p python/promptc._native.data/scripts
          cp "target/dist/promptc$SUFFIX" python/promptc._native.data/scripts
        env:
          SUFFIX: ${{ runner.os == 'Windows' && '.exe' || '' }}

      # One abi3 wheel serves every Python from 3.10 on. Linux builds it in a manylinux container.
      - uses: PyO3/maturin-action@v1
        with:
          maturin-version: v1.17.0
          rust-toolchain: ${{ env.RUSTUP_TOOLCHAIN }}
          manylinux: auto
          args: --profile dist --locked --manifest-path python/Cargo.toml --out dist
      - name: Try the wheel
        run: |
          python -m pip install --no-index --find-links dist promptc
          python -c 'import promptc; assert promptc.Workspace(".").render("reviewer").text'
          promptc --version

      - name: Build the npm package, which serves every platform
        if: runner.os == 'Linux'
        working-directory: js
        run: |
          rustup target add wasm32-unknown-unknown
          npm ci --ignore-scripts
          npm run build
          npm pack --pack-destination ../dist

      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.platform }}
          path: dist
          if-no-files-found: error

  # The only job that may write. It runs none of the repository's code.
  publish:
    needs: [test, build]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - name: Attach the files and their checksums to a GitHub release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum promptc-* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes promptc-* SHA256SUMS
