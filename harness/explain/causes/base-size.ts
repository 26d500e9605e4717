import { type InForce, idOf } from '../css/cascade.js';
import type { Evidence } from './evidence.js';
import type { Difference, Look } from './looks.js';
import { groupBy, median, rounded, sum } from './numbers.js';

export interface BaseSize extends Difference<number> {
  place: InForce;
}

/** Where most of the text whose size follows one declaration, by `em` or `rem`, is off by one factor, it is that one. */
export function wrongBaseSizes(evidence: Evidence, looks: Look[]): Map<Look, BaseSize> {
  const { dom } = evidence;
  const wrong = new Map<Look, BaseSize>();
  const based = looks.flatMap((look) => {
    const place = baseOf(evidence, look.nodes[0]);
    return place ? { look, place, scale: look.size ? look.size.wanted / look.size.found : 1 } : [];
  });
  for (const texts of groupBy(based, ({ place }) => idOf(place)).values()) {
    const resized = texts.filter(({ look }) => look.size);
    const usual = median(resized.map(({ scale }) => scale));
    const alike = resized.filter(({ scale }) => Math.abs(scale - usual) <= Math.max(0.008, Math.abs(usual - 1) / 4));
    const wordsIn = (some: typeof texts): number => sum(some, ({ look }) => look.marks.length);
    if (new Set(alike.map(({ look }) => look.size?.found)).size < 2 || wordsIn(alike) < 0.7 * wordsIn(texts)) continue;
    const [{ place }] = alike;
    const found = dom.px(place.node, 'font-size');
    const wanted = rounded((found * sum(alike, ({ look, scale }) => scale * look.marks.length)) / wordsIn(alike), 1);
    // A few words give a rougher estimate.
    const near = resized.filter(({ scale }) => Math.abs(scale - usual) < Math.abs(usual - 1) * 0.6);
    for (const { look } of near) wrong.set(look, { place, found, wanted });
  }
  return wrong;
}

/** The first declaration of a size that follows no other. The browser's own sizes for headings are in `em`. */
function baseOf(evidence: Evidence, node: number): InForce | undefined {
  const { dom, cascade } = evidence;
  const chain = cascade.chain(node, 'font-size');
  const [at, value] = [chain[0]?.node ?? node, chain.at(-1)?.part.value ?? 'em'];
  if (at === 0 || !/(em|%)$/.test(value)) return chain[0];
  if (value.endsWith('rem')) return cascade.declared(0, 'font-size') ?? chain[0];
  return baseOf(evidence, dom.nodes[at].parent) ?? chain[0];
}
