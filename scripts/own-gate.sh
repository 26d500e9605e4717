#!/usr/bin/env bash
# This repository's gate, for a clone that has no base branch to compare with.
# The commit that last changed the ceilings is what they describe, so it stands in for them on another machine.
# The one before that checks the change of the ceilings itself. The workflow for pull requests judges loosenings.
set -euo pipefail
cd "$(dirname "$0")/.."

gate() { node dist/harness/cli/main.js gate "$@"; }

# In a shallow clone, the newest commit seems to have made every file, and would be held to itself.
if [ "$(git rev-parse --is-shallow-repository 2>/dev/null)" != false ]; then
  gate
  exit
fi
bases=$(git log --first-parent -2 --format=%h -- baselines)
for base in ${bases:?No commit has ceilings}; do gate --base "$base" --allow-loosening; done
