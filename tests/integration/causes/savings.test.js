import { expect, test } from 'vitest';
import { fidelity } from '../../helpers/in-process.js';
import { folderWith } from '../../helpers/project.js';

const LINES = [
  'Ferries leave at dawn',
  'Tickets are sold on board',
  'Dogs travel for nothing',
  'Bicycles go on the lower deck',
];

const pageWith = ({ first = 20, second = 20, indent = 0 }) => `<!doctype html>
<style>
  body { margin: 24px; font: 18px/26px sans-serif }
  h1, h2, p { margin: 0 }
  h1 { margin-bottom: ${first}px }
  section { margin-top: ${second}px }
  p.note { margin-left: ${indent}px }
</style>
<h1>Timetable</h1><h2>Summer</h2>
<section>${[0, 1, 2].flatMap(() => LINES.map((line, index) => `<p class="${index % 2 ? 'note' : 'line'}">${line}</p>`)).join('')}</section>`;

test.each([
  ['one of two gaps', { first: 30, second: 32 }, { first: 20 }, 'The gap between h1 and h2'],
  ['a large gap below a small one', { first: 23, second: 60 }, { second: 20 }, 'The gap between h2 and'],
  [
    'a small gap above lines that are out of place',
    { second: 23, indent: 70 },
    { second: 20 },
    'The gap between h2 and',
  ],
])('%s costs what fixing it saves', async (_, faults, fix, hint) => {
  const folder = folderWith({
    'a.html': pageWith({}),
    'b.html': pageWith(faults),
    'c.html': pageWith({ ...faults, ...fix }),
  });
  const compared = async (name) =>
    (await fidelity(folder, ['compare', 'a.html', name, '--widths', '600', '--json'])).report;
  const [before, after] = [await compared('b.html'), await compared('c.html')];
  const saved = before.results[0].score - after.results[0].score;
  const { cost } = before.causes.find((cause) => cause.hint.startsWith(hint));
  expect(Math.abs(cost - saved)).toBeLessThan(0.3 * saved + 0.2);
});
