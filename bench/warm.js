// An agent's inner loop: edit one declaration, and wait for the verdict.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { FIDELITY, medians, residentMegabytes, timeFidelity } from './tools.js';

const WIDTHS = [390, 768, 1280];
const PAUSE_MS = 500;
const CHECKS = 200;
const SAMPLED = 20;

/** `edit` gives the headings a margin that they never had, so that no view of the candidate is in the cache. */
function editedProject(load) {
  const [cwd, cache] = [load.fresh(), load.fresh()];
  for (const folder of ['corpus/page', 'site'])
    cpSync(dirname(load.pages().original), join(cwd, folder), { recursive: true });
  const suites = { pages: { originals: '*/index.html', candidate: 'site/index.html' } };
  writeFileSync(join(cwd, 'fidelity.config.json'), JSON.stringify({ widths: WIDTHS, history: 0, suites }));
  const page = join(cwd, 'site/index.html');
  writeFileSync(page, readFileSync(page, 'utf8').replace('</head>', '<link rel="stylesheet" href="edit.css"></head>'));
  let edits = 0;
  const edit = () =>
    writeFileSync(join(cwd, 'site/edit.css'), `h1 { padding-top: ${4 + (edits % 20)}px !important } /* ${edits++} */`);
  return { cwd, cache, edit };
}

async function checkWarm({ cwd, edit }, client) {
  edit();
  const started = performance.now();
  const { isError, content } = await client.callTool({ name: 'check' });
  const seconds = (performance.now() - started) / 1000;
  const { results } = isError ? { results: [] } : JSON.parse(readFileSync(join(cwd, 'reports/latest/report.json')));
  if (results.filter(({ score }) => score > 0).length === WIDTHS.length) return { seconds };
  throw new Error(`A warm check did not find the edit at every width. ${content[0].text}`);
}

async function withServer({ cwd, cache }, work) {
  const env = { ...process.env, FIDELITY_CACHE: cache };
  const transport = new StdioClientTransport({ command: process.execPath, args: [FIDELITY, 'mcp'], cwd, env });
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(transport);
  return work(client, transport.pid).finally(() => client.close());
}

export async function warm(load, { runs }) {
  const project = editedProject(load);
  const fresh = async () => {
    // The server opens its next tabs meanwhile, which must not slow this down.
    await sleep(PAUSE_MS);
    project.edit();
    return timeFidelity(['run'], WIDTHS.length, { cwd: project.cwd, env: { FIDELITY_CACHE: project.cache } });
  };
  const times = await withServer(project, async (client) => {
    for (let round = 0; round < 3; round++) await checkWarm(project, client);
    return medians(3 * runs, { warm: () => checkWarm(project, client), fresh });
  });
  const [ours, beside] = [times.warm, times.fresh].map(({ seconds }) => `${seconds.toFixed(2)} s`);
  const ratio = times.fresh.seconds / times.warm.seconds;
  const work = 'Edit to verdict, a page at 3 widths, warm';
  return [{ work, ours, beside: `a fresh process ${beside}`, ratio, unit: 'as fast', least: 3 }];
}

export async function steady(load) {
  const project = editedProject(load);
  const sizes = [];
  await withServer(project, async (client, pid) => {
    while (sizes.length < CHECKS) {
      await checkWarm(project, client);
      sizes.push(await residentMegabytes(pid));
    }
  });
  const meanFrom = (start) => sizes.slice(start, start + SAMPLED).reduce((sum, each) => sum + each) / SAMPLED;
  const [early, late] = [meanFrom(SAMPLED), meanFrom(CHECKS - SAMPLED)];
  return [
    {
      work: `The last ${SAMPLED} of ${CHECKS} warm checks`,
      ours: `${Math.round(late)} MB`,
      beside: `the second ${SAMPLED} ${Math.round(early)} MB`,
      ratio: late / early,
      unit: 'the memory',
      most: 1.1,
    },
  ];
}
