// How this repository fills in the templates. Run this file to write .github/workflows/ again after a change to them.
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { workflowFiles } from '#harness/commands/init/workflows.js';

export const OWN_WORKFLOWS = await workflowFiles({
  setup: ['npm run setup -- --yes'],
  command: 'node dist/harness/cli/main.js',
});

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const [path, text] of Object.entries(OWN_WORKFLOWS))
    writeFileSync(new URL(`../../../${path}`, import.meta.url), text);
}
