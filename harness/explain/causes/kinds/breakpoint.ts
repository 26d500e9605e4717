import type { StyleRule } from '../../../model/styles.js';
import type { InForce } from '../../css/cascade.js';
import { partsOf, pxOf } from '../../css/longhands.js';
import type { PageEvidence } from '../evidence.js';
import type { CssFinding } from '../finding.js';

const LONGHANDS: Partial<Record<CssFinding['kind'], string[]>> = {
  'font-size': ['font-size'],
  'line-height': ['line-height'],
  columns: ['grid-template-columns', 'flex-direction', 'width'],
};

/**
 * Where the wanted value is what the page has on the other side of one of its own breakpoints, it is the breakpoint that
 * is wrong. One like value may be chance, so it takes the columns, or two declarations under the same query.
 */
export function withBreakpoints({ dom, cascade }: PageEvidence, findings: CssFinding[], width: number): CssFinding[] {
  const queries = new Set(cascade.rules.flatMap(({ media }) => (media && /width/.test(media) ? media : [])));
  const solvedBy = (finding: CssFinding, query: string): InForce | undefined => {
    const toggled = (rule: StyleRule): StyleRule =>
      rule.media === query ? { ...rule, state: rule.state === 'on' ? 'off' : 'on' } : rule;
    const places = LONGHANDS[finding.kind]
      ? finding.nodes
          .slice(0, 2)
          .flatMap((node) => (LONGHANDS[finding.kind] as string[]).map((longhand) => ({ node, longhand })))
      : finding.declarations;
    for (const { node, longhand } of places) {
      const [now, then] = [cascade.declared(node, longhand), cascade.declared(node, longhand, toggled)];
      if (now?.declaration === then?.declaration) continue;
      const [found, wanted] = [finding.found, finding.wanted].map((value) => Number.parseFloat(value ?? ''));
      const isSolved =
        finding.kind === 'columns'
          ? columnsBy(longhand, then?.part.value, dom.children[finding.nodes[0]].length) === wanted
          : Math.abs(pxOf(then?.part.value) - pxOf(now?.part.value) - (wanted - found)) <=
            Math.abs(wanted - found) / 10 + 0.3;
      if (isSolved) return then?.rule.media === query ? then : now;
    }
    return undefined;
  };
  const replaced = new Map<CssFinding, CssFinding>();
  for (const query of queries) {
    const solved = findings.flatMap((finding) => {
      const place = replaced.has(finding) ? undefined : solvedBy(finding, query);
      return place ? { finding, place } : [];
    });
    const lead = solved.find(({ finding }) => finding.kind === 'columns') ?? solved[0];
    if (lead?.finding.kind !== 'columns' && new Set(solved.map(({ place }) => place.declaration)).size < 2) continue;
    const isOn = cascade.rules.some(({ media, state }) => media === query && state === 'on');
    const symptom = lead.finding.say(lead.finding.subject, false).replace(/^The /, 'the ');
    for (const { finding } of solved) {
      replaced.set(finding, {
        ...finding,
        kind: 'breakpoint',
        key: `breakpoint|${query}|${isOn}|${width}`,
        found: query,
        wanted: undefined,
        declarations: [lead, ...solved].map(({ place }) => place),
        say: () =>
          `The breakpoint ${query} is in the wrong place: at ${width} px ${symptom}, as it would ${isOn ? 'without' : 'with'} that query`,
      });
    }
  }
  return findings.map((finding) => replaced.get(finding) ?? finding);
}

function columnsBy(longhand: string, value: string | undefined, cells: number): number | undefined {
  if (longhand === 'flex-direction') return value?.startsWith('column') ? 1 : cells;
  if (longhand === 'width') return value?.endsWith('%') ? Math.floor(100.1 / Number.parseFloat(value)) : undefined;
  const tracks = partsOf(value ?? 'none').map((part) => Number(/^repeat\(\s*([^,]+)/.exec(part.value)?.[1] ?? 1));
  return tracks.reduce((total, count) => total + count, 0);
}
