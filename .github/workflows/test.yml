name: Test

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      matrix:
        node: [20, 24]
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: ${{ matrix.node }}
      - name: Install micromamba, with which .ci/run fetches actionlint
        uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run
