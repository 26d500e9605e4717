// A worker can be ended at any time, and Playwright is slow to load. So programs and pages live on the main thread.
import type { MessagePort } from 'node:worker_threads';
import { createHost, type HostSettings } from '../../../renderers/host.js';
import { pictureOfPixels, pictureOfPng } from '../../../renderers/picture.js';
import type { Host, PageSource, Rendering } from '../../../renderers/renderer.js';
import type { Diagnostic } from '../../model/diagnostics.js';
import { diagnosticOf, FidelityError, ProgramCrash, SourceFault } from '../../model/errors.js';
import type { Pixels } from '../../model/pixels.js';
import { ProgramMissing } from '../../system/programs.js';

const ERRORS = [ProgramCrash, ProgramMissing, SourceFault];
const READERS = ['layout', 'texts', 'styles', 'tryOut'] as const;

type Reader = (typeof READERS)[number];
type Calls = ReturnType<typeof callsOn>;
type Answer<N extends keyof Calls> = Awaited<ReturnType<Calls[N]>>;

/** A rendering as it crosses to a worker. */
interface Sent extends Omit<Rendering, 'picture' | 'lab' | Reader> {
  image: Uint8Array | Pixels;
  scale: number;
  readers: Reader[];
}

interface Reply {
  id: number;
  value?: unknown;
  error?: Diagnostic & { name: string };
}

/** On the main thread: runs a worker's programs and browser, and ends them when the worker or the run does. */
export function serveHost(port: MessagePort, settings: HostSettings, run: AbortSignal): void {
  const worker = new AbortController();
  const host = createHost(settings, AbortSignal.any([run, worker.signal]));
  const calls = callsOn(host) as Record<string, (...args: unknown[]) => Promise<unknown>>;
  port.on('close', () => worker.abort());
  port.on('message', ({ id, name, args }: { id: number; name: string; args: unknown[] }) => {
    calls[name](...args).then(
      (value) => port.postMessage({ id, value }),
      (error: Error) => port.postMessage({ id, error: { name: error.name, ...diagnosticOf(error) } }),
    );
  });
}

function callsOn(host: Host) {
  const open = new Map<number, { page: PageSource; last?: Rendering }>();
  const at = (id: number): { page: PageSource; last?: Rendering } => {
    const found = open.get(id);
    if (!found) throw new Error('The page has been closed.');
    return found;
  };
  let lastId = 0;
  return {
    run: host.run,
    async openPage(...args: Parameters<Host['openPage']>): Promise<number> {
      const page = await host.openPage(...args);
      open.set(++lastId, { page });
      return lastId;
    },
    async render(id: number, ...args: Parameters<PageSource['render']>): Promise<Sent> {
      const rendering = await at(id).page.render(...args);
      at(id).last = rendering;
      const {
        picture,
        layout: _layout,
        texts: _texts,
        styles: _styles,
        tryOut: _tryOut,
        lab: _lab,
        ...facts
      } = rendering;
      const readers = READERS.filter((name) => rendering[name]);
      return { ...facts, image: picture.png ?? (await picture.decode()), scale: picture.scale, readers };
    },
    read: async (id: number, reader: Reader, args: unknown[]): Promise<unknown> =>
      (at(id).last?.[reader] as ((...args: unknown[]) => unknown) | undefined)?.(...args),
    countViews: async (id: number, selector: string) => at(id).page.countViews(selector),
    breakpoints: async (id: number) => at(id).page.breakpoints(),
    loadedAtFault: async (id: number) => at(id).page.loadedAtFault(),
    async close(id: number): Promise<void> {
      const { page } = at(id);
      open.delete(id);
      await page.close();
    },
  };
}

/** In a worker: a host whose programs and pages are the main thread's. */
export function borrowHost(port: MessagePort, settings: HostSettings): Host {
  const waiting = new Map<number, (reply: Reply) => void>();
  let lastId = 0;
  port.on('message', (reply: Reply) => waiting.get(reply.id)?.(reply));
  const ask = async <N extends keyof Calls>(name: N, ...args: Parameters<Calls[N]>): Promise<Answer<N>> => {
    const id = ++lastId;
    const { value, error } = await new Promise<Reply>((resolve) => {
      waiting.set(id, resolve);
      port.postMessage({ id, name, args });
    });
    waiting.delete(id);
    if (!error) return value as Answer<N>;
    const Kind = ERRORS.find((each) => each.name === error.name) ?? FidelityError;
    throw new Kind(error.code, error.message, error.fields);
  };
  const received = (id: number, { image, scale, readers, ...facts }: Sent): Rendering => ({
    ...facts,
    picture: image instanceof Uint8Array ? pictureOfPng(image, scale) : pictureOfPixels(image, scale),
    ...Object.fromEntries(readers.map((name) => [name, (...args: unknown[]) => ask('read', id, name, args)])),
  });
  return {
    ...createHost(settings, new AbortController().signal),
    run: (spec) => ask('run', spec),
    async openPage(source, options) {
      const id = await ask('openPage', source, options);
      return {
        render: async (frame, view) => received(id, await ask('render', id, frame, view)),
        countViews: (selector) => ask('countViews', id, selector),
        breakpoints: () => ask('breakpoints', id),
        loadedAtFault: () => ask('loadedAtFault', id),
        close: () => ask('close', id),
      };
    },
  };
}
