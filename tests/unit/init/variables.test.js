import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { variablesOfCheck } from '#harness/commands/init/variables.js';

const ROOT = join(import.meta.dirname, '../../..');
const READS =
  /\benv\.([A-Z]\w+|\w+_proxy)|\benv\['(.+?)'\]|\{([^{}]+)\} = process\.env|'((?:FIDELITY|FIGMA|GOOGLE)_\w+)'/g;
const PASSED_BY_CODEX = ['HOME', 'PATH'];
const SET_FOR_THE_PROCESS = ['GIT_INDEX_FILE', 'INIT_CWD'];
const OF_OTHER_COMMANDS = [
  'BROWSER',
  'CI',
  'DISPLAY',
  'WAYLAND_DISPLAY',
  'GITLAB_CI',
  'CI_PROJECT_DIR',
  'FIDELITY_QUEUE',
];
const OF_THE_TERMINAL = ['COLUMNS', 'FORCE_COLOR', 'NO_COLOR', 'TERM'];

test('every variable that the source reads is listed for Codex, or is not needed by the check', async () => {
  const read = ['harness', 'renderers']
    .flatMap((folder) => readdirSync(join(ROOT, folder), { recursive: true }).map((name) => join(ROOT, folder, name)))
    .filter((path) => path.endsWith('.ts'))
    .flatMap((path) => [...readFileSync(path, 'utf8').matchAll(READS)])
    .flatMap(([, ...groups]) => groups.find(Boolean).trim().split(/,\s*/));
  expect(read).toEqual(expect.arrayContaining(['FIDELITY_SEAL', 'XDG_CACHE_HOME', 'no_proxy', 'FIGMA_TOKEN']));
  const known = [
    await variablesOfCheck(ROOT),
    PASSED_BY_CODEX,
    SET_FOR_THE_PROCESS,
    OF_OTHER_COMMANDS,
    OF_THE_TERMINAL,
  ];
  expect(read.filter((name) => !known.flat().includes(name))).toEqual([]);
});
