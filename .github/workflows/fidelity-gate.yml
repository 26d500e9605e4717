# Fails a pull request that takes a view above its ceiling, or loosens the check itself.
#
# A reviewer lets a loosening through by adding the label "allow-loosening". The act of adding it counts, not its
# presence: after any later push or edit, remove it and add it again. A pull request can also change this file, so put
# .github/ under CODEOWNERS.
name: Fidelity gate

on:
  pull_request:
    types: [opened, synchronize, reopened, edited, labeled, unlabeled]
  merge_group:
  # The report of this run is the one to record ceilings from: fidelity ratchet --report report.json
  push:
    branches: [main, master]

permissions:
  contents: read

concurrency:
  group: fidelity-gate-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash
    working-directory: "."

jobs:
  # It has no "if": GitHub counts a skipped job as a passed check.
  gate:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with:
          # A pull request is checked out as a merge, whose first parent is its base.
          fetch-depth: 2
          lfs: true
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - name: Set up
        run: |
          npm run setup -- --yes
      - name: Hold every view to its ceiling
        env:
          APPROVED: >-
            ${{ github.event.action == 'labeled'
            && github.event.label.name == 'allow-loosening'
            && github.event.sender.type == 'User'
            && github.event.sender.id != github.event.pull_request.user.id }}
        run: |
          flags=(--allow-environment-change)
          if [ "$GITHUB_EVENT_NAME" = pull_request ]; then flags+=(--base "$(git rev-parse HEAD^1)"); fi
          if [ "$APPROVED" = true ]; then flags+=(--allow-loosening); fi
          node dist/harness/cli/main.js gate "${flags[@]}"
      - name: Write the summary
        if: ${{ !cancelled() }}
        run: |
          if [ -f reports/latest/summary.md ]; then cat reports/latest/summary.md >> "$GITHUB_STEP_SUMMARY"; fi
      - name: Upload the report
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: fidelity-gate
          retention-days: 14
          path: |
            reports/latest
