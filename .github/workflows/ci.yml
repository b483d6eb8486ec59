name: CI

on: [push, pull_request]

permissions:
  contents: read

jobs:
  linux:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-latest, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal --component rustfmt,clippy
      - run: .ci/run

  # The tests that drive a shell are for Linux only. The cases, the library's tests and the
  # scanner's twin test run here, on ARM.
  macos:
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal --component rustfmt,clippy
      - run: cargo xtask ci
      - name: Install a tree, and use it
        run: |
          cargo xtask install --prefix "$RUNNER_TEMP/tree"
          cargo xtask golden --binary "$RUNNER_TEMP/tree/bin/pdp11-cpp"

  emulated-arm:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal --target aarch64-unknown-linux-gnu
      - run: sudo apt-get update && sudo apt-get install -y gcc-aarch64-linux-gnu qemu-user
      - run: cargo xtask arm
