// Installs what is missing to work on this repository, and builds it. It imports no package, as none may be there yet.
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline/promises';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { describeSystem, missingPrograms } from './machine.js';
import { runQuietly } from './run.js';
import { stepsFor } from './steps.js';

function packagesAreCurrent() {
  const packagesIn = (file) => JSON.parse(readFileSync(file, 'utf8')).packages;
  try {
    const installed = packagesIn('node_modules/.package-lock.json');
    return Object.entries(packagesIn('package-lock.json')).every(
      ([path, { version, optional, devOptional }]) =>
        path === '' || optional || devOptional || installed[path]?.version === version,
    );
  } catch {
    return false;
  }
}

async function askForSudo(command) {
  if (!process.stdin.isTTY) {
    throw new Error(`"${command.join(' ')}" needs your consent. Run it yourself, or "npm run setup -- --yes".`);
  }
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question(`Run "${command.join(' ')}"? [y/N] `).finally(() => terminal.close());
  if (!/^y(es)?$/i.test(answer.trim())) throw new Error('It was not allowed to use sudo.');
}

async function setUp() {
  const flags = { yes: { type: 'boolean' }, tests: { type: 'boolean' }, 'dry-run': { type: 'boolean' } };
  const { values } = parseArgs({ options: flags });
  process.chdir(fileURLToPath(new URL('../..', import.meta.url)));
  if (!packagesAreCurrent()) {
    console.error('Set-up installs the npm packages into node_modules/.');
    if (values['dry-run']) return;
    runQuietly(['npm', 'ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund']);
  }
  if (!values['dry-run']) {
    // Every start builds, so this line only says what the wait is for.
    if (process.stderr.isTTY) process.stderr.write('Set-up builds Fidelity.\r');
    runQuietly(['npm', 'run', '--silent', 'build']);
    if (process.stderr.isTTY) process.stderr.write('\x1b[K');
  }

  const system = await describeSystem();
  const missing = await missingPrograms(values, system);
  if (values['dry-run']) for (const { name, purpose } of missing) console.error(`Set-up installs ${name}, ${purpose}.`);
  for (const { installs, command, isNeeded } of stepsFor(missing, system)) {
    if (values['dry-run']) console.error(`It would run: ${command.join(' ')}`);
    else if (!isNeeded || (await isNeeded())) {
      console.error(`Set-up installs ${installs}.`);
      if (command[0] === 'sudo' && !values.yes) await askForSudo(command);
      runQuietly(command);
    }
  }
  const left = missing.length === 0 || values['dry-run'] ? [] : await missingPrograms(values, system);
  const advice = process.platform === 'win32' ? ' A new PATH reaches only new terminals: run it again in one.' : '';
  if (left.length > 0) throw new Error(`Still missing: ${left.map(({ name }) => name).join(', ')}.${advice}`);
}

await setUp().catch((error) => {
  console.error(`Set-up stopped. ${error.message}`);
  // Not process.exit, which would cut off a long output in a pipe.
  process.exitCode = 2;
});
