import { expect, test } from 'vitest';
import {
  withJsonItem,
  withJsonValue,
  withTomlItems,
  withTomlTable,
} from '../../../harness/commands/init/settings-files.js';

const server = withJsonValue(['servers', 'ours'], { run: 'x' });
const hook = withJsonItem(['hooks', 'stop'], 'ours', (item) => item === 'ours');
const table = withTomlTable(['servers', 'ours'], { run: 'C:\\x' });
const items = withTomlItems(['servers', 'ours', 'names'], ['A', 'B'], ({ run }) => run === 'x');

test.each([
  ['an empty file', server, '', '{\n  "servers": {\n    "ours": {\n      "run": "x"\n    }\n  }\n}\n'],
  [
    'comments, tabs and Windows line ends',
    hook,
    '{\r\n\t// mine\r\n\t"hooks": {\r\n\t\t"stop": [\r\n\t\t\t"mine"\r\n\t\t]\r\n\t}\r\n}',
    '{\r\n\t// mine\r\n\t"hooks": {\r\n\t\t"stop": [\r\n\t\t\t"mine",\r\n\t\t\t"ours"\r\n\t\t]\r\n\t}\r\n}',
  ],
  ["the user's own entry of our name", server, '{"servers":{"ours":1}}', '{"servers":{"ours":1}}'],
  [
    'TOML without a last line end',
    table,
    '# mine\r\na = 1',
    '# mine\r\na = 1\r\n\r\n[servers.ours]\r\nrun = "C:\\\\x"\r\n',
  ],
  ['TOML that has it as a dotted key', table, 'servers.ours.run = "y"\n', 'servers.ours.run = "y"\n'],
  [
    'a TOML table that gains a list',
    items,
    '[servers.ours] # mine\r\nrun = "x"\r\n[servers.other]\r\nnames = []',
    '[servers.ours] # mine\r\nnames = [ "A", "B" ]\r\nrun = "x"\r\n[servers.other]\r\nnames = []',
  ],
  [
    "the user's items of a TOML list",
    items,
    '[servers.other]\nnames = []\n[servers.ours]\nrun = "x"\nnames = [\n  "B", # mine\n  "C",\n]',
    '[servers.other]\nnames = []\n[servers.ours]\nrun = "x"\nnames = [ "A",\n  "B", # mine\n  "C",\n]',
  ],
  ['a TOML table of our name that is not ours', items, '[servers.ours]\nrun = "y"', '[servers.ours]\nrun = "y"'],
])('merging keeps %s, and adds nothing a second time', (_name, merge, before, after) => {
  expect(merge(before, 'file')).toBe(after);
  expect(merge(after, 'file')).toBe(after);
});

test.each([
  [server, '[]', /^file should be an object/],
  [server, '{ "servers": null }', /"servers" in file should be an object/],
  [hook, '{ "hooks": { "stop": {} } }', /"hooks.stop" in file should be a list/],
  [table, 'a = \n', /^file:1:/],
  [table, 'servers = { mine = { run = "y" } }\n', /add this there yourself/],
  [items, 'servers.ours.run = "x"\n', /Add "A", "B" to "servers.ours.names" yourself/],
])('settings of another shape are refused: %#', (merge, text, message) => {
  expect(() => merge(text, 'file')).toThrow(message);
});
