import type { Page } from 'playwright-core';
import { editableText } from '../../harness/system/editable-text.js';
import type { Rewrite } from '../renderer.js';

/** A document, script or stylesheet as it would be served after a build with these edits. */
export function rewritten(bytes: Buffer, pathname: string, rewrites: Rewrite[] = []): Buffer {
  const read = rewrites.length > 0 ? editableText(bytes) : undefined;
  if (!read) return bytes;
  let { text } = read;
  for (const { from, to, isClassList, at } of rewrites) {
    if (at !== undefined && at !== pathname) continue;
    if (isClassList) text = text.replace(classListPattern(from), (_, before) => before + to);
    // A dev server sends a stylesheet as a string in a script.
    else text = text.replaceAll(from, () => to).replaceAll(JSON.stringify(from), () => JSON.stringify(to));
  }
  return Buffer.from(text, read.encoding);
}

/** A compiler may escape or condense the spaces, and Svelte adds a class. */
function classListPattern(classes: string): RegExp {
  const space = String.raw`(?:\s|\\[nrt])`;
  const names = classes.split(' ').map((name) => name.replace(/[^\w-]/g, '\\$&'));
  return new RegExp(`(["'\`}]${space}*)${names.join(`${space}+`)}(?=${space}*(?:["'\`$\\\\]|svelte-))`, 'g');
}

/** For a page from a server. It takes a session of its own, since the tab's may be pausing requests for their headers. */
export async function rewriteResponses(page: Page, rewrites: Rewrite[]): Promise<void> {
  const session = await page.context().newCDPSession(page);
  session.on('Fetch.requestPaused', ({ requestId, request, responseStatusCode, responseHeaders }) => {
    const answer = async (): Promise<unknown> => {
      if (responseStatusCode !== 200) return session.send('Fetch.continueRequest', { requestId });
      const { body, base64Encoded } = await session.send('Fetch.getResponseBody', { requestId });
      const served = Buffer.from(body, base64Encoded ? 'base64' : 'utf8');
      const edited = rewritten(served, new URL(request.url).pathname, rewrites);
      if (edited.equals(served)) return session.send('Fetch.continueRequest', { requestId });
      return session.send('Fetch.fulfillRequest', {
        requestId,
        responseCode: 200,
        responseHeaders: responseHeaders?.filter(({ name }) => !/^content-(length|encoding)$/i.test(name)),
        body: edited.toString('base64'),
      });
    };
    // The tab may close meanwhile.
    answer().catch(() => {});
  });
  const types = ['Document', 'Script', 'Stylesheet'] as const;
  await session.send('Fetch.enable', {
    patterns: types.map((resourceType) => ({ resourceType, requestStage: 'Response' })),
  });
}
