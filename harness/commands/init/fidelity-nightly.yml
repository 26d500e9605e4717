# Scores the whole corpus every night, and keeps the history from one night to the next.
name: Fidelity nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

# One run at a time, or two would start from the same history and one would be lost.
concurrency:
  group: fidelity-nightly

defaults:
  run:
    shell: bash
    working-directory: "__FOLDER__"

jobs:
  nightly:
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v6
        with:
          # A model critic reviews the changes since a base commit.
          fetch-depth: 0
          lfs: true
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - name: Set up
        run: |
          __SETUP__
      - name: Fetch the history and last night's pictures
        uses: actions/cache/restore@v5
        with:
          key: fidelity-history-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: fidelity-history-
          path: |
            __PREFIX__reports/history.json
            __PREFIX__reports/latest
      - name: Score the corpus
        id: score
        env:
          FIDELITY_CRITIC_KEY: ${{ secrets.FIDELITY_CRITIC_KEY }}
        run: |
          touch "$RUNNER_TEMP/started"
          status=0
          __FIDELITY__ run || status=$?
          if [ ! reports/latest/report.json -nt "$RUNNER_TEMP/started" ]; then
            echo "Fidelity ended without a report." >&2
            exit 2
          fi
          echo "reported=true" >> "$GITHUB_OUTPUT"
          cat reports/latest/summary.md >> "$GITHUB_STEP_SUMMARY"
          # Views above the pass line (1) are what the trend is for. A run that could not measure (2) fails the job.
          [ "$status" -le 1 ]
      - name: Keep the history
        if: ${{ !cancelled() && steps.score.outputs.reported }}
        uses: actions/cache/save@v5
        with:
          key: fidelity-history-${{ github.run_id }}-${{ github.run_attempt }}
          path: |
            __PREFIX__reports/history.json
            __PREFIX__reports/latest
      - name: Upload the report
        if: ${{ !cancelled() && steps.score.outputs.reported }}
        uses: actions/upload-artifact@v6
        with:
          name: fidelity-nightly
          retention-days: 14
          path: |
            __PREFIX__reports/history.json
            __PREFIX__reports/latest
            __PREFIX__reports/previous
