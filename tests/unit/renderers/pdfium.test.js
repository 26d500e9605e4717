import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { loadWasm, redirect, withMemory } from '#renderers/pdf/wasm.js';

const manifest = (path) => JSON.parse(readFileSync(new URL(`../../../${path}`, import.meta.url), 'utf8'));

test('users get the very PDFium that these tests ran', () => {
  const { version } = manifest('node_modules/@hyzyla/pdfium/package.json');
  expect(manifest('package.json').dependencies['@hyzyla/pdfium']).toBe(version);
});

test('the slots that we take over are distinct, have the signatures that we expect, and are called', async () => {
  const wasm = await loadWasm();
  const info = wasm._FPDF_GetDefaultSystemFontInfo() >>> 2;
  const slots = [2, 3, 5, 6].map((field) => wasm.HEAPU32[info + field]);
  expect(slots.map((slot) => wasm.wasmExports.__indirect_function_table.get(slot).length)).toEqual([2, 7, 5, 4]);

  const pdf = Buffer.from(
    '%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Count 1/Kids[3 0 R]>>endobj\n' +
      '3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 9 9]>>endobj\ntrailer<</Root 1 0 R>>\n%%EOF',
  );
  redirect(wasm, slots[3], (_file, position, address, length) => {
    wasm.HEAPU8.set(pdf.subarray(position, position + length), address);
    return 1;
  });
  const pages = withMemory(wasm, 12, (access) => {
    wasm.HEAPU32.set([pdf.length, slots[3], 0], access >>> 2);
    return wasm._FPDF_GetPageCount(wasm._FPDF_LoadCustomDocument(access, 0));
  });
  expect(pages).toBe(1);
});
