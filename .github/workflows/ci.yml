name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  ci:
    runs-on: ubuntu-latest
    # Debian, because Ubuntu packages Chromium only as a snap.
    container:
      image: node:26-bookworm
      # The shell's sandbox creates namespaces.
      options: --privileged
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          # A test compiles the docs of the released commit.
          fetch-depth: 0
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: git config --global --add safe.directory '*'
      - run: bash .ci/run
