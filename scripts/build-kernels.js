// Compiles each folder of AssemblyScript into a TypeScript module that holds it as base64, so that it needs no I/O.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const FOLDERS = ['harness/score', 'renderers/image'];
const OPTIONS = ['-O3', '--enable', 'simd', '--runtime', 'stub', '--noAssert', '--importMemory', '--use', 'abort='];

/** Biome cannot parse `@inline` on a function, so the helpers that need it get it here. */
function readSource(name, folder) {
  const path = join(folder, name);
  if (!existsSync(path)) return null;
  const helpers = name.endsWith('vectors.ts') ? /^(?=export function)/gm : /^(?=function)/gm;
  return readFileSync(path, 'utf8').replace(helpers, '@inline ');
}

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
for (const folder of FOLDERS) await compile(`${folder}/assembly`, `${folder}/kernels.generated.ts`);

async function compile(sources, target) {
  const hash = createHash('sha256').update(readFileSync('scripts/build-kernels.js'));
  for (const name of readdirSync(sources).sort()) hash.update(readFileSync(`${sources}/${name}`));
  const header = `// Made by scripts/build-kernels.js from sources ${hash.digest('hex')}\n`;

  // Loading the compiler takes longer than the rest of the build.
  if (!existsSync(target) || !readFileSync(target, 'utf8').startsWith(header)) {
    const { main } = await import('assemblyscript/asc');
    let binary;
    const { error } = await main([`${sources}/index.ts`, '--outFile', 'kernels.wasm', ...OPTIONS], {
      stderr: process.stderr,
      readFile: readSource,
      writeFile: (_, contents) => {
        binary = Buffer.from(contents);
      },
    });
    if (error) process.exit(1);
    writeFileSync(target, `${header}export const KERNELS: string = '${binary.toString('base64')}';\n`);
  }
}
