import Table from 'cli-table3';
import { totalsOf } from './figures.js';
import { CHECKS } from './judge.js';

const HEAD = ['change, mode', 'right verdict', 'in band', 'right kind', 'false claims'];
const QUOTED_DEFECTS = 3;

/** Each figure has the committed one beside it in brackets, where `committed` is given. */
export function tableOf(results, committed) {
  const table = new Table({ head: HEAD, style: { head: [], border: [], compact: true } });
  for (const [row, counts] of Object.entries(totalsOf(results))) {
    const cell = (check) => (committed ? `${counts[check]} (${committed[row]?.[check] ?? 'new'})` : counts[check]);
    table.push([row, ...CHECKS.map(cell)]);
  }
  return table.toString();
}

export function describeMiss({ name, mode, label, score, defects, misses }) {
  const wanted = `${label.verdict}, ${label.band.map(Math.round).join(' to ')}, ${label.kinds.join(' and ') || 'no defect'}`;
  const quoted = defects.slice(0, QUOTED_DEFECTS).map(({ kind, hint }) => `\n      ${kind}: ${hint}`);
  return `${name} ${mode} [${misses.join(' ')}]: wants ${wanted}; got ${score}, defects: ${defects.length}${quoted.join('')}`;
}
