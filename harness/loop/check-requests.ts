// An agent's own check is run by the loop, so that it gives the loop's verdict. They talk through files, which every
// agent's sandbox allows. The loop only reads from the agent's copy, and the agent only from the loop's folder.
import { randomUUID } from 'node:crypto';
import { lstat, mkdir, readdir, readFile, rm, utimes, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { FidelityError } from '../model/errors.js';
import type { Report } from '../model/results.js';
import type { Project } from '../plan/case.js';
import { statOrNothing, writeAtomically } from '../system/files.js';
import { NOTES_FOLDER } from './workspace.js';

const REQUESTS = `${NOTES_FOLDER}/requests`;
const ADDRESS = `${NOTES_FOLDER}/loop.json`;
const POLL_MS = 25;
const HEARTBEAT_MS = 2000;
const MAX_SILENCE_MS = 120_000;
const MAX_REQUEST_BYTES = 2 ** 20;

const requestSchema = z.object({ filters: z.array(z.string()).default([]), fixes: z.boolean().optional() });

export type CheckRequest = z.infer<typeof requestSchema>;

interface Address {
  config: string;
  answers: string;
}

/** Runs `work`, and meanwhile answers the requests from the project in `folder`, one at a time. */
export async function whileAnswering<T>(
  { folder, ...address }: Address & { folder: string },
  answer: (request: CheckRequest, out: string, signal: AbortSignal) => Promise<Report>,
  work: () => Promise<T>,
): Promise<T> {
  const { answers } = address;
  for (const path of [answers, join(folder, REQUESTS)]) await mkdir(path, { recursive: true });
  await writeFile(join(folder, ADDRESS), JSON.stringify(address));
  const heartbeat = setInterval(() => utimes(answers, new Date(), new Date()).catch(() => {}), HEARTBEAT_MS);
  const ended = new AbortController();
  const serve = async (): Promise<void> => {
    const seen = new Set<string>();
    while (!ended.signal.aborted) {
      const names = await readdir(join(folder, REQUESTS)).catch(() => []);
      const name = names.find((each) => /^[\w-]{36}$/.test(each) && !seen.has(each));
      if (name === undefined) {
        await sleep(POLL_MS);
        continue;
      }
      seen.add(name);
      const report = await answer(await readRequest(join(folder, REQUESTS, name)), join(answers, name), ended.signal);
      await writeAtomically(join(answers, `${name}.json`), JSON.stringify(report));
    }
  };
  // Where answering fails, the folder goes, and so no agent waits for it.
  const serving = serve()
    .catch(() => {})
    .finally(() => rm(answers, { recursive: true, force: true }).catch(() => {}));
  try {
    return await work();
  } finally {
    ended.abort();
    await serving;
    clearInterval(heartbeat);
  }
}

async function readRequest(path: string): Promise<CheckRequest> {
  try {
    const stats = await lstat(path);
    if (stats.isFile() && stats.size <= MAX_REQUEST_BYTES) {
      return requestSchema.parse(JSON.parse(await readFile(path, 'utf8')));
    }
  } catch {}
  return { filters: [] };
}

/** The loop's answer, with its pictures in the loop's folder. Undefined where no loop works on this project. */
export async function askLoop(
  project: Project,
  request: CheckRequest,
  signal?: AbortSignal,
): Promise<Report | undefined> {
  const address: Address | undefined = await readFile(join(project.folder, ADDRESS), 'utf8')
    .then(JSON.parse)
    .catch(() => undefined);
  if (address?.config !== basename(project.configFile) || !(await statOrNothing(address.answers))) return undefined;
  const name = randomUUID();
  await writeAtomically(join(project.folder, REQUESTS, name), JSON.stringify(request));
  while (Date.now() - ((await statOrNothing(address.answers))?.mtimeMs ?? 0) < MAX_SILENCE_MS) {
    const answer = await readFile(join(address.answers, `${name}.json`), 'utf8').catch(() => undefined);
    if (answer !== undefined) return JSON.parse(answer);
    await sleep(POLL_MS, undefined, { signal });
  }
  throw new FidelityError(
    'loop-not-answering',
    `The loop that runs this check has stopped. Resume it, or remove ${ADDRESS} to check without it.`,
    { path: ADDRESS },
  );
}
