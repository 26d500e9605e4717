// Follows a page of the docs as a reader would. The words after a code block's language say what to do with it:
//
//   sh exit=1                    Runs it, and expects that exit code (0 by default).
//   diff file=convert.mjs        Applies it. A line of "@@" separates two changes.
//   text show=Causes:4,FAIL:1    Expects the last output. With `show`, so many lines from each of these first words.
//   text tool=check              The same, for what this MCP tool answers.
//   text hook=Stop               The same, for the reason that Claude Code's hook gives.
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { marked } from 'marked';
import { x as exec } from 'tinyexec';
import { expect, onTestFinished } from 'vitest';
import { ROOT } from './project.js';

const IS_UPDATE = process.env.UPDATE_TUTORIALS === '1';
const FIGURE = /(?<![\w#@€.])\d+(?:\.\d+)?(?!\w)/g;
const TIME = /\([\d.]+ m?s\)/g;
const ENV = {
  ...process.env,
  NO_COLOR: '1',
  // If ours is not installed, npx must not fetch another package called "fidelity".
  npm_config_yes: 'false',
  GIT_AUTHOR_NAME: 'test',
  GIT_AUTHOR_EMAIL: 'test@example.com',
  GIT_COMMITTER_NAME: 'test',
  GIT_COMMITTER_EMAIL: 'test@example.com',
};

/** The code blocks and pictures of a page, or of the section under one heading. */
export function stepsOf(page, section) {
  const steps = [];
  let heading;
  marked.walkTokens(marked.lexer(readFileSync(join(ROOT, page), 'utf8')), (token) => {
    if (token.type === 'heading') heading = token.text;
    if (section && heading !== section) return;
    if (token.type === 'image') steps.push({ kind: 'picture', name: basename(token.href) });
    if (token.type !== 'code') return;
    const [kind, ...options] = token.lang.split(' ');
    steps.push({ ...token, kind, ...Object.fromEntries(options.map((option) => option.split('='))) });
  });
  expect(steps, `steps in ${page}`).not.toEqual([]);
  return steps;
}

export async function shell(folder, script, exit = 0) {
  const { exitCode, stdout, stderr } = await exec('bash', ['-ec', script], {
    // A hook reads its event here. Other scripts may end before it is written.
    stdin: '{}',
    nodePath: false,
    nodeOptions: { cwd: folder, env: { ...ENV, CLAUDE_PROJECT_DIR: folder } },
  });
  expect(exitCode, `${script}\n${stdout}${stderr}`).toBe(Number(exit));
  return stdout;
}

/**
 * Takes the steps in `folder`, and gives the report of each run. `pictures` makes each picture, by its name.
 * `npm run tutorials` writes the real output and pictures into the docs instead of comparing.
 */
export async function follow(page, { folder, section, pictures }) {
  const [reports, outputs] = [[], []];
  let [output, images, client] = ['', []];
  for (const step of stepsOf(page, section)) {
    if (step.kind === 'sh') output = await shell(folder, step.text, step.exit);
    if (step.kind === 'diff') applyDiff(join(folder, step.file), step.text);
    if (step.hook) output = (await runHook(folder, step.hook)).reason ?? '';
    if (step.tool) {
      client ??= await connect(folder);
      const { content } = await client.callTool({ name: step.tool });
      output = content.flatMap(({ text }) => text ?? []).join('\n');
      images = content.flatMap(({ data }) => (data ? Buffer.from(data, 'base64') : []));
    }
    if (step.kind === 'text') {
      outputs.push(excerpt(output.replaceAll(folder, '…').replace(TIME, '(… s)'), step.show));
      if (!IS_UPDATE) expectShown(page, step.text, outputs.at(-1));
    }
    if (step.kind === 'picture') await expectPicture(step.name, await pictures[step.name](images));
    reports.push(...takeReport(folder));
  }
  if (IS_UPDATE) rewriteOutputs(join(ROOT, page), outputs);
  return reports;
}

function rewriteOutputs(file, outputs) {
  const rewritten = (_block, opening) => `${opening}${outputs.shift()}\n\`\`\``;
  writeFileSync(file, readFileSync(file, 'utf8').replace(/^(```text.*\n)[\s\S]*?^```$/gm, rewritten));
}

/** Pixels differ between machines, so a picture is only made again, and written by an update. */
export async function expectPicture(name, picture) {
  const [file, png] = [join(ROOT, 'docs/images', name), await picture.png({ palette: true, dither: 0 }).toBuffer()];
  if (IS_UPDATE) writeFileSync(file, png);
  expect(existsSync(file), file).toBe(true);
}

export async function runHook(folder, name) {
  const [{ hooks }] = readJson(join(folder, '.claude/settings.json')).hooks[name];
  return JSON.parse((await shell(folder, hooks[0].command)) || '{}');
}

async function connect(cwd) {
  const { command, args } = readJson(join(cwd, '.mcp.json')).mcpServers.fidelity;
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StdioClientTransport({ command, args, cwd, env: ENV }));
  onTestFinished(() => client.close());
  return client;
}

function applyDiff(file, diff) {
  for (const change of diff.split('\n@@\n')) {
    const side = (otherSign) =>
      change
        .split('\n')
        .filter((line) => !line.startsWith(otherSign))
        .map((line) => line.slice(1))
        .join('\n');
    const parts = readFileSync(file, 'utf8').split(side('+'));
    expect(parts.length - 1, `places in ${file} for\n${change}`).toBe(1);
    writeFileSync(file, parts.join(side('-')));
  }
}

function excerpt(output, show) {
  const lines = output.trimEnd().split('\n');
  if (!show) return lines.join('\n');
  const shown = [];
  let end = 0;
  for (const [word, count] of show.split(',').map((part) => part.split(':'))) {
    const start = lines.findIndex((line, index) => index >= end && line.replace(/^\W+/, '').startsWith(word));
    expect(start, `a line that starts with "${word}" in\n${output}`).not.toBe(-1);
    if (lines.slice(end, start).some(Boolean)) shown.push('…');
    else if (start > end) shown.push('');
    end = start + Number(count);
    shown.push(...lines.slice(start, end));
  }
  return [...shown, ...(end < lines.length ? ['…'] : [])].join('\n');
}

/** Words must be the same. Figures move with the browser and the fonts, so they may be off by 1 or by 15%. */
function expectShown(page, text, real) {
  const [shown, actual] = [text, real].map((each) => each.replace(/ +/g, ' '));
  const figures = shown.match(FIGURE) ?? [];
  const forgiven = actual.replace(FIGURE, (figure) => {
    const expected = figures.shift();
    return Math.abs(figure - expected) <= Math.max(1, 0.15 * expected) ? expected : figure;
  });
  expect(forgiven, `${page} shows other output. If the change is meant, run "npm run tutorials".`).toBe(shown);
}

/** Removes the report that it gives, so that each is given once. */
function takeReport(folder) {
  const file = join(folder, 'reports/latest/report.json');
  if (!existsSync(file)) return [];
  const report = readJson(file);
  rmSync(file);
  return [report];
}

const readJson = (file) => JSON.parse(readFileSync(file, 'utf8'));
