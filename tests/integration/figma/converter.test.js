import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { fidelity } from '../../helpers/in-process.js';
import { folderWith, ROOT } from '../../helpers/project.js';
import { apiNode, figFile, fileResponse, guid, layer, page } from './designs.js';
import { openDesign, viewNames } from './open.js';

const CONVERTER = join(ROOT, 'examples/converters/figma-html/convert.js');
const BOX = [0, 0, 100, 60];
const byView = (report, key) => Object.fromEntries(report.results.map((result) => [result.view, result[key]]));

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

  it('reads a .fig, with the layers of its instances', async () => {
    const dot = layer('SYMBOL', 'Dot', BOX, { id: 5, children: [layer('ELLIPSE', 'E', [2, 3, 8, 8])] });
    const instance = layer('INSTANCE', 'One', [30, 10, 20, 20], { symbolData: { symbolID: guid(5) } });
    const pages = [
      page([layer('FRAME', 'a/b', [500, 500, 100, 60], { children: [instance] })]),
      page([dot], { internalOnly: true }),
    ];
    const folder = folderWith({ 'design.fig': figFile(pages) });
    execFileSync(process.execPath, [CONVERTER, 'design.fig', 'out'], { cwd: folder });
    expect(readdirSync(join(folder, 'out'))).toEqual(['a-b.html']);
    expect(readFileSync(join(folder, 'out/a-b.html'), 'utf8')).toMatch(
      /left: 30px; top: 10px.*left: 2px; top: 3px; border-radius: 50%/,
    );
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
