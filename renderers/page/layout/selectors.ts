import { membersOf } from '../in-page/shared.js';

/** Gives a function that names an element by a short selector which matches it alone. Runs in the page. */
export function selectorNamer(): (element: Element) => string {
  const MAX_SHORTENED = 2000;
  const MAX_CLASSES = 6;
  const remembered = <K, V>(find: (key: K) => V): ((key: K) => V) => {
    const known = new Map<K, V>();
    return (key) => {
      if (!known.has(key)) known.set(key, find(key));
      return known.get(key) as V;
    };
  };
  const escaped = remembered((name: string) => CSS.escape(name));
  /** `all` are the names that match it, and `offered` those that it may be called by. */
  const namesOf = remembered((element: Element) => {
    const tag = escaped(membersOf(element).localName);
    const id = element.getAttribute('id');
    const ids = id ? [`#${escaped(id)}`] : [];
    const written = new Set(element.getAttribute('class')?.match(/[^ \t\n\f\r]+/g));
    const classes = [...written].map((name) => `${tag}.${escaped(name)}`);
    return { all: [...ids, ...classes, tag], offered: [...ids, ...classes.slice(0, MAX_CLASSES), tag] };
  });
  const places = new Map<Element, string>();
  const tally = (among: Iterable<Element>, withPlaces = false): Map<string, number> => {
    const counts = new Map<string, number>();
    for (const element of among) {
      for (const name of namesOf(element).all) counts.set(name, (counts.get(name) ?? 0) + 1);
      const tag = escaped(membersOf(element).localName);
      if (withPlaces) places.set(element, `${tag}:nth-of-type(${counts.get(tag)})`);
    }
    return counts;
  };
  const countsBelow = remembered((scope: ParentNode) => tally(scope.querySelectorAll('*')));
  const countsOfChildren = remembered((scope: ParentNode) => tally(membersOf(scope).children, true));
  const matchesBelow = remembered((scope: Element) =>
    remembered((step: string) => scope.querySelectorAll(step).length),
  );
  const onlyName = (element: Element, counts: Map<string, number>): string | undefined =>
    namesOf(element).offered.find((name) => counts.get(name) === 1);

  let named = 0;
  /** `anchor` is the element that the selector starts from. */
  const pathOf = remembered((element: Element): { selector: string; anchor: Element } => {
    const root = element.getRootNode() as Document | ShadowRoot;
    const parent = membersOf(element).parentElement;
    const host = root instanceof ShadowRoot ? `${pathOf(root.host).selector} >>> ` : '';
    const own = onlyName(element, countsBelow(root));
    named++;
    if (own) return { selector: host + own, anchor: element };
    const amongSiblings = onlyName(element, countsOfChildren(parent ?? root));
    if (!parent) return { selector: host ? host + places.get(element) : ':root', anchor: element };
    const step = amongSiblings ?? (places.get(element) as string);
    const { selector: above, anchor } = pathOf(parent);
    const path = { selector: `${above} > ${step}`, anchor };
    const start = pathOf(anchor).selector;
    if (host || named > MAX_SHORTENED || !above.includes(' > ') || start.includes('\\')) return path;
    // The steps between a named ancestor and the element can often go.
    const short =
      onlyName(element, countsBelow(anchor)) ?? (!amongSiblings && matchesBelow(anchor)(step) === 1 && step);
    return short ? { selector: `${start} ${short}`, anchor } : path;
  });
  return (element) => pathOf(element).selector;
}
