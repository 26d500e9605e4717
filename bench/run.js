// Measures Fidelity beside its peers, on the same work in one run. docs/performance.md has the method.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, cpus, loadavg, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { InvalidArgumentError, program } from 'commander';
import { findChromium } from '../dist/renderers/page/find.js';
import { ROWS as PEER_ROWS } from './rows.js';
import { ROOT, timeNode } from './tools.js';
import { steady, warm } from './warm.js';
import { Workload } from './workload.js';

const ROWS = { warm, ...PEER_ROWS, steady };
const DOC = join(ROOT, 'docs/performance.md');
const TABLE = /(?<=<!-- bench -->\n).*(?=<!-- \/bench -->)/s;

function count(text) {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number from 1.');
  return Number(text);
}

function lineOf({ work, ours, beside = '', ratio, unit, least, most }) {
  if (ratio === undefined) return `| ${work} | ${ours} | | | |`;
  const holds = least ? ratio >= least : ratio <= most;
  const target = `${least ? `at least ${least}` : `at most ${most}`}×: ${holds ? 'met' : '**missed**'}`;
  return `| ${work} | ${ours} | ${beside} | ${ratio.toFixed(2)}× ${unit} | ${target} |`;
}

async function main(names, options) {
  const unknown = names.find((name) => !Object.hasOwn(ROWS, name));
  if (unknown) program.error(`There is no row "${unknown}". The rows are ${Object.keys(ROWS).join(', ')}.`);
  if (options.write && (names.length > 0 || !options.peers)) program.error('--write needs every row, with the peers.');
  const folder = mkdtempSync(join(tmpdir(), 'fidelity-bench-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  process.on('SIGINT', () => process.exit(130));
  const load = new Workload(folder, options.truth && resolve(process.env.INIT_CWD ?? '.', options.truth));
  const lines = [];
  const print = (...more) => {
    lines.push(...more);
    console.log(more.join('\n'));
  };
  const machine = `${availableParallelism()} cores of ${cpus()[0]?.model.trim()}, Node ${process.versions.node}`;
  const input = options.truth ? 'the truth set' : "this repo's pages";
  const runs = options.runs > 1 ? `the median of ${options.runs} runs` : 'one run';
  const busy = `a load average of ${loadavg()[0].toFixed(1)} at the start`;
  print(`On ${input}, with ${machine} and Chromium ${(await findChromium())?.version}; ${runs}, with ${busy}:`, '');
  print('| work | Fidelity | beside | ratio | target |', '| --- | --- | --- | --- | --- |');
  for (const name of names.length > 0 ? names : Object.keys(ROWS))
    print(...(await ROWS[name](load, options)).map(lineOf));
  if (!options.write) return;
  writeFileSync(
    DOC,
    readFileSync(DOC, 'utf8').replace(TABLE, () => `\n${lines.join('\n')}\n\n`),
  );
  await timeNode([join(ROOT, 'node_modules/@biomejs/biome/bin/biome'), 'format', '--write', DOC], { cwd: ROOT });
}

await program
  .name('npm run bench --')
  .argument('[row...]', `any of ${Object.keys(ROWS).join(', ')} (default: all)`)
  .option('--truth <dir>', "a truth set, with pairs.json and sites/blog (default: this repo's pages)")
  .option('--runs <n>', 'runs to take the median of', count, 3)
  .option('--no-peers', 'leave out BackstopJS and Playwright Test, which take minutes')
  .option('--write', 'put the table into docs/performance.md')
  .action(main)
  .parseAsync();
