import type { BrowserContextOptions } from 'playwright-core';
import type { RenderOptions } from '../renderer.js';
import { SITE_ORIGIN } from './site.js';

type Policy = Pick<RenderOptions, 'network' | 'allowOrigins'>;

/** Chromium sends loopback past a proxy unless told otherwise. In a list of exceptions, later rules win. */
const LOOPBACK_TOO = '<-loopback>';
const OTHER_LOOPBACK = ['localhost', '127.0.0.0/8', '[::1]'];

/** Which requests of a page go to its gateway, which serves the site and refuses the rest, and which go out. */
export function proxySettings(url: string, policy: Policy, port: number): BrowserContextOptions['proxy'] {
  const through = (bypass: string[]): BrowserContextOptions['proxy'] => ({
    server: `127.0.0.1:${port}`,
    bypass: bypass.join(),
  });
  if (policy.network === 'local') {
    const open = openOrigins(url, policy).flatMap((origin) => {
      const { protocol, hostname, port } = new URL(origin);
      const [secure, address] =
        protocol === 'https:' ? ['s', `${hostname}:${port || 443}`] : ['', `${hostname}:${port || 80}`];
      return [`http${secure}://${address}`, `ws${secure}://${address}`];
    });
    return through([LOOPBACK_TOO, ...open]);
  }
  if (new URL(url).origin !== SITE_ORIGIN) return undefined;
  const unproxied = (process.env.no_proxy ?? process.env.NO_PROXY ?? '').split(/[\s,]+/).filter(Boolean);
  const hosts = usersProxy(policy) ? unproxied.flatMap((host) => [host, `*.${host.replace(/^\*?\./, '')}`]) : ['*'];
  const secure = hosts.flatMap((host) => [`https://${host}`, `wss://${host}`]);
  return through(['http://*', 'ws://*', ...secure, LOOPBACK_TOO, ...OTHER_LOOPBACK]);
}

/** Where the gateway sends a local page's https requests. A context has one proxy, so they cannot go there directly. */
export function usersProxy({ network }: Policy): URL | undefined {
  const given = process.env.https_proxy ?? process.env.HTTPS_PROXY;
  const address = given?.includes('://') ? given : `http://${given}`;
  return given && network === 'any' && URL.canParse(address) ? new URL(address) : undefined;
}

/** The origins that `"network": "local"` lets through. */
export function openOrigins(url: string, policy: Policy): string[] {
  return [url, ...policy.allowOrigins].map(originOf).filter((origin) => origin !== SITE_ORIGIN && origin !== 'null');
}

/** A WebSocket counts as the origin that it upgrades. */
export function originOf(url: string): string {
  return URL.canParse(url) ? new URL(url.replace(/^ws/i, 'http')).origin : 'null';
}
