import { execFileSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { fidelity, folderWith, ROOT } from '../helpers/project.js';
import { apiNode, fileResponse } from './designs.js';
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
