import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join, resolve } from 'node:path';
import { Redis } from 'ioredis';
import { onTestFinished } from 'vitest';
import { blocksPng } from '../../helpers/pictures.js';
import { folderWith } from '../../helpers/project.js';

/** Two suites: a folder of 20 views and one of 3, and three converted pictures. Two views fail. */
export async function projectFiles(config = {}) {
  const [right, wrong] = [await blocksPng(), await blocksPng(14)];
  const files = {
    'fidelity.config.json': {
      suites: {
        shots: { originals: 'shots/*/', candidate: 'site/{case}' },
        icons: { originals: 'icons/*.png', convert: ['sh', 'convert.sh', '{original}', '{out}', '{case}'] },
      },
      ...config,
    },
    'convert.sh': 'if [ -n "$BEFORE" ]; then eval "$BEFORE"; fi; cp "$1" "$2"',
  };
  for (const name of ['a', 'b', 'c']) files[`corpus/icons/${name}.png`] = right;
  for (const [name, views] of Object.entries({ long: 20, short: 3 })) {
    for (let view = 1; view <= views; view++) {
      files[`corpus/shots/${name}/${view}.png`] = right;
      files[`site/${name}/${view}.png`] = view === 2 ? wrong : right;
    }
  }
  return files;
}

/** A report's results, with the bytes of each picture in place of its path. */
export function withPictures(cwd, { folder, results }) {
  const read = (path) => readFileSync(join(resolve(cwd, folder), path), 'base64');
  return results.map((result) => ({
    ...result,
    images: Object.values(result.images).map(read),
    crops: result.regions.flatMap(({ crop }) => (crop ? read(crop) : [])),
  }));
}

async function freePort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** A real Redis for one test, which keeps nothing on disk. */
export async function startRedis(...flags) {
  const port = await freePort();
  let child;
  const redis = {
    port,
    url: `redis://127.0.0.1:${port}`,
    async start() {
      child = spawn('redis-server', ['--port', port, '--bind', '127.0.0.1', '--save', '', ...flags], {
        cwd: folderWith(),
      });
      await new Promise((ready, fail) => {
        child.on('error', fail).on('exit', () => fail(new Error('redis-server ended')));
        child.stdout.on('data', (text) => /Ready to accept/.test(text) && ready());
      });
    },
    async stop() {
      if (child.kill('SIGKILL')) await once(child, 'exit');
    },
    async ask(work) {
      const client = new Redis(redis.url);
      return work(client).finally(() => client.disconnect());
    },
  };
  await redis.start();
  onTestFinished(redis.stop);
  return redis;
}
