/** How many cells apart two cells may be, and still look like one thing: words in a line, lines in a paragraph. */
const ACROSS = 3;
const DOWN = 2;

/** Splits cells, given in reading order, into groups that lie together. */
export function clustersOf(cells: number[], columns: number): number[][] {
  // A run is a stretch of one row, as the index of its first cell. Padding keeps runs from wrapping around.
  const starts: number[] = [];
  for (let n = 0; n < cells.length; n++) if (!n || cells[n] - cells[n - 1] > ACROSS) starts.push(n);
  const parents = starts.map((_, run) => run);
  starts.push(cells.length);
  const rootOf = (from: number): number => {
    let run = from;
    while (parents[run] !== run) run = parents[run] = parents[parents[run]];
    return run;
  };

  for (let up = columns; up <= DOWN * columns; up += columns) {
    for (let run = 0, first = 0; run < parents.length; run++) {
      const left = cells[starts[run]] - up - ACROSS;
      const right = cells[starts[run + 1] - 1] - up + ACROSS;
      while (cells[starts[first + 1] - 1] < left) first++;
      for (let above = first; above < run && cells[starts[above]] <= right; above++)
        parents[rootOf(above)] = rootOf(run);
    }
  }

  const groups = new Map<number, number[]>();
  for (let run = 0; run < parents.length; run++) {
    const group = groups.get(rootOf(run)) ?? [];
    groups.set(rootOf(run), group);
    for (let n = starts[run]; n < starts[run + 1]; n++) group.push(cells[n]);
  }
  return [...groups.values()];
}

/** At most `count` of the items, evenly spread. */
export function sampleOf<Item>(items: Item[], count: number): Item[] {
  if (items.length <= count) return items;
  return Array.from({ length: count }, (_, n) => items[Math.floor(((n + 0.5) * items.length) / count)]);
}
