// A pair is two recipes, which are plain data. A change takes a pair, and gives another.

/** Rows are `[name, label, ...changes]`, listed by group. */
export function pairsOf(sourceName, recipe, groups) {
  return Object.entries(groups).flatMap(([group, rows]) =>
    rows.map(([name, label, ...changes]) => ({
      name: `${sourceName}-${name}`,
      group,
      label,
      ...all(...changes)({ original: recipe, candidate: recipe }),
    })),
  );
}

export const all =
  (...changes) =>
  (pair) =>
    changes.reduce((changed, change) => change(changed), pair);

/** `fields` gives what is new in that side's recipe. */
const onSide = (side) => (fields) => (pair) => ({ ...pair, [side]: { ...pair[side], ...fields(pair[side]) } });
export const onOriginal = onSide('original');
export const onCandidate = onSide('candidate');

export const finerCandidate = onCandidate(() => ({ scale: 2 }));
export const at2x = all(
  finerCandidate,
  onOriginal(() => ({ scale: 2 })),
);
/** The original is a screenshot that was saved as a JPEG, and so has no layout. */
export const jpeg = (quality) => onOriginal(() => ({ jpeg: quality }));

/** Changes one named item of a slide or PDF page, or adds it. */
export const set = (name, fields) =>
  onCandidate(({ items }) => ({ items: { ...items, [name]: { ...items[name], ...fields } } }));

export const drop = (...names) =>
  onCandidate(({ items }) => ({
    items: Object.fromEntries(Object.entries(items).filter(([name]) => !names.includes(name))),
  }));

/** Changes every item. */
export const every = (fields) =>
  onCandidate(({ items }) => ({
    items: Object.fromEntries(Object.entries(items).map(([name, item]) => [name, { ...item, ...fields(item) }])),
  }));
