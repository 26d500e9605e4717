import { execSync } from 'node:child_process';
import { chmodSync, existsSync, lstatSync, mkdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import { x as exec } from 'tinyexec';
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

test("Codex's server gets the check's variables, also where an earlier init wrote it", async () => {
  const earlier = '[mcp_servers.fidelity]\ncommand = "npx"\nargs = [ "--no", "--", "fidelity", "mcp" ]\n';
  for (const files of [{}, { '.codex/config.toml': earlier }]) {
    const folder = folderWith(pictureFiles({ headers: { authorization: `Bearer $${'{STAGING}'}` } }, files));
    await fidelity(folder, ['init', '--agent', 'codex']);
    const { env_vars: names } = parse(readFileSync(join(folder, '.codex/config.toml'), 'utf8')).mcp_servers.fidelity;
    expect(names).toEqual(expect.arrayContaining(['FIDELITY_SEAL', 'FIDELITY_CHROMIUM', 'STAGING']));
  }
});

test("in Cursor, its own hook and Claude Code's share one check of each stop", async () => {
  const folder = folderWith(pictureFiles({ loop: { prepare: ['sh', '-c', 'printf . >> checks'] } }));
  const env = { ...process.env, TMPDIR: folderWith() };
  const stop = async (agent, count) => {
    const event = { conversation_id: 'a', generation_id: 'b', status: 'completed', loop_count: count };
    const options = { stdin: JSON.stringify(event), throwOnError: true, nodeOptions: { cwd: folder, env } };
    return JSON.parse((await exec(process.execPath, [BIN, 'stop-hook', agent], options)).stdout);
  };
  const checks = () => readFileSync(join(folder, 'checks'), 'utf8').length;

  const [cursor, claude] = await Promise.all([stop('cursor', 0), stop('claude', 0)]);
  expect(claude).toEqual({ decision: 'block', reason: expect.stringContaining('reminder 1 of 3') });
  expect([cursor, checks()]).toEqual([{ followup_message: claude.reason }, 1]);

  // One hook alone checks every time, and no answer outlasts its stop.
  expect((await stop('claude', 1)).reason).toContain('reminder 2 of 3');
  writeFiles(folder, { 'out/a.png': pictureWith(0), 'out/b.png': pictureWith(0) });
  expect([await stop('claude', 1), checks()]).toEqual([{}, 3]);
  writeFiles(folder, { 'out/a.png': pictureWith(12) });
  expect(await stop('cursor', 2)).toHaveProperty('followup_message');
  expect(await stop('claude', 2)).toHaveProperty('reason');
  expect(checks()).toBe(4);
});

test('init writes nothing where the agent is unknown, or one of its files is damaged', async () => {
  const folder = folderWith({ '.claude/settings.json': '{ "hooks": ' });
  expect((await fidelity(folder, ['init', '--agent', 'emacs'])).stderr).toMatch(/claude, codex, cursor/);
  const { code, stderr } = await fidelity(folder, ['init', '--agent', 'claude']);
  expect([code, stderr]).toEqual([2, expect.stringContaining('.claude/settings.json:1:')]);
  expect(['.mcp.json', 'fidelity.config.json'].filter((name) => existsSync(join(folder, name)))).toEqual([]);
});
