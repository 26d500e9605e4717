// The committed figures: totals by group and mode, and each known miss with the checks that it fails.
import { readFileSync, writeFileSync } from 'node:fs';
import { CHECKS, MODES } from './judge.js';

const FILE = new URL('figures.json', import.meta.url);

const idOf = ({ name, mode }) => `${name} ${mode}`;

export const readFigures = () => JSON.parse(readFileSync(FILE, 'utf8'));

export function writeFigures(results) {
  const missed = results.filter(({ misses }) => misses.length > 0);
  const knownMisses = Object.fromEntries(missed.map((result) => [idOf(result), result.misses.join(' ')]));
  writeFileSync(FILE, `${JSON.stringify({ totals: totalsOf(results), knownMisses }, null, 2)}\n`);
}

/** A known miss that fails one more check is new too. */
export function isNewMiss(result, { knownMisses }) {
  const known = knownMisses[idOf(result)]?.split(' ') ?? [];
  return result.misses.some((check) => !known.includes(check));
}

export function totalsOf(results) {
  const groups = [...new Set(results.map(({ group }) => group)), 'all'];
  const rows = groups.flatMap((group) =>
    MODES.map((mode) => [
      `${group}, ${mode}`,
      results.filter((each) => each.mode === mode && [each.group, 'all'].includes(group)),
    ]),
  );
  return Object.fromEntries(rows.filter(([, own]) => own.length > 0).map(([name, own]) => [name, countsOf(own)]));
}

/** A label that asks nothing of a check is left out of its count. Claims count the false ones. */
function countsOf(results) {
  const asked = { verdict: ({ verdict }) => verdict !== 'either', kind: ({ kinds }) => kinds.length > 0 };
  const countOf = (check) => {
    const judged = results.filter(({ label }) => asked[check]?.(label) ?? true);
    const missed = judged.filter(({ misses }) => misses.includes(check)).length;
    return `${check === 'claim' ? missed : judged.length - missed}/${judged.length}`;
  };
  return Object.fromEntries(CHECKS.map((check) => [check, countOf(check)]));
}
