import type { CssFinding } from '../causes/finding.js';
import { highest } from '../causes/numbers.js';
import type { PageAnalysis } from '../causes/page.js';
import type { Dom } from '../css/dom.js';

/** A finding's `target.value`, and what the browser computes for its property with and without it. */
export interface WantedValue {
  node: number;
  longhand: string;
  value: string;
  found: string;
  wanted: string;
  weight: number;
  /** Nodes that an edit could reach too, and that no finding asks it for. */
  otherNodes: number[];
}

const NUMBER = /-?\d*\.?\d+/g;
const MAX_OTHER_NODES = 6;

/** The loss measures these properties directly. */
const MEASURED =
  /^(font-(size|weight|style)|line-height$|letter-spacing$|color$|background-color$|margin-[trbl]|padding|.*gap$|(m..-)?(width|height)$)/;

/** Whether only a picture can tell that a finding's value is right. */
export function needsDrawing({ target }: CssFinding): boolean {
  return target?.value !== undefined && !MEASURED.test(target.longhand);
}

/** The same for one finding in every view and round. */
export function wantedValueKeyOf({ target }: CssFinding, dom: Dom): string {
  return [dom.name(target?.node ?? 0), target?.longhand, target?.value].join('|');
}

/** `drawn` are the keys of those that a picture has borne out. `valuesOf` gives a computed value as it is, and with a value set. */
export async function wantedValuesOf(
  { findings, evidence: { dom, cascade } }: PageAnalysis,
  drawn: Set<string>,
  valuesOf: (node: number, longhand: string, value: string) => Promise<string[]>,
): Promise<WantedValue[]> {
  const wantedValues: WantedValue[] = [];
  for (const finding of findings) {
    const { target } = finding;
    if (target?.value === undefined || (needsDrawing(finding) && !drawn.has(wantedValueKeyOf(finding, dom)))) continue;
    const { node, longhand, value } = target;
    if (wantedValues.some((each) => each.node === node && each.longhand === longhand)) continue;
    const [found, wanted] = await valuesOf(node, longhand, value);
    const kindOf = (each: number): string => `${dom.name(each)} ${dom.nodes[each].style}`;
    const asked = new Set(
      findings.flatMap((each) =>
        each.target?.longhand === longhand ? [each.target.node, ...each.nodes].map(kindOf) : [],
      ),
    );
    const reached = cascade
      .rulesOf(node)
      .flatMap(({ selector, matches }) => (selector.includes('*') ? [] : matches.flatMap(({ nodes }) => nodes)));
    const others = new Map(reached.filter((each) => !asked.has(kindOf(each))).map((each) => [kindOf(each), each]));
    const otherNodes = needsDrawing(finding) ? [...others.values()].slice(0, MAX_OTHER_NODES) : [];
    // What a line height comes to changes with the font size.
    const weight = needsDrawing(finding) ? 2 : longhand === 'line-height' ? 0 : 0.7;
    if (found !== wanted) wantedValues.push({ node, longhand, value, found, wanted, weight, otherNodes });
  }
  return wantedValues;
}

/** The largest difference between the numbers of two computed values. Infinite where more than numbers differ. */
export function differenceOf(value: string, other: string): number {
  if (value.replace(NUMBER, '') !== other.replace(NUMBER, '')) return Infinity;
  const [own, others] = [value, other].map((each) => each.match(NUMBER)?.map(Number) ?? []);
  return (
    highest(
      own.map((number, index) => number - others[index]),
      Math.abs,
    ) ?? 0
  );
}
