import { isUtf8 } from 'node:buffer';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import mime from 'mime';
import { SITE_ORIGIN, type Site } from './site.js';

export interface Gateway {
  port: number;
  /** Whether a worker's script was served. What a worker fetches, its page does not see. */
  servedWorker: boolean;
  close(): void;
}

/**
 * The proxy of one tab, on loopback. It answers for the tab's site, and refuses all else that is routed to it.
 * As a proxy it meets workers, WebSockets and redirects too, and its port shows in no URL.
 */
export async function openGateway(site: Site | undefined, parsed: () => Promise<void>): Promise<Gateway> {
  const server = createServer((request, response) => {
    if (!site || !request.url?.startsWith(`${SITE_ORIGIN}/`)) {
      // A refusal by status would be drawn, in a frame, as if it were the answer.
      response.writeHead(407).end();
      return;
    }
    const destination = String(request.headers['sec-fetch-dest']);
    if (/worker|worklet/.test(destination)) gateway.servedWorker = true;
    // A script that measures text would race with the font. This way the script always comes first.
    const turn = destination === 'font' ? parsed() : Promise.resolve();
    turn.then(() => serve(site, request, response)).catch(() => response.destroy());
  });
  server.keepAliveTimeout = 0;
  server.on('connect', (_request, socket) => socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const gateway: Gateway = {
    port: (server.address() as AddressInfo).port,
    servedWorker: false,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
  return gateway;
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
