import { type AddressInfo, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { FidelityError } from '../../model/errors.js';
import type { Case } from '../../plan/case.js';
import { fillIn } from '../../plan/settings.js';
import { badEnding, startProgram } from '../../system/programs.js';
import { quoted } from './converter.js';

const DEFAULT_SECONDS = 60;

export interface StartedServer {
  port: string;
  /** Why it is not answering. That is the candidate's fault. */
  failure?: string;
}

/** Starts a suite's server, which runs until `signal` aborts. */
export async function startServer(
  server: NonNullable<Case['server']>,
  { cwd, env }: Pick<Case, 'cwd' | 'env'>,
  signal: AbortSignal,
): Promise<StartedServer> {
  const port = String(await freePort());
  const url = fillIn(server.url, { port });
  if (!URL.canParse(url))
    throw new FidelityError('config-invalid', `The server's "url" is not a URL: ${server.url}`, { url: server.url });
  if (await answers(url)) {
    throw new FidelityError(
      'port-taken',
      `Something answers at ${url} already, and would be scored in the server's place. Stop it, or use {port}.`,
      { url },
    );
  }
  const command = server.command.map((word) => fillIn(word, { port }));
  const program = await startProgram(
    { command, cwd, env: server.url.includes('{port}') ? { ...env, PORT: port } : env },
    signal,
  );
  let ending: string | undefined;
  void program.ended.then((result) => (ending = badEnding(result) ?? 'ended'));

  const seconds = server.timeout ?? DEFAULT_SECONDS;
  const deadline = Date.now() + seconds * 1000;
  while (!ending && Date.now() < deadline) {
    if (await answers(url, Math.max(1, deadline - Date.now()))) return { port };
    await sleep(50, undefined, { signal });
  }
  const cause = ending ? `${ending} before it answered` : `did not answer within ${seconds} s`;
  await program.stop();
  return { port, failure: `The server ${cause} at ${server.url}.${quoted(program.output())}` };
}

async function answers(url: string, milliseconds = 2000): Promise<boolean> {
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(milliseconds), redirect: 'manual' });
    await response.body?.cancel();
    // A proxy in front of a server that is still starting says 502 or 503.
    return response.status !== 502 && response.status !== 503;
  } catch {
    return false;
  }
}

function freePort(): Promise<number> {
  return new Promise((resolve, reject) => {
    const probe = createServer().on('error', reject);
    probe.listen(0, '127.0.0.1', () => {
      const { port } = probe.address() as AddressInfo;
      probe.close(() => resolve(port));
    });
  });
}
