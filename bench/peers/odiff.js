// One odiff server for each worker, which is its quickest way through many files.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { ODiffServer } from 'odiff-bin';

const { original, candidate, workers, folder } = JSON.parse(process.env.BENCH);
const names = readdirSync(original);

async function work() {
  const server = new ODiffServer();
  for (let name = names.pop(); name; name = names.pop()) {
    await server.compare(join(original, name), join(candidate, name), join(folder, name), { antialiasing: true });
  }
  server.stop();
}

await Promise.all(Array.from({ length: workers }, work));
// The client leaves a timer of 5 s running, which is no part of the work.
process.exit();
