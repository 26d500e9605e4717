import type { MessagePort } from 'node:worker_threads';
import { ownPrograms, type Programs } from '../../../renderers/host.js';
import type { HostedProgram } from '../../../renderers/renderer.js';
import type { Diagnostic } from '../../model/diagnostics.js';
import { diagnosticOf, FidelityError, ProgramCrash } from '../../model/errors.js';
import { ProgramMissing, type ProgramResult, type ProgramSpec } from '../../system/programs.js';

type Call =
  | { do: 'run'; spec: ProgramSpec }
  | { do: 'start'; spec: ProgramSpec; ready: RegExp }
  | { do: 'stop'; started: number };

interface Reply {
  id: number;
  value?: unknown;
  error?: Diagnostic & { name: string };
}

/** On the main thread: runs a worker's programs, and ends them when the worker or the run does. */
export function servePrograms(port: MessagePort, run: AbortSignal): void {
  const worker = new AbortController();
  run.addEventListener('abort', () => worker.abort(), { signal: worker.signal });
  if (run.aborted) worker.abort();
  const programs = ownPrograms(worker.signal);
  const started = new Map<number, HostedProgram>();
  const answer = async (call: Call & { id: number }): Promise<unknown> => {
    if (call.do === 'run') return programs.run(call.spec);
    if (call.do === 'stop') return started.get(call.started)?.stop();
    const program = await programs.start(call.spec, call.ready);
    started.set(call.id, program);
    return { ready: program.ready, started: call.id };
  };
  port.on('close', () => worker.abort());
  port.on('message', (call: Call & { id: number }) => {
    answer(call).then(
      (value) => port.postMessage({ id: call.id, value }),
      (error: Error) => port.postMessage({ id: call.id, error: { name: error.name, ...diagnosticOf(error) } }),
    );
  });
}

/** In a worker: programs that the main thread owns. */
export function borrowPrograms(port: MessagePort): Programs {
  const waiting = new Map<number, (reply: Reply) => void>();
  let lastId = 0;
  port.on('message', (reply: Reply) => waiting.get(reply.id)?.(reply));
  const ask = async <T>(call: Call): Promise<T> => {
    const id = ++lastId;
    const { value, error } = await new Promise<Reply>((resolve) => {
      waiting.set(id, resolve);
      port.postMessage({ ...call, id });
    });
    waiting.delete(id);
    if (!error) return value as T;
    const Kind = [ProgramCrash, ProgramMissing].find(({ name }) => name === error.name) ?? FidelityError;
    throw new Kind(error.code, error.message, error.fields);
  };
  return {
    run: (spec) => ask<ProgramResult>({ do: 'run', spec }),
    async start(spec, pattern) {
      const { ready, started } = await ask<{ ready: string[]; started: number }>({ do: 'start', spec, ready: pattern });
      return { ready, stop: () => ask({ do: 'stop', started }) };
    },
  };
}
