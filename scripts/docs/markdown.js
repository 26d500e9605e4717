export const code = (text) => `\`${text}\``;

/** Padded as Biome's formatter would. */
export function table(head, rows) {
  const cells = [head, ...rows].map((row) => row.map((cell) => cell.replaceAll('|', '\\|')));
  const widths = head.map((_, column) => Math.max(3, ...cells.map((row) => row[column].length)));
  const line = (row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`;
  return [cells[0], widths.map((width) => '-'.repeat(width)), ...cells.slice(1)].map(line).join('\n');
}

/** A description as Markdown. Every flag, setting and code must have one. */
export function described(name, description) {
  if (!description?.trim()) throw new Error(`${name} has no description. Add one where it is defined.`);
  return description.replace(/\{ .*? \}|"([^"]+)"|\$?\{\w+\}|(?<![\w`-])--[a-z-]+/g, (whole, quoted) =>
    code(quoted ?? whole),
  );
}
