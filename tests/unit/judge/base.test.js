import { describe, expect, test } from 'vitest';
import { needsBase } from '#harness/judge/base.js';
import { loosenedCeilings } from '#harness/judge/loosened-ceilings.js';
import { loosenedConfig } from '#harness/judge/loosened-config.js';
import { codes, crash, Scene, view } from './scenes.js';

const LAPTOP = { machine: { platform: 'darwin-arm64' } };
const LOST = { defects: { lost: 'word 0,0 40x14' } };
const one = (score, more) => [view('a@1', score, more)];

/** The gate's codes against a base whose candidates are measured here as `measured`, and what was loosened. */
function against(main, branch, run, measured, options) {
  const isNeeded = needsBase(branch.compare(run, options).comparisons[0], main.ceilings.cases.get('s/a'));
  const all = { ...options, base: { scene: main, measured: isNeeded ? measured : undefined } };
  const loosened = loosenedCeilings(main.ceilings, branch.ceilings, branch.compare(run, all).comparisons, []);
  return [
    ...codes(branch.gate(run, all)),
    ...loosened.map(({ what, reason }) => (reason ? `${what}: ${reason}` : what)),
  ];
}

function branchOf(main, run, options) {
  const branch = new Scene(main.files);
  branch.ratchet(run, options);
  return branch;
}

describe("with a laptop's ceilings", () => {
  const main = Scene.recorded(one(30), LAPTOP);

  test.each([
    ['as good as the base, though above the ceiling', one(40), one(40), ['pass', undefined]],
    ['worse than the base, though below the ceiling', one(20), one(5), ['fail', 'score-rose']],
    ['better than the base, but for lost content', one(2, LOST), one(5), ['fail', 'content-lost']],
    ['perfect, by a pasted picture', one(0, { realText: 0 }), one(5, { realText: 1 }), ['fail', 'real-text-fell']],
    ['a base that has no score here', one(20), [crash('a')], ['error', 'base-not-measured']],
    ['a base that lacks the view', one(20), [], ['error', 'base-not-measured']],
    ['a base that does not build', one(20), { code: 'base-build-failed', message: '' }, ['error', 'base-not-measured']],
  ])('%s', (_, run, measured, expected) => {
    expect(against(main, main, run, measured)).toEqual(expected);
  });

  test('a new case passes with a warning, unless the base converts it better', () => {
    const report = main.gate(one(20), { base: { scene: new Scene(), measured: [crash('a')] } });
    expect([report.status, report.results[0].diagnostics[0].code]).toEqual(['pass', 'new-since-base']);
    expect(against(new Scene(), main, one(20), one(5))).toEqual(['fail', 'score-rose']);
  });

  test('ceilings that were recorded anew need no approval, and hide no regression', () => {
    const rerecorded = (run) => against(main, branchOf(main, run, { rerecord: true }), run, one(40));
    expect(rerecorded(one(40))).toEqual(['pass', undefined]);
    expect(rerecorded(one(57))).toEqual(['fail', 'score-rose']);
    expect(rerecorded(one(35, LOST))).toEqual(['fail', 'content-lost']);
  });

  test('they are a loosening where they allow more than is measured, or cannot be checked', () => {
    const branch = branchOf(main, one(99), { rerecord: true });
    expect(against(main, branch, one(40), one(40))).toEqual([
      'pass',
      undefined,
      expect.stringContaining('allows more than is measured'),
    ]);
    expect(against(main, branch, one(99), [crash('a')])).toEqual([
      'pass',
      undefined,
      expect.stringContaining('could not be measured'),
    ]);
  });

  test('a raise turns a regression into a loosening, also of a view that held on the laptop, and only once', () => {
    const branch = branchOf(main, one(30), { ...LAPTOP, raise: ['s/a@1'], reason: 'the logo' });
    expect(against(main, branch, one(9), one(5))).toEqual([
      'pass',
      undefined,
      's/a@1: it may score worse (5 at the base, 9 now): the logo',
    ]);
    expect(against(branch, branch, one(12), one(9))).toEqual(['fail', 'score-rose']);
  });
});

describe("with this machine's ceilings", () => {
  const main = Scene.recorded(one(9));

  test('the base is not measured, unless a ceiling breaks among other fonts', () => {
    expect(against(main, main, one(12), one(12))).toEqual(['fail', 'score-rose']);
    expect(against(main, main, one(12), one(12), { machine: { systemFonts: 'more' } })).toEqual(['pass', undefined]);
  });

  test('ceilings that claim another machine excuse nothing', () => {
    const branch = branchOf(main, one(57), { ...LAPTOP, rerecord: true });
    expect(against(main, branch, one(57), one(9))).toEqual(['fail', 'score-rose']);
  });

  test.each([
    ['raised', one(12), () => branchOf(main, one(12), { raise: ['s'], reason: 'why' }), /rose from 9.05 to 12.05: why/],
    ['deleted and recorded', one(12), () => Scene.recorded(one(12)), /rose from 9.05 to 12.05$/],
    ['lower, but for lost content', one(2, LOST), () => Scene.recorded(one(2, LOST)), /may lose content/],
    [
      'edited to allow a loss',
      one(9),
      () => Scene.recorded(one(9, { defects: { differs: 'word 0,0 999x999' } })),
      /allows more defects/,
    ],
    [
      'edited to allow an addition',
      one(9),
      () => Scene.recorded(one(9, { defects: { added: 'word 0,0 40x14' } })),
      /allows more defects/,
    ],
  ])('a ceiling that was %s is a loosening', (_, run, branch, what) => {
    expect(against(main, branch(), run)).toEqual(['pass', undefined, expect.stringMatching(what)]);
  });

  test.each([
    [0.2, 's/a@1: its real text was lowered from 90% to 20%: logos'],
    [undefined, 's/a@1: its real text was lowered from 90% to 0%: logos'],
  ])('real text that was lowered to %s is a loosening', (realText, what) => {
    const [before, run] = [Scene.recorded(one(9, { realText: 0.9 })), one(1, { realText })];
    expect(against(before, branchOf(before, run, { raise: ['s'], reason: 'logos' }), run)).toEqual([
      'pass',
      undefined,
      what,
    ]);
  });

  test('a lower ceiling is none, and a known failure in its place is one', () => {
    expect(against(main, branchOf(main, one(3)), one(3))).toEqual(['pass', undefined]);
    const run = [crash('a@1'), view('b@1', 0)];
    expect(against(main, Scene.recorded(run), run).at(-1)).toMatch(/became a known failure/);
  });
});

describe('the config', () => {
  const suite = { originals: 'shots/*.png', candidate: 'out/{case}.png' };
  const config = (top, more) => ({ suites: { shots: { ...suite, ...more } }, ...top });
  const loosened = (before, now) =>
    loosenedConfig(before, { config: now, folder: '/p', corpus: '/p/corpus', holdout: '/p/holdout' }).map(
      ({ what, reason }) => `${what} ${reason}`,
    );
  const ignore = [{ rect: { x: 0, y: 70, width: 120, height: 60 }, reason: 'an advert' }];
  const critics = (max) => ({ critics: { size: { command: ['echo', '5'], number: true, max } } });

  test.each([
    [config({}, { candidate: 'corpus/shots/{case}.png' }), /lies among the originals/],
    [config({ tolerance: { shift: 3 } }), /"tolerance.shift" went from 1 to 3/],
    [config({}, { pass: 50 }), /"pass" went from 2 to 50/],
    [config({}, { failOnCriticalDefects: false }), /"failOnCriticalDefects" went from true to false/],
    [config({ gate: { prepare: ['make'] } }), /"gate.prepare" went from unset/],
    [config({ extent: 'top' }), /"extent" went from unset/],
    [config({ ignore }), /it now ignores rectangle .*an advert/],
  ])('is loosened by change %#', (now, what) => {
    expect(loosened(config(), now)).toEqual([expect.stringMatching(what)]);
  });

  test('a stricter tolerance, an ignore rule less and a tighter critic loosen nothing', () => {
    const before = config({ ignore, tolerance: { shift: 2 }, ...critics(9) });
    expect(
      loosened(before, config({ pass: 1, maxRegions: 3, ...critics(7) }, { candidate: 'corpus-out/{case}.png' })),
    ).toEqual([]);
    expect(loosened(before, config(critics(undefined)))).toEqual([expect.stringContaining('"size" was changed')]);
  });
});
