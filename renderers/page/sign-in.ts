import { FidelityError, SourceFault } from '../../harness/model/errors.js';
import { shown } from '../../harness/system/files.js';
import type { Credentials, RenderOptions } from '../renderer.js';
import { headerValue, readStorageState, type StorageState } from './credentials.js';
import { ProtocolError } from './devtools.js';
import { allElements } from './in-page/shared.js';
import type { Tab } from './tab.js';

const SIGN_IN = /(^|[^a-z])(log[-_]?(in|on)|sign[-_]?(in|on)|sso|saml|o?auth\d?|authorize|authenticate)($|[^a-z])/i;

/** Before the page loads. */
export async function signIn(tab: Tab, { storageState, headers = {} }: Credentials): Promise<void> {
  if (storageState) await restoreStorage(tab, storageState);
  const added = Object.entries(headers).map(([name, value]) => ({ name, value: headerValue(name, value) }));
  if (added.length === 0 || tab.site) return;
  const { session } = tab;
  const { origin } = new URL(tab.url);
  // Request by request, so that neither another origin nor a redirect to one gets them.
  session.on('Fetch.requestPaused', ({ requestId, request }) => {
    const isReplaced = (name: string): boolean => added.some((each) => each.name.toLowerCase() === name.toLowerCase());
    const own = Object.entries(request.headers).flatMap(([name, value]) => (isReplaced(name) ? [] : { name, value }));
    const headers = new URL(request.url).origin === origin ? [...own, ...added] : undefined;
    session.send('Fetch.continueRequest', { requestId, headers }).catch(() => {});
  });
  await Promise.all([
    session.send('Fetch.enable', {}),
    // What a service worker fetches would go without them.
    session.send('Network.setBypassServiceWorker', { bypass: true }),
  ]);
}

async function restoreStorage({ browser, session, ids }: Tab, path: string): Promise<void> {
  const { cookies: stored, origins } = readStorageState(path);
  const cookies = stored.map(({ partitionKey: topLevelSite, ...cookie }) => ({
    ...cookie,
    partitionKey: topLevelSite ? { topLevelSite, hasCrossSiteAncestor: true } : undefined,
  }));
  await browser.session.send('Storage.setCookies', { cookies, browserContextId: ids.context }).catch((error) => {
    if (!(error instanceof ProtocolError)) throw error;
    const message = `The storage state ${shown(path)} has a cookie that Chromium refuses. Each needs a "domain" and a "path".`;
    throw new FidelityError('storage-state-invalid', message, { path: shown(path) });
  });
  await session.send('Page.addScriptToEvaluateOnNewDocument', {
    source: `(${fillStorage})(${JSON.stringify(origins)})`,
  });
}

/** Runs before the scripts of each document. What an earlier document has stored stays. */
function fillStorage(origins: StorageState['origins']): void {
  for (const { name, value } of origins.find(({ origin }) => origin === window.origin)?.localStorage ?? []) {
    if (localStorage.getItem(name) === null) localStorage.setItem(name, value);
  }
}

/** Two sign-in forms match each other, whatever the pages behind them look like. */
export async function checkSignedIn(tab: Tab, { route, credentials }: RenderOptions, name: string): Promise<void> {
  if (tab.site && !route) return;
  const { href, isForm } = await tab.run('isolated', readSignInForm);
  const [asked, reached] = [tab.url, href].map((url) => new URL(url));
  const placeOf = ({ hostname, pathname, hash }: URL): string =>
    hostname.replace(/^www\./, '') + pathname.replace(/\/(index\.html?)?$/, '') + (/^#!?\/[^?]+/.exec(hash)?.[0] ?? '');
  if (placeOf(asked) === placeOf(reached) || SIGN_IN.test(placeOf(asked))) return;
  const isNamed = SIGN_IN.test(placeOf(reached)) || /[?&](next|continue|return\w*|redirect\w*)=/i.test(reached.search);
  if (!isForm && !isNamed) return;
  const advice = credentials
    ? 'The "storageState" or "headers" may have expired. Renew them.'
    : 'Set "storageState" or "headers" to be signed in, or give the address of the sign-in page if that is meant.';
  const to = reached.origin + reached.pathname;
  throw new SourceFault('sign-in-required', `${name} redirects to a sign-in page (${to}). ${advice}`, {
    path: name,
    to,
  });
}

/** A long page that only moved to its language's folder may have a small sign-in form of its own. */
function readSignInForm(): { href: string; isForm: boolean } {
  const MOST_CHARACTERS = 1500;
  const asksPassword = allElements('input[type=password]').some((field) => field.checkVisibility());
  // biome-ignore lint/performance/useDomNodeTextContent: textContent holds scripts and styles.
  const isShort = (document.body?.innerText.length ?? 0) < MOST_CHARACTERS;
  return { href: location.href, isForm: asksPassword && isShort };
}
