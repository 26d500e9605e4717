import { cpSync, linkSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import pixelmatch from 'pixelmatch';
import sharp from 'sharp';
import { scorePictures } from '../dist/harness/index.js';
import { backstop, bareCapture, odiff, playwrightTest } from './peers/index.js';
import { reflow } from './reflow.js';
import { medians, timeAndWeigh, timeFidelity } from './tools.js';
import { WIDTHS, WIDTHS_FLAG } from './workload.js';

// A row gives lines of the table. `ratio` is set against `least` or `most`.

const s = ({ seconds }) => `${seconds.toFixed(seconds < 1 ? 2 : 1)} s`;

let screenshotPeers;

async function againstScreenshots(load, page) {
  const args = ['compare', await load.screenshots(), page, '--no-cache', '--out', load.fresh()];
  const { seconds, report } = await timeFidelity(args, WIDTHS.length);
  return { seconds, noticed: report.results.filter(({ regions }) => regions.length > 0).length };
}

/** The peers take minutes, so they run once. */
async function besideScreenshotPeers(load, page, ours, { work, least }) {
  const { original } = load.pages();
  screenshotPeers ??= {
    BackstopJS: await backstop(original, load.fresh()),
    'Playwright Test': await playwrightTest(original, load.fresh()),
  };
  const peers = [];
  for (const [name, check] of Object.entries(screenshotPeers)) peers.push({ name, ...(await check(page)) });
  const said = (run) => `${s(run)}${run.noticed > 0 ? ` (flags ${run.noticed})` : ''}`;
  return {
    work,
    ours: said(ours),
    beside: peers.map((run) => `${run.name} ${said(run)}`).join(', '),
    ratio: Math.min(...peers.map(({ seconds }) => seconds)) / ours.seconds,
    unit: 'as fast',
    least,
  };
}

async function moved(load, { runs, peers }) {
  const page = load.pages().moved;
  const { ours } = await medians(runs, { ours: () => againstScreenshots(load, page) });
  if (ours.noticed !== WIDTHS.length)
    throw new Error(`Fidelity found the moved heading at only ${ours.noticed} widths.`);
  const work = 'A page at 28 widths against screenshots, one heading moved';
  return [peers ? await besideScreenshotPeers(load, page, ours, { work, least: 4 }) : { work, ours: s(ours) }];
}

async function matching(load, { runs, peers }) {
  const page = load.pages().matching;
  const { ours, bare } = await medians(runs, {
    ours: () => againstScreenshots(load, page),
    bare: () => bareCapture(page, load.fresh()),
  });
  if (ours.noticed > 0) throw new Error(`Fidelity found regions in a page that matches, at ${ours.noticed} widths.`);
  const work = 'The same, with a candidate that matches';
  return [
    ...(peers ? [await besideScreenshotPeers(load, page, ours, { work, least: 3 })] : []),
    {
      work,
      ours: s(ours),
      beside: `bare capture ${s(bare)}`,
      ratio: ours.seconds / bare.seconds,
      unit: 'the time',
      most: 1.5,
    },
  ];
}

async function pairs(load, { runs }) {
  const folders = await load.pairs();
  const { original, candidate, names } = folders;
  const { ours, peer } = await medians(runs, {
    ours: () => timeFidelity(['compare', original, candidate, '--no-cache', '--out', load.fresh()], names.length),
    peer: () => odiff(folders, load.fresh()),
  });
  const work = `${names.length} PNG pairs from disk, with diff pictures`;
  return [
    { work, ours: s(ours), beside: `odiff ${s(peer)}`, ratio: ours.seconds / peer.seconds, unit: 'the time', most: 1 },
  ];
}

async function score(load) {
  const { original, candidate, names } = await load.pairs();
  const decode = async (path) => {
    const { data, info } = await sharp(path).ensureAlpha().raw().toBuffer({ resolveWithObject: true });
    return { data, width: info.width, height: info.height, channels: 4 };
  };
  const [ours, peer] = [{ seconds: 0 }, { seconds: 0 }];
  const time = (total, work) => {
    const started = performance.now();
    work();
    total.seconds += (performance.now() - started) / 1000;
  };
  let count = 0;
  for (const name of names) {
    const [a, b] = await Promise.all([original, candidate].map((folder) => decode(join(folder, name))));
    if (a.width !== b.width || a.height !== b.height || a.data.equals(b.data)) continue;
    time(ours, () => scorePictures(a, b));
    time(peer, () => pixelmatch(a.data, b.data, undefined, a.width, a.height));
    count++;
  }
  const work = `The score alone, on ${count} decoded pairs that differ`;
  return [
    {
      work,
      ours: s(ours),
      beside: `pixelmatch ${s(peer)}`,
      ratio: ours.seconds / peer.seconds,
      unit: 'the time',
      most: 1,
    },
  ];
}

/** A project with `count` copies of the page, each against the one whose heading is moved. */
function pageProject(load, count) {
  const folder = load.fresh();
  for (let copy = 0; copy < count; copy++) {
    cpSync(join(load.pages().original, '..'), join(folder, `corpus/page-${copy}`), { recursive: true });
    cpSync(join(load.pages().moved, '..'), join(folder, `site/page-${copy}`), { recursive: true });
  }
  const suites = { pages: { originals: '*/index.html', candidate: 'site/{case}/index.html' } };
  writeFileSync(join(folder, 'fidelity.config.json'), JSON.stringify({ suites }));
  return folder;
}

async function cached(load, { runs }) {
  const cwd = pageProject(load, 1);
  const env = {};
  const run = () => timeFidelity(['run', ...WIDTHS_FLAG], WIDTHS.length, { cwd, env });
  const first = () => {
    env.FIDELITY_CACHE = load.fresh();
    return run();
  };
  const times = await medians(runs, { first, second: run });
  const work = 'A second run of a page against a page at 28 widths, nothing changed';
  const ratio = times.first.seconds / times.second.seconds;
  return [{ work, ours: s(times.second), beside: `first run ${s(times.first)}`, ratio, unit: 'as fast', least: 10 }];
}

async function tenfold(load) {
  const { names, ...sides } = await load.pairs();
  const some = names.filter((_, index) => index % 2 === 0);
  const ofPages = (times) =>
    timeAndWeigh(['run', ...WIDTHS_FLAG, '--no-cache'], times * WIDTHS.length, { cwd: pageProject(load, times) });
  const ofPairs = (times) => {
    const cwd = load.fresh();
    for (const [side, folder] of Object.entries(sides)) {
      mkdirSync(join(cwd, side));
      for (let copy = 0; copy < times; copy++)
        for (const name of some) linkSync(join(folder, name), join(cwd, side, `c${copy}${name}`));
    }
    return timeAndWeigh(['compare', 'original', 'candidate', '--no-cache'], times * some.length, { cwd });
  };
  const lines = [];
  for (const [what, count, run] of [
    ['page views', WIDTHS.length, ofPages],
    ['PNG pairs', some.length, ofPairs],
  ]) {
    const [few, many] = [await run(1), await run(10)];
    const work = `${10 * count} ${what}`;
    const mb = ({ megabytes }) => `${Math.round(megabytes)} MB`;
    lines.push(
      {
        work,
        ours: s(many),
        beside: `${count} of them ${s(few)}`,
        ratio: many.seconds / few.seconds,
        unit: 'the time',
        most: 11,
      },
      {
        work,
        ours: mb(many),
        beside: `${count} of them ${mb(few)}`,
        ratio: many.megabytes / few.megabytes,
        unit: 'the memory',
        most: 1.3,
      },
    );
  }
  return lines;
}

export const ROWS = { moved, matching, pairs, score, reflow, cached, tenfold };
