import type { CDPSession, Page } from 'playwright-core';
import { ProgramCrash } from '../../harness/model/errors.js';
import type { Browser } from './browser.js';

/** The browser refused a command, as it does for a document that has gone. */
export class ProtocolError extends Error {
  override name = 'ProtocolError';
}

/** The life of one page. Every call into it fails as soon as that ends, even where the page loops for ever. */
export class Session {
  private readonly pending = new Set<(cause: Error) => void>();
  private readonly lifetime = new AbortController();
  /** Aborts, with the cause as its reason, once nothing more can be sent. */
  readonly ended = this.lifetime.signal;
  readonly on: CDPSession['on'];

  constructor(
    private readonly browser: Browser,
    page: Page,
    private readonly devtools: CDPSession,
  ) {
    this.on = devtools.on.bind(devtools);
    page.on('crash', () => this.end(crashOf("Chromium's process for the page")));
    page.on('close', () => this.end(crashOf('Chromium')));
  }

  /** A DevTools command, for what Playwright has no call of its own. */
  readonly send: CDPSession['send'] = (method, params) => this.call(() => this.devtools.send(method, params));

  /** Runs a call of Playwright's. */
  call<T>(work: () => Promise<T>): Promise<T> {
    return new Promise((resolve, fail) => {
      this.ended.throwIfAborted();
      this.pending.add(fail);
      work()
        .then(resolve, async (error: Error) => {
          // A crash fails its calls before it is announced.
          if (!(await this.browser.answers())) this.end(crashOf('Chromium'));
          fail(new ProtocolError(error.message, { cause: error }));
        })
        .finally(() => this.pending.delete(fail));
    });
  }

  /** Fails every call that waits for its answer, and every later one. */
  end(cause: Error): void {
    this.lifetime.abort(cause);
    for (const fail of this.pending) fail(cause);
    this.pending.clear();
  }
}

export function crashOf(what: string): ProgramCrash {
  const message = `${what} ended in the middle of its work. It was killed, or the machine ran out of memory.`;
  return new ProgramCrash('program-crashed', message);
}
