import { getDefaultResultOrder, setDefaultResultOrder } from 'node:dns';
import { EventEmitter } from 'node:events';
import { createRequire } from 'node:module';
import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.js';
import { ProgramCrash } from '../../harness/model/errors.js';

type Commands = ProtocolMapping.Commands;
type Events = ProtocolMapping.Events;

/** The part of chrome-remote-interface that is used here. */
interface Client extends EventEmitter {
  send(method: string, params?: object, sessionId?: string): Promise<unknown>;
}

/** The browser refused a command. */
export class ProtocolError extends Error {
  override name = 'ProtocolError';
}

/**
 * The browser, or one tab of it: typed commands and events that end with it.
 * The client is chrome-remote-interface rather than Playwright, whose import alone takes each worker 0.8 s of CPU time.
 */
export class Session {
  private readonly events = new EventEmitter();
  private readonly pending = new Set<(cause: Error) => void>();
  private readonly lifetime = new AbortController();
  /** Aborts, with the cause as its reason, once nothing more can be sent. */
  readonly ended = this.lifetime.signal;

  private constructor(
    private readonly client: Client,
    private readonly sessions: Map<string | undefined, Session>,
    private readonly id?: string,
  ) {
    sessions.set(id, this);
  }

  static async connect(endpoint: string): Promise<Session> {
    const sessions = new Map<string | undefined, Session>();
    const client = await openClient(endpoint).catch(() => Promise.reject(crash()));
    client.on('disconnect', () => {
      for (const session of [...sessions.values()]) session.end(crash());
    });
    client.on('event', ({ method, params, sessionId }) => sessions.get(sessionId)?.events.emit(method, params));
    return new Session(client, sessions);
  }

  async attach(targetId: string): Promise<Session> {
    const { sessionId } = await this.send('Target.attachToTarget', { targetId, flatten: true });
    return new Session(this.client, this.sessions, sessionId);
  }

  send<M extends keyof Commands>(
    method: M,
    ...[params]: Commands[M]['paramsType']
  ): Promise<Commands[M]['returnType']> {
    return new Promise((resolve, fail) => {
      this.ended.throwIfAborted();
      this.pending.add(fail);
      this.client
        .send(method, params, this.id)
        .then(resolve as (result: unknown) => void, (error: Error) =>
          fail('response' in error ? new ProtocolError(`${method}: ${error.message}`) : crash()),
        )
        .finally(() => this.pending.delete(fail));
    });
  }

  on<E extends keyof Events>(event: E, listener: (...params: Events[E]) => void): void {
    this.events.on(event, listener as (...params: unknown[]) => void);
  }

  /** Fails every command that waits for its answer, and every later one. */
  end(cause: Error): void {
    this.lifetime.abort(cause);
    this.sessions.delete(this.id);
    for (const fail of this.pending) fail(cause);
    this.pending.clear();
  }
}

function openClient(endpoint: string): Promise<Client> {
  // Loading the library sets this for the whole thread, which may be a user's program.
  const order = getDefaultResultOrder();
  const connect: (options: object) => Promise<Client> = createRequire(import.meta.url)('chrome-remote-interface');
  setDefaultResultOrder(order);
  // Commands are sent by name, so it need not fetch the browser's list of them.
  return connect({ target: endpoint, protocol: { domains: [] } });
}

function crash(): Error {
  const message = 'Chromium ended in the middle of its work. It was killed, or the machine ran out of memory.';
  return new ProgramCrash('program-crashed', message);
}
