# Tests on the three systems, and builds the packages. It publishes nothing.
name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  everything:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - name: Allow the sandbox
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      # The conformance tests' data is not public. Without CI, they say that they were skipped.
      - run: env -u CI tests/run

  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: linux-x86_64, system: ubuntu-24.04 }
          - { target: linux-aarch64, system: ubuntu-24.04-arm }
          - { target: macos-arm64, system: macos-15 }
          - { target: windows-x86_64, system: windows-2025 }
    runs-on: ${{ matrix.system }}
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - if: runner.os == 'macOS'
        run: echo "SDKROOT=$(xcrun --show-sdk-path)" >> "$GITHUB_ENV"
      - name: Test the engines
        run: env -u CI cargo test --locked --lib --package=tetrarch-{core,nn,search,othello,loa,capture,fruit}
      - run: python -m pip install --requirement scripts/requirements.txt --constraint tests/requirements.txt pytest pytest-timeout
      - run: python scripts/package.py ${{ matrix.target }}
      - name: Test the archive
        run: |
          python -c "import glob, shutil; shutil.unpack_archive(glob.glob('dist/*-${{ matrix.target }}.*')[0], 'unpacked')"
          TETRARCH_BINARY=$(find unpacked -type f -name 'tetrarch*') python -m pytest tests/platforms
      - name: Test the wheel
        run: |
          python -m pip install --no-index dist/*.whl
          tetrarch doctor
          tetrarch solve loa --variant 5x5 --any
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist
