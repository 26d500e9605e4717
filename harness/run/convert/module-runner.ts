// Runs a converter module in a process of its own, where it can hang or crash without harm.
import { pathToFileURL } from 'node:url';

const [module, original, out, name] = process.argv.slice(2);
const exported = await import(pathToFileURL(module).href);
const convert: unknown = exported.convert ?? exported.default?.convert ?? exported.default;
if (typeof convert !== 'function') {
  console.error(`${module} exports no function, as its default or as "convert".`);
  process.exit(1);
}
await convert({ original, out, case: name });
// Timers or sockets that it left open would otherwise use up the time limit.
process.stdout.write('', () => process.exit());
