import { execSync } from 'node:child_process';
import { chmodSync, existsSync, lstatSync, mkdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { BIN, fidelity, folderWith, ROOT, writeFiles } from '../../helpers/project.js';
import { pictureFiles, pictureWith } from '../loop/projects.js';

const ALL = ['claude', 'codex', 'cursor'].flatMap((name) => ['--agent', name]);

test("init adds to the user's settings once, and the hooks that it writes refuse a failing check", async () => {
  const own = { hooks: [{ type: 'command', command: 'npm test' }] };
  const folder = folderWith(
    pictureFiles(
      {},
      {
        'private.json': { mcpServers: { db: { command: 'db' } } },
        '.claude/settings.json': { model: 'small', hooks: { Stop: [own] } },
        '.codex/config.toml': '# mine\nmodel = "small"\n',
      },
    ),
  );
  chmodSync(join(folder, 'private.json'), 0o600);
  symlinkSync('private.json', join(folder, '.mcp.json'));
  mkdirSync(join(folder, 'node_modules/.bin'), { recursive: true });
  symlinkSync(ROOT, join(folder, 'node_modules/fidelity-harness'));
  symlinkSync(BIN, join(folder, 'node_modules/.bin/fidelity'));
  const text = (path) => readFileSync(join(folder, path), 'utf8');
  const json = (path) => JSON.parse(text(path));

  const { report } = await fidelity(folder, ['init', '--json', ...ALL]);
  expect(report.merged).toEqual(['.mcp.json', '.claude/settings.json', '.codex/config.toml']);
  const server = { command: 'npx', args: ['--no', '--', 'fidelity', 'mcp'] };
  expect(json('private.json').mcpServers).toMatchObject({ db: { command: 'db' }, fidelity: server });
  expect([
    lstatSync(join(folder, '.mcp.json')).isSymbolicLink(),
    statSync(join(folder, '.mcp.json')).mode & 0o777,
  ]).toEqual([true, 0o600]);
  expect(parse(text('.codex/config.toml'))).toMatchObject({ model: 'small', mcp_servers: { fidelity: server } });
  expect(existsSync(json('.cursor/mcp.json').mcpServers.fidelity.args[0].replace(/^\$\{\w+\}/, folder))).toBe(true);
  for (const home of ['.claude', '.agents', '.cursor']) {
    expect(text(`${home}/skills/fidelity/SKILL.md`)).toMatch(
      /^---\nname: fidelity\ndescription: [\s\S]+npx --no -- fidelity run/,
    );
  }
  expect((await fidelity(folder, ['init', '--json', ...ALL])).report).toMatchObject({ written: [], merged: [] });

  const env = { ...process.env, CLAUDE_PROJECT_DIR: folder, TMPDIR: folderWith() };
  const stop = (command, event, cwd = folder) =>
    JSON.parse(execSync(command, { cwd, env, input: `\ufeff${JSON.stringify(event)}` }));
  const [first, { hooks }] = json('.claude/settings.json').hooks.Stop;
  expect(first).toEqual(own);
  const claude = (event) => stop(`${hooks[0].command} --refusals 1`, { session_id: 'a', ...event }, env.TMPDIR);
  expect(claude({})).toEqual({ decision: 'block', reason: expect.stringMatching(/FAIL[\s\S]+shots\/a/) });
  expect(claude({ stop_hook_active: true })).toEqual({ systemMessage: expect.stringMatching(/still does not pass/) });
  const cursor = json('.cursor/hooks.json');
  expect(cursor.version).toBe(1);
  expect(stop(cursor.hooks.stop[0].command, { status: 'completed' })).toHaveProperty('followup_message');
  expect(stop(cursor.hooks.stop[0].command, { status: 'aborted' })).toEqual({});

  const codex = () =>
    stop(json('.codex/hooks.json').hooks.Stop[0].hooks[0].command, { session_id: 'b' }, join(folder, 'out'));
  writeFiles(folder, { 'corpus/a.png': 'no picture', 'out/a.png': pictureWith(0), 'out/b.png': pictureWith(0) });
  expect(codex().reason).toMatch(/COULD NOT MEASURE/);
  writeFiles(folder, { 'corpus/a.png': pictureWith(0) });
  expect(codex()).toEqual({});
});

test('init writes nothing where the agent is unknown, or one of its files is damaged', async () => {
  const folder = folderWith({ '.claude/settings.json': '{ "hooks": ' });
  expect((await fidelity(folder, ['init', '--agent', 'emacs'])).stderr).toMatch(/claude, codex, cursor/);
  const { code, stderr } = await fidelity(folder, ['init', '--agent', 'claude']);
  expect([code, stderr]).toEqual([2, expect.stringContaining('.claude/settings.json:1:')]);
  expect(['.mcp.json', 'fidelity.config.json'].filter((name) => existsSync(join(folder, name)))).toEqual([]);
});
