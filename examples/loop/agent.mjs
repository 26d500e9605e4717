// A scripted agent. It knows nothing but the check's JSON, and makes one edit to the CSS for each attempt.
import { readFileSync, writeFileSync } from 'node:fs';

const STYLESHEET = 'site/harbour/style.css';
const read = (path) => readFileSync(path, 'utf8');
const css = read(STYLESHEET);

/** The stylesheet with `change` applied to one property in the rule of an element such as `a.btn`. */
function edited(selector, property, change) {
  const name = selector.match(/\.[\w-]+$|[\w-]+$/)?.[0].replace('.', '\\.');
  const declaration = new RegExp(`^(${name} \\{.*?(?<![\\w-])${property}: )([^;]+)`, 'm');
  return css.replace(declaration, (_, start, value) => start + change(value));
}

/** The edits that a region's hint suggests. */
function editsFor({ selector, colours, paint, offset, growth }) {
  const less = (px) => (value) => `${Number.parseFloat(value) - Math.round(px)}px`;
  return [
    colours && edited(selector, paint === 'background' ? 'background' : 'color', () => colours.original),
    offset?.x && edited(selector, 'margin-left', less(offset.x)),
    offset?.y && edited(selector, 'margin-top', less(offset.y)),
    growth?.height && edited(selector, 'height', less(growth.height)),
  ].filter((edit) => edit && edit !== css);
}

const { results } = JSON.parse(read(process.env.FIDELITY_REPORT));
const undone = JSON.parse(read('.fidelity/attempts.json')).filter(({ kept }) => !kept);
const next = results
  .flatMap(({ regions }) => regions)
  .filter(({ selector, hint }) => selector && !undone.some(({ said }) => said === hint))
  .sort((a, b) => b.cost - a.cost)
  .find((region) => editsFor(region).length > 0);

if (next) {
  writeFileSync(STYLESHEET, editsFor(next)[0]);
  console.log(next.hint);
} else {
  writeFileSync('OBJECTION.md', 'The check fails, but none of its hints is one that I can act on.\n');
}
