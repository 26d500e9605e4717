import { SourceFault } from '../../../harness/model/errors.js';
import type { Tab } from '../tab.js';
import { forbidLeaving, triedToLeave } from './in-page.js';

/**
 * For steps that nobody chose: the page can only read. Gives the call that throws if it has tried to leave or to submit
 * a form. A request that would write is dropped without a word, since most are analytics.
 */
export async function guardPage(tab: Tab, name: string): Promise<() => Promise<void>> {
  await tab.run('isolated', forbidLeaving);
  await tab.session.call(() =>
    tab.page.context().route('**', (route) => {
      const request = route.request();
      const leaves = request.isNavigationRequest() && request.frame() === tab.page.mainFrame();
      const reads = /^(GET|HEAD|OPTIONS)$/.test(request.method());
      return (reads && !leaves ? route.fallback() : route.abort('aborted')).catch(() => {});
    }),
  );
  return async () => {
    if (await tab.run('isolated', triedToLeave))
      throw new SourceFault('state-leaves-page', `A step would leave ${name}, or submit a form.`, { path: name });
  };
}
