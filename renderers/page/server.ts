import { isUtf8 } from 'node:buffer';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import { type Duplex, pipeline } from 'node:stream';
import { connect as connectSecurely } from 'node:tls';
import mime from 'mime';
import { SITE_ORIGIN, type Site } from './site.js';

export interface Gateway {
  port: number;
  /** Any user of the machine can reach the port, so the site is served only to a browser that has these. */
  credentials: { username: string; password: string };
  /** Whether a worker's script was served. What a worker fetches, its page does not see. */
  servedWorker: boolean;
  /** From now on it answers for this site. It holds fonts back until the page is `parsed`. */
  serve(site: Site, parsed: () => Promise<void>): void;
  close(): void;
}

/**
 * The proxy of one tab, on loopback. It answers for the tab's site, and refuses all else that is routed to it, except
 * that it hands tunnels on to `upstream`. As a proxy it meets workers, WebSockets and redirects too, and its port shows in no URL.
 */
export async function openGateway(upstream?: URL): Promise<Gateway> {
  let served: { site: Site; parsed: () => Promise<void> } | undefined;
  const credentials = { username: 'fidelity', password: randomUUID() };
  const isKnown = ({ headers }: IncomingMessage): boolean =>
    headers['proxy-authorization'] === `Basic ${btoa(`${credentials.username}:${credentials.password}`)}`;
  const server = createServer((request, response) => {
    if (!served || !request.url?.startsWith(`${SITE_ORIGIN}/`)) {
      // A refusal by status would be drawn, in a frame, as if it were the answer.
      response.destroy();
      return;
    }
    if (!isKnown(request)) {
      response.writeHead(407, { 'proxy-authenticate': 'Basic realm="fidelity"' }).end();
      return;
    }
    const { site, parsed } = served;
    const destination = String(request.headers['sec-fetch-dest']);
    if (/worker|worklet/.test(destination)) gateway.servedWorker = true;
    // A script that measures text would race with the font. This way the script always comes first.
    const turn = destination === 'font' ? parsed() : Promise.resolve();
    turn.then(() => serve(site, request, response)).catch(() => response.destroy());
  });
  server.keepAliveTimeout = 0;
  server.on('connect', (request, socket) => {
    if (upstream && isKnown(request)) tunnel(socket, request.url as string, upstream);
    else socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const gateway: Gateway = {
    port: (server.address() as AddressInfo).port,
    credentials,
    servedWorker: false,
    serve(site, parsed) {
      served = { site, parsed };
    },
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
  return gateway;
}

function tunnel(socket: Duplex, target: string, { protocol, hostname, port }: URL): void {
  const host = hostname.replace(/^\[|\]$/g, '');
  const onward = protocol === 'https:' ? connectSecurely(Number(port || 443), host) : connect(Number(port || 80), host);
  onward.write(`CONNECT ${target} HTTP/1.1\r\nHost: ${target}\r\n\r\n`);
  pipeline(socket, onward, socket, () => {});
}

async function serve(site: Site, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { pathname, search } = new URL(request.url as string);
  const answer = await (request.headers['sec-fetch-dest'] === 'document' ? site.open(pathname) : site.read(pathname));
  if (answer.status !== 200) {
    response.writeHead(answer.status, answer.status === 301 ? { location: `${SITE_ORIGIN}${pathname}/${search}` } : {});
    response.end();
    return;
  }
  const { path, bytes } = answer;
  const type = mime.getType(path) ?? (path === site.page ? 'text/html' : 'application/octet-stream');
  // From disk a browser would guess UTF-8, but over HTTP it must be told.
  response.setHeader('content-type', type.startsWith('text/') && isUtf8(bytes) ? `${type}; charset=utf-8` : type);
  response.setHeader('cache-control', 'max-age=3600');
  response.setHeader('accept-ranges', 'bytes');
  const range = /^bytes=(\d+)-(\d*)$/.exec(request.headers.range ?? '');
  if (!range || Number(range[1]) >= bytes.length) {
    response.end(bytes);
    return;
  }
  const [first, last] = [Number(range[1]), Math.min(Number(range[2] || Infinity), bytes.length - 1)];
  response.statusCode = 206;
  response.setHeader('content-range', `bytes ${first}-${last}/${bytes.length}`);
  response.end(bytes.subarray(first, last + 1));
}
