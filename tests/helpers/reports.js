import { SCORE_VERSION } from '#harness/model/matches.js';
import { worstStatus } from '#harness/model/results.js';

/** Text that each format would obey if it could. */
export const HOSTILE = `=1+1 </script><script>window.pwned=1</script><img src=x onerror="window.pwned=1"> "q" 'a' | \`b\` [l](http://x.test) @all #1 \x1b[31m\x1b]0;title\x07 \x00 \u202e ]]> <!-- $& end`;

export function region(fields = {}) {
  const moved = { kind: 'moved', offset: { x: 0, y: 4 }, selector: 'a.btn', hint: 'a.btn is 4 px too low', cost: 1 };
  return { x: 24, y: 80, width: 80, height: 30, ...moved, ...fields };
}

export function critical(fields = {}) {
  const box = { x: 40, y: 150, width: 60, height: 16 };
  return { kind: 'wording', hint: 'td says "$19", should say "$12"', box, region: 0, ...fields };
}

/** A result from its id, `suite/case@view`, and its score. */
export function result(id, score, fields = {}) {
  const [, suite, name, view = ''] = /^([^/]+)\/(.+?)(?:@([^@]*))?$/s.exec(id);
  const stem = id.replace(/[^\w@/]/g, '-');
  const size = { width: Number(view) >= 100 ? Number(view) : 320, height: 200 };
  const pictures = { original: `${stem}.original.png`, candidate: `${stem}.candidate.png` };
  const measured = {
    sizes: { original: size, candidate: size },
    images: score > 0 ? { ...pictures, diff: `${stem}.diff.png` } : pictures,
  };
  const status = score === null ? 'error' : score > 2 ? 'fail' : 'pass';
  const plain = { id, suite, case: name, view, score, status, pass: 2, warnings: [], regions: [], images: {} };
  if (Number(view) >= 200) plain.width = Number(view);
  return { ...plain, ...(score === null ? { fault: 'other' } : measured), ...fields };
}

export function report(results, fields = {}) {
  const status = worstStatus(results.map((each) => each.status));
  const startedAt = '2025-03-01T02:00:00.000Z';
  return { format: 1, status, scoreVersion: SCORE_VERSION, folder: 'reports/latest', startedAt, results, ...fields };
}

/** A cause in these views, with each one's first region as an example. */
export function cause(hint, cost, views, fields = {}) {
  return {
    kind: 'font-size',
    hint,
    cost,
    views,
    examples: views.map((view) => ({ view, cost, region: 0 })),
    ...fields,
  };
}

export function fixes(fields = {}) {
  const search = { trials: 9, renders: 2, seconds: 1, exhausted: false };
  return { count: 1, before: 7, after: 2, patch: 'fixes.patch', ...search, ...fields };
}

/** A report with `HOSTILE` wherever users' text can stand. */
export function hostileReport() {
  const name = HOSTILE.replace('@all', '');
  const finding = { rule: HOSTILE, file: HOSTILE, line: 3, message: HOSTILE, fix: HOSTILE };
  const scored = result(`s/x@390`, 5, {
    id: `${name}/${name}@${name}`,
    suite: name,
    case: name,
    view: name,
    warnings: [HOSTILE],
    spacing: [{ block: HOSTILE, text: HOSTILE, y: 0, gap: 4 }],
    regions: [region({ hint: HOSTILE, selector: HOSTILE })],
    criticalDefects: [critical({ hint: HOSTILE })],
    ignored: { share: 3, rules: [{ rule: HOSTILE, reason: HOSTILE, share: 3 }] },
    renderers: { original: `${HOSTILE}.reference.pdf`, candidate: HOSTILE },
  });
  const fix = { file: HOSTILE, line: 1, selector: HOSTILE, media: HOSTILE, property: HOSTILE, value: HOSTILE };
  const examples = [{ view: scored.id, cost: 1, source: { kind: HOSTILE, name: HOSTILE, part: HOSTILE } }];
  return report(
    [scored, result('s/crash', null, { message: `${HOSTILE}\n\`\`\`\n# heading\n::error::x\n${HOSTILE}` })],
    {
      causes: [cause(HOSTILE, 1, [scored.id], { fix, examples })],
      fixes: fixes({ patch: 'javascript:window.pwned=1', remaining: [cause(HOSTILE, 1, [scored.id])] }),
      breakdown: { content: [{ kind: HOSTILE, cost: 1 }], missingFonts: 0 },
      message: HOSTILE,
      warnings: [HOSTILE],
      partial: [HOSTILE],
      commit: HOSTILE,
      critics: [{ name: HOSTILE, status: 'fail', findings: [finding], warnings: [HOSTILE], seconds: 1 }],
    },
  );
}
