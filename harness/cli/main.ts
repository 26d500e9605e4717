#!/usr/bin/env node
import { setEnvironmentData } from 'node:worker_threads';
import { fail, runCommand } from './program.js';

const args = process.argv.slice(2);

// Until a command says otherwise, nothing was measured. Node's own code for a crash, 1, would mean "failed".
process.exitCode = 2;
process.on('uncaughtException', (error) => {
  fail(error, args);
  process.exit(2);
});
// A reader such as `head` may leave early, which changes no verdict.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') process.exitCode = 2;
  });
}
// The process is ours, so ../system/compiler.ts may set flags that hold for all of it.
setEnvironmentData('fidelity-cli', true);
await runCommand(args);
