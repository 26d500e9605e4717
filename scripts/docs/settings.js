import { code, described, table } from './markdown.js';

const branchesOf = (schema) => schema.anyOf?.flatMap(branchesOf) ?? [schema];
const without = (fields, names) => Object.fromEntries(Object.entries(fields).filter(([name]) => !names.includes(name)));

/** The keys of an object, of a list's entries, or of a record's values. */
function fieldsOf(schema) {
  const inner = (branch) => branch.items ?? branch.additionalProperties;
  return Object.assign(
    {},
    ...branchesOf(schema).map((branch) => branch.properties ?? (inner(branch) ? fieldsOf(inner(branch)) : {})),
  );
}

/** One table for each part of the config's JSON Schema. */
export function settingsText({ properties: top }) {
  const suite = fieldsOf(top.suites);
  const both = Object.keys(suite).filter((name) => name in top);
  const critic = fieldsOf(top.critics.additionalProperties);
  const parts = {
    Suites: rowsOf(without(suite, both)),
    'Shared settings': rowsOf(Object.fromEntries(both.map((name) => [name, top[name]]))),
    'Top level only': rowsOf(without(top, both), '', ['suites', 'critics', 'loop']),
    // A critic of the user's own may be called "semantics" too.
    'Built-in critics': Object.entries(top.critics.properties).flatMap(([name, { anyOf, ...schema }]) =>
      rowsOf({ [name]: { ...schema, anyOf: anyOf.slice(0, 2) } }),
    ),
    'Your own critics': rowsOf(critic),
    Loop: rowsOf(fieldsOf(top.loop)),
  };
  return Object.entries(parts)
    .map(([title, rows]) => `## ${title}\n\n${table(['key', 'values', 'default', 'meaning'], rows)}`)
    .join('\n\n');
}

function rowsOf(fields, prefix = '', listedApart = []) {
  return Object.entries(fields).flatMap(([name, schema]) => {
    const key = prefix + name;
    const inner = listedApart.includes(name) ? {} : fieldsOf(schema);
    // One description covers a small object, such as a rectangle, whose keys have none.
    const isInline = Object.values(inner).every(({ description }) => !description);
    const values = [
      ...valuesOf(schema),
      ...(isInline && Object.keys(inner).length > 0 ? [code(`{${Object.keys(inner)}}`)] : []),
    ];
    const fallback = schema.default === undefined ? '' : code(JSON.stringify(schema.default).replaceAll('"', ''));
    const row = [code(key), values.join(', '), fallback, described(key, schema.description)];
    return [row, ...(isInline ? [] : rowsOf(inner, `${key}.`))];
  });
}

function valuesOf(schema) {
  const values = branchesOf(schema).flatMap((branch) => {
    const choices = branch.enum ?? branch.items?.enum ?? (branch.const === undefined ? undefined : [branch.const]);
    if (choices) return choices.map(code);
    if (branch.type === 'array') return branch.maxItems ? `list (≤${branch.maxItems})` : 'list';
    if (branch.type === 'boolean') return schema.default === undefined ? 'boolean' : [];
    return rangeOf(branch) ?? [];
  });
  return [...new Set(values)];
}

function rangeOf({ minimum, exclusiveMinimum, maximum }) {
  const hasMaximum = maximum < Number.MAX_SAFE_INTEGER;
  if (exclusiveMinimum !== undefined) return hasMaximum ? `≤${maximum}` : `>${exclusiveMinimum}`;
  if (minimum !== undefined) return hasMaximum ? `${minimum}–${maximum}` : `≥${minimum}`;
}
