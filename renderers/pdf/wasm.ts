type Call = (...args: number[]) => number;

/** PDFium's C interface. The package's own classes lack text boxes, fonts and reading on demand. */
export interface Wasm {
  [name: `_F${string}`]: Call;
  HEAPU8: Uint8Array;
  HEAPU32: Uint32Array;
  HEAPF32: Float32Array;
  HEAPF64: Float64Array;
  wasmExports: { malloc: Call; free: Call; __indirect_function_table: WebAssembly.Table };
}

export async function loadWasm(): Promise<Wasm> {
  const { PDFiumModule } = await import('@hyzyla/pdfium');
  const load = PDFiumModule as unknown as (options: object) => Promise<Wasm>;
  const silence = (): void => {};
  const wasm = await load({ print: silence, printErr: silence });
  wasm._FPDF_InitLibrary();
  return wasm;
}

/** The address of zeroed memory. */
export function allocate(wasm: Wasm, bytes: number): number {
  const address = wasm.wasmExports.malloc(bytes) >>> 0;
  if (address === 0) throw new RangeError('PDFium ran out of memory');
  wasm.HEAPU8.fill(0, address, address + bytes);
  return address;
}

export function withMemory<T>(wasm: Wasm, bytes: number, work: (address: number) => T): T {
  const address = allocate(wasm, bytes);
  try {
    return work(address);
  } finally {
    wasm.wasmExports.free(address);
  }
}

export function stringAt(wasm: Wasm, address: number): string {
  const bytes = wasm.HEAPU8.subarray(address, wasm.HEAPU8.indexOf(0, address));
  return Buffer.from(bytes).toString();
}

/**
 * Makes the C function pointer `slot` call `callback`, which takes `callback.length` integers.
 * The package has no `addFunction`, so this writes to its function table. Its version is therefore pinned, and
 * tests/unit/renderers/pdfium.test.js must pass before that changes.
 */
export function redirect(wasm: Wasm, slot: number, callback: Call, returns: 0 | 1 = 1): void {
  // A table holds only WebAssembly functions, so a module imports the callback and exports it again.
  const f = 'f'.charCodeAt(0);
  const integers = (count: number): number[] => new Array(count).fill(0x7f);
  const section = (id: number, ...content: number[]): number[] => [id, content.length, ...content];
  const bytes = new Uint8Array([
    ...[0, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
    ...section(1, 1, 0x60, callback.length, ...integers(callback.length), returns, ...integers(returns)),
    ...section(2, 1, 1, f, 1, f, 0, 0),
    ...section(7, 1, 1, f, 0, 0),
  ]);
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(bytes), { f: { f: callback } });
  wasm.wasmExports.__indirect_function_table.set(slot, exports.f);
}
