import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { fidelity, folderWith, ROOT } from '../helpers/project.js';
import { apiNode, exportPng, figFile, fileResponse, layer, page } from './designs.js';
import { openDesign, viewNames } from './open.js';

const CONVERTER = join(ROOT, 'examples/converters/figma-html/convert.js');
const BOX = [0, 0, 100, 60];
const byView = (report, key) => Object.fromEntries(report.results.map((result) => [result.view, result[key]]));

describe('compare', () => {
  const shadow = { effects: [{ type: 'DROP_SHADOW', offset: { x: 0, y: 4 }, radius: 8 }] };
  const frames = [
    layer('FRAME', 'Frame 1', BOX),
    layer('FRAME', 'cards/Raised', BOX, shadow),
    layer('FRAME', 'Wide', BOX),
  ];
  const project = async (more = []) =>
    folderWith({
      'app.fig': figFile([page([...frames, ...more])]),
      'app.reference/Frame 1@2x.png': await exportPng(100, 60, { scale: 2 }),
      'app.reference/cards/Raised.png': await exportPng(100, 60, { margin: [8, 4, 8, 12], fill: '#222' }),
      'app.reference/Wide.png': await exportPng(100, 60, { scale: 3.17 }),
    });

  it('scores a design 0 against its own exports, and cannot measure a frame without one', async () => {
    const folder = await project([layer('FRAME', 'Draft', BOX)]);
    const { code, report } = await fidelity(folder, ['compare', 'app.fig', 'app.reference', '--json']);
    expect(byView(report, 'score')).toEqual({ 'Frame 1': 0, 'cards-Raised': 0, Wide: 0, Draft: null });
    expect([code, byView(report, 'status').Draft]).toEqual([2, 'error']);
    expect(byView(report, 'message').Draft).toContain('save it as "app.reference/Draft.png"');
  });

  it("draws a page in each frame's own bounds and at its export's scale", async () => {
    const box = (x, y, width, height, colour) =>
      `<div style="position:absolute;left:${x}px;top:${y}px;width:${width}px;height:${height}px;background:${colour}"></div>`;
    const html = (fill, more = '') =>
      `<!doctype html>${more}${box(...BOX, fill)}${box(8, 8, 24, 12, '#c33')}${box(40, 28, 16, 16, '#27a')}`;
    const pages = folderWith({
      'Frame 1.html': html('#f4e9d8'),
      'cards-Raised.html': html('#222', box(0, 0, 108, 72, '#ddd')),
      'Wide.html': html('#f4e9d8'),
    });
    const { code, report } = await fidelity(await project(), ['compare', 'app.fig', pages, '--json']);
    expect([code, byView(report, 'score')]).toEqual([0, { 'Frame 1': 0, 'cards-Raised': 0, Wide: 0 }]);
  });
});

describe('the example converter', () => {
  const convert = (response) => {
    const folder = folderWith({ 'design.json': response });
    execFileSync(process.execPath, [CONVERTER, 'design.json', 'out'], { cwd: folder });
    return folder;
  };

  it("names its pages as the design's views are named", async () => {
    const names = ['Card', 'card', '../../up', 'a/b: c', '🙂', 'NUL', 'x'.repeat(300)];
    const folder = convert(fileResponse(names.map((name, index) => apiNode(`1:${index}`, name, BOX))));
    const views = viewNames(await openDesign(join(folder, 'design.json')));
    expect(readdirSync(join(folder, 'out')).sort()).toEqual(views.map((view) => `${view}.html`).sort());
  });

  it('keeps text as text', () => {
    const style = { fontFamily: '"; background: url(a.png); x: "', fontSize: 12 };
    const label = apiNode('1:2', 'Label', BOX, { type: 'TEXT', characters: '<b>R&D</b>', style });
    const html = readFileSync(join(convert(apiNode('1:1', 'A', BOX, { children: [label] })), 'out/A.html'), 'utf8');
    expect(html).toContain('&#60;b&#62;R&#38;D&#60;/b&#62;');
    expect(html).not.toContain('url(');
  });

  it("matches the corpus's designs, except for the length of dashes", async () => {
    const designs = { originals: 'designs/*.json', convert: [process.execPath, CONVERTER, '{original}', '{out}'] };
    const folder = folderWith({ 'fidelity.config.json': { fonts: [join(ROOT, 'fonts')], suites: { designs } } });
    cpSync(join(ROOT, 'corpus/designs'), join(folder, 'corpus/designs'), { recursive: true });
    const { report } = await fidelity(folder, ['run', '--json']);
    expect(byView(report, 'status')).toMatchObject({ Search: 'pass', Plans: 'pass', Toast: 'pass' });
    const [worst] = byView(report, 'regions')['Results - Today'];
    expect(worst.y).toBeGreaterThan(280);
  });
});
