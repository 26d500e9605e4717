import { EventEmitter, once } from 'node:events';
import type { Protocol } from 'devtools-protocol';
import type { Page } from 'playwright-core';
import { isUrl } from '../../harness/system/files.js';
import type { RenderOptions } from '../renderer.js';
import { blankTab, closeTab, openSpareTab } from './blank-tab.js';
import type { Browser } from './browser.js';
import { HELPERS } from './in-page/shared.js';
import { LAYOUT_HELPERS } from './layout/helpers.js';
import { rewriteResponses } from './rewrites.js';

import { SCROLL_HELPERS } from './scroll/helpers.js';
import { WALK_HELPERS } from './scroll/reveals.js';
import type { Gateway } from './server.js';
import { ProtocolError, type Session } from './session.js';

import { SITE_ORIGIN, Site } from './site.js';
import { Traffic } from './traffic.js';

/** `page` is where the page's scripts run. `isolated` has the same DOM, and nothing that they have overridden. */
export type World = 'page' | 'isolated';

type InPage<A extends unknown[], R> = (...args: A) => R;

const ISOLATED = 'fidelity';
const functionIds = new Map<string, number>();

/** Calls the copy of a function that its first call left in the page. A new copy would have to be optimised again. */
function keptInPage(work: unknown): string {
  const source = String(work);
  if (!functionIds.has(source)) functionIds.set(source, functionIds.size);
  return `(...args) => (globalThis[Symbol.for('fidelity.${functionIds.get(source)}')] ??= ${source})(...args)`;
}

/**
 * One page, in a browser context of its own, so that it shares no cookie, storage or cache with another.
 * Functions are run through DevTools, since Playwright lends no isolated world.
 */
export class Tab {
  readonly traffic: Traffic;
  readonly sheets = new Map<string, Protocol.CSS.CSSStyleSheetHeader>();
  /** Counts the documents that the main frame has shown. */
  documents = 0;
  isLoading = false;
  isParsed = false;
  private startedWorker = false;
  private readonly contexts = new Map<number, { world: World; frameId: string; uniqueId: string }>();
  private readonly parents = new Map<string, string>();
  private readonly changes = new EventEmitter().setMaxListeners(0);

  private constructor(
    readonly browser: Browser,
    readonly page: Page,
    readonly session: Session,
    readonly mainFrameId: string,
    readonly url: string,
    readonly site: Site | undefined,
    readonly options: RenderOptions,
    private readonly gateway: Gateway,
  ) {
    this.traffic = new Traffic(session, () => this.changes.emit('change'));
    this.watchFrames();

    session.on('CSS.styleSheetAdded', ({ header }) => this.sheets.set(header.styleSheetId, header));
    session.on('CSS.styleSheetRemoved', ({ styleSheetId }) => this.sheets.delete(styleSheetId));
    const noteWorker = (): void => {
      this.startedWorker = true;
    };
    page.on('worker', noteWorker).context().on('serviceworker', noteWorker);
  }

  static async open(browser: Browser, location: string, options: RenderOptions): Promise<Tab> {
    const site = isUrl(location) ? undefined : new Site(location, options);
    const url = site?.url ?? location;
    const { page, session, mainFrameId, gateway } = await blankTab(browser, url, options);
    const tab = new Tab(browser, page, session, mainFrameId, url, site, options, gateway);
    const { rewrites = [] } = options;
    if (site) gateway.serve(site, () => tab.until(() => tab.isParsed));
    else if (rewrites.length > 0) await session.call(() => rewriteResponses(page, rewrites));
    return tab;
  }

  get hasWorker(): boolean {
    return this.startedWorker || this.gateway.servedWorker;
  }

  /** Starts to listen, and has `scripts` run in every document before the page's own. `keepsBodies` is for fonts' bytes. */
  async instrument(scripts: string[], keepsBodies: boolean): Promise<void> {
    const { session } = this;
    await Promise.all([
      session.send('Page.enable'),
      session.send('Runtime.enable'),
      session.send('Log.enable'),
      session.send('Network.enable', keepsBodies ? {} : { maxTotalBufferSize: 0, maxResourceBufferSize: 0 }),
      session.send('DOM.enable'),
      session.send('CSS.enable'),
      this.site && this.signInToGateway(),
      session.send('Page.addScriptToEvaluateOnNewDocument', {
        source: [...HELPERS, ...SCROLL_HELPERS, ...WALK_HELPERS, ...LAYOUT_HELPERS].join('\n'),
        worldName: ISOLATED,
      }),
      ...scripts.map((source) => session.send('Page.addScriptToEvaluateOnNewDocument', { source })),
    ]);
  }

  /** A headless browser's mouse starts in the top left corner, and hovers over what is there. */
  moveMouseAway(): Promise<void> {
    return this.session.call(() => this.page.mouse.move(-1, -1));
  }

  /** Waits for a condition on the traffic or the frames, or for `seconds` if they are given. */
  async until(holds: () => boolean, seconds?: number): Promise<void> {
    const { ended } = this.session;
    let isOver = false;
    const wake = (): void => void this.changes.emit('change');
    const giveUp = (): void => {
      isOver = true;
      wake();
    };
    const timer = seconds === undefined ? undefined : setTimeout(giveUp, seconds * 1000);
    while (!ended.aborted && !isOver && !holds()) await once(this.changes, 'change');
    clearTimeout(timer);
    ended.throwIfAborted();
  }

  /** Runs a function in the main frame. */
  async run<A extends unknown[], R>(world: World, work: InPage<A, R>, ...args: A): Promise<Awaited<R>> {
    return (await this.call(this.contextOf(world), work, args, true)).value;
  }

  async runInFrame<A extends unknown[], R>(
    id: string,
    world: World,
    work: InPage<A, R>,
    ...args: A
  ): Promise<Awaited<R>> {
    return (await this.call(this.contextOf(world, id), work, args, true)).value;
  }

  childrenOf(frameId: string): string[] {
    return [...this.parents].flatMap(([child, parent]) => (parent === frameId ? child : []));
  }

  /** Runs a function on the `iframe` element that holds a frame. */
  async runOnFrameOwner<A extends unknown[], R>(
    frameId: string,
    work: (this: HTMLElement, ...args: A) => R,
    ...args: A
  ): Promise<R> {
    const { session } = this;
    const unique = this.contextOf('isolated', this.parents.get(frameId));
    const executionContextId = [...this.contexts].find(([, { uniqueId }]) => uniqueId === unique)?.[0];
    const { backendNodeId } = await session.send('DOM.getFrameOwner', { frameId });
    const { objectId } = (await session.send('DOM.resolveNode', { backendNodeId, executionContextId })).object;
    const call = {
      objectId,
      functionDeclaration: String(work),
      arguments: args.map((value) => ({ value })),
      returnByValue: true,
    };
    return (await session.send('Runtime.callFunctionOn', call)).result.value;
  }

  /** Runs a function in every frame. An iframe may go away meanwhile. */
  async runInFrames<A extends unknown[], R>(world: World, work: InPage<A, R>, ...args: A): Promise<Awaited<R>[]> {
    const iframes = [...this.contexts.values()].filter(
      (each) => each.world === world && each.frameId !== this.mainFrameId,
    );
    const inIframes = iframes.map(({ uniqueId }) =>
      this.call(uniqueId, work, args, true).then(
        ({ value }) => [value],
        () => [],
      ),
    );
    return [await this.run(world, work, ...args), ...(await Promise.all(inIframes)).flat()];
  }

  /** The protocol's id of the node that a function returns. */
  async nodeIdOf<A extends unknown[]>(find: InPage<A, Node>, ...args: A): Promise<number> {
    const { objectId } = await this.call(this.contextOf('isolated'), find, args, false);
    return (await this.session.send('DOM.requestNode', { objectId: objectId as string })).nodeId;
  }

  async close(): Promise<void> {
    const { browser, url, options } = this;
    await closeTab(browser, this);
    if (browser.host.isWarm) openSpareTab(browser, url, options);
  }

  /** Chromium keeps the answer for the rest of the context. Playwright's own way would pause every request, and turn the cache off. */
  private async signInToGateway(): Promise<void> {
    const { session, gateway } = this;
    session.on('Fetch.requestPaused', ({ requestId }) => {
      session.send('Fetch.continueRequest', { requestId }).catch(() => {});
    });
    session.on('Fetch.authRequired', ({ requestId }) => {
      const authChallengeResponse = { response: 'ProvideCredentials', ...gateway.credentials } as const;
      session.send('Fetch.continueWithAuth', { requestId, authChallengeResponse }).catch(() => {});
    });
    const patterns = [{ urlPattern: `${SITE_ORIGIN}/*`, resourceType: 'Document' as const }];
    await session.send('Fetch.enable', { patterns, handleAuthRequests: true });
  }

  private contextOf(world: World, frameId = this.mainFrameId): string {
    const context = [...this.contexts.values()].findLast((each) => each.world === world && each.frameId === frameId);
    if (!context) throw new ProtocolError('The page is between two documents.');
    return context.uniqueId;
  }

  private async call(
    uniqueContextId: string,
    work: unknown,
    args: unknown[],
    returnByValue: boolean,
  ): Promise<Protocol.Runtime.RemoteObject> {
    const world = [...this.contexts.values()].find(({ uniqueId }) => uniqueId === uniqueContextId)?.world;
    const { result, exceptionDetails } = await this.session.send('Runtime.callFunctionOn', {
      functionDeclaration: world === 'isolated' ? keptInPage(work) : String(work),
      arguments: args.map((value) => ({ value })),
      uniqueContextId,
      returnByValue,
      awaitPromise: true,
    });
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
    return result;
  }

  private watchFrames(): void {
    const { session, contexts } = this;
    const update = (frameId: string, state: Partial<Pick<Tab, 'isLoading' | 'isParsed' | 'documents'>>): void => {
      if (frameId === this.mainFrameId) Object.assign(this, state);
      this.changes.emit('change');
    };
    session.ended.addEventListener('abort', () => this.changes.emit('change'));
    session.on('Page.frameStartedLoading', ({ frameId }) => update(frameId, { isLoading: true }));
    session.on('Page.frameStoppedLoading', ({ frameId }) => update(frameId, { isLoading: false, isParsed: true }));
    session.on('Page.domContentEventFired', () => update(this.mainFrameId, { isParsed: true }));
    session.on('Page.frameNavigated', ({ frame }) =>
      update(frame.id, { isParsed: false, documents: this.documents + 1 }),
    );
    session.on('Page.frameAttached', ({ frameId, parentFrameId }) => this.parents.set(frameId, parentFrameId));
    session.on('Page.frameDetached', ({ frameId }) => this.parents.delete(frameId));
    session.on('Runtime.executionContextsCleared', () => contexts.clear());
    session.on('Runtime.executionContextDestroyed', ({ executionContextId }) => contexts.delete(executionContextId));
    session.on('Runtime.executionContextCreated', ({ context: { id, uniqueId, name, auxData } }) => {
      const world = auxData?.isDefault ? 'page' : name === ISOLATED && 'isolated';
      if (world && auxData) contexts.set(id, { world, frameId: auxData.frameId, uniqueId });
    });
  }
}
