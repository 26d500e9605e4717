import { EventEmitter, once } from 'node:events';
import type { Protocol } from 'devtools-protocol';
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

  static async connect(socket: WebSocket): Promise<Session> {
    const sessions = new Map<string | undefined, Session>();
    const crash = (): Error =>
      new ProgramCrash('Chromium ended in the middle of its work. It was killed, or the machine ran out of memory.');
    socket.on('error', () => {});
    socket.on('close', () => {
      for (const session of [...sessions.values()]) session.end(crash());
    });
    socket.on('message', (data: Buffer) => {
      const message = parsePicture(data) ?? (JSON.parse(data.toString()) as Message);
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

  async captureScreenshot(clip: Protocol.Page.Viewport): Promise<Buffer> {
    const { data }: { data: string | Buffer } = await this.send('Page.captureScreenshot', {
      clip,
      optimizeForSpeed: true,
    });
    return typeof data === 'string' ? Buffer.from(data, 'base64') : data;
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

/** A screenshot's answer, with its bytes decoded piece by piece. Two strings of its size would cost more than all else. */
function parsePicture(message: Buffer): Message | undefined {
  const PIECE = 2 ** 16;
  const start = /^\{"id":\d+,"result":\{"data":"(?=iVBORw0KGg)/.exec(message.toString('latin1', 0, 64))?.[0].length;
  if (!start || message.includes('\\')) return undefined;
  const end = message.indexOf('"', start);
  const bytes = Buffer.allocUnsafe(Math.ceil(((end - start) * 3) / 4));
  let length = 0;
  for (let at = start; at < end; at += PIECE) {
    length += bytes.write(message.toString('latin1', at, Math.min(at + PIECE, end)), length, 'base64');
  }
  const rest: Message = JSON.parse(message.toString('latin1', 0, start) + message.toString('latin1', end));
  return { ...rest, result: { data: bytes.subarray(0, length) } };
}
