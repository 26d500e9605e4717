import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { buildProgram } from '#harness/cli/program.js';
import { SETTINGS_GROUP } from '#harness/cli/settings-flags.js';
import { DEFAULT_TOLERANCE } from '#harness/index.js';
import { parseConfig } from '#harness/plan/config.js';
import { configJsonSchema } from '#harness/plan/schema.js';
import { resolveSettings } from '#harness/plan/settings.js';
import { commandsText } from '../../../scripts/docs/commands.js';
import { codesText, generatedPages } from '../../../scripts/docs/pages.js';
import { settingsText } from '../../../scripts/docs/settings.js';
import { ROOT } from '../../helpers/project.js';

const defaultsOf = ({ properties }) =>
  Object.fromEntries(
    Object.entries(properties).flatMap(([name, each]) => ('default' in each ? [[name, each.default]] : [])),
  );

test.each(await generatedPages())('docs/reference/$name.md is what "npm run docs" writes', ({ path, text }) => {
  expect(readFileSync(path, 'utf8')).toBe(text);
});

test('a flag, setting or code without a description is refused', async () => {
  const program = await buildProgram();
  program.commands[0].option('--bare');
  expect(() => commandsText(program)).toThrow('--bare has no description');
  const schema = configJsonSchema();
  schema.properties.tolerance.properties.bare = { type: 'number' };
  expect(() => settingsText(schema)).toThrow('tolerance.bare has no description');
  expect(() => codesText({ Files: { bare: '' } })).toThrow('bare has no description');
});

test('each flag that is listed as a setting is one', async () => {
  const { properties } = configJsonSchema();
  const flags = (await buildProgram()).commands.flatMap(({ options }) => options);
  const names = flags.filter((flag) => flag.helpGroupHeading === SETTINGS_GROUP).map((flag) => flag.attributeName());
  expect(names).toContain('maxRegions');
  expect(names.filter((name) => !(name in properties || name in properties.loop.properties))).toEqual([]);
});

test('the documented defaults are those that a run gets', () => {
  const { properties } = configJsonSchema();
  const { render, widths, ...settings } = resolveSettings([], ROOT);
  const actual = { extent: 'page', ...render, ...settings, widths: widths.fixed };
  expect(actual).toMatchObject(defaultsOf(properties.suites.additionalProperties));
  expect(defaultsOf(properties.tolerance)).toEqual(DEFAULT_TOLERANCE);
});

test('the example config is valid', () => {
  const [, example] = /```jsonc\n(.*?)```/s.exec(readFileSync(join(ROOT, 'docs/reference/settings.md'), 'utf8'));
  expect(Object.keys(parseConfig(example, 'the example').suites)).toEqual(['slides', 'pages']);
});
