import { describe, expect, test } from 'vitest';
import { caseFile } from '#harness/judge/ceilings.js';
import { critical } from '../../helpers/reports.js';
import { codes, crash, DRAWN, Scene, view } from './scenes.js';

const raising = (glob, reason = 'meant') => ({ raise: [glob], reason });

describe('ratchet', () => {
  test('records a ceiling just above each score, and only ever lowers it', () => {
    const scene = new Scene();
    expect(codes(scene.gate([view('a@1', 12)]))).toEqual(['fail', 'ceiling-missing']);
    expect([scene.ratchet([view('a@1', 12)]), scene.ceiling('a@1').score]).toEqual([['recorded'], 12.05]);
    expect(caseFile.parse(scene.files[0]).scoreVersion).toBe(3);
    expect([scene.ratchet([view('a@1', 12.04)]), scene.ratchet([view('a@1', 3)])]).toEqual([[], ['lowered']]);
    expect([scene.ratchet([view('a@1', 12)]), scene.ceiling('a@1').score]).toEqual([[], 3.05]);
    expect(scene.gate([view('a@1', 12)]).results[0].message).toMatch(/12 is above its ceiling of 3.05.*--raise/);
  });

  test('remembers content once it is there, and does not take its loss for a better score', () => {
    const lost = (score) => [view('a@1', score, { defects: { lost: 'word 0,0 40x14' } })];
    const scene = Scene.recorded(lost(9));
    expect([scene.ratchet([view('a@1', 9)]), scene.ratchet(lost(1))]).toEqual([['lowered'], []]);
    expect(codes(scene.gate(lost(1)))).toEqual(['fail', 'content-lost']);
  });

  test('raises only what the glob names, and stores the reason', () => {
    const scene = Scene.recorded([view('a@1', 0), view('b@1', 0)]);
    const worse = [view('a@1', 9), view('b@1', 9)];
    expect(() => scene.ratchet(worse, raising('t/a'))).toThrow('Did you mean "s/a"?');
    scene.ratchet(worse, raising('s/a@*', 'new "logo"'));
    expect(scene.ceiling('a@1').raised).toEqual({ from: 0.05, reason: 'new "logo"' });
    expect(codes(scene.gate(worse))).toEqual(['fail', undefined, 'score-rose']);
  });

  test('records no error and no flaky view, and still records the rest', () => {
    const run = [view('a@1', 0), view('b@1', null, { fault: 'other' }), view('c@1', 1, { unstable: true })];
    const scene = Scene.recorded(run);
    expect([...scene.ceilings.views.keys()]).toEqual(['s/a@1']);
    expect(scene.gate(run)).toMatchObject({
      status: 'error',
      results: [{}, {}, { message: expect.stringContaining('flaky') }],
    });
  });

  test('a crash is a known failure without its output, and needs a ceiling once it works', () => {
    const [broken, working] = [crash('b@1'), view('b@1', 80)].map((each) => [view('a@1', 0), each]);
    const scene = Scene.recorded(broken);
    expect(scene.ceiling('b@1')).toEqual({ knownFailure: 'converter-failed' });
    expect(scene.gate(broken)).toMatchObject({ status: 'pass', results: [{}, { status: 'fail', knownFailure: true }] });
    expect(codes(scene.gate(working))).toEqual(['fail', undefined, 'ceiling-missing']);
    scene.ratchet(working);
    expect([scene.ratchet(broken, raising('**')), scene.gate(broken).status]).toEqual([[], 'fail']);
  });

  test('the output that an earlier release stored with a known failure is dropped', () => {
    const run = [view('a@1', 0), crash('b@1')];
    const scene = Scene.recorded(run);
    Object.assign(scene.files[1], { scoreVersion: undefined, views: { 1: { knownFailure: 'token=hunter2' } } });
    scene.ratchet(run);
    expect(JSON.stringify(scene.files)).not.toContain('hunter2');
  });

  test('a run without any score records nothing, and never passes', () => {
    expect(Scene.recorded([crash('a@1'), crash('b@1')]).files).toEqual([]);
    const scene = Scene.recorded([view('a@1', 0), crash('b@1')]);
    expect(scene.gate([crash('b@1')], { partial: ['s/b'] })).toMatchObject({
      status: 'fail',
      code: 'nothing-measured',
    });
    expect(new Scene().gate([])).toMatchObject({ status: 'error', code: 'no-views' });
  });
});

describe('gate', () => {
  test('an average that improves excuses nothing', () => {
    const scene = Scene.recorded([view('a@1', 30), view('b@1', 0)]);
    expect(codes(scene.gate([view('a@1', 0), view('b@1', 1)]))).toEqual(['fail', undefined, 'score-rose']);
  });

  test('names the new defect, and not the older one that costs more', () => {
    const old = { kind: 'missing', x: 0, y: 0, width: 300, height: 200, hint: 'img is missing', cost: 30 };
    const button = { kind: 'missing', x: 20, y: 300, width: 90, height: 30, hint: 'button is missing', cost: 1 };
    const scene = Scene.recorded([view('a@1', 40, { defects: { lost: 'picture 0,0 300x200' } })]);
    const defects = {
      lost: 'picture 0,0 300x200; rule 24,300 82x1; rule 20,304 1x22; rule 24,329 82x1; word 30,308 50x14; word 9,9 20x9',
    };
    const [result] = scene.gate([view('a@1', 31, { defects, regions: [old, button] })]).results;
    expect(result.newDefects.map(({ hint }) => hint)).toEqual(['Text at x 9, y 9 is missing', 'button is missing']);
    expect(result.message).toContain('button is missing');
  });

  test('names a new critical defect by its own hint, and not the one that its ceiling allows', () => {
    const [old, photo] = ['word 40,150 60x16', 'picture 0,300 200x100'];
    const scene = Scene.recorded([view('a@1', 40, { defects: { wording: old } })]);
    const grey = critical({ kind: 'changed', hint: 'img is grey', box: { x: 0, y: 300, width: 200, height: 100 } });
    const now = { defects: { wording: old, changed: photo }, criticalDefects: [critical(), grey] };
    const [result] = scene.gate([view('a@1', 1, now)]).results;
    expect([result.code, result.newDefects.map(({ hint }) => hint)]).toEqual(['critical-defect', ['img is grey']]);
    expect(scene.ratchet([view('a@1', 1, now)])).toEqual([]);
  });

  test('does not blame an old defect that a new one was joined with, nor what the new one pushed', () => {
    const moved = (y, height, hint) => ({ kind: 'moved', x: 20, y, width: 500, height, hint, cost: 1 });
    const scene = Scene.recorded([view('a@1', 1, { defects: { position: 'word 20,180 500x14' } })]);
    const regions = [moved(180, 14, 'p.lead is too low'), moved(200, 40, 'ul is too low')];
    const position = 'word 20,180 500x60; word 20,900 300x14';
    const [result] = scene.gate([view('a@1', 3, { defects: { position }, regions })]).results;
    expect(result.newDefects.map(({ hint }) => hint)).toEqual(['ul is too low']);
  });

  test('a breakpoint without a ceiling fails by a critical defect', () => {
    const run = [view('a@1', 0), view('a@2', 0.1, { auto: true, criticalDefects: [critical()] })];
    expect(codes(Scene.recorded(run).gate(run))).toEqual(['fail', undefined, 'critical-defect']);
  });

  test('real text is held to the most that it has reached, and cannot sink by the margin', () => {
    const at = (realText, score = 5) => [view('a@1', score, { realText })];
    const scene = Scene.recorded(at(0.7));
    expect(scene.ratchet(at(0.95))).toEqual(['lowered']);
    scene.ratchet(at(0.941, 4));
    expect(scene.ceiling('a@1')).toMatchObject({ score: 4.05, realText: 0.95 });
    expect(scene.ratchet(at(0.932, 0))).toEqual([]);
    expect(scene.gate(at(0.932, 0)).results[0]).toMatchObject({
      code: 'real-text-fell',
      message: expect.stringContaining('from 95% to 93.2%'),
      fields: { realText: 0.932, realTextBefore: 0.95 },
    });
  });

  test('on another machine, a score of 0 passes only with the real text that it had', () => {
    const scene = Scene.recorded([view('a@1', 5, { realText: 1 })], { machine: { platform: 'darwin-arm64' } });
    const gate = (realText) => codes(scene.gate([view('a@1', 0, { realText })]));
    expect([gate(1), gate(0)]).toEqual([
      ['pass', undefined],
      ['error', 'ceiling-incomparable'],
    ]);
  });

  test('a ceiling whose view did not run fails until it is pruned, but not outside a filter', () => {
    const scene = Scene.recorded([view('a@1', 0), view('b@1', 0)]);
    const run = [view('a@1', 0)];
    expect(codes(scene.gate(run))).toEqual(['fail', undefined, 'ceiling-obsolete']);
    expect(scene.gate(run, { partial: ['s/a'] }).status).toBe('pass');
    expect([scene.ratchet(run, { prune: true, partial: ['s/a'] }), scene.ratchet(run)]).toEqual([[], []]);
    expect([scene.ratchet(run, { prune: true }), scene.files.length]).toEqual([['pruned'], 1]);
  });

  test.each([
    ['original', { original: 'other', settings: 'settings' }, {}, /The original changed/],
    [
      'setting',
      { original: 'original', settings: 'other' },
      { 'tolerance.shift': 8 },
      /"tolerance.shift" \(the default then, 8 now\)/,
    ],
  ])('a changed %s fails although the score fell, and only a raise accepts it', (_, digests, settings, message) => {
    const scene = Scene.recorded([view('a@1', 9)]);
    const [run, facts] = [[view('a@1', 1, { digests })], { settings }];
    expect(scene.ratchet(run, { facts })).toEqual([]);
    expect(scene.ratchet(run, { facts, rerecord: true, machine: { platform: 'darwin-arm64' } })).toEqual([]);
    expect(scene.gate(run, { facts })).toMatchObject({
      status: 'fail',
      results: [{ message: expect.stringMatching(message) }],
    });
    scene.ratchet(run, { facts, ...raising('s') });
    expect(scene.gate(run, { facts }).status).toBe('pass');
  });

  test('an original is the same with the line ends that an earlier release saw', () => {
    const digests = { original: 'with LF', originalBytes: 'original', settings: 'settings' };
    expect(Scene.recorded([view('a@1', 1)]).gate([view('a@1', 1, { digests })]).status).toBe('pass');
  });

  test("a critic's number ratchets like a score, and its own findings are never taken for the gate's", () => {
    const run = [view('a@1', 0)];
    const critic = (value, more) => ({ critics: [{ name: 'ms', status: 'pass', value, findings: [], ...more }] });
    const scene = new Scene();
    const statusAt = (value) => scene.gate(run, critic(value)).status;
    scene.ratchet(run);
    const judged = scene.gate(run, critic(200));
    expect(judged.critics[0]).toMatchObject({ status: 'fail', code: 'ceiling-missing' });
    scene.ratchet(run, { critics: judged.critics });
    expect([statusAt(210), statusAt(211)]).toEqual(['pass', 'fail']);
    expect([100, 200].map((value) => scene.ratchet(run, critic(value)))).toEqual([['lowered'], []]);
    scene.ratchet(run, { ...critic(200), ...raising('ms') });
    expect(statusAt(200)).toBe('pass');
    expect(scene.gate(run, critic(1, { status: 'fail', findings: [{ rule: 'ceiling' }] })).status).toBe('fail');
    expect([scene.gate(run).status, scene.ratchet(run, { prune: true })]).toEqual(['fail', ['pruned']]);
  });
});

describe('another environment', () => {
  const drawn = (more) => ({ drawnWith: { ...DRAWN, ...more } });
  const otherFonts = { machine: { systemFonts: 'more' } };

  test.each([
    ['a new browser', drawn({ programs: { Chromium: '157' } }), {}, 'the browser (156 then, 157 now)'],
    [
      'another platform',
      {},
      { machine: { platform: 'darwin-arm64' } },
      'the platform (linux-x64 then, darwin-arm64 now)',
    ],
    ['an upgraded font', drawn({ fonts: { Inter: 'inter-2' } }), otherFonts, 'the font "Inter" (other files)'],
    [
      'a font that now exists',
      drawn({ fonts: { ...DRAWN.fonts, Lora: 'lora' } }),
      otherFonts,
      'the font "Lora" (used now, and not then)',
    ],
  ])('%s is exit 2 even where the ceiling holds, with its name and both ways out', (_, more, options, change) => {
    const scene = Scene.recorded([view('a@1', 9)]);
    const report = scene.gate([view('a@1', 5, more)], options);
    expect([...codes(report), report.gate.environment]).toEqual(['error', 'ceiling-incomparable', [change]]);
    expect(report.message).toMatch(/--base REF.*--rerecord/);
    expect(scene.gate([view('a@1', 0, more)], options).status).toBe('pass');
    expect(scene.gate([crash('a@1')], options).status).toBe('fail');
  });

  test.each([
    ['an unused installed font', {}, otherFonts],
    ["an unused font of the project's", {}, { facts: { projectFonts: 'more' } }],
    ['a font that the candidate chose', drawn({ fonts: { Lora: 'lora' } }), {}],
    ['a program that did not draw it', {}, { machine: { libreoffice: '25' } }],
  ])('%s changes nothing', (_, more, options) => {
    const scene = Scene.recorded([view('a@1', 9)]);
    expect([9, 20].map((score) => scene.gate([view('a@1', score, more)], options).status)).toEqual(['pass', 'fail']);
  });

  test('another Fidelity counts only once a ceiling breaks', () => {
    const [scene, options] = [Scene.recorded([view('a@1', 9)]), { machine: { fidelity: '1.0.1' } }];
    expect([9, 20].map((score) => scene.gate([view('a@1', score)], options).status)).toEqual(['pass', 'error']);
  });

  test('a case moves to this environment whole, with its reasons, and only where it holds or is asked to', () => {
    const scene = Scene.recorded([view('a@1', 1), view('a@2', 1)]);
    scene.ratchet([view('a@1', 9), view('a@2', 1)], raising('s/a', 'the logo'));
    const machine = { platform: 'darwin-arm64' };
    const run = [view('a@1', 5), view('a@2', 3)];
    expect(scene.ratchet(run, { machine })).toEqual([]);
    expect(scene.ratchet([run[0]], { machine, rerecord: true, only: ['1'] })).toEqual([]);
    expect(scene.ratchet([run[0], crash('a@2')], { machine, rerecord: true })).toEqual([]);
    expect(scene.ratchet(run, { machine, rerecord: true })).toEqual(['rerecorded', 'rerecorded']);
    expect([scene.ceiling('a@1').raised.reason, scene.gate(run, { machine }).status]).toEqual(['the logo', 'pass']);
    expect(scene.ratchet([view('a@1', 50), run[1]], { machine, rerecord: true })).toEqual([]);
    expect([scene.ratchet(run), scene.gate(run).status]).toEqual([['confirmed'], 'pass']);
  });

  test('ceilings of another version of the score are never compared, and only --rerecord replaces them', () => {
    const scene = Scene.recorded([view('a@1', 80)]);
    delete scene.files[0].scoreVersion;
    for (const score of [0, 5, 90]) {
      const report = scene.gate([view('a@1', score)]);
      expect([report.status, report.results[0].ceiling, report.gate.environment]).toEqual([
        'error',
        undefined,
        ['the score (version 1 then, 3 now)'],
      ]);
    }
    expect([scene.ratchet([view('a@1', 5)]), scene.ratchet([view('a@1', 5)], { rerecord: true })]).toEqual([
      [],
      ['rerecorded'],
    ]);
    expect(scene.gate([view('a@1', 5)]).status).toBe('pass');
  });
});
