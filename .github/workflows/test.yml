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
          # .ci/run measures earlier commits.
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: ${{ matrix.node }}
      - name: Install micromamba, with which .ci/run fetches actionlint
        uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run

  # The whole suite needs Debian's fonts, a POSIX shell and /dev/full. These run set-up, the rules and the corpus.
  laptops:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        include:
          - system: macos-15
            # A login shell would put Homebrew's Node before the one that is set up below.
            shell: bash
          - system: windows-2025
            # Only a login shell activates micromamba's environment.
            shell: bash -el {0}
    defaults:
      run:
        shell: ${{ matrix.shell }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 20
      - name: Install Poppler, since what winget adds to the PATH reaches no later step
        if: runner.os == 'Windows'
        uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: tools
          create-args: poppler
          init-shell: bash
      - run: node --version | grep '^v20\.'
      - run: npm run setup -- --yes
      - run: npm run test:quick
      - run: npm start
