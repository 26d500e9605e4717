/** The skill that all three agents read. `program` starts Fidelity in a shell. */
export function skillText(program: string): string {
  return `---
name: fidelity
description: Checks that pages, slides or pictures look like their originals, and says what to fix. Use it when you build or change a page, a stylesheet or a converter in this project, and before you call such work done.
---

# Match the originals

Fidelity renders each original and its candidate, and scores what differs. A score of 0 is perfect.

1. Call the \`brief\` tool of the \`fidelity\` MCP server once. It gives the task and the rules.
2. Call \`check\`. Fix critical defects first, since they fail at any score, and then the costliest cause, from the top of the page down.
3. Where a cause is unclear, call \`inspect\` with the view's id and a selector or an area. It shows both sides enlarged.
4. Call \`check\` after each change, and read what got worse. A right change can shift all that is below it: keep the change, and fix the gap that it uncovered.
5. The work is done when \`check\` passes without filters. "Could not measure" is no pass.

Do not change \`fidelity.config.json\`, \`corpus/\` or \`baselines/\`, and do not read the holdout. Do not paste pictures of the original, or add rules for single widths. If the check seems wrong, say so instead of working around it.

Without the server, or where its tools are denied, \`${program} run --guarded\` is the same check. In an attempt of \`fidelity loop\`, follow its prompt instead of these steps.
`;
}
