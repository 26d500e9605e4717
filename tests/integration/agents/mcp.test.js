import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import sharp from 'sharp';
import { expect, onTestFinished, test } from 'vitest';
import { BIN, fidelity, folderWith, writeFiles } from '../../helpers/project.js';
import { git, loopOf, pageProject, pictureFiles, pictureProject, pictureWith } from '../loop/projects.js';

async function connect(cwd, command = process.execPath, args = [BIN, 'mcp']) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StdioClientTransport({ command, args, cwd, env: process.env }));
  onTestFinished(() => client.close());
  return { client, call: (name, input) => client.callTool({ name, arguments: input }) };
}

const textOf = ({ content }) => content[0].text;
const reportOf = (result) => JSON.parse(readFileSync(/^The whole report: (.+)$/m.exec(textOf(result))[1]));
const imagesIn = ({ content }) =>
  content.filter(({ type }) => type === 'image').map(({ data }) => sharp(Buffer.from(data, 'base64')));

test('an agent reads the brief, checks, inspects and fixes a page, and never sees the holdout', async () => {
  const folder = pageProject();
  await fidelity(folder, ['seal']);
  const { client, call } = await connect(folder);
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(['check', 'inspect', 'brief']);
  expect(tools.filter(({ outputSchema }) => outputSchema)).toEqual([]);
  const brief = (await call('brief')).content[0].text;
  expect(brief).toMatch(/Five things are wrong[\s\S]+The tool `check`/);
  expect(brief).not.toMatch(/holdout|OBJECTION|budget/);

  const progress = [];
  const first = await client.callTool({ name: 'check' }, { onprogress: (each) => progress.push(each.progress) });
  expect(progress).toEqual([1, 2]);
  expect(first).toEqual({ isError: false, content: expect.any(Array) });
  const scores = reportOf(first).results.map(({ score }) => score);
  const mean = /^FAIL\. Mean ([\d.]+)\. 2 views: 2 failed/.exec(textOf(first))[1];
  expect(Number(mean)).toBeCloseTo((scores[0] + scores[1]) / 2, 1);
  expect(textOf(first)).not.toContain('last check');
  expect(textOf(first).match(/.*#81c3d7.*/g)).toEqual([expect.stringMatching(/\[changed\].*style\.css:6/)]);
  const caption = expect.stringMatching(/^(Cause|Critical defect) \d, pages\/harbour@\d+ at x \d+, y \d+\. Original/);
  expect(first.content.slice(1).map(({ type, text }) => text ?? type)).toEqual(
    Array(3).fill([caption, 'image']).flat(),
  );
  for (const image of imagesIn(first)) {
    const { width, height } = await image.metadata();
    expect((width * height) / 750).toBeLessThan(270);
  }

  const button = await call('inspect', { view: 'pages/harbour@390', selector: 'a[class]' });
  const { original, candidate, zoom, pieces } = JSON.parse(button.content[0].text);
  const sizes = await Promise.all(imagesIn(button).map(async (image) => (await image.metadata()).width));
  expect(candidate.x - original.x).toBe(14);
  expect(pieces[0].offset.x).toBe(14);
  expect(zoom).toBeGreaterThan(1);
  expect(sizes).toEqual(Array(2).fill(sizes[0]));
  expect(sizes[0]).toBeGreaterThan(zoom * Math.max(original.width, candidate.width));
  const refusal = async (input) => /^\[(.+?)\]/.exec(textOf(await call('inspect', input)))[1];
  expect(await refusal({ view: 'pages/harbour' })).toBe('view-ambiguous');
  expect(await refusal({ view: 'pages/harbour@390', selector: '.none' })).toBe('selector-unmatched');
  const [hidden] = JSON.parse(readFileSync(join(folder, 'holdout/widths.json'))).widths.pages;
  expect(await refusal({ view: `pages/harbour@${hidden}` })).toBe('view-missing');
  expect((await call('check', { holdout: true })).isError).toBe(true);

  writeFiles(folder, { 'site/harbour/style.css': readFileSync(join(folder, 'corpus/harbour/style.css')) });
  const fixed = textOf(await call('check', {}));
  expect(fixed).toMatch(/^PASS\. Mean 0\.00\./);
  expect(fixed).toContain(`the mean changed by -${mean}. 2 views got better, and 0 worse.`);
  expect(git(folder, 'status', '--porcelain')).toBe('M site/harbour/style.css\n?? fidelity.seal.json');
});

test("a check gives fixes with paths from the project's root, or says why there is none", async () => {
  const folder = pageProject();
  const { call } = await connect(folder);
  const found = await call('check', { fixes: true });
  expect(found.content[0].text).toContain('Tried fix: site/harbour/style.css:');
  expect(textOf(found).match(/Tried fix/g)).toHaveLength(reportOf(found).fixes.count);
  expect(git(folder, 'apply', '--numstat', /`git apply (.+?)`/.exec(textOf(found))[1])).toContain('style.css');

  writeFiles(folder, { 'site/harbour/style.css': readFileSync(join(folder, 'corpus/harbour/style.css')) });
  const none = await call('check', { fixes: true });
  expect(none.content[0].text).toContain('No fix is offered. Nothing differs');
});

test('every check finds a pasted picture, whether the page passes or not', async () => {
  const folder = pageProject();
  const { call } = await connect(folder);
  const read = (path) => readFileSync(join(folder, path));
  const [css, html] = ['style.css', 'index.html'].map((name) => String(read(`site/harbour/${name}`)));
  const criticAfter = async (files) => {
    writeFiles(folder, files);
    await call('check');
    const { critics } = JSON.parse(read('reports/latest/report.json'));
    return critics.find(({ name }) => name === 'pastedPictures').status;
  };
  expect(await criticAfter({})).toBe('pass');
  const shot = read('reports/latest/pictures/pages/harbour/390.original.png');
  expect(await criticAfter({ 'site/harbour/style.css': `${css} h1 { margin: 50px }` })).toBe('pass');

  const inline = `${css} body { background: url(data:image/png;base64,${shot.toString('base64')}) }`;
  expect(await criticAfter({ 'site/harbour/style.css': inline })).toBe('fail');
  expect(await criticAfter({})).toBe('fail');
  expect(await criticAfter({ 'site/harbour/style.css': css })).toBe('pass');
  const pasted = { 'site/harbour/a.png': shot, 'site/harbour/index.html': `${html}<img src="a.png">` };
  expect(await criticAfter(pasted)).toBe('fail');
  expect(await criticAfter({ 'site/harbour/index.html': html })).toBe('pass');
  expect(await criticAfter({ 'site/harbour/style.css': read('corpus/harbour/style.css') })).toBe('pass');
});

test('the server that init adds builds before it checks, and outlives a broken config', async () => {
  const folder = folderWith(pictureFiles({ loop: { prepare: ['sh', 'build.sh'] } }, { 'build.sh': 'exit 3' }));
  await fidelity(folder, ['init', '--agent', 'claude']);
  const { command, args } = JSON.parse(readFileSync(join(folder, '.mcp.json'))).mcpServers.fidelity;
  const { call } = await connect(folder, command, args);
  expect(await call('check')).toMatchObject({
    isError: true,
    content: [{ text: expect.stringMatching(/^COULD NOT MEASURE\.\s+\[prepare-failed\]/) }],
  });

  const config = readFileSync(join(folder, 'fidelity.config.json'));
  writeFiles(folder, { 'fidelity.config.json': '{' });
  expect((await call('check')).isError).toBe(true);
  expect((await call('brief')).isError).toBe(true);

  writeFiles(folder, {
    'fidelity.config.json': config,
    'build.sh': 'cp steps/0.png out/a.png',
    'out/b.png': pictureWith(4),
  });
  const [part, whole, area] = await Promise.all([
    call('check', { filters: ['shots/a'] }),
    call('check'),
    call('inspect', { view: 'shots/b', area: { x: 0, y: 0, width: 100, height: 50 } }),
  ]);
  expect(textOf(part)).toMatch(/^PASS\..* only shots\/a\.[\s\S]+Next: check without filters/);
  expect(textOf(whole)).toMatch(/^FAIL/);
  expect(imagesIn(area)).toHaveLength(2);
});

test("in an attempt, the server points to the prompt's command, and its check gives the loop's verdict", async () => {
  const out = join(folderWith(), 'seen.json');
  const agent = `
    import { writeFileSync } from 'node:fs';
    import { Client } from '${import.meta.resolve('@modelcontextprotocol/client')}';
    import { StdioClientTransport } from '${import.meta.resolve('@modelcontextprotocol/client/stdio')}';
    const client = new Client({ name: 'test', version: '1' });
    await client.connect(new StdioClientTransport({ command: 'fidelity', args: ['mcp'], env: process.env }));
    writeFileSync(${JSON.stringify(out)}, JSON.stringify([client.getInstructions(), await client.callTool({ name: 'check' })]));
    await client.close();`;
  await loopOf(pictureProject({}, { 'agent.mjs': agent }), ['cp steps/4.png out/a.png; node agent.mjs']);
  const [instructions, result] = JSON.parse(readFileSync(out));
  expect(instructions).toContain('Your prompt has the task');
  expect(textOf(result)).toContain('[attempt-kept] The loop would keep this attempt.');
  expect(imagesIn(result).length).toBeGreaterThan(0);
});
