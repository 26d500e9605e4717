import { BlendMode, rgb, StandardFonts } from 'pdf-lib';
import { expect, test } from 'vitest';
import { fidelity } from '../../helpers/in-process.js';
import { boxesPng } from '../../helpers/pictures.js';
import { folderWith } from '../../helpers/project.js';
import { pdfOf } from '../documents/helpers.js';

const SHADING = {
  ...{ ShadingType: 2, ColorSpace: 'DeviceRGB', Coords: [0, 0, 600, 0] },
  Function: { FunctionType: 2, Domain: [0, 1], C0: [0.1, 0.2, 0.8], C1: [0.7, 0.1, 0.4], N: 1 },
};

/** Two of each thing, apart from what it `lacks`. */
const sheet = (lacks) =>
  pdfOf(async (document) => {
    const page = document.addPage([600, 500]);
    const { context } = document;
    const photo = await document.embedPng(await boxesPng([[30, 40, 150, 90, '#b45309']], { background: '#0e7490' }));
    const [sans, serif] = [StandardFonts.Helvetica, StandardFonts.TimesRoman].map((name) =>
      document.embedStandardFont(name),
    );
    for (const x of [30, 320]) {
      page.drawText(`Column at ${x}`, { x, y: 460, size: 20, font: sans });
      if (lacks !== 'Font/BaseFont') page.drawText(`A quiet note at ${x}`, { x, y: 420, size: 20, font: serif });
      if (lacks !== 'Image') page.drawImage(photo, { x, y: 300, width: 160, height: 100 });
      page.drawRectangle({ x, y: 190, width: 240, height: 90, color: rgb(1, 0.8, 0.1) });
      const blendMode = lacks === 'ExtGState/BM' ? undefined : BlendMode.Multiply;
      page.drawRectangle({ x: x + 40, y: 210, width: 120, height: 50, color: rgb(0.1, 0.7, 1), blendMode });
      const square = { Subtype: 'Square', Rect: [x, 20, x + 140, 70], C: [0.8, 0, 0], IC: [1, 0.6, 0.6], F: 4 };
      if (lacks !== 'Annot') page.node.addAnnot(context.register(context.obj({ Type: 'Annot', ...square })));
    }
    page.node.Resources().set(context.obj('Shading'), context.obj({ Sh1: SHADING }));
    const shaded = [30, 320].map((x) => `q ${x} 100 200 60 re W n /Sh1 sh Q`).join('\n');
    if (lacks !== 'Shading') page.node.addContentStream(context.register(context.stream(shaded)));
  });

test.each([
  ['Image', 'Pictures (Image) are not drawn'],
  ['Shading', 'Shapes with a gradient (Shading: axial) are not drawn'],
  ['ExtGState/BM', 'Shapes that blend with what is behind (ExtGState/BM: Multiply) have the wrong fill'],
  ['Annot', 'Annotations (Annot) are not drawn'],
  ['Font/BaseFont', 'Runs in the font Times-Roman (Font/BaseFont) lack words'],
])('a converter that drops %s', async (feature, hint) => {
  const folder = folderWith({ 'a.pdf': await sheet(), 'b.pdf': await sheet(feature) });
  const { report } = await fidelity(folder, ['compare', 'a.pdf', 'b.pdf', '--json']);
  expect(report.causes[0]).toMatchObject({
    feature,
    hint,
    evidence: { with: { wrong: 2, all: 2 }, without: { wrong: 0 } },
  });
  expect(report.causes[0].cost).toBeGreaterThan(0.9 * report.results[0].score);
  expect(report.causes[0].examples[0].source).toMatchObject({ file: 'a.pdf', excerpt: expect.stringContaining('<<') });
});
