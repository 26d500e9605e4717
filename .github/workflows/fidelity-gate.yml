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
  # Ceilings from this run's report spare the gate from measuring the base: fidelity ratchet --rerecord --report FILE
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
          # The gate measures the base here, wherever the ceilings come from another machine.
          fetch-depth: 0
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
          BEFORE: ${{ github.event.merge_group.base_sha || github.event.before }}
          FIDELITY_CRITIC_KEY: ${{ secrets.FIDELITY_CRITIC_KEY }}
        run: |
          flags=()
          if [ "$GITHUB_EVENT_NAME" = pull_request ]; then
            # It is checked out as a merge, whose first parent is its base.
            flags+=(--base "$(git rev-parse HEAD^1)")
            if [ "$APPROVED" = true ]; then flags+=(--allow-loosening); fi
          elif git cat-file -e "$BEFORE^{commit}" 2>/dev/null; then
            # Whatever was loosened has been approved in its pull request.
            flags+=(--base "$BEFORE" --allow-loosening)
          fi
          node dist/harness/cli/main.js gate --all "${flags[@]}"
      # Never switch to pull_request_target for the key: this job runs the pull request's code, which could read it.
      - name: Say why a model critic had no key
        if: ${{ failure() && github.secret_source != 'Actions' }}
        env:
          NUMBER: ${{ github.event.pull_request.number }}
          HEAD_COMMIT: ${{ github.event.pull_request.head.sha }}
        run: |
          was_refused='require("./reports/latest/report.json").critics.some((c) => c.code === "model-failed" && c.fields?.status)'
          if [ "$(node -p "$was_refused" 2>/dev/null)" = true ]; then
            echo "::error::GitHub keeps FIDELITY_CRITIC_KEY from the pull requests of forks and Dependabot, so the model critic could not run." \
              "Once you have read the changes, open a pull request from a branch of this repository:" \
              "git fetch origin pull/$NUMBER/head && git push origin $HEAD_COMMIT:refs/heads/pull-$NUMBER"
          fi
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
