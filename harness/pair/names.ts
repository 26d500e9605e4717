const withoutScale = (name: string): string => name.replace(/@\d+(\.\d+)?x$/i, '');
const folded = (name: string): string =>
  withoutScale(name)
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, '');
const isNumber = (name: string): boolean => /^\d+$/.test(withoutScale(name));

function lastNumber(name: string): string | undefined {
  return /(?:^|\D)0*(\d+)\D*$/.exec(withoutScale(name))?.[1];
}

/**
 * For each of the original's names, the candidate's that stands for it. Stricter rules go first, and a rule that
 * leaves a choice matches nothing. `slide-01` stands for `1` only where one side is bare numbers.
 */
export function matchNames(originals: string[], candidates: string[]): Map<string, string> {
  const byNumber = originals.every(isNumber) || candidates.every(isNumber);
  const rules = [(name: string) => name, withoutScale, folded, ...(byNumber ? [lastNumber] : [])];
  const matches = new Map<string, string>();
  for (const keyOf of rules) {
    const taken = new Set(matches.values());
    const wanted = uniqueBy(
      originals.filter((name) => !matches.has(name)),
      keyOf,
    );
    const offered = uniqueBy(
      candidates.filter((name) => !taken.has(name)),
      keyOf,
    );
    for (const [key, name] of wanted) {
      const match = offered.get(key);
      if (name !== null && typeof match === 'string') matches.set(name, match);
    }
  }
  return matches;
}

function uniqueBy(names: string[], keyOf: (name: string) => string | undefined): Map<string, string | null> {
  const byKey = new Map<string, string | null>();
  for (const name of names) {
    const key = keyOf(name);
    if (key) byKey.set(key, byKey.has(key) ? null : name);
  }
  return byKey;
}
