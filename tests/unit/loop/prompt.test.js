import { expect, test } from 'vitest';
import { promptOf } from '../../../harness/loop/prompt.js';
import { SCORE_VERSION } from '../../../harness/model/matches.js';
import { reportOf } from './reports.js';

const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const place = { file: 'css/site.css', line: 12, selector: 'h2', property: 'font-size', value: '36px' };
const spacing = many(200, (y) => ({ block: `section:nth-of-type(${y}) > p`, text: 'Some | words', y, gap: -4 }));
const report = reportOf(Object.fromEntries(many(300, (index) => [`page-${index}`, { score: 30, spacing }])), {
  causes: many(50, (index) => ({
    hint: `Cause ${index}: ${'a long hint '.repeat(12)}`,
    ...{ cost: 1, views: ['s/page-1'], examples: [], declarations: [place] },
    fix: { ...place, value: '2rem', was: '36px' },
  })),
  fixes: { before: 30, after: 4, patch: 'fixes.patch' },
});
const brief = { task: '# Task\n\nMatch them.', rules: `# Rules\n\n${'A rule. '.repeat(350)}` };
const attempt = (number, more) => ({
  ...{
    number,
    kept: false,
    reason: 'Too long. '.repeat(200),
    files: ['a.css'],
    restored: [],
    said: 'Done. '.repeat(50),
  },
  ...{ scoreVersion: SCORE_VERSION, ...more },
});
const promptAfter = (attempts) => promptOf(brief, report, [], { attempts, budget: { attempts: 99 } });

test('the prompt leads with causes, fixes and spacing, and stays short however much is wrong', () => {
  const broke = [{ view: 's/page-2', hint: 'h1 is missing', picture: 'broke-1.png' }];
  const prompt = promptAfter(many(40, (index) => attempt(index + 1, { broke })));
  expect(prompt.match(/^#+ \w+/gm)).toEqual([
    ...['# Task', '# Attempt', '## Causes', '## Fixes', '## Spacing', '## Views', '## What', '## Tried', '# Rules'],
  ]);
  expect(prompt).toContain('css/site.css:12: h2 { font-size: 2rem } (was 36px)');
  expect(prompt).toContain('`git apply .fidelity/fixes.patch`');
  expect(prompt).toMatch(/Some \\\| words.* -4 \|/);
  expect(prompt).toContain('s/page-2: h1 is missing .fidelity/attempts/40.broke-1.png');
  expect(prompt.length).toBeLessThan(8600);
});

test('figures of an earlier version of the score are left out', () => {
  const reason = 'The mean fell from 97.00 to 41.77.';
  expect(promptAfter([attempt(1, { reason })])).toContain('41.77');
  expect(promptAfter([attempt(1, { reason, scoreVersion: undefined })])).not.toContain('41.77');
});
