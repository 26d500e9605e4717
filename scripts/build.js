// Builds dist/: the score's WebAssembly, the TypeScript, the files that are served as they are, and the config's schema.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const ASSET = /\.(css|html|svg|yml|md)$/;
const node = (...args) => execFileSync(process.execPath, args, { stdio: 'inherit' });

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
rmSync('dist', { recursive: true, force: true });
if (existsSync('scripts/build-kernels.js')) node('scripts/build-kernels.js');

const typescript = dirname(createRequire(import.meta.url).resolve('typescript/package.json'));
try {
  node(join(typescript, 'bin/tsc'));
} catch {
  process.exit(1);
}
cpSync('harness', 'dist/harness', {
  recursive: true,
  filter: (path) => (statSync(path).isDirectory() ? !path.endsWith('assembly') : ASSET.test(path)),
});
chmodSync('dist/harness/cli/main.js', 0o755);

// The cache is keyed by this, so that no build reads the results of another.
const build = createHash('sha256');
for (const file of readdirSync('dist', { recursive: true }).sort()) {
  if (file.endsWith('.js')) build.update(readFileSync(join('dist', file)));
}
writeFileSync('dist/build.json', JSON.stringify({ digest: build.digest('hex') }));

const { configJsonSchema } = await import('../dist/harness/plan/schema.js');
writeFileSync('dist/schema.json', `${JSON.stringify(configJsonSchema(), null, 2)}\n`);
