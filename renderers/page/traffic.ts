import type { Protocol } from 'devtools-protocol';
import type { Session } from './session.js';

export interface Exchange {
  /** As the page asked for it. */
  url: string;
  /** That, and where it was redirected to. */
  hops: string[];
  type: Protocol.Network.ResourceType;
  requestId?: string;
  frameId?: string;
  /** The stylesheet or document that asked for it. */
  asker?: string;
  status?: number;
  mimeType?: string;
  /** Chromium's word for it, such as `net::ERR_CONNECTION_REFUSED`. */
  error?: string;
}

/** These may stay open for as long as the page lives. */
const ENDLESS = ['EventSource', 'WebSocket', 'Media', 'Ping', 'Prefetch', 'Preflight', 'CSPViolationReport', 'Other'];

/** What one tab has asked for, and what went wrong in it. Playwright's events lack who asked, and why a request was refused. */
export class Traffic {
  readonly exchanges: Exchange[] = [];
  readonly scriptErrors = new Set<string>();
  /** The URLs of fonts that arrived, but are none. */
  readonly undecodedFonts = new Set<string>();
  /** Grows with everything that starts or arrives. */
  activity = 0;
  private readonly open = new Map<string, Exchange>();

  constructor(session: Session, changed: () => void) {
    const note = (): void => {
      this.activity++;
      changed();
    };
    session.on('Network.requestWillBeSent', (event) => {
      this.start(event);
      note();
    });
    session.on('Network.responseReceived', ({ requestId, response: { status, mimeType } }) => {
      Object.assign(this.open.get(requestId) ?? {}, { status, mimeType });
    });
    session.on('Network.loadingFinished', ({ requestId }) => this.open.delete(requestId) && note());
    session.on('Network.loadingFailed', ({ requestId, errorText, blockedReason, corsErrorStatus }) => {
      const error = corsErrorStatus ? 'refused by CORS' : blockedReason ? `blocked (${blockedReason})` : errorText;
      Object.assign(this.open.get(requestId) ?? {}, { error });
      if (this.open.delete(requestId)) note();
    });
    session.on('Network.webSocketCreated', ({ url }) => this.exchanges.push({ url, hops: [url], type: 'WebSocket' }));
    session.on('Network.webSocketFrameReceived', note);
    session.on('Network.eventSourceMessageReceived', note);
    session.on('Page.frameDetached', ({ frameId }) => this.abandon((exchange) => exchange.frameId === frameId));
    session.on('Page.frameNavigated', ({ frame }) => {
      this.abandon(({ type, frameId }) => type !== 'Document' && (!frame.parentId || frameId === frame.id));
    });
    session.on('Runtime.exceptionThrown', ({ exceptionDetails: { exception, text } }) => {
      const message = String(exception?.description ?? exception?.value ?? text);
      if (this.scriptErrors.size < 100) this.scriptErrors.add(message.split('\n')[0].slice(0, 200));
    });
    session.on('Log.entryAdded', ({ entry }) => {
      const url = /^Failed to decode downloaded font: (.*)/.exec(entry.text)?.[1];
      if (url) this.undecodedFonts.add(url);
    });
  }

  /** What has been asked for, and should still arrive. */
  get awaited(): Exchange[] {
    return [...this.open.values()].filter(({ type }) => !ENDLESS.includes(type));
  }

  private start({
    requestId,
    request,
    type = 'Other',
    frameId,
    initiator,
    loaderId,
  }: Protocol.Network.RequestWillBeSentEvent): void {
    const redirected = this.open.get(requestId);
    if (redirected) {
      redirected.hops.push(request.url);
      return;
    }
    const url = request.url.startsWith('data:') ? request.url.slice(0, 40) : request.url;
    const exchange = { url, hops: [url], type, requestId, frameId, asker: initiator.url };
    this.exchanges.push(exchange);
    // A worker's script has no loader, and its end is told to the worker alone.
    if (loaderId) this.open.set(requestId, exchange);
  }

  private abandon(isGone: (exchange: Exchange) => boolean): void {
    for (const [id, exchange] of this.open) if (isGone(exchange)) this.open.delete(id);
  }
}

export function hasFailed({ status = 200, error }: Exchange): boolean {
  // A page may cancel its own requests.
  return status >= 400 || (error !== undefined && error !== 'net::ERR_ABORTED');
}
