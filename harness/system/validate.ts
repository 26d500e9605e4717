import { z } from 'zod';
import { FidelityError } from '../model/errors.js';
import type { JsonPath } from './jsonc.js';
import { likelyMeant, listed } from './text.js';

type Issue = z.core.$ZodIssue;
type JsonSchema = z.core.JSONSchema.JSONSchema;

interface Problem {
  path: JsonPath;
  text: string;
}

const MAX_PROBLEMS = 10;
const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list in [ ]',
  object: 'an object in { }',
  record: 'an object in { }',
};

/** The value, or an error that names each problem's place and what was likely meant. */
export function validated<T>(schema: z.ZodType<T>, value: unknown, placeOf: (path: JsonPath) => string): T {
  const result = schema.safeParse(value, { reportInput: true, jitless: true });
  if (result.success) return result.data;
  const root = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
  const problems = result.error.issues.flatMap((issue) => problemsOf(issue, [], root));
  const lines = problems.slice(0, MAX_PROBLEMS).map(({ path, text }) => `${placeOf(path)}: ${text}`);
  throw new FidelityError('value-invalid', lines.join('\n'));
}

function problemsOf(issue: Issue, above: JsonPath, root: JsonSchema): Problem[] {
  const path = [...above, ...issue.path];
  if (issue.code === 'unrecognized_keys') {
    return issue.keys.map((key) => ({ path: [...path, key], text: unknownName(key, path, namesAt([root], path)) }));
  }
  if (issue.code === 'invalid_union') {
    const isOtherType = (inner: Issue): boolean => inner.code === 'invalid_type' && inner.path.length === 0;
    const nearest = issue.errors.find((branch) => !branch.some(isOtherType));
    if (nearest) return nearest.flatMap((inner) => problemsOf(inner, path, root));
  }
  return [{ path, text: `${nameOf(path)} ${complaint(issue)}` }];
}

function complaint(issue: Issue): string {
  const given = JSON.stringify(issue.input)?.slice(0, 60);
  switch (issue.code) {
    case 'invalid_type':
    case 'invalid_union': {
      if (issue.input === undefined) return 'is missing.';
      const expected = (issue.code === 'invalid_type' ? [issue] : issue.errors.flat()).flatMap((inner) =>
        inner.code === 'invalid_type' ? [TYPE_NAMES[inner.expected] ?? inner.expected] : [],
      );
      if (expected.length === 0) break;
      return `should be ${[...new Set(expected)].join(' or ')}, not ${given}.${typeAdvice(issue.input, expected)}`;
    }
    case 'invalid_value': {
      if (!issue.message.startsWith('Invalid')) break;
      const meant = likelyMeant(String(issue.input), issue.values.map(String));
      const choices = issue.values.map((value) => JSON.stringify(value)).join(' or ');
      return `should be ${choices}, not ${given}.${meant ? ` Did you mean "${meant}"?` : ''}`;
    }
    case 'too_small':
      if (issue.origin === 'string' || issue.origin === 'array') return 'is empty.';
      return `should be ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}, not ${given}.`;
    case 'too_big':
      if (issue.origin === 'array') return `has more than the limit of ${issue.maximum} entries.`;
      return `should be at most ${issue.maximum}, not ${given}.`;
    case 'invalid_key':
      return `is wrong. ${issue.issues[0].message}`;
  }
  return `is wrong. ${issue.message}`;
}

function typeAdvice(input: unknown, expected: string[]): string {
  if (typeof input !== 'string') return '';
  const number = /^\s*(\d+(?:[.,]\d+)?)\s*(%|px|s)?\s*$/.exec(input)?.[1].replace(',', '.');
  if (number && expected.some((type) => type.includes('number'))) return ` Did you mean ${number}, without quotes?`;
  if (expected.includes(TYPE_NAMES.array)) return ` Did you mean ${JSON.stringify(input.trim().split(/\s+/))}?`;
  return '';
}

function unknownName(key: string, path: JsonPath, known: string[]): string {
  const meant = likelyMeant(key, known);
  const advice = meant ? `Did you mean "${meant}"?` : `Known here are ${listed(known, 40)}.`;
  return `"${key}" is not a setting${path.length > 0 ? ` of ${nameOf(path)}` : ''}. ${advice}`;
}

function nameOf(path: JsonPath): string {
  const steps = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${String(step)}`));
  return path.length > 0 ? `"${steps.join('').replace(/^\./, '')}"` : 'The top level';
}

function namesAt(schemas: unknown[], path: JsonPath): string[] {
  const branches = (schema: unknown): JsonSchema[] => {
    if (typeof schema !== 'object' || schema === null) return [];
    const { anyOf, oneOf } = schema as JsonSchema;
    return (anyOf ?? oneOf)?.flatMap(branches) ?? [schema as JsonSchema];
  };
  const here = schemas.flatMap(branches);
  if (path.length === 0) return [...new Set(here.flatMap((schema) => Object.keys(schema.properties ?? {})))];
  const below = here.map(
    (schema) => schema.properties?.[String(path[0])] ?? schema.items ?? schema.additionalProperties,
  );
  return namesAt(below, path.slice(1));
}
