import { EventEmitter, once } from 'node:events';
import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.js';
import type { WebSocket } from 'ws';
import { ProgramCrash } from '../../harness/support/errors.js';

type Commands = ProtocolMapping.Commands;
type Events = ProtocolMapping.Events;

interface Message {
  id?: number;
  sessionId?: string;
  method?: string;
  params?: unknown;
  result?: unknown;
  error?: { message: string };
}

/** The browser refused a command. */
export class ProtocolError extends Error {
  override name = 'ProtocolError';
}

/** The browser, or one tab of it, over the DevTools protocol. Playwright does the same, but takes 0.8 s to import. */
export class Session {
  private readonly events = new EventEmitter();
  private readonly pending = new Map<number, { settle(message: Message): void; fail(e: Error): void }>();
  private readonly lifetime = new AbortController();
  private lastId = 0;
  /** Aborts, with the cause as its reason, once nothing more can be sent. */
  readonly ended = this.lifetime.signal;

  private constructor(
    private readonly socket: WebSocket,
    private readonly sessions: Map<string | undefined, Session>,
    private readonly id?: string,
  ) {
    sessions.set(id, this);
  }

  static async connect(endpoint: string): Promise<Session> {
    const { WebSocket } = await import('ws');
    const socket = new WebSocket(endpoint, { perMessageDeflate: false, maxPayload: 0, skipUTF8Validation: true });
    const sessions = new Map<string | undefined, Session>();
    const crash = (): Error =>
      new ProgramCrash('Chromium ended in the middle of its work. It was killed, or the machine ran out of memory.');
    socket.on('error', () => {});
    socket.on('close', () => {
      for (const session of [...sessions.values()]) session.end(crash());
    });
    socket.on('message', (data) => {
      const message: Message = JSON.parse(data.toString());
      sessions.get(message.sessionId)?.receive(message);
    });
    const browser = new Session(socket, sessions);
    await once(socket, 'open').catch(() => Promise.reject(crash()));
    return browser;
  }

  async attach(targetId: string): Promise<Session> {
    const { sessionId } = await this.send('Target.attachToTarget', { targetId, flatten: true });
    return new Session(this.socket, this.sessions, sessionId);
  }

  send<M extends keyof Commands>(
    method: M,
    ...[params]: Commands[M]['paramsType']
  ): Promise<Commands[M]['returnType']> {
    return new Promise((resolve, fail) => {
      this.ended.throwIfAborted();
      const id = ++this.lastId;
      const settle = ({ result, error }: Message): void =>
        error ? fail(new ProtocolError(`${method}: ${error.message}`)) : resolve(result as Commands[M]['returnType']);
      this.pending.set(id, { settle, fail });
      this.socket.send(JSON.stringify({ id, method, params, sessionId: this.id }));
    });
  }

  on<E extends keyof Events>(event: E, listener: (...params: Events[E]) => void): void {
    this.events.on(event, listener as (...params: unknown[]) => void);
  }

  /** Fails every command that waits for its answer, and every later one. */
  end(cause: Error): void {
    this.lifetime.abort(cause);
    this.sessions.delete(this.id);
    for (const { fail } of this.pending.values()) fail(cause);
    this.pending.clear();
    if (this.id === undefined) this.socket.terminate();
  }

  private receive(message: Message): void {
    if (message.id === undefined) {
      this.events.emit(message.method ?? '', message.params);
      return;
    }
    this.pending.get(message.id)?.settle(message);
    this.pending.delete(message.id);
  }
}
