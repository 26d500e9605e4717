import { describe, expect, it } from 'vitest';
import { fidelity } from '../../helpers/in-process.js';
import { folderWith } from '../../helpers/project.js';
import { exportPng, figFile, layer, page } from './designs.js';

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
